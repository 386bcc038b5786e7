test_that("arguments that would be ignored are refused", {
  fit <- lm(y ~ x, small)
  expect_refusal(score_aic(fit, small), "argument", "`data`")
  expect_refusal(score_aic(fit, family = poisson), "argument", "`family`")
  expect_refusal(score_aic(y ~ x, small, wieghts = z), "argument", "`wieghts`")
  expect_refusal(score_aic(small), "argument")
  expect_refusal(score_aic(glm(y ~ x, quasipoisson, small)), "no_likelihood")
  expect_refusal(score_aic(loess(dist ~ speed, cars)), "no_likelihood")
})
