labelled_rows <- function(g) {
  data.frame(g = rep(g, each = 4), x = cos(seq_len(4 * length(g))), y = sin(seq_len(4 * length(g))^2))
}

test_that("a blank label is missing, whichever way a formula is fitted", {
  for (blank in c("", "  ", "\t\n", "\u00a0", "\u200b")) {
    for (as_type in c(identity, factor)) {
      d <- transform(labelled_rows(c("a", blank, "b", "c")), g = as_type(g))
      expected <- lm(y ~ g + x, droplevels(d[-(5:8), ]))
      fit <- fit_ml(y ~ g + x, d)
      expect_close(coef(fit), coef(expected))
      expect_close(score_aic(y ~ factor(g) + x, d)$estimate, AIC(expected))
      expect_identical(nobs(fit_ml(y ~ interaction(g, x > 0), d)), nobs(expected))
      expect_close(bf_anova(y ~ g, d, ~x)$f, drop1(expected, test = "F")$`F value`[-1])
      expect_identical(unname(is.na(predict(fit, d))), d$g == blank)
    }
  }
})

test_that("blank subjects, groups, strata and folds are missing", {
  d <- labelled_rows(c("a", " ", "b", "c"))
  expect_refusal(score_kfold(y ~ x, d, groups = g), "folds", "`groups` is missing in rows 5, 6, 7 and 8")
  expect_refusal(score_kfold(y ~ x, d, folds = 2, strata = g), "folds", "`strata` is missing")
  expect_close(
    score_kfold(y ~ x, d, folds = d$g)$estimate, score_kfold(y ~ x, d, folds = replace(d$g, 5:8, NA))$estimate
  )
  d$time <- gl(4, 1, 16)
  expect_close(bf_anova(y ~ time + Error(g), d)$f, aov_tests(y ~ time + Error(g), d[-(5:8), ])$f)
})

test_that("the levels of a finished fit stand", {
  allow_partial_matching()
  d <- transform(labelled_rows(c("a", "", "b", "B")), time = gl(4, 1, 16))
  fit <- lm(y ~ g, d)
  expect_close(expect_silent(score_aic(fit))$estimate, AIC(fit))
  expect_close(score_deviance(fit, newdata = d)$estimate, -2 * logLik(fit))
  expect_close(bf_anova(fit)$f, anova(fit)$`F value`[1])
  expect_close(bf_anova(aov(y ~ g + Error(time), d))$f, aov_tests(y ~ g + Error(time), d)$f)
  for (rows in list(1:8, 1:12)) {
    logistic <- glm(factor(g) ~ x, binomial, d[rows, ])
    expect_close(score_aic(logistic)$estimate, AIC(logistic))
  }
})

test_that("labels that look alike stay apart, and are named", {
  named <- list(
    '"a" and "a "' = c("a", "a "),
    '"control" and "Control"|"Control" and "control"' = c("Control", "control"),
    "cafe\\\\u0301" = c("caf\u00e9", "cafe\u0301"), "u00a0" = c("New York", "New\u00a0York"),
    "t" = c("\u00c9t\u00e9", "\u00e9t\u00e9"), '"m"' = c("m", "M"), '"Aa "' = c("Aa", "Aa ")
  )
  for (pattern in names(named)) {
    d <- labelled_rows(c(named[[pattern]], "other"))
    expect_length(coef(expect_announcement(fit_ml(y ~ g, d), "look_alikes", pattern)), 3L)
  }
  d <- transform(labelled_rows(c("a", "a ", "b")), time = gl(4, 1, 12))
  expect_announcement(bf_anova(y ~ g, d), "look_alikes")
  expect_announcement(bf_anova(y ~ time + Error(g), d), "look_alikes")
  expect_announcement(score_kfold(y ~ x, d, groups = g), "look_alikes", "`groups`")
  expect_announcement(score_kfold(y ~ x, d, folds = d$g), "look_alikes", "`folds`")
  expect_length(capture_messages(compare_fits(y ~ g, y ~ g + x, data = d)), 1L)
  fit <- fit_ml(y ~ g, d[-(5:8), ])
  expect_announcement(expect_refusal(predict(fit, d), "new_level"), "look_alikes", '"a" and "a "')
})

test_that("genotypes, unused levels and undecodable text pass in silence", {
  for (labels in list(c("AA", "Aa", "aa"), c("AaBb", "aabb", "AABB"), c("A/a", "a/a"), c("e", "\u00e9"))) {
    expect_silent(fit_ml(y ~ g, labelled_rows(labels)))
  }
  expect_silent(fit_ml(y ~ g, labelled_rows(factor(c("a", "b"), c("a", "A", "b")))))
  odd <- factor(c(1, 2, 3), labels = c("caf\xe9", "b", "c"))
  expect_identical(expect_silent(clean_labels(odd, "g")), odd)
  expect_identical(levels(clean_labels(addNA(factor(c("a", "", NA))), "g")), c("a", NA))
})

test_that("NA with white space round it is named, with advice that works", {
  text <- c("y,g", paste0(sin(1:9), ",", c("a", "b", " NA")))
  fit <- expect_announcement(fit_ml(y ~ g, read.csv(text = text)), "padded_na", '`g` has " NA"')
  expect_identical(nobs(fit), 9L)
  expect_identical(nobs(fit_ml(y ~ g, read.csv(text = text, strip.white = TRUE))), 6L)
  expect_announcement(bf_anova(y ~ g, labelled_rows(c("a", "b", "NA\t"))), "padded_na")
  expect_silent(fit_ml(y ~ g, labelled_rows(c("NA", "EU", " K"))))
  expect_silent(fit_ml(y ~ g, labelled_rows(c("Na ", "K"))))
})

test_that("the labels of a column that the formula takes out are not read", {
  d <- labelled_rows(c("a", "a ", "", " NA"))
  expect_close(coef(expect_silent(fit_ml(y ~ . - g, d))), coef(lm(y ~ x, d)))
})
