# A logistic model with the given factors, and its deviance by the core.
integrated <- function(y, eta, ...) {
  factors <- lapply(list(...), function(x) {
    list(codes = x[[1]], columns = cbind(x[[2]]), covariance = cbind(x[[3]]))
  })
  likelihood <- list(
    density = quote(binomial(y, 1, plogis(eta))), values = list(y = y + 0, eta = eta), effects = factors
  )
  core_integrate_effects(c(likelihood, gaussian = FALSE), runtime(""))
}

test_that("quadrature matches a fine grid, where Laplace's method is far off", {
  for (seed in 1:5) {
    withr::local_seed(seed)
    g <- sample(20, 60, TRUE)
    sd <- c(0, 0.5, 2, 4, 6)[seed]
    eta <- rnorm(60)
    y <- rbinom(60, 1, plogis(eta + rnorm(20, 0, sd)[g]))
    truth <- -2 * integrate_intercept(
      function(shift) plogis((2 * y - 1) * (eta + shift), log.p = TRUE), sd, g
    )
    result <- integrated(y, eta, list(g, rep(1, 60), sd^2))
    expect_close(rowsum(result$pointwise, g), truth, 1e-4)
    # A second factor of no variance changes nothing.
    crossed <- integrated(y, eta, list(g, rep(1, 60), sd^2), list(sample(4, 60, TRUE), rep(1, 60), 0))
    expect_close(sum(crossed$pointwise), sum(result$pointwise))
  }
  expect_gt(abs(result$laplace - sum(truth)), 1)
})

test_that("a huge variance is integrated as well", {
  for (y in list(c(1, 1, 1), c(0, 1, 1), 0)) for (sd in c(10, 40)) {
    integrand <- function(u) vapply(u, function(u) prod(plogis((2 * y - 1) * (2 + u))), 0) * dnorm(u, 0, sd)
    truth <- -2 * log(sum(integrand(seq(-8 * sd, 8 * sd, 0.1))) * 0.1)
    result <- integrated(y, 2 + 0 * y, list(rep(1L, length(y)), 1 + 0 * y, sd^2))
    expect_lt(abs(sum(result$pointwise) - truth), if (sd == 10) 1e-4 else 0.005)
  }
})

test_that("correlated slopes and crossed factors match a grid or simulation", {
  withr::local_seed(1)
  x <- rnorm(8)
  y <- rbinom(8, 1, 0.7)
  covariance <- matrix(c(2, -0.8, -0.8, 1), 2)
  mean_likelihood <- function(shifts, weights) {
    sum(weights * exp(colSums(plogis((2 * y - 1) * shifts, log.p = TRUE))))
  }
  z <- as.matrix(expand.grid(seq(-6, 6, 0.2), seq(-6, 6, 0.2)))
  truth <- mean_likelihood(cbind(1, x) %*% t(z %*% chol(covariance)), 0.04 * dnorm(z[, 1]) * dnorm(z[, 2]))
  expect_close(
    sum(integrated(y, double(8), list(rep(1L, 8), cbind(1, x), covariance))$pointwise), -2 * log(truth), 1e-7
  )

  a <- rep(1:4, 2)
  b <- rep(1:2, each = 4)
  truth <- -2 * log(mean_likelihood(matrix(rnorm(2e6, 0, 2), 4)[a, ] + matrix(rnorm(1e6), 2)[b, ], 2e-6))
  result <- integrated(y, double(8), list(a, rep(1, 8), 4), list(b, rep(1, 8), 1))
  expect_lt(abs(sum(result$pointwise) - truth), abs(result$laplace - truth) / 2)
})

test_that("nested factors match a grid within a grid", {
  withr::local_seed(1)
  outer <- rep(1:6, each = 12)
  inner <- rep(1:24, each = 3)
  y <- rbinom(72, 1, plogis(rnorm(6, 0, 2)[outer] + rnorm(24, 0, 3)[inner]))
  given_outer <- function(shifts) {
    vapply(unique(shifts), function(shift) {
      integrate_intercept(function(more) plogis((2 * y - 1) * (shift + more), log.p = TRUE), 3, inner)
    }, double(24))
  }
  truth <- -2 * integrate_intercept(given_outer, 2, rep(1:6, each = 4))
  result <- integrated(y, double(72), list(inner, rep(1, 72), 9), list(outer, rep(1, 72), 4))
  expect_close(rowsum(result$pointwise, outer), truth, 1e-4)
  expect_false(result$approximate)
})

test_that("BIC counts groups for whatever the group effects could stand in for", {
  needs("lme4", "nlme")
  penalty <- function(formula) silently(score_bic(formula, nlme::Orthodont))$penalty
  expect_close(penalty(distance ~ age * Sex + (1 | Subject)), 3 * log(27) + 3 * log(108))
  expect_close(penalty(distance ~ age * Sex + I(age^2) + (age | Subject)), 7 * log(27) + 2 * log(108))
  expect_close(penalty(distance ~ age + Sex + (1 | Subject) + (1 | age)), 3 * log(4) + 2 * log(27) + log(108))
})
