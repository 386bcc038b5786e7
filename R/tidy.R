#' Results as plain data frames
#'
#' `tidy()` gives any result as a data frame: a fit's coefficients, a score's numbers, a search's
#' terms. `glance()` gives one row about a fit, and `augment()` adds its predictions to the data.
#' Columns are named as in the broom package.
#'
#' @param x A result, or for `glance()` and `augment()` a fit.
#' @param conf.int `TRUE` to add the limits `conf.low` and `conf.high`.
#' @param conf.level Their coverage, a number between 0 and 1.
#' @param exponentiate `TRUE` for `exp()` of the estimates and limits, such as odds ratios.
#' @param pars The parameters of a Bayesian fit to give, as in [summary()][occam_bayes-methods]. The default
#'   is all but group effects.
#' @param data The data frame that was fitted. The default is the model's own variables.
#' @param newdata A data frame of other rows.
#' @param type.predict What `.fitted` holds: `"response"` for the mean, or another `type` of the fit's
#'   [predict()] method, such as `"link"`.
#' @param type.residuals What `.resid` holds: `"response"`, or unless the fit is Bayesian another `type` of
#'   [residuals()][occam_ml-methods].
#' @param ... Must be empty.
#' @return A data frame. `augment()` adds the predictions as `.fitted`, and for the fitted rows the
#'   residuals as `.resid`.
#' @examples
#' fit <- fit_ml(brain ~ mass, hominins)
#' tidy(fit, conf.int = TRUE)
#' glance(fit)
#' augment(fit, hominins)
#' tidy(score_loo(fit))
#' @name occam-tidiers
NULL

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

# nolint start: object_name.

#' @rdname occam-tidiers
#' @export
tidy.occam_ml <- function(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, ...) {
  check_dots_empty(...)
  check_flag(conf.int)
  check_flag(exponentiate)
  table <- tidy_coefficients(coefficient_table(x), names(x$coefficients))
  if (conf.int) table[c("conf.low", "conf.high")] <- unname(stats::confint(x, level = conf.level))
  scaled <- intersect(c("estimate", "conf.low", "conf.high"), names(table))
  if (exponentiate) table[scaled] <- exp(table[scaled])
  table
}

#' @rdname occam-tidiers
#' @export
tidy.occam_bayes <- function(x, conf.int = TRUE, conf.level = 0.89, pars = NULL, ...) {
  check_dots_empty(...)
  check_flag(conf.int)
  summary <- summary(x, conf.level, pars)
  table <- data.frame(term = summary$term, estimate = summary$mean, std.error = summary$sd)
  if (conf.int) table[c("conf.low", "conf.high")] <- list(summary$lower, summary$upper)
  table
}

# nolint end

tidy_coefficients <- function(table, terms = rownames(table)) {
  columns <- lapply(1:4, function(j) unname(table[match(terms, rownames(table)), j]))
  list2DF(c(list(term = terms), stats::setNames(columns, c("estimate", "std.error", "statistic", "p.value"))))
}

#' @export
tidy.occam_ml_summary <- function(x, ...) {
  check_dots_empty(...)
  tidy_coefficients(x$coefficients)
}

#' @export
tidy.occam_ridge <- function(x, ...) {
  check_dots_empty(...)
  data.frame(term = names(x$coefficients), estimate = unname(x$coefficients), lambda = x$lambda)
}

#' @export
tidy.occam_ridge_summary <- tidy.occam_ridge

#' @rdname occam-tidiers
#' @export
tidy.occam_score <- function(x, ...) {
  check_dots_empty(...)
  fields <- c(
    "criterion", "estimate", "se", "penalty", "mcse", "n", "df", "dbar", "dhat", "squared_error", "mse",
    "error_rate", "method"
  )
  list2DF(Filter(length, unclass(x)[intersect(fields, names(x))]))
}

#' @export
tidy.occam_table <- function(x, ...) {
  check_dots_empty(...)
  as.data.frame(x)
}

#' @export
tidy.occam_subsets <- function(x, ...) {
  check_dots_empty(...)
  x$inclusion
}

#' @export
tidy.occam_steps <- function(x, ...) {
  check_dots_empty(...)
  do.call(rbind, lapply(x, function(section) {
    side <- function(f) vapply(section$equations, f, "")
    data.frame(
      title = section$title, quantity = side(function(s) s[1L]), formula = side(function(s) s[2L]),
      value = side(function(s) s[length(s)])
    )
  }))
}

#' @rdname occam-tidiers
#' @export
glance.occam_ml <- function(x, ...) {
  check_dots_empty(...)
  scores <- fit_criteria(x)
  list2DF(Filter(
    length,
    list(
      lambda = x[["lambda"]],
      r.squared = r_squared(x),
      sigma = if (has_precisions(x$family)) stats::sigma(x),
      df = scores$aic$df,
      logLik = -scores$aic$deviance / 2,
      AIC = scores$aic$estimate,
      BIC = scores$bic$estimate,
      df.residual = stats::df.residual(x),
      nobs = stats::nobs(x)
    )
  ))
}

#' @export
glance.occam_bayes <- function(x, ...) {
  check_dots_empty(...)
  worst <- worst_diagnostics(x)
  data.frame(
    sampler = x$sampler, draws = nrow(x$draws), max.rhat = worst$rhat, min.ess = worst$ess,
    converged = x$converged, logLik = if (has_mode(x)) as.numeric(stats::logLik(x)) else NA_real_,
    nobs = stats::nobs(x)
  )
}

#' @rdname occam-tidiers
#' @export
augment.occam_ml <- function(x, data = NULL, newdata = NULL, type.predict = "response", # nolint: object_name.
                             type.residuals = "response", ...) { # nolint: object_name.
  check_dots_empty(...)
  check_data(data)
  bayesian <- inherits(x, "occam_bayes")
  scales <- c("response", if (is.null(x[["program"]])) "link" else names(x$program$definitions))
  scale <- check_choice(type.predict, scales)
  residual <- check_choice(type.residuals, c("response", if (!bayesian) c("deviance", "pearson", "working")))
  x$na.action <- NULL
  if (!is.null(newdata)) {
    if (!is.null(data) || !missing(type.residuals)) {
      refuse("argument", "With {.arg newdata}, leave out {.arg data} and {.arg type.residuals}.")
    }
    newdata$.fitted <- unname(stats::predict(x, newdata, type = scale))
    return(newdata)
  }
  design <- x$design
  rows <- if (is.null(data)) TRUE else fitted_positions(design, as.data.frame(data))
  data <- data %||% design_data(design)
  if (is.null(rows)) {
    refuse("argument", "{.arg data} is not what was fitted; for other rows, use {.arg newdata}.")
  }
  predictions <- stats::predict(x, type = scale)
  residuals <- if (!bayesian) {
    row_residuals(x, residual)
  } else if (scale == "response") {
    design$response - predictions
  } else {
    stats::residuals(x)
  }
  data$.fitted <- replace(rep(NA_real_, nrow(data)), rows, predictions)
  data$.resid <- replace(data$.fitted, rows, residuals)
  data
}

#' @export
augment.occam_bayes <- augment.occam_ml
