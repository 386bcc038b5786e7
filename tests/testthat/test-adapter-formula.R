needs("lme4", "nlme")

test_that("a formula with group effects is fitted by lme4, on the rows that all the formulas share", {
  factor <- bf_compare(distance ~ age + (1 | Subject), distance ~ age + Sex + (1 | Subject), nlme::Orthodont)
  expect_digits(factor$bf10, "13.7166")

  d <- with_value(adapter_data(), "real", 3, NA)
  table <- expect_announcement(
    compare_fits(
      count ~ real, count ~ log(w) + (1 | g), data = d, family = poisson, offset = off, weights = w
    ),
    "shared_rows"
  )
  mixed <- lme4::glmer(count ~ log(w) + (1 | g), d[-3, ], poisson, offset = off, weights = w)
  expect_close(
    sort(table$aic), sort(c(score_aic(mixed)$estimate, AIC(glm(count ~ real, poisson, d, w, offset = off))))
  )
})

test_that("its variables may be anywhere, and its mistakes are named", {
  sleep <- lme4::sleepstudy
  expected <- AIC(lme4::lmer(Reaction ~ Days + (1 | Subject), sleep, FALSE))
  expect_close(with(sleep, score_aic(Reaction ~ Days + (1 | Subject)))$estimate, expected)
  expect_close(
    score_aic(Reaction ~ Days + (1 | Subject), tibble::as_tibble(sleep), weights = sleep$Days^0)$estimate,
    expected
  )
  logged <- quietly(compare_fits(log(Reaction) ~ Days + (1 | Subject), Reaction ~ 1, data = sleep))
  expect_close(
    logged$aic[1],
    AIC(lme4::lmer(log(Reaction) ~ Days + (1 | Subject), sleep, FALSE)) + 2 * sum(log(sleep$Reaction))
  )
  expect_refusal(score_aic(Reaction ~ Days + (1 | Subjct), sleep), "unknown_name", "Subject")
  expect_refusal(score_aic(Reaction ~ Days + (1 | Subject), sleep[1:10, ]), "formula")
  expect_close(score_aic(am ~ I(vs | carb > 2), mtcars)$estimate, AIC(lm(am ~ I(vs | carb > 2), mtcars)))
})

test_that("lme4's doubts about estimates that are then improved do not reach the user", {
  skip_if_not_installed("lme4")
  formula <- weight ~ Time * Diet + (Time | Chick)
  score <- expect_no_warning(suppressMessages(score_deviance(formula, data = ChickWeight)))
  careful <- lme4::lmer(formula, ChickWeight, REML = FALSE, control = lme4::lmerControl("bobyqa"))
  expect_close(score$estimate, deviance(careful), 1e-7)
})
