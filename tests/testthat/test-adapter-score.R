test_that("scores on new data compare", {
  test <- function(formula) score_deviance(lm(formula, cars[1:30, ]), cars[31:50, ])
  compared <- quietly(compare_fits(test(dist ~ speed), logged = test(log(dist) ~ speed)))
  expected <- test(log(dist) ~ speed)$estimate + 2 * sum(log(cars$dist[31:50]))
  expect_close(compared$test[compared$model == "logged"], expected)
})
