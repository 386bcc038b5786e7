test_that("standard errors are by group", {
  compare <- function(...) {
    compare_fits(weight ~ Time, weight ~ Time + Diet, data = ChickWeight, groups = Chick, ...)
  }
  expect_digits(compare()$se_delta[2], "46.0089")
  expect_close(compare(by = "loo")$loo, compare()$kfold)
  rows <- score_deviance(weight ~ Time, ChickWeight)$pointwise - score_deviance(
    weight ~ Time + Diet, ChickWeight
  )$pointwise
  expect_close(compare(by = "aic")$se_delta[2], sqrt(50) * sd(tapply(rows, ChickWeight$Chick, sum)))

  reversed <- lm(log(weight) ~ Time, ChickWeight[578:1, ])
  both <- quietly(compare_fits(lm(weight ~ Time, ChickWeight), reversed, groups = Chick))
  expect_close(
    both[-1], quietly(compare_fits(weight ~ Time, log(weight) ~ Time, data = ChickWeight, groups = Chick))[-1]
  )
})

test_that("scores of rows and of groups are never compared", {
  by_group <- score_loo(weight ~ Time, ChickWeight, groups = Chick)
  expect_refusal(compare_fits(by_group, score_loo(weight ~ 1, ChickWeight)), "groups")
  expect_refusal(compare_fits(by_group, score_loo(weight ~ 1, ChickWeight, groups = Diet)), "groups")
  expect_identical(nrow(compare_fits(by_group, score_loo(weight ~ 1, ChickWeight, groups = "Chick"))), 2L)
  expect_refusal(score_loo(weight ~ 1, ChickWeight, groups = rep(1, 578)), "folds")
  expect_snapshot(by_group)
})

test_that("a posterior scores a group by its joint density", {
  withr::local_seed(1)
  d <- data.frame(y = rnorm(30) + rep(c(0, 0, 0.5, 0, 2), each = 6), g = gl(5, 6))
  fit <- fit_bayes(alist(y ~ dnorm(m, 1), m ~ dnorm(0, 10)), d)
  log_lik <- t(rowsum(t(outer(fit$draws[, 1], d$y, function(m, y) dnorm(y, m, log = TRUE))), d$g))
  expect_close(score_waic(fit, groups = g)$pointwise, score_waic(log_lik)$pointwise)
  expect_close(score_dic(fit, groups = g)$pointwise, tapply(score_dic(fit)$pointwise, d$g, sum))

  marginal <- function(y) {
    log(1 + 100 * length(y)) + length(y) * log(2 * pi) + sum(y^2) - sum(y)^2 / (length(y) + 0.01)
  }
  exact <- vapply(1:5, function(k) marginal(d$y) - marginal(d$y[d$g != k]), 0)
  expect_close(score_loo(fit, groups = g, refit = "all")$pointwise, exact, 3e-3)
  expect_close(score_loo(fit, groups = g)$pointwise, exact, 0.01)
  expect_close(score_kfold(fit, groups = g)$pointwise[1:4], exact[1:4], 0.01)
})

test_that("labels may be variables beside a formula's, with rows missing", {
  d <- with_value(cars, "dist", 2, NA)
  g <- rep(1:5, 10)
  expected <- score_kfold(dist ~ speed, data = d, groups = g)$estimate
  expect_close(with(d, score_kfold(dist ~ speed, groups = g))$estimate, expected)
  expect_close(with(d, score_loo(lm(dist ~ speed), groups = g))$estimate, expected)
})
