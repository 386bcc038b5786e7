# The posterior of a fit from fit_bayes(), sampled again for other rows.

# The log likelihoods of some rows over a `sample`'s draws, and at its peaks. A fit is its own sample.
sample_draws <- function(fit, sample, design) {
  likelihood <- model_likelihood(fit, design)
  list(
    log_lik = list(likelihood = likelihood, draws = sample$draws), chains = sample$chains,
    at_peaks = list(likelihood = likelihood, draws = sample$peaks), peak_shares = sample$peak_shares,
    sampler = sample$sampler
  )
}

# What the core needs to sample the posterior given the rows of `design`, starting from some `peaks`.
posterior_inputs <- function(fit, design, peaks = fit$peaks) {
  priors <- saved_priors(fit)
  likelihood <- model_likelihood(fit, design)
  starts <- if (has_mode(fit)) search_starts(peaks, priors, likelihood, design) else hierarchy_starts(peaks)
  list(likelihood = likelihood, priors = priors, starts = starts, draws = max(nrow(fit$draws), 4000L))
}

# Importance ratios assume draws from the posterior itself, so these take the place of a quadratic
# approximation's, unless it is improper.
with_posterior_draws <- function(draws, fit, design) {
  inputs <- posterior_inputs(fit, design)
  sample <- core_fit_bayes(
    inputs$likelihood, inputs$priors, inputs$starts, FALSE, inputs$draws, new_seed(), runtime("Sampling")
  )$sample
  if (length(sample$draws) == 0L) {
    return(draws)
  }
  posterior <- sample_draws(fit, sample, design)
  replace(draws, names(posterior), posterior)
}

# The log density of each of `units`, which are sets of rows of `test`, given the rows of `training`; or with
# no `test`, sets of training rows given the others. `peaks` are those of the training rows' posterior.
refit_units <- function(fit, peaks, training, units, test = NULL) {
  inputs <- posterior_inputs(fit, training, peaks)
  likelihood <- inputs$likelihood
  if (!is.null(test)) {
    rows <- unlist(units)
    likelihood <- list(joined = list(likelihood, model_likelihood(fit, design_rows(test, rows))))
    units <- split(length(training$ids) + seq_along(rows), rep(seq_along(units), lengths(units)))
  }
  core_refit_units(
    likelihood, inputs$priors, inputs$starts, units, is.null(test), inputs$draws, new_seed(),
    runtime("Refitting")
  )
}

bayes_folds <- function(fit, design, folds, groups) {
  inputs <- posterior_inputs(fit, design)
  size <- max(folds, na.rm = TRUE) * 3 * inputs$draws * ncol(fit$draws)
  check_memory(size, "The draws of so many folds", "Use fewer.")
  samples <- core_sample_folds(
    inputs$likelihood, inputs$priors, inputs$starts, inputs$draws, folds, new_seed(),
    runtime("Cross-validating")
  )
  gather_folds(folds, Map(function(sample, rows) {
    if (length(sample$draws) == 0L) {
      return(list(status = "failed"))
    }
    test <- design_rows(design, rows)
    draws <- sample_draws(fit, sample, test)
    draws$refit <- function(units) refit_units(fit, sample$peaks, design_rows(design, -rows), units, test)
    scored <- fold_deviance(draws, groups[rows])
    means <- lapply(row_chunks(test, nrow(sample$draws)), function(part) {
      colMeans(draw_rows(fit, part, sample$draws, "response"))
    })
    trials <- if (!is.null(fit$program)) scored_design(fit, test)$weights
    scored$mean <- unlist(means) / (trials %||% 1)
    scored$status <- c(scored$status, if (!sample$converged) "unmixed")
    scored
  }, samples, split(seq_along(folds), folds)))
}
