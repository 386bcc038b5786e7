test_that("an error names the function that the user called, and the model", {
  caller <- function(code) function_name(conditionCall(rlang::catch_cnd(code)))
  expect_identical(caller(score_aic(y ~ unknown, small)), "score_aic")
  expect_identical(caller(compare_fits(fit_ml(y ~ unknown, small))), "fit_ml")
  expect_identical(caller(compare_fits(y ~ poly(x, 20), data = small)), "compare_fits")
  expect_refusal(compare_fits(counts = z / 2 ~ x, data = small, family = poisson), "response", "`counts`: ")
})
