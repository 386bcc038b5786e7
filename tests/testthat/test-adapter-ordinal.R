needs("ordinal")
wine <- ordinal::wine

test_that("scale and nominal effects, and structured thresholds, reach new rows", {
  fits <- list(
    ordinal::clm(rating ~ temp, ~contact, data = wine, threshold = "equidistant"),
    ordinal::clm(rating ~ temp, nominal = ~contact, data = wine, link = "loglog"),
    ordinal::clm(rating ~ 1, nominal = ~contact, data = wine, threshold = "symmetric"),
    ordinal::clm(rating ~ temp, data = wine, sign.location = "positive")
  )
  for (fit in fits) {
    expect_close(score_deviance(fit, droplevels(wine[9:4, ]))$pointwise, -2 * log(fitted(fit)[9:4]))
  }
})

test_that("clmm() gets the likelihood that its own quadrature gives", {
  fit <- ordinal::clmm(rating ~ temp + contact + (1 | judge), wine, nAGQ = 15)
  expect_close(sum(score_aic(fit)$pointwise), AIC(fit), 1e-7)
  expect_close(score_bic(fit)$penalty, 5 * log(9) + 2 * log(72))
  slopes <- silently(ordinal::clmm(rating ~ temp + (1 + temp | judge) + (1 | bottle), wine))
  expect_close(score_deviance(slopes, wine)$estimate, -2 * as.numeric(logLik(slopes)), 2e-3)
})
