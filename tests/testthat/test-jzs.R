log_jzs <- function(...) suppressMessages(bf_anova(..., method = "jzs"))$log_bf10

test_that("balanced designs give the reference values to seven digits", {
  expect_close(exp(log_jzs(score ~ treatment, treatments)), 4.4305126, 1e-7)
  expect_close(exp(log_jzs(score ~ layout + Error(subject), desk_layouts)), 0.6251892, 1e-7)
  expect_close(exp(log_jzs(breaks ~ wool * tension, warpbreaks)), c(1.2474633, 49.995867, 3.0504150), 1e-7)
  expect_close(exp(log_jzs(rating ~ 1, attitude, covariates = ~ complaints + learning))[2L], 0.49594, 1e-5)
  needs("BayesFactor")
  utils::data("puzzles", package = "BayesFactor", envir = environment())
  expect_close(exp(log_jzs(RT ~ shape * color + Error(ID), puzzles)), c(1.87099, 2.208757, 0.3731657), 1e-6)
})

test_that("unequal groups and covariates are within their stated error of a grid over every g", {
  withr::local_seed(1)
  expect_as_grid <- function(formula, data, subjects = NULL, step = 0.8, ...) {
    found <- bf_anova(formula, data, ...)
    gaps <- abs(found$log_bf10_jzs - jzs_effects_by_grid(found$effect, data, subjects, step = step))
    expect_true(all(found$error_jzs < 0.005))
    expect_true(all(gaps < found$error_jzs + 1e-4), info = deparse1(formula))
    found$error_jzs
  }
  d <- jzs_study(c(a = 2, b = 3), sizes = c(1, 5, 2, 7, 1, 3))
  expect_true(all(expect_as_grid(y ~ a * b, d) > 0))
  expect_identical(expect_as_grid(y ~ b, d, step = 0.3), 0)
  expect_as_grid(y ~ b * x, d, step = 0.5, covariates = ~x)
  d$x <- as.integer(d$a) + rnorm(nrow(d), 0, 0.02)
  d$y <- d$y + 20 * d$x
  expect_as_grid(y ~ a + x, d, step = 0.5, covariates = ~x)

  d <- jzs_study(c(a = 2), c(t = 3), sizes = c(2, 6))
  expect_as_grid(y ~ a + t + Error(id / t), d, "id")
  # The covariate's one g spans both strata.
  expect_as_grid(y ~ t + Error(id / t), d, "id", covariates = ~x)
  # The strata of `t` and `s:t` have no effect, but still tell of sigma.
  d <- jzs_study(NULL, c(s = 2, t = 2), sizes = 3)
  found <- log_jzs(y ~ s + Error(id / (s * t)), d)
  expect_lt(abs(found - jzs_effects_by_grid("s", d, c("id", "id:s", "id:t"), step = 1.3)), 0.005)
})

test_that("random designs of every kind agree with BayesFactor, within its own error", {
  needs("BayesFactor")
  withr::local_seed(2)
  withr::local_options(BFprogress = FALSE)
  kinds <- list(
    list(between = c(a = 2, b = 3, c = 2)), list(between = c(a = 3, b = 2), covariates = "x"),
    list(within = c(s = 2, t = 2)), list(between = c(a = 2), within = c(t = 3)),
    list(between = c(a = 2), within = c(t = 2), covariates = "x")
  )
  for (kind in kinds) {
    for (sizes in list(5, sample(3:7, 12L, TRUE))) {
      d <- jzs_study(kind$between, kind$within, sizes)
      crossed <- paste(names(c(kind$between, kind$within)), collapse = " * ")
      formula <- reformulate(c(crossed, if (!is.null(kind$within)) "Error(id)"), "y")
      scale <- c(fixed = runif(1L, 0.3, 1), random = runif(1L, 0.7, 1.5), covariates = runif(1L, 0.3, 1))
      ours <- bf_anova(formula, d, kind$covariates, scale = scale)
      subjects <- c("id", "id:s", "id:t")[seq_len(2^length(kind$within) - 1)]
      theirs <- function(effects) {
        BayesFactor::lmBF(
          reformulate(c(effects, subjects), "y"), d, whichRandom = if (length(subjects) > 0L) "id",
          rscaleFixed = scale[[1L]], rscaleRandom = scale[[2L]], rscaleCont = scale[[3L]], iterations = 5000
        )@bayesFactor
      }
      j <- sample(nrow(ours), 1L)
      full <- theirs(ours$effect)
      without <- theirs(ours$effect[-j])
      margin <- 4 * sqrt(full$error^2 + without$error^2) + ours$error_jzs[j]
      expect_lt(abs(ours$log_bf10_jzs[j] - (full$bf - without$bf)), margin, label = deparse1(formula))
    }
  }
})

