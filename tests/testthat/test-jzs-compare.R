log_jzs <- function(...) {
  quietly(bf_compare(..., method = "jzs"))$log_bf10
}

test_that("two linear models get JZS beside BIC", {
  both <- bf_compare(rating ~ complaints, rating ~ complaints + learning, attitude)
  expect_digits(both$bf10_jzs, "0.49594")
  expect_close(both$log_bf10, (both$bic0 - both$bic1) / 2)
  expect_match(attr(both, "about")$prior, "0.354 for covariates")
  expect_digits(exp(log_jzs(breaks ~ wool + tension, breaks ~ wool * tension, warpbreaks)), "3.050415")
  expect_digits(exp(log_jzs(score ~ 1, score ~ treatment, treatments)), "4.4305126")
  expect_identical(log_jzs(rating ~ 1, rating ~ 1, attitude), 0)

  exact <- bf_compare(rating ~ complaints, rating ~ learning, attitude, method = c("jzs", "bic"))
  expect_close(model_probs(exact)$post_prob, c(exact$p_h0, exact$p_h1))
})

test_that("models with factors agree with lmBF() and bf_anova()", {
  skip_if_not_installed("BayesFactor")
  withr::local_seed(1)
  for (formula in c(y ~ a, y ~ V1 * V2, y ~ a + V1, y ~ a * b, y ~ a * V1 + b, y ~ b * V1 * V2)) {
    d <- unbalanced_factors(50)
    ours <- bf_compare(y ~ 1, formula, d, scale = c(fixed = 0.6, covariates = 0.4))
    theirs <- BayesFactor::lmBF(formula, d, rscaleFixed = 0.6, rscaleCont = 0.4, progress = FALSE)@bayesFactor
    expect_within(ours$log_bf10_jzs, theirs$bf, 4 * theirs$error + ours$error_jzs + 1e-4)
  }
  anova <- bf_anova(y ~ a * b + V1, d, covariates = ~V1, method = "jzs")
  expect_within(log_jzs(y ~ a + b + V1, y ~ a * b + V1, d), anova$log_bf10[anova$effect == "a:b"], 0.005)
  anova <- bf_anova(y ~ a / b, d, method = "jzs")
  expect_within(log_jzs(y ~ a, y ~ a / b, d), anova$log_bf10[2], 0.005)
})

test_that("JZS does not depend on how a model is given or coded", {
  withr::local_seed(2)
  d <- unbalanced_factors(50)
  expected <- log_jzs(y ~ V2, y ~ a * (V1 + I(V1^2)) + b, d)
  shuffled <- d[sample(50), ]
  recoded <- transform(d, a = a == 1, b = ordered(b), V1 = 1e6 + 10 * V1, y = 1e6 - 5 * y, w = 7)
  d$w <- 1
  padded <- rbind(d, transform(d[1:2, ], b = "new", w = 0), transform(d[1, ], V2 = NA))
  same <- c(
    log_jzs(lm(y ~ V2, shuffled), fit_ml(y ~ a * poly(V1, 2) + b, d, contrasts = list(b = "contr.sum"))),
    log_jzs(y ~ V2, y ~ a * poly(V1, 2) + b, recoded, weights = w),
    log_jzs(glm(y ~ V2, data = d), aov(y ~ b + a * (scale(V1) + I(V1^2)), d)),
    log_jzs(y ~ V2, y ~ a * (V1 + I(V1^2)) + b, padded, weights = w)
  )
  expect_within(same, rep(expected, 4), 0.005)
  aliased <- lm(y ~ V1 + I(2 * V1) + V2, d)
  expect_close(log_jzs(y ~ 1, aliased, d), zellner_by_sum(lm(y ~ V1 + V2, d))[[1]], 1e-8)
})

test_that("offsets, weights and transforms bring in the intercept models' own difference", {
  withr::local_seed(3)
  d <- transform(normal_covariates(12, 2), y = exp(y / 3), w = rexp(12))
  # By sums over the mean and log(sigma).
  evidence <- function(fit) {
    y <- fit$model[[1]] - (fit$offset %||% 0)
    grid <- expand.grid(mean = mean(y) + seq(-8, 8, 0.02), sd = exp(seq(-3, 3, 0.05)))
    logs <- Map(function(y, w) dnorm(y, grid$mean, grid$sd / sqrt(w), TRUE), y, fit$weights %||% 1)
    log(sum(exp(Reduce(`+`, logs)))) + zellner_by_sum(fit)[[1]]
  }
  plain <- lm(y ~ V1, d)
  for (other in list(lm(y ~ V2 + offset(V1), d), lm(y ~ V1 + V2, d, weights = w))) {
    expect_within(log_jzs(plain, other), evidence(other) - evidence(plain), 1e-5)
  }
  logged <- lm(log(y) ~ V1, d)
  expected <- evidence(logged) - evidence(plain) - 11 / 12 * sum(log(d$y))
  expect_within(log_jzs(plain, logged), expected, 1e-5)
  expect_within(log_jzs(y ~ V1, log(y) ~ V1, transform(d, y = 1000 * y)), expected, 1e-5)
  expect_within(log_jzs(y ~ V1, I(2 * y + 1) ~ V1, d), 0, 1e-9)
})

