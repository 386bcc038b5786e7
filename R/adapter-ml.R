# Fits from fit_ml().

#' @export
as_model.occam_ml <- function(x, ...) {
  linear_model(
    x, "occam_model_ml", c("aic", "loo", "kfold"), least_squares = is_least_squares(.subset2(x, "family"))
  )
}

linear_model <- function(x, class, criteria, ...) {
  fit <- unclass(check_format(x)) # so that each `$` looks for no method
  model_of(
    x, c(class, "occam_model_linear"), linear_basis(fit), parameter_count(fit), criteria,
    design = fit$design, notes = fit$notes, dispersion = fit$dispersion, linear = TRUE, native = TRUE,
    averages = TRUE, ...
  )
}

linear_basis <- function(fit, design = fit$design) {
  fit_basis(fit, design, mean_deviance = !is.null(family_row(fit$family)$glm$maximise))
}

# Our Gamma dispersion is that of logLik(), which falls short of the maximum that other packages reach.
at_best_dispersion <- function(model) {
  if (!is.null(model$finished) && isTRUE(model$basis$mean_deviance)) {
    refuse("measure", c(
      "A finished score of a Gamma GLM is not at its best dispersion, as other packages' fits are.",
      i = "Pass the fits, and not their scores."
    ))
  }
  if (isTRUE(model$basis$mean_deviance)) {
    model$dispersion <- model$fit$dispersion <- fit_distribution(model$fit)$glm$maximise(model$dispersion)
    model$fit$family$maximised <- TRUE
    model$notes <- c(model$notes, "The dispersion is maximised, to match the other packages' fits.")
  }
  model
}

with_unbiased_sigma <- function(model) {
  if (is.null(model$linear) || !has_precisions(model$fit$family)) {
    refuse("argument", "{.code sigma = \"unbiased\"} needs a Gaussian linear model or GLM.")
  }
  model$dispersion <- pearson_dispersion(model$fit)
  model
}

#' @export
model_deviance.occam_model_linear <- function(model, newdata = NULL, ...) {
  model <- unclass(model)
  fit <- unclass(model$fit)
  new <- !is.null(newdata)
  design <- if (new) design_for(fit$design, newdata, fit_distribution(fit)$response) else fit$design
  pointwise <- if (!new && is_exact(fit)) {
    rep(-Inf, length(design$ids))
  } else {
    row_values(fit, "deviance", design, model$dispersion)
  }
  list(pointwise = take_rows(pointwise, counted_rows(design)), basis = if (new) linear_basis(fit, design))
}

#' @export
model_mean.occam_model_linear <- function(model, newdata = NULL, ...) {
  fit <- model$fit
  fit$na.action <- NULL
  stats::predict(fit, newdata, type = "response")
}

#' @export
model_loo.occam_model_ml <- function(model, how) {
  fit <- model$fit
  method <- refit_method(fit, how$refit %||% "auto")
  linear_loo_score(model, how, method, function() {
    student <- identical(how$predictive, "student")
    core_loo(model$design, fit$family, fit$core, student, method == "refits", runtime("Leaving out rows"))
  })
}

# The rows are independent, so a group's joint deviance is the sum of theirs.
#' @export
model_held_out.occam_model_linear <- function(model, runs, groups) {
  design <- design_rows(model$design, counted_rows(model$design))
  lapply(runs, function(run) core_folds(model$fit, run$folds, design_rows(design, run$rows)))
}

core_folds <- function(fit, folds, design = fit$design) {
  core_k_fold(design, fit$family, fit$ridge, can_refit_grid(fit), folds, runtime("Cross-validating"))
}
