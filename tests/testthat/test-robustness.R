# Runs lines of code in a new R process, and returns what they print.
in_new_process <- function(lines) {
  script <- withr::local_tempfile(fileext = ".R")
  writeLines(c(deparse1(call(".libPaths", .libPaths())), "library(occam)", lines), script)
  system2(file.path(R.home("bin"), "Rscript"), shQuote(script), stdout = TRUE, stderr = TRUE)
}

fits_made_in_a_function <- function() {
  unrelated <- runif(1e6) # nolint: object_usage.
  power <- 2 # nolint: object_usage. The formulas use it.
  rows <- cars
  list(
    fit_ml(dist ~ I(speed^power), rows), fit_ridge(dist ~ poly(speed, 2), rows),
    fit_bayes(dist ~ speed, rows, draws = 500),
    fit_bayes(alist(dist ~ dnorm(a * speed^b, 15), c(a, b) ~ dlnorm(0, 1)), rows, draws = 500),
    compare_fits(dist ~ 1, dist ~ I(speed^power), data = rows), compare_subsets(dist ~ speed, rows)
  )
}

test_that("saved fits hold nothing unrelated, and are whole in a new process", {
  skip_on_cran()
  fits <- withr::with_seed(1, fits_made_in_a_function())
  expect_lt(length(serialize(fits, NULL)), 3e5)
  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(fits, path)
  use <- quote(list(lapply(fits, predict, cars[1:3, ]), lapply(fits[1:4], score_deviance, cars)))
  in_new_process(c(sprintf("fits <- readRDS(%s)", deparse(path)), deparse1(call("saveRDS", use, path))))
  expect_identical(readRDS(path), eval(use))
})

test_that("fits come back from knitr's cache", {
  skip_if_not_installed("knitr")
  allow_partial_matching()
  withr::local_dir(withr::local_tempdir())
  page <- c(
    "```{r, cache = TRUE}", "fit <- fit_bayes(dist ~ speed, cars, draws = 100)", "```",
    "`r score_dic(fit)$estimate`"
  )
  knit <- function() knitr::knit(text = page, quiet = TRUE, envir = new.env())
  expect_identical(knit(), knit())
})

# The path of every element of a nested list.
leaf_paths <- function(x, path = integer()) {
  if (!is.list(x)) {
    return(list(path))
  }
  c(
    if (length(path) > 0) list(path),
    do.call(c, lapply(seq_along(x), function(k) leaf_paths(.subset2(x, k), c(path, k))))
  )
}

test_that("a fit with any part damaged gives a result or an R error, and R carries on", {
  # R CMD check would turn these errors into aborts.
  withr::local_envvar(`_R_CHECK_LENGTH_1_LOGIC2_` = "true", `_R_CHECK_LENGTH_1_CONDITION_` = "true")
  allow_partial_matching()
  withr::local_seed(1)
  lines <- alist(breaks ~ dpois(a[tension]^b), a[tension] ~ dlnorm(3, 1), b ~ dlnorm(0, 0.1))
  fits <- list(
    fit_ml(breaks ~ wool * tension, warpbreaks, poisson, subset = -1),
    fit_ridge(mpg ~ wt + hp, mtcars, 1:2),
    fit_bayes(dist ~ speed, cars[1:8, ], draws = 50),
    fit_bayes(lines, warpbreaks[1:6 * 9, ], draws = 50)
  )
  damages <- list(
    function(x) x[-1],
    function(x) c(x, x),
    function(x) "text",
    function(x) NULL,
    function(x) if (is.numeric(x)) x * 1000L,
    function(x) if (is.numeric(x)) -x,
    function(x) replace(x, 1, NA)
  )
  uses <- list(score_deviance, predict, vcov, function(fit) {
    # Refits of the nonlinear model are too slow to repeat so often.
    score_loo(fit, refit = if (is.null(fit$program)) "doubtful" else "none")
  })
  errors <- 0
  for (fit in fits) {
    paths <- Filter(function(path) !names(fit)[path[1]] %in% c("call", "path"), leaf_paths(fit))
    for (path in sample(paths, 150, TRUE)) {
      damaged <- unclass(fit)
      try(damaged[[path]] <- suppressWarnings(sample(damages, 1)[[1]](damaged[[path]])), silent = TRUE)
      class(damaged) <- class(fit)
      for (use in uses) {
        errors <- errors +
          inherits(try(suppressWarnings(suppressMessages(use(damaged))), TRUE), "try-error")
      }
    }
  }
  expect_gt(errors, 100)
  expect_digits(score_aic(y ~ x, small)$estimate, "40.87203")
})

