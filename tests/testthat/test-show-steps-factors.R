test_that("the working ends on the verdict, and says so beside BIC", {
  for (method in list(c("bic", "jzs"), c("jzs", "bic"))) {
    steps <- show_steps(bf_anova(score ~ treatment, treatments, method = method))
    expect_match(steps[[1]]$conclusion, "^By BIC, the data are 23.2 .* follows the exact JZS")
    expect_match(steps[[2]]$conclusion, "4.43 times .*: moderate evidence for H1[.]$")
    values <- generics::tidy(steps)
    expect_digits(c(23.213 / 24.213, 4.4305126 / 5.4305126), values$value[values$quantity == "P(H1 | data)"])
  }
})

test_that("one-sided and inclusion factors keep their names in maths", {
  latex <- function(x) paste(format(show_steps(x, 1), latex = TRUE), collapse = " ")
  less <- latex(bf_ttest(extra ~ 1, sleep, alternative = "less"))
  expect_match(less, "_{\\mathrm{-0}} &= \\int p(t \\mid \\delta)", fixed = TRUE)
  expect_match(less, "_{\\mathrm{0-}} &= 1 /", fixed = TRUE)
  inclusion <- latex(bf_anova(breaks ~ wool * tension, warpbreaks, across = "all"))
  expect_match(inclusion, "_{\\mathrm{incl}}", fixed = TRUE)
  expect_no_match(inclusion, "SS")
})
