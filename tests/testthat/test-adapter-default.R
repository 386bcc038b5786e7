test_that("a class without an adapter compares only with itself, and says so", {
  disguise <- function(fit) structure(fit, class = c("penalised", class(fit)))
  line <- disguise(glm(carb ~ wt, poisson, mtcars))
  table <- expect_caution(compare_fits(line, disguise(glm(carb ~ 1, poisson, mtcars))), "unchecked")
  expect_close(table$aic[1], AIC(line))
  expect_match(attr(table, "about")$notes, "unchecked", all = FALSE)
  expect_refusal(compare_fits(line, glm(carb ~ 1, poisson, mtcars)), "measure", "penalised poisson")
  expect_refusal(compare_fits(line, disguise(glm(carb ~ 1, gaussian, mtcars))), "measure")
  expect_refusal(quietly(compare_fits(line, disguise(glm(carb ~ 1, poisson, mtcars[-1, ])))), "rows")
  expect_refusal(score_kfold(line), "unsupported")
})

test_that("a fit whose rows do not add up to its claim is not trusted", {
  fit <- glm(mpg ~ wt, inverse.gaussian, mtcars)
  expect_close(compare_fits(fit, lm(mpg ~ 1, mtcars))$aic[1], AIC(fit))
  fit$aic <- fit$aic - 1
  expect_refusal(compare_fits(fit, lm(mpg ~ 1, mtcars)), "measure")
})
