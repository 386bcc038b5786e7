needs("pscl")

test_that("both parts, with their offsets, give new rows pscl's probabilities and means", {
  d <- pscl::bioChemists
  formula <- art ~ poly(ment, 2) + fem | kid5 + offset(phd / 5)
  fits <- list(
    pscl::zeroinfl(formula, d, offset = phd / 10, dist = "geometric", link = "cloglog"),
    pscl::hurdle(formula, d, offset = phd / 10, link = "probit"),
    pscl::hurdle(formula, d, dist = "negbin", zero.dist = "geometric")
  )
  rows <- 900:850
  for (fit in fits) {
    chances <- predict(fit, type = "prob")[cbind(rows, d$art[rows] + 1)]
    expect_close(score_deviance(fit, d[rows, ])$pointwise, -2 * log(chances))
    expect_close(predict(compare_fits(fit), d[rows, -1]), fitted(fit)[rows])
  }
})
