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
