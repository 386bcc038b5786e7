# Columns with light and heavy tails, ties, and ratios that underflow.
awkward_log_lik <- function(draws) {
  withr::with_seed(draws, cbind(
    matrix(-rexp(draws * 30)^rep(1:30 / 12, each = draws), draws), rnorm(draws, -3, 1e-5),
    round(rnorm(draws), 2), rnorm(draws, -900, 40), c(rnorm(draws - 2), -400, -790)
  ))
}

test_that("WAIC, PSIS-LOO and Pareto k equal the loo package's", {
  skip_if_not_installed("loo")
  allow_partial_matching()
  for (draws in c(20, 100, 1003, 4000)) {
    log_lik <- awkward_log_lik(draws)
    r_eff <- seq(0.1, 1.5, length.out = ncol(log_lik))
    theirs <- suppressWarnings(loo::loo(log_lik, r_eff = r_eff))
    for (set in core_instruction_sets()) {
      ours <- with_instruction_set(set, quietly(score_loo(log_lik, r_eff = r_eff)))
      expect_close(ours$pointwise / theirs$pointwise[, "looic"], rep(1, ncol(log_lik)), 1e-10)
      expect_close(ours$pareto_k, loo::pareto_k_values(theirs))
    }
    expect_close(c(ours$p_loo, ours$se), theirs$estimates[cbind(2:3, 1:2)])
    theirs <- suppressWarnings(loo::waic(log_lik))
    ours <- score_waic(log_lik)
    expect_close(ours$pointwise / theirs$pointwise[, "waic"], rep(1, ncol(log_lik)), 1e-10)
    expect_close(c(ours$p_waic, ours$se), theirs$estimates[cbind(2:3, 1:2)])
  }
})

test_that("the Monte Carlo errors of WAIC and LOO match their spread over seeds", {
  withr::local_seed(1)
  scores <- replicate(150, {
    fit <- fit_bayes(breaks ~ wool, warpbreaks, draws = 1000)
    unlist(lapply(
      list(score_waic(fit), quietly(score_loo(fit, refit = "none"))), `[`, c("estimate", "mcse")
    ))
  })
  expect_close(rowMeans(scores, na.rm = TRUE)[c(2, 4)] / apply(scores, 1, sd)[c(1, 3)], c(1, 1), 0.2)
})

test_that("a constant column scores its constant, and a bad one is refused", {
  log_lik <- cbind(-1.5, withr::with_seed(1, rnorm(1000, -2, 0.1)))
  expect_close(expect_silent(score_loo(log_lik))$pointwise[1], 3)
  expect_close(score_waic(log_lik)$pointwise[1], 3)
  for (bad in c(NA, -Inf, Inf)) {
    expect_refusal(score_loo(replace(log_lik, 1005, bad)), "draws", "row 2")
    expect_refusal(score_waic(replace(log_lik, 1005, bad)), "draws", "row 2")
  }
  expect_refusal(score_waic(log_lik[1, , drop = FALSE]), "draws")
  expect_refusal(score_waic(lm(y ~ x, small)), "argument")
})

test_that("Bayesian and maximum-likelihood fits compare, by the criterion that they share", {
  withr::local_seed(1)
  line <- fit_bayes(y ~ x, small)
  written <- fit_bayes(vague_line, small[8:1, ])
  expect_output(print(compare_fits(line, written)), "ranked by DIC")
  mixed <- compare_fits(line, ml = lm(y ~ x, small), criteria = c("aic", "dic", "loo"))
  expect_output(print(mixed), "ranked by LOO")
  expect_identical(is.na(mixed$aic), mixed$model == "line")
  expect_refusal(compare_fits(line, lm(y ~ x, small), by = "aic"), "criterion")
  expect_refusal(compare_fits(line, lm(y ~ x, small[-1, ])), "rows")
  expect_refusal(score_bic(line), "criterion")
  expect_identical(quietly(compare_fits(y ~ 1, y ~ x, data = small, by = "waic"))$model[1], "y ~ x")

  counts <- fit_bayes(alist(y ~ dbinom(20, p), p ~ dbeta(1, 1)), small)
  expect_identical(nrow(quietly(compare_fits(counts, glm(cbind(y, 20 - y) ~ x, binomial, small)))), 2L)
  expect_refusal(compare_fits(counts, line), "measure")
})
