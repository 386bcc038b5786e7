test_that("each GLM kernel equals its distribution's density, for any link, weights and size", {
  for (family in all_families()) for (size in c(1, 1e9)) {
    row <- family_row(family)
    if (has_trials(row) && size > 1) next
    d <- with_response(mixed_data(60, 1), family)
    if (size > 1) d$y <- round(size + sqrt(size) * d$y)
    fit <- fit_ml(y ~ a, d, family, weights = w)
    values <- list(eta = unname(predict(fit)), mean = unname(fitted(fit)), dispersion = fit$dispersion)
    values <- c(values, observed_values(fit$design, row$glm$weights))
    density <- evaluate(call("*", quote(copies), row$glm$density), values)
    expect_close(-2 * density, score_deviance(fit)$pointwise, 1e-9, toString(family[1:2]))
  }
})

test_that("densities keep their digits at large counts, shapes and degrees of freedom", {
  at <- function(density, y, ...) evaluate(density, list(y = y, eta = y, ...))
  y <- 1e12 + c(-2e6, 0, 3e6)
  expect_close(at(quote(poisson(y, m)), y, m = 1e12), dpois(y, 1e12, TRUE), 1e-10)
  expect_close(at(quote(gamma(y, a, 1)), y, a = 1e12), dgamma(y, 1e12, log = TRUE), 1e-10)
  expect_close(at(quote(student_t(y, df, 0, 1)), c(0, 3), df = 1e12), dt(c(0, 3), 1e12, log = TRUE), 1e-12)
  expect_close(at(quote(beta_binomial(y, 9, 0.2, p)), 0:9 + 0, p = 1e14), dbinom(0:9, 9, 0.2, TRUE), 1e-11)
  expect_close(
    at(quote(interval(pnorm(y), pnorm(y + 1))), c(-31, 30)), rep(pnorm(-30, log.p = TRUE), 2), 1e-12
  )
})

test_that("the Tweedie density integrates to 1, with its mean", {
  for (case in list(c(2, 1, 1.2), c(0.5, 3, 1.4), c(100, 0.01, 1.5))) {
    density <- function(y) {
      exp(evaluate(bquote(tweedie(eta, .(case[1]), .(case[2]), .(case[3]))), list(eta = y)))
    }
    moment <- function(k) {
      integrate(function(y) y^k * density(y), 0, 200, rel.tol = 1e-9, subdivisions = 1000)$value
    }
    expect_close(c(density(0) + moment(0), moment(1)), c(1, case[1]), 1e-7)
  }
})
