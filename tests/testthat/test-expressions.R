test_that("a fit keeps a local function that shares its name with a column", {
  fit <- local({
    z <- function(x) x^2
    fit_ml(y ~ z(x) + z, small)
  })
  expect_close(predict(fit, small), fitted(lm(y ~ I(x^2) + z, small)))
})

test_that("a fit keeps the variables inside a function that its formula computes", {
  capped <- function(cap) fit_ml(y ~ (function(u) pmin(u, cap))(x), small)
  expect_close(predict(capped(4), small), fitted(lm(y ~ pmin(x, 4), small)))
  powers <- lapply(1:2, function(j) fit_ml(y ~ list(sqrt, log)[[j]](x), small))
  expect_close(predict(powers[[2]], small), fitted(lm(y ~ log(x), small)))
})
