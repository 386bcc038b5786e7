needs("glmmTMB", "lme4", "MASS", "pscl")
tmb <- function(...) silently(eval(substitute(glmmTMB::glmmTMB(...)), parent.frame()))

test_that("count models from four packages make one table", {
  d <- pscl::bioChemists
  table <- compare_fits(
    glm(art ~ ment, poisson, d), MASS::glm.nb(art ~ ment, d), tmb(art ~ ment, d, glmmTMB::nbinom1),
    pscl::zeroinfl(art ~ ment, d), pscl::hurdle(art ~ ment, d)
  )
  expect_digits(table$aic, c("3145.6748", "3153.2184", "3244.9154", "3246.6563", "3341.2865"))
  expect_true(all(table$se_delta[-1] > 0))
})

test_that("weights that are copies are not compared with precisions, and the advice works", {
  copies <- tmb(mpg ~ wt, mtcars, weights = gear)
  expect_refusal(compare_fits(copies, lm(mpg ~ wt, mtcars, weights = gear)), "weights", "repeat the rows")
  expect_refusal(compare_fits(copies, tmb(mpg ~ wt, mtcars)), "weights")
  repeated <- mtcars[rep(1:32, mtcars$gear), ]
  expect_close(
    compare_fits(tmb(mpg ~ wt, repeated), lm(mpg ~ wt, repeated))$bic, rep(score_bic(copies)$estimate, 2)
  )
  expect_refusal(score_deviance(copies, mtcars[c("mpg", "wt")]), "unknown_name", "gear")
})

test_that("a mass at zero compares only with another", {
  d <- data.frame(x = 1:10, y = c(0, 31, 0, 42, 38, 0, 56, 49, 70, 64))
  expect_refusal(
    compare_fits(inflated = tmb(y ~ x, d, ziformula = ~1), lm(y ~ x, d)), "no_likelihood", "`inflated`"
  )
  hurdle <- function(formula) tmb(formula, d, glmmTMB::ziGamma("log"), ziformula = ~1)
  expect_refusal(compare_fits(hurdle(y ~ x), lm(y ~ x, d)), "measure", "rows 1, 3 and 6")
  expect_close(compare_fits(hurdle(y ~ x), hurdle(y ~ 1))$aic, c(AIC(hurdle(y ~ x)), AIC(hurdle(y ~ 1))))
  expect_close(quietly(compare_fits(hurdle(y ~ x), hurdle(I(y / 100) ~ x)))$delta, c(0, 0), 1e-5)
})

test_that("families of one measure compare", {
  d <- adapter_data()
  counts <- list(
    glm(cbind(hits, 6 - hits) ~ x, binomial, d),
    tmb(hits / 6 ~ x, d, glmmTMB::betabinomial, weights = rep(6, 120)),
    glm(hits ~ x, poisson, d)
  )
  shares <- list(tmb(share ~ x, d, glmmTMB::beta_family()), lm(share ~ x, d))
  for (fits in list(counts, shares)) {
    expect_close(compare_fits(fits)$aic, sort(vapply(fits, AIC, 0)))
  }
  expect_identical(attr(compare_fits(counts), "about")[c("n", "counts")], list(n = 720, counts = "trials"))
})

test_that("a Gamma glm ties with glmmTMB, whose dispersion is the maximum", {
  d <- adapter_data()
  other <- tmb(positive ~ x, d, Gamma("log"))
  table <- compare_fits(glm(positive ~ x, Gamma("log"), d), other, criteria = c("aic", "loo"))
  expect_close(table$aic, rep(AIC(other), 2))
  ours <- fit_ml(positive ~ x, d, Gamma("log"))
  expect_close(compare_fits(ours, other, folds = rep(1:2, 60))$delta, c(0, 0), 1e-3)
  expect_refusal(compare_fits(score_aic(ours), score_aic(other)), "measure", "Pass the fits")
})

test_that("a fit without a likelihood is named and ranks last", {
  good <- tmb(count ~ mined + (1 | site), glmmTMB::Salamanders, poisson)
  bad <- tmb(count ~ mined + I(mined == "no") + (1 | site), glmmTMB::Salamanders, poisson)
  bad$sdr$pdHess <- FALSE
  table <- expect_caution(compare_fits(bad, good), "convergence", "`bad`")
  expect_identical(as.list(table[c("model", "weight")]), list(model = c("good", "bad"), weight = c(1, 0)))
})

test_that("dispersion models, structures and offset arguments reach new rows", {
  d <- transform(lme4::sleepstudy, day = factor(Days), Reaction = Reaction / 50)
  fits <- list(
    tmb(Reaction ~ poly(Days, 2) + (1 | Subject), d, dispformula = ~ I(Days / 10), offset = sin(Days)),
    tmb(Reaction ~ Days + ar1(day + 0 | Subject), d),
    tmb(Reaction ~ Days + diag(Days | Subject), d)
  )
  for (fit in fits) {
    expected <- score_deviance(fit)$pointwise
    expect_close(sum(expected), -2 * as.numeric(logLik(fit)))
    expect_close(score_deviance(fit, d[11:30, ])$pointwise, expected[2:3])
  }
  inflated <- tmb(count ~ mined, glmmTMB::Salamanders, poisson, ziformula = ~ (1 | site))
  expect_close(
    compare_fits(inflated, glm(count ~ mined, poisson, glmmTMB::Salamanders))$aic[1], AIC(inflated)
  )
  expect_refusal(score_kfold(inflated), "unsupported")
})
