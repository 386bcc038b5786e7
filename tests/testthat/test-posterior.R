test_that("a family may follow the data, as in every other score", {
  seeded <- function(score) withr::with_seed(1, quietly(score))$estimate
  expect_identical(
    seeded(score_waic(y ~ x, small, poisson)), seeded(score_waic(y ~ x, small, family = poisson))
  )
})
