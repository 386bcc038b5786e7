test_that("the generics give what they give for lm and glm", {
  allow_partial_matching()
  generics <- list(
    fitted, residuals, deviance, nobs, df.residual, hatvalues, rstandard, rstudent,
    cooks.distance, AIC, function(fit) model.matrix(fit)[, ], function(fit) unname(weights(fit)),
    function(fit) residuals(fit, "pearson"), function(fit) residuals(fit, "working"),
    function(fit) residuals(fit, "response"), function(fit) summary(fit)$coefficients,
    function(fit) as.matrix(model.frame(fit)), function(fit) family(fit)$link
  )
  for (family in list(gaussian(), binomial(), poisson(), Gamma())) {
    d <- with_value(with_response(mixed_data(60, 1), family), "a", 5, NA)
    ours <- fit_ml(y ~ a + f, d, family, weights = w)
    theirs <- if (family$family == "gaussian") {
      lm(y ~ a + f, d, weights = w)
    } else {
      glm(y ~ a + f, family, d, weights = w, start = coef(ours))
    }
    for (generic in generics) expect_equal(generic(ours), generic(theirs), tolerance = 1e-8)
    # sigma() of a glm has changed between versions of R.
    expect_close(sigma(ours), sqrt(summary(theirs)$dispersion %||% sigma(theirs)^2))
  }
})

test_that("summary() has R2 and F as lm() has them", {
  for (formula in list(mpg ~ wt + hp, mpg ~ 0 + wt, mpg ~ 1)) {
    fields <- c("r.squared", "adj.r.squared", "sigma", "fstatistic")
    ours <- summary(fit_ml(formula, mtcars, weights = gear))
    theirs <- summary(lm(formula, mtcars, weights = gear))
    for (field in fields) expect_equal(ours[[field]], theirs[[field]])
  }
  r_squared <- vapply(0:6, function(k) summary(fit_ml(raw_polynomial(k), hominins))$r.squared, 0)
  expect_digits(r_squared, c(
    "0.000000000", ".490158048", ".535996713", ".679773622", ".814433907", ".988854017", "1.00000000"
  ))
  theirs <- glm(am ~ wt, binomial, mtcars)
  expect_close(
    summary(fit_ml(am ~ wt, mtcars, binomial))$r.squared, 1 - theirs$deviance / theirs$null.deviance
  )
})

test_that("intervals, tests and stepwise search agree with stats", {
  allow_partial_matching()
  ours <- fit_ml(mpg ~ wt + factor(cyl) + drat, mtcars)
  theirs <- lm(mpg ~ wt + factor(cyl) + drat, mtcars)
  expect_equal(confint(ours, level = 0.89), confint(theirs, level = 0.89))
  expect_close(anova(ours)$F[-1], anova(theirs)$`F value`[1:3])
  expect_close(anova(update(ours, . ~ wt), ours)$`Pr(>F)`, anova(update(theirs, . ~ wt), theirs)$`Pr(>F)`)
  expect_equal(coef(step(ours, trace = 0)), coef(step(theirs, trace = 0)))
  expect_refusal(anova(update(ours, subset = -1), ours), "rows")

  counts <- fit_ml(breaks ~ wool + tension, warpbreaks, poisson)
  theirs <- glm(breaks ~ wool + tension, poisson, warpbreaks, start = coef(counts))
  expect_close(anova(counts)$`Pr(>Chi)`, anova(theirs, test = "Chisq")$`Pr(>Chi)`)
  expect_equal(confint(counts), confint.default(theirs))
})

test_that("missing values may be padded or refused", {
  d <- with_value(small, "x", c(2, 7), NA)
  expect_equal(
    residuals(fit_ml(y ~ x, d, subset = -1, na.action = na.exclude)),
    residuals(lm(y ~ x, d, subset = -1, na.action = na.exclude))
  )
  expect_refusal(fit_ml(y ~ x, d, na.action = na.fail), "missing", "rows 2 and 7")
})

test_that("simulate() draws as stats does, and leaves the generator alone", {
  withr::local_seed(1)
  before <- .Random.seed
  ours <- simulate(fit_ml(y ~ x, small), 3, seed = 2)
  expect_identical(.Random.seed, before)
  expect_close(ours, simulate(lm(y ~ x, small), 3, seed = 2))
})

test_that("fits print clearly", {
  expect_snapshot({
    fit_ml(y ~ x + I(2 * x) + z, with_value(small, "z", 8, NA))
    summary(fit_ml(brain ~ mass, hominins))
    summary(fit_ml(am ~ wt, mtcars, binomial))
  })
})

test_that("base R's arguments are honoured or refused, and its elements can be read", {
  ours <- fit_ml(mpg ~ wt + I(2 * wt), mtcars, weights = gear)
  theirs <- lm(mpg ~ wt + I(2 * wt), mtcars, weights = gear)
  expect_equal(rstandard(ours, type = "predictive"), rstandard(theirs, type = "predictive"))
  expect_equal(vcov(ours, complete = FALSE), vcov(theirs, complete = FALSE))
  counts <- fit_ml(carb ~ wt, mtcars, poisson)
  base <- glm(carb ~ wt, poisson, mtcars, control = list(epsilon = 1e-14))
  expect_close(rstandard(counts, type = "pearson"), rstandard(base, type = "pearson"), 1e-6)
  expect_close(anova(counts, test = "Chisq")[2, 5], anova(base, test = "Chisq")[2, 5])
  for (pair in list(list(ours, theirs), list(counts, base))) {
    elements <- lapply(pair, function(fit) list(fit$residuals, fit$fitted.values, fit$df.residual))
    expect_equal(elements[[1]], elements[[2]])
  }
  expect_refusal(summary(counts, dispersion = 4), "argument", "dispersion")
  expect_refusal(model.matrix(ours, data = mtcars[1:2, ]), "argument", "data")
  expect_refusal(logLik(ours, REML = TRUE), "argument", "REML")
  expect_refusal(predict(ours, data = mtcars), "argument", "newdata")
  expect_refusal(score_aic(ours) < score_aic(theirs), "argument", "compare_fits")
})
