# -2 log of the integral of a function of one number, which may be tiny.
integral_evidence <- function(f, lower, upper) {
  -2 * log(integrate(Vectorize(f), lower, upper, rel.tol = 1e-10, abs.tol = 0, subdivisions = 1000L)$value)
}

# The evidence of a linear model whose coefficients are jointly normal, and `log_prior` that of sigma.
gaussian_evidence <- function(y, x, mean, covariance, log_prior, weights = 1, upper = 50 * sd(y)) {
  residuals <- y - drop(x %*% mean)
  integral_evidence(function(sigma) {
    total <- diag(sigma^2 / weights, length(y)) + x %*% covariance %*% t(x)
    deviance <- c(determinant(2 * pi * total)$modulus) + sum(residuals * solve(total, residuals))
    exp(log_prior(sigma) - deviance / 2)
  }, sd(y) / 1000, upper)
}

# The score is within four of its Monte Carlo errors, which are small, or else has five decimals right.
expect_evidence <- function(fit, truth, method = NULL) {
  score <- score_evidence(fit)
  expect_lt(abs(score$estimate - truth), 4 * score$mcse + 1e-5)
  expect_lt(score$mcse, 0.06)
  if (!is.null(method)) expect_identical(score$method, method)
  invisible(score)
}

coin_fit <- function(a, b, heads = 15) {
  fit_bayes(alist(heads ~ dbinom(20, p), p ~ dbeta(a, b)), list(heads = heads, a = a, b = b))
}

coin_evidence <- function(a, b, heads = 15) {
  -2 * (lchoose(20, heads) + lbeta(a + heads, b + 20 - heads) - lbeta(a, b))
}

# Each count has its own rate, so the evidence has a closed form but is found by bridge sampling.
rate_counts <- c(3, 0, 7, 2)

rates_fit <- function(shape, ...) {
  data <- list(k = rate_counts, g = seq_along(rate_counts), shape = shape)
  fit_bayes(alist(k ~ dpois(rates[g]), rates[g] ~ dgamma(shape, 0.5)), data, ...)
}

rates_evidence <- function(shape) {
  -2 * sum(dnbinom(rate_counts, shape, 1 / 3, log = TRUE))
}
