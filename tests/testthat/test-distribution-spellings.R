test_that("Stan's names mean what R's do, in an alist() and in a formula's priors", {
  same <- alist(
    normal(1, 2), dnorm(1, 2), exponential(2), dexp(2), lognormal(1, 2), dlnorm(1, 2), cauchy(1, 2), dcauchy(1, 2),
    uniform(0, 9), dunif(0, 9), gamma(2, 3), dgamma(2, 3), beta(2, 3), dbeta(2, 3), std_normal(), dnorm(0, 1),
    student_t(3, 1, 2), dstudent(3, 1, 2), double_exponential(1, 2), dlaplace(1, 2), chi_square(3), dchisq(3),
    half_normal(1, 2), dnorm(1, 2), beta_proportion(0.3, 4), dbeta2(0.3, 4)
  )
  for (k in seq(1, length(same), 2)) {
    fits <- lapply(same[k + 0:1], function(right) do.call(fit_class, list("sigma", call("~", quote(sigma), right))))
    expect_identical(coef(fits[[1]]), coef(fits[[2]]))
  }
  fit <- quietly(fit_bayes(y ~ x, class_data, priors = alist(x ~ half_normal(0, 1)), draws = 100))
  expect_identical(fit$priors$parameters$x$lower, 0)
  expect_refusal(fit_bayes(y ~ x, class_data, priors = alist(x ~ lkj_corr(2))), "model", "only for a vector")
  expect_refusal(fit_class("y", y ~ half_normal(mu, sigma)), "model", "only be a prior")
})

test_that("each distribution's mean, random values and quantiles agree with its density", {
  withr::local_seed(1)
  arguments <- list(
    "beta binomial" = list(6, 0.3, 4), "zero-inflated poisson" = list(0.3, 2), logistic = list(1, 2),
    "zero-inflated binomial" = list(0.3, 6, 0.4), "ordered logit" = list(0.5, -1, 0, 2), laplace = list(1, 2),
    categorical = list(0.2, 0.5, 0.3), weibull = list(2, 3), "inverse gamma" = list(6, 3)
  )
  for (name in names(arguments)) {
    row <- distributions[[name]]
    given <- arguments[[name]]
    on_tape <- function(kind, y) {
      steps <- c(list(list(kind = "data", values = y)), lapply(given, function(x) list(kind = "constant", value = x)))
      last <- list(kind = kind, name = name, arguments = seq_along(steps))
      c(step_values(c(steps, list(last)), length(steps) + 1L, length(y), matrix(0)))
    }
    y <- as.double(do.call(row$random, c(20000, lapply(given, rep, 20000))))
    expect_lt(abs(mean(y) - on_tape("mean", 1)), 4 * sd(y) / sqrt(20000))
    if (row$measure == "probability") {
      expect_lt(max(abs(proportions(table(y)) - exp(on_tape("density", sort(unique(y)))))), 0.012)
      next
    }
    ends <- do.call(row$quantile, c(list(c(0.1, 0.8)), given))
    expect_close(integrate(function(y) exp(on_tape("density", y)), ends[1], ends[2])$value, 0.7, 1e-4)
    expect_close(do.call(row$cdf, c(list(ends), given, lower.tail = FALSE)), c(0.9, 0.2))
    expect_close(do.call(row$cdf, c(list(row$support()), given)), 0:1)
  }
})

test_that("a link that a distribution has already, and ulam()'s beta_binomial(), are refused", {
  refused <- function(cause, pattern, ...) expect_refusal(fit_class("y mu sigma", ...), cause, pattern)
  refused("link", "own link", hit ~ bernoulli_logit(p), logit(p) <- a + b * x)
  refused("link", "own link", count ~ poisson_log(m), log(m) <- a + b * x)
  refused("link", "own link", g ~ dordlogit(p, k), logit(p) <- a + b * x, k ~ dnorm(0, 1))
  refused("model", "dbetabinom", wins ~ beta_binomial(10, p, s), logit(p) <- a + b * x, s ~ dexp(1))
})
