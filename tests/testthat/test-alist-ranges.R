test_that("an operation's range holds every value that it takes", {
  withr::local_seed(1)
  ranges <- list(c(-2, -0.5), c(-1, 2), c(0, 1), c(0.5, 3), c(2, 2), c(0, Inf), c(-Inf, Inf))
  inside <- function(range) runif(200, max(range[1], -9), min(range[2], 9))
  for (name in c(binary_functions, rising_operations, "abs", "sin", "lgamma")) {
    binary <- name %in% binary_functions
    holds <- unlist(lapply(ranges, function(a) {
      vapply(if (binary) ranges else list(NULL), function(b) {
        reached <- step_range(list(kind = "operation", name = name), c(list(a), if (binary) list(b)))
        values <- suppressWarnings(do.call(name, lapply(c(list(a), if (binary) list(b)), inside)))
        all(values >= reached[1] & values <= reached[2], na.rm = TRUE)
      }, NA)
    }))
    expect_true(all(holds), info = name)
  }
})

test_that("a model that its priors keep defined is not searched for where it is not", {
  test <- function(model) program_test(model$program, model$design, model$priors$parameters)
  expect_null(test(class_model(count ~ dpois(exp(a) * time^b / k), a ~ dnorm(0, 1), c(b, k) ~ dexp(1))))
  expect_null(test(class_model(g ~ dordlogit(0, k), k ~ dnorm(0, 1))))
  expect_null(test(class_model(c(y, z) ~ multi_normal(0, R, s), R ~ lkj_corr(1), s ~ dexp(1))))
  unordered <- test(class_model(g ~ dordlogit(0, c(a, b)), c(a, b) ~ dnorm(0, 1)))
  expect_identical(unordered(rbind(1:2, 2:1) + 0, list(ids = 1)), c(Inf, 1))
})
