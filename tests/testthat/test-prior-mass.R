test_that("a prior that a parameter's role cuts is renormalised", {
  withr::local_seed(1)
  chance <- fit_bayes(alist(k ~ dbinom(9, p), p ~ dnorm(0.8, 0.5)), list(k = 6))
  kept <- diff(pnorm(0:1, 0.8, 0.5))
  expect_evidence(chance, integral_evidence(function(p) dbinom(6, 9, p) * dnorm(p, 0.8, 0.5) / kept, 0, 1))
  wide <- fit_bayes(alist(k ~ dpois(l), l ~ dunif(-10, 10)), list(k = 3))
  expect_evidence(wide, -2 * log(pgamma(10, 4) / 10))
  # The positive part of this prior has a mass of 1e-350.
  far <- silently(fit_bayes(alist(k ~ dpois(l), l ~ dnorm(-40, 1)), list(k = 1)))
  truncated <- function(l) exp(dnorm(l, -40, 1, log = TRUE) - pnorm(-40, log.p = TRUE))
  expect_evidence(far, integral_evidence(function(l) dpois(1, l) * truncated(l), 0, 2))
})

test_that("the marginal likelihoods of all possible data add up to 1", {
  withr::local_seed(1)
  total <- function(fit) {
    scores <- lapply(0:3, function(k) silently(score_evidence(fit(k))))
    sum(exp(-vapply(scores, as.numeric, 0) / 2))
  }
  models <- list(
    alist(k ~ dbinom(3, p), p ~ dcauchy(0, 1)),
    alist(k ~ dbinom(3, p), identity(p) <- a + b, a ~ dnorm(0.2, 1), b ~ dexp(2)),
    alist(k ~ dbinom(3, p), logit(p) <- sqrt(a) - 1, a ~ dnorm(0.5, 2)),
    alist(k ~ dbinom(3, p), logit(p) <- a^1.5 + b^2 - 2, c(a, b) ~ dnorm(0.5, 1))
  )
  for (lines in models) expect_lt(abs(total(function(k) fit_bayes(lines, list(k = k))) - 1), 0.03)
  expect_lt(abs(total(function(k) fit_bayes(models[[2]], list(k = k), draws = 10)) - 1), 0.03)
  for (link in c("log", "identity")) {
    fit <- function(k) {
      fit_bayes(
        cbind(k, 3 - k) ~ 1, data.frame(k), binomial(link), alist(Intercept ~ dnorm(0, 1)),
        start = list(Intercept = binomial(link)$linkfun(0.5))
      )
    }
    expect_lt(abs(total(fit) - 1), 0.03)
  }
})

test_that("the data's bounds on a uniform likelihood cut no prior", {
  withr::local_seed(1)
  y <- c(1, 4, 6)
  top <- silently(fit_bayes(alist(y ~ dunif(0, b), b ~ dnorm(5, 10)), list(y = y)))
  expect_evidence(top, integral_evidence(function(b) b^-3 * dnorm(b, 5, 10) / pnorm(0.5), 6, 100))
  both <- silently(fit_bayes(alist(y ~ dunif(a, b), c(a, b) ~ dnorm(3, 4)), list(y = y)))
  given_a <- function(a) integrate(function(b) (b - a)^-3 * dnorm(b, 3, 4), 6, 50)$value
  expect_evidence(both, integral_evidence(function(a) 2 * given_a(a) * dnorm(a, 3, 4), -40, 1))
})

test_that("a link that can leave its range cuts the joint prior, and says so", {
  withr::local_seed(1)
  d <- data.frame(x = c(0:5, -50), k = c(4, 3, 6, 5, 9, 8, 1), w = c(rep(1, 6), 0))
  grid <- subset(expand.grid(a = seq(0.02, 20, 0.04), b = seq(-4.005, 10, 0.02)), a + 5 * b > 0)
  prior <- dnorm(grid$a, 2, 4) * dnorm(grid$b, 0, 2)
  likelihood <- exp(colSums(dpois(d$k[1:6], cbind(1, 0:5) %*% t(grid), log = TRUE)))
  truth <- -2 * log(weighted.mean(likelihood, prior))
  priors <- alist(Intercept ~ dnorm(2, 4), x ~ dnorm(0, 2))
  score <- expect_evidence(fit_bayes(k ~ x, d, poisson("identity"), priors, weights = w), truth)
  expect_match(score$notes, sprintf("cut to the %d.%% of their mass", floor(10 * sum(prior) * 0.04 * 0.02)))
  lines <- alist(k ~ dpois(l), identity(l) <- a + b * x, a ~ dnorm(2, 4), b ~ dnorm(0, 2))
  expect_evidence(fit_bayes(lines, d[1:6, ]), truth)
})

test_that("default priors are cut alike however the columns are coded", {
  withr::local_seed(1)
  scores <- lapply(c(mpg ~ wt, mpg ~ I(100 - 30 * wt)), score_evidence, mtcars, Gamma()) |> silently()
  expect_lt(abs(scores[[1]]$estimate - scores[[2]]$estimate), 6 * scores[[1]]$mcse)
})

test_that("an overflow cuts no prior", {
  withr::local_seed(1)
  lines <- alist(k ~ dbinom(9, p), p <- exp(a) / (1 + exp(a)), a ~ dnorm(0, 1000))
  truth <- integral_evidence(function(a) dbinom(6, 9, plogis(a)) * dnorm(a, 0, 1000), -30, 30)
  expect_evidence(fit_bayes(lines, list(k = 6)), truth)
})

test_that("a prior is renormalised from a tiny share, and refused from one that can't be found", {
  withr::local_seed(1)
  d <- data.frame(k = rep(30:39, 2), g = gl(10, 1, 20))
  fit <- function(prior) fit_bayes(k ~ 0 + g, d, poisson("identity"), list(prior), draws = 2000)
  cell <- function(k) integral_evidence(function(l) dpois(k, l)^2 * dnorm(l, -20, 30) / pnorm(-2 / 3), 0, 200)
  expect_evidence(fit(g ~ dnorm(-20, 30)), sum(vapply(30:39, cell, 0)))
  expect_error(score_evidence(fit(g ~ dnorm(-300, 30))), "undefined", class = "occam_error_unsupported")
})
