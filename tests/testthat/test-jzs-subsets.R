# Fits every subset with lm(). `d` has the weights `w` and offset `o`.
search_by_lm <- function(labels, d, scale, keep = NULL) {
  grid <- as.matrix(expand.grid(lapply(labels, function(label) c(if (!label %in% keep) FALSE, TRUE))))
  fits <- apply(grid, 1, function(chosen) {
    lm(reformulate(c("1", labels[chosen]), "y"), d, weights = d$w, offset = d$o)
  })
  factors <- vapply(fits, zellner_by_sum, double(2), scale)
  logs <- factors["log_bf", ]
  weights <- proportions(exp(logs - max(logs)))
  flat <- d$o + weighted.mean(d$y - d$o, d$w)
  means <- vapply(fits, function(fit) fitted(fit) - flat, flat) %*% (weights * factors["shrinkage", ])
  total <- function(x) max(x, -Inf) + log(sum(exp(x - max(x, -Inf))))
  list(
    log_bf10 = sort(logs, TRUE), weights = sort(weights, TRUE), prob = drop(weights %*% grid),
    log_bf = apply(grid, 2, function(has) total(logs[has]) - total(logs[!has])), means = flat + drop(means)
  )
}

test_that("a search of covariates equals brute force, however hard the data or odd the scale", {
  withr::local_seed(1)
  plain <- c("V1", "V2", "V3", "V4")
  cases <- list(
    list(rows = 40),
    list(rows = 6),
    list(rows = 5000),
    list(rows = 30, noise = 1e-6),
    list(rows = 30, scale = 1e-6),
    list(rows = 300, noise = 3, scale = 1e-3),
    list(rows = 30, scale = 1e6),
    list(rows = 30, keep = "V3"),
    list(rows = 30, weighted = TRUE),
    list(rows = 30, labels = c("V1", "I(V1 + V2)", "V2", "I(0 * V1 + 2)", "poly(V3, 3)"))
  )
  for (case in cases) {
    d <- transform(normal_covariates(case$rows, 4, case$noise %||% 1), w = 1, o = 0)
    if (!is.null(case$weighted)) d <- transform(d, w = c(0, rexp(29) * 100), o = rnorm(30))
    labels <- case$labels %||% plain
    ours <- compare_subsets(
      reformulate(labels, "y"), d, by = "jzs", keep = case$keep, best = 99, weights = w, offset = o,
      scale = case$scale
    )
    theirs <- search_by_lm(labels, d, case$scale %||% (sqrt(2) / 4), case$keep)
    free <- !labels %in% case$keep
    expect_within(ours$models$log_bf10, theirs$log_bf10, 1e-7)
    expect_within(c(ours$models$weight, ours$inclusion$prob), c(theirs$weights, theirs$prob), 1e-7)
    expect_within(ours$inclusion$log_bf[free], theirs$log_bf[free], 1e-7)
    expect_within(predict(ours, d), theirs$means, 1e-7)
    expect_within(predict(ours$models, d), theirs$means, 1e-7)
  }
})

test_that("a search agrees with regressionBF()", {
  skip_if_not_installed("BayesFactor")
  for (scale in c(sqrt(2) / 4, 1)) {
    ours <- compare_subsets(rating ~ ., attitude, by = "jzs", best = 64, scale = scale)$models
    theirs <- BayesFactor::regressionBF(rating ~ ., attitude[1:5], rscaleCont = scale, progress = FALSE)
    theirs <- theirs@bayesFactor
    expect_within(ours$log_bf10[match(rownames(theirs), ours$model)], theirs$bf, 1e-4)
  }
})

test_that("a search in parts, and one of a million rows, keep their digits", {
  withr::local_seed(2)
  d <- normal_covariates(60, 14, 3)
  forwards <- compare_subsets(y ~ ., d, by = "jzs", best = 50)
  backwards <- compare_subsets(y ~ ., d[c(14:1, 15)], by = "jzs")
  # The weights are interpolated, and the factors come from separate fits.
  expect_within(log(forwards$models$weight / forwards$models$weight[1]), forwards$models$log_bf, 1e-7)
  expect_within(rev(backwards$inclusion$log_bf), forwards$inclusion$log_bf, 1e-7)
  expect_within(predict(backwards), predict(forwards), 1e-7)

  skip_on_cran()
  d <- normal_covariates(1e6, 3)
  ours <- compare_subsets(y ~ ., d, by = "jzs")
  logs <- c(zellner_by_sum(lm(y ~ V1 + V2, d))[[1]], zellner_by_sum(lm(y ~ ., d))[[1]])
  expect_within(c(ours$models$log_bf10[1:2], ours$inclusion$log_bf[3]), c(logs, diff(logs)), 1e-6)
})

