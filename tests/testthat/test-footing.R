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
