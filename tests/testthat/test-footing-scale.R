test_that("a transform's constant is recovered when a loop has moved on", {
  fits <- list()
  for (l in c(-0.5, 0.3, 0.5, 1, 2)) {
    fits <- c(fits, list(lm(I(dist^l) ~ speed, cars), lm((dist^l - 1) / l ~ speed, cars)))
  }
  expected <- vapply(c(-0.5, 0.3, 0.5, 1, 2), function(l) {
    AIC(lm(dist^l ~ speed, cars)) - 2 * sum(log(abs(l) * cars$dist^(l - 1)))
  }, 0)
  expect_close(quietly(compare_fits(fits))$aic, rep(sort(expected), each = 2))
})

test_that("transformed responses are put on the scale of y", {
  aic_of <- function(formula, ...) {
    compared <- quietly(compare_fits(y ~ x, other = formula, data = small, ...))
    compared$aic[compared$model == "other"]
  }
  compared <- expect_announcement(compare_fits(y ~ x, log(y) ~ x, data = small), "jacobian", "`y`")
  expect_digits(compared$aic, c("27.85144", "40.87203"))
  shift <- 3
  linear <- list(y / 10 ~ x, scale(y) ~ x, I(y / sd(y) - shift) ~ x, -y ~ x, I(y - x) ~ x)
  for (formula in linear) expect_digits(aic_of(formula), "40.87203")
  for (formula in list(log10(y) ~ x, log(y, 2) ~ x, lm(log(y) ~ x, small[8:1, ]))) {
    expect_digits(aic_of(formula), "27.85144")
  }
  expect_close(aic_of(y / x ~ I(1 / x)), AIC(lm(y ~ x, small, weights = 1 / x^2)))
  expect_close(
    aic_of(qlogis(y / 21) ~ x),
    AIC(lm(qlogis(y / 21) ~ x, small)) + 2 * sum(log(small$y * (21 - small$y) / 21))
  )
  expect_digits(quietly(compare_fits(lm(log(small$y) ~ small$x), lm(sqrt(small$y) ~ 1)))$aic[1], "27.85144")
  expect_close(compare_fits(log(y) ~ x, log(y) ~ z, data = small)$aic[1], AIC(lm(log(y) ~ x, small)))
})

test_that("a transform is recognised when its fit's data are gone", {
  d <- small
  logged <- lm(log(y) ~ x, d)
  rm(d)
  expect_digits(quietly(compare_fits(logged, lm(y ~ x, small)))$aic[1], "27.85144")
})

test_that("responses with no common scale are refused", {
  refused <- function(formula, cause) expect_refusal(compare_fits(y ~ x, formula, data = small), cause)
  refused(z ~ x, "response")
  for (formula in list((y - 6)^2 ~ x, abs(y - 6) ~ x, 1 / (y - 6) ~ x, rank(y) ~ x, y > 4 ~ x)) {
    refused(formula, "transform")
  }
  refused(glm(y ~ x, poisson, small), "measure")
  expect_refusal(compare_fits(y ~ x, 2 * y ~ x, data = small, family = poisson), "response")
  expect_refusal(compare_fits(y ~ x, data = small, family = quasipoisson), "no_likelihood")
  expect_silent(compare_fits(lm(y ~ x, small), glm(y ~ x, Gamma, small)))
})

test_that("responses that merely share a variable, or mirror each other, are not the same", {
  expect_refusal(compare_fits(I(mpg / wt) ~ hp, I(qsec / wt) ~ hp, data = mtcars), "response")
  expect_refusal(compare_fits(am ~ wt, 1 - am ~ wt, data = mtcars, family = poisson), "response")
  expect_refusal(compare_fits(z ~ x, sqrt(z) ~ x, data = small), "transform", "infinite in row 2")
})
