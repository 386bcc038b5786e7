# Under the reference prior, a new row of a linear model has a t distribution.
student_deviance <- function(formula, train, test) {
  at <- predict(lm(formula, train), test, se.fit = TRUE)
  scale <- sqrt(at$se.fit^2 + at$residual.scale^2)
  unname(-2 * (dt((test[[all.vars(formula)[1]]] - at$fit) / scale, at$df, log = TRUE) - log(scale)))
}

expect_within_error <- function(score, expected) {
  expect_lt(abs(score$estimate - expected), 4 * score$mcse + 1e-3)
}

test_that("k-fold is right beside outliers, and with one row in each fold is LOO", {
  withr::local_seed(1)
  fit <- fit_bayes(brain ~ body, MASS::mammals, priors = "reference")
  score <- expect_silent(score_kfold(fit, rep_len(1:10, 62)))
  expect_within_error(score, 982.595)
  expect_lt(score$mcse, 0.2)
  expect_output(print(score), "10 folds, with a Monte Carlo error of")

  exact <- score_loo(brain ~ body, MASS::mammals, predictive = "student")
  expect_close(score_loo(fit, refit = "all")$pointwise, exact$pointwise, 1e-5)
  expect_within_error(score_loo(fit), exact$estimate)
  expect_within_error(score_kfold(fit, 62), exact$estimate)
  expect_identical(score_kfold(fit, 10)$mcse, NA_real_)
})

test_that("an outlier in a fold or in new data is scored alike by every sampler", {
  withr::local_seed(2)
  d <- transform(cars[seq(1, 50, 2), ], dist = replace(dist, c(3, 6, 20), c(400, -150, 900)))
  folds <- rep_len(1:3, 25)
  expected <- sum(vapply(1:3, function(k) {
    sum(student_deviance(dist ~ speed, d[folds != k, ], d[folds == k, ]))
  }, 0))
  lines <- alist(dist ~ dnorm(a + b * speed, exp(s)))
  fitters <- list(
    function(data) fit_bayes(dist ~ speed, data, priors = "reference"),
    function(data) fit_bayes(lines, data, start = list(a = 0, b = 0, s = 1))
  )
  for (fitter in fitters) {
    expect_within_error(score_kfold(fitter(d), folds), expected)
    expect_within_error(score_deviance(fitter(cars), d), sum(student_deviance(dist ~ speed, cars, d)))
  }
  quadratic <- quietly(fit_bayes(dist ~ speed, d, priors = "reference", posterior = "quadratic"))
  expect_within_error(score_kfold(quadratic, folds), expected)
  expect_within_error(score_loo(quadratic), score_loo(dist ~ speed, d, predictive = "student")$estimate)
})

test_that("held-out counts and groups of them match the negative binomial's closed form", {
  withr::local_seed(3)
  d <- data.frame(k = c(2, 0, 3, 1, 45, 2, 4, 30, 1, 2, 0, 3), g = gl(6, 2))
  log_evidence <- function(k) lgamma(2 + sum(k)) - (2 + sum(k)) * log(0.5 + length(k)) - sum(lfactorial(k))
  given <- function(train, test) -2 * (log_evidence(d$k[c(train, test)]) - log_evidence(d$k[train]))
  fit <- fit_bayes(alist(k ~ dpois(rate), rate ~ dgamma(2, 0.5)), d)
  folds <- rep(1:3, each = 4)
  total <- function(units) sum(vapply(units, function(rows) given(which(folds != folds[rows[1]]), rows), 0))
  expect_within_error(score_kfold(fit, folds), total(1:12))
  expect_within_error(score_kfold(fit, folds, d, groups = g), total(split(1:12, d$g)))
  by_group <- sum(vapply(split(1:12, d$g), function(rows) given((1:12)[-rows], rows), 0))
  expect_within_error(score_loo(fit, d, groups = g), by_group)
})

test_that("a row that belongs to a peak which the draws never visit is refitted", {
  m <- seq(-60, 60, 0.002)
  log_lik <- function(y) rowSums(dt(outer(m, y, "-") / 0.1, 2, log = TRUE) - log(0.1))
  log_evidence <- function(y) log(sum(exp(log_lik(y)) * dnorm(m, 0, 20)))
  y <- c(0, 0.05, -0.05, 6, 6.05)
  withr::local_seed(4)
  fit <- quietly(fit_bayes(alist(y ~ dstudent(2, m, 0.1), m ~ dnorm(0, 20)), data.frame(y)))
  expect_lt(mean(as.matrix(fit) > 3), 0.001)
  expect_within_error(score_deviance(fit, data.frame(y = 6)), -2 * (log_evidence(c(y, 6)) - log_evidence(y)))
  loo <- -2 * sum(vapply(1:5, function(i) log_evidence(y) - log_evidence(y[-i]), 0))
  expect_within_error(score_loo(fit), loo)
  expect_within_error(score_kfold(fit, 5), loo)
})

test_that("draws that can't be refitted name a new row that they do not reach", {
  draws <- as.matrix(withr::with_seed(5, fit_bayes(dist ~ speed, cars)))
  new <- data.frame(speed = 10, dist = c(30, 400))
  score <- expect_caution(
    score_deviance(dist ~ speed, newdata = new, data = cars, draws = draws), "unreached", "row 2"
  )
  expect_identical(score$mcse, NA_real_)
})

test_that("each Monte Carlo error is within a quarter of the spread over seeds", {
  outlier <- transform(small, y = replace(y, 8, 60))
  fitters <- list(
    function() fit_bayes(brain ~ mass + I(mass^2), hominins),
    function() fit_bayes(y ~ x, outlier, poisson),
    function() fit_bayes(heavy_tailed, two_clusters)
  )
  for (fitter in fitters) {
    scores <- vapply(1:120, function(seed) {
      withr::local_seed(seed)
      fit <- quietly(fitter())
      scores <- quietly(list(
        score_dic(fit), score_waic(fit), score_loo(fit), score_kfold(fit, rep_len(1:2, nobs(fit))),
        score_deviance(fit, average = TRUE)
      ))
      vapply(scores, function(score) c(score$estimate, score$mcse), c(0, 0))
    }, matrix(0, 2, 5))
    expect_lt(max(abs(rowMeans(scores[2, , ], na.rm = TRUE) / apply(scores[1, , ], 1, sd) - 1)), 0.25)
    expect_lt(mean(is.na(scores[2, , ])), 0.05)
  }
})