test_that("logarithms stay right for huge effects, many levels and many subjects", {
  withr::local_seed(3)
  log_sum <- function(x) max(x) + log(sum(exp(x - max(x))))
  log_prior <- function(u, r) log(r / sqrt(2 * pi)) - u / 2 - r^2 / 2 * exp(-u)
  u <- seq(-40, 70, 0.005)
  for (case in list(c(2, 5e5, 2), c(2000, 3, 0), c(2000, 3, 1), c(3, 2, 1e9))) {
    d <- data.frame(g = gl(case[1L], case[2L]))
    d$y <- rnorm(nrow(d), case[3L] * as.integer(d$g) %% 2)
    for (r in c(0.5, 1e-4, 1e4)[seq_len(if (nrow(d) > 1e4) 1L else 3L)]) {
      x <- bf_anova(y ~ g, d, scale = r)
      ratio <- x$ss_effect / x$ss_error
      spread <- case[2L] * exp(u)
      logs <- (nrow(d) - 1) / 2 * (log1p(ratio) - log1p(ratio / (1 + spread))) - x$df1 / 2 * log1p(spread)
      expect_lt(abs(x$log_bf10_jzs - log_sum(logs + log_prior(u, r)) - log(0.005)), 1e-6)
    }
  }

  # Two conditions, with sigma integrated out and a fine grid over the other two variances.
  n <- 1e5
  for (spread in c(0, 2)) {
    y <- matrix(rnorm(2 * n, rnorm(n, 0, spread) + rep(c(0, 4.5), each = n)), n)
    ss <- c(var(y[, 1L] + y[, 2L]), var(y[, 1L] - y[, 2L])) * (n - 1) / 2
    effect <- n * mean(y[, 1L] - y[, 2L])^2 / 2
    evidence <- function(g, log_weights) {
      log_sum(vapply(seq_along(g), function(k) {
        v <- seq(-7, 3, 0.002)
        squares <- ss[1L] / (1 + 2 * exp(v)) + ss[2L] + effect / (1 + n * g[k])
        logs <- log_prior(v, 1) - (n - 1) / 2 * log1p(2 * exp(v)) - (2 * n - 1) / 2 * log(squares)
        log_sum(logs) - log1p(n * g[k]) / 2
      }, 0) + log_weights)
    }
    u <- seq(-5, 22, 0.4)
    expected <- evidence(exp(u), log_prior(u, 0.5) + log(0.4)) - evidence(0, 0)
    expect_lt(abs(log_jzs(y ~ 1, data.frame(y = I(y))) - expected), 1e-5)
  }
})

test_that("a factor does not depend on units, order, contrasts, threads or the seed", {
  withr::local_seed(4)
  d <- jzs_study(c(a = 2, b = 3), c(t = 2), sizes = c(2, 6, 3, 4, 8, 2))
  seed <- .Random.seed
  found <- bf_anova(y ~ a * b * t + Error(id), d, covariates = ~x)
  expect_identical(.Random.seed, seed)
  withr::local_options(occam.threads = 1L, contrasts = c("contr.helmert", "contr.poly"))
  expect_identical(log_jzs(y ~ a * b * t + Error(id), d, covariates = ~x), found$log_bf10_jzs)

  other <- transform(d[sample(nrow(d)), ], y = 1e8 - 1e4 * y, x = x / 1e9, b = relevel(b, "3"))
  other <- bf_anova(y ~ t * b * a + Error(id), other, covariates = ~x)
  other <- other[match(unordered_labels(found$effect), unordered_labels(other$effect)), ]
  expect_true(all(abs(other$log_bf10_jzs - found$log_bf10_jzs) < other$error_jzs + found$error_jzs))
})

