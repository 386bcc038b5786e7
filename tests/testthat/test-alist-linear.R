test_that("a model that is linear in its parameters takes the linear path, to the same answer", {
  d <- transform(with_response(mixed_data(80, 1), poisson()), X = I(cbind(a, b)), hit = as.integer(l))
  models <- list(
    alist(
      y ~ dnorm(mu, tau), mu <- c0[f] + (a - mean(a)) * c1[i] / 2 - off,
      c(c0[f], c1[i]) ~ dnorm(0, 2), tau ~ dexp(1)
    ),
    alist(y ~ dnorm(c0 + X %*% c1, w), c(c0, c1) ~ dnorm(0, 2)),
    alist(y ~ dpois(rate), log(rate) <- log(w) + c0 - c1 * a + 2 * c1, c(c0, c1) ~ dnorm(0, 2)),
    alist(hit ~ dbinom(w, p), logit(p) <- -(c0 + c1[s] * b), c(c0, c1[s]) ~ dnorm(0, 2))
  )
  for (lines in models) {
    fit <- withr::with_seed(1, fit_bayes(lines, d))
    linear <- model_likelihood(fit, fit$design)
    tape <- list(tape = bind_steps(fit$program, fit$design), rows = 80, result = fit$program$result)
    expect_null(linear$tape)
    theta <- fit$draws[1, ]
    expect_close(
      core_log_lik_gradient(linear, theta, runtime("")),
      core_log_lik_gradient(tape, theta, runtime(""))
    )
    both <- lapply(list(linear, tape), function(x) {
      core_margins(list(likelihood = x, draws = fit$draws), runtime(""))
    })
    expect_close(both[[1]], both[[2]])
  }
})
