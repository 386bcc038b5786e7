test_that("a comparison ranks by AIC, with differences, weights and probabilities", {
  fits <- list(flat = lm(y ~ 1, small), x = lm(y ~ x, small), z = lm(y ~ z, small))
  compared <- compare_fits(fits)
  expect_named(compared, c(
    "model", "df", "deviance", "aic", "bic", "delta", "se_delta", "weight", "log_bf", "post_prob"
  ))
  expect_identical(compared$model, c("x", "z", "flat"))
  aic <- vapply(fits[compared$model], AIC, 0)
  bic <- vapply(fits[compared$model], BIC, 0)
  expect_close(compared$delta, aic - aic[1])
  expect_close(compared$weight, proportions(exp(-aic / 2)))
  expect_close(compared$log_bf, (bic[1] - bic) / 2)
  expect_close(compared$post_prob, proportions(exp(-bic / 2)))
  pointwise <- function(fit) -2 * dnorm(resid(fit), 0, sqrt(mean(resid(fit)^2)), log = TRUE)
  expect_close(compared$se_delta[1:2], c(0, sqrt(8) * sd(pointwise(fits$z) - pointwise(fits$x))))
})

test_that("comparisons and their refusals read clearly", {
  d <- with_value(small, "z", 8, NA)
  m1 <- lm(y ~ x, d)
  m2 <- lm(y ~ z, d)
  expect_snapshot({
    compare_fits(brain ~ 1, brain ~ mass, brain ~ mass + I(mass^2), data = hominins)
    compare_fits(y ~ x, log(y) ~ z, data = d, criteria = "loo")
  })
  expect_snapshot(compare_fits(m1, m2), error = TRUE)
})
