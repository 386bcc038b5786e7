test_that("the attitude data give the published factor, in every form", {
  two <- attitude[c("rating", "critical")]
  found <- list(
    bf_correlation(two$rating, two$critical), bf_correlation(~ rating + critical, attitude),
    bf_correlation(critical ~ rating, data = attitude), bf_correlation(two), bf_correlation(as.matrix(two)),
    bf_correlation(~., two), bf_correlation(1e12 + two$rating, -1e-50 * two$critical),
    bf_correlation(rbind(two, c(NA, 1)))
  )
  expect_digits(vapply(found, `[[`, 0, "bf10"), rep(".5342756", 8))
  expect_identical(found[[2]]$effect, "rating with critical")
  expect_match(attr(found[[8]], "about")$notes, "row 31")
})

test_that("random correlations agree with cor.test() and BayesFactor", {
  skip_if_not_installed("BayesFactor")
  withr::local_seed(1)
  for (n in c(4, 7, 30, 200)) {
    d <- correlated_pairs(runif(1, -0.7, 0.7), n)
    scale <- runif(1, 0.2, 1.5)
    expected <- peer_log_factor(BayesFactor::correlationBF(d$a, d$b, rscale = scale))
    expect_close(bf_correlation(d, scale = scale)$log_bf10, expected, 1e-7)
    found <- bf_correlation(d$a, d$b, "less")
    columns <- c("t", "df2", "p", "effect_size", "effect_size_lower", "effect_size_upper")
    test <- cor.test(d$a, d$b, alternative = "less")
    expect_close(unlist(found[columns]), c(unlist(test[1:4]), cor.test(d$a, d$b)$conf.int))
  }
})

test_that("each side is the integral of the exact likelihood, near 1 and for many pairs", {
  cases <- data.frame(
    r = c(0.3, 0.999999, 0.999999, 0.9999, 0.95, 0.002, 0.7, 0.1), n = c(3, 3, 9, 50, 5000, 1e6, 1e6, 40),
    scale = c(1, 20, 1 / 3, 1 / 3, 1, 1 / 3, 2, 1e-5)
  )
  for (case in split(cases, seq_len(nrow(cases)))) with(case, {
    expected <- c(reference_correlation_factor(r, n, scale), reference_correlation_factor(-r, n, scale))
    both <- expected[1] + log((1 + exp(expected[2] - expected[1])) / 2)
    found <- vapply(c(1, -1, 0), function(side) core_log_correlation_factor(atanh(r), n, scale, side), 0)
    expect_lt(max(abs(found - c(expected, both))), 1e-6, label = toString(case))
  })
})

test_that("a correlation that rounds to 1 keeps its t", {
  x <- c(-2, -1, 0, 1, 2)
  noise <- c(1, -2, 0, 2, -1) * 2^-30
  expect_close(bf_correlation(x, x + noise)$t, sqrt(3) * 2^30, 1e-6)
})

test_that("what has no correlation is refused", {
  expect_refusal(bf_correlation(1:2, 3:4), "no_error_df")
  expect_refusal(bf_correlation(~ mpg + am, mtcars[1:3, ]), "no_error_variance", "`am` is constant")
  expect_refusal(bf_correlation(cars$speed, 32 - 1.8 * cars$speed), "no_error_variance", "line")
  expect_refusal(bf_correlation(1:4, 1:5), "length")
  expect_refusal(bf_correlation(attitude), "argument", "two variables")
  expect_refusal(bf_correlation(1:5), "argument", "two variables")
  expect_refusal(bf_correlation(mpg ~ wt + hp, mtcars), "argument", "two variables")
  expect_refusal(bf_correlation(~ len + supp, ToothGrowth), "response")
  expect_refusal(bf_correlation(~ mpg + wgt, mtcars), "unknown_name")
  expect_refusal(bf_correlation(1:3, c("1,5", "2", "4")), "text")
  expect_refusal(bf_correlation(1:3, c(1, 2, Inf)), "infinite")
  expect_refusal(bf_correlation(cars, scale = 0), "argument")
})

test_that("a correlation can be redone under another scale, or on its first pairs", {
  analysis <- analysis_of(bf_correlation(cars, alternative = "greater"))
  expect_close(refactor(analysis, 1, 12), bf_correlation(cars[1:12, ], NULL, "greater", 1)$log_bf10)
  expect_identical(unname(c(refactor(analysis, count = 1), refactor(analysis, count = 2))), rep(NA_real_, 2))
})
