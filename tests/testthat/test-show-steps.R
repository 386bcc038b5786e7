worked_examples <- function() {
  draws <- cbind(Intercept = c(7, 8, 9.5), sigma = c(5, 6, 7))
  list(
    bf_anova(score ~ layout + Error(subject), occam::desk_layouts, prior_odds = 0.5),
    bf_anova(breaks ~ wool * tension, warpbreaks, method = "pearson"),
    quietly(bf_compare(log(y) ~ 1, y ~ x, small)),
    bf_from_f(80, 3, 96, 100), bf_from_t(-2, 71, 73), bf_from_ss(0.03, 0.022, 1, 3, 8),
    bf_anova(breaks ~ wool * tension, warpbreaks, across = "matched"), bf_table(~ cyl + am, mtcars),
    bf_ttest(extra ~ 1, sleep, alternative = "less", prior_odds = 2), bf_correlation(~ speed + dist, cars),
    bf_compare(dist ~ 1, dist ~ speed, cars, method = c("pearson", "bic")),
    bf_from_bic(-10, -14), score_aic(y ~ x, small), score_aicc(y ~ x, small), score_bic(y ~ x, small),
    score_dic(y ~ 1, small, draws)
  )
}

test_that("the arithmetic that is shown gives the result that is shown", {
  for (x in worked_examples()) {
    for (sides in unlist(lapply(show_steps(x), `[[`, "equations"), recursive = FALSE)) {
      if (sides[1] == "SS1" || grepl("^(integral|mean)", sides[2])) next
      numbers <- lapply(tail(sides, 2), function(side) {
        eval(str2lang(side), list(ln = log, Gamma = gamma))
      })
      expect_close(numbers[[1]] / numbers[[2]], 1, 2e-3, info = toString(sides))
    }
  }
})

test_that("the working reads clearly as text and as LaTeX", {
  steps <- show_steps(bf_anova(score ~ treatment, treatments))
  expect_snapshot({
    steps
    writeLines(format(steps, latex = TRUE))
    show_steps(bf_from_t(2, 71, 73))
    show_steps(score_bic(brain ~ mass, hominins))
  })
})

test_that("R Markdown gets maths, with users' names kept as text", {
  skip_if_not_installed("knitr")
  factor <- bf_from_bic(c("a_b $x$ <i>" = 50, other = 1), 44)
  knitted <- knitr::knit(text = "```{r, echo = FALSE}\nshow_steps(factor, 1)\n```", quiet = TRUE)
  expect_match(knitted, "$$\\begin{aligned}", fixed = TRUE)
  expect_match(knitted, "a\\_b \\$x\\$ \\<i\\>", fixed = TRUE)
  expect_no_match(knitted, "other|##")
})

test_that("what has no working is refused", {
  expect_refusal(show_steps(score_loo(y ~ x, small)), "argument")
  expect_refusal(show_steps(bf_from_bic(1, 2), "wool"), "argument")
})

test_that("an effect that is only rounding error is written as 0", {
  d <- data.frame(g = gl(2, 3), y = c(0.1, 0.2, 0.9, 0.3, 0.4, 0.5))
  for (method in c("bic", "pearson")) {
    expect_no_match(format(show_steps(bf_anova(y ~ g, d, method = method))), "e-[0-9]")
  }
})
