test_that("slips in Error() and in covariates are not analysed as something else", {
  expect_refusal(bf_anova(score ~ layout + Error(subject:layout), desk_layouts), "formula", "slash")
  expect_digits(bf_anova(score ~ factor(layout) + Error(subject / layout), desk_layouts)$f, "1.0909")
  expect_refusal(bf_anova(mpg ~ am, mtcars, ~ wt * hp), "argument", "interactions")
  expect_refusal(bf_anova(mpg ~ am, mtcars, wt), "argument", "quotes")
})
