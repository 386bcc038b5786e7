test_that("published statistics give the published factors", {
  found <- bf_from_f(
    c(2.76, 1.336, 2.17), c(3, 1, 1), c(96, 22, 226), c(100, 23, 228),
    within_levels = list(NULL, 2, NULL)
  )
  expect_digits(found$bf01, c("15.97756", "2.434563", "5.079906"))
  expect_digits(bf_from_f(7.16, 2, 15, method = "pearson")$bf10, "7.268046")
  expect_digits(bf_from_t(2, 71, method = "pearson")$bf10, ".6470563")
  expect_digits(bf_from_t(-sqrt(2.17), 226, 228)$bf01, "5.079906")
  expect_digits(unlist(bf_from_ss(30, 22, 1, 3, 8)[c("bic0", "bic1")]), c("29.28902060", "30.96666425"))
  expect_digits(bf_from_bic(50.27841157, 43.98898920)$p_h1, ".95869982")
})

test_that("every route to a factor gives the same one", {
  full <- bf_anova(uptake ~ Type * conc + Error(Plant), CO2, prior_odds = 3)
  routes <- list(
    bf_from_f(full$f, full$df1, full$df2, 12, list(NULL, 7, 7), prior_odds = 3),
    bf_from_ss(full$ss0, full$ss1, full$k0, full$k1, full$n, prior_odds = 3),
    bf_from_bic(full$bic0, full$bic1, prior_odds = 3)
  )
  for (route in routes) expect_close(route[c("log_bf10", "p_h0")], full[c("log_bf10", "p_h0")])
  expect_close(full$p_h1, 3 * full$bf10 / (1 + 3 * full$bf10))

  test <- t.test(extra ~ group, sleep, var.equal = TRUE)
  expected <- bf_compare(extra ~ 1, extra ~ group, sleep)$bf10
  expect_close(bf_from_t(test$statistic, test$parameter, 20)$bf10, expected)
})

test_that("missing statistics give missing factors, and extreme ones do not overflow", {
  found <- bf_from_f(c(a = NA, b = 1e6), 1, 998, 1000)
  expect_identical(found$effect, c("a", "b"))
  expect_close(found$log_bf10, c(NA, (1000 * log1p(1e6 / 998) - log(1000)) / 2))
  expect_snapshot(found)
})

test_that("statistics that can't belong together are refused or queried", {
  expect_refusal(bf_from_f(1.09, 2, 6, n = 4), "statistics", "within_levels")
  expect_refusal(bf_from_f(1.09, 1.4, 4.2, 4, within_levels = 3), "statistics", "uncorrected")
  expect_refusal(bf_from_f(1.09, 2, 6, 4, within_levels = 4), "statistics")
  expect_refusal(bf_from_t(2, 38, 20), "statistics", "all groups")
  expect_refusal(bf_from_f(c(1, -1), 1, 8, 10), "statistics", "element 2")
  expect_refusal(bf_from_f(1:2, 1:3, 8, 12), "argument", "length")
  expect_refusal(bf_from_f("2.5", 1, 8, 10), "argument")
  expect_refusal(bf_from_f(2.5, 1, 8), "argument", "`n`")
  expect_refusal(bf_from_ss(5, 0, 1, 2, 10), "statistics")
  expect_caution(bf_from_f(1.336, 1, 22, 46, within_levels = 2), "statistics", "not measurements")
  expect_caution(bf_from_f(5, 2, 38, 60), "statistics", "not measurements")
  expect_caution(bf_from_ss(8, 22, 1, 3, 8), "statistics", "fits worse")
})

test_that("the Sellke bound is shown only where the factor exceeds it", {
  expect_output(print(bf_from_f(7, 2, 9, 12)), "5.94 for")
  expect_false(any(grepl("Sellke", capture.output(bf_from_f(7, 2, 9, 12, method = "pearson")))))
})

