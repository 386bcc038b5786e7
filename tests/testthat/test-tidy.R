test_that("every result tidies to a plain data frame", {
  for (result in c(every_result(), list(show_steps(bf_from_bic(3, 1))))) {
    expect_identical(class(tidy(result)), "data.frame")
    expect_gt(nrow(tidy(result)), 0)
  }
})

test_that("a fit's tidy, glance and augment hold what lm() gives", {
  d <- with_value(small, "z", 3, NA)
  ours <- fit_ml(y ~ log(x) + z, d)
  theirs <- lm(y ~ log(x) + z, d, na.action = na.exclude)
  expect_close(as.matrix(tidy(ours, conf.int = TRUE)[-1]), cbind(coef(summary(theirs)), confint(theirs)))
  expect_close(
    unlist(glance(ours)[c("r.squared", "AIC", "nobs")]),
    c(summary(theirs)$r.squared, AIC(theirs), 7)
  )
  expect_close(augment(ours, d)[c(".fitted", ".resid")], data.frame(fitted(theirs), residuals(theirs)))
  expect_close(augment(ours)[c("x", "y", "z")], d[-3, ])
  expect_close(augment(ours, newdata = small)$.fitted, predict(theirs, small))
  expect_refusal(augment(ours, mtcars), "argument")

  bayes <- withr::with_seed(1, fit_bayes(y ~ x, small))
  expect_close(tidy(bayes)$estimate, colMeans(as.matrix(bayes)))
  expect_close(augment(bayes)$.fitted, predict(bayes))
  expect_identical(c(glance(bayes)$draws, glance(fit_ridge(y ~ x, small, 2))$lambda), c(4000, 2))
})

test_that("augment() follows sorted rows, and refuses rows that it can't place", {
  fit <- fit_ml(mpg ~ wt, mtcars)
  sorted <- mtcars[order(mtcars$wt), ]
  expect_close(augment(fit, sorted)$.fitted, predict(lm(mpg ~ wt, mtcars), sorted))
  expect_refusal(augment(fit, `rownames<-`(sorted, NULL)), "argument")
})

test_that("tidy() gives odds ratios, and ignores no argument", {
  odds <- tidy(fit_ml(am ~ wt, mtcars, binomial), exponentiate = TRUE)$estimate
  expect_close(odds, exp(coef(glm(am ~ wt, binomial, mtcars))), 1e-6)
  expect_refusal(tidy(fit_ridge(mpg ~ wt, mtcars), conf.int = TRUE), "argument")
})

test_that("augment() gives the predictions and residuals that are asked for", {
  ours <- fit_ml(am ~ wt, mtcars, binomial)
  theirs <- glm(am ~ wt, binomial, mtcars, start = coef(ours))
  rows <- augment(ours, type.predict = "link", type.residuals = "pearson")
  expect_close(rows[c(".fitted", ".resid")], data.frame(predict(theirs), residuals(theirs, "pearson")))
  expect_close(augment(ours, newdata = mtcars[1:3, ], type.predict = "link")$.fitted, predict(theirs)[1:3])

  bayes <- withr::with_seed(1, fit_bayes(am ~ wt, mtcars, binomial))
  rows <- augment(bayes, type.predict = "link")
  expect_close(rows$.fitted, drop(model.matrix(theirs) %*% colMeans(as.matrix(bayes))))
  expect_close(rows$.resid, mtcars$am - predict(bayes))
  expect_refusal(augment(bayes, type.residuals = "pearson"), "argument")
  expect_refusal(augment(ours, mtcars, mtcars), "argument")
})

test_that("no tidier ignores an argument", {
  for (result in every_result()) expect_refusal(tidy(result, digits = 2), "argument")
  fits <- list(fit_ml(y ~ x, small), fit_ridge(y ~ x, small, 1), withr::with_seed(1, fit_bayes(y ~ x, small)))
  for (fit in fits) {
    expect_refusal(glance(fit, digits = 2), "argument")
    expect_refusal(augment(fit, se_fit = TRUE), "argument", "se_fit")
  }
})
