# Draws scattered about a fit, with a column for its scale.
draws_near <- function(fit, count = 60) {
  withr::with_seed(1, {
    noise <- matrix(rnorm(count * fit$rank), count) %*% chol(vcov(fit)) / 2
    sigma <- sigma(fit) * runif(count, 0.9, 1.1)
    cbind(sweep(noise, 2, coef(fit), "+"), sigma, shape = runif(count, 9, 12))
  })
}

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
    expect_close(score_dic(draws, log_lik = function(x) deviance(x) / -2)[fields], score[fields])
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

test_that("draws may come in any container, order of columns and spelling", {
  skip_if_not_installed("coda")
  skip_if_not_installed("posterior")
  allow_partial_matching()
  formula <- y ~ x + I(x^2)
  draws <- draws_near(fit_ml(formula, small))[, 1:4]
  renamed <- function(...) `colnames<-`(draws, c(...))
  chains <- coda::mcmc.list(coda::mcmc(draws[1:30, ]), coda::mcmc(draws[31:60, ]))
  forms <- list(
    draws[, 4:1], as.data.frame(draws), data.frame(draws), as.list(data.frame(draws)),
    coda::mcmc(draws), chains, posterior::as_draws_matrix(draws), posterior::as_draws_array(chains),
    posterior::as_draws_df(chains), posterior::as_draws_list(chains),
    cbind(draws[, 1:3], sigma2 = draws[, 4]^2, lp__ = 0),
    renamed("Intercept", "x", "I(x^2)", "sigma"),
    cbind(Intercept = 99, renamed("b_Intercept", "b_x", "b_IxE2", "sigma"))
  )
  expected <- score_dic(formula, small, draws)$estimate
  for (form in forms) expect_close(score_dic(formula, small, form)$estimate, expected, 1e-12)
  expect_identical(
    score_dic(formula, small, posterior::as_draws_df(chains))$mcse,
    score_dic(formula, small, chains)$mcse
  )
})

test_that("a negative pD is reported, with a warning that DIC is invalid", {
  log_lik <- function(theta) dnorm(4, theta^2, log = TRUE)
  score <- expect_caution(score_dic(c(-2, 2), log_lik = log_lik), "negative_pd", "invalid")
  expect_digits(c(score$dbar, score$dhat, score$pd), c("1.837877", "17.837877", "-16.000000"))
})

test_that("draws that do not belong to the model are refused", {
  draws <- draws_near(fit_ml(y ~ x, small))
  refused <- function(draws, pattern, formula = y ~ x) {
    expect_refusal(score_dic(formula, small, draws), "draws", pattern)
  }
  refused(draws, "no column for `z`", y ~ x + z)
  refused(draws, "has `x`, which the formula lacks", y ~ 1)
  refused(unname(draws), "no column")
  refused(draws[, 1:2], "`sigma` or `sigma2`")
  refused(replace(draws, 63, NA), "`x` is missing or infinite in draw 3")
  refused(replace(draws, 125, -1), "`sigma` is not positive in draw 5")
  refused(cbind(draws, x = 0), "ambiguous")
  refused(draws[1, , drop = FALSE], "two draws")
  expect_refusal(score_dic(lm(y ~ x, small)), "argument", "draws")
  expect_refusal(score_dic(draws), "argument", "log_lik")
  expect_refusal(score_dic(draws, log_lik = function(theta) theta["b"]), "log_lik")
  expect_refusal(score_dic(draws, log_lik = function(theta) -Inf), "draws", "draw 1")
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

test_that("no column of draws is ignored in silence", {
  draws <- draws_near(fit_ml(Sepal.Length ~ Species, iris))
  expect_refusal(score_dic(Sepal.Length ~ 1, iris, draws), "draws", "Speciesversicolor")
  expect_caution(score_dic(Sepal.Length ~ Species, iris, cbind(draws, nu = 4)), "unused_draws", "`nu`")
})
