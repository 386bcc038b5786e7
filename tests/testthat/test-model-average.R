test_that("a comparison predicts the weighted mean of its models' means", {
  withr::local_seed(1)
  fits <- list(
    line = lm(mpg ~ wt, mtcars), gamma = glm(mpg ~ hp, Gamma, mtcars[32:1, ]),
    ridge = fit_ridge(mpg ~ ., mtcars, 5), bayes = fit_bayes(mpg ~ wt + hp, mtcars)
  )
  compared <- compare_fits(fits)
  each <- vapply(fits[compared$model], predict, mtcars$mpg, mtcars, type = "response")
  expect_close(predict(compared, mtcars), each %*% compared$weight, 1e-7)
  expect_equal(predict(compared), predict(compared, mtcars))
  expect_refusal(predict(quietly(compare_fits(y ~ x, log(y) ~ x, data = small))), "unsupported")
  expect_refusal(predict(compare_fits(score_aic(y ~ x, small))), "unsupported")
})

test_that("stacking reaches the optimum, and so is at least as good as loo's", {
  skip_if_not_installed("loo")
  allow_partial_matching()
  formulas <- list(
    mpg ~ wt,
    mpg ~ hp,
    mpg ~ qsec + am,
    mpg ~ wt + qsec,
    mpg ~ 1,
    mpg ~ factor(cyl),
    mpg ~ wt
  )
  names(formulas) <- letters[1:7]
  compared <- compare_fits(formulas, data = mtcars, stacking = TRUE)
  densities <- exp(
    -vapply(formulas[compared$model], function(f) score_loo(f, mtcars)$pointwise, mtcars$mpg) / 2
  )
  log_score <- function(weights) sum(log(densities %*% weights))
  expect_gte(
    log_score(compared$weight),
    log_score(as.numeric(loo::stacking_weights(log(densities)))) - 1e-8
  )
  # At the optimum no model's mean density, relative to the mixture's, is over 1.
  expect_lt(max(colMeans(densities / drop(densities %*% compared$weight))), 1 + 1e-7)
  expect_close(sum(compared$weight), 1)

  saturated <- quietly(compare_fits(
    lapply(c(0, 1, 5, 6), raw_polynomial), data = hominins, stacking = TRUE
  ))
  expect_identical(saturated$weight[3:4], c(0, 0))
  expect_refusal(compare_fits(formulas, data = mtcars, by = "aic", stacking = TRUE), "argument")
})

test_that("stacking many models meets the conditions of the optimum, and equal models share", {
  withr::local_seed(1)
  y <- c(rt(199, 3), 300)
  deviances <- replicate(1500, -2 * dnorm(y, rnorm(1), exp(rnorm(1, sd = 1.5)), log = TRUE))
  deviances <- cbind(deviances, deviances)
  weights <- stacking_weights(apply(deviances, 2, function(column) list(pointwise = column)))
  densities <- exp(-(deviances - apply(deviances, 1, min)) / 2)
  gains <- colMeans(densities / drop(densities %*% weights))
  expect_lt(max(gains), 1 + 1e-6)
  expect_close(gains[weights > 1e-5], rep(1, sum(weights > 1e-5)), 1e-6)
  expect_close(c(sum(weights), weights[1:1500]), c(1, weights[1501:3000]))
})
