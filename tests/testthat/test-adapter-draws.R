needs("coda", "posterior")

log_lik <- withr::with_seed(1, outer(rnorm(400, 0, 0.3), small$z / 5, function(m, y) dnorm(y, m, log = TRUE)))
chains <- function(x) {
  coda::mcmc.list(coda::mcmc(x[1:200, , drop = FALSE]), coda::mcmc(x[201:400, , drop = FALSE]))
}
jags_array <- function(x, name) {
  structure(t(x), dim = c(ncol(x), iteration = 200L, chain = 2L), varname = name, class = "mcarray")
}

test_that("each class of draws is read by its own layout", {
  expected <- score_waic(array(log_lik, c(200, 2, 8)))[c("estimate", "mcse", "n")]
  named <- cbind(mu = 1:400, `colnames<-`(log_lik, sprintf("log_lik[%d]", 1:8)))
  forms <- list(
    chains(log_lik), chains(named), as.array(chains(named)), posterior::as_draws_df(chains(named)),
    jags_array(log_lik, "loglik")
  )
  for (x in forms) expect_close(score_waic(x)[names(expected)], expected)
  expect_close(quietly(compare_fits(chains(log_lik), log_lik))$loo, rep(score_loo(log_lik)$estimate, 2))
})

test_that("draws of parameters are refused, and the advice works", {
  draws <- withr::with_seed(
    1, cbind("(Intercept)" = rnorm(400, -17), speed = rnorm(400, 4, 0.1), sigma2 = 230)
  )
  forms <- list(draws, coda::mcmc(draws), chains(draws), as.array(chains(draws)), jags_array(draws, "beta"))
  for (x in forms) expect_refusal(score_waic(x), "draws", "no log likelihoods")
  expect_identical(
    score_waic(dist ~ speed, cars, as.array(chains(draws)))$estimate,
    score_waic(dist ~ speed, cars, draws)$estimate
  )
  odd <- chains(`colnames<-`(log_lik, letters[1:8]))
  expect_identical(score_waic(unname(as.matrix(odd)))$estimate, score_waic(log_lik)$estimate)
})

test_that("a monitored deviance gives DIC by pV", {
  deviance <- -2 * rowSums(log_lik)
  dic <- score_dic(chains(cbind(mu = 1:400, deviance)))
  expect_close(dic[c("estimate", "pd")], list(mean(deviance) + var(deviance) / 2, var(deviance) / 2))
  expect_refusal(score_waic(chains(cbind(deviance))), "draws")
})

test_that("LOO has no Monte Carlo error where a row's Pareto k is high", {
  withr::local_seed(1)
  y <- c(rnorm(9), 9)
  sigma <- sd(y) * sqrt(9 / rchisq(4000, 9))
  mu <- rnorm(4000, mean(y), sigma / sqrt(10))
  expect_identical(expect_caution(score_loo(sapply(y, dnorm, mu, sigma, TRUE)), "pareto_k")$mcse, NA_real_)
})
