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
