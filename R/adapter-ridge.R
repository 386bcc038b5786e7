# Fits from fit_ridge(). No row is scored at a lambda that it helped to choose.

#' @export
as_model.occam_ridge <- function(x, ...) {
  note <- if (is_tuned(x)) "The penalty does not count the tuning of lambda."
  linear_model(x, "occam_model_ridge", c("loo", "kfold"), penalty_note = note, intervals = FALSE)
}

#' @export
model_loo.occam_model_ridge <- function(model, how) {
  fit <- model$fit
  refit <- how$refit %||% "auto"
  nested <- is_tuned(fit) && (refit == "all" || can_nest_loo(fit))
  method <- if (nested) "nested" else refit_method(fit, refit)
  linear_loo_score(
    model, how, method, function() ridge_loo(fit, method), tuned_by_tenths = is_tuned(fit) && !nested
  )
}

# Whether lambda can be tuned again for every row in about ten seconds.
can_nest_loo <- function(fit) {
  n <- as.double(stats::nobs(fit))
  p <- min(length(fit$coefficients), n)
  lambdas <- length(fit$ridge$lambdas)
  if (is_least_squares(fit$family)) {
    n * (n * lambdas * (p + 20) + 30 * p^3) <= 1e11
  } else {
    n^2 * (n + 100) * lambdas * (p + 20) <= 2e10
  }
}

# The parts of a LOO score, as core_loo() gives them.
ridge_loo <- function(fit, method) {
  design <- fit$design
  counted <- counted_rows(design) %||% seq_along(design$ids)
  as_folds <- function(codes) replace(rep(NA_integer_, length(design$ids)), counted, codes)
  if (method == "nested") {
    result <- core_folds(fit, as_folds(seq_along(counted)))
    result$squared_errors <- (design$weights %||% 1) * (design$response - result$mean)^2
  } else {
    lambdas <- if (is_tuned(fit)) held_out_lambdas(fit, as_folds(even_tenths(length(counted))))
    result <- loo_at_lambdas(fit, lambdas %||% fit$lambda, method == "refits")
  }
  list(
    pointwise = result$pointwise, squared_error = sum(result$squared_errors[counted]),
    inestimable = counted[is.na(result$pointwise[counted])],
    refitted = if (method %in% c("nested", "refits")) counted
  )
}

# Steps of the golden ratio follow no period that sorted data may have.
even_tenths <- function(count) {
  tenths <- floor(10 * ((seq_len(count) * (sqrt(5) - 1) / 2) %% 1))
  match(tenths, unique(tenths))
}

# For each row, the lambda that the other folds choose.
held_out_lambdas <- function(fit, folds) {
  core_fold_lambdas(fit$design, fit$family, fit$ridge, can_refit_grid(fit), folds, runtime("Tuning"))[folds]
}

can_refit_grid <- function(fit) {
  !is.null(fit$ridge) && can_refit_all(fit$design, length(fit$ridge$lambdas))
}

# `lambdas` is one for all the rows, or one for each.
loo_at_lambdas <- function(fit, lambdas, refit_all) {
  result <- NULL
  for (lambda in unique(lambdas[!is.na(lambdas)])) {
    own <- core_ridge_loo(fit$design, fit$family, fit$ridge, lambda, refit_all, runtime("Leaving out rows"))
    rows <- lambdas %in% lambda
    result <- Map(function(old, new) replace(old, rows, new[rows]), result %||% own, own)
  }
  result
}
