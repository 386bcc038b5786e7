test_that("a comparison ranks by AIC, with differences, weights and probabilities", {
  fits <- list(flat = lm(y ~ 1, small), x = lm(y ~ x, small), z = lm(y ~ z, small))
  compared <- compare_fits(fits)
  expect_named(compared, c(
    "model", "df", "deviance", "aic", "bic", "delta", "se_delta", "weight", "log_bf", "post_prob"
  ))
  expect_identical(compared$model, c("x", "z", "flat"))
  aic <- vapply(fits[compared$model], AIC, 0)
  bic <- vapply(fits[compared$model], BIC, 0)
  expect_close(compared$delta, aic - aic[1])
  expect_close(compared$weight, proportions(exp(-aic / 2)))
  expect_close(compared$log_bf, (bic[1] - bic) / 2)
  expect_close(compared$post_prob, proportions(exp(-bic / 2)))
  pointwise <- function(fit) -2 * dnorm(resid(fit), 0, sqrt(mean(resid(fit)^2)), log = TRUE)
  expect_close(compared$se_delta[1:2], c(0, sqrt(8) * sd(pointwise(fits$z) - pointwise(fits$x))))
})

test_that("models are named as they were written, and other criteria can rank them", {
  line <- lm(y ~ x, small)
  compared <- compare_fits(line, y ~ z, y ~ z, "{a}" = y ~ 1, data = small, by = "loo")
  expect_setequal(compared$model, c("line", "y ~ z #2", "y ~ z #3", "{a}"))
  expect_false(is.unsorted(compared$loo))
  expect_identical(class(compared[1:2, ]), "data.frame")
  expect_refusal(compare_fits(line, by = "deviance"), "criterion")
  expect_refusal(compare_fits(line, criteria = "r2"), "argument")
  expect_refusal(compare_fits(y ~ x, y ~ z, small), "argument", "full names")
  expect_refusal(compare_fits(), "argument")
})

test_that("scores on new data compare", {
  test <- function(formula) score_deviance(lm(formula, cars[1:30, ]), cars[31:50, ])
  compared <- quietly(compare_fits(test(dist ~ speed), logged = test(log(dist) ~ speed)))
  expected <- test(log(dist) ~ speed)$estimate + 2 * sum(log(cars$dist[31:50]))
  expect_close(compared$test[compared$model == "logged"], expected)
})

test_that("formulas are fitted to their shared rows, and finished fits of other rows are refused", {
  d <- with_value(small, "z", 8, NA)
  compared <- expect_announcement(compare_fits(y ~ x, y ~ z, data = d), "shared_rows", "row 8")
  expect_digits(compared$aic, c("32.30769", "38.54878"))
  expect_refusal(compare_fits(lm(y ~ x, d), lm(y ~ z, d)), "rows", "row 8, where `z` is missing")

  d$x[1] <- NA
  expect_digits(quietly(compare_fits(y ~ x, y ~ z, data = d))$aic, c("28.45219", "34.46230"))
  expect_refusal(compare_fits(fit_ml(y ~ x, d), fit_ml(y ~ z, d)), "rows", "row 1.*row 8")
  expect_refusal(compare_fits(lm(y ~ x, d), y ~ z, data = d), "rows")
})

test_that("the same rows in another order are aligned, or refused if they can't be", {
  reversed <- small[8:1, ]
  renumbered <- `rownames<-`(reversed, NULL)
  for (d in list(reversed, renumbered)) {
    compared <- compare_fits(a = lm(y ~ x, small), b = fit_ml(y ~ x, d), criteria = "loo")
    expect_close(compared$se_delta, c(0, 0))
  }
  expect_refusal(compare_fits(lm(y > 4 ~ x, small), lm(y > 4 ~ x, renumbered)), "rows", "order")
  expect_silent(compare_fits(lm(mpg ~ wt, mtcars), lm(mpg ~ hp, `rownames<-`(mtcars, NULL))))
  expect_refusal(compare_fits(lm(y ~ x, small), lm(y ~ x, with_value(small, "y", 1, 0))), "response")
})

test_that("transformed responses are put on the scale of y", {
  aic_of <- function(formula, ...) {
    compared <- quietly(compare_fits(y ~ x, other = formula, data = small, ...))
    compared$aic[compared$model == "other"]
  }
  compared <- expect_announcement(compare_fits(y ~ x, log(y) ~ x, data = small), "jacobian", "`y`")
  expect_digits(compared$aic, c("27.85144", "40.87203"))
  shift <- 3
  linear <- list(y / 10 ~ x, scale(y) ~ x, I(y / sd(y) - shift) ~ x, -y ~ x, I(y - x) ~ x)
  for (formula in linear) expect_digits(aic_of(formula), "40.87203")
  for (formula in list(log10(y) ~ x, log(y, 2) ~ x, lm(log(y) ~ x, small[8:1, ]))) {
    expect_digits(aic_of(formula), "27.85144")
  }
  expect_close(aic_of(y / x ~ I(1 / x)), AIC(lm(y ~ x, small, weights = 1 / x^2)))
  expect_close(
    aic_of(qlogis(y / 21) ~ x),
    AIC(lm(qlogis(y / 21) ~ x, small)) + 2 * sum(log(small$y * (21 - small$y) / 21))
  )
  expect_digits(quietly(compare_fits(lm(log(small$y) ~ small$x), lm(sqrt(small$y) ~ 1)))$aic[1], "27.85144")
  expect_close(compare_fits(log(y) ~ x, log(y) ~ z, data = small)$aic[1], AIC(lm(log(y) ~ x, small)))
})

