# A prior is cut to the parameters at which its model is defined. Draws do not depend on how much of it is
# left, but the marginal likelihood does.

# The log of the mass that is left, as a `value` with its Monte Carlo `error`, and perhaps a `note`. `inputs`
# are from posterior_inputs().
log_prior_mass <- function(fit, design, inputs, seed) {
  priors <- with_free_limits(inputs$priors, fit$program, design)
  separate <- sum(vapply(priors$parameters, log_bounded_mass, 0))
  is_defined <- if (is.null(inputs$likelihood$tape)) {
    link_test(inputs$likelihood$family)
  } else {
    program_test(fit$program, design, priors$parameters)
  }
  joint <- if (!is.null(is_defined)) defined_share(priors, is_defined, design, inputs$draws, seed)
  if (is.null(joint) || joint$share == 1) {
    return(list(value = separate, error = 0))
  }
  note <- paste0(
    "The priors are cut to the ", format_digits(100 * joint$share, 2L),
    "% of their mass at which the model is defined for every row, and renormalised."
  )
  list(value = separate + log(joint$share), error = joint$error, note = if (joint$share < 0.99) note)
}

# The data bound the limits of a uniform likelihood. That is the likelihood's doing, and cuts no prior: only
# the other limit does.
with_free_limits <- function(priors, program, design) {
  limits <- if (identical(program$distribution, "uniform")) bind_steps(program, design)[program$arguments]
  for (k in which(vapply(limits, `[[`, "", "kind") == "parameter")) {
    prior <- priors$parameters[[limits[[k]]$first]]
    support <- do.call(distributions[[prior$distribution]]$support, as.list(prior$arguments))
    other <- known_values(limits[[3L - k]])
    prior$lower <- max(support[1L], if (k == 2L) other)
    prior$upper <- min(support[2L], if (k == 1L) other)
    priors$parameters[[limits[[k]]$first]] <- prior
  }
  priors
}

# Of the distribution, below the prior's two bounds; or with `lower.tail = FALSE`, above them.
bound_chances <- function(prior, ...) {
  do.call(distributions[[prior$distribution]]$cdf, c(list(c(prior$lower, prior$upper)), prior$arguments, ...))
}

# From the nearer tail, which keeps its digits.
log_bounded_mass <- function(prior) {
  if (prior$lower == -Inf && prior$upper == Inf) {
    return(0)
  }
  tails <- sort(bound_chances(prior, lower.tail = bound_chances(prior)[1L] < 0.5, log.p = TRUE))
  tails[2L] + log(-expm1(tails[1L] - tails[2L]))
}

# A test is a function of draws and a design, which says whether the model is defined for all those rows at
# each draw. It is NULL if that is always so.
link_test <- function(family) {
  range <- family_row(family)$glm$domains[[family$link]]
  if (!is.null(range)) {
    function(draws, design) {
      stays_within(core_predict_draws(design, family, draws, FALSE, runtime("Reading the prior")), range)
    }
  }
}

program_test <- function(program, design, priors) {
  steps <- bind_steps(program, design)
  limits <- unlist(lapply(steps[seq_len(program$result)], step_limits, steps), recursive = FALSE)
  limits <- Filter(function(limit) may_leave(limit$step, limit$range, priors), limits)
  if (length(limits) > 0L) {
    function(draws, design) {
      steps <- bind_steps(program, design)
      Reduce(`&`, lapply(limits, function(limit) {
        tape <- c(steps, list(bind_step(limit$step, design)))
        stays_within(step_values(tape, length(tape), design, draws), limit$range)
      }))
    }
  }
}

# What is not a number has overflowed, or comes of another step that is out of its range.
stays_within <- function(values, range) {
  outside <- c(if (range[1L] > -Inf) which(values < range[1L]), if (range[2L] < Inf) which(values > range[2L]))
  tabulate((outside - 1L) %% nrow(values) + 1L, nrow(values)) == 0L
}

operation_domains <- list(
  sqrt = c(0, Inf), log = c(0, Inf), lgamma = c(0, Inf), log1p = c(-1, Inf), "^" = c(0, Inf)
)
operation_ranges <- list(exp = c(0, Inf), plogis = c(0, 1), pnorm = c(0, 1))

# Each `step` that this one needs to lie in some `range`.
step_limits <- function(step, steps) {
  limit <- function(step, range) list(step = step, range = range)
  arguments <- steps[step$arguments]
  if (step$kind == "density" && step$name == "uniform") {
    list(limit(list(kind = "operation", name = "-", arguments = step$arguments[3:2]), c(0, Inf)))
  } else if (step$kind == "density") {
    Map(limit, arguments[-1L], distributions[[step$name]]$domains)
  } else if (step$kind == "operation" && step$name %in% names(operation_domains)) {
    whole_power <- step$name == "^" && all(is_whole(known_values(arguments[[2L]]) %||% 0.5))
    if (!whole_power) list(limit(arguments[[1L]], operation_domains[[step$name]]))
  }
}

may_leave <- function(step, range, priors) {
  reached <- switch(step$kind,
    parameter = unlist(lapply(priors[step$first - 1L + unique(step$values %||% 1L)], `[`, c("lower", "upper"))),
    operation = operation_ranges[[step$name]] %||% c(-Inf, Inf),
    density = c(-Inf, Inf)
  )
  any(reached < range[1L] | reached > range[2L])
}

# The `share` of the prior's draws that pass a test, and the `error` of its logarithm. It draws until that is
# about the error of a bridge with `count` draws.
defined_share <- function(priors, is_defined, design, count, seed) {
  most_values <- 2^23
  least_passes <- 25
  size <- length(priors$parameters)
  tried <- passed <- stream <- 0
  repeat {
    batch <- min(max(count, tried), 2^21 %/% size)
    uniforms <- matrix(core_uniforms(batch * size, seed, stream <- stream + 1), batch)
    passed <- passed + count_defined(prior_draws(priors, uniforms), is_defined, design)
    tried <- tried + batch
    variance <- 1 / passed - 1 / tried
    if (variance < 0.4 / count || tried * size >= most_values) break
  }
  if (passed < least_passes) {
    decline(
      "The model is undefined under nearly all of its prior, as where a mean must be positive and is not.",
      "Use a link that keeps it in range, such as the log or the logit, or tighter priors."
    )
  }
  list(share = passed / tried, error = sqrt(variance))
}

prior_draws <- function(priors, uniforms) {
  for (j in seq_along(priors$parameters)) {
    ends <- bound_chances(priors$parameters[[j]])
    uniforms[, j] <- prior_quantiles(priors$parameters[[j]], ends[1L] + diff(ends) * uniforms[, j])
  }
  uncombine(priors, uniforms)
}

# Most draws that fail do so within a few rows, and are spared the rest.
count_defined <- function(draws, is_defined, design) {
  rows <- length(design$ids)
  done <- 0
  while (done < rows && nrow(draws) > 0L) {
    size <- min(max(done, 4), max(2^21 %/% nrow(draws), 1), rows - done)
    draws <- draws[is_defined(draws, design_rows(design, done + seq_len(size))), , drop = FALSE]
    done <- done + size
  }
  nrow(draws)
}
