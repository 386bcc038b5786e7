test_that("DIC equals a plain computation for every family and link", {
  for (family in all_families()) {
    d <- with_response(mixed_data(300, 1), family)
    fit <- fit_ml(y ~ a + f, d, family, weights = w, offset = off)
    draws <- draws_near(fit)
    deviance <- function(theta) {
      mu <- family$linkinv(drop(model.matrix(~ a + f, d) %*% theta[1:4]) + d$off)
      dispersion <- if (family$family == "Gamma") 1 / theta[["shape"]] else theta[["sigma"]]^2
      reference_deviance(d$y, mu, d$w, family, dispersion)
    }
    all <- apply(draws, 1, deviance)
    at_mean <- deviance(colMeans(draws))
    score <- score_dic(y ~ a + f, d, draws, family, weights = w, offset = off)
    expect_close(score$pointwise, 2 * rowMeans(all) - at_mean, 1e-10)
    expect_close(
      c(score$dbar, score$dhat, score$estimate),
      c(mean(colSums(all)), sum(at_mean), 2 * mean(colSums(all)) - sum(at_mean)), 1e-12
    )
    fields <- c("estimate", "se", "penalty", "mcse")
    expect_close(score_dic(draws, log_lik = function(x) deviance(x) / -2)[fields], score[fields], 1e-6)
    expect_identical(score_dic(fit, draws)[fields], score[fields])
  }
})

test_that("DIC of exact draws matches its closed form, within the error that it reports", {
  withr::local_seed(1)
  fit <- lm(dist ~ speed, cars)
  root <- chol(summary(fit)$cov.unscaled)
  scores <- replicate(100, simplify = FALSE, {
    draws <- sweep(15 * matrix(rnorm(2000), 1000) %*% root, 2, coef(fit), "+")
    score_dic(dist ~ speed, cars, cbind(draws, sigma = 15))
  })
  estimates <- vapply(scores, as.numeric, 0)
  truth <- -2 * sum(dnorm(residuals(fit), 0, 15, log = TRUE)) + 2 * 2
  expect_lt(abs(mean(estimates) - truth), 3 * sd(estimates) / 10)
  expect_close(mean(vapply(scores, `[[`, 0, "mcse")) / sd(estimates), 1, 0.15)
})

test_that("the Monte Carlo error allows for autocorrelation and for chains that disagree", {
  withr::local_seed(2)
  log_lik <- function(theta) -theta^2 / 2
  for (rho in c(0, 0.9)) {
    theta <- as.numeric(stats::filter(rnorm(40000, sd = sqrt(1 - rho^2)), rho, "recursive"))
    # The squares have variance 2 and autocorrelation rho^2.
    expected <- 2 * sqrt(2 * (1 + rho^2) / (1 - rho^2) / 40000)
    expect_close(score_dic(theta, log_lik = log_lik)$mcse / expected, 1, 0.12)
  }
  apart <- array(rnorm(2000, rep(c(0, 9), each = 1000)), c(1000, 2, 1))
  expect_lt(score_dic(apart, log_lik = log_lik)$effective_draws, 5)
})

test_that("a negative pD is reported, with a warning that DIC is invalid", {
  log_lik <- function(theta) dnorm(4, theta^2, log = TRUE)
  score <- expect_caution(score_dic(c(-2, 2), log_lik = log_lik), "negative_pd", "invalid")
  expect_digits(c(score$dbar, score$dhat, score$pd), c("1.837877", "17.837877", "-16.000000"))
})

test_that("DIC scores compare, with their Monte Carlo error", {
  dic <- function(formula, data = small) score_dic(formula, data, draws_near(fit_ml(formula, data)))
  line <- dic(y ~ x)
  compared <- compare_fits(flat = dic(y ~ 1), line, again = line)
  expect_identical(compared$model, c("line", "again", "flat"))
  expect_identical(compared$mcse[1], line$mcse)
  expect_output(print(compared), "`again` is within Monte Carlo error")
  expect_output(print(line), "Dbar .*, Dhat .*, pD .*Monte Carlo error")
  expect_refusal(compare_fits(line, dic(y ~ x, small[-1, ])), "rows")
  expect_refusal(compare_fits(line, lm(y ~ x, small)), "criterion")
})

test_that("the Monte Carlo error covers Dhat, and is NA if the draws are too few to tell", {
  scores <- vapply(1:100, function(seed) {
    withr::local_seed(seed)
    score <- score_dic(quietly(fit_bayes(oxygen_demand, BOD)))
    c(score$estimate, score$mcse)
  }, c(0, 0))
  expect_close(mean(scores[2, ]) / sd(scores[1, ]), 1, 0.25)

  # Here the deviance at the mean moves far more than the mean deviance does.
  draws <- withr::with_seed(1, cbind(theta = sample(c(-2, 2), 4000, TRUE, c(0.3, 0.7))))
  score <- quietly(score_dic(draws, log_lik = function(p) dnorm(4, p^2, 1, TRUE)))
  expect_close(score$mcse, abs(4 * mean(draws) * (4 - mean(draws)^2)) * sd(draws) / sqrt(4000), 0.1)

  few <- score_dic(withr::with_seed(1, fit_bayes(dist ~ speed, cars, draws = 20)))
  expect_identical(few$mcse, NA_real_)
  expect_output(print(few), "Monte Carlo error unknown")
})
