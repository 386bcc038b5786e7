expect_means <- function(simulated, measure, expected, replicates, error = 0) {
  own <- as.data.frame(simulated)[simulated$measure == measure, ]
  expect_lt(max(abs(own$mean - expected) / sqrt(own$sd^2 / replicates + error^2)), 4)
}

test_that("the course's tables hold, within Monte Carlo error", {
  withr::local_seed(1)
  for (n in c(20, 100)) {
    flat <- simulate_overfitting(n, replicates = 1e5, measures = c("train", "test", "aic", "dic"))
    v <- c(1, 0.9775, 0.8175, 0.8175, 0.8175)
    train <- n * log(2 * pi) + v * (n - 1:5)
    expect_means(flat, "train", train, 1e5)
    expect_means(flat, "test", n * log(2 * pi) + v * (n + 1) * (n - 2) / (n - 1:5 - 1), 1e5)
    for (measure in c("aic", "dic")) expect_means(flat, measure, train + 2 * 1:5, 1e5)
  }
  priors <- simulate_overfitting(20, c(1, 0.5, 0.2), 1e5, c("train", "test", "dic"))
  priors <- priors[priors$parameters > 1, ]
  train <- c(54.37, 50.68, 49.86, 49.06, 54.41, 50.84, 50.07, 49.31, 54.83, 52.30, 51.77, 51.26)
  test <- c(58.36, 55.81, 56.88, 58.03, 58.08, 55.40, 56.10, 56.82, 57.65, 55.60, 55.79, 55.97)
  expect_means(priors, "train", train, 1e5, 0.02)
  expect_means(priors, "test", test, 1e5, 0.02)
  expect_means(priors[priors$prior_sd == 0.5, ], "dic", c(58.04, 56.07, 56.86, 57.64), 1e5, 0.02)
})

test_that("with sigma estimated, the measures match closed forms and real fits", {
  withr::local_seed(2)
  estimated <- simulate_overfitting(replicates = 1e5, coefficients = c(0, 0), noise_sd = 2, sigma = NULL)
  train <- 20 * (log(2 * pi * 4 / 20) + log(2) + digamma((20 - 1:3) / 2) + 1)
  expect_means(estimated, "train", train, 1e5)
  course <- simulate_overfitting(sigma = NULL, measures = "test")
  expect_identical(which.min(course$mean), 1L)

  measures <- c("train", "dic", "waic", "loo")
  simulated <- simulate_overfitting(12, 0.3, 1000, measures, coefficients = 1, noise_sd = 1, sigma = NULL)
  priors <- alist(Intercept ~ dnorm(0, 1e5), x ~ dnorm(0, 0.3), sigma ~ dunif(0, 1e5))
  real <- replicate(400, {
    d <- transform(data.frame(x = rnorm(12)), y = x + rnorm(12))
    fit <- fit_bayes(y ~ x, d, priors = priors, draws = 1000)
    scores <- list(
      score_deviance(fit),
      score_dic(fit),
      score_waic(fit),
      quietly(score_loo(fit, refit = "none"))
    )
    vapply(scores, as.numeric, 0)
  })
  larger <- simulated[simulated$parameters == 2, ]
  for (k in 1:4) expect_means(larger, measures[k], mean(real[k, ]), 1000, sd(real[k, ]) / 20)
})

test_that("any number of threads gives the same bits, and bad settings are refused", {
  run <- function(threads) {
    withr::with_options(list(occam.threads = threads), withr::with_seed(1, {
      simulate_overfitting(c(10, 40), c(Inf, 1), 60, c("test", "dic", "waic", "loo"))
    }))
  }
  expect_identical(run(1), run(2))
  expect_refusal(simulate_overfitting(4), "argument", "at least 5")
  expect_refusal(simulate_overfitting(prior_sd = 0), "argument")
  expect_refusal(simulate_overfitting(measures = "bic"), "argument")
  expect_refusal(simulate_overfitting(1e7, replicates = 1e9), "too_large")
})
