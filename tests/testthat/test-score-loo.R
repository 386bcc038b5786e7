test_that("LOO equals brute-force refits for every family and link", {
  for (family in all_families()) {
    d <- with_response(mixed_data(60, 7), family)
    for (weighted in c(FALSE, TRUE)) {
      ours <- score_loo(y ~ b + s, d, family, weights = w^weighted, offset = off * weighted)
      theirs <- loo_by_refits(y ~ b + s, d, family, d$w^weighted, d$off * weighted)
      expect_close(ours$pointwise, theirs$deviance, info = paste(family$family, family$link))
      expect_close(ours$squared_error, sum(theirs$squared_error))
      expect_close(ours$se, sd(theirs$deviance) * sqrt(60))
    }
  }
})

test_that("binomial counts are left out a row at a time", {
  d <- transform(esoph, trials = ncases + ncontrols, share = ncases / (ncases + ncontrols))
  expected <- loo_by_refits(share ~ alcgp, d, binomial(), d$trials)$deviance
  expect_close(score_loo(glm(cbind(ncases, ncontrols) ~ alcgp, binomial, d))$pointwise, expected)
})

test_that("Student-t predictions equal those of predict.lm()", {
  d <- with_value(transform(small, w = z + 1), "x", 8, 1e4)
  expected <- vapply(1:8, function(i) {
    fit <- predict(lm(y ~ x, d[-i, ], weights = w), d[i, ], se.fit = TRUE)
    scale <- sqrt(fit$se.fit^2 + fit$residual.scale^2 / d$w[i])
    -2 * (dt((d$y[i] - fit$fit) / scale, fit$df, log = TRUE) - log(scale))
  }, 0)
  expect_close(score_loo(y ~ x, d, predictive = "student", weights = w)$pointwise, expected)
  expect_refusal(score_loo(y ~ x, d, poisson, predictive = "student"), "argument")
})

test_that("the published values hold", {
  expect_digits(score_loo(brain ~ mass, hominins)$squared_error, "604330.6536")
  loo <- vapply(howell_formulas, function(formula) score_loo(formula, howell_adults())$estimate, 0)
  expect_digits(loo, c("2148.442150", "2150.044162", "2150.288377"))
})

test_that("gross outliers lose no digits", {
  for (d in list(with_value(small, "y", 3, 1e8), with_value(small, "x", 3, 1e9))) {
    score <- score_loo(y ~ x, d)
    expect_close(score$pointwise / loo_by_refits(y ~ x, d)$deviance, rep(1, 8))
    expect_identical(score$refitted, 3L)
  }
})

test_that("rows of weight 0 and aliased columns change nothing", {
  for (family in list(gaussian(), poisson())) {
    expect_close(
      score_loo(y ~ x + I(2 * x), small, family, weights = c(0, rep(1, 7)))$pointwise,
      score_loo(y ~ x, small[-1, ], family)$pointwise
    )
  }
})

test_that("a level seen once can't be predicted, and is named", {
  for (lone in c("c", "0")) {
    d <- transform(small, f = c("a", "a", "a", "b", "b", "b", "b", lone))
    for (family in list(gaussian(), poisson(), Gamma("log"))) {
      pattern <- paste0("row 8.*`f` = \"", lone)
      score <- expect_caution(score_loo(y ~ x + f, d, family), "inestimable", pattern)
      expect_identical(c(score$estimate, score$pointwise[8]), c(NA_real_, NA_real_))
      expect_close(score$pointwise[1:7], loo_by_refits(y ~ x + f, d, family, rows = 1:7)$deviance)
    }
  }
})

test_that("a row whose absence separates the others is impossible", {
  d <- data.frame(x = 1:9, y = c(0, 0, 0, 0, 1, 1, 1, 1, 0))
  score <- expect_caution(score_loo(y ~ x, d, binomial), "separation", "row 9")
  expect_identical(score$pointwise[9], Inf)
  expect_close(score$pointwise[1:8], loo_by_refits(y ~ x, d, binomial(), rows = 1:8)$deviance)
})

test_that("a level of all zeros is predicted perfectly, and leaves the other rows alone", {
  d <- with_response(mixed_data(90, 3), binomial())
  d$y[d$f == "r"] <- 0
  score <- quietly(score_loo(y ~ a + f, d, binomial))
  others <- loo_by_refits(y ~ a + f, droplevels(d[d$f != "r", ]), binomial())$deviance
  expect_close(score$pointwise[d$f != "r"], others, 1e-7)
  expect_lt(max(score$pointwise[d$f == "r"]), 1e-6)
})

test_that("Newton steps come within 0.01 of refits, at a fifth of the size where they take over", {
  for (family in list(binomial(), binomial("probit"), poisson(), Gamma("log"), gaussian("log"))) {
    d <- with_response(mixed_data(1800, 4), family)
    d$a[1:2] <- c(30, -12)
    d$s[3:14] <- "rare"
    fit <- fit_ml(y ~ a + b + f + s, d, family)
    exact <- score_loo(fit)
    newton <- score_loo(fit, refit = "doubtful")
    expect_identical(c(exact$method, newton$method), c("refits", "newton"))
    expect_true(all(c(1, 3) %in% newton$refitted) && length(newton$refitted) < 40)
    expect_lt(abs(newton$estimate - exact$estimate), 0.01)
    expect_lt(max(abs(newton$pointwise - exact$pointwise)), 0.005)
  }
})

test_that("large GLMs take Newton steps, and say so", {
  d <- with_response(mixed_data(12000, 5), binomial())
  score <- score_loo(y ~ a + f, d, binomial)
  expect_output(print(score), "Approximate, from a Newton step")
  expect_close(score$pointwise[1:3], loo_by_refits(y ~ a + f, d, binomial(), rows = 1:3)$deviance, 1e-6)
})
