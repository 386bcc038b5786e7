# Simulation-based calibration: with parameters drawn from the prior and data drawn from them, each
# parameter's rank among its posterior draws is uniform.
# OCCAM_SLOW_TESTS asks for ten times the replicates.

expect_calibrated <- function(lines, simulate, sampler, replicates = 200, ...) {
  if (nzchar(Sys.getenv("OCCAM_SLOW_TESTS"))) replicates <- 10 * replicates
  withr::local_seed(1)
  ranks <- sapply(seq_len(replicates), function(replicate) {
    world <- simulate(seq(0.25, 3, 0.25))
    fit <- quietly(fit_bayes(lines, world$data, draws = 2000, ...))
    if (sampler != "default") fit <- with_sampler(fit, sampler, 2000)
    colSums(sweep(as.matrix(fit)[seq(20, 1980, 20), ], 2, world$truth, "<"))
  })
  p_values <- apply(ranks, 1, function(own) chisq.test(tabulate(own %/% 10 + 1, 10))$p.value)
  expect_gt(min(p_values), 0.003 / length(p_values))
}

test_that("direct draws are calibrated", {
  lines <- alist(y ~ dnorm(a + b * x, s), c(a, b) ~ dnorm(0, 1), s ~ dexp(1))
  expect_calibrated(lines, sampler = "default", function(x) {
    truth <- c(rnorm(2), rexp(1))
    list(truth = truth, data = data.frame(x, y = rnorm(12, truth[1] + truth[2] * x, truth[3])))
  })
})

test_that("proposals are calibrated on a small logistic regression", {
  lines <- alist(y ~ dbern(p), logit(p) <- a + b * x, c(a, b) ~ dnorm(0, 1.5))
  expect_calibrated(lines, sampler = "default", function(x) {
    truth <- rnorm(2, 0, 1.5)
    list(truth = truth, data = data.frame(x, y = rbinom(12, 1, plogis(truth[1] + truth[2] * x))))
  })
})

test_that("NUTS, and the default choice, are calibrated on a nonlinear model", {
  lines <- alist(y ~ dnorm(a * exp(-b * x), s), c(a, b) ~ dlnorm(0, 0.7), s ~ dlnorm(-1.5, 0.5))
  for (sampler in c("nuts", "default")) {
    expect_calibrated(lines, sampler = sampler, replicates = 60, function(x) {
      truth <- rlnorm(3, c(0, 0, -1.5), c(0.7, 0.7, 0.5))
      list(truth = truth, data = data.frame(x, y = rnorm(12, truth[1] * exp(-truth[2] * x), truth[3])))
    })
  }
})

test_that("a model with several peaks is calibrated", {
  lines <- alist(y ~ dnorm(a * sin(w * x), 1), a ~ dnorm(0, 1.5), w ~ dunif(0, 10))
  expect_calibrated(lines, sampler = "default", replicates = 100, function(x) {
    truth <- c(rnorm(1, 0, 1.5), runif(1, 0, 10))
    list(truth = truth, data = data.frame(x, y = rnorm(12, truth[1] * sin(truth[2] * x))))
  })
})

test_that("hierarchies are calibrated, whether their effects are integrated out or sampled", {
  priors <- alist(c(Intercept, x) ~ dnorm(0, 1), sd ~ dexp(1), cor ~ dlkjcorr(2))
  for (family in c("gaussian", "binomial")) {
    gaussian <- family == "gaussian"
    expect_calibrated(
      y ~ x + (x | g), sampler = "default", replicates = 60, family = family,
      priors = c(priors, if (gaussian) alist(sigma ~ dexp(1))), function(x) {
        d <- data.frame(x = x - 1, g = rep(1:4, each = 12))
        b <- rnorm(2)
        sds <- rexp(3)
        rho <- 2 * rbeta(1, 2, 2) - 1
        u <- matrix(rnorm(8), 4) %*% chol(matrix(c(1, rho, rho, 1), 2)) %*% diag(sds[2:3])
        eta <- b[1] + u[d$g, 1] + (b[2] + u[d$g, 2]) * d$x
        d$y <- if (gaussian) rnorm(48, eta, sds[1]) else rbinom(48, 1, plogis(eta))
        list(truth = c(b, if (gaussian) sds else sds[-1], rho, u), data = d)
      }
    )
  }
})
