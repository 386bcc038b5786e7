limits_of <- function(columns) cbind(columns$effect_size_lower, columns$effect_size_upper)

test_that("the limits of d leave the stated tails of the noncentral t", {
  cases <- expand.grid(t = c(-9, -0.4, 0, 1e-9, 2, 6, 13, 17), df = c(2, 9, 60, 2500, 3e4))
  found <- cohens_d(cases$t, cases$df, 7, level = 0.9)
  expect_close(found$effect_size, cases$t / sqrt(7))
  tails <- suppressWarnings(pt(cases$t, cases$df, limits_of(found) * sqrt(7)))
  expect_close(tails, rep(c(0.95, 0.05), each = nrow(cases)), 1e-7)
})

test_that("the limits of partial eta squared leave the stated tails of the noncentral F, or are 0", {
  cases <- expand.grid(
    f = c(0, 0.01, 0.7, 1.2, 4, 30, 220), df1 = c(1, 2, 9, 400), df2 = c(1, 6, 90, 2002, 1e6)
  )
  found <- partial_eta_squared(cases$f, cases$df1, cases$df2)
  expect_close(found$effect_size, with(cases, f * df1 / (f * df1 + df2)))
  limits <- limits_of(found)
  tails <- pf(cases$f, cases$df1, cases$df2, cases$df2 * limits / (1 - limits))
  wanted <- pmin(rep(c(0.975, 0.025), each = nrow(cases)), pf(cases$f, cases$df1, cases$df2))
  expect_lt(max(abs(tails - wanted)), 1e-7)
})

test_that("the limits hold for huge statistics and samples", {
  for (t in c(50, 1000, 1e6, 1e9)) for (df in c(3, 200, 1e6)) {
    # Over the numerator's noise, or else over the denominator, whichever matters less.
    cdf <- function(shift) {
      f <- if (t^2 > df) {
        function(z) pchisq(df * ((z + shift) / t)^2, df, lower.tail = FALSE)
      } else {
        function(z) pnorm(t * sqrt(qchisq(pnorm(z), df) / df) - shift)
      }
      integrate(function(z) dnorm(z) * f(z), -7, 7, rel.tol = 1e-10)$value
    }
    limits <- limits_of(cohens_d(t, df, 1))
    expect_close(vapply(limits, cdf, 0), c(0.975, 0.025), 1e-7, info = paste(t, df))
    expect_close(limits_of(partial_eta_squared(t^2, 1, df)), limits^2 / (limits^2 + df), 1e-7)
  }
})

test_that("the limits of V come from the noncentral chi-square, and stop at 1", {
  for (chisq in c(25, 300, 1200)) {
    limits <- limits_of(cramers_v(chisq, c(3, 4), 2000))
    expect_close(pchisq(chisq, 6, 4000 * limits^2), c(0.975, 0.025), 1e-7)
  }
  expect_identical(cramers_v(20, c(2, 2), 20)$effect_size_upper, 1)
  expect_close(limits_of(cramers_v(1e10, c(2, 2), 1e11)), (1e5 + qnorm(c(0.025, 0.975))) / sqrt(1e11))
})

test_that("a missing statistic has a missing effect size, and none has none", {
  expect_identical(unname(unlist(partial_eta_squared(NA_real_, 1, 9))), rep(NA_real_, 3))
  expect_identical(unname(unlist(cohens_d(NA_real_, 9, 10))), rep(NA_real_, 3))
  expect_length(unlist(partial_eta_squared(double(), double(), double())), 0)
})
