test_that("the quadratic approximation says when it is poor, and stays in the support", {
  withr::local_seed(1)
  fit <- expect_caution(
    fit_bayes(y ~ x, small, priors = "flat", posterior = "quadratic"), "quadratic", "`sigma`"
  )
  expect_gt(min(as.matrix(fit)[, "sigma"]), 0)
  fit <- quietly(fit_bayes(alist(1 ~ dbinom(5, p)), start = list(p = 0.5), posterior = "quadratic"))
  expect_true(all(as.matrix(fit) > 0 & as.matrix(fit) < 1))
})

test_that("a boundary, a singular Hessian and an improper posterior are each named", {
  withr::local_seed(1)
  tight <- alist(y ~ dnorm(a, s), a ~ dnorm(0, 10), s ~ dunif(0, 2))
  fit <- expect_caution(fit_bayes(tight, small), "boundary", "`s`")
  expect_close(coef(fit), c(8.25 * 2 / (2 + 0.01), 2))
  expect_refusal(fit_bayes(tight, small, posterior = "quadratic"), "boundary")
  fit <- expect_caution(fit_bayes(alist(0 ~ dbinom(10, p), p ~ dbeta(0.5, 0.5))), "boundary")
  expect_moments(fit, c(0.5 / 11, 0.5 * 1.5 / (11 * 12)))

  ridge <- alist(y ~ dnorm(a + b, 3), c(a, b) ~ dunif(-20, 20))
  expect_refusal(fit_bayes(ridge, small, posterior = "quadratic"), "singular", "`a` and `b`")

  improper <- function(...) expect_refusal(fit_bayes(...), "improper")
  improper(alist(y ~ dnorm(a + b, 1)), small, start = list(a = 0, b = 1))
  improper(alist(y ~ dnorm(a * b, 1)), small, start = list(a = 2, b = 1))
  improper(y ~ x + I(2 * x), small, priors = "flat")
  improper(y > 6 ~ x, small, binomial, "flat")
  improper(raw_polynomial(5), hominins, priors = "flat")
  improper(I(2 * x) ~ x, small)
  improper(alist(y ~ dstudent(nu, 8, 6)), small, start = list(nu = 5))
})

test_that("draws that have not converged get a warning, which scores repeat", {
  withr::local_seed(1)
  # The posterior is highest in a corner of twelve walls.
  walls <- alist(y ~ dnorm(sqrt(a[i]), 0.3), a[i] ~ dnorm(0, 1))
  warnings <- capture_warnings(
    fit <- fit_bayes(walls, data.frame(y = 0, i = 1:12), draws = 2000, start = list(a = 1))
  )
  expect_match(warnings, "may not be reliable: R-hat reaches .* diverged", all = FALSE)
  expect_false(fit$converged)
  expect_gt(max(summary(fit)$rhat), 1.01)
  expect_output(print(quietly(score_waic(fit))), "may not be reliable")
})

test_that("sixteen mirrored peaks are all found, and a thousand are owned up to", {
  withr::local_seed(1)
  mirrored <- function(count) {
    fit_bayes(alist(y ~ dnorm(a[i]^2, 0.2), a[i] ~ dnorm(0, 3)), data.frame(y = 4, i = seq_len(count)))
  }
  signs <- as.matrix(expect_caution(mirrored(4), "modes", "16 peaks")) > 0
  expect_lt(max(abs(tabulate(signs %*% 2^(0:3) + 1) / 4000 - 1 / 16)), 0.02)
  expect_false(expect_caution(mirrored(10), "convergence", "more peaks than can be found")$converged)
})

test_that("the convergence warning names each check that failed", {
  fit <- list(draws = cbind(a = double(4000)), rhat = 1, ess = 3000, ess_tail = 3000, divergences = 0)
  named <- function(changes, pattern) {
    expect_caution(sampler_caution(modifyList(fit, changes)), "convergence", paste0(": ", pattern, "[.] Use"))
  }
  named(list(rhat = c(1, 1.2)), "R-hat reaches 1.20")
  named(list(ess_tail = 90), "the effective sample size falls to 90 for `a`")
  named(list(rhat = NaN, divergences = 3), "a chain is stuck and 3 transitions diverged")
})
