# Grouped data, and the truth about small multilevel models by quadrature or dense algebra.

grouped_rows <- function(groups = 8, size = 6, seed = 1) {
  withr::local_seed(seed)
  g <- rep(seq_len(groups), size)
  x <- rnorm(length(g))
  eta <- 0.3 + 0.5 * x + rnorm(groups)[g] + 0.5 * rnorm(groups)[g] * x
  data.frame(
    g, x, y = eta + rnorm(length(g)), k = rpois(length(g), exp(eta)), b = rbinom(length(g), 1, plogis(eta)),
    inner = paste(g, (seq_along(g) - 1) %/% groups %% 2), item = rep(seq_len(size), each = groups)
  )
}

seeded_fit <- function(..., seed = 1) {
  withr::local_seed(seed)
  fit_bayes(...)
}

log_mvn <- function(residuals, covariance) {
  root <- chol(covariance)
  sum(dnorm(backsolve(root, residuals, transpose = TRUE), log = TRUE) - log(diag(root)))
}

log_sum <- function(x) max(x) + log(sum(exp(x - max(x))))

# Each draw's log likelihood of each group, as the scores have it.
integrated_draws <- function(fit, groups) {
  model_draws(as_model(fit))$by_group(match(groups, unique(groups)))$log_lik
}

# Varying intercepts with `Intercept ~ dnorm(0, 2)` and `sd ~ dexp(1)`. `density(y, eta)` is a row's.
intercepts_truth <- function(y, g, density) {
  grid <- expand.grid(mu = seq(-7, 7, 0.1), tau = seq(0.025, 9, 0.05))
  z <- seq(-7, 7, 0.1)
  eta <- grid$mu + outer(grid$tau, z)
  by_value <- lapply(setNames(nm = unique(y)), density, eta)
  integral <- function(values) {
    log(drop(Reduce(`*`, by_value[as.character(values)], 1 + 0 * eta) %*% dnorm(z)) * 0.1 + 1e-300)
  }
  groups <- sapply(split(y, g), integral)
  joint <- rowSums(groups) + dnorm(grid$mu, 0, 2, log = TRUE) - grid$tau + log(0.1 * 0.05)
  evidence <- log_sum(joint)
  weights <- exp(joint - evidence)
  held_out <- function(log_lik) -2 * (evidence - log_sum(joint - log_lik))
  list(
    means = colSums(weights * grid), evidence = -2 * evidence, by_group = apply(groups, 2, held_out),
    by_row = function(i) held_out(groups[, as.character(g[i])] - integral(y[-i][g[-i] == g[i]]))
  )
}

intercept_priors <- alist(Intercept ~ dnorm(0, 2), sd ~ dexp(1))

# Within four Monte Carlo errors.
expect_means <- function(fit, truth, truth_errors = 0) {
  found <- summary(fit, pars = names(truth))
  found <- found[match(names(truth), found$term), ]
  expect_lt(max(abs(found$mean - truth) / sqrt(found$sd^2 / found$ess + truth_errors^2)), 4)
  expect_identical(fit$divergences, 0)
}

expect_score <- function(score, truth) {
  expect_lt(abs(score$estimate - truth), 4 * score$mcse + 0.02)
  expect_lt(score$mcse, 0.5)
}
