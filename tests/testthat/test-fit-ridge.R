test_that("the course's ridge values hold to every digit", {
  quartic <- function(...) fit_ridge(raw_polynomial(4), hominins, ...)
  expect_digits(
    coef(quartic(1)),
    c("67.25187207", "9.751406641", ".07235780223", "4.874209074e-4", "-1.289110480e-6")
  )
  expect_digits(
    coef(quartic(0.1)),
    c("-647.5503338", "28.68874274", ".1719337364", "-2.246796150e-4", "-5.212597502e-5")
  )
  expect_digits(score_loo(quartic(0.1))$squared_error, "755403.87")
  expect_digits(
    coef(quartic(0.1, scale = FALSE, penalise_intercept = TRUE)),
    c("28.84935116", "294.0069002", "-19.46834146", ".4392347092", "-.003205507375")
  )
  expect_digits(coef(fit_ridge(y ~ x + z, small, 0)), c("-2.718354", "2.683544", "-.3164557"))
  expect_close(score_aic(fit_ridge(y ~ x + z, small, 0))$estimate, AIC(lm(y ~ x + z, small)))
})

test_that("the path agrees with lm.ridge() and with the hat matrix", {
  skip_if_not_installed("MASS")
  allow_partial_matching()
  lambdas <- c(0, 0.01, 1, 100)
  for (formula in list(Employed ~ ., Employed ~ 0 + GNP + Unemployed)) {
    expect_close(
      fit_ridge(formula, longley, lambdas)$path$coefficients,
      coef(MASS::lm.ridge(formula, longley, lambda = lambdas))
    )
  }
  x <- model.matrix(mpg ~ ., mtcars)
  hat <- x %*% solve(crossprod(x) + diag(3 * column_scales(x)^2), t(x))
  fit <- fit_ridge(mpg ~ ., mtcars, 3)
  expect_close(c(fit$df, fit$path$gcv), c(sum(diag(hat)), 32 * deviance(fit) / (32 - sum(diag(hat)))^2))
  expect_close(predict(fit, mtcars), hat %*% mtcars$mpg)
  expect_close(score_aic(fit)$penalty, 2 * (fit$df + 1))
  expect_refusal(vcov(fit), "unsupported")
  expect_refusal(predict(fit, interval = "confidence"), "unsupported")
  expect_refusal(fit_ridge(mpg ~ ., mtcars, -1), "argument")
})

test_that("a penalised GLM zeroes its penalised gradient, and its LOO equals refits", {
  for (family in list(binomial(), poisson(), Gamma("log"))) {
    d <- with_response(mixed_data(40, 2), family)
    fit <- fit_ridge(y ~ a + f, d, 3, family, scale = FALSE)
    x <- model.matrix(~ a + f, d)
    eta <- drop(x %*% coef(fit))
    gradient <- crossprod(x, (d$y - fitted(fit)) * family$mu.eta(eta) / family$variance(fitted(fit)))
    expect_close(gradient, 3 * c(0, coef(fit)[-1]))
    refit <- function(i) {
      score_deviance(fit_ridge(y ~ a + f, d[-i, ], 3, family, scale = FALSE), d[i, ])$estimate
    }
    expect_close(score_loo(fit)$pointwise, vapply(1:40, refit, 0))
  }
  withr::local_seed(1)
  x <- matrix(rnorm(20 * 50), 20)
  wide <- expect_silent(fit_ridge(x[, 1] > 0 ~ x, lambda = 5, family = binomial, scale = FALSE))
  expect_close(crossprod(x, residuals(wide, "response")), 5 * coef(wide)[-1])
  expect_true(fit_ridge(y > 6 ~ x, small, family = binomial)$converged)
})

test_that("lambda is chosen by LOO, and chosen again whenever rows are left out", {
  lambdas <- 10^(-2:3)
  fit <- fit_ridge(mpg ~ ., mtcars, lambdas)
  x <- model.matrix(mpg ~ ., mtcars)
  scales <- column_scales(x)
  choose <- function(rows) {
    lambdas[which.min(vapply(
      lambdas, function(l) sum(ridge_loo_by_refits(x[rows, ], mtcars$mpg[rows], l, scales)), 0
    ))]
  }
  expect_identical(fit$lambda, choose(1:32))
  nested <- function(test) ridge_held_out(test, x, mtcars$mpg, choose(-test), scales)
  expect_close(score_loo(fit)$pointwise, vapply(1:32, nested, 0))
  expect_close(score_kfold(fit, gl(4, 8))$pointwise, unlist(lapply(split(1:32, gl(4, 8)), nested)))

  default <- fit_ridge(mpg ~ ., mtcars)
  expect_close(range(default$path$df), c(1, 11), 0.01)
  expect_output(print(compare_fits(default, lm(mpg ~ wt, mtcars))), "ranked by LOO")
  expect_snapshot(default)
})