test_that("a nested factor has orthonormal contrasts in each nest", {
  withr::local_seed(5)
  d <- data.frame(a = gl(2, 1)[c(1, 1, 2, 2, 2)], b = gl(5, 1))[rep(1:5, 3), ]
  d$y <- rnorm(15, as.integer(d$b))
  # With the means of `a` removed, `b` is a balanced effect of three degrees of freedom.
  fit <- anova(lm(y ~ a + b, d))
  g <- exp(expand.grid(a = seq(-6, 16, 0.25), b = seq(-6, 16, 0.25)))
  weights <- with(g, exp(-(1 / a + 1 / b) / 8) / sqrt(a * b))
  evidence <- function(b) {
    # Groups of 6 and 9 give the contrast of `a` an information of 2 / (1 / 6 + 1 / 9).
    variances <- cbind(1 + 7.2 * g$a, 1 + 3 * b, 1)
    sum(weights * variances[, 1L]^-0.5 * variances[, 2L]^-1.5 * ((1 / variances) %*% fit$`Sum Sq`)^-7)
  }
  expect_close(log_jzs(y ~ a / b, d)[2L], log(evidence(g$b) / evidence(0)), 1e-3)
})

test_that("the first method is the headline, and the others add columns", {
  both <- bf_anova(score ~ treatment, treatments)
  expect_close(c(both$bf10, both$bf10_jzs, both$error_jzs), c(23.21297018, 4.4305126, 0), 1e-7)
  all <- bf_anova(score ~ treatment, treatments, method = c("jzs", "pearson", "bic"))
  expect_close(c(all$bf10, all$bf10_pearson, all$bf10_bic), c(4.4305126, 4.739132, 23.21297018), 1e-6)
  expect_close(all$p_h1, 4.4305126 / 5.4305126, 1e-7)
  expect_false("bf10_jzs" %in% names(bf_anova(score ~ treatment, treatments, method = "bic")))
})

test_that("where JZS is not defined, the column is missing and a headline is refused", {
  blocks <- bf_anova(yield ~ N * P * K + Error(block), npk)
  expect_true(all(is.na(blocks$bf10_jzs)) && !anyNA(blocks$bf10))
  expect_output(print(blocks), "JZS is not defined")
  expect_error(log_jzs(yield ~ N * P * K + Error(block), npk), class = "occam_error_undefined")

  withr::local_seed(6)
  wide <- data.frame(g = factor(c(1:1100, 1:1100, 1)), y = rnorm(2201))
  expect_match(attr(bf_anova(y ~ g, wide), "about")$undefined, "1,000 columns")
  # The subjects differ, but have no error in `t`, which the formula does not test.
  d <- transform(jzs_study(c(a = 2), c(t = 2)), y = x)
  expect_identical(bf_anova(y ~ a + Error(id / t), d)$bf10_jzs, NA_real_)
})

test_that("a scale must be a positive number for a known kind of effect", {
  scales <- list(0, -1, NA_real_, Inf, "wide", c(1, 2), c(slope = 1), c(fixed = 1, fixed = 2), numeric())
  for (scale in scales) {
    expect_error(bf_anova(score ~ treatment, treatments, scale = scale), class = "occam_error_argument")
  }
  expect_error(bf_anova(score ~ treatment, transform(treatments, score = 1)), class = "occam_error")
  # With no factor, a bare number is for the covariates.
  slopes <- function(scale) log_jzs(rating ~ 1, attitude, covariates = ~learning, scale = scale)
  expect_identical(slopes(1), slopes(c(covariates = 1)))
  expect_false(slopes(1) == slopes(NULL))
})
