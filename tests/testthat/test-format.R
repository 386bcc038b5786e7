test_that("numbers keep their meaning when rounded for print", {
  expect_identical(
    format_exp(c(log(c(23.21297, 0.6470563, 99.96, 1234.1, 9.999e6, 2e-5)), 1625.5944, Inf, NA)),
    c("23.2", "0.647", "100", "1234", "1.00e+07", "2.00e-05", "9.70e+705", "Inf", "NA")
  )
  expect_identical(
    format_probability(c(0, 1e-9, 0.5, 1 - 1e-9, 1, NA)),
    c("<0.001", "<0.001", "0.500", ">0.999", ">0.999", "NA")
  )
  expect_identical(format_probability(c(0, 1e-9, 1, NA), exact = TRUE), c("0", "<0.001", "1", "NA"))
  expect_identical(format_p_value(c(0, 0.0009, 0.001, 1)), c("<0.001", "<0.001", "0.001", ">0.999"))
  expect_identical(format_digits(-0), "0")
  expect_identical(format_fixed(c(-0.001, -Inf, 1e15)), c("0.00", "-Inf", "1.000e+15"))
  expect_identical(format_count(c(7, 1e6, 2.5)), c("7", "1,000,000", "2.5"))
})

test_that("rounding error prints as 0, and a small true value does not", {
  d <- data.frame(g = gl(2, 3), y = c(0.1, 0.2, 0.9, 0.3, 0.4, 0.5))
  line <- data.frame(x = 1:10 / 10, y = 3 * 1:10 / 10)
  bayes <- withr::with_seed(1, fit_bayes(y ~ g, d))
  results <- list(
    bf_anova(y ~ g, d), fit_ml(y ~ g, d), summary(fit_ml(y ~ g, d)), fit_ridge(y ~ g, d, 1), bayes,
    summary(bayes), fit_ml(y ~ x, line), summary(fit_ml(y ~ x, line)),
    quietly(score_kfold(y ~ x, rep(1:5, 2), line))
  )
  for (result in results) expect_no_match(capture.output(result), "e-[1-9][0-9]")
  expect_output(print(fit_ml(dist ~ I(1e20 * speed), cars)), "3.932e-20")
  expect_output(print(fit_ml(I(1e-20 * dist) ~ speed, cars)), "3.932e-20")
})
