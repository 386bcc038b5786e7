test_that("ridge LOO equals refits: weighted, collinear, with an outlier, and with more columns than rows", {
  withr::local_seed(1)
  for (case in c("plain", "collinear", "outlier", "wide", "lone level")) {
    x <- matrix(rnorm(30 * if (case == "wide") 80 else 5, 50), 30)
    if (case == "collinear") {
      x <- cbind(x, x[, 1] + x[, 2], x[, 3] + 1e-7 * rnorm(30))
    }
    if (case == "lone level") {
      x <- cbind(x, 1:30 == 7)
    }
    y <- x[, 1] + rnorm(30) + (case == "outlier") * 1e8 * (1:30 == 4)
    w <- runif(30, 0.5, 2)
    columns <- cbind(1, x)
    scales <- column_scales(columns, w)
    lambdas <- c(1e-4, 2, 500)
    path <- fit_ridge(y ~ x, lambda = lambdas, weights = w)$path
    expected <- vapply(lambdas, function(lambda) ridge_loo_by_refits(columns, y, lambda, scales, w), y)
    expect_close(path$loo / colSums(expected), rep(1, 3), 1e-7, case)
    expect_close(path$coefficients[2, ], ridge_by_stacking(columns, y, 2, scales, w), info = case)
    fit <- fit_ridge(y ~ x, lambda = 2, weights = w)
    expect_close(coef(fit), path$coefficients[2, ], info = case)
    expect_close(score_loo(fit)$pointwise / expected[, 2], rep(1, 30), info = case)
    expect_close(
      score_kfold(fit, 1:30 %% 3)$pointwise[1:10 * 3], ridge_held_out(1:10 * 3, columns, y, 2, scales, w),
      info = case
    )
  }
})

test_that("with many rows, each is still scored at a lambda that it did not choose", {
  # Too many to tune for each row, and for a GLM to refit each.
  rows <- 9000
  for (family in list(gaussian(), poisson())) {
    withr::local_seed(1)
    d <- data.frame(x = I(matrix(rnorm(rows * 12), rows)))
    d$y <- rpois(rows, exp(d$x %*% rnorm(12, sd = 0.1)))
    ridge <- function(data, lambda) fit_ridge(y ~ x, data, lambda, family, scale = FALSE)
    grid <- if (family$family == "gaussian") 10^seq(0, 3, length.out = 100) else 10 * 5:16
    tuned <- ridge(d, grid)
    score <- expect_silent(score_loo(tuned))
    tenths <- even_tenths(rows)
    for (own in list(tenths == 2, tenths == 7)) {
      expected <- score_loo(ridge(d, ridge(d[!own, ], grid)$lambda))
      expect_close(score$pointwise[own], expected$pointwise[own])
    }
    expect_gt(score$estimate, min(tuned$path$loo))
    expect_close(score$squared_error, min(tuned$path$squared_error), 0.02)
  }
  expect_output(print(compare_fits(tuned, glm(y ~ 1, poisson, d))), "ranked by LOO")
})
