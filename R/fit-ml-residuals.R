# Fitted values, residuals, leverage and influence, as stats gives them.

#' @rdname occam_ml-methods
#' @export
fitted.occam_ml <- function(object, ...) {
  check_dots_empty(...)
  by_row(object, row_values(object, "mean"))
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
  row_values(fit, paste(type, "residual"))
}

#' @rdname occam_ml-methods
#' @importFrom stats hatvalues
#' @export
hatvalues.occam_ml <- function(model, ...) {
  check_dots_empty(...)
  by_counted_row(model, row_values(model, "leverage"))
}

#' @rdname occam_ml-methods
#' @importFrom stats rstandard
#' @export
rstandard.occam_ml <- function(model, type = "deviance", ...) {
  check_dots_empty(...)
  types <- c("deviance", "pearson", if (is_least_squares(model$family)) "predictive")
  type <- check_choice(type, types)
  shares <- unexplained_shares(model)
  scale <- if (type == "predictive") shares else sqrt(pearson_dispersion(model) * shares)
  by_counted_row(model, row_residuals(model, sub("predictive", "deviance", type)) / scale)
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

# 1 - leverage, or NaN for a row that the fit must pass through.
unexplained_shares <- function(fit) {
  shares <- 1 - row_values(fit, "leverage")
  replace(shares, shares < 1e-12, NaN)
}

by_counted_row <- function(fit, values) {
  counted <- counted_rows(fit$design)
  if (is.null(counted)) by_row(fit, values) else stats::setNames(values, fit$design$ids)[counted]
}
