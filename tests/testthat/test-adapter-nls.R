needs("future.apply")

test_that("nls() fits are checked like ours", {
  curve <- nls(y ~ a * exp(b * x), small, list(a = 1, b = 0.3))
  compared <- compare_fits(curve, line = lm(y ~ x, small[8:1, ]))
  expect_close(compared$aic, c(AIC(curve), 40.87203), 1e-6)
  expect_gt(compared$se_delta[2], 0)
  expect_refusal(compare_fits(curve, lm(y ~ x, small[-8, ])), "rows", "row 8")

  weighted <- nls(mpg ~ a + b / wt, mtcars, list(a = 1, b = 10), weights = gear - 3, subset = hp > 70)
  line <- lm(mpg ~ I(1 / wt), mtcars, hp > 70, gear - 3)
  expect_close(compare_fits(weighted, line)$delta, c(0, 0), 1e-6)
  expect_close(score_deviance(weighted, mtcars)$pointwise, score_deviance(line, mtcars)$pointwise, 1e-6)
})

test_that("a column does not stand in for a parameter of its name", {
  d <- transform(cars, b = 1)
  fit <- nls(dist ~ a + b * speed, d, list(a = 1, b = 1))
  expect_digits(score_kfold(fit, rep_len(1:5, 50))$estimate, "420.3975")
  expect_close(predict(compare_fits(fit), d), fitted(fit))
})
