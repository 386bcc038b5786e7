test_that("a stratified fit whose predictors have changed is refused", {
  allow_partial_matching()
  d <- desk_layouts
  fit <- aov(d$score ~ d$layout + Error(d$subject / d$layout))
  expect_digits(bf_anova(fit)$f, "1.0909")
  d$layout[1:3] <- d$layout[3:1]
  expect_refusal(bf_anova(fit), "changed_data")
})
