test_that("models are named as they were written, and other criteria can rank them", {
  line <- lm(y ~ x, small)
  compared <- compare_fits(line, y ~ z, y ~ z, "{a}" = y ~ 1, data = small, by = "loo")
  expect_setequal(compared$model, c("line", "y ~ z #2", "y ~ z #3", "{a}"))
  expect_false(is.unsorted(compared$loo))
  expect_identical(class(compared[1:2, ]), "data.frame")
  expect_refusal(compare_fits(line, by = "deviance"), "criterion")
  expect_refusal(compare_fits(line, criteria = "r2"), "argument")
  expect_refusal(compare_fits(y ~ x, y ~ z, small), "argument", "full names")
  expect_refusal(compare_fits(), "argument")
})

test_that("formulas are fitted to their shared rows, and finished fits of other rows are refused", {
  d <- with_value(small, "z", 8, NA)
  compared <- expect_announcement(compare_fits(y ~ x, y ~ z, data = d), "shared_rows", "row 8")
  expect_digits(compared$aic, c("32.30769", "38.54878"))
  expect_refusal(compare_fits(lm(y ~ x, d), lm(y ~ z, d)), "rows", "row 8, where `z` is missing")

  d$x[1] <- NA
  expect_digits(quietly(compare_fits(y ~ x, y ~ z, data = d))$aic, c("28.45219", "34.46230"))
  expect_refusal(compare_fits(fit_ml(y ~ x, d), fit_ml(y ~ z, d)), "rows", "row 1.*row 8")
  expect_refusal(compare_fits(lm(y ~ x, d), y ~ z, data = d), "rows")
})
