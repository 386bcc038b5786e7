warp <- bf_anova(breaks ~ wool * tension, warpbreaks)

# The estimate, standard error and df of a contrast of the predictions at a grid of rows. `weights` has a
# column for each of the fit's responses.
reference_contrast <- function(fit, grid, weights) {
  x <- model.matrix(delete.response(terms(fit)), grid, xlev = fit$xlevels)
  l <- c(crossprod(x, weights))
  c(sum(l * coef(fit)), sqrt(drop(l %*% vcov(fit) %*% l)), df.residual(fit))
}

contrast_values <- function(x, row = 1) unlist(x[row, c("estimate", "se", "df2")])

unequal_mixed <- function() {
  wide <- data.frame(g = factor(rep(c("a", "b", "c"), c(7, 12, 9))), h = gl(2, 1, 28), age = rnorm(28, 40, 9))
  wide$y <- matrix(rnorm(28 * 6), 28) %*% matrix(runif(36), 6) + wide$age / 9
  wide
}

test_that("two groups and two conditions give the factor and d of the t test", {
  columns <- c("t", "df2", "p", "bf10", "p_h1", "estimate", "effect_size", "effect_size_lower")
  for (model in list(list(mpg ~ am, mtcars), list(extra ~ group + Error(ID), sleep))) {
    found <- bf_contrasts(do.call(bf_anova, model), scale = 1)
    expect_close(found[columns], do.call(bf_ttest, c(model, scale = 1))[columns])
  }
})

test_that("pairs between subjects have the model's error", {
  found <- bf_contrasts(warp, "tension")
  expect_identical(found$effect, c("L - M", "L - H", "M - H"))
  fit <- aov(breaks ~ wool * tension, warpbreaks)
  t <- -TukeyHSD(fit, "tension")$tension[, "diff"] / (sigma(fit) * sqrt(2 / 18))
  expect_close(found$t, t)
  expect_close(found$log_bf10, vapply(t, function(t) {
    log(mean(exp(c(reference_t_factor(t, 48, 9, sqrt(0.5), 1), reference_t_factor(t, 48, 9, sqrt(0.5), -1)))))
  }, 0), 1e-6)
  expect_close(refactor(analysis_of(found), 2), bf_contrasts(warp, ~tension, scale = 2)$log_bf10)
  expect_identical(bf_contrasts(warp, "tension:wool")$effect[1:3], c("L:A - M:A", "L:A - H:A", "L:A - L:B"))
})

test_that("contrasts in an unequal mixed design with a covariate are those of the multivariate model", {
  withr::local_seed(1)
  wide <- unequal_mixed()
  anova <- bf_anova(y ~ g * h, wide, covariates = ~age, within = c(u = 2, v = 3), method = "bic")
  fit <- lm(y ~ g * h + age, wide)
  grid <- expand.grid(g = levels(wide$g), h = levels(wide$h), age = mean(wide$age))
  cells <- expand.grid(g = 1:3, h = 1:2, v = 1:3, u = 1:2)
  for (effect in list("g", "v", c("h", "g"), c("u", "v"), c("v", "u"), c("v", "g"), c("g", "u", "h"))) {
    level <- as.integer(interaction(cells[effect]))
    weights <- c(scale(rnorm(max(level))))
    expected <- reference_contrast(fit, grid, matrix(weights[level] * max(level) / 36, 6))
    expect_close(contrast_values(bf_contrasts(anova, effect, weights)), expected, info = toString(effect))
  }
  # A contrast of one degree of freedom is the ANOVA's own test.
  expect_close(bf_contrasts(anova, "h:u", c(1, -1, -1, 1))$f, anova$f[anova$effect == "h:u"])
})

test_that("contrasts of a mixed design's cells are t tests of the right scores", {
  withr::local_seed(2)
  wide <- data.frame(g = rep(c("a", "b"), c(8, 13)), pre = rnorm(21), post = rnorm(21))
  anova <- bf_anova(cbind(pre, post) ~ g, wide, within = list(time = c("pre", "post")))
  pairs <- bf_contrasts(anova, "g:time")
  expect_close(pairs$bf10[pairs$effect == "a:pre - b:pre"], bf_ttest(pre ~ g, wide)$bf10)
  expect_close(bf_contrasts(anova, "g:time", c(1, -1, -1, 1))$bf10, bf_ttest(pre - post ~ g, wide)$bf10)
  expect_close(bf_contrasts(anova, "g")$bf10, bf_ttest(pre + post ~ g, wide)$bf10)
  information <- 1 / (1 / 8 + 1 / 13)
  expect_close(analysis_of(pairs)$information, c(information, 8, information, information, 13, information))
  expect_match(attr(pairs, "about")$notes[1L], "for `a:pre - b:post` and `b:pre - a:post`, where")
})

