drug1 <- sleep$extra[1:10]
drug2 <- sleep$extra[11:20]

test_that("the sleep data give the published factors, in every form", {
  withr::local_seed(1)
  wide <- data.frame(drug1, drug2)
  forms <- function(alternative) {
    c(
      bf_ttest(drug1, drug2, TRUE, 0, alternative)$bf10,
      bf_ttest(drug1 - drug2, alternative = alternative)$bf10,
      bf_ttest(extra ~ group + Error(ID), sleep[sample(20), ], alternative = alternative)$bf10,
      bf_ttest(extra ~ group + Error(ID / group), sleep, paired = TRUE, alternative = alternative)$bf10,
      bf_ttest(cbind(drug1, drug2) ~ 1, wide, alternative = alternative)$bf10,
      bf_ttest(Pair(drug1, drug2) ~ 1, alternative = alternative)$bf10,
      bf_ttest(drug1 - drug2 ~ 1, wide, alternative = alternative)$bf10
    )
  }
  expect_digits(forms("two.sided"), rep("17.25888", 7))
  expect_digits(forms("less"), rep("34.41694", 7))
})

test_that("random tests agree with t.test() and BayesFactor", {
  skip_if_not_installed("BayesFactor")
  withr::local_seed(3)
  for (design in c("one", "paired", "two")) for (alternative in c("two.sided", "greater", "less")) {
    paired <- design == "paired"
    x <- rnorm(sample(4:40, 1), 0.4)
    y <- if (design != "one") rnorm(if (paired) length(x) else sample(2:40, 1))
    scale <- runif(1, 0.3, 1.5)
    found <- bf_ttest(x, y, paired, 0.2, alternative, scale, prior_odds = 2)
    test <- t.test(x, y, alternative, 0.2, paired, var.equal = TRUE)
    expect_close(unlist(found[c("t", "df2", "p")]), unlist(test[c("statistic", "parameter", "p.value")]))
    expect_close(found$estimate, mean(x) - if (is.null(y)) 0 else mean(y))
    interval <- switch(alternative, greater = c(0, Inf), less = c(-Inf, 0))
    expected <- peer_log_factor(
      BayesFactor::ttestBF(x - 0.2, y, nullInterval = interval, paired = paired, rscale = scale)
    )
    expect_lt(abs(found$log_bf10 - expected[1]), 1e-3)
    expect_close(found$p_h1, 2 * found$bf10 / (1 + 2 * found$bf10))
  }
})

test_that("the result says which mean is taken from which", {
  found <- bf_ttest(len ~ supp, ToothGrowth, alternative = "greater")
  expect_identical(found$effect, "OJ - VC")
  expect_match(attr(found, "about")$design[2], "`OJ` minus that of `VC` is 3.700 .* greater than 0")
  expect_close(found$effect_size, 3.7 / sigma(lm(len ~ supp, ToothGrowth)))
  expect_close(bf_ttest(len ~ relevel(supp, "VC"), ToothGrowth, alternative = "less")$bf10, found$bf10)
  expect_identical(bf_ttest(mpg ~ am, mtcars)$effect, "am 0 - am 1")
  expect_identical(bf_ttest(drug2, drug1)$effect, "drug2 - drug1")
  expect_close(bf_ttest(mpg ~ am, mtcars)$bf10_bic, bf_anova(mpg ~ am, mtcars)$bf10)
})

test_that("data as users bring them give the factor of clean data", {
  expected <- bf_ttest(extra ~ group, sleep)$bf10
  labels <- rep(c("\u00e9", "\u00fc", ""), c(10, 11, 1))
  d <- data.frame(`my {y}` = c(sleep$extra, NA, 3), g = labels, check.names = FALSE)
  found <- bf_ttest(`my {y}` ~ g, d)
  expect_close(found$bf10, expected)
  expect_match(attr(found, "about")$notes, "rows 21 and 22")
  expect_close(bf_ttest(extra ~ factor(group, 0:3), sleep)$bf10, expected)
  expect_close(bf_ttest(c(NA, drug1), drug2)$bf10, expected)
  expect_close(bf_ttest(1e12 + round(10 * drug1), 1e12 + round(10 * drug2))$bf10, expected)
  expect_close(bf_ttest(1e12 + round(10 * drug1), mu = 1e12)$bf10, bf_ttest(drug1)$bf10)
  expect_digits(bf_ttest(c(drug1, NA, 1), c(drug2, 1, NA), paired = TRUE)$bf10, "17.25888")
  lacking <- expect_announcement(bf_ttest(extra ~ group + Error(ID), sleep[-3, ]), "incomplete_subjects")
  expect_close(lacking$bf10, bf_ttest(drug1[-3], drug2[-3], paired = TRUE)$bf10)
  trials <- transform(rbind(sleep, sleep), ID = 1:20, extra = extra + rep(c(-1, 1), each = 20))
  expect_close(expect_announcement(bf_ttest(extra ~ group + Error(ID), trials), "averaged")$bf10, expected)

  skip_if_not_installed("haven")
  spss <- tibble::tibble(
    y = haven::labelled_spss(c(sleep$extra, 99), na_values = 99),
    g = haven::labelled(c(rep(1:2, each = 10), 1L), c(a = 1L, b = 2L))
  )
  expect_close(bf_ttest(y ~ g, spss)$bf10, expected)
  expect_close(bf_ttest(spss$y[1:10], spss$y[11:21])$bf10, expected)
})

