needs("nnet", "MASS", "future.apply")

test_that("categories get their probabilities, in any order of levels", {
  d <- adapter_data()
  fit <- nnet::multinom(rating ~ x, d, w, trace = FALSE)
  expect_close(score_deviance(fit, d)$pointwise, -2 * d$w * log(fitted(fit)[cbind(1:120, d$rating)]))
  reversed <- nnet::multinom(factor(paste(rating)) ~ x, d, w, trace = FALSE)
  ordinal <- MASS::polr(rating ~ x, d, w)
  table <- compare_fits(
    fit, reversed, ordinal, criteria = c("aic", "kfold"), by = "aic", folds = rep(1:3, 40)
  )
  expect_close(table$aic, sort(c(AIC(fit), AIC(fit), AIC(ordinal))), 1e-6)
  expect_close(table$kfold[table$model == "fit"], table$kfold[table$model == "reversed"], 1e-5)
})

test_that("two categories tie with glm(), and what is not a maximum has no score", {
  table <- compare_fits(nnet::multinom(am ~ wt, mtcars, trace = FALSE), glm(am ~ wt, binomial, mtcars))
  expect_close(c(table$delta, table$se_delta), double(4), 0.01)
  expect_refusal(
    score_aic(nnet::multinom(am ~ wt, mtcars, decay = 5, trace = FALSE)), "no_likelihood", "decay"
  )
  expect_caution(
    score_aic(nnet::multinom(gear ~ wt, mtcars, maxit = 2, trace = FALSE)), "convergence", "maxit"
  )
})