test_that("additive, nested and confounded models give the means that they fit", {
  d <- warpbreaks[-c(1:4, 30), ]
  grid <- expand.grid(tension = levels(d$tension), wool = levels(d$wool))
  expect_close(
    contrast_values(bf_contrasts(bf_anova(breaks ~ wool + tension, d), "tension")),
    reference_contrast(lm(breaks ~ wool + tension, d), grid, c(1, -1, 0, 1, -1, 0) / 2)
  )
  d <- d[d$wool == "A" | d$tension != "H", ]
  d$cell <- interaction(d$tension, d$wool, drop = TRUE)
  nested <- bf_anova(breaks ~ wool / cell, d)
  fit <- lm(breaks ~ cell, d)
  grid <- data.frame(cell = levels(d$cell))
  expected <- reference_contrast(fit, grid, c(2, 2, 2, -3, -3) / 6)
  expect_close(contrast_values(bf_contrasts(nested, "wool")), expected)
  expect_close(
    contrast_values(bf_contrasts(nested, "wool:cell", c(0, 1, 0, 0, -1))),
    reference_contrast(fit, grid, c(0, 1, 0, 0, -1))
  )
  slopes <- bf_anova(mpg ~ am / wt, mtcars, covariates = ~wt)
  expect_close(
    contrast_values(bf_contrasts(slopes, "am")),
    reference_contrast(lm(mpg ~ am * wt, mtcars), data.frame(am = 0:1, wt = mean(mtcars$wt)), c(1, -1))
  )
  blocks <- quietly(bf_anova(yield ~ block + N * P * K, npk))
  expect_close(bf_contrasts(blocks, "N")$f, blocks$f[blocks$effect == "N"])
})

test_that("weights may come in any form and at any size", {
  weights <- list(low = c(2, -1, -1), rest = c(0, 1, -1))
  expected <- bf_contrasts(warp, "tension", weights)
  forms <- list(
    do.call(cbind, weights), do.call(rbind, weights), as.data.frame(weights), lapply(weights, `*`, 1e-200),
    list(low = c(H = 1, L = -2, M = 1) / 3, rest = c(M = 7, H = -7)),
    rbind(low = c(H = -1, M = -1, L = 2), rest = c(-1, 1, 0))
  )
  for (form in forms) {
    found <- bf_contrasts(warp, "tension", form)
    expect_close(found[c("effect", "bf10", "p_h1")], expected[c("effect", "bf10", "p_h1")])
  }
  expect_identical(bf_contrasts(warp, "tension", c(-1, 0, 1))$effect, "H - L")
  expect_close(sum(bf_contrasts(warp, "tension", contr.poly(3))$f) / 2, warp$f[2])
})

test_that("the prior odds keep the probability that every null holds", {
  expect_digits(bf_contrasts(warp, "tension")$prior_odds, rep(".587", 3))
  cells <- bf_contrasts(warp, "wool:tension", prior_odds = 3)
  expect_close((1 / (1 + cells$prior_odds))^(6 / 2), rep(1 / 4, 15))
  expect_close(cells$p_h1 / cells$p_h0, cells$prior_odds * cells$bf10)
  expect_close(prod(1 / (1 + bf_contrasts(warp, "tension", contr.poly(3))$prior_odds)), 1 / 2)
  expect_identical(bf_contrasts(warp, "tension", prior_odds = 3, correct = FALSE)$prior_odds, rep(3, 3))
})

test_that("contrasts that would be wrong are refused", {
  expect_refusal(bf_contrasts(warp, "tension", c(1, 1, -1)), "weights", "sum to 0")
  expect_refusal(bf_contrasts(warp, "tension", c(0, 0, 0)), "weights")
  expect_refusal(bf_contrasts(warp, "tension", c(1, -1)), "weights", "3 means")
  expect_refusal(bf_contrasts(warp, "tension", c(L = 1, X = -1)), "weights")
  expect_refusal(bf_contrasts(warp, "tension", c(1, NA, -1)), "argument")
  either_way <- rbind(c(1, -1, 0), c(0, 1, -1), c(-1, 0, 1))
  expect_refusal(bf_contrasts(warp, "tension", either_way), "weights", "list")
  expect_refusal(bf_contrasts(warp), "argument", "wool:tension")
  expect_refusal(bf_contrasts(warp, "tensoin"), "argument", "tension")
  expect_refusal(bf_contrasts(bf_anova(mpg ~ am, mtcars, covariates = ~wt), "wt"), "argument", "\"am\"")
  expect_refusal(bf_contrasts(bf_from_t(2, 9, 10), "a"), "argument", "bf_anova")
  blocked <- quietly(bf_anova(yield ~ N * P * K + Error(block), npk))
  expect_refusal(bf_contrasts(blocked, "N"), "design", "block \\+")
  many <- bf_anova(y ~ g, data.frame(y = sin(1:602), g = gl(301, 2)), method = "bic")
  expect_refusal(bf_contrasts(many), "too_large")
  copies <- bf_anova(cbind(a, b, c) ~ 1, data.frame(a = sin(1:6), b = sin(1:6) + 0.1, c = cos(1:6)))
  expect_refusal(bf_contrasts(copies), "no_error_variance", "1 - 2")
})
