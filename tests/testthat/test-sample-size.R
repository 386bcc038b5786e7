test_that("a table and its rows written out give one Bayes factor", {
  d <- transform(small, w = c(3, 1, 2, 5, 1, 1, 4, 2))
  rows <- d[rep(1:8, d$w), ]
  for (family in list(poisson(), Gamma("log"))) {
    expect_close(
      bf_compare(y ~ x, y ~ x + z, d, family, weights = w)$bf10,
      bf_compare(y ~ x, y ~ x + z, rows, family)$bf10
    )
  }
  expect_identical(score_bic(y ~ x, d, weights = w)$n, 8L)
})

test_that("a contingency table counts its total, under one rule for every model", {
  margin <- as.data.frame(margin.table(HairEyeColor, c(1, 3)))
  for (d in list(margin, as.data.frame(HairEyeColor), cbind(margin, extra = 1:8))) {
    expect_digits(bf_compare(Freq ~ Hair + Sex, Freq ~ Hair * Sex, d, poisson)$bf10, "0.00397059")
  }
  d <- cbind(margin, extra = 1:8)
  table <- compare_fits(glm(Freq ~ 1, poisson, d), glm(Freq ~ Hair + Sex, poisson, d))
  expect_close(table$bic - table$deviance, table$df * log(592))
  expect_output(print(table), "8 rows, with 592 counts in all")
  expect_identical(attr(compare_subsets(Freq ~ Hair * Sex, margin, poisson)$models, "about")$n, 592)
  expect_identical(score_bic(Freq ~ Hair + Sex + offset(log(extra)), d, poisson)$n, 8L)
  expect_identical(score_bic(breaks ~ wool * tension, warpbreaks, poisson)$n, 54L)
})

test_that("`n` overrides the rule", {
  deviance <- score_deviance(y ~ x, small)$estimate
  expect_close(score_bic(y ~ x, small, n = 100)$estimate, deviance + 3 * log(100))
  expect_close(score_aicc(y ~ x, small, n = 100)$estimate, deviance + 6 + 24 / 96)
  expect_close(compare_fits(y ~ x, data = small, n = 100)$bic, deviance + 3 * log(100))
  expect_identical(bf_compare(y ~ 1, y ~ x, small, n = 100)$n, 100)
  expect_refusal(score_bic(y ~ x, small, n = 0), "argument")
  expect_refusal(compare_fits(score_bic(y ~ x, small, n = 100), score_bic(y ~ 1, small)), "rows")
})

test_that("a printout names the rows that a score is over, and what N counts", {
  d <- transform(small, w = c(3, 1, 2, 5, 1, 1, 4, 2))
  formula <- cbind(y, 150 - y) ~ x
  bayes <- withr::with_seed(1, fit_bayes(formula, d, binomial))
  expect_output(print(score_waic(bayes)), "8 rows, with 1,200 trials")
  expect_output(print(score_bic(formula, d, binomial)), "n = 1,200 trials")
  expect_output(print(score_loo(y ~ x, d, poisson, weights = w)), "8 rows, with 19 copies")
  expect_output(print(score_aicc(y ~ x, d, poisson, weights = w)), "n = 19 copies")
  expect_output(print(score_kfold(formula, d$x > 5, d, binomial)), "3 rows, with 450 trials")
})
