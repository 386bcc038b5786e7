# Fits from fit_bayes(), and linear models with the user's own draws.

#' @export
as_model.occam_bayes <- function(x, ...) {
  fit <- unclass(check_format(x))
  model <- draws_model(x, fit)
  model$mode <- if (has_mode(fit)) fit$sampled_mode %||% fit$coefficients
  model$native <- TRUE
  # As in lme4, group effects do not count.
  if (length(fit$priors$effects) > 0L) model$df <- as.integer(fit$priors$effects[[1L]]$first) - 1L
  # The mean of a binomial line is a count, and its response a proportion.
  model$averages <- is.null(fit$program) || is.null(model$basis$copies)
  if (identical(fit$program$distribution, "uniform")) {
    model$fixed_rows <- c(
      "Can't cross-validate a uniform likelihood, whose limits depend on the rows that are left in.",
      "Use `score_deviance()` with `newdata`."
    )
  }
  model
}

draws_model <- function(x, fit = x) {
  model_of(
    x, "occam_model_bayes", bayes_basis(fit, fit$design), ncol(fit$draws), c("dic", "loo", "kfold"),
    bayesian = TRUE, design = fit$design, notes = fit$notes
  )
}

default_bayes_model <- function(design, family) {
  fit <- fit_posterior(bayes_formula_model(design, family, NULL, list(), NULL, NULL), "sampled", 4000)
  fit$notes <- c(announce("default_priors", "Fitted by `fit_bayes()`, with its default priors."), fit$notes)
  as_model(fit)
}

# The draws are put in the order of the parameters.
user_draws_model <- function(design, family, draws) {
  draws <- as_draws_table(draws)
  columns <- coefficient_columns(draws$values, design_columns(design))
  others <- draws$values[, setdiff(seq_len(ncol(draws$values)), columns), drop = FALSE]
  scale <- scale_draws(others, family)
  notes <- check_unused_draws(as.character(colnames(others)), design)
  check_draws_finite(draws$values[, columns, drop = FALSE])
  values <- cbind(draws$values[, columns, drop = FALSE], scale)
  draws_model(list(design = design, family = family, draws = values, chains = draws$chains, notes = notes))
}

#' @export
model_deviance.occam_model_bayes <- function(model, newdata = NULL, ...) {
  check_not_prior(model)
  if (is.null(model$mode) && isTRUE(model$native)) {
    decline(
      "A hierarchical model has no mode at which to take its likelihood.",
      "Use `score_dic()`, `score_waic()` or `score_loo()`."
    )
  }
  rows <- bayes_rows(model, newdata)
  log_lik <- point_log_lik(model_likelihood(model$fit, rows$design), model$mode)
  list(pointwise = nan_as_na(-2 * log_lik), basis = rows$basis)
}

#' @export
model_draws.occam_model_bayes <- function(model, newdata = NULL, ...) {
  check_not_prior(model)
  rows <- bayes_rows(model, newdata)
  fit <- model$fit <- with_levels_of(model$fit, rows$design)
  draws <- sample_draws(fit, fit, rows$design)
  likelihood <- draws$log_lik$likelihood
  c(
    draws,
    list(
      basis = rows$basis, efficiency = fit_efficiency(fit),
      at_mean = function() point_log_lik(likelihood, colMeans(fit$draws)),
      mean_influence = function() {
        drop(fit$draws %*% core_log_lik_gradient(likelihood, colMeans(fit$draws), runtime("Scoring"))[-1L])
      },
      from_posterior = if (identical(fit$sampler, "quadratic")) {
        function(draws) with_posterior_draws(draws, fit, rows$design)
      }
    ),
    if (isTRUE(model$native)) {
      model$design <- fit$design
      if (is.null(newdata)) {
        held_out_methods(fit, fit, rows$design)
      } else {
        held_out_methods(fit, fit, bayes_rows(model, NULL)$design, rows$design)
      }
    }
  )
}

#' @export
model_evidence.occam_model_bayes <- function(model) {
  check_not_prior(model)
  bayes_evidence(unclass(model$fit), bayes_rows(model, NULL)$design)
}

check_not_prior <- function(model) {
  if (is_prior_fit(model$fit)) {
    decline(
      "These draws are from the prior alone, so they have no score.",
      "Fit a model with a likelihood, and leave out `posterior = \"prior\"`."
    )
  }
}

point_log_lik <- function(likelihood, theta) {
  core_margins(list(likelihood = likelihood, draws = t(theta)), runtime("Scoring"))$by_row
}

fit_efficiency <- function(fit) {
  ess <- .subset2(fit, "ess")
  if (is.null(ess)) 1 else min(1, stats::median(ess) / nrow(fit$draws), na.rm = TRUE)
}

#' @export
model_mean.occam_model_bayes <- function(model, newdata = NULL, ...) {
  stats::predict(model$fit, newdata)
}

#' @export
model_held_out.occam_model_bayes <- function(model, runs, groups) {
  check_not_prior(model)
  if (!is.null(model$fixed_rows)) decline(model$fixed_rows[1L], model$fixed_rows[2L])
  design <- bayes_rows(model, NULL)$design
  lapply(runs, function(run) {
    bayes_folds(model$fit, design_rows(design, run$rows), run$folds, take_rows(groups, run$rows))
  })
}

#' @export
fit_label.occam_bayes <- function(x) {
  basis_label(as_model(x)$basis)
}