test_that("random alist() models give their plain R likelihood, or a classed error", {
  withr::local_seed(1)
  d <- transform(small, g = gl(2, 4), text = "a")
  grow <- function(depth, leaves) {
    if (depth == 0 || runif(1) < 0.2) {
      return(sample(leaves, 1)[[1]])
    }
    if (runif(1) < 0.3) {
      return(call(sample(c("tanh", "sin", "plogis", "abs", "exp", "-", "("), 1), grow(depth - 1, leaves)))
    }
    call(sample(c("+", "-", "*", "pmax"), 1), grow(depth - 1, leaves), grow(depth - 1, leaves))
  }
  sound <- alist(a, b[g], x / 8, log(z + 1), 0.5, x > 3)
  broken <- alist(
    unknown,
    g,
    text,
    b,
    a[x],
    log(z),
    max(a, x),
    NULL,
    NA,
    "a",
    c(1, 2),
    b[g][1],
    a(x),
    mu,
    y
  )
  agreed <- 0
  for (trial in 1:150) {
    mean <- call("+", quote(a + b[g]), grow(3, c(sound, if (trial %% 2 == 0) sample(broken, 2))))
    lines <- c(alist(y ~ dnorm(mu, 5), c(a, b[g]) ~ dnorm(0, 0.5)), call("<-", quote(mu), mean))
    fit <- tryCatch(
      suppressWarnings(fit_bayes(sample(lines), d, posterior = "quadratic", draws = 10)),
      error = identity
    )
    if (inherits(fit, "error")) {
      expect_true(inherits(fit, "occam_error"), info = deparse1(mean))
      next
    }
    at <- list(a = coef(fit)[["a"]], b = coef(fit)[c("b[1]", "b[2]")])
    expect_close(
      logLik(fit), sum(dnorm(d$y, suppressWarnings(eval(mean, c(d, at))), 5, TRUE)), info = deparse1(mean)
    )
    agreed <- agreed + 1
  }
  expect_gt(agreed, 70)
})

test_that("requests too large for memory are refused", {
  expect_refusal(fit_bayes(y ~ x, small, draws = 1e9), "too_large")
  expect_refusal(simulate(fit_ml(y ~ x, small), 1e9), "too_large")
  expect_refusal(score_kfold(y ~ x, 2, small, repeats = 1e9), "too_large")
  expect_refusal(simulate_p_values(replicates = 2e9), "too_large")
  fit <- withr::with_seed(1, fit_bayes(y ~ x, small, draws = 1e5))
  expect_refusal(predict(fit, data.frame(x = 1:1e5), summary = FALSE), "too_large")
  many <- list(x = matrix(sin(1:6e4), 10), y = 1:10, d = diag(10))
  expect_refusal(fit_ridge(y ~ x, many, 1:1e5), "too_large", "GB")
  terms <- c("x", sprintf("I(d[, %d] * %d)", 1:10, rep(1:2, each = 10)))
  expect_refusal(compare_subsets(reformulate(terms, "y"), many), "too_large", "GB")
  wide <- list(design = list(ids = 1:1e6, columns = character(5000)))
  expect_refusal(model.matrix.occam_ml(wide), "too_large")
})
