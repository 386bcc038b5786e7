test_that("a stratified fit whose predictors have changed is refused", {
  allow_partial_matching()
  d <- desk_layouts
  fit <- aov(d$score ~ d$layout + Error(d$subject / d$layout))
  expect_digits(bf_anova(fit)$f, "1.0909")
  d$layout[1:3] <- d$layout[3:1]
  expect_refusal(bf_anova(fit), "changed_data")
})

test_that("format() reports the tests as the afex fit corrected them", {
  skip_if_not_installed("afex")
  allow_partial_matching()
  withr::local_seed(1)
  d <- random_response(transform(expand.grid(time = 1:4, side = 1:2, id = 1:14), g = id %% 2))
  d$y <- d$y + rnorm(14)[d$id] * as.integer(d$time)
  for (correction in c("GG", "HF", "none")) {
    for (adjustment in c("none", "holm")) {
      fit <- suppressWarnings(suppressMessages(afex::aov_ez(
        "id", "y", d, "g", c("time", "side"),
        anova_table = list(correction = correction, p_adjust_method = adjustment)
      )))
      found <- bf_anova(fit)
      table <- fit$anova_table[found$effect, ]
      expect_close(reported_test(found), as.list(table[c(1, 2, 6)]))
      expect_close(found$log_bf10, bf_anova(y ~ g * time * side + Error(id), d)$log_bf10)
      row <- table["g:time", ]
      df <- toString(format_df(c(row[[1]], row[[2]])))
      expected <- sprintf("F(%s) = %.2f, p %s", df, row[[4]], state_probability(row[[6]]))
      expect_match(format(found)[["g:time"]], expected, fixed = TRUE)
      expect_identical(unname(grepl("corrected", format(found))), correction != "none" & found$df1 > 1)
    }
  }
})

test_that("an offset is subtracted from the response, however it is given", {
  skip_if_not_installed("MASS")
  allow_partial_matching()
  d <- MASS::anorexia
  for (found in list(
    bf_anova(Postwt ~ Treat + offset(Prewt), d), bf_anova(aov(Postwt ~ Treat + offset(Prewt), d)),
    bf_anova(lm(Postwt ~ Treat, d, offset = Prewt)),
    bf_anova(aov(Postwt ~ offset(Prewt / 4) + Treat, d, offset = 0.75 * Prewt))
  )) {
    expect_digits(unlist(found[c("df1", "df2", "f")]), c("2", "69", "5.422"))
  }
  expect_output(print(bf_anova(aov(Postwt ~ Treat + offset(Prewt), d))), "from the response: Prewt\n")
  d <- transform(desk_layouts, base = sin(1:12))
  expected <- aov_tests(score - base ~ layout + Error(subject), d)$f
  expect_close(bf_anova(score ~ layout + offset(base) + Error(subject), d)$f, expected)
  expect_close(quietly(bf_anova(aov(score ~ layout + Error(subject), d, offset = base)))$f, expected)
  expect_refusal(bf_anova(score ~ layout + offset(subject), d), "argument", "a number")
})

test_that("a fit's covariates enter as they were written", {
  allow_partial_matching()
  withr::local_seed(1)
  d <- transform(random_response(expand.grid(time = 1:3, id = 1:12)), x = rnorm(12)[id])
  expect_identical(bf_anova(aov(y ~ . - x - id, d))$effect, "time")
  formula <- y ~ x + time + Error(id / time)
  expect_as_aov(formula, d, found = expect_silent(bf_anova(aov(formula, d))))
  expect_output(print(bf_anova(formula, d, ~x)), "Added `x:time`")
})

test_that("a stratified fit of several responses is refused as such", {
  allow_partial_matching()
  fit <- aov(cbind(score, sqrt(score)) ~ layout + Error(subject), desk_layouts)
  expect_refusal(bf_anova(fit), "unsupported", "several responses")
})
