test_that("a score's parts add up", {
  score <- score_bic(y ~ x, small)
  expect_close(sum(score$pointwise), score$estimate)
  expect_close(score$se, sd(score$pointwise) * sqrt(8))
  expect_close(score$penalty, 3 * log(8))
})