test_that("Welch's and corrected degrees of freedom give no factor", {
  expect_refusal(bf_from_t(2.49, 9.4, 40), "statistics", "Welch")
  expect_refusal(bf_from_t(2.49, 9.4, method = "pearson"), "statistics", "Welch")
  expect_refusal(bf_from_t(2.49, c(38, 9), 40), "statistics", "too small for `n` \\(element 2")
  expect_refusal(bf_from_f(2.49^2, 1, 9.4, 40), "statistics", "Welch")
  expect_refusal(bf_from_f(4.1, 2, 30.6, 18), "statistics", "uncorrected")
  expect_refusal(bf_from_f(4.1, 1, 16.2, 18, within_levels = 2), "statistics", "not whole")
  expect_announcement(bf_from_t(2.49, 30, 40), "statistics", "Welch")

  welch <- t.test(extra ~ group, sleep)
  expect_refusal(bf_from_t(welch$statistic, welch$parameter, 20), "statistics", "df = n - 2")
  expect_close(bf_from_t(welch$statistic, 20 - 2, 20)$bf10, bf_anova(extra ~ group, sleep)$bf10)
  fit <- lm(mpg ~ wt + hp + qsec, mtcars)
  expected <- exp((BIC(update(fit, ~ . - qsec)) - BIC(fit)) / 2)
  expect_close(quietly(bf_from_t(coef(summary(fit))["qsec", 3], 28, 32))$bf10, expected)
})

test_that("a t of a stated design has the JZS factor and d of its data", {
  columns <- c("n", "df2", "p", "bf10", "bf10_bic", "effect_size", "effect_size_lower", "effect_size_upper")
  paired <- bf_ttest(extra ~ group + Error(ID), sleep, scale = 1)
  groups <- bf_ttest(mpg ~ am, mtcars, scale = 1)
  t <- c(paired$t, groups$t)
  found <- bf_from_t(t, method = c("jzs", "bic"), n1 = c(10, 19), n2 = c(0, 13), scale = 1)
  expect_close(found[columns], rbind(paired[columns], groups[columns]))
  expect_close(exp(refactor(analysis_of(found), sqrt(2) / 2))[1], 17.25888, 1e-6)

  default <- bf_from_t(paired$t, 9, 10, n1 = 10)
  expect_digits(default$bf10_jzs, "17.25888")
  expect_identical(default$bf10, bf_from_t(paired$t, 9, 10, "bic")$bf10)
  expect_identical(is.na(bf_from_t(c(2, NA, 2), n1 = c(9, 9, NA))$bf10_jzs), c(FALSE, TRUE, TRUE))
})

test_that("published t statistics agree with BayesFactor", {
  skip_if_not_installed("BayesFactor")
  withr::local_seed(2)
  t <- runif(20, -4.9, 4.9)
  n1 <- sample(3:200, 20)
  n2 <- sample(3:200, 20) * 0:1
  expected <- mapply(function(...) BayesFactor::ttest.tstat(...)$bf, t, n1, n2)
  expect_close(bf_from_t(t, n1 = n1, n2 = n2)$log_bf10_jzs, expected, 1e-5)
})

test_that("JZS is not guessed without the design, and a design must fit", {
  unstated <- bf_from_t(2.5, 38, 40)
  expect_identical(unstated$bf10_jzs, NA_real_)
  expect_match(attr(unstated, "about")$undefined, "`n1` and `n2`")
  expect_refusal(bf_from_t(2.5, 38, 40, "jzs"), "undefined", "n1")
  expect_refusal(bf_from_t(2.5, 38, n1 = 20), "statistics", "does not fit")
  expect_refusal(bf_from_t(2.5, 33, n1 = 20, n2 = 20), "statistics", "Welch")
  expect_refusal(bf_from_t(2.5, n = 20, n1 = 20, n2 = 20), "statistics", "n1 \\+ n2")
  expect_refusal(bf_from_t(2.5, n1 = 7.5), "statistics", "counts")
  expect_refusal(bf_from_t(2.5, n1 = 1), "statistics", "too few")
  expect_refusal(bf_from_t(2.5, n2 = 20), "argument", "n1")
  expect_refusal(bf_from_t(2.5, n1 = 20, scale = 0), "argument", "scale")
})

test_that("an F takes several methods, and has an effect size", {
  found <- bf_from_f(7.16, 2, 15, 18, method = c("pearson", "bic"))
  expect_digits(found$bf10, "7.268046")
  expect_close(found$bf10_bic, bf_from_f(7.16, 2, 15, 18)$bf10)
  expect_close(found$effect_size, 14.32 / 29.32)
  expect_refusal(bf_from_f(7.16, 2, 15, 18, method = "jzs"), "argument")
})
