# Leverage and influence, for the rows of positive weight, as stats gives them.

#' @rdname occam_ml-methods
#' @importFrom stats hatvalues
#' @export
hatvalues.occam_ml <- function(model, ...) {
  by_counted_row(model, leverages(model))
}

#' @rdname occam_ml-methods
#' @importFrom stats rstandard
#' @export
rstandard.occam_ml <- function(model, ...) {
  spread <- sqrt(pearson_dispersion(model) * unexplained_shares(model))
  by_counted_row(model, row_residuals(model) / spread)
}

#' @rdname occam_ml-methods
#' @importFrom stats rstudent
#' @export
rstudent.occam_ml <- function(model, ...) {
  shares <- unexplained_shares(model)
  residuals <- row_residuals(model)
  squares <- residuals^2 + (1 - shares) * row_residuals(model, "pearson")^2 / shares
  if (has_dispersion(model$family)) {
    others <- stats::deviance(model) - residuals^2 / shares
    squares <- squares * (stats::df.residual(model) - 1) / others
  }
  by_counted_row(model, sign(residuals) * sqrt(squares))
}

#' @rdname occam_ml-methods
#' @importFrom stats cooks.distance
#' @export
cooks.distance.occam_ml <- function(model, ...) {
  shares <- unexplained_shares(model)
  distances <- (row_residuals(model, "pearson") / shares)^2 * (1 - shares)
  by_counted_row(model, distances / (pearson_dispersion(model) * model$rank))
}

leverages <- function(fit) {
  weights <- fit$design$weights %||% 1
  if (!is_least_squares(fit$family)) {
    family <- stats_family(fit$family)
    eta <- row_values(fit, "predictor")
    weights <- weights * family$mu.eta(eta)^2 / family$variance(family$linkinv(eta))
  }
  weights * row_values(fit, "spread")
}

# 1 - leverage, or NaN for a row that the fit must pass through.
unexplained_shares <- function(fit) {
  shares <- 1 - leverages(fit)
  replace(shares, shares < 1e-12, NaN)
}

by_counted_row <- function(fit, values) {
  counted <- counted_rows(fit$design)
  if (is.null(counted)) by_row(fit, values) else stats::setNames(values, fit$design$ids)[counted]
}
