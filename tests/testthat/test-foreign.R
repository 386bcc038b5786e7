skip_if_not_installed("lme4")
skip_if_not_installed("mgcv")
skip_if_not_installed("MASS")
skip_if_not_installed("nlme")
allow_partial_matching(environment())

desks <- data.frame(
  subject = factor(rep(1:4, each = 3)), layout = factor(rep(1:3, 4)),
  score = c(6, 2, 4, 8, 6, 7, 3, 6, 9, 3, 2, 4)
)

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
    d <- transform(desks, score = score * unit)
    null <- lme4::lmer(score ~ 1 + (1 | subject), d)
    effect <- lme4::lmer(score ~ layout + (1 | subject), d)
    expect_digits(quietly(bf_compare(null, effect))$bf01, "3.470459")
  }
  expect_announcement(score_aic(null), "reml")
  null <- nlme::lme(score ~ 1, desks, ~ 1 | subject)
  effect <- nlme::lme(score ~ layout, desks, ~ 1 | subject)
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
