test_that("k-fold equals brute-force refits for every family and link", {
  for (family in all_families()) {
    for (n in c(90, 700)) {
      d <- with_response(mixed_data(n, 7), family)
      folds <- seq_len(n) %% 3
      x <- model.matrix(~ b + s, d)
      theirs <- matrix(0, n, 2)
      for (k in 0:2) {
        theirs[folds == k, ] <- held_out_by_refit(which(folds == k), x, d$y, family, d$w, d$off)
      }
      # The aliased column changes nothing.
      ours <- score_kfold(y ~ b + s + I(2 * b), folds, d, family, weights = w, offset = off)
      expect_close(ours$pointwise, theirs[, 1], info = paste(family$family, family$link))
      expect_close(c(ours$squared_error, ours$mse), sum(theirs[, 2]) / c(1, sum(d$w)))
    }
  }
  expect_close(score_kfold(mpg ~ wt, 32, mtcars)$estimate, score_loo(mpg ~ wt, mtcars)$estimate)
})

test_that("a validation set is the fit of the other rows, with its error rate", {
  test <- seq_len(32) %% 3 == 0
  trained <- glm(vs ~ mpg, binomial, mtcars[!test, ])
  expected <- score_deviance(trained, mtcars[test, ])
  for (folds in list(test, ifelse(test, "test", NA))) {
    score <- score_kfold(glm(vs ~ mpg, binomial, mtcars), folds)
    expect_close(score[c("pointwise", "n")], expected[c("pointwise", "n")], 1e-7)
  }
  expect_close(score$error_rate, mean((predict(trained, mtcars[test, ]) > 0) != mtcars$vs[test]))
  compared <- quietly(compare_fits(
    lm(mpg ~ wt, mtcars), logged = lm(log(mpg) ~ wt, mtcars[32:1, ]), folds = test
  ))
  logged <- score_deviance(lm(log(mpg) ~ wt, mtcars[!test, ]), mtcars[test, ])
  expect_close(compared$kfold[compared$model == "logged"], logged$estimate + 2 * sum(log(mtcars$mpg[test])))
})

test_that("folds are even, stratified, grouped and repeated as asked", {
  withr::local_seed(1)
  d <- with_value(ChickWeight, "weight", 3, NA)
  used <- d[-3, ]
  repeated <- score_kfold(weight ~ Time, 7, d, repeats = 3, strata = Diet)
  expect_lte(max(apply(table(repeated$folds[, 2], used$Diet), 2, function(x) diff(range(x)))), 1)
  single <- apply(repeated$folds, 2, function(folds) score_kfold(weight ~ Time, folds, d)$estimate)
  expect_close(c(repeated$estimate, repeated$mcse), c(mean(single), sd(single) / sqrt(3)))

  by_chick <- score_kfold(lm(weight ~ Time, d), groups = Chick)
  expect_close(by_chick$estimate, score_kfold(weight ~ Time, d$Chick, d)$estimate)
  five <- score_kfold(fit_ml(weight ~ Time, d), 5, groups = "Chick")$folds
  expect_identical(as.vector(colSums(table(used$Chick, five) > 0)), rep(10, 5))

  expect_refusal(score_kfold(y ~ x, 9, small), "folds", "8 rows")
  expect_refusal(score_kfold(y ~ x, 1, small), "argument")
  expect_refusal(score_kfold(y ~ x, 1:3, small), "folds")
  expect_refusal(score_kfold(y ~ x, rep(1, 8), small), "folds")
  expect_refusal(score_kfold(y ~ x, 1:8, small, repeats = 2), "argument")
})

test_that("a level that a fold has not seen can't be predicted, and is named", {
  d <- transform(small, f = c("a", "a", "a", "b", "b", "b", "b", "c"))
  for (family in list(gaussian(), poisson())) {
    score <- expect_caution(score_kfold(y ~ f, 1:8 %% 2, d, family), "inestimable", "row 8.*`f` = \"c\"")
    expect_identical(is.na(score$pointwise), 1:8 == 8)
  }
})

test_that("a comparison gives every model the same folds", {
  withr::local_seed(1)
  compared <- compare_fits(
    a = lm(mpg ~ wt, mtcars), b = fit_ml(mpg ~ wt, mtcars[32:1, ]), folds = 4, repeats = 2
  )
  expect_close(c(compared$delta, compared$se_delta), double(4))
  expect_refusal(compare_fits(score_kfold(mpg ~ wt, mtcars), score_kfold(mpg ~ hp, mtcars)), "folds")
  expect_snapshot(score_kfold(vs ~ mpg, 1:32 %% 4, mtcars, binomial))
})

test_that("a Bayesian fit's folds score its posterior predictive density", {
  withr::local_seed(1)
  folds <- 1:50 %% 5
  expected <- double(50)
  for (k in 0:4) {
    at <- predict(lm(dist ~ speed, cars[folds != k, ]), cars[folds == k, ], se.fit = TRUE)
    scale <- sqrt(at$se.fit^2 + at$residual.scale^2)
    expected[folds == k] <- -2 *
      (dt((cars$dist[folds == k] - at$fit) / scale, at$df, log = TRUE) - log(scale))
  }
  tape <- fit_bayes(
    alist(dist ~ dnorm(a + b * speed, exp(s))), cars, start = list(a = 0, b = 0, s = 1), draws = 20000
  )
  for (fit in list(fit_bayes(dist ~ speed, cars, priors = "reference", draws = 20000), tape)) {
    score <- score_kfold(fit, folds)
    expect_close(score$pointwise, expected, 0.003)
    expect_close(score$mse, score_kfold(dist ~ speed, folds, cars)$mse, 0.01)
  }
})

test_that("the same bits come from any number of threads", {
  d <- with_response(mixed_data(20000, 1), binomial())
  run <- function(threads) {
    withr::with_options(list(occam.threads = threads), withr::with_seed(1, list(
      score_kfold(y ~ a * f, d)$pointwise, score_kfold(y ~ a * f, d, binomial)$pointwise,
      fit_ridge(y ~ a * f, d)$path, compare_subsets(y ~ (a + b + i + l + s)^2, d)$inclusion
    )))
  }
  expect_identical(run(1), run(2))
})

test_that("labels follow rows that were sorted after the fit, or are refused", {
  chicks <- as.data.frame(ChickWeight)
  fits <- list(lm(weight ~ Time, chicks), fit_ml(weight ~ Time, chicks))
  chicks <- chicks[order(chicks$Time), ]
  for (fit in fits) expect_digits(score_kfold(fit, groups = Chick)$estimate, "5913.141")
  rownames(chicks) <- NULL
  expect_refusal(score_kfold(fits[[1]], groups = Chick), "changed_data")
  expect_refusal(score_kfold(fits[[2]], data = chicks, groups = Chick), "changed_data")
  expect_refusal(compare_fits(fits[[1]], groups = Chick), "changed_data")
})

test_that("folds may name a column, which does not mask a variable", {
  d <- transform(mtcars, k = rep(1:4, 8), fold = rep(1:4, 8))
  expected <- score_kfold(mpg ~ wt, d$fold, d)$estimate
  expect_identical(score_kfold(mpg ~ wt, fold, d)$estimate, expected)
  expect_identical(score_kfold(mpg ~ wt, "fold", d)$estimate, expected)
  k <- 5
  expect_identical(max(score_kfold(mpg ~ wt, k, d)$folds), 5L)
  expect_identical(max(score_kfold(mpg ~ wt, d, 5)$folds), 5L)
})
