test_that("what is unsupported is refused with its line and the reason", {
  refused <- function(lines, pattern, cause = "model", ...) {
    base <- alist(y ~ dnorm(mu, 1), a ~ dnorm(0, 1))
    expect_refusal(fit_bayes(c(lines, base), transform(small, f = letters[x]), ...), cause, pattern)
  }
  refused(alist(mu <- a + xx), "mu <- a \\+ xx.*`xx` is not data.*Did you mean `x`", "unknown_name")
  refused(alist(mu <- a + sigma * x), "`sigma` is not data", "unknown_name")
  refused(alist(mu <- besselJ(a, 1)), "can't pass through `besselJ")
  refused(alist(mu <- a + b, b ~ dwishart(1, 1)), "dwishart.*not a distribution")
  refused(alist(mu <- a + b, b ~ dnorm(0, 1, 2)), "takes `mean` and `sd`")
  refused(alist(mu <- a, b ~ dnorm(0, 1)), "does not use `b`")
  refused(alist(mu <- a + nu, nu <- mu), "defined by itself")
  refused(alist(mu <- a, mu <- 2 * a), "defined twice")
  refused(alist(mu <- a, zz ~ dnorm(a, 1)), "does not use `zz`.*If it is an outcome")
  refused(alist(mu <- a[z]), "whole numbers from 1")
  refused(alist(mu <- a * f), "categories")
  refused(alist(mu <- a + a[x]), "both as one number and as several")
  refused(alist(mu <- a + z, z ~ dnorm(0, 1)), "also a column")
  refused(alist(mu <- a, a + 1), "A line is")
  refused(alist(mu <- a), "does not use", "start", start = list(b = 1))
  expect_refusal(fit_bayes(alist(y ~ dbinom(10, p), p ~ dunif(0, 1)), small), "response", "rows 7 and 8")
  expect_refusal(fit_bayes(alist(y ~ dpois(-exp(a)), a ~ dnorm(0, 1)), small), "start")
  expect_refusal(fit_bayes(vague_line, small, start = list(sigma = 60)), "start", "between 0 and 50")
  expect_refusal(fit_bayes(vague_line, small, poisson), "argument", "family")
})

test_that("lines that plainly mean the usual model fit it", {
  expected <- coef(fit_class(""))
  fits <- list(
    fit_class("", y ~ dnorm(mu, sigma), mu <- a + b * x, b ~ dnorm(0, 1)),
    fit_class("mu", mu = a + b * x), fit_class("mu", mu ~ a + b * x),
    fit_class("mu", mu ~ ifelse(x > 0, a + b * x, a + x * b)),
    fit_class("mu", mu ~ exp(log(a + 99)) - 99 + b * x),
    fit_class("", data = transform(class_data, mu = 0)),
    expect_announcement(fit_class("", root <- -a / b), "unused", "`root`")
  )
  for (fit in fits) expect_close(coef(fit), expected, 1e-6)
})

test_that("a distribution is not computed as a number", {
  refused <- function(without, ...) expect_refusal(fit_class(without, ...), "model", "its own, with `~`")
  refused("b", b <- dnorm(0, 1))
  refused("b", b = dnorm(0, 1))
  refused("b", b <- dnorm(a, sigma))
  refused("b", b <- dnorm(mean(y), 1))
  refused("b", b <- dlogis(0, 1))
  refused("b", b <- rnorm(1))
  refused("b", b <- normal(0, 1))
  refused("b", b ~ 2 * dnorm(0, 1))
  refused("a b", c(a, b) <- dnorm(0, 1))
  refused("sigma", sigma <- dexp(1))
  refused("sigma", sigma ~ abs(dnorm(0, 1)))
  refused("y", y <- dnorm(mu, sigma))
  refused("mu", mu <- a + b * x + dnorm(0, sigma))
  expect_close(coef(fit_class("b", b <- dnorm(x = 0, 1))), coef(fit_class("b", b <- 0.241970724519)))
})

test_that("each name has one role, and each line a use", {
  refused <- function(pattern, ...) expect_refusal(fit_class(...), "model", pattern)
  refused("two priors", "", b ~ dnorm(0, 2))
  refused("only its coefficient needs a prior", "", x ~ dnorm(0, 1))
  refused("rename it", "", data = transform(class_data, b = z))
  refused("`mu` has a definition, and also a distribution", "", mu ~ dnorm(0, 1))
  refused("`y` has a definition, and also a distribution", "mu", y <- a + b * x)
  refused("no likelihood.*y ~ dnorm", "y mu sigma", y ~ a + b * x)
  refused("does not use `b`.*It is in `mu`", "y", y ~ dnorm(a, sigma))
  refused("does not use `centred`", "", centred <- x - mean(x))
  refused("leave out the index", "mu", mu[j] <- a + b * x[j])
})

test_that("the forms of the models in Statistical Rethinking are taken without a word", {
  d <- c(class_data, list(B = splines::bs(class_data$x, df = 5)))
  models <- list(
    alist(y ~ dnorm(mu, sigma), mu <- alpha, alpha ~ dnorm(1, 10), sigma ~ dcauchy(0, 1)),
    alist(y ~ dnorm(mu, 1), mu <- a + B %*% w, a ~ dnorm(0, 10), w ~ dnorm(0, 10)),
    alist(y ~ dnorm(mu, exp(log_s)), mu <- b[1] * x + b[2] * x^2, b ~ dnorm(0, 10), log_s ~ dnorm(0, 1)),
    alist(y ~ dnorm(mu, 1), mu <- a[g] + b[g] * (x - 0.215) + k[h], c(a[g], b[g], k[h]) ~ dnorm(0, 0.5)),
    alist(y ~ dnorm(mu, 1), mu <- a + gamma * x, gamma <- b + bm * male, c(a, b, bm) ~ dnorm(0, 1)),
    alist(y ~ dnorm(mu, 1), mu <- time * p, p <- a + b * male, a ~ dlnorm(0, 0.2), b ~ dnorm(0, 0.5)),
    alist(y ~ dstudent(2, mu, sigma), mu <- a + b * x, c(a, b) ~ dnorm(0, 1), sigma ~ dexp(1)),
    alist(wins ~ dbinom(trials, p), logit(p) <- a, a ~ dnorm(0, 1.5)),
    alist(hit ~ dbinom(1, p), logit(p) <- a[g] + (b + k * male) * x, c(a[g], b, k) ~ dnorm(0, 10)),
    alist(count ~ dpois(lambda), log(lambda) <- log(time) + a + b * male, c(a, b) ~ dnorm(0, 1)),
    alist(
      count ~ dpois(lambda), lambda <- exp(a[h]) * time^b[h] / k, a[h] ~ dnorm(1, 1), c(b[h], k) ~ dexp(1)
    ),
    alist(time ~ dexp(lambda), lambda <- 1 / mu, log(mu) <- a[h], a[h] ~ dnorm(0, 1)),
    alist(time ~ dlnorm(mu, 1), exp(mu) <- 3.141593 * k * p^2 * g^3, p ~ dbeta(2, 18), k ~ dexp(0.5))
  )
  for (lines in models) {
    model <- expect_silent(alist_model(lines, d, list(), NULL, globalenv()))
    log_lik <- point_log_lik(model$likelihood, model$starts[1, ])
    expect_true(all(is.finite(log_lik)), info = deparse1(lines[[2]]))
  }
})
