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