test_that("what can't be tested is refused", {
  expect_refusal(bf_ttest(extra ~ group, sleep, paired = TRUE), "formula", "Error\\(subject\\)")
  expect_refusal(bf_ttest(extra ~ group + Error(ID), sleep, paired = FALSE), "formula")
  expect_refusal(bf_ttest(len ~ supp + dose, ToothGrowth), "formula", "bf_anova")
  expect_refusal(bf_ttest(cbind(mpg, wt, hp) ~ 1, mtcars), "formula")
  expect_refusal(bf_ttest(cbind(mpg, wt) ~ am, mtcars), "formula")
  expect_refusal(bf_ttest(len ~ dose, ToothGrowth), "design", "3 levels")
  expect_refusal(bf_ttest(extra ~ group, sleep[1:10, ]), "one_level")
  expect_refusal(bf_ttest(drug1, drug2[-1], paired = TRUE), "length")
  expect_refusal(bf_ttest(drug1, paired = TRUE), "argument", "`y`")
  expect_refusal(bf_ttest(drug1, sleep$misspelt), "argument", "`y`")
  expect_refusal(bf_ttest(sleep$extra, sleep$group), "text")
  expect_refusal(bf_ttest(ToothGrowth$len, ToothGrowth$supp), "response", "y ~ group")
  expect_refusal(bf_ttest(c("3,5", "4,1", "2")), "text", "3,5")
  expect_refusal(bf_ttest(c(1, Inf, 2)), "infinite")
  expect_refusal(bf_ttest(c(NA, NA)), "no_rows")
  expect_refusal(bf_ttest(double()), "no_rows")
  expect_refusal(bf_ttest(1), "no_error_df", "at least 2")
  expect_refusal(bf_ttest(1, 2), "no_error_df", "at least 3")
  expect_refusal(bf_ttest(rep(0.1, 7)), "no_error_variance")
  expect_refusal(bf_ttest(c(1, 1), c(2, 2)), "no_error_variance")
  expect_refusal(bf_ttest(drug1 + 0.1, drug1, paired = TRUE), "no_error_variance")
  expect_refusal(bf_ttest(drug1, scale = -1), "argument", "scale")
  expect_refusal(bf_ttest(drug1, data = sleep), "argument", "formula")
  expect_refusal(bf_ttest(sleep), "argument")
})

test_that("a test can be redone under another scale, or on its first rows", {
  withr::local_seed(4)
  d <- sleep[sample(20), ]
  groups <- analysis_of(bf_ttest(extra ~ group, d, mu = 1, alternative = "less"))
  expect_close(refactor(groups, 2, 9), bf_ttest(extra ~ group, d[1:9, ], FALSE, 1, "less", 2)$log_bf10)
  expect_identical(unname(refactor(groups, count = 2)), NA_real_)
  expect_identical(unname(refactor(analysis_of(bf_ttest(extra ~ group, sleep)), count = 8)), NA_real_)
  pairs <- analysis_of(bf_ttest(extra ~ group + Error(ID), d))
  first <- unique(d$ID)[1:4]
  expect_close(refactor(pairs, count = 4), bf_ttest(drug1[first] - drug2[first])$log_bf10)
  vectors <- analysis_of(bf_ttest(drug1, drug2[1:5]))
  expect_close(refactor(vectors, count = 6), bf_ttest(drug1[1:4], drug2[1:2])$log_bf10)
})

test_that("scores beside their groups' codes are not two samples", {
  expect_refusal(bf_ttest(mtcars$mpg, mtcars$am == 1), "argument", "looks like the groups")
  expect_refusal(bf_ttest(mtcars$am + 1, mtcars$mpg), "argument", "looks like the groups")
  expect_close(bf_ttest(mtcars$vs, mtcars$am)$t, unname(t.test(mtcars$vs, mtcars$am)$statistic))
  expect_refusal(bf_ttest(weight ~ group, PlantGrowth), "design", "trt2")
})

test_that("a row of totals is named, by any function", {
  d <- rbind(women, colSums(women))
  expect_message(bf_ttest(weight ~ 1, d), class = "occam_message_total_row")
  expect_message(bf_correlation(~ height + weight, d), class = "occam_message_total_row")
  expect_message(fit_ml(weight ~ height, d), class = "occam_message_total_row")
  expect_silent(fit_ml(weight ~ height, women))
  expect_silent(bf_ttest(c(0, 0, 0, 1, 0, 0, 1)))
})
