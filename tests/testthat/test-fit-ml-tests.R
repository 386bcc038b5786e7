test_that("car's tests of a linear model are those of lm()", {
  skip_if_not_installed("car")
  allow_partial_matching()
  formula <- yield ~ block + N * P + K
  expect_digits(car::Anova(fit_ml(formula, npk))["block", "Pr(>F)"], ".013")
  d <- transform(npk, w = rep_len(1:5, 24))[-c(2, 7), ]
  ours <- fit_ml(formula, d, weights = w)
  theirs <- lm(formula, d, weights = w)
  for (type in list(2, "III")) expect_equal(car::Anova(ours, type = type), car::Anova(theirs, type = type))
  robust <- car::hccm(theirs)
  expect_close(car::Anova(ours, vcov. = robust)$F, suppressMessages(car::Anova(theirs, vcov. = robust))$F)
  hypothesis <- c("N1 = K1", "P1 = 1")
  expect_close(
    car::linearHypothesis(ours, hypothesis)$`Pr(>F)`, car::linearHypothesis(theirs, hypothesis)$`Pr(>F)`
  )

  aliased <- yield ~ block + N * P * K
  expect_close(car::Anova(fit_ml(aliased, npk))$`Pr(>F)`, suppressMessages(car::Anova(lm(aliased, npk)))[[4]])
  expect_refusal(car::Anova(fit_ml(aliased, npk), type = 3), "argument", "aliased")
  expect_refusal(car::Anova(ours, white.adjust = TRUE), "argument")
  expect_refusal(car::Anova(fit_ridge(formula, npk, 1)), "unsupported")
})

test_that("car's tests of a GLM are those of glm(), by F where there is a dispersion", {
  skip_if_not_installed("car")
  allow_partial_matching()
  for (family in list(poisson(), Gamma("log"))) {
    ours <- fit_ml(breaks ~ wool * tension, warpbreaks, family)
    theirs <- glm(breaks ~ wool * tension, family, warpbreaks, control = list(epsilon = 1e-14))
    usual <- if (family$family == "Gamma") "F" else "LR"
    expect_close(car::Anova(ours), car::Anova(theirs, test.statistic = usual), 1e-6)
    for (test in c("LR", "Wald")) {
      expect_close(car::Anova(ours, test.statistic = test), car::Anova(theirs, test.statistic = test), 1e-6)
    }
  }
})

test_that("lmtest uses t and F only where there is a dispersion", {
  skip_if_not_installed("lmtest")
  allow_partial_matching()
  ours <- fit_ml(mpg ~ wt + hp + qsec, mtcars)
  theirs <- lm(mpg ~ wt + hp + qsec, mtcars)
  expect_close(lmtest::coeftest(ours)[, ], coef(summary(theirs)))
  expect_close(lmtest::waldtest(ours, . ~ wt), lmtest::waldtest(theirs, . ~ wt))
  expect_close(lmtest::waldtest(ours), lmtest::waldtest(theirs))
  local({
    own <- mtcars[1:20, ]
    expect_close(
      lmtest::waldtest(fit_ml(mpg ~ wt + hp, own), "hp"), lmtest::waldtest(lm(mpg ~ wt + hp, own), "hp")
    )
  })

  ours <- fit_ml(am ~ wt, mtcars, binomial())
  theirs <- glm(am ~ wt, binomial(), mtcars, start = coef(ours))
  expect_close(lmtest::coeftest(ours)[, ], coef(summary(theirs)), 1e-6)
  expect_close(lmtest::coefci(ours), confint.default(theirs), 1e-6)
})

test_that("drop1(), add1() and step() give F tests", {
  allow_partial_matching()
  formula <- mpg ~ wt * hp + factor(cyl)
  pairs <- list(
    list(fit_ml(formula, mtcars), lm(formula, mtcars)),
    list(fit_ml(formula, mtcars, Gamma("log")), glm(formula, Gamma("log"), mtcars))
  )
  columns <- c("Df", "F value", "Pr(>F)")
  for (pair in pairs) {
    dropped <- lapply(pair, function(fit) drop1(fit, test = "F")[columns])
    expect_close(dropped[[1]], dropped[[2]], 1e-6)
    added <- lapply(pair, function(fit) add1(fit, ~ . + qsec + factor(gear), test = "F")[columns])
    expect_close(added[[1]], added[[2]], 1e-6)
  }
  expect_output(step(pairs[[1]][[1]], ~ . + qsec, test = "F"), "F value")
  counts <- fit_ml(carb ~ wt + hp, mtcars, poisson())
  expect_close(drop1(counts, test = "LRT")$LRT, drop1(glm(carb ~ wt + hp, poisson, mtcars), test = "LRT")$LRT)
  expect_refusal(drop1(counts, test = "F"), "argument")
})

test_that("drop1(), add1() and step() keep to the rows of the fit", {
  allow_partial_matching()
  columns <- c("Df", "F value", "Pr(>F)")
  formula <- Ozone ~ Solar.R + Wind
  pairs <- list(
    list(fit_ml(formula, airquality), lm(formula, airquality)),
    list(
      fit_ml(formula, airquality, weights = Day, subset = Month < 9, na.action = na.exclude),
      lm(formula, airquality, weights = Day, subset = Month < 9)
    )
  )
  for (pair in pairs) {
    expect_close(drop1(pair[[1]], test = "F")[columns], drop1(pair[[2]], test = "F")[columns])
    added <- lapply(pair, function(fit) add1(fit, ~ . + Temp, test = "F")[columns])
    expect_close(added[[1]], added[[2]])
  }
  fit <- pairs[[1]][[1]]
  complete <- na.omit(airquality)
  ours <- step(fit, ~ . + Temp + Day, k = 15, trace = 0)
  expect_equal(coef(ours), coef(step(lm(formula, complete), ~ . + Temp + Day, k = 15, trace = 0)))
  expect_named(coef(ours), c("(Intercept)", "Wind", "Temp"))
  # Outside step(), an update takes every row that it can, as lm's does.
  expect_equal(nobs(update(step(fit, trace = 0), . ~ Wind)), 116)
  expect_equal(nobs(update(fit, . ~ Wind)), 116)

  small <- fit_ml(Ozone ~ Wind, airquality)
  expect_refusal(add1(small, ~ . + Temp + Solar.R), "missing", "Solar.R")
  expect_refusal(step(small, ~ . + Solar.R, trace = 0), "missing", "Solar.R")
  expect_digits(add1(update(small, data = complete), "Solar.R", test = "F")$`F value`[2], "14.585")
})