test_that("a transform is recognised when its fit's data are gone", {
  d <- small
  logged <- lm(log(y) ~ x, d)
  rm(d)
  expect_digits(quietly(compare_fits(logged, lm(y ~ x, small)))$aic[1], "27.85144")
})

test_that("responses with no common scale are refused", {
  refused <- function(formula, cause) expect_refusal(compare_fits(y ~ x, formula, data = small), cause)
  refused(z ~ x, "response")
  for (formula in list((y - 6)^2 ~ x, abs(y - 6) ~ x, 1 / (y - 6) ~ x, rank(y) ~ x, y > 4 ~ x)) {
    refused(formula, "transform")
  }
  refused(glm(y ~ x, poisson, small), "measure")
  expect_refusal(compare_fits(y ~ x, 2 * y ~ x, data = small, family = poisson), "response")
  expect_refusal(compare_fits(y ~ x, data = small, family = quasipoisson), "no_likelihood")
  expect_silent(compare_fits(lm(y ~ x, small), glm(y ~ x, Gamma, small)))
})

test_that("the coding of a binary response makes no difference", {
  d <- data.frame(x = 1:8, y = c(0, 0, 1, 0, 1, 0, 1, 1))
  compared <- compare_fits(y ~ x, y == 1 ~ x, factor(y, 1:0) ~ x, data = d, family = binomial)
  expect_digits(compared$aic, rep("12.44958", 3))
})

test_that("weights must count the rows alike, unless they are precisions", {
  counts <- function(w) fit_ml(y ~ x, small, poisson, weights = w)
  expect_refusal(compare_fits(counts(NULL), counts(rep(2, 8))), "weights")
  expect_refusal(compare_fits(counts(1:8), counts(8:1)), "weights")
  expect_silent(compare_fits(counts(NULL), counts(rep(1, 8))))
  plain <- lm(y ~ x, small)
  expect_refusal(compare_fits(plain, lm(y ~ x, small, weights = z)), "rows", "row 2.*weight is 0")
  expect_close(compare_fits(plain, lm(y ~ x, small, weights = rep(2, 8)))$delta, c(0, 0))
})

test_that("a saturated model never ranks first or takes weight", {
  for (by in c("aic", "bic", "loo")) {
    compared <- quietly(compare_fits(lapply(c(d6 = 6, d1 = 1), raw_polynomial), data = hominins, by = by))
    expect_identical(compared$model, c("d1", "d6"))
    expect_identical(c(compared$weight, compared$post_prob), c(1, 0, 1, 0))
  }
  expect_caution(compare_fits(y ~ 1, exact = y ~ I(y * 2), data = small), "saturated", "^`exact`")
})

test_that("comparisons and their refusals read clearly", {
  d <- with_value(small, "z", 8, NA)
  m1 <- lm(y ~ x, d)
  m2 <- lm(y ~ z, d)
  expect_snapshot({
    compare_fits(brain ~ 1, brain ~ mass, brain ~ mass + I(mass^2), data = hominins)
    compare_fits(y ~ x, log(y) ~ z, data = d, criteria = "loo")
  })
  expect_snapshot(compare_fits(m1, m2), error = TRUE)
})

test_that("responses that merely share a variable, or mirror each other, are not the same", {
  expect_refusal(compare_fits(I(mpg / wt) ~ hp, I(qsec / wt) ~ hp, data = mtcars), "response")
  expect_refusal(compare_fits(am ~ wt, 1 - am ~ wt, data = mtcars, family = poisson), "response")
  expect_refusal(compare_fits(z ~ x, sqrt(z) ~ x, data = small), "transform", "infinite in row 2")
})

test_that("renumbered rows are recognised, and shifted ones are not mistaken for them", {
  filtered <- `rownames<-`(airquality[!is.na(airquality$Ozone), ], NULL)
  expect_silent(compare_fits(lm(Ozone ~ Wind, airquality), lm(Ozone ~ Temp, filtered)))
  expect_announcement(compare_fits(lm(log(Ozone) ~ Wind, airquality), lm(Ozone ~ 1, filtered)), "jacobian")
  tied <- with_value(small, "y", 8, 15)
  expect_refusal(compare_fits(lm(y ~ x, tied[-8, ]), lm(y ~ x, tied[-7, ])), "rows")
})
