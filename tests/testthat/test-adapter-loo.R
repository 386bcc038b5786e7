needs("loo")

test_that("loo's results make the table that loo_compare() does", {
  withr::local_seed(1)
  fits <- list(line = fit_bayes(dist ~ speed, cars), flat = fit_bayes(dist ~ 1, cars))
  for (criterion in list(loo::loo, loo::waic)) {
    results <- silently(lapply(fits, criterion))
    table <- expect_announcement(compare_fits(results), "unchecked")
    expected <- loo::loo_compare(results)
    expect_close(c(table$delta, table$se_delta), 2 * c(-expected[, "elpd_diff"], expected[, "se_diff"]))
  }
  expect_output(print(score_loo(loo::loo(fits$flat))), "LOO 47")
  expect_refusal(quietly(compare_fits(loo::loo(fits$flat), results$flat)), "criterion")
  expect_refusal(
    quietly(compare_fits(loo::loo(fits$flat), loo::loo(fit_bayes(dist ~ 1, cars[-1, ])))), "rows"
  )
})
