# Train and test deviance of five nested models, with sigma fixed at 1.
tight_loop <- function(replicates = 10000, n = 20) {
  sample <- function() {
    x <- cbind(1, matrix(rnorm(4 * n), n))
    list(x = x, y = 0.15 * x[, 2] - 0.4 * x[, 3] + rnorm(n, sd = sqrt(0.8175)))
  }
  sums <- matrix(0, 2, 5)
  for (i in seq_len(replicates)) {
    train <- sample()
    test <- sample()
    for (k in 1:5) {
      fit <- .lm.fit(train$x[, 1:k, drop = FALSE], train$y)
      errors <- test$y - test$x[, 1:k, drop = FALSE] %*% fit$coefficients
      sums[, k] <- sums[, k] + c(sum(fit$residuals^2), sum(errors^2))
    }
  }
  c(sums / replicates + n * log(2 * pi))
}

whole_figure <- function() {
  figure <- simulate_overfitting(prior_sd = c(Inf, 1, 0.5, 0.2), measures = c("train", "test", "dic"))
  figure$mean[figure$prior_sd == Inf & figure$measure != "dic"]
}

table_heading("Simulations")
peer <- "an R loop over `.lm.fit()`"
race(
  "Train and test, 10,000 replicates x 5 models", function() simulate_overfitting()$mean, peer,
  tight_loop, 25, 0.01
)
race("The same with four priors and DIC", whole_figure, "that same loop", tight_loop, 5, 0.01)
race(
  "Train and test, n = 500, 1,000 replicates", function() simulate_overfitting(500, Inf, 1000)$mean, peer,
  function() tight_loop(1000, 500), 2, 0.01
)
