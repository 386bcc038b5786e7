needs("future.apply", "lme4", "mgcv", "MASS")

other_fits <- function() {
  power <- 1 # nolint: object_usage. The formula uses it.
  list(
    nls(mpg ~ a + b / wt^power, mtcars, list(a = 1, b = 10), weights = gear), # nolint: object_usage.
    mgcv::gam(mpg ~ s(wt, k = 4), data = mtcars),
    MASS::glm.nb(breaks ~ tension, warpbreaks),
    lme4::lmer(Reaction ~ Days + (1 | Subject), lme4::sleepstudy)
  )
}

own_functions <- function() {
  score_kfold(
    cars,
    1:50 %% 5,
    fit = function(train) lm(dist ~ speed, train),
    log_lik = function(model, test) {
      dnorm(test$dist, predict(model, test), sqrt(mean(resid(model)^2)), log = TRUE)
    }
  )
}

test_that("other packages' fits are refitted and scored by their own densities", {
  fits <- other_fits()
  test <- 1:54 %% 3 == 0
  trained <- MASS::glm.nb(breaks ~ tension, warpbreaks[!test, ])
  means <- predict(trained, warpbreaks[test, ], "response")
  expect_close(
    score_kfold(fits[[3]], test)$pointwise,
    -2 * dnbinom(warpbreaks$breaks[test], trained$theta, mu = means, log = TRUE), 1e-6
  )

  folds <- 1:32 %% 4
  expected <- score_kfold(mpg ~ I(1 / wt), folds, mtcars, weights = gear)
  expect_close(score_kfold(fits[[1]], folds)[c("pointwise", "mse")], expected[c("pointwise", "mse")], 1e-6)
  straight <- mgcv::gam(mpg ~ wt, data = mtcars)
  expect_close(score_kfold(straight, folds)$pointwise, score_kfold(mpg ~ wt, folds, mtcars)$pointwise)
  expect_close(own_functions()$pointwise, score_kfold(dist ~ speed, 1:50 %% 5, cars)$pointwise)
})

test_that("a mixed model predicts a row from its group's training rows, or from none", {
  d <- lme4::sleepstudy
  test <- d$Days == 4 | d$Subject == "308"
  trained <- lme4::lmer(Reaction ~ Days + (1 | Subject), d[!test, ], REML = FALSE)
  between <- lme4::VarCorr(trained)$Subject[1]
  seen <- ifelse(d$Subject[test] == "308", 0, 9)
  variance <- sigma(trained)^2 + 1 / (1 / between + seen / sigma(trained)^2)
  expected <- dnorm(
    d$Reaction[test], predict(trained, d[test, ], allow.new.levels = TRUE), sqrt(variance), TRUE
  )
  expect_close(quietly(score_kfold(other_fits()[[4]], test))$pointwise, -2 * expected, 1e-6)
})

test_that("two workers give what one process gives", {
  skip_on_cran()
  run <- function() {
    withr::local_seed(1)
    c(
      lapply(other_fits(), function(fit) quietly(score_kfold(fit, 3))$pointwise),
      list(own_functions()$pointwise)
    )
  }
  expected <- run()
  before <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(before))
  expect_equal(run(), expected, tolerance = 1e-10)
  workers <- score_kfold(
    cars, 4, fit = function(train) Sys.getpid(), log_lik = function(model, test) rep(model, nrow(test))
  )
  expect_length(setdiff(workers$pointwise / -2, Sys.getpid()), 2)
})

test_that("refits that go wrong are named", {
  d <- warpbreaks
  fit <- MASS::glm.nb(breaks ~ tension, d)
  expect_caution(score_kfold(fit, d$tension == "H"), "inestimable", "rows 19")
  d$breaks <- rev(d$breaks)
  expect_refusal(score_kfold(fit), "changed_data")
  expect_refusal(score_kfold(cars, fit = function(train) stop("no"), log_lik = identity), "refit", "Fold 1")
  expect_refusal(score_kfold(cars, fit = identity, log_lik = function(model, test) 0), "refit")
})

test_that("refits split outside weights, and leave out levels that a formula makes", {
  skip_if_not_installed("mgcv")
  skip_if_not_installed("future.apply")
  allow_partial_matching()
  folds <- rep(1:4, 8)
  weighted <- mgcv::gam(mpg ~ wt, data = mtcars, weights = mtcars$hp)
  expect_close(score_kfold(weighted, folds)$mse, score_kfold(lm(mpg ~ wt, mtcars, weights = hp), folds)$mse)
  rare <- quietly(score_kfold(mgcv::gam(mpg ~ wt + factor(carb), data = mtcars), folds))
  expect_identical(which(is.na(unname(rare$pointwise))), which(mtcars$carb > 4))
})
