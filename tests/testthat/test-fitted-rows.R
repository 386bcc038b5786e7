test_that("labels follow rows that were sorted after the fit, or are refused", {
  chicks <- as.data.frame(ChickWeight)
  fits <- list(lm(weight ~ Time, chicks), fit_ml(weight ~ Time, chicks))
  chicks <- chicks[order(chicks$Time), ]
  for (fit in fits) expect_digits(score_kfold(fit, groups = Chick)$estimate, "5913.141")
  rownames(chicks) <- NULL
  expect_refusal(score_kfold(fits[[1]], groups = Chick), "changed_data")
  expect_refusal(score_kfold(fits[[2]], data = chicks, groups = Chick), "changed_data")
  expect_refusal(compare_fits(fits[[1]], groups = Chick), "changed_data")
})
