test_that("rows with a high Pareto k are refitted when the model is held, and otherwise named", {
  d <- with_value(small, "y", 8, 60)
  exact <- score_loo(y ~ x, d, predictive = "student")
  logged <- alist(y ~ dnorm(a + b * x, exp(log_sigma)))
  for (seed in 1:5) {
    withr::local_seed(seed)
    fit <- fit_bayes(y ~ x, d, priors = "reference")
    for (held in list(fit, fit_bayes(logged, d, start = list(a = 0, b = 0, log_sigma = 0)))) {
      score <- expect_silent(score_loo(held))
      expect_true(8 %in% score$refitted)
      expect_lt(abs(score$estimate - 86.28), 0.6)
    }
  }
  expect_lt(max(abs(score_loo(fit, refit = "all")$pointwise - exact$pointwise)), 0.15)
  score <- expect_caution(score_loo(y ~ x, d, draws = as.matrix(fit)), "pareto_k", "row 8")
  expect_lt(score$estimate, 82)

  lone <- fit_bayes(y ~ I(x == 8), small, priors = "reference")
  expect_identical(expect_caution(score_loo(lone), "improper", "row 8")$estimate, NA_real_)
})

test_that("a row that only it can fit is refitted, however its k happens to come out", {
  scores <- vapply(1:40, function(seed) {
    withr::local_seed(seed)
    quietly(score_loo(fit_bayes(y ~ I(x == 8), small, priors = "reference")))$estimate
  }, 0)
  expect_identical(scores, rep(NA_real_, 40))
})
