test_that("format() keeps the cautions of the printout", {
  expect_match(format(bf_anova(score ~ treatment, treatments, method = "bic")), "Sellke bound.*5[.]94")
  text <- format(quietly(bf_anova(score ~ layout + Error(subject), desk_layouts[-5, ])))
  expect_match(text, "assumes sphericity.*Left out 1 subject")
  expect_match(format(quietly(bf_from_f(5, 2, 38, 60))), "not measurements")
  text <- format(bf_anova(uptake ~ Type * conc + Error(Plant / conc), CO2))
  expect_identical(unname(grepl("sphericity", text)), c(FALSE, TRUE, TRUE))
})

test_that("a sentence has base R's test, with leading zeros as APA has them", {
  test <- cor.test(attitude$rating, attitude$critical)
  expected <- sprintf(
    "t(28) = %.2f, p = .%.0f, r = .%.0f, 95%% CI [-.%.0f, .%.0f], there was weak evidence for H0",
    test$statistic, 1000 * test$p.value, 100 * test$estimate, -100 * test$conf.int[1], 100 * test$conf.int[2]
  )
  expect_match(format(bf_correlation(~ rating + critical, attitude)), expected, fixed = TRUE)
  expect_match(format(bf_from_t(2, n1 = 16)), "d = 0.50, 95% CI [-0.0", fixed = TRUE)
  expect_match(format(bf_from_f(7, 2, 9, 12)), "partial eta squared = .61, 95% CI [.", fixed = TRUE)
  expect_match(format(bf_table(~ cyl + am, mtcars)), "chi-squared(2, N = 32) = 8.74, p = .013", fixed = TRUE)
})

test_that("a sentence gives both factors, and says what is special about them", {
  expect_match(
    format(bf_anova(score ~ treatment, treatments)),
    "moderate evidence for H1, BF10 = 4.43 .*= [.]816 .*BIC approximation gave strong .* 23.2.*few error"
  )
  less <- bf_ttest(extra ~ 1, sleep, mu = 1, alternative = "less")
  expect_match(format(less), "one-sided, against 1.*BF0- = ")
  expect_match(format(bf_anova(len ~ supp * dose, ToothGrowth, across = "all")), "BFincl = .*all models")
  expect_match(format(bf_from_t(2, 71, 73)), "No JZS factor")
  expect_identical(format(bf_from_t(c(a = NA_real_), n1 = 9)), c(a = "For a, there was no Bayes factor."))
})
