# MASS. Weights are copies.

#' @export
as_model.negbin <- function(x, ...) {
  glm_model(x, x$theta)
}

#' @export
as_model.polr <- function(x, ...) {
  values <- function(rows) {
    eta <- linear_predictor(rows, x$terms, x$coefficients, x$contrasts)
    c(category_bounds(rows, x$lev, x$zeta), list(eta = eta, scale = 1))
  }
  regression_model(
    x, x$model %||% frame_from_call(x, x$terms), cumulative_likelihood(sub("logistic", "logit", x$method)),
    values,
    converged = x$convergence == 0, differs = if (x$method == "cauchit") "cuts off the Cauchy's tails"
  )
}

#' @export
as_model.rlm <- function(x, ...) {
  refuse_likelihood(
    x, "an M-estimate does not maximise a likelihood",
    "For heavy tails, use `mgcv::gam(family = mgcv::scat())`, or `dstudent()` in `fit_bayes()`."
  )
}
