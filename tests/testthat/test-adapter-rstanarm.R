skip_on_cran()
needs("rstanarm", "lme4", "MASS", "future.apply")

sample <- function(f, ...) {
  silently(eval(substitute(f(..., chains = 2, iter = 600, refresh = 0, seed = 1)), parent.frame()))
}

test_that("rstanarm fits get the scores of their own draws", {
  fit <- sample(rstanarm::stan_glm, mpg ~ wt, data = mtcars)
  fields <- c("estimate", "se", "penalty")
  expect_close(score_dic(fit)[fields], score_dic(mpg ~ wt, mtcars, as.matrix(fit))[fields])
  expect_close(score_waic(fit)$estimate, suppressWarnings(loo::waic(fit))$estimates[3, 1])
  expect_close(
    score_deviance(fit, mtcars[1:5, ])$estimate,
    score_deviance(mpg ~ wt, mtcars[1:5, ], data = mtcars, draws = as.matrix(fit))$estimate
  )
  expect_identical(nrow(quietly(compare_fits(fit, lm(mpg ~ hp, mtcars[32:1, ])))), 2L)
  expect_refusal(compare_fits(fit, lm(mpg ~ hp, mtcars[-1, ])), "rows")

  herds <- sample(
    rstanarm::stan_glmer, cbind(incidence, size - incidence) ~ (1 | herd), lme4::cbpp, binomial
  )
  chance <- plogis(colMeans(rstanarm::posterior_linpred(herds)))
  expect_close(score_dic(herds)$dhat, -2 * sum(dbinom(lme4::cbpp$incidence, lme4::cbpp$size, chance, TRUE)))
})

test_that("new rows get their own offsets and weights, in every family", {
  d <- adapter_data()[1:40, ]
  fits <- list(
    sample(rstanarm::stan_glm, count ~ x + offset(off), poisson, d, weights = w),
    sample(rstanarm::stan_glm, count ~ x, rstanarm::neg_binomial_2, d, offset = off),
    sample(rstanarm::stan_glmer, count ~ x + offset(off) + (1 | g), d, poisson),
    sample(rstanarm::stan_glm, real ~ x, gaussian, d, weights = w, offset = off),
    sample(rstanarm::stan_glm, positive ~ x, Gamma("log"), d, weights = w, offset = off),
    sample(rstanarm::stan_glm, cbind(hits, 6 - hits) ~ x, binomial, d, weights = w, offset = off)
  )
  for (fit in fits) {
    in_sample <- -2 * log(colMeans(exp(rstanarm::log_lik(fit))))
    expect_untouched(fit, expect_close(score_deviance(fit, d[40:1, ])$pointwise, rev(in_sample)))
    expect_close(score_dic(fit)$dbar, -2 * mean(rowSums(rstanarm::log_lik(fit))))
  }
  expect_refusal(score_deviance(fits[[1]], d[names(d) != "w"]), "unknown_name", "`w`")
  expect_refusal(compare_fits(fits[[4]], lm(real ~ x, d, weights = w)), "weights", "precisions")

  claims <- sample(rstanarm::stan_glm, Claims ~ Age + offset(log(Holders)), poisson, MASS::Insurance)
  expect_close(score_deviance(claims, MASS::Insurance)$estimate, 468.2, 1e-3)
})

test_that("fits without a DIC or without chains are still scored, and fits are refitted", {
  d <- adapter_data()
  ordinal <- sample(rstanarm::stan_polr, rating ~ x, d, prior = rstanarm::R2(0.3, "mean"))
  table <- quietly(compare_fits(ordinal, criteria = c("dic", "loo"), by = "loo"))
  expect_close(c(table$dic, table$loo), c(NA, loo::loo(ordinal)$estimates[3, 1]), 1e-3)
  expect_identical(attr(quietly(compare_fits(ordinal)), "about")$by, "loo")

  quick <- silently(rstanarm::stan_glm(real ~ x, data = d, algorithm = "optimizing", refresh = 0, seed = 1))
  expect_close(score_waic(quick)$estimate, AIC(lm(real ~ x, d)), 0.01)

  folds <- rep(1:2, 60)
  expect_close(
    silently(score_kfold(sample(rstanarm::stan_glm, real ~ x, data = d), folds))$estimate,
    score_kfold(fit_bayes(real ~ x, d), folds)$estimate, 0.005
  )
})
