test_that("what is unsupported is refused with its line and the reason", {
  refused <- function(lines, pattern, cause = "model", ...) {
    base <- alist(y ~ dnorm(mu, 1), a ~ dnorm(0, 1))
    expect_refusal(fit_bayes(c(lines, base), transform(small, f = letters[x]), ...), cause, pattern)
  }
  refused(alist(mu <- a + xx), "mu <- a \\+ xx.*`xx` is not data.*Did you mean `x`", "unknown_name")
  refused(alist(mu <- a + sigma * x), "`sigma` is not data", "unknown_name")
  refused(
    alist(mu <- a + b[x], b[x] ~ dnorm(0, s), s ~ dexp(1)),
    "b\\[x\\] ~ dnorm\\(0, s\\).*hierarchical"
  )
  refused(alist(mu <- besselJ(a, 1)), "can't pass through `besselJ")
  refused(alist(mu <- a + b, b ~ dweibull(1, 1)), "dweibull.*not a distribution")
  refused(alist(mu <- a + b, b ~ dnorm(0, 1, 2)), "takes `mean` and `sd`")
  refused(alist(mu <- a, b ~ dnorm(0, 1)), "does not use `b`")
  refused(alist(mu <- a + nu, nu <- mu), "defined by itself")
  refused(alist(mu <- a, mu <- 2 * a), "defined twice")
  refused(alist(mu <- a, z ~ dnorm(a, 1)), "only one likelihood")
  refused(alist(mu <- a[z]), "whole numbers from 1")
  refused(alist(mu <- a * f), "categories")
  refused(alist(mu <- a + a[x]), "both as one number and as several")
  refused(alist(mu <- a + z, z ~ dnorm(0, 1)), "also a definition or a column")
  refused(alist(mu <- a, a + 1), "A line is")
  refused(alist(mu <- a), "does not use", "start", start = list(b = 1))
  expect_refusal(fit_bayes(alist(y ~ dbinom(10, p), p ~ dunif(0, 1)), small), "response", "rows 7 and 8")
  expect_refusal(fit_bayes(alist(y ~ dpois(-exp(a)), a ~ dnorm(0, 1)), small), "start")
  expect_refusal(fit_bayes(vague_line, small, start = list(sigma = 60)), "start", "between 0 and 50")
  expect_refusal(fit_bayes(vague_line, small, poisson), "argument", "family")
})
