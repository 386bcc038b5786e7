#' @section The prior alone:
#' `posterior = "prior"` gives exact, independent draws from the prior, which `predict()`,
#' `simulate()`, `summary()` and [plot()][occam-plots] read as they read a posterior's. Scores decline them.
#' Each prior is cut as it is for the posterior: to its parameter's bounds, and to where the model is defined
#' for every row. A flat prior is refused, unless it has two bounds. The data must hold the response, and any
#' default priors still take their scale from it.
#' @name fit_bayes
NULL

# A matrix of `draws` by the sampled parameters. A prior is cut to where its model is defined for every row,
# as it is for the posterior and the evidence; if that matters, the matrix has a `note`.
prior_sample <- function(model, draws) {
  priors <- with_free_limits(model$priors, model$program, model$design)
  check_drawable(priors$parameters, model)
  test <- defined_test(model$likelihood, model$program, model$design, priors$parameters)
  if (is.null(test)) {
    return(uncut_prior_sample(priors, draws))
  }
  least_share <- 1e-3
  kept <- list()
  passes <- tried <- 0
  while (passes < draws) {
    values <- uncut_prior_sample(priors, max(draws, 1000L))
    passed <- first_failures(values, test, model$design) == Inf
    kept <- c(kept, list(values[passed, , drop = FALSE]))
    passes <- passes + sum(passed)
    tried <- tried + length(passed)
    if (passes + 10 < least_share * tried) {
      refuse("prior", c(
        "The model is undefined under nearly all of its prior, as where a mean must be positive and is not.",
        i = "Use a link that keeps it in range, such as the log or the logit, or tighter priors."
      ))
    }
  }
  structure(do.call(rbind, kept)[seq_len(draws), , drop = FALSE], note = cut_prior_note(passes / tried))
}

check_drawable <- function(priors, model) {
  is_improper <- function(prior) is_flat(prior) && !is.finite(prior$upper - prior$lower)
  improper <- plain_names(names(priors)[vapply(priors, is_improper, NA)])
  if (length(improper) > 0L) {
    refuse("improper", c(
      "Can't draw from the prior: {.var {improper}} {?has a flat one/have flat ones}.",
      i = proper_prior_hint(model)
    ))
  }
}

uncut_prior_sample <- function(priors, count) {
  parameters <- priors$parameters
  draws <- matrix(0, count, length(parameters), dimnames = list(NULL, names(parameters)))
  known <- which(vapply(parameters, `[[`, "", "distribution") != "conditional")
  for (j in known) draws[, j] <- truncated_quantiles(parameters[[j]], stats::runif(count))
  if (!is.null(priors$combined)) {
    # Group effects, which come last, are in no combination.
    leading <- seq_len(max(which(colSums(priors$combinations != 0) > 0L), priors$combined))
    priors$parameters <- parameters[leading]
    priors$combinations <- priors$combinations[, leading, drop = FALSE]
    draws[, leading] <- uncombine(priors, draws[, leading, drop = FALSE])
  }
  draw_conditionals(priors, draws, known)
}

# Each factor and block of effects is drawn once the parameters that it uses are `known`.
draw_conditionals <- function(priors, draws, known) {
  parts <- c(
    lapply(priors$factors, function(factor) {
      list(
        places = factor$places, uses = tape_parameters(factor$tape, factor$result),
        draw = function(draws) draw_factor(factor, draws)
      )
    }),
    lapply(priors$effects, function(block) {
      list(
        places = block$first - 1L + seq_len(block$rows * length(block$means)),
        uses = tape_parameters(block$tape, stats::na.omit(c(block$means, block$root, block$df))),
        draw = function(draws) draw_effects(block, draws)
      )
    })
  )
  while (length(parts) > 0L) {
    ready <- Position(function(part) all(part$uses %in% c(known, part$places)), parts)
    if (is.na(ready)) {
      refuse("model", c(
        "Can't draw from the prior: some parameters' priors depend on one another.",
        x = "They are among {.var {setdiff(colnames(draws), colnames(draws)[known])}}.",
        i = "Give one of them a prior that uses none of the others."
      ))
    }
    draws <- parts[[ready]]$draw(draws)
    known <- c(known, parts[[ready]]$places)
    parts <- parts[-ready]
  }
  draws
}

# The positions of the parameters on which the `results` of a bound tape depend.
tape_parameters <- function(tape, results) {
  unique(unlist(lapply(needed_steps(tape, results), function(step) {
    if (step$kind == "parameter") step$first - 1L + unique(step$values %||% 1L)
  })))
}

# The quantiles of a prior within its bounds.
truncated_quantiles <- function(prior, p) {
  if (prior$distribution == "flat") {
    return(prior$lower + p * (prior$upper - prior$lower))
  }
  ends <- bound_chances(prior)
  mass <- diff(ends)
  values <- if (mass > 1e-4) prior_quantiles(prior, ends[1L] + mass * p) else tail_quantiles(prior, p)
  # Rounding must take no draw past a bound, or to infinity.
  clamp(values, clamp(c(prior$lower, prior$upper), c(-1, 1) * .Machine$double.xmax))
}

# Far in a tail the probabilities have no digits left, so their logarithms are inverted by bisection.
tail_quantiles <- function(prior, p) {
  below <- bound_chances(prior)[1L] < 0.5
  cdf <- distributions[[prior$distribution]]$cdf
  log_tail <- function(x) do.call(cdf, c(list(x), prior$arguments, lower.tail = below, log.p = TRUE))
  ends <- sort(log_tail(c(prior$lower, prior$upper)))
  inner <- if (below) 1 - p else p
  target <- ends[2L] + log1p(inner * expm1(ends[1L] - ends[2L]))
  # The distance from the nearer bound may be of any size, so its logarithm is what is halved.
  at <- function(log_distance) if (below) prior$upper - exp(log_distance) else prior$lower + exp(log_distance)
  near <- rep(log(.Machine$double.xmin), length(p))
  far <- rep(log(min(prior$upper - prior$lower, .Machine$double.xmax)), length(p))
  for (step in seq_len(60L)) {
    middle <- (near + far) / 2
    short <- log_tail(at(middle)) > target
    near[short] <- middle[short]
    far[!short] <- middle[!short]
  }
  at(near)
}
