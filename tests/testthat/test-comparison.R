test_that("a saturated model never ranks first or takes weight", {
  for (by in c("aic", "bic", "loo")) {
    compared <- quietly(compare_fits(lapply(c(d6 = 6, d1 = 1), raw_polynomial), data = hominins, by = by))
    expect_identical(compared$model, c("d1", "d6"))
    expect_identical(c(compared$weight, compared$post_prob), c(1, 0, 1, 0))
  }
  expect_caution(compare_fits(y ~ 1, exact = y ~ I(y * 2), data = small), "saturated", "^`exact`")
})
