test_that("conjugate models have their closed forms", {
  withr::local_seed(1)
  for (trial in 1:8) {
    a <- runif(1, 0.6, 20)
    b <- runif(1, 0.6, 20)
    heads <- sample(0:20, 1)
    expect_evidence(silently(coin_fit(a, b, heads)), coin_evidence(a, b, heads), "quadrature")
    k <- rpois(5, 10^runif(1, 0, 4))
    truth <- a * log(b) - lgamma(a) + lgamma(a + sum(k)) - (a + sum(k)) * log(b + 5) - sum(lfactorial(k))
    expect_evidence(fit_bayes(alist(k ~ dpois(l), l ~ dgamma(a, b)), list(k = k, a = a, b = b)), -2 * truth)
    y <- rnorm(4, a, b)
    total <- diag(b^2, 4) + a^2
    truth <- c(determinant(2 * pi * total)$modulus) + sum((y - 1) * solve(total, y - 1))
    fit <- fit_bayes(alist(y ~ dnorm(m, b), m ~ dnorm(1, a)), list(y = y, a = a, b = b))
    expect_evidence(fit, truth, "closed form")
  }
})

test_that("a linear model's evidence holds with weights, an offset, aliases and any prior of sigma", {
  withr::local_seed(1)
  d <- transform(small, w = c(0, 1, 2, 1, 3, 1, 0.5, 1), twice = 2 * x)
  sigmas <- alist(dunif(0, 3), dnorm(1, 2), dlnorm(1, 0.5), dgamma(2, 1))
  log_priors <- list(
    function(s) -log(3), function(s) dnorm(s, 1, 2, log = TRUE) - pnorm(0.5, log.p = TRUE),
    function(s) dlnorm(s, 1, 0.5, log = TRUE), function(s) dgamma(s, 2, 1, log = TRUE)
  )
  for (k in seq_along(sigmas)) {
    priors <- c(alist(Intercept ~ dnorm(1, 10), . ~ dnorm(0.5, 2)), call("~", quote(sigma), sigmas[[k]]))
    fit <- silently(fit_bayes(y ~ x + twice + offset(z), d, priors = priors, weights = w))
    truth <- with(d[-1, ], gaussian_evidence(
      y - z, cbind(1, x, twice), c(1, 0.5, 0.5), diag(c(100, 4, 4)), log_priors[[k]], w, if (k == 1) 3 else 60
    ))
    expect_evidence(fit, truth, "closed form")
  }
})

test_that("the default priors are those that the help states, however the columns are coded", {
  withr::local_seed(1)
  x <- model.matrix(~ x + z, small)
  precision <- (tcrossprod(colMeans(x)) + cov(x)) / (2.5 * sd(small$y))^2
  exponential <- function(s) dexp(s, 1 / sd(small$y), log = TRUE)
  truth <- gaussian_evidence(small$y, x, c(mean(small$y), 0, 0), solve(precision), exponential)
  for (formula in c(y ~ x + z, y ~ I(1000 * x + 7) + I(z - x), y ~ x + z + I(x + z))) {
    expect_evidence(fit_bayes(formula, small), truth)
  }
  scores <- lapply(c(am ~ wt + hp, am ~ I(wt * 100 + hp) + scale(hp)), score_evidence, mtcars, binomial()) |>
    silently()
  expect_lt(abs(scores[[1]]$estimate - scores[[2]]$estimate), 6 * scores[[1]]$mcse)
})

test_that("each family's evidence is the mean of its likelihood over the prior", {
  withr::local_seed(1)
  d <- data.frame(x = c(-1, 0, 1, 2), y = c(1, 2, 2, 5), w = c(2, 1, 3, 1), off = c(0.1, 0, -0.2, 0))
  priors <- alist(Intercept ~ dnorm(0.5, 0.5), x ~ dnorm(0, 0.5))
  grid <- expand.grid(a = seq(-3, 4, 0.05), b = seq(-3, 3, 0.05))
  eta <- cbind(1, d$x) %*% t(grid) + d$off
  average <- function(log_lik) {
    sum(exp(colSums(log_lik)) * dnorm(grid$a, 0.5, 0.5) * dnorm(grid$b, 0, 0.5)) * 0.05^2
  }
  fit <- function(formula, family, ...) {
    fit_bayes(formula, d, family, c(priors, ...), weights = w, offset = off)
  }
  expect_evidence(fit(y ~ x, poisson()), -2 * log(average(d$w * dpois(d$y, exp(eta), log = TRUE))))
  truth <- -2 * log(average(d$w * dbinom(d$y, 6, pnorm(eta), log = TRUE)))
  expect_evidence(fit(cbind(y, 6 - y) ~ x, binomial("probit")), truth)
  over_scale <- function(log_lik) {
    -2 * log(sum(vapply(seq(-5, 7, 0.5), function(z) dnorm(z) * average(log_lik(exp(z / 2))), 0)) / 2)
  }
  truth <- over_scale(function(shape) d$w * dgamma(d$y, shape, shape / exp(eta), log = TRUE))
  expect_evidence(fit(y ~ x, Gamma("log"), alist(shape ~ dlnorm(0, 0.5))), truth, "bridge sampling")
  truth <- over_scale(function(sigma) dnorm(d$y, exp(eta), sigma / sqrt(d$w), log = TRUE))
  expect_evidence(fit(y ~ x, gaussian("log"), alist(sigma ~ dlnorm(0, 0.5))), truth, "bridge sampling")
})

test_that("the Monte Carlo error is the spread over seeds", {
  withr::local_seed(1)
  misses <- replicate(30, {
    score <- score_evidence(rates_fit(1.5))
    (score$estimate - rates_evidence(1.5)) / score$mcse
  })
  expect_lt(abs(mean(misses)), 0.6)
  expect_lt(abs(log(sd(misses))), 0.4)
})

