diagnosed <- function(chains) {
  unlist(core_diagnose(matrix(chains), rep(nrow(chains), ncol(chains)), runtime("")))
}

autoregression <- function(draws, chains, correlation) {
  replicate(chains, as.vector(stats::filter(rnorm(draws), correlation, "recursive")))
}

test_that("R-hat and the effective sample sizes are the posterior package's", {
  skip_if_not_installed("posterior")
  allow_partial_matching()
  withr::local_seed(1)
  for (case in 1:60) {
    chains <- autoregression(sample(c(6, 7, 13, 50, 101, 1000), 1), sample(4, 1), runif(1, -0.6, 0.99))
    chains <- switch(case %% 4 + 1, chains, round(chains, 1), exp(3 * chains), (chains + 1) * col(chains))
    expected <- suppressWarnings(
      c(posterior::rhat(chains), posterior::ess_bulk(chains), posterior::ess_tail(chains))
    )
    expect_close(diagnosed(chains), expected, info = case)
  }
})

test_that("R-hat sees chains that differ in place or in spread, even with no variance", {
  withr::local_seed(2)
  chains <- matrix(rcauchy(4000), 1000)
  expect_lt(diagnosed(chains)[["rhat"]], 1.01)
  expect_gt(diagnosed(chains + 2 * (col(chains) == 1))[["rhat"]], 1.05)
  expect_gt(diagnosed(chains * (1 + 3 * (col(chains) == 1)))[["rhat"]], 1.05)
  expect_close(mean(replicate(10, diagnosed(autoregression(4000, 4, 0.8))[["ess"]])), 16000 * 0.2 / 1.8, 0.1)
  expect_true(all(is.na(diagnosed(matrix(1, 100, 4)))))
})

test_that("a summary has the diagnostics of the chains that were really run", {
  skip_if_not_installed("posterior")
  allow_partial_matching()
  withr::local_seed(3)
  fits <- list(fit_bayes(dist ~ speed, cars), fit_bayes(am ~ wt, mtcars, binomial, draws = 1000))
  expect_identical(lapply(fits, `[[`, "chains"), list(4000L, rep(250L, 4)))
  for (fit in fits) {
    expected <- posterior::summarise_draws(posterior::as_draws(fit), "rhat", "ess_bulk", "ess_tail")
    expected <- as.double(unlist(lapply(expected[-1], unclass)))
    expect_close(unlist(summary(fit)[c("rhat", "ess", "ess_tail")]), expected)
    expect_identical(fit$ess, summary(fit)$ess)
  }
})
