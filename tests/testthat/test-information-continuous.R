without_log <- function(f) function(x) 1 * f(x)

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
  expect_close(shannon_entropy(without_log(function(x) dunif(x, 1e6, 1e6 + 2))), 1)
  needle <- without_log(function(x) dnorm(x, pi, 1e-9))
  expect_refusal(shannon_entropy(needle, lower = 1), "probabilities", "narrow peak")
  expect_close(shannon_entropy(needle, exp(1), 3.14159, 3.1416), entropy(1e-9), 1e-6)
})

test_that("a sliver that q rules out gives Inf, and a slowly converging tail its value", {
  expect_identical(kl_divergence(dunif, function(x) dunif(x, 0, 1 - 1e-6)), Inf)
  expect_identical(kl_divergence(dunif, function(x, log) dunif(x, 3, 4, log), lower = 0, upper = 1), Inf)
  expect_close(kl_divergence(dunif, function(x) dbeta(x, 2, 2), exp(1)), 2 - log(6))
  expect_close(cross_entropy(function(x) dt(x, 2.5), dnorm, exp(1)), log(2 * pi) / 2 + 2.5)
})

test_that("a q that underflows gives its value or a refusal, and never Inf", {
  nats <- function(p, q) kl_divergence(p, q, exp(1))
  for (form in list(identity, without_log)) {
    expect_close(nats(dlnorm, form(function(x) dexp(x))), exp(0.5) - log(2 * pi * exp(1)) / 2, 1e-6)
    expect_close(nats(dexp, form(function(x) dexp(x, 30))), 29 - log(30), 1e-6)
    expect_close(nats(dexp, form(function(x) dgamma(x, 3))), log(2) - 2 * digamma(1), 1e-6)
  }
  cases <- list(
    list(function(x) dgamma(x, 2, 0.1), function(x) dgamma(x, 2, 5), 2 * (49 - log(50))),
    list(dexp, function(x) dexp(x, 1000), 999 - log(1000)),
    list(dnorm, function(x) stats::dnorm(x, 0, 0.1), log(0.1) + 49.5)
  )
  for (case in cases) {
    q <- case[[2]]
    expect_close(nats(case[[1]], q), case[[3]])
    expect_refusal(nats(case[[1]], without_log(q)), "probabilities", "underflows")
    expect_refusal(nats(case[[1]], function(x, log) base::log(q(x))), "probabilities", "underflows")
  }
  wide <- function(x) dnorm(x, 0, 1000)
  laplace <- function(x, log) if (log) -abs(x) - log(2) else exp(-abs(x)) / 2
  expect_close(cross_entropy(wide, laplace, exp(1)), 1000 * sqrt(2 / pi) + log(2))
  gumbel <- function(x, log) -x - exp(-x)
  expect_close(cross_entropy(dnorm, gumbel, exp(1)), exp(0.5))
  expect_close(cross_entropy(function(x) dlnorm(x, 0, 3), dexp, exp(1)), exp(4.5), 1e-6)
  expect_refusal(cross_entropy(function(x) dlnorm(x, 0, 6), dexp), "probabilities", "converge")
})

test_that("only R's own densities are asked for their logs", {
  dnorm <- function(x, log = FALSE) stats::dexp(x)
  expect_close(shannon_entropy(function(x) dnorm(x), exp(1)), 1)
  expect_close(shannon_entropy(function(x) dexp(x, 1, FALSE), exp(1)), 1)
  expect_close(shannon_entropy(function(x, ...) dexp(x, ...), exp(1)), 1)
})

test_that("a true zero of q gives Inf however little of p is there", {
  for (form in list(identity, without_log)) {
    expect_identical(kl_divergence(form(function(x) dnorm(x, 10)), form(dexp)), Inf)
    expect_identical(cross_entropy(form(dnorm), form(function(x) dunif(x, -20, 20))), Inf)
    expect_close(kl_divergence(form(function(x) dunif(x, 0, 0.1 + 0.2)), function(x) dunif(x, 0, 0.3)), 0)
  }
  expect_identical(kl_divergence(function(x) dnorm(x, 100), function(x) dlnorm(x, 0, 1.5)), Inf)
})

test_that("mass functions, and others that are not densities, are refused", {
  masses <- list(
    function(x) dpois(x, 3), function(x, log) dbinom(x, 1e6, 0.5, log),
    function(x) 0.3 * (x == 0) + 0.7 * dpois(x, 5000)
  )
  for (mass in masses) {
    expect_refusal(shannon_entropy(mass), "probabilities", "mass function")
    expect_refusal(kl_divergence(dexp, mass), "probabilities", "mass function")
  }
  expect_digits(shannon_entropy(dpois(0:100, 3), exp(1)), "1.931")
  withr::local_seed(1)
  for (other in list(exp, pnorm, function(x) runif(length(x)))) {
    expect_refusal(shannon_entropy(other), "probabilities", "integrates to")
  }
})

test_that("densities with jumps and kinks give their sums", {
  withr::local_seed(1)
  histograms <- list(
    hist(faithful$waiting, plot = FALSE), hist(rnorm(1e4, 2000, 5), 1000, plot = FALSE),
    hist(rlnorm(1000), 500, plot = FALSE), hist(runif(200), c(0, sort(runif(30)), 1), plot = FALSE)
  )
  for (bins in histograms) {
    entropy <- -sum(diff(bins$breaks) * bins$density * log(bins$density), na.rm = TRUE)
    expect_close(shannon_entropy(stepfun(bins$breaks, c(0, bins$density, 0)), exp(1)), entropy)
  }
  saw <- approxfun(0:100, rep_len(c(0, 0.02), 101), yleft = 0, yright = 0)
  expect_close(shannon_entropy(saw, exp(1)), 0.5 + log(50))
})

test_that("poles count the mass that lies closer than doubles reach", {
  for (a in c(0.01, 0.2, 0.7)) {
    beta <- function(x) dbeta(x, a, a)
    entropy <- lbeta(a, a) + 2 * (a - 1) * (digamma(2 * a) - digamma(a))
    expect_close(shannon_entropy(beta, exp(1)), entropy, 1e-7)
    expect_close(kl_divergence(without_log(beta), dunif, exp(1), 0, 1), -entropy, 1e-7)
    shifted <- function(x) dgamma(x - 5, a)
    expect_close(shannon_entropy(shifted, exp(1)), a + lgamma(a) + (1 - a) * digamma(a), 1e-7)
  }
})
