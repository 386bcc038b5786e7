# arima(), and forecast's Arima() and ets(). A series's likelihood is the product of each value's
# density given the earlier ones.

#' @export
as_model.Arima <- function(x, ...) {
  if (is.na(x$aic)) {
    refuse_likelihood(x, "conditional sums of squares are not its likelihood", "Use `method = \"CSS-ML\"`.")
  }
  steps <- or_null(arima_innovations(x, series <- arima_series(x)))
  claimed <- claimed_log_lik(x)
  pointwise <- if (!is.null(steps)) ifelse(steps$given, 0, normal_deviance(steps$errors, steps$sd))
  if (!same_values(-2 * as.numeric(claimed), sum(pointwise), 1e-6)) {
    variant <- sprintf("(d = %d, D = %d, lambda = %s)", x$arma[6L], x$arma[7L], toString(x$lambda))
    return(unchecked_model(x, variant, "Its series can't be found from its call."))
  }
  partial <- if (any(steps$given)) {
    c(
      paste("its first", count_of(sum(steps$given), "value")),
      "Give rolling-origin `folds`: see `?score_kfold`."
    )
  }
  series_model(
    x, arima_forecast, series, pointwise, attr(claimed, "df"), given = steps$given, partial = partial
  )
}

# Its logLik() lacks a constant, and a multiplicative error is a share of the forecast.
#' @export
as_model.ets <- function(x, ...) {
  if (!identical(x$call$opt.crit %||% "lik", "lik")) {
    refuse_likelihood(x, "it does not maximise the likelihood", "Use `opt.crit = \"lik\"`.")
  }
  scale <- if (x$components[1L] == "M") abs(as.double(x$fitted)) else 1
  errors <- as.double(x$residuals)
  pointwise <- normal_deviance(errors * scale, sqrt(mean(errors^2)) * scale)
  series <- list(y = as.double(x$x), lambda = x$lambda, expression = or_null(str2lang(x$series)))
  note <- "`logLik()` leaves out a constant, which is restored."
  series_model(x, ets_forecast, series, pointwise, attr(stats::logLik(x), "df"), note)
}

normal_deviance <- function(errors, sd) {
  -2 * evaluate(quote(normal(eta, 0, sd)), list(eta = as.double(errors), sd = sd))
}

box_cox <- function(y, lambda) {
  if (is.null(lambda)) y else as.double(forecast::BoxCox(y, c(lambda)))
}

box_cox_jacobian <- function(y, lambda) {
  if (is.null(lambda)) 0 else -2 * (c(lambda) - 1) * log(abs(y))
}

# `forecast(x, series, z, split)` gives the `mean` and `sd` of the test values of `z`, the transformed series.
series_model <- function(x, forecast, series, pointwise, df, notes = NULL, given = NULL, ...) {
  ids <- which(!is.na(series$y))
  formula <- stats::as.formula(call("~", series$expression %||% quote(y), 1), user_frame())
  design <- list(
    ids = ids, response = series$y[ids], origin = c(response_origin(formula, NULL), list(rows = ids))
  )
  basis <- design_basis(design, "density", "real", "copies", NULL, foreign = TRUE, given = given, ...)
  if (!is.null(series$lambda)) notes <- c(notes, "Its score includes the Jacobian of its Box-Cox transform.")
  pointwise <- pointwise + box_cox_jacobian(design$response, series$lambda) * !(given %||% FALSE)
  model_of(
    x, c("occam_model_series", "occam_model_claimed"), basis, df, in_sample = list(pointwise = pointwise),
    series = series, forecast = forecast,
    notes = notes, failure = if ((x[["code"]] %||% 0) != 0) "The fit has not converged, so it has no score."
  )
}

# arima() keeps neither its series nor where to find it.
arima_series <- function(x) {
  find <- function(name) x[[name]] %||% eval(x$call[[name]], user_frame())
  y <- as.double(find("x"))
  columns <- cbind(
    matrix(1, length(y), "intercept" %in% names(x$coef)), if (!is.null(find("xreg"))) as.matrix(find("xreg"))
  )
  list(y = y, columns = columns, lambda = x$lambda, expression = x$call$x %||% x$call$y)
}

