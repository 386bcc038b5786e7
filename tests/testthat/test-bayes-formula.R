test_that("priors may name a coefficient, a term, several, or the rest", {
  priors <- alist(tension ~ dnorm(1, 2), . ~ dcauchy(0, 3), c(Intercept, sigma) ~ dunif(0, 99))
  labels <- vapply(
    fit_bayes(breaks ~ wool + tension, warpbreaks, priors = priors)$priors$parameters,
    `[[`,
    "",
    "label"
  )
  expect_close(labels, c("dunif(0, 99)", "dcauchy(0, 3)", "dnorm(1, 2)", "dnorm(1, 2)", "dunif(0, 99)"))

  refused <- function(priors, pattern) {
    expect_refusal(fit_bayes(y ~ x, small, priors = priors), "model", pattern)
  }
  refused(alist(z ~ dnorm(0, 1)), "no `z`")
  refused(alist(x ~ dnorm(0, 1), x ~ dnorm(0, 2)), "two priors")
  refused(alist(x ~ dnorm(0, sigma)), "hierarchical")
  refused(alist(x ~ dnorm(0, -1)), "`sd` is out of its range")
  refused(alist(x ~ dpois(1)), "continuous")
  refused(alist(sigma ~ dunif(-2, -1)), "allows no value")
})
