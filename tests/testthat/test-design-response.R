test_that("empty rows do not add a category to a response read as text", {
  d <- data.frame(x = c(1:8, NA), y = c(c("no", "yes")[c(1, 1, 2, 1, 2, 1, 2, 2)], ""))
  expect_digits(AIC(fit_ml(y ~ x, d, binomial)), "12.44958")
})

test_that("a binomial response may be coded in any of its usual ways", {
  y <- c(0, 0, 1, 0, 1, 0, 1, 1)
  x <- 1:8
  codings <- list(y, y == 1, factor(y), factor(y, 1:0), c("no", "yes")[y + 1], cbind(y, 1 - y))
  for (coded in codings) expect_digits(AIC(fit_ml(coded ~ x, family = binomial)), "12.44958")

  counts <- data.frame(s = c(3, 7, 0, 5), n = c(10, 12, 4, 5), x = 1:4, w = c(1, 2, 3, 1))
  expected <- AIC(glm(cbind(s, n - s) ~ x, binomial, counts))
  expect_close(AIC(fit_ml(cbind(s, n - s) ~ x, counts, "binomial")), expected)
  expect_close(AIC(fit_ml(s / n ~ x, counts, binomial, weights = n)), expected)
  expect_close(
    AIC(fit_ml(cbind(s, n - s) ~ x, counts, binomial, weights = w)),
    AIC(glm(cbind(s, n - s) ~ x, binomial, counts, weights = w))
  )
  expect_close(AIC(fit_ml(cbind(s, n - s) ~ x, rbind(counts, 0), binomial)), expected)
})