test_that("a spectrum with repeated, tiny and zero values gives the closed form", {
  withr::local_seed(1)
  for (values in list(rep(1, 70), 10^seq(0, -6, length.out = 70), rep(c(3, 1, 0), c(30, 30, 10)))) {
    basis <- function(rows) qr.Q(qr(matrix(rnorm(rows * 70), rows)))
    d <- list(x = basis(300) %*% (values * basis(70)), y = rnorm(300))
    path <- fit_ridge(y ~ 0 + x, d, c(1e-8, 1), scale = FALSE)$path
    expect_close(path$df, c(sum(values^2 / (values^2 + 1e-8)), sum(values^2 / (values^2 + 1))))
    expect_close(path$coefficients[2, ], drop(solve(crossprod(d$x) + diag(70), crossprod(d$x, d$y))))
  }
})

test_that("a lambda at the end of its grid is pointed out", {
  expect_output(print(fit_ridge(mpg ~ ., mtcars, c(0.01, 0.1))), "largest lambda tried")
})

test_that("unscaled columns too unlike to share a decomposition are refused", {
  expect_refusal(fit_ridge(mpg ~ wt + I(hp * 1e13), mtcars, 1, scale = FALSE), "magnitude", "wt")
})

test_that("ill-conditioned designs, wide and tall, agree with an SVD", {
  withr::local_seed(1)
  lambda <- 1e-12
  for (shape in list(c(20, 60), c(20, 19), c(60, 20))) {
    n <- shape[1]
    x <- 1 / (outer(1:n, 1:shape[2], `+`) - 1)
    y <- rnorm(n)
    scales <- column_scales(cbind(1, x))[-1]
    centring <- qr.Q(qr(rep(1, n)), complete = TRUE)[, -1]
    parts <- svd(crossprod(centring, t(t(x) / scales)), nu = n - 1)
    u <- centring %*% parts$u
    shrinkage <- lambda / (c(parts$d, double(n - 1 - length(parts$d)))^2 + lambda)
    errors <- drop(u %*% (shrinkage * crossprod(u, y)))
    slopes <- parts$v %*% (parts$d / (parts$d^2 + lambda) * crossprod(u, y)[seq_along(parts$d)]) / scales

    fit <- fit_ridge(y ~ x, lambda = lambda)
    expect_close(fitted(fit), y - errors, 1e-7)
    expect_close(coef(fit)[-1], drop(slopes), 1e-4)
    expect_close(fit$df, n - sum(shrinkage))
    refits <- ridge_loo_by_refits(cbind(1, x), y, lambda, c(0, scales))
    expect_close(score_loo(fit)$pointwise / refits, rep(1, n), 1e-5)
  }
})

test_that("with no penalty, a row that only its own column predicts has no LOO", {
  d <- data.frame(year = 1991:2010, y = sin(1:20), own = 1:20 == 7)
  fit <- fit_ridge(y ~ year + I(year^2) + I(year^3) + own, d, 0)
  expect_identical(which(is.na(quietly(score_loo(fit))$pointwise)), 7L)
})

test_that("the search goes on while an end of the grid wins, in every fold too", {
  withr::local_seed(1)
  d <- data.frame(x = I(matrix(rnorm(300), 60)), year = 1961:2020)
  signal <- drop(d$x %*% 1:5)
  cases <- list(
    list(y ~ x, gaussian(), signal + rnorm(60, sd = 0.01)),
    list(y ~ x, gaussian(), signal + rnorm(60, sd = 1e-7)),
    list(y ~ year + I(year^2) + I(year^3), gaussian(), (d$year - 1990)^3 / 100 + rnorm(60)),
    list(y ~ x, poisson(), rpois(60, exp(12 + signal / 5))),
    list(y ~ x, Gamma("log"), rgamma(60, 1e5, 1e5 / exp(signal / 5)))
  )
  for (case in cases) {
    d$y <- case[[3]]
    tuned <- fit_ridge(case[[1]], d, family = case[[2]])
    plain <- fit_ml(case[[1]], d, case[[2]])
    expect_lt(min(tuned$path$loo), score_loo(plain)$estimate + 0.01)
    expect_lt(score_loo(tuned)$estimate, score_loo(plain)$estimate + 2)
    expect_lt(score_kfold(tuned, 1:60 %% 5)$estimate, score_kfold(plain, 1:60 %% 5)$estimate + 2)
  }

  # One gross error keeps the whole fit's lambda high, and the fold without it must search far below.
  d$y <- signal + rnorm(60, sd = 1e-4) + 30 * (1:60 == 1)
  held <- 1:60 <= 10
  expect_close(
    score_kfold(fit_ridge(y ~ x, d), held)$pointwise[-1], score_kfold(y ~ x, held, d)$pointwise[-1], 0.01
  )
})

test_that("where no predictor helps, the search ends at the intercept's LOO", {
  withr::local_seed(1)
  x <- matrix(rnorm(200), 20)
  y <- residuals(lm(rcauchy(20) ~ x))
  fit <- fit_ridge(y ~ x)
  expect_lt(min(fit$path$loo), score_loo(y ~ 1)$estimate + 0.002)
  expect_output(print(fit), "next to no model")
  expect_identical(fit_ridge(y ~ x, lambda = c(1, 2))$path$lambda, c(1, 2))
})
