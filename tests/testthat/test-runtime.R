# Large enough that every job here runs on threads.
threaded_results <- function() {
  d <- with_response(mixed_data(30000, 1), poisson())
  fit <- fit_ml(y ~ a * f + b, d, poisson("sqrt"), weights = d$w)
  draws <- withr::with_seed(1, t(coef(fit) + matrix(rnorm(700, sd = 0.01), 7)))
  colnames(draws) <- names(coef(fit))
  wide <- withr::with_seed(1, list(x = matrix(rnorm(400 * 240), 400), y = rnorm(400)))
  list(
    vcov(fit_ml(y ~ x, wide)), fit_ridge(y ~ x, wide, 1:2)$path,
    compare_subsets(y ~ ., data.frame(y = wide$y, wide$x[, 1:15]))$inclusion,
    shannon_entropy(proportions(abs(outer(d$a, 1:8, `+`)), 1)),
    coef(fit), vcov(fit), score_loo(fit)$pointwise, score_dic(fit, draws)[c("pointwise", "mcse")],
    score_loo(y ~ a * f + b, d)[c("pointwise", "squared_error")],
    score_loo(y ~ a * f + b, d[1:400, ], poisson)$pointwise
  )
}

test_that("results have the same bits on any number of threads", {
  on_threads <- function(count) withr::with_options(list(occam.threads = count), threaded_results())
  expect_identical(on_threads(1), on_threads(2))
  expect_refusal(on_threads(0), "argument", "occam.threads")
})

test_that("results are right in a forked child, after the parent has used threads", {
  skip_on_os("windows")
  expected <- threaded_results()
  for (result in parallel::mclapply(1:2, function(i) threaded_results(), mc.cores = 2)) {
    expect_identical(result, expected)
  }
})

test_that("every instruction set gives the same fits and scores", {
  expected <- threaded_results()
  for (set in core_instruction_sets()) {
    expect_equal(with_instruction_set(set, threaded_results()), expected, tolerance = 1e-10)
  }
})

test_that("every instruction set agrees with libm to a few ulp, at the extremes too", {
  withr::local_seed(1)
  sizes <- c(
    0, 2^(-1074:1023), 10^runif(3000, -20, 3), runif(3000, 0, 2), runif(2000, 700, 750),
    1 + 2^-(1:53), 1 - 2^-(1:53), sqrt(2) + 2^-52 * -2:2, .Machine$double.xmax, 709.782712893384, Inf
  )
  x <- c(sizes, -sizes, NaN)
  tail <- exp(-abs(x))
  logistic <- function(x) ifelse(x > 0, 1, tail) / (1 + tail)
  expected <- suppressWarnings(list(
    exp = exp(x), log = log(x), log1p = log1p(x), p = logistic(x), q = logistic(-x),
    log_p = pmin(x, 0) - log1p(tail), log_q = pmin(-x, 0) - log1p(tail)
  ))
  for (set in core_instruction_sets()) {
    found <- with_instruction_set(set, core_elementary_functions(x))
    for (name in names(expected)) {
      truth <- expected[[name]]
      finite <- is.finite(truth)
      ulp <- pmax(2^(floor(log2(abs(truth[finite]))) - 52), 2^-1074)
      expect_lte(max(abs(found[[name]] - truth)[finite] / ulp), 4, label = paste(set, name))
      expect_identical(is.na(found[[name]]), is.na(truth))
      expect_identical(found[[name]][is.infinite(truth)], truth[is.infinite(truth)])
    }
  }
})

test_that("a long job reports progress, and an error there stops its threads and leaves R usable", {
  fit <- fit_ml(y ~ a + f, with_response(mixed_data(60000, 1), binomial()), binomial)
  stopping <- list(threads = 2L, report = function(share) stop(sprintf("stopped at %.2f", share)))
  expect_error(core_loo(fit$design, fit$family, fit$core, FALSE, TRUE, stopping), "stopped at 0")
  expect_digits(score_aic(y ~ x, small)$estimate, "40.87203")
})
