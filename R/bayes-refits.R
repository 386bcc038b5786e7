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

# The ways to score units of rows that the draws of a `sample` can't reach by themselves. The units are of
# `test`, given the rows of `training`; or with no `test`, of the training rows given the others.
#   refit      the log density of each of some sets of rows
#   own_parameters  for a code for each training row, the parameters that just one group informs
#   by_group   for a code for each row, the draws of each group's log likelihood without its own effects
#   integrate  the draws of some rows' log densities, without the effects of their smallest groups
#   lone       the rows that are alone in a group
held_out_methods <- function(fit, sample, training, test = NULL) {
  before <- if (is.null(test)) 0L else length(training$ids)
  with_rows <- function(rows) {
    likelihood <- model_likelihood(fit, training)
    more <- if (!is.null(test)) model_likelihood(fit, design_rows(test, rows))
    if (is.null(more)) likelihood else list(joined = list(likelihood, more))
  }
  places <- function(rows) if (is.null(test)) rows else before + seq_along(rows)
  refit <- function(units) {
    inputs <- posterior_inputs(fit, training, sample$peaks)
    rows <- unlist(units)
    core_refit_units(
      if (is.null(test)) inputs$likelihood else with_rows(rows), inputs$priors, inputs$starts,
      split(places(rows), rep(seq_along(units), lengths(units))), is.null(test), inputs$draws, new_seed(),
      runtime("Refitting")
    )
  }
  own <- function(groups) own_parameters(fit, training, groups)
  if (!is_hierarchical(fit)) {
    return(list(refit = refit, own_parameters = own))
  }
  label <- "Integrating effects"
  list(
    refit = refit, own_parameters = own,
    by_group = function(groups, draws = sample$draws) {
      # A group's draws stay in the cache if its rows come together.
      rows <- order(groups)
      likelihood <- if (is.null(test)) model_likelihood(fit, design_rows(training, rows)) else with_rows(rows)
      units <- c(integer(before), groups[rows])
      found <- core_integrate_units(likelihood, fit$priors, draws, units, runtime(label))
      if (!is.null(found)) found$question <- group_question(fit$priors, found$parameters, found$shared)
      found
    },
    integrate = if (length(fit$priors$effects) > 0L) {
      function(rows) {
        likelihood <- with_rows(rows)
        core_integrate_rows(likelihood, fit$priors, sample$draws, places(rows), is.null(test), runtime(label))
      }
    },
    lone = function() core_lone_rows(with_rows(NULL), fit$priors, runtime(label))
  )
}

# The likelihood of other rows has no slope in such a parameter. Each bit of the groups' codes parts the rows
# in two, and a parameter that two groups share is on both sides of some parting.
own_parameters <- function(fit, design, groups) {
  is_read <- function(rows) {
    likelihood <- model_likelihood(fit, design_rows(design, which(rows)))
    !core_log_lik_gradient(likelihood, fit$draws[1L, ], runtime("Scoring"))[-1L] %in% 0
  }
  own <- TRUE
  for (bit in 2^(seq_len(ceiling(log2(max(groups)))) - 1L)) {
    side <- bitwAnd(groups - 1L, bit) > 0L
    own <- own & xor(is_read(side), is_read(!side))
  }
  stats::setNames(which(own), colnames(fit$draws)[own])
}

is_hierarchical <- function(fit) {
  isTRUE(fit$priors$hierarchical)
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
    training <- design_rows(design, -rows)
    draws <- c(sample_draws(fit, sample, test), held_out_methods(fit, sample, training, test))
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
