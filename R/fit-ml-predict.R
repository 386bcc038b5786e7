#' Predict from a maximum-likelihood fit
#'
#' @param object A fit from [fit_ml()].
#' @param newdata A data frame, or `NULL` for the fitted rows.
#' @param type A string: `"link"` for the linear predictor, as in [predict.glm()], or `"response"`
#'   for the mean. They are the same for a linear model.
#' @param interval A string: `"none"`, `"confidence"` for the mean, or `"prediction"` for a new
#'   Gaussian observation. A GLM's confidence interval is made on the link scale.
#' @param level The coverage, a number between 0 and 1.
#' @param se.fit `TRUE` to return standard errors too.
#' @param weights The precision of each new observation, for a prediction interval. By default it
#'   is computed as the fit's weights were.
#' @param ... Must be empty.
#' @return A named vector, or with an interval a matrix with the columns `fit`, `lwr` and `upr`.
#'   With `se.fit`, a list of `fit`, `se.fit`, `df` and `residual.scale`. A row gives `NA` if it has
#'   a missing value, or if its prediction depends on an aliased coefficient.
#' @examples
#' fit <- fit_ml(brain ~ mass, hominins)
#' predict(fit, data.frame(mass = c(40, 58)), interval = "prediction", level = 0.89)
#'
#' manual <- fit_ml(am ~ wt, mtcars, family = binomial())
#' predict(manual, data.frame(wt = 2:4), type = "response", interval = "confidence")
#' @export
predict.occam_ml <- function(object, newdata = NULL, type = c("link", "response"),
                             interval = c("none", "confidence", "prediction"), level = 0.95,
                             se.fit = FALSE, weights = NULL, ...) { # nolint: object_name.
  check_dots_empty(...)
  type <- check_choice(type, c("link", "response"))
  interval <- check_choice(interval, c("none", "confidence", "prediction"))
  check_level(level)
  check_flag(se.fit)

  design <- if (is.null(newdata)) object$design else design_for(object$design, newdata)
  padded <- function(x) if (is.null(newdata)) by_row(object, x) else pad_rows(x, design)
  eta <- row_values(object, "predictor", design)
  if (!is.null(newdata) && anyNA(eta)) caution_inestimable(design$ids[is.na(eta)])
  eta <- padded(eta)
  link <- stats::make.link(if (type == "response") object$family$link else "identity")
  fit <- through_link(link$linkinv, eta)
  if (interval == "none" && !se.fit) {
    return(fit)
  }

  dispersion <- pearson_dispersion(object)
  se <- padded(sqrt(dispersion * row_values(object, "variance", design)))
  if (interval == "confidence") {
    fit <- confidence_limits(eta, wald_quantile(object, level) * se, link)
  } else if (interval == "prediction") {
    weights <- prediction_weights(object, type, newdata, weights, length(eta))
    sd <- sqrt((se * through_link(link$mu.eta, eta))^2 + dispersion / weights)
    fit <- confidence_limits(fit, wald_quantile(object, level) * sd, stats::make.link("identity"))
  }
  if (!se.fit) {
    return(fit)
  }
  list(
    fit = fit, se.fit = se * abs(through_link(link$mu.eta, eta)),
    df = stats::df.residual(object), residual.scale = sqrt(dispersion)
  )
}

# Keeps the names, and spares stats' link functions an empty vector, which they refuse.
through_link <- function(f, eta) {
  if (length(eta) > 0L) eta[] <- f(eta)
  eta
}

caution_inestimable <- function(ids) {
  caution(
    "inestimable", "Can't predict ", name_rows(ids),
    ": the prediction depends on a coefficient that the fitted rows could not determine."
  )
}

confidence_limits <- function(eta, margin, link) {
  low <- eta - margin
  high <- eta + margin
  # These links give means only for a positive predictor.
  if (link$name %in% c("inverse", "sqrt")) low <- ifelse(eta > 0, pmax(low, 0), low)
  ends <- lapply(list(eta, low, high), through_link, f = link$linkinv)
  cbind(fit = ends[[1L]], lwr = pmin(ends[[2L]], ends[[3L]]), upr = pmax(ends[[2L]], ends[[3L]]))
}

prediction_weights <- function(fit, type, newdata, weights, size) {
  if (!has_precisions(fit$family) || !(type == "response" || is_least_squares(fit$family))) {
    refuse("argument", c(
      "A prediction interval needs a Gaussian model, on the scale of its response.",
      i = "Use {.code interval = \"confidence\"} for the mean, or {.fn simulate} for new responses."
    ))
  }
  expression <- fit$design$extras$weights
  if (is.null(weights) && !is.null(expression)) {
    if (is.null(newdata)) {
      return(stats::weights(fit))
    }
    check_new_names(list(expression), fit$design, newdata)
    weights <- evaluate_variable(expression, newdata, environment(fit$design$terms))
  }
  weights <- weights %||% 1
  if (!is.numeric(weights) || !length(weights) %in% c(1L, size) || any(weights < 0, na.rm = TRUE)) {
    refuse_argument("weights", "a number of 0 or more for each row", weights)
  }
  weights
}
