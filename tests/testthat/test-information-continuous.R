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
