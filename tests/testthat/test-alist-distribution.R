test_that("dgampois() is quap()'s by `scale` and ulam()'s by `phi`, and is refused unnamed", {
  counts <- function(...) fit_class("y mu b sigma", ..., log(m) <- a, s ~ dexp(0.1))
  expect_refusal(counts(count ~ dgampois(m, s)), "model", "\\(m, scale = s\\).*\\(m, phi = s\\)")
  expect_refusal(counts(count ~ dgampois(mu = m, s)), "model", "two meanings")
  expect_refusal(counts(count ~ dgampois(m, scale = s, phi = s)), "model", "not both")
  prior <- function(p) -p[1]^2 / 50 - p[2] / 10
  expect_mode(
    counts(count ~ dgampois(m, scale = s)),
    sum(dnbinom(count, exp(p[1]) / p[2], 1 / (1 + p[2]), log = TRUE)) + prior(p)
  )
  expect_mode(
    counts(count ~ dgampois(phi = s, m)), sum(dnbinom(count, p[2], mu = exp(p[1]), log = TRUE)) + prior(p)
  )
})

test_that("a fit that was saved with dgampois() unnamed keeps its meaning", {
  withr::local_seed(1)
  saved <- readRDS(test_path("fixtures", "gampois.rds"))
  expect_equal(saved_fit_answers(saved$fit), saved$answers, tolerance = 1e-9)
  at <- as.list(coef(saved$fit))
  mu <- exp(at$a + at$b * mtcars$wt)
  expect_close(logLik(saved$fit), sum(dnbinom(mtcars$hp, mu / at$phi, 1 / (1 + at$phi), log = TRUE)))
  expect_close(predict(saved$fit, mtcars, "mu"), fitted(saved$fit))
  expect_true(is.finite(quietly(score_kfold(saved$fit, 2))$estimate))
})

test_that("a misspelt distribution is refused with the one that was meant", {
  meant <- list(
    dexp = alist(exp(1)), dnorm = alist(N(0, 1), dnrom(0, 1), rnorm(0, 1)), normal = alist(Normal(0, 1)),
    neg_binomial_2 = alist(neg_binomial(2, 1))
  )
  for (name in names(meant)) for (right in meant[[name]]) {
    line <- call("~", quote(sigma), right)
    expect_refusal(do.call(fit_class, list("sigma", line)), "model", paste0("mean `", name))
  }
})

test_that("arguments that are missing, misnamed or out of order are refused", {
  refused <- function(line, pattern) {
    expect_refusal(do.call(fit_class, list("y", substitute(line))), "model", pattern)
  }
  refused(y ~ dnorm(mu = mu, sigma = sigma), "takes `mean` and `sd`")
  refused(y ~ dnorm(y, mu, sigma), "left of the `~`")
  refused(y ~ dnorm(mu), "leaves out `sd`")
  refused(y ~ dnorm(sigma, mu), "`sd = sigma`")
  refused(y ~ dstudent(mu, sigma), "dstudent\\(nu, mu, sigma\\)")
  refused(y ~ dstudent(mu, sigma, 2), "`mu` stands in the place of `nu`")
  refused(y ~ dt(2, mu, sigma), "dstudent")
  refused(hit ~ dbinom(mu), "dbinom\\(1, p\\)")
  refused(wins ~ dbinom(mu, N), "`size = N`")
  refused(count ~ dnbinom(mu, sigma), "`mu = mu`")
  refused(count ~ dnbinom(sigma, prob = 0.5, mu = mu), "not both")
  refused(time ~ dgamma(2, scale = mu, rate = sigma), "not both")
  refused(time ~ dgamma(a, scale), "`scale = scale`")
  refused(time ~ dgamma(mu, sigma), "dgamma2")
  expect_refusal(fit_class("sigma", sigma ~ dcauchy(1)), "model", "leaves out `scale`")
  expect_refusal(fit_class("sigma", sigma ~ dunif(50, 0)), "model", "lower limit")
  expect_refusal(fit_class("y sigma", wins ~ dbinom(1, plogis(mu))), "response", "number of trials")
  expect_identical(coef(fit_class("y", y ~ dnorm(sd = sigma, mu))), coef(fit_class("")))
  expect_identical(coef(fit_class("b", b ~ dnorm()))[c("a", "b", "sigma")], coef(fit_class("")))
})
