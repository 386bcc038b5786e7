vague_line <- alist(y ~ dnorm(mu, sigma), mu <- a + b * x, c(a, b) ~ dnorm(0, 100), sigma ~ dunif(0, 50))

# The posterior mean of each column of `grid`, and of its square, by quadrature.
grid_moments <- function(grid, log_density) {
  weights <- proportions(exp(log_density - max(log_density)))
  c(colSums(grid * weights), colSums(grid^2 * weights))
}

# Draws agree with exact moments to within four Monte Carlo errors, judged from batch means.
expect_moments <- function(fit, exact) {
  values <- cbind(as.matrix(fit), as.matrix(fit)^2)
  batches <- rowsum(values, gl(40, nrow(values) / 40)) / (nrow(values) / 40)
  expect_lt(max(abs(colMeans(values) - exact) / (apply(batches, 2, sd) / sqrt(40))), 4)
}

# The same posterior, by a chosen sampler of the core.
with_sampler <- function(fit, sampler, draws = 20000) {
  likelihood <- model_likelihood(fit, fit$design)
  starts <- search_starts(fit$peaks, fit$priors, likelihood, fit$design)
  fit$draws <- core_run_sampler(likelihood, fit$priors, starts, sampler, draws, new_seed(), runtime(""))
  colnames(fit$draws) <- names(fit$priors$parameters)
  fit
}

# Draws scattered about a fit, with a column for its scale.
draws_near <- function(fit, count = 60) {
  withr::with_seed(1, {
    noise <- matrix(rnorm(count * fit$rank), count) %*% chol(vcov(fit)) / 2
    sigma <- sigma(fit) * runif(count, 0.9, 1.1)
    cbind(sweep(noise, 2, coef(fit), "+"), sigma, shape = runif(count, 9, 12))
  })
}

# A multilevel fit whose names are hard to take apart.
awkward_levels <- c("a,b", "c]", "[d,Intercept", "{e}")
awkward_columns <- c("Intercept", "pmax(x, 0)")

fit_awkward_groups <- function(formula = y ~ x + (pmax(x, 0) | g), ...) {
  data <- transform(class_data, g = gl(4, 15, labels = awkward_levels))
  withr::with_seed(1, quietly(fit_bayes(formula, data, draws = 200, ...)))
}
