test_that("counts against their trials written out get advice that works", {
  counts <- data.frame(x = 0:1, hits = c(3, 7))
  trials <- data.frame(x = rep(0:1, each = 10), y = rep(c(1, 0, 1, 0), c(3, 7, 7, 3)))
  counted <- glm(cbind(hits, 10 - hits) ~ x, binomial, counts)
  expect_refusal(compare_fits(counted, glm(y ~ 1, binomial, trials)), "rows", "one of these forms")
  expect_digits(bf_compare(glm(cbind(hits, 10 - hits) ~ 1, binomial, counts), counted)$bf10, "1.159271")
})

test_that("a binomial model compares with a Poisson model of its successes", {
  fits <- list(glm(cbind(carb, 8 - carb) ~ wt, binomial, mtcars), glm(carb ~ wt, poisson, mtcars[32:1, ]))
  expect_close(compare_fits(fits)$aic, sort(vapply(fits, AIC, 0)))
  expect_refusal(compare_fits(fits[[1]], glm(gear ~ wt, poisson, mtcars)), "response")
  expect_refusal(compare_fits(fits, glm(cbind(carb, 9 - carb) ~ wt, binomial, mtcars)), "weights")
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

test_that("renumbered rows are recognised, and shifted ones are not mistaken for them", {
  filtered <- `rownames<-`(airquality[!is.na(airquality$Ozone), ], NULL)
  expect_silent(compare_fits(lm(Ozone ~ Wind, airquality), lm(Ozone ~ Temp, filtered)))
  expect_announcement(compare_fits(lm(log(Ozone) ~ Wind, airquality), lm(Ozone ~ 1, filtered)), "jacobian")
  tied <- with_value(small, "y", 8, 15)
  expect_refusal(compare_fits(lm(y ~ x, tied[-8, ]), lm(y ~ x, tied[-7, ])), "rows")
})
