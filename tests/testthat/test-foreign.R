skip_if_not_installed("lme4")
skip_if_not_installed("mgcv")
skip_if_not_installed("MASS")
skip_if_not_installed("nlme")
allow_partial_matching(environment())

test_that("any fit with a logLik() is scored, and in sample is its own new data", {
  cases <- list(
    list(nls(mpg ~ a + b / wt, mtcars, list(a = 1, b = 10), weights = gear), mtcars),
    list(MASS::glm.nb(breaks ~ tension, warpbreaks), warpbreaks),
    list(mgcv::gam(mpg ~ s(wt), data = mtcars), mtcars),
    list(mgcv::gam(am ~ s(wt, k = 3), binomial, mtcars), mtcars),
    list(mgcv::gam(breaks ~ tension, mgcv::nb(), warpbreaks), warpbreaks),
    list(lme4::lmer(Reaction ~ Days + (Days | Subject), lme4::sleepstudy, FALSE), lme4::sleepstudy),
    list(lme4::lmer(diameter ~ (1 | plate) + (1 | sample), lme4::Penicillin, FALSE), lme4::Penicillin)
  )
  for (case in cases) {
    fit <- case[[1]]
    expect_close(c(score_aic(fit)$estimate, score_bic(fit)$estimate), c(AIC(fit), BIC(fit)))
    expect_close(score_deviance(fit, case[[2]])$estimate, -2 * as.numeric(logLik(fit)), 1e-7)
  }
  ordinal <- MASS::polr(Sat ~ Infl, MASS::housing, weights = Freq)
  expect_close(score_bic(ordinal)$estimate, BIC(ordinal))
  expect_refusal(score_deviance(ordinal, MASS::housing), "unsupported")
  expect_refusal(score_loo(ordinal), "unsupported")
})

test_that("new rows get the other package's density", {
  fit <- MASS::glm.nb(breaks ~ tension, warpbreaks[1:27, ])
  test <- warpbreaks[28:54, ]
  expected <- dnbinom(test$breaks, fit$theta, mu = predict(fit, test, "response"), log = TRUE)
  expect_close(score_deviance(fit, test)$pointwise, -2 * expected)

  # With three plates, lme4 orders the random effects the other way round.
  fit <- lme4::lmer(diameter ~ (1 | plate) + (1 | sample), lme4::Penicillin, REML = FALSE)
  test <- droplevels(lme4::Penicillin[1:18, ])
  variance <- lme4::VarCorr(fit)
  covariance <- sigma(fit)^2 * diag(18) + variance$plate[1] * outer(test$plate, test$plate, "==") +
    variance$sample[1] * outer(test$sample, test$sample, "==")
  expected <- 18 * log(2 * pi) + log(det(covariance)) +
    mahalanobis(test$diameter, rep(lme4::fixef(fit), 18), covariance)
  expect_close(score_deviance(fit, test)$estimate, expected)
})

test_that("REML fits are refitted, so the Bayes factor is the same in any units", {
  for (unit in c(1, 1000)) {
    d <- transform(desk_layouts, score = score * unit)
    null <- lme4::lmer(score ~ 1 + (1 | subject), d)
    effect <- lme4::lmer(score ~ layout + (1 | subject), d)
    expect_digits(quietly(bf_compare(null, effect))$bf01, "3.470459")
  }
  expect_announcement(score_aic(null), "reml")
  null <- nlme::lme(score ~ 1, desk_layouts, ~ 1 | subject)
  effect <- nlme::lme(score ~ layout, desk_layouts, ~ 1 | subject)
  expect_digits(quietly(bf_compare(null, effect))$bf01, "3.47046")
})

test_that("other packages' fits are checked like ours", {
  curve <- nls(y ~ a * exp(b * x), small, list(a = 1, b = 0.3))
  compared <- compare_fits(curve, line = lm(y ~ x, small[8:1, ]))
  expect_close(compared$aic, c(AIC(curve), 40.87203), 1e-6)
  expect_gt(compared$se_delta[2], 0)
  expect_refusal(compare_fits(curve, lm(y ~ x, small[-8, ])), "rows", "row 8")

  counts <- MASS::glm.nb(breaks ~ tension, warpbreaks)
  expect_silent(compare_fits(counts, glm(breaks ~ tension, poisson, warpbreaks)))
  expect_refusal(compare_fits(counts, lm(breaks ~ tension, warpbreaks)), "measure")

  logged <- mgcv::gam(log(mpg) ~ s(wt), data = mtcars)
  compared <- quietly(compare_fits(logged, lm(mpg ~ wt, mtcars)))
  expect_close(compared$aic[compared$model == "logged"], AIC(logged) + 2 * sum(log(mtcars$mpg)))
})

test_that("a REML refit is of the model that was fitted, whatever its call now means", {
  formulas <- list(distance ~ age, distance ~ age + Sex)
  fits <- list()
  for (i in 1:2) fits[[i]] <- nlme::gls(formulas[[i]], nlme::Orthodont)
  expected <- vapply(formulas, function(formula) AIC(lm(formula, nlme::Orthodont)), 0)
  expect_close(quietly(compare_fits(fits))$aic, sort(expected))

  structure <- nlme::corAR1(form = ~ 1 | Subject)
  formula <- distance ~ age
  fit <- nlme::gls(formula, nlme::Orthodont, structure)
  structure <- NULL
  expect_refusal(score_aic(fit), "reml")
})

test_that("likelihoods with different constants or risk sets are not compared", {
  skip_if_not_installed("survival")
  herds <- lme4::glmer(incidence ~ period + (1 | herd), lme4::cbpp, poisson, nAGQ = 5)
  expect_refusal(compare_fits(herds, glm(incidence ~ period, poisson, lme4::cbpp)), "measure")

  strata <- survival::strata
  cox <- function(formula) survival::coxph(formula, survival::lung, model = TRUE)
  age <- cox(survival::Surv(time, status) ~ age)
  expect_refusal(compare_fits(age, cox(survival::Surv(time, status) ~ age + strata(sex))), "measure")
  expect_close(compare_fits(age, cox(survival::Surv(time, status) ~ 1))$aic[1], AIC(age))
  expect_caution(compare_fits(arima(lh, c(1, 0, 0)), arima(log(lh), c(1, 0, 0))), "unchecked")
})

test_that("an offset that predict() would ignore is refused", {
  fit <- mgcv::gam(carb ~ wt, poisson, mtcars, offset = log(hp))
  expect_refusal(score_deviance(fit, mtcars), "unsupported", "offset")
})
