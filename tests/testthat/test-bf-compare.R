test_that("the Bayes factor comes from the two BICs", {
  factor <- bf_compare(brain ~ 1, brain ~ mass, hominins, prior_odds = 0.25)
  expected <- exp((103.5323915 - 100.7627201) / 2)
  expect_close(c(factor$bf10, factor$bf01), c(expected, 1 / expected), 1e-7)
  expect_close(c(factor$p_h0, factor$p_h1), proportions(c(1, 0.25 * expected)), 1e-7)
  expect_refusal(bf_compare(y ~ 1, y ~ x, small, prior_odds = 0), "argument")
  expect_refusal(bf_compare(lm(y ~ 1, small), lm(y ~ x, small[-1, ])), "rows")
})

test_that("binomial counts give the same factor as their trials", {
  counts <- data.frame(g = c("a", "b"), s = c(3, 7))
  trials <- data.frame(g = rep(c("a", "b"), each = 10), y = rep(c(1, 0, 1, 0), c(3, 7, 7, 3)))
  factors <- list(
    bf_compare(cbind(s, 10 - s) ~ 1, cbind(s, 10 - s) ~ g, counts, binomial),
    bf_compare(s / 10 ~ 1, s / 10 ~ g, counts, binomial, weights = c(10, 10)),
    bf_compare(glm(cbind(s, 10 - s) ~ 1, binomial, counts), cbind(s, 10 - s) ~ g, counts, binomial),
    bf_compare(y ~ 1, y ~ g, trials, binomial)
  )
  for (factor in factors) expect_digits(factor$bf10, "1.159271")
})

test_that("an overwhelming factor stays finite as a logarithm, and prints readably", {
  d <- data.frame(g = gl(2, 500), y = rep(c(0, 10), each = 500) + c(-1, 1))
  factor <- bf_compare(y ~ 1, y ~ g, d)
  expect_digits(factor$log_bf10, "1625.5944")
  expect_identical(factor$p_h1, 1)
  expect_snapshot(factor)
})

test_that("Bayesian fits are compared by their marginal likelihoods", {
  withr::local_seed(1)
  exact <- bf_compare(coin_fit(50, 50), coin_fit(1, 1), prior_odds = 2)
  bf10 <- exp((coin_evidence(50, 50) - coin_evidence(1, 1)) / 2)
  expect_close(c(exact$bf10, exact$p_h1), c(bf10, 2 * bf10 / (1 + 2 * bf10)), 1e-6)
  expect_identical(list(exact$method, exact$mcse), list("evidence", 0))

  scores <- lapply(2:3, function(shape) score_evidence(rates_fit(shape)))
  sampled <- bf_compare(scores[[1]], scores[[2]])
  expect_equal(sampled$mcse, sqrt(scores[[1]]$mcse^2 + scores[[2]]$mcse^2) / 2)
  expect_lt(abs(sampled$log_bf10 - (rates_evidence(2) - rates_evidence(3)) / 2), 4 * sampled$mcse)
  expect_error(bf_compare(scores[[1]], scores[[2]], n = 10), class = "occam_error_argument")
})

test_that("a factor that rests on default priors says so", {
  withr::local_seed(1)
  slope <- fit_bayes(dist ~ speed, cars)
  factor <- bf_compare(dist ~ 1, slope, data = cars) |> silently()
  expect_equal(factor$evidence0, score_evidence(fit_bayes(dist ~ 1, cars))$estimate)
  expect_match(format(factor), "rests on default priors")
})