test_that("any fit's draws will do, or are made afresh", {
  withr::local_seed(1)
  truth <- rates_evidence(2)
  expect_evidence(silently(rates_fit(2, posterior = "quadratic")), truth, "bridge sampling")
  expect_evidence(rates_fit(2, draws = 2), truth)
  expect_evidence(rates_fit(2, draws = 2001), truth)
  expect_evidence(with_sampler(rates_fit(2), "nuts", 4000), truth)
  expect_lt(expect_evidence(rates_fit(2, draws = 40000), truth)$mcse, 0.01)
})

test_that("every peak counts", {
  withr::local_seed(1)
  y <- c(-0.2, 0, 0.2, 59.8, 60, 60.3)
  density <- function(m) prod(dt((y - m) / 0.5, 2) / 0.5) * dnorm(m, 0, 50)
  parts <- c(integral_evidence(density, -20, 20), integral_evidence(density, 40, 80))
  for (posterior in c("sampled", "quadratic")) {
    lines <- alist(y ~ dstudent(2, m, 0.5), m ~ dnorm(0, 50))
    fit <- silently(fit_bayes(lines, list(y = y), posterior = posterior))
    expect_length(expect_evidence(fit, -2 * log(sum(exp(-parts / 2))))$notes, 0L)
  }
})

test_that("heavy tails, kinks and far-flung proposals are measured", {
  withr::local_seed(1)
  separated <- fit_bayes(
    alist(y ~ dbern(p), logit(p) <- b * x, b ~ dcauchy(0, 2.5)), list(y = c(0, 1, 1), x = c(-1, 1, 2))
  )
  expect_evidence(separated, integral_evidence(function(u) prod(plogis(qcauchy(u, 0, 2.5) * c(1, 1, 2))), 0, 1))
  hinge <- silently(fit_bayes(alist(y ~ dnorm(m, 1), m <- pmax(a, 0), a ~ dnorm(0, 2)), list(y = 1)))
  expect_evidence(hinge, integral_evidence(function(a) dnorm(1, max(a, 0)) * dnorm(a, 0, 2), -20, 20))
  expect_evidence(silently(rates_fit(0.5)), rates_evidence(0.5))
})

test_that("saved fits have their evidence", {
  saved <- lapply(1:2, function(format) readRDS(test_path("fixtures", sprintf("format-%d.rds", format)))$fits)
  for (name in c("bayes", "gamma_lines", "binomial_lines")) {
    scores <- lapply(saved, function(fits) score_evidence(fits[[name]]))
    errors <- vapply(scores, `[[`, 0, "mcse")
    expect_lt(abs(scores[[1]]$estimate - scores[[2]]$estimate), 4 * sqrt(sum(errors^2)) + 1e-5)
  }
  centred <- cbind(1, mtcars$wt - mean(mtcars$wt))
  s <- sd(mtcars$mpg)
  expect_evidence(saved[[1]]$bayes, gaussian_evidence(
    mtcars$mpg, centred, c(mean(mtcars$mpg), 0), diag((2.5 * s / c(1, sd(mtcars$wt)))^2),
    function(sigma) dexp(sigma, 1 / s, log = TRUE)
  ))
})

test_that("improper priors are refused by name, with a way out", {
  withr::local_seed(1)
  for (priors in c("flat", "reference")) {
    fit <- fit_bayes(dist ~ speed, cars, priors = priors)
    expect_error(score_evidence(fit), "`speed`.*`sigma`", class = "occam_error_improper")
  }
  expect_true(is.finite(score_evidence(update(fit, priors = alist(. ~ dnorm(0, 1))))$estimate))
  lines <- alist(y ~ dnorm(m, s), s ~ dexp(1))
  started <- fit_bayes(lines, small, start = list(m = 1))
  expect_error(score_evidence(started), "m ~ dnorm(0, 10)", fixed = TRUE, class = "occam_error_improper")
  proper <- fit_bayes(c(lines, alist(m ~ dnorm(0, 10))), small, start = list(m = 1))
  table <- compare_fits(started, proper, criteria = c("dic", "evidence"))
  expect_identical(is.na(table$evidence), table$model == "started")
  expect_null(table[["post_prob"]])
  expect_match(attr(table, "about")$notes, "`started`: The evidence needs proper priors", all = FALSE)
})

test_that("a score says which default priors it rests on", {
  withr::local_seed(1)
  notes <- function(priors) score_evidence(fit_bayes(y ~ x, small, priors = priors))$notes
  expect_match(notes(NULL), "rests on default priors, which")
  expect_match(notes(alist(x ~ dnorm(0, 1))), "default priors for `(Intercept)` and `sigma`", fixed = TRUE)
  expect_null(notes(alist(c(Intercept, x) ~ dnorm(0, 1), sigma ~ dexp(1))))
})

test_that("draws that may miss some of the posterior give a warning, and no error estimate", {
  withr::local_seed(1)
  unmixed <- rates_fit(2)
  unmixed$converged <- FALSE
  for (fit in list(unmixed, silently(coin_fit(0.05, 0.05, 20)))) {
    expect_warning(score <- score_evidence(fit), class = "occam_warning_convergence")
    expect_identical(score$mcse, NA_real_)
    expect_output(print(score), "error unknown.*may be wrong")
  }
  stuck <- rates_fit(2)
  stuck$draws <- stuck$draws[rep(1:16, each = 250), ]
  expect_error(score_evidence(stuck), "irregular", class = "occam_error_unsupported")
})
