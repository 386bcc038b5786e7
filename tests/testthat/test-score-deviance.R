test_that("sigma may be the maximum-likelihood or the unbiased one", {
  expect_digits(score_deviance(brain ~ mass, hominins)$estimate / -2, "-47.46249484")
  unbiased <- score_deviance(brain ~ mass, hominins, sigma = "unbiased")
  expect_digits(unbiased$estimate / -2, "-47.64014767")
  expect_refusal(score_deviance(y ~ x, small, family = poisson, sigma = "unbiased"), "argument")
})

test_that("new rows are scored under the training estimates", {
  for (family in list(gaussian(), binomial("probit"), poisson(), Gamma("log"))) {
    train <- with_response(mixed_data(90, 1), family)
    test <- with_response(mixed_data(40, 2), family, seed = 2)
    formula <- y ~ splines::ns(a, 2) + f
    ours <- fit_ml(formula, train, family, weights = w, offset = off)
    theirs <- glm(formula, family, train, weights = w, offset = off, start = coef(ours))
    dispersion <- deviance(theirs) / if (family$family == "Gamma") sum(train$w) else 90
    expected <- reference_deviance(test$y, predict(theirs, test, "response"), test$w, family, dispersion)
    expect_close(score_deviance(ours, test)$pointwise, expected)
    expect_close(score_deviance(theirs, test)$pointwise, expected)
    by_formula <- score_deviance(formula, newdata = test, train, family, weights = w, offset = off)
    expect_close(by_formula$estimate, sum(expected))
  }
})

test_that("a named newdata is never taken for the data", {
  x <- small$x
  y <- small$y
  through <- function(...) score_deviance(...)
  expected <- score_deviance(lm(y ~ x), small[1:3, ])$estimate
  expect_close(score_deviance(y ~ x, newdata = small[1:3, ])$estimate, expected)
  expect_close(through(y ~ x, newdata = small[1:3, ])$estimate, expected)
})

test_that("a factor response is coded by the training levels", {
  d <- transform(mtcars, am = factor(am, labels = c("auto", "manual")))
  fit <- fit_ml(am ~ wt, d, binomial)
  manual <- d$am == "manual"
  expected <- score_deviance(fit)$pointwise
  expect_close(score_deviance(fit, droplevels(d[manual, ]))$pointwise, expected[manual])
  expect_close(score_deviance(fit, transform(d, am = relevel(am, "manual")))$pointwise, expected)
  expect_refusal(score_deviance(fit, transform(d, am = "other")), "response")
})

test_that("new rows that can't be scored are named", {
  fit <- fit_ml(y ~ x, small, poisson("identity"))
  score <- expect_caution(score_deviance(fit, data.frame(x = c(3, -9), y = 0)), "impossible", "row 2")
  expect_identical(score$estimate, Inf)
  expect_output(print(score_deviance(fit, with_value(small, "x", 2, NA))), "Left out: row 2")
  expect_refusal(score_deviance(fit, small["x"]), "unknown_name", "`y`")
  expect_refusal(score_deviance(fit_ml(y ~ x, small, weights = small$x), small), "unknown_name")
})

test_that("summaries in a formula keep their training values", {
  train <- mtcars[1:20, ]
  test <- mtcars[21:32, ]
  plain <- score_deviance(lm(mpg ~ wt, train), test)
  formulas <- list(mpg ~ I(wt - mean(wt)), mpg ~ I(scale(wt) / 2), I(mpg / sd(mpg)) ~ wt, scale(mpg) ~ wt)
  for (formula in formulas) {
    other <- score_deviance(fit_ml(formula, train), test)
    expect_close(quietly(compare_fits(plain, other))$delta, c(0, 0))
  }
  expect_refusal(score_deviance(lm(formulas[[1]], train), test), "unsupported", "mean\\(wt\\)")
})

test_that("a formula's data and family may follow it unnamed", {
  expect_close(score_deviance(am ~ wt, mtcars, binomial)$estimate, deviance(glm(am ~ wt, binomial, mtcars)))
})

test_that("two unnamed data frames are refused, since either could be the one to fit", {
  expect_refusal(score_deviance(y ~ x, small[1:5, ], small[6:8, ]), "argument", "newdata")
})
