# The default priors of a formula's parameters. They are wide enough to allow any effect that the scale of
# the data makes plausible, and do not depend on how the predictors are coded.

prior_width <- 2.5

# `parameters` has each parameter's prior, or NULL where it needs a default. Gives what formula_priors() does.
with_default_priors <- function(parameters, design, family) {
  design <- design_rows(design, counted_rows(design))
  precisions <- if (has_precisions(family)) design$weights
  if (has_precisions(family)) design["weights"] <- list(NULL)
  response <- predictor_moments(design, family)
  columns <- length(design$columns)
  defaults <- which(lengths(parameters[seq_len(columns)]) == 0L)
  priors <- list(parameters = parameters)
  # Columns that can't make a constant miss some of the response's level, which then adds to its spread.
  missed <- if (0L %in% design$assign) 0 else response$mean^2
  if (length(defaults) > 0L) {
    joint <- core_default_prior(design, family, defaults, runtime("Reading"))
    missed <- missed * joint$unexplained
    proven <- if (has_trials(family_row(family))) proven_spread(design, family, joint$deviations)
    width <- prior_width * sqrt(max(response$sd, proven)^2 + missed)
    priors$parameters[defaults] <- coefficient_priors(joint, response$mean, width, design$assign[defaults])
    priors$combined <- defaults
    priors$combinations <- cbind(joint$combinations, if (length(parameters) > columns) 0)
    priors$notes <- default_prior_notes(joint, design, defaults)
  }
  if (length(parameters) > columns && is.null(parameters[[columns + 1L]])) {
    variance <- response$noise^2 + if (family$link == "identity") missed else 0
    written <- family_row(family)$glm$prior(sqrt(variance * mean(precisions %||% 1)))
    priors$parameters[[columns + 1L]] <- scale_prior(written)
  }
  priors
}

# Outcomes of 0 and 1 say nothing of the scale of the linear predictor, but their fit may. This is a lower
# bound, three standard errors down, on its SD for each slope. Near separation the error grows faster than the
# estimate, so the prior still tames that.
proven_spread <- function(design, family, deviations) {
  best <- core_fit_ml(design, family, runtime("Fitting"))
  if (best$core$status != "converged" || length(best$core$kept) == 0L) {
    return(0)
  }
  deviations <- deviations[, best$core$kept, drop = FALSE]
  changes <- deviations %*% best$coefficients
  sd <- sqrt(sum(changes^2))
  error <- sqrt(sum(backsolve(best$core$triangle, crossprod(deviations, changes), transpose = TRUE)^2)) / sd
  if (sd > 0) (sd - 3 * error) / sqrt(max(ncol(deviations) - 1, 1)) else 0
}

# Each applies to a combination of the coefficients, and is labelled with what that makes of its own. The
# intercept's combination is plain enough to be named.
coefficient_priors <- function(joint, level, width, terms) {
  means <- level * joint$means
  sds <- width * joint$sds
  shown_sds <- ifelse(terms == 0L, sds, width * joint$marginal_sds)
  shown_means <- ifelse(terms == 0L, means, level * joint$marginal_means)
  shown_means[abs(shown_means) < 1e-9 * shown_sds] <- 0
  where <- ifelse(terms == 0L & ncol(joint$combinations) > 1L, " at the mean predictors", "")
  labels <- paste0("dnorm(", signif(shown_means, 3L), ", ", signif(shown_sds, 3L), ")", where, ", default")
  lapply(seq_along(terms), function(k) new_prior("normal", c(means[k], sds[k]), labels[k]))
}

scale_prior <- function(written) {
  spelling <- function_name(written)
  arguments <- as.list(written)[-1L]
  core <- do.call(distribution_spellings[[spelling]], arguments)
  label <- paste0(spelling, "(", toString(signif(unlist(arguments), 3L)), "), default")
  new_prior(core[[1L]], unlist(core[-1L]), label)
}

default_prior_notes <- function(joint, design, defaults) {
  slopes <- sum(design$assign > 0L)
  rank <- length(defaults) - length(joint$aliased)
  c(
    if (slopes > 1L && any(design$assign[defaults] > 0L)) {
      "The default priors are correlated, so that results do not depend on how the predictors are coded."
    },
    if (slopes > 1L && rank >= sum(design$weights %||% length(design$ids))) {
      paste(
        "The model can pass through every row, and the default priors let it, so it will predict poorly.",
        "Give the slopes a tighter prior, such as `priors = alist(. ~ dnorm(0, 1))`."
      )
    } else if (length(joint$aliased) > 0L) {
      paste0(
        "The data can't tell ", enumerate(backtick(design$columns[joint$aliased])),
        " from other columns, so the priors share out their effect."
      )
    }
  )
}

# The mean and SD of the linear predictor that the responses suggest, and their own SD. Weights count rows.
predictor_moments <- function(design, family) {
  weights <- design$weights
  total <- sum(weights %||% length(design$ids))
  average <- function(x) if (is.null(weights)) mean(x) else stats::weighted.mean(x, weights)
  deviation <- function(x) sqrt(average((x - average(x))^2) / (1 - 1 / max(total, 2)))
  positive_sd <- function(x) if (all(x == x[1L])) max(abs(x), 1) else deviation(x)
  y <- design$response
  offset <- design$offset %||% double(length(y))
  link <- stats::make.link(family$link)$linkfun
  if (has_trials(family_row(family))) {
    level <- link((total * average(y) + 0.5) / (total + 1))
    # The Cauchy link must go a long way for a rare outcome.
    sd <- switch(family$link, identity = 0.5, cauchit = max(abs(level), 1), 1)
    return(list(mean = level - average(offset), sd = sd))
  }
  if (family$link == "identity") {
    sd <- positive_sd(y - offset)
    return(list(mean = average(y - offset), sd = sd, noise = sd))
  }
  typical <- if (any(y != 0)) average(abs(y)) else 0.5 / total
  least <- if (family$link == "log") 1 else link(typical)
  # The link is not finite at 0, and under additive noise a value near 0 says little of its mean.
  smallest <- max(min(abs(y[y != 0]), typical), if (has_precisions(family)) typical / 10)
  spread <- deviation(link(pmax(abs(y), smallest)))
  list(mean = link(typical) - average(offset), sd = max(spread, least), noise = positive_sd(y))
}

# In format 1, only an intercept's prior applied to a combination, which was its `centre`.
saved_priors <- function(fit) {
  priors <- fit$priors
  if (length(priors$centre) > 0L) c(priors, list(combined = 1L, combinations = t(priors$centre))) else priors
}