test_that("more covariates than rows leave out only the perfect fits", {
  withr::local_seed(3)
  d <- normal_covariates(5, 6)
  search <- compare_subsets(y ~ ., d, by = "jzs", best = 64)
  expect_match(search$notes, "no weight to 22 models")
  logs <- vapply(search$models$model, function(model) zellner_by_sum(lm(reformulate(model, "y"), d))[[1]], 0)
  expect_within(search$models$weight, proportions(exp(logs)), 1e-7)
  expect_refusal(compare_subsets(y ~ ., transform(d, y = 2), by = "jzs"), "criterion")
})

test_that("a search with factors gives the factors of an ANOVA", {
  search <- compare_subsets(breaks ~ wool * tension, warpbreaks, by = "jzs")
  expect_digits(exp(search$inclusion$log_bf[1]), "2.7692089")
  expect_digits(exp(search$models$log_bf[2]), "0.327824")
  kept <- compare_subsets(breaks ~ wool * tension, warpbreaks, by = "jzs", keep = ~ wool + tension)
  expect_digits(exp(kept$inclusion$log_bf[3]), "3.050415")

  withr::local_seed(4)
  d <- unbalanced_factors(60)
  search <- compare_subsets(y ~ a * V1 + b + V2, d, by = "jzs", best = 99, scale = 0.7)
  anova <- bf_anova(y ~ a * V1 + b + V2, d, ~ V1 + V2, method = "jzs", across = "all", scale = 0.7)
  expect_within(search$inclusion$log_bf, anova$log_bf10[match(search$inclusion$term, anova$effect)], 0.005)
  slopes <- search$models$log_bf10[search$models$model == "V1 + V2"]
  expect_within(slopes, zellner_by_sum(lm(y ~ V1 + V2, d))[[1]], 1e-6)
  expect_refusal(predict(search), "unsupported", "have factors")
  expect_refusal(predict(search$models), "unsupported", "have factors")
})

test_that("what is made of a search follows its prior", {
  search <- compare_subsets(rating ~ complaints + learning + advance, attitude, by = "jzs")
  expect_close(model_probs(search$models)$post_prob, search$models$weight, 1e-7)
  expect_close(model_probs(search$models[1:2, ])$post_prob, proportions(search$models$weight[1:2]), 1e-7)
  expect_named(generics::tidy(search), c("term", "prob", "log_bf"))
  expect_identical(ggplot2::autoplot(search)$scales$get_scales("x")$name, "Inclusion probability")
  expect_close(search$models$jzs[search$models$model == "1"], BIC(lm(rating ~ 1, attitude)))
  expect_snapshot(search)
})

test_that("a search that JZS can't do is refused, and the advice works", {
  withr::local_seed(5)
  d <- transform(unbalanced_factors(40), w = rexp(40), z = y > 3, same = a)
  refused <- function(pattern, ...) {
    expect_refusal(compare_subsets(..., by = "jzs"), "undefined", pattern)
    expect_s3_class(compare_subsets(..., by = "bic"), "occam_subsets")
  }
  refused("Gaussian", z ~ V1 + V2, d, binomial)
  refused("intercept", y ~ 0 + V1 + V2, d)
  refused("weights", y ~ a + V1, d, weights = w)
  refused("told from", y ~ a + same, d)
  refused("empty", y ~ a * b, d[d$a == 1 | d$b != 2, ])
  wide <- cbind(normal_covariates(40, 14), a = d$a)
  expect_refusal(compare_subsets(y ~ ., wide, by = "jzs"), "too_large", "32,768 models")
  expect_refusal(compare_subsets(y ~ V1, d, by = "jzs", scale = 0), "argument")
  expect_refusal(compare_subsets(y ~ V1, d, scale = 1), "argument")
  expect_refusal(compare_fits(y ~ V1, data = d, by = "jzs"), "argument")
})
