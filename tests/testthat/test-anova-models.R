test_that("inclusion factors have their reference values", {
  wool <- function(across) bf_anova(breaks ~ wool * tension, warpbreaks, across = across)$bf10_jzs[1L]
  expect_close(c(wool("matched"), wool("all")), c(1.0529831, 2.7692089), 1e-7)
})

test_that("the models that respect marginality are as many as Dedekind's numbers say", {
  counts <- vapply(1:5, function(k) {
    crossed <- reformulate(paste(letters[seq_len(k)], collapse = " * "))
    ncol(marginal_models(attr(terms(crossed), "factors") > 0L))
  }, 0L)
  expect_identical(counts, c(3L, 6L, 20L, 168L, 7581L) - 1L)
  withr::local_seed(1)
  d <- jzs_study(c(a = 2, b = 2, c = 2, d = 2, e = 2, f = 2), sizes = 2)
  expect_error(bf_anova(y ~ a * b * c * d * e * f, d, across = "all"), class = "occam_error_too_large")
})

test_that("the table of models has each one's BIC and JZS factor, and the inclusion factors follow", {
  withr::local_seed(2)
  d <- jzs_study(c(a = 2, b = 3, c = 2), sizes = sample(2:6, 12L, TRUE))
  models <- model_probs(bf_anova(y ~ a * b * c, d))
  terms <- strsplit(models$model, " + ", fixed = TRUE)
  expect_identical(c(nrow(models), lengths(terms)[c(1L, 19L)]), c(19L, 1L, 7L))
  bics <- vapply(c("1", terms[-1L]), function(x) BIC(lm(reformulate(x, "y"), d)), 0)
  expect_close(models$log_bf10, unname(bics[1L] - bics) / 2)
  expect_close(models$post_prob_jzs, models$bf10_jzs / sum(models$bf10_jzs))
  expected <- jzs_by_grid(c("a", "c"), d, step = 0.5) - jzs_by_grid(character(), d)
  row <- models$model == "a + c"
  expect_lt(abs(models$log_bf10_jzs[row] - expected), models$error_jzs[row] + 1e-4)

  has <- function(...) vapply(terms, function(x) any(c(...) %in% x), NA)
  for (column in c("bf10", "bf10_jzs")) {
    ratio <- function(h1, h0) mean(models[[column]][h1]) / mean(models[[column]][h0])
    found <- function(across) bf_anova(y ~ a * b * c, d, across = across)[[column]][c(1L, 4L)]
    expect_close(found("all"), c(ratio(has("a"), !has("a")), ratio(has("a:b"), !has("a:b"))))
    expect_close(found("matched"), c(
      ratio(has("a") & !has("a:b", "a:c"), !has("a")),
      ratio(has("a:b") & !has("a:b:c"), has("a") & has("b") & !has("a:b"))
    ))
  }
})

test_that("the highest interaction has one factor across matched models and against the full one", {
  withr::local_seed(3)
  d <- jzs_study(c(a = 2), c(s = 2, t = 3), sizes = 6)
  last <- function(across) {
    unlist(bf_anova(y ~ a * s * t + Error(id), d, across = across)[7L, c("bf10", "bf10_jzs")])
  }
  expect_close(last("matched"), last("full"))
})

test_that("the table of models takes priors, and follows the ANOVA's methods and scale", {
  x <- bf_anova(score ~ treatment, treatments, method = "jzs", scale = 1)
  models <- model_probs(x, prior = c(treatment = 1, null = 3))
  expect_close(models$post_prob, c(3, x$bf10) / (3 + x$bf10))
  expect_snapshot(model_probs(bf_anova(breaks ~ wool * tension, warpbreaks)))
  expect_s3_class(plot(models), "ggplot")
})

test_that("what can't be averaged over models is refused", {
  blocks <- yield ~ N * P * K + Error(block)
  expect_error(bf_anova(blocks, npk, across = "all"), class = "occam_error_undefined")
  expect_error(model_probs(bf_anova(blocks, npk)), class = "occam_error_undefined")
  expect_error(
    bf_anova(score ~ treatment, treatments, method = "pearson", across = "all"),
    class = "occam_error_argument"
  )
})

test_that("an ANOVA can be worked again at another scale, or from its first subjects", {
  withr::local_seed(4)
  d <- jzs_study(c(a = 2), c(t = 2), sizes = 6)
  d <- d[order(d$id), ]
  jzs <- function(data, ...) bf_anova(y ~ a * t + Error(id), data, covariates = ~x, method = "jzs", ...)
  analysis <- attr(jzs(d), "about")$analysis
  expect_close(unname(refactor(analysis, replace(analysis$scale, 1L, 2))), jzs(d, scale = 2)$log_bf10)
  expect_close(unname(refactor(analysis, count = 9)), jzs(d[1:18, ])$log_bf10)
  expect_true(all(is.na(refactor(analysis, count = 6))))

  # The order is that of the rows, and not of the subjects' labels.
  backwards <- d[24:1, ]
  analysis <- attr(jzs(backwards), "about")$analysis
  expect_close(unname(refactor(analysis, count = 9)), jzs(backwards[1:18, ])$log_bf10, 0.01)
})

test_that("one effect's probabilities are by both methods", {
  row <- bf_anova(breaks ~ wool * tension, warpbreaks)[3, ]
  found <- model_probs(row, prior = c(3, 1))
  expect_close(found$post_prob[2], row$bf10 / (3 + row$bf10))
  expect_close(found$post_prob_jzs[2], 3.0504150 / (3 + 3.0504150), 1e-7)
})

test_that("probabilities keep a factor's prior odds, and say when they are of a few models only", {
  found <- bf_compare(weight ~ 1, weight ~ group, PlantGrowth, prior_odds = 3)
  expect_close(model_probs(found)$post_prob[2], found$p_h1)
  best <- compare_subsets(mpg ~ wt + hp + qsec, mtcars, by = "bic", best = 2)$models
  expect_output(print(model_probs(best)), "listed models, not of all 8 models")
})
