by_refits <- function(splits, data = cars) {
  unlist(lapply(splits, function(split) {
    score_deviance(fit_ml(dist ~ speed, data[split$train, ]), data[split$test, ])$pointwise
  }))
}

test_that("explicit splits give rolling-origin and blocked validation", {
  rolling <- lapply(40:49, function(i) list(train = (i - 20):i, test = i + 1))
  expect_close(score_kfold(dist ~ speed, rolling, cars)$pointwise, by_refits(rolling))
  blocked <- lapply(c(10, 30), function(i) list(train = setdiff(1:50, i + -2:7), test = i + 0:5))
  expect_close(score_kfold(lm(dist ~ speed, cars), blocked)$pointwise, by_refits(blocked))
  expect_snapshot(score_kfold(dist ~ speed, cars, rolling))

  twice <- list(list(train = c(1:20, 1:5), test = 30:31), list(train = 1:25, test = 31))
  each <- by_refits(twice)
  expect_close(score_kfold(dist ~ speed, twice, cars)$pointwise, c(each[1], mean(each[2:3])))
})

test_that("row numbers are those of the data, for every kind of model and any order", {
  needs("future.apply")
  d <- with_value(cars, "speed", c(3, 45), NA)
  splits <- list(list(train = 1:30, test = 41:50), list(train = 11:40, test = 1:4))
  expected <- sum(by_refits(splits, d))
  table <- quietly(compare_fits(
    lm(dist ~ speed, d), lm(I(2 * dist) ~ speed, d[50:1, ]), nls(dist ~ a + b * speed, d, list(a = 1, b = 1)),
    fit_ridge(dist ~ speed, d, 0), folds = splits
  ))
  expect_close(table$kfold, rep(expected, 4), 1e-6)
  expect_close(table$se_delta, double(4), 1e-4)
  withr::local_seed(1)
  expect_length(score_kfold(fit_bayes(dist ~ speed, d), splits)$pointwise, 12)
})

test_that("rsample's sets are read", {
  needs("rsample")
  withr::local_seed(1)
  as_list <- function(set) {
    lapply(set$splits, function(split) {
      list(train = as.integer(split), test = as.integer(split, "assessment"))
    })
  }
  sets <- list(rsample::vfold_cv(cars, 5), rsample::rolling_origin(cars, 40), rsample::mc_cv(cars, times = 1))
  for (set in sets) expect_close(score_kfold(dist ~ speed, set, cars)$estimate, sum(by_refits(as_list(set))))

  chicks <- rsample::group_vfold_cv(as.data.frame(ChickWeight), Chick)
  table <- compare_fits(
    weight ~ Time, weight ~ Time + Diet, data = ChickWeight, folds = chicks, groups = Chick
  )
  expect_digits(table$se_delta[2], "46.0089")
  expect_refusal(
    score_kfold(dist ~ speed, rsample::vfold_cv(data.frame(cars[50:1, ], row.names = NULL) + 1), cars),
    "changed_data"
  )
})

test_that("splits that can't be meant are refused", {
  bad <- list(list(train = 1:10, test = 10:12), list(train = 1:10), list(train = 1:10, test = 51), 1:10)
  for (split in bad) expect_refusal(score_kfold(dist ~ speed, list(split), cars), "folds", "Split 1")
  split <- list(list(train = 1:10, test = 11:12))
  expect_refusal(score_kfold(dist ~ speed, split, cars, groups = speed), "folds", "split a group")
  other <- list(list(train = 1:9, test = 11:12))
  expect_refusal(
    compare_fits(score_kfold(dist ~ speed, split, cars), score_kfold(dist ~ 1, other, cars)), "folds"
  )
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

test_that("folds may name a column, which does not mask a variable", {
  d <- transform(mtcars, k = rep(1:4, 8), fold = rep(1:4, 8))
  expected <- score_kfold(mpg ~ wt, d$fold, d)$estimate
  expect_identical(score_kfold(mpg ~ wt, fold, d)$estimate, expected)
  expect_identical(score_kfold(mpg ~ wt, "fold", d)$estimate, expected)
  k <- 5
  expect_identical(max(score_kfold(mpg ~ wt, k, d)$folds), 5L)
  expect_identical(max(score_kfold(mpg ~ wt, d, 5)$folds), 5L)
})
