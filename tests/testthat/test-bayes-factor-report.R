test_that("each kind of table prints clearly", {
  expect_snapshot({
    bf_ttest(extra ~ group + Error(ID), sleep, alternative = "less")
    bf_anova(breaks ~ wool * tension, warpbreaks, across = "matched")
    bf_table(margin.table(HairEyeColor, c(1, 3)))
    bf_compare(brain ~ 1, brain ~ mass, hominins)
  })
})

test_that("the Sellke caution is only for an approximate verdict on an F test", {
  cautioned <- function(...) grepl("Sellke", printed_text(bf_anova(score ~ treatment, treatments, ...)))
  expect_true(cautioned(method = "bic"))
  expect_false(cautioned())
  expect_false(cautioned(method = "bic", across = "all"))
})

test_that("the printout says why JZS is missing, and how exact it is", {
  blocks <- printed_text(bf_anova(yield ~ N * P * K + Error(block), npk))
  expect_match(blocks, "^Bayes factors, by the BIC approximation ANOVA.*JZS is not defined")
  expect_no_match(printed_text(bf_anova(score ~ treatment, treatments)), "numerical error")
  columns <- list(effect = "a", n = 9, error_jzs = 0.0031)
  inexact <- new_bayes_factor(columns, "jzs", 1, list(), list(jzs = 1))
  expect_match(printed_text(inexact), "numerical error is under 0.4%")
  columns <- list(effect = "a", n = 9, mcse = 0.012)
  sampled <- new_bayes_factor(columns, "evidence", 1, list(), list(evidence = 1))
  expect_match(c(printed_text(sampled), format(sampled)), "Monte Carlo error of .* 0.012")
})

test_that("prior odds are shown where they differ by row, or outweigh the data", {
  columns <- list(effect = c("a", "b"), n = c(9, 9), bic0 = c(4, 4), bic1 = c(0, 0))
  text <- printed_text(new_bayes_factor(columns, "bic", c(1, 0.01), list()))
  expect_match(text, "prior odds a .* 1 b .* 0.01 .*each row's prior odds.*outweigh the evidence for `b`[.]")
})

test_that("a long table holds its verdicts as columns", {
  x <- bf_from_t(1:40 / 8, n1 = 20)
  table <- report(x)$table
  expect_digits(x$bf10_jzs[40] / (1 + x$bf10_jzs[40]), table[["P(H1 | data)"]][40])
  expect_identical(table$verdict[c(1, 40)], c("moderate, H0", "extreme, H1"))
  expect_lt(length(printed(x)), 60)
})
