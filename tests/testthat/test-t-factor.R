t_factor <- function(t, df, information, scale, alternative) {
  log_t_factor(list(t = t, df = df, information = information), scale, alternative)
}

test_that("each side of the factor is the integral over the effect, however far into the wrong tail", {
  cases <- data.frame(
    t = c(0.3, 2.5, 8, 19.9, 45, 1000, 1000, 3, 2), df = c(1, 9, 38, 500, 2000, 20, 999999, 999998, 14),
    information = c(2, 10, 10, 501, 500, 21, 1e6, 2.5e5, 15),
    scale = c(1, 0.707, 0.2, 1, 0.707, 0.707, 0.707, 1e-3, 50)
  )
  for (case in split(cases, seq_len(nrow(cases)))) {
    expected <- vapply(c(1, -1), function(side) do.call(reference_t_factor, c(case, side = side)), 0)
    sides <- c("greater", "less", "two.sided")
    found <- vapply(sides, function(x) do.call(t_factor, c(case, alternative = x)), 0)
    both <- expected[1] + log((1 + exp(expected[2] - expected[1])) / 2)
    expect_lt(max(abs(found - c(expected, both))), 1e-6, label = toString(case))
  }
})

test_that("the sides mirror each other, and rise with t", {
  t <- c(-1e8, -10^seq(3, -1, by = -0.25), 0, 10^seq(-1, 3, by = 0.25), 1e8)
  for (df in c(2, 30, 1e5)) {
    side <- function(t, alternative) t_factor(t, rep(df, length(t)), rep(df + 1, length(t)), 0.7, alternative)
    expect_close(side(t, "greater"), side(-t, "less"))
    expect_true(all(diff(side(t, "greater")) > 0))
  }
})

test_that("a factor does not depend on its neighbours, or on the threads", {
  withr::local_seed(1)
  t <- rnorm(1500, 0, 20)
  n <- sample(2:500, 1500, TRUE)
  together <- withr::with_options(list(occam.threads = 2), bf_from_t(t, n1 = n))
  expect_identical(withr::with_options(list(occam.threads = 1), bf_from_t(t, n1 = n)), together)
  expect_identical(bf_from_t(t[700], n1 = n[700])$log_bf10_jzs, together$log_bf10_jzs[700])
})