regression_part <- function(fit, columns) {
  drop(columns %*% fit$coef[seq_len(ncol(columns)) + sum(fit$arma[1:4])])
}

# The one-step `errors` and their `sd`, and the values that differencing takes as `given`.
arima_innovations <- function(x, series) {
  z <- box_cox(series$y, series$lambda) - regression_part(x, series$columns)
  space <- stats::makeARIMA(x$model$phi, x$model$theta, x$model$Delta)
  # The filter does not give its variances. They are the same for any series, so one that it never
  # predicts exactly shows them.
  probe <- sin(seq_along(z)^2) + 0 * z
  run <- stats::KalmanRun(probe, space)
  predicted <- c(0, run$states %*% t(space$T) %*% space$Z)[seq_along(z)]
  variances <- (((probe - predicted) / run$resid)^2)[!is.na(z)]
  scaled <- stats::KalmanRun(z, space)$resid[!is.na(z)]
  given <- variances >= 1e4
  list(errors = scaled * sqrt(variances), sd = sqrt(mean(scaled[!given]^2) * variances), given = given)
}

#' @export
model_held_out.occam_model_series <- function(model, runs, groups) {
  times <- model$basis$ids
  splits <- lapply(run_splits(runs), function(split) {
    list(train = times[split$train %||% -split$test], test = times[split$test])
  })
  if (!is.null(groups) || !all(vapply(splits, function(split) max(split$train) < min(split$test), NA))) {
    decline(
      "A time series must be tested on rows that follow its training rows.",
      "Give `folds` such as `lapply(30:39, function(i) list(train = 1:i, test = i + 1))`."
    )
  }
  progress <- runtime("Refitting")$report
  gather_runs(runs, lapply(seq_along(splits), function(k) {
    progress((k - 1) / length(splits))
    or_null(forecast_deviance(model, splits[[k]])) %||% list(status = "failed")
  }))
}

forecast_deviance <- function(model, split) {
  series <- model$series
  z <- box_cox(series$y, series$lambda)
  forecast <- model$forecast(model$fit, series, z, split)
  jacobian <- box_cox_jacobian(series$y[split$test], series$lambda)
  list(
    pointwise = normal_deviance(z[split$test] - forecast$mean, forecast$sd) + jacobian,
    mean = if (is.null(series$lambda)) forecast$mean
  )
}

ets_forecast <- function(x, series, z, split) {
  stopifnot(diff(split$train) == 1L)
  past <- stats::ts(z[split$train], frequency = stats::frequency(x$x))
  refit <- forecast::ets(
    past, paste(x$components[1:3], collapse = ""), as.logical(x$components[4L]), restrict = FALSE
  )
  ahead <- split$test - max(split$train)
  forecast <- forecast::forecast(refit, max(ahead), level = 100 * (2 * stats::pnorm(1) - 1))
  # Its intervals use the unbiased variance.
  shrinkage <- sqrt(mean(refit$residuals^2) / refit$sigma2)
  list(mean = forecast$mean[ahead], sd = shrinkage * (forecast$upper[ahead] - forecast$lower[ahead]) / 2)
}

arima_forecast <- function(x, series, z, split) {
  window <- min(split$train):max(split$train)
  refit <- stats::arima(
    replace(z, -split$train, NA)[window], x$arma[c(1L, 6L, 2L)],
    list(order = x$arma[c(3L, 7L, 4L)], period = x$arma[5L]),
    if (ncol(series$columns) > 0L) series$columns[window, , drop = FALSE], FALSE, all(x$mask),
    ifelse(x$mask, NA, x$coef), method = "ML"
  )
  ahead <- split$test - max(split$train)
  forecast <- stats::KalmanForecast(max(ahead), refit$model)
  mean <- forecast$pred[ahead] + regression_part(refit, series$columns)[split$test]
  list(mean = mean, sd = sqrt(forecast$var[ahead] * refit$sigma2))
}

#' @export
fit_label.Arima <- function(x) {
  seasonal <- x$arma[c(3L, 7L, 4L)]
  paste0(
    "ARIMA(", toString(x$arma[c(1L, 6L, 2L)]), ")",
    if (any(seasonal > 0L)) paste0("(", toString(seasonal), ")")
  )
}

#' @export
fit_label.ets <- function(x) {
  x$method
}
