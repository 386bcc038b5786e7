test_that("the bands start at 3, 10, 30 and 100 as printed, in either direction", {
  factors <- c(1.01, 2.99, 2.999, 9.9, 10, 29.9, 30, 99.9, 100, Inf)
  strengths <- rep(c("weak", "moderate", "strong", "very strong", "extreme"), each = 2)
  expect_identical(name_evidence(log(factors)), paste(strengths, "evidence for H1"))
  expect_identical(name_evidence(-log(factors)), paste(strengths, "evidence for H0"))
  expect_identical(name_evidence(c(0, NA)), c("no evidence either way", "no Bayes factor"))
})

test_that("the verdict follows the exact factor in any order, and BIC where there is none", {
  for (method in list(c("bic", "jzs"), c("jzs", "bic"), "jzs", c("bic", "jzs", "pearson"))) {
    found <- verdicts(bf_anova(score ~ treatment, treatments, method = method, prior_odds = 2))
    expect_close(found$p_h1, 2 * 4.4305126 / (1 + 2 * 4.4305126), 1e-6)
  }
  columns <- list(effect = c("a", "b"), n = c(9, 9), bic0 = c(8, 8), bic1 = c(0, 0))
  partial <- new_bayes_factor(columns, c("bic", "jzs"), 1, list(), list(jzs = c(-2, NA)))
  expect_identical(verdicts(partial)$log_bf10, c(-2, 4))
  expect_match(printed_text(partial), "a: moderate evidence for H0;.* b: very strong .* H1, by BIC;")
})

test_that("a disagreement gets only a reason that fits", {
  reason <- function(x, method = "bic") disagreements(x, method, verdicts(x))
  expect_identical(reason(bf_anova(score ~ treatment, treatments)), "small")
  expect_identical(reason(bf_anova(score ~ treatment, treatments, scale = 100)), "priors")
  expect_identical(reason(bf_anova(breaks ~ wool * tension, warpbreaks)), c(NA, NA, "parameters"))
  expect_identical(reason(bf_from_t(0.2, n1 = 80, n2 = 80)), "wide")
  expect_identical(reason(bf_from_t(3, n1 = 40)), "close")
  expect_identical(reason(bf_from_t(4, n1 = 500, scale = 50)), "priors")
  expect_identical(reason(bf_compare(brain ~ 1, brain ~ mass, hominins)), "small")
  expect_identical(reason(bf_compare(brain ~ mass, brain ~ 1, hominins)), "priors")

  withr::local_seed(1)
  n <- sample(3:200, 300, TRUE)
  x <- bf_from_t(rnorm(300, 0, 2.5), n1 = n, n2 = n)
  bands <- function(factor) cut(signif(pmax(factor, 1 / factor), 3), c(1, 3, 10, 30, 100, Inf), right = FALSE)
  differs <- bands(x$bf10) != bands(x$bf10_jzs) | (x$bf10 > 1) != (x$bf10_jzs > 1)
  expect_identical(!is.na(reason(x)), differs)
  expect_true(all((x$bf10 < x$bf10_jzs)[reason(x) %in% "wide"]))
  expect_true(all((x$bf10 > x$bf10_jzs & x$df2 < 30)[reason(x) %in% "small"]))
})

test_that("a gap that comes of pooling error variances, or of the user's scale, is laid to that", {
  withr::local_seed(1)
  d <- expand.grid(a = gl(2, 1), b = gl(2, 1), id = gl(40, 1))
  signs <- 3 - 2 * sapply(d[c("a", "b")], as.integer)
  by_subject <- function(mean, sd) (mean + sd * c(scale(rnorm(40))))[d$id]
  d$y <- by_subject(0, 4) + signs[, 1] * by_subject(0.5, 1) + signs[, 2] * by_subject(0, 4) +
    signs[, 1] * signs[, 2] * by_subject(0, 3)
  alone <- bf_anova(y ~ a + Error(id / a), aggregate(y ~ a + id, d, mean))
  for (formula in c(y ~ a * b + Error(id / (a * b)), y ~ a + b + Error(id / (a * b)))) {
    found <- bf_anova(formula, d)
    expect_gt(alone$bf10_jzs, 10 * found$bf10_jzs[1])
    expect_match(format(found)[["a"]], "where JZS pools them.*JZS is doubtful for `a`:")
  }
  expect_no_match(format(alone), "pools|doubtful")
  expect_match(format(bf_anova(weight ~ group, PlantGrowth, scale = 2)), "different priors")
})
