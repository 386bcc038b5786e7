# Fitted values, residuals, leverage and influence, as stats gives them.

#' @rdname occam_ml-methods
#' @export
fitted.occam_ml <- function(object, ...) {
  check_dots_empty(...)
  by_row(object, fitted_means(object))
}

fitted_means <- function(fit) {
  stats_family(fit$family)$linkinv(row_values(fit, "predictor"))
}

# Names a value for each fitted row, and pads it under na.exclude().
by_row <- function(fit, values) {
  names(values) <- fit$design$ids
  stats::naresid(fit$na.action, values)
}

#' @rdname occam_ml-methods
#' @export
residuals.occam_ml <- function(object, type = c("deviance", "pearson", "working", "response"), ...) {
  check_dots_empty(...)
  # lm() and glm() have different defaults, and they differ under weights.
  if (missing(type) && is_least_squares(object$family)) type <- "response"
  type <- check_choice(type, c("deviance", "pearson", "working", "response"))
  by_row(object, row_residuals(object, type))
}

row_residuals <- function(fit, type = "deviance") {
  residuals <- row_values(fit, "residual")
  weights <- fit$design$weights %||% 1
  if (type == "response") {
    return(residuals)
  }
  family <- stats_family(fit$family)
  if (type == "working") {
    return(residuals / family$mu.eta(row_values(fit, "predictor")))
  }
  scaled <- if (type == "pearson" || family$family == "gaussian") {
    residuals * sqrt(weights / family$variance(fitted_means(fit)))
  } else {
    squares <- family$dev.resids(fit$design$response, fitted_means(fit), weights)
    sign(residuals) * sqrt(pmax(squares, 0))
  }
  replace(scaled, weights == 0, 0)
}

#' @rdname occam_ml-methods
#' @importFrom stats hatvalues
#' @export
hatvalues.occam_ml <- function(model, ...) {
  check_dots_empty(...)
  by_counted_row(model, leverages(model))
}

#' @rdname occam_ml-methods
#' @importFrom stats rstandard
#' @export
rstandard.occam_ml <- function(model, type = "deviance", ...) {
  check_dots_empty(...)
  types <- c("deviance", "pearson", if (is_least_squares(model$family)) "predictive")
  type <- check_choice(type, types)
  shares <- unexplained_shares(model)
  spread <- if (type == "predictive") shares else sqrt(pearson_dispersion(model) * shares)
  by_counted_row(model, row_residuals(model, type) / spread)
}

#' @rdname occam_ml-methods
#' @importFrom stats rstudent
#' @export
rstudent.occam_ml <- function(model, ...) {
  check_dots_empty(...)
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
  check_dots_empty(...)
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
  weights * row_values(fit, "variance")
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
