# Draws of a Bayesian model, by the sampler that suits it, and the fit that holds them.

fit_posterior <- function(model, posterior, draws) {
  names <- names(model$priors$parameters)
  hierarchical <- is_hierarchical(model)
  check_memory((if (hierarchical) 2 else 8) * draws * length(names), "Making so many draws", "Ask for fewer.")
  sample <- if (posterior == "prior" || is.null(model$likelihood)) {
    independent_sample("prior", prior_sample(model, draws), names)
  } else if (hierarchical) {
    sample_hierarchy(model, posterior, draws)
  } else {
    sample_from_peaks(model, posterior, draws)
  }
  fit <- c(sample, list(format = 2L), model[!names(model) %in% c("likelihood", "starts", "notes")])
  fit$model_notes <- model$notes
  multilevel <- !is.null(fit$design$groups)
  if (multilevel) fit <- finish_multilevel_fit(fit)
  if (!is.null(fit$program)) fit <- finish_alist_fit(fit)
  if (!has_mode(fit)) fit <- utils::modifyList(moment_estimates(fit), fit)
  class(fit) <- c(if (multilevel) "occam_multilevel", "occam_bayes")
  fit
}

independent_sample <- function(sampler, draws, names) {
  colnames(draws) <- names
  counts <- rep(nrow(draws), length(names))
  list(
    draws = structure(draws, note = NULL), chains = nrow(draws), sampler = sampler, divergences = 0,
    rhat = counts * NA, ess = counts, ess_tail = counts, converged = TRUE, mode = "none",
    notes = attr(draws, "note")
  )
}

sample_from_peaks <- function(model, posterior, draws) {
  names <- names(model$priors$parameters)
  starts <- search_starts(model$starts, model$priors, model$likelihood, model$design)
  result <- core_fit_bayes(
    model$likelihood, model$priors, starts, posterior == "quadratic", draws, new_seed(), runtime("Sampling")
  )
  check_posterior(result, posterior, names)
  sample <- sample_fields(result$sample)
  if (posterior == "quadratic") {
    sample <- utils::modifyList(sample, independent_sample("quadratic", result$quadratic$draws, names))
  }
  colnames(sample$draws) <- names
  sample <- c(mode_estimates(result$mode, model$priors$parameters), sample[names(sample) != "mode"])
  sample$notes <- posterior_cautions(result, posterior, sample)
  sample
}

sample_hierarchy <- function(model, posterior, draws) {
  if (posterior == "quadratic") {
    refuse("quadratic", c(
      "A hierarchical model has no mode, and so no quadratic approximation.",
      i = "Use {.code posterior = \"sampled\"}."
    ))
  }
  result <- core_sample_hierarchy(
    model$likelihood, model$priors, hierarchy_starts(model$starts), draws, new_seed(), runtime("Sampling")
  )
  check_sampled(result, model)
  sample <- c(sample_fields(result), list(mode = "none", collapsed = result$collapsed))
  if (!sample$converged) sample$notes <- sampler_caution(sample)
  sample
}

hierarchy_starts <- function(given) {
  list(given = given, scattered = given[0L, , drop = FALSE])
}

# What a fit keeps of the core's sample.
sample_fields <- function(sample) {
  c(
    sample[c("draws", "chains", "sampler", "divergences", "peaks", "peak_shares", "converged")],
    sample$diagnostics[lengths(sample$diagnostics) > 0L]
  )
}

# Without a mode, the estimates are the means of the draws. Group effects are too many for a covariance.
moment_estimates <- function(fit) {
  terms <- reported_terms(fit)
  draws <- reported_draws(fit, terms$term[!terms$effect])
  list(coefficients = colMeans(draws), covariance = stats::cov(draws))
}

# Whatever the Hessian can't say of a parameter is NA.
mode_estimates <- function(mode, priors) {
  values <- stats::setNames(mode$values, names(priors))
  covariance <- matrix(
    NA_real_, length(values), length(values), dimnames = list(names(values), names(values))
  )
  known <- if (mode$status != "failed") setdiff(seq_along(values), mode$involved)
  covariance[known, known] <- mode$covariance[known, known]
  if (mode$status == "failed") values[] <- NA
  for (j in if (mode$status == "boundary") mode$involved) {
    bounds <- c(priors[[j]]$lower, priors[[j]]$upper)
    values[j] <- bounds[which.min(abs(bounds - values[j]))]
  }
  list(coefficients = values, covariance = covariance, mode = mode$status)
}