test_that("where JZS is not defined, BIC stands and the table says why", {
  withr::local_seed(4)
  d <- transform(unbalanced_factors(40), w = rexp(40), z = y > 3, same = a, line = 2 * V1)
  undefined <- function(pattern, ...) {
    both <- quietly(bf_compare(...))
    alone <- quietly(bf_compare(..., method = "bic"))
    expect_identical(c(both$log_bf10, both$bf10_jzs), c(alone$log_bf10, NA))
    expect_match(attr(both, "about")$undefined, pattern)
    expect_refusal(quietly(bf_compare(..., method = "jzs")), "undefined")
  }
  undefined("Gaussian", z ~ 1, z ~ V1, d, binomial)
  undefined("intercept", y ~ 0 + V1, y ~ V1, d)
  undefined("margins", y ~ V1, y ~ V1 + V1:a, d)
  undefined("weights", y ~ V1, y ~ V1 + a, d, weights = w)
  undefined("told from", y ~ a, y ~ a + same, d)
  undefined("empty", y ~ a, y ~ a * b, d[d$a == 1 | d$b != 2, ])
  undefined("no error", line ~ 1, line ~ V1, d)
  undefined("contrasts", lm(y ~ 1, d), lm(y ~ C(b, contr.poly, 1), d))
  undefined("only for linear", score_bic(y ~ 1, d), score_bic(y ~ V1, d))
  undefined("only for linear", lm(y ~ 1, d), nls(y ~ p + q * V1, d, list(p = 0, q = 1)))
  expect_refusal(bf_compare(y ~ 1, y ~ V1, d, scale = -1), "argument")
  expect_refusal(bf_compare(y ~ 1, y ~ V1, d, scale = 1, method = "bic"), "argument")
})

test_that("a slow factor waits to be asked for", {
  withr::local_seed(5)
  d <- data.frame(y = rnorm(45^2), a = gl(45, 45), b = gl(45, 1, 45^2))
  expect_match(attr(bf_compare(y ~ a, y ~ a + b, d), "about")$undefined, "Ask for it")
  asked <- bf_compare(y ~ a, y ~ a + b, d, method = c("bic", "jzs"))
  expect_close(asked$log_bf10_jzs, bf_anova(y ~ a + b, d)$log_bf10_jzs[2], 1e-7)
})

test_that("a factor can be found again under another scale, or from the first rows", {
  withr::local_seed(6)
  d <- transform(unbalanced_factors(40), y = exp(y / 3))
  for (formula in c(log(y) ~ V1 + V2, y ~ V1 + b)) {
    table <- quietly(bf_compare(lm(y ~ V1, d), lm(formula, d[40:1, ])))
    analysis <- attr(table, "about")$analysis
    expect_named(refactor(analysis), table$effect)
    wider <- replace(analysis$scale, 1, 2)
    expect_within(refactor(analysis, wider), log_jzs(y ~ V1, formula, d, scale = 2), 0.005)
    expect_within(refactor(analysis, count = 25), log_jzs(y ~ V1, formula, d[1:25, ]), 0.005)
    expect_true(all(is.na(vapply(1:3, function(count) refactor(analysis, count = count), 0))))
  }
})

test_that("the Pearson factor is that of the F test of nested models", {
  withr::local_seed(7)
  d <- transform(unbalanced_factors(30), w = rexp(30))
  pearson <- function(...) quietly(bf_compare(..., method = "pearson"))$log_bf10
  for (null in c(y ~ 1, y ~ 0 + V1, y ~ I(V1 + V2), y ~ a + offset(V1))) {
    small <- lm(null, d, weights = w)
    large <- lm(y ~ V1 + V2 + a, d[30:1, ], weights = w)
    test <- anova(small, large)
    expected <- bf_from_f(test$F[2], test$Df[2], test$Res.Df[2], 30, method = "pearson")$log_bf10
    expect_close(c(pearson(small, large), pearson(large, small)), c(expected, -expected), 1e-9)
  }
  for (null in c(y ~ b, y ~ V1 + V2 + a, log(y + 9) ~ 1, y ~ offset(w))) {
    expect_refusal(pearson(null, y ~ V1 + V2 + a, d), "undefined", "nested")
  }
})
