test_that("a transform's constant is recovered when a loop has moved on", {
  fits <- list()
  for (l in c(-0.5, 0.3, 0.5, 1, 2)) fits <- c(fits, list(lm(I(dist^l) ~ speed, cars), lm((dist^l - 1) / l ~ speed, cars)))
  expected <- vapply(c(-0.5, 0.3, 0.5, 1, 2), function(l) {
    AIC(lm(dist^l ~ speed, cars)) - 2 * sum(log(abs(l) * cars$dist^(l - 1)))
  }, 0)
  expect_close(quietly(compare_fits(fits))$aic, rep(sort(expected), each = 2))
})
