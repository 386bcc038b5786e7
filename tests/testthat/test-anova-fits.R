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
