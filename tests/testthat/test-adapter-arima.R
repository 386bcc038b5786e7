needs("forecast")

test_that("a series is scored value by value, and compares with lm()", {
  table <- compare_fits(arima(lh, c(0, 0, 0)), lm(lh ~ 1))
  expect_close(c(table$delta, table$se_delta), double(4), 1e-5)

  fit <- arima(lh, c(1, 0, 0))
  phi <- coef(fit)[[1]]
  mean <- coef(fit)[[2]] + phi * c(0, lh[-48] - coef(fit)[[2]])
  sd <- sqrt(fit$sigma2 / c(1 - phi^2, rep(1, 47)))
  expect_close(score_deviance(fit)$pointwise, -2 * dnorm(as.double(lh), mean, sd, log = TRUE))

  trend <- time(presidents)
  for (fit in list(arima(presidents, c(1, 0, 1), xreg = trend), arima(USAccDeaths, c(0, 1, 1), c(0, 1, 1)))) {
    expect_close(c(sum(score_aic(fit)$pointwise), score_bic(fit)$estimate), c(AIC(fit), BIC(fit)), 1e-6)
  }
  expect_refusal(score_aic(arima(lh, c(1, 0, 0), method = "CSS")), "no_likelihood")
})

test_that("a transform inside the fit gets its Jacobian", {
  inside <- forecast::Arima(AirPassengers, c(1, 1, 1), lambda = 0)
  plain <- forecast::Arima(AirPassengers, c(1, 1, 1))
  outside <- arima(log(AirPassengers), c(1, 1, 1))
  expected <- AIC(inside) + 2 * sum(log(AirPassengers[-1]))
  expect_close(quietly(compare_fits(inside, plain, outside))$aic, c(expected, expected, AIC(plain)), 1e-6)

  constant <- 144 * (log(2 * pi / 144) + 1)
  fits <- list(forecast::ets(AirPassengers, "MNN"), forecast::ets(AirPassengers, "ANN", lambda = 0))
  expected <- vapply(fits, AIC, 0) + constant + c(0, 2 * sum(log(AirPassengers)))
  expect_close(compare_fits(fits)$aic, sort(expected))
})

test_that("unequal differencing compares only by rolling origin, as the advice says", {
  level <- arima(LakeHuron, c(1, 0, 0))
  change <- arima(LakeHuron, c(0, 1, 1))
  expect_refusal(compare_fits(level, change), "measure", "rolling-origin")
  expect_refusal(score_kfold(level), "unsupported", "train = 1:i")

  folds <- lapply(c(80, 90), function(i) list(train = 1:i, test = i + 1:3))
  forecast <- function(order) {
    sum(vapply(folds, function(fold) {
      ahead <- predict(arima(LakeHuron[fold$train], order, method = "ML"), 3)
      -2 * sum(dnorm(LakeHuron[fold$test], ahead$pred, ahead$se, log = TRUE))
    }, 0))
  }
  table <- compare_fits(level, change, flat = lm(LakeHuron ~ 1), folds = folds)
  expected <- c(forecast(c(1, 0, 0)), forecast(c(0, 1, 1)))
  # Simple exponential smoothing is that ARIMA model.
  expect_lt(compare_fits(forecast::ets(Nile, "ANN"), arima(Nile, c(0, 1, 1)), folds = folds)$delta[2], 0.3)
  expect_close(table$kfold[match(c("level", "change"), table$model)], expected, 1e-5)
})

test_that("a series that can't be found leaves the comparison unchecked", {
  fit <- function(order) (function(series) arima(series, order))(lh)
  expect_caution(compare_fits(fit(c(1, 0, 0)), fit(c(0, 0, 1))), "unchecked")
  expect_refusal(compare_fits(fit(c(1, 0, 0)), fit(c(0, 1, 1))), "measure")
})
