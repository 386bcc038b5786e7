test_that("densities give their closed forms, wherever their mass is", {
  nats <- function(f, ...) f(..., base = exp(1))
  expect_close(nats(shannon_entropy, function(x) dnorm(x, 1700, 10)), log(2 * pi * exp(1) * 100) / 2)
  expect_close(nats(shannon_entropy, dexp, lower = 0), 1)
  expect_close(nats(shannon_entropy, dcauchy), log(4 * pi), 1e-6)
  expect_close(shannon_entropy(function(x) dunif(x, 3, 11)), 3)
  expect_close(
    nats(shannon_entropy, function(x) dbeta(x, 0.5, 0.5), lower = 0, upper = 1), log(pi / 4), 1e-5
  )
  expect_close(nats(kl_divergence, dnorm, function(x) dnorm(x, 1, 2)), log(2) + 2 / 8 - 1 / 2)
  expect_close(nats(kl_divergence, dnorm, function(x, log) dnorm(x, 0, 0.1, log)), log(0.1) + 50 - 1 / 2)
  expect_close(nats(cross_entropy, dunif, dnorm, lower = 0, upper = 1), log(2 * pi) / 2 + 1 / 6)
  expect_identical(kl_divergence(dnorm, dexp), Inf)
  expect_refusal(kl_divergence(dnorm, function(x) dnorm(x, 0, 0.1)), "probabilities", "underflows")
})

test_that("tails too heavy for q give Inf, and lighter ones their closed form", {
  expect_identical(kl_divergence(dcauchy, dnorm), Inf)
  expect_identical(cross_entropy(function(x) dt(x, 2), dnorm), Inf)
  expect_close(cross_entropy(function(x) dt(x, 4), dnorm, exp(1)), log(2 * pi) / 2 + 1, 1e-6)
  expect_close(shannon_entropy(dcauchy, exp(1)), log(4 * pi), 1e-6)
})

test_that("a peak is found however narrow, wide or far from 0", {
  normal <- function(mean, sd) function(x, log = FALSE) dnorm(x, mean, sd, log)
  entropy <- function(sd) log(2 * pi * exp(1) * sd^2) / 2
  expect_digits(shannon_entropy(normal(1e4, 1)), "2.047")
  withr::local_seed(1)
  for (case in 1:12) {
    sd <- 10^runif(1, -12, 12)
    mean <- sd * sample(c(-1, 1), 1) * 10^runif(1, 0, 7)
    p <- normal(mean, sd)
    q <- normal(mean + 3 * sd, 2 * sd)
    divergence <- log(2) + 10 / 8 - 1 / 2
    expect_close(shannon_entropy(p, exp(1)), entropy(sd), 1e-6)
    expect_close(kl_divergence(p, q, exp(1)), divergence, 1e-6)
    expect_close(cross_entropy(p, q, exp(1)), entropy(sd) + divergence, 1e-6)
  }
  expect_close(kl_divergence(normal(1e4, 1), dnorm, exp(1)), 5e7)
  expect_close(shannon_entropy(function(x, log) dcauchy(x, 1e6, 0.01, log), exp(1)), log(0.04 * pi), 1e-6)
  expect_identical(kl_divergence(function(x, log) dcauchy(x, 1e4, 1, log), normal(1e4, 1)), Inf)

  # With no logarithm to follow.
  twin <- function(x) (dnorm(x, -1e4) + dnorm(x, 31234.5)) / 2
  expect_close(shannon_entropy(twin, exp(1)), entropy(1) + log(2))
  expect_close(shannon_entropy(function(x) dunif(x, 1e6, 1e6 + 2)), 1)
  needle <- function(x) dnorm(x, pi, 1e-9)
  expect_refusal(shannon_entropy(needle, lower = 1), "probabilities", "narrow peak")
  expect_close(shannon_entropy(needle, exp(1), 3.14159, 3.1416), entropy(1e-9), 1e-6)
})

test_that("a sliver that q rules out gives Inf, and a slowly converging tail its value", {
  expect_identical(kl_divergence(dunif, function(x) dunif(x, 0, 1 - 1e-6)), Inf)
  expect_identical(kl_divergence(dunif, function(x, log) dunif(x, 3, 4, log), lower = 0, upper = 1), Inf)
  expect_close(kl_divergence(dunif, function(x) dbeta(x, 2, 2), exp(1)), 2 - log(6))
  expect_close(cross_entropy(function(x) dt(x, 2.5), dnorm, exp(1)), log(2 * pi) / 2 + 2.5)
})
