test_that("ulam()'s additions to a line leave the model as it was", {
  expected <- coef(fit_class(""))
  fits <- list(
    fit_class("mu", mu <<- a + b * x),
    fit_class("mu", vector[60]:mu <- a + b * x[i], workspace = list(i = 3)),
    fit_class("y mu", y[i] ~ normal(mu[i], sigma), mu[i] <- a + b * x[i]),
    fit_class("a b", real:a ~ normal(0, 5), real[1]:b ~ normal(0, 1)),
    fit_class("mu", save > mu <- a + b * x)
  )
  for (fit in fits) expect_close(coef(fit)[names(expected)], expected)
})

test_that("what ulam() has and occam does not is refused by name, with a way out", {
  refused <- function(pattern, ...) expect_refusal(fit_class(...), "unsupported", pattern)
  refused("Gaussian-process.*cov_GPL2.*spline", "", matrix[3, 3]:kernel <- cov_GPL2(D, a, b, 0.01))
  refused("custom.*score_loo", "y", y ~ custom(normal_lpdf(y | mu, sigma)))
  refused("Imputation.*merge_missing.*complete", "", vector[60]:w <- merge_missing(x, x_impute))
  refused("Imputation.*`x`.*complete", "", x ~ dnorm(a, 1), data = within(class_data, x[2] <- NA))
  refused("some of the rows.*subset", "y", y | male == 1 ~ dnorm(mu, sigma))
  refused("all the rows.*gls", "y", y ~ multi_normal(mu, diag(60) * sigma))
})

test_that("a declaration that is unknown, or at odds with its use, is refused", {
  refused <- function(cause, pattern, ...) expect_refusal(fit_class("mu b", ...), cause, pattern)
  refused("model", "not a type", mu <- a + b[g], vectr[3]:b ~ dnorm(0, 1))
  refused("model", "not a type", mu <- a + b[g], matrix[3]:b ~ dnorm(0, 1))
  refused("model", "has 2 elements, and is used as if it had 3", mu <- a + b[g], vector[2]:b ~ dnorm(0, 1))
  refused("length", "3 elements and no index", mu <- a + b, vector[3]:b ~ dnorm(0, 1))
  refused("model", "whole number", mu <- a + b[g], vector[2.5]:b ~ dnorm(0, 1))
  refused("unknown_name", "`K`", mu <- a + b[g], vector[K]:b ~ dnorm(0, 1))
  refused("model", "continuous", mu <- a + b, int:b ~ dnorm(0, 1))
  refused("model", "does not suit a `simplex`", mu <- a + b[g], simplex[3]:b ~ dnorm(0, 1))
  refused(
    "model", "declared with 4 elements, and has 3", mu <- v[g], vector[4]:v <- c(a, b, 0), b ~ dnorm(0, 1)
  )
})

test_that("constraints cut a prior, which is renormalised", {
  withr::local_seed(1)
  lines <- alist(y ~ dnorm(m, 1), m ~ dnorm(0, 1))
  fit <- fit_bayes(lines, list(y = 0.7), constraints = list(m = "lower=0, upper=2"))
  density <- function(m) dnorm(0.7, m) * dnorm(m) / (pnorm(2) - 0.5)
  expect_evidence(fit, integral_evidence(density, 0, 2))
  for (bad in list(
    "lower=0", list(m = "low=0"), list(m = "lower=2,upper=1"), list(m = 0), list(k = "lower=0")
  )) {
    expect_refusal(fit_bayes(lines, list(y = 0.7), constraints = bad), "argument", "constraints")
  }
  expect_refusal(fit_bayes(y ~ x, small, constraints = list(x = "lower=0")), "argument", "alist")
  expect_refusal(
    class_model(g ~ dordlogit(0, k), k ~ dnorm(0, 1), constraints = list(k = "lower=0")), "argument",
    "positive_ordered"
  )
})
