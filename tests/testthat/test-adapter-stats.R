test_that("lm, glm and aov fits get their own AIC and BIC", {
  fits <- list(
    lm(mpg ~ poly(wt, 2) + factor(cyl), mtcars, weights = gear, offset = hp / 50),
    lm(Ozone ~ Wind + Solar.R, airquality, na.action = na.exclude, subset = Month > 5),
    lm(y ~ x + I(2 * x), small),
    lm(y ~ x, small, model = FALSE),
    aov(yield ~ block + N * P * K, npk),
    glm(Species ~ Sepal.Width, binomial, iris),
    glm(breaks ~ tension, poisson, warpbreaks, contrasts = list(tension = "contr.sum")),
    glm(mpg ~ wt, Gamma, mtcars),
    glm(mpg ~ wt, inverse.gaussian, mtcars)
  )
  for (fit in fits) {
    expect_close(c(score_aic(fit)$estimate, score_bic(fit)$estimate), c(AIC(fit), BIC(fit)))
  }
})

test_that("an lm is scored with the columns that it kept", {
  theirs <- lm(raw_polynomial(10, "y", "x"), nist_data("Filip"))
  expect_true(anyNA(coef(theirs)))
  expect_close(score_aic(theirs)$estimate, AIC(theirs), 1e-6)
})

test_that("a fit whose data have changed under it is refused", {
  d <- small
  fit <- lm(y ~ x, d, model = FALSE)
  d$y[1] <- 0
  expect_refusal(score_aic(fit), "changed_data")
})
