test_that("a saturated model never ranks first or takes weight", {
  for (by in c("aic", "bic", "loo")) {
    compared <- quietly(compare_fits(lapply(c(d6 = 6, d1 = 1), raw_polynomial), data = hominins, by = by))
    expect_identical(compared$model, c("d1", "d6"))
    expect_identical(c(compared$weight, compared$post_prob), c(1, 0, 1, 0))
  }
  expect_caution(compare_fits(y ~ 1, exact = y ~ I(y * 2), data = small), "saturated", "^`exact`")
})

test_that("a Bayesian comparison has each model's SE and effective parameters, as loo gives them", {
  needs("loo")
  withr::local_seed(1)
  fits <- list(speed = fit_bayes(extra ~ group, sleep), flat = fit_bayes(extra ~ 1, sleep))
  for (by in c("waic", "loo")) {
    compared <- quietly(compare_fits(fits, criteria = c(by, "dic"), by = by))
    theirs <- sapply(fits[compared$model], function(fit) silently(getExportedValue("loo", by)(fit))$estimates)
    expect_close(compared$p_eff, theirs[2, ], 1e-3)
    expect_close(compared$se, theirs[6, ], 1e-3)
    expect_identical(names(compared)[3:5], c(by, "mcse", "dic"))
    expect_identical(names(report(compared)$table)[3:8], c(by, "mcse", "se", "penalty", "p_eff", "dic"))
  }
  compared <- compare_fits(fits)
  expect_close(compared$p_eff, vapply(fits[compared$model], function(fit) score_dic(fit)$pd, 0))
  expect_null(compare_fits(extra ~ 1, extra ~ group, data = sleep)[["se"]])
})

test_that("a Bayesian comparison of formulas fits 80 columns, in one piece", {
  withr::local_seed(1)
  lines <- printed(quietly(compare_fits(mpg ~ wt, mpg ~ wt + hp, data = mtcars, by = "waic")))
  expect_lte(max(nchar(lines)), 80)
  expect_match(lines[3], "^model .* waic +mcse +se +penalty +p_eff +delta +se_delta +weight$")
  expect_match(lines[4], "mpg ~ wt + hp", fixed = TRUE)
})

test_that("a comparison by group states only that question", {
  fit <- fit_awkward_groups(y ~ x + (1 | g))
  text <- printed_text(quietly(compare_fits(fit, by = "dic", groups = g)))
  expect_match(text, "whole new group")
  expect_false(grepl("known group", text))
})
