#' Scores
#'
#' Every `score_*()` function returns a list of class `occam_score`. [as.numeric()] gives its
#' estimate, and [compare_fits()] takes scores as well as models.
#'
#' @section Fields:
#' * `estimate`: on the deviance scale, so that smaller is better.
#' * `se`: its standard error, from the spread of the pointwise values.
#' * `penalty`: what the estimate adds to the deviance. For DIC it is pD.
#' * `mcse`: the Monte Carlo error of a score made from draws, and otherwise `NA`.
#' * `pointwise`: each row's share of the estimate, for the rows of positive weight. It is `NULL`
#'   where the rows are not independent, as in a mixed model.
#' * `n`: the number of rows of positive weight, or for a binomial response the number of trials.
#' * `df`: the number of estimated parameters, sigma included.
#' @examples
#' aic <- score_aic(brain ~ mass, hominins)
#' as.numeric(aic)
#' aic$pointwise
#' @name occam_score
NULL

criterion_labels <- c(
  deviance = "Deviance", test = "Out-of-sample deviance", aic = "AIC", aicc = "AICc", bic = "BIC",
  loo = "LOO", dic = "DIC", waic = "WAIC", kfold = "K-fold deviance"
)

# `basis` records what was scored, so that compare_fits() can tell whether two scores compare.
new_score <- function(criterion, estimate, se, penalty, pointwise, n, df, basis, notes = NULL,
                      mcse = NA_real_, ...) {
  score <- list(
    criterion = criterion, estimate = estimate, se = se, penalty = penalty, mcse = mcse,
    pointwise = pointwise, n = n, df = df, ..., basis = basis, notes = notes
  )
  class(score) <- c(sprintf("occam_%s", criterion), "occam_score", "occam_result")
  score
}

#' @export
as.double.occam_score <- function(x, ...) {
  x$estimate
}

# The in-sample `deviance` with its `pointwise` values and `se`, and the `df` and `n` of the fit.
likelihood <- function(fit) {
  UseMethod("likelihood")
}

#' @export
likelihood.occam_ml <- function(fit) {
  likelihood_at(fit, fit$dispersion)
}

# `pointwise` is each row's deviance, if that is known already.
likelihood_at <- function(fit, dispersion, pointwise = NULL) {
  fit <- unclass(fit) # so that each `$` looks for no method
  design <- fit$design
  if (is.null(pointwise)) {
    exact <- is_exact(fit)
    pointwise <- if (exact) rep(-Inf, length(design$ids)) else row_values(fit, "deviance", design, dispersion)
  }
  if (!is.null(design$weights)) pointwise <- take_rows(pointwise, counted_rows(design))
  total <- core_total(pointwise)
  list(
    deviance = total[1L], pointwise = pointwise, se = total[2L],
    df = parameter_count(fit), n = sample_size(design, fit$family)
  )
}

saturation_note <- paste(
  "The model is saturated: it passes through every point, so its likelihood has no maximum and",
  "it can't be scored."
)

score_report <- function(x, findings = NULL) {
  error <- if (is.finite(x$se)) paste0(" (SE ", format_fixed(x$se), ")")
  heading <- paste0(criterion_labels[[x$criterion]], " ", format_fixed(x$estimate), error)
  size <- if (!is.na(x$n)) paste("n =", format_count(x$n))
  model <- paste(c(basis_label(x$basis), size), collapse = "; ")
  new_report(c(heading, model[nzchar(model)]), NULL, findings, c(dropped_note(x$basis$dropped), x$notes))
}

model_df <- function(model) {
  switch(
    class(model)[1L],
    occam_bayes = ncol(model$draws),
    occam_foreign = attr(model$log_lik, "df"),
    occam_function = NA_real_,
    parameter_count(model)
  )
}

nan_as_na <- function(x) {
  if (anyNA(x)) x[is.na(x)] <- NA_real_
  x
}

describe_df <- function(df) {
  paste(format_df(df), plural(df, "parameter"))
}

#' @export
Ops.occam_score <- function(e1, e2) {
  refuse("argument", c(
    "A score is not a plain number.",
    i = "Use {.fn compare_fits}, which checks that scores can be compared, or {.fn as.numeric}."
  ))
}
