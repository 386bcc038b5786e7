# The generics of stats, for a Bayesian fit.

#' @rdname occam_bayes-methods
#' @export
vcov.occam_bayes <- function(object, ...) {
  check_dots_empty(...)
  object$covariance
}

#' @rdname occam_bayes-methods
#' @export
confint.occam_bayes <- function(object, parm, level = 0.89, ...) {
  check_dots_empty(...)
  check_level(level)
  if (missing(parm)) parm <- NULL
  if (is.numeric(parm) || is.logical(parm)) {
    terms <- union(choose_terms(object, NULL), reported_terms(object)$term)
    parm <- or_null(terms[parm]) %||% NA
    if (anyNA(parm)) refuse("argument", "{.arg parm} must be names, or numbers from 1 to {length(terms)}.")
  }
  terms <- choose_terms(object, parm, arg = "parm")
  summary <- summarise_columns(reported_draws(object, terms), level)
  matrix(c(summary$lower, summary$upper), ncol = 2L, dimnames = list(terms, interval_labels(level)))
}

#' @rdname occam_bayes-methods
#' @export
logLik.occam_bayes <- function(object, ...) {
  if (!has_mode(object)) {
    refuse("unsupported", c(
      "This fit has no mode at which to take the log likelihood.",
      i = if (is_prior_fit(object)) {
        "Its draws are from the prior. Fit it with {.code posterior = \"sampled\"}."
      } else {
        "Use {.fn score_dic}, {.fn score_waic} or {.fn score_loo}, which use the draws."
      }
    ))
  }
  logLik.occam_ml(object, ...)
}

#' @export
nobs.occam_bayes <- function(object, ...) {
  row_count(scored_design(object, object$design))
}

#' @export
formula.occam_bayes <- function(x, ...) {
  if (is.null(x$program)) stats::formula(x$design$terms) else x$call$formula
}

#' @export
sigma.occam_bayes <- function(object, ...) {
  if (!"sigma" %in% names(object$coefficients)) {
    refuse("unsupported", "This model has no parameter called {.var sigma}.")
  }
  object$coefficients[["sigma"]]
}

#' @export
fitted.occam_bayes <- function(object, ...) {
  check_dots_empty(...)
  stats::predict(object)
}

#' @export
residuals.occam_bayes <- function(object, ...) {
  check_dots_empty(...)
  object$design$response - stats::predict(object)
}
