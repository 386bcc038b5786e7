test_that("group terms have lme4's factors, levels and columns", {
  needs("lme4")
  d <- transform(grouped_rows(), f = factor(item %% 3), half = item > 3)
  for (formula in c(
    y ~ x + (1 | g), y ~ (x | g) + x:f, y ~ 0 + f + (0 + f | g), y ~ x + (x || g), y ~ (1 | g / half),
    y ~ x - 1 + (poly(x, 2) | g) + (1 | item), y ~ x + (1 | g:half) + offset(x), y ~ (x * half | g)
  )) {
    design <- read_design(formula, d, as_family(NULL), NULL, NULL, mixed = TRUE)
    theirs <- lme4::lFormula(formula, d, control = lme4::lmerControl(check.nobs.vs.nRE = "ignore"))
    expect_close(design_matrix(design), theirs$X, info = deparse1(formula))
    expect_identical(design$columns, colnames(theirs$X))
    expect_setequal(names(design$groups), names(theirs$reTrms$flist))
    products <- 0
    for (group in design$groups) {
      expect_identical(level_labels(group), levels(theirs$reTrms$flist[[group$name]]))
      products <- products + tcrossprod(group_matrix(group, design)) * outer(group$codes, group$codes, "==")
    }
    expect_close(products, crossprod(as.matrix(theirs$reTrms$Zt)), info = deparse1(formula))
  }
})

test_that("data as users bring them give the draws of clean data", {
  d <- grouped_rows()
  clean <- unname(as.matrix(seeded_fit(y ~ x + (x | g), d)))
  same <- function(...) expect_close(as.matrix(seeded_fit(...)), clean)
  same(y ~ x + (x | g), transform(d, g = factor(letters[g], c(letters))))
  same(y ~ . - g + (x | g), d[c("g", "x", "y")])
  same(y ~ `x {1}` + (`x {1}` | `a group`), setNames(d[1:3], c("a group", "x {1}", "y")))
  more <- rbind(transform(d, g = as.character(g)), transform(d[1:2, ], g = c(NA, "")))
  same(y ~ x + (x | g), more)
  same(y ~ x + (x | g), rbind(d, transform(d[1, ], g = 99)), subset = g < 99)
})

test_that("group terms that can't be fitted are refused by name", {
  d <- transform(grouped_rows(), one = "a", twice = 2 * x)
  expect_refusal(fit_bayes(y ~ x + (1 | one), d), "one_level", "`one` has only one group")
  expect_refusal(fit_bayes(y ~ x + (1 | iner), d), "unknown_name", "Did you mean `inner`")
  expect_refusal(fit_bayes(y ~ (1 | g) + (x | g), d), "formula", "`Intercept` varies by `g` in two terms")
  expect_refusal(fit_bayes(y ~ (x + twice | g), d), "formula", "`twice` can't vary")
  expect_refusal(fit_bayes(y ~ x * (1 | g), d), "formula", "Can't cross")
  expect_refusal(fit_bayes(y ~ (0 | g), d), "formula", "Can't read the group term")
  expect_refusal(fit_bayes(y ~ (y | g), d), "formula", "response")
  expect_refusal(fit_bayes(y ~ ar1(0 + factor(item) | g), d), "formula", "ar1")
  expect_refusal(fit_bayes(y ~ (factor(x) | g), d), "too_large", "48 effects")
  expect_refusal(fit_bayes(y ~ (1 | g), d, posterior = "quadratic"), "quadratic", "no mode")
  separated <- transform(d, b = x > 0)
  expect_refusal(fit_bayes(b ~ x + (1 | g), separated, binomial, priors = "flat"), "improper")
})

test_that("a response that the groups fit exactly is refused", {
  d <- transform(grouped_rows(), y = ave(y, g))
  expect_refusal(fit_bayes(y ~ x + (1 | g), d), "improper", "same in all the rows of each `g`")
  expect_refusal(seeded_fit(I(y + 2 * x) ~ x + (1 | g), d), "improper", "fit every row exactly")
})

test_that("a grouping factor is not also a fixed one, and a covariate that groups is named", {
  d <- grouped_rows()
  expect_refusal(fit_bayes(y ~ . + (1 | g), data.frame(d["y"], g = letters[d$g])), "formula", "[.] - g")
  expect_announcement(fit_bayes(y ~ (1 | half), transform(d, half = g / 2)), "numeric_groups", "`half`")
  apart <- seeded_fit(y ~ (f || g), transform(d, f = factor(item %% 3)), posterior = "prior")
  expect_identical(colnames(apart$derived), c("sd_g[Intercept]", "sd_g[f1]", "sd_g[f2]"))
})
