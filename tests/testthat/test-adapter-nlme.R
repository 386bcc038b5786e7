needs("nlme", "lme4", "MASS", "future.apply")
teeth <- as.data.frame(nlme::Orthodont)

test_that("lme() ties with lmer(), and gls() with lm(), by every criterion", {
  sleep <- lme4::sleepstudy
  oats <- as.data.frame(nlme::Oats)[72:1, ]
  pairs <- list(
    list(
      nlme::lme(Reaction ~ poly(Days, 2), sleep, ~ Days | Subject),
      lme4::lmer(Reaction ~ poly(Days, 2) + (Days | Subject), sleep)
    ),
    list(
      nlme::lme(yield ~ nitro, oats, ~ 1 | Block / Variety),
      lme4::lmer(yield ~ nitro + (1 | Block / Variety), oats)
    ),
    list(
      nlme::lme(distance ~ Sex, teeth, ~ 1 | Subject, weights = nlme::varFixed(~age)),
      lme4::lmer(distance ~ Sex + (1 | Subject), teeth, weights = 1 / age)
    ),
    list(
      nlme::gls(distance ~ age, teeth, weights = ~age, subset = age > 8),
      lm(distance ~ age, teeth, age > 8, 1 / age)
    )
  )
  for (pair in pairs) {
    table <- withr::with_seed(
      1, silently(compare_fits(pair, criteria = c("aic", "bic", "kfold"), by = "aic", folds = 3))
    )
    expect_close(table[1, c("aic", "bic", "kfold")], table[2, c("aic", "bic", "kfold")], 1e-4)
    expect_lt(table$se_delta[2], 0.01)
  }
})

test_that("models of the variance reach new rows", {
  structures <- list(
    nlme::varIdent(form = ~ 1 | Sex), nlme::varPower(form = ~age),
    nlme::varComb(nlme::varExp(form = ~ age | Sex), nlme::varIdent(form = ~ 1 | Sex))
  )
  for (structure in structures) {
    fit <- nlme::gls(distance ~ age, teeth, weights = structure, method = "ML")
    expected <- -2 * dnorm(teeth$distance, fitted(fit), attr(residuals(fit), "std"), log = TRUE)
    expect_close(score_deviance(fit, teeth[108:61, ])$pointwise, expected[108:61])
  }
  fitted <- nlme::gls(distance ~ age, teeth, weights = nlme::varPower(), method = "ML")
  expect_close(sum(score_aic(fitted)$pointwise), AIC(fitted))
  expect_refusal(score_deviance(fitted, teeth), "unsupported")
})

test_that("correlated errors give a value for each group", {
  shuffled <- teeth[withr::with_seed(1, sample(108)), ]
  symmetric <- nlme::gls(distance ~ age, shuffled, nlme::corCompSymm(form = ~ 1 | Subject), method = "ML")
  mixed <- nlme::lme(distance ~ age, shuffled, ~ 1 | Subject, method = "ML")
  expect_close(score_aic(symmetric)$pointwise, score_aic(mixed)$pointwise, 1e-5)
  expect_close(bf_compare(symmetric, mixed)$bf10, 1, 1e-5)

  both <- nlme::lme(
    distance ~ age, shuffled, ~ 1 | Subject, nlme::corCAR1(form = ~ age | Subject),
    nlme::varIdent(form = ~ 1 | Sex),
    method = "ML"
  )
  expect_close(sum(score_aic(both)$pointwise), AIC(both))
  expect_length(score_aic(both)$pointwise, 27)
  expect_refusal(score_kfold(both), "unsupported")
})

test_that("nonlinear models are scored, by maximum likelihood", {
  model <- height ~ SSasymp(age, Asym, R0, lrc)
  fit <- function(method) {
    nlme::nlme(model, Loblolly, Asym + R0 + lrc ~ 1, Asym ~ 1, start = c(103, -8.5, -3.3), method = method)
  }
  reml <- nlme::nlme(
    model, Loblolly, Asym + R0 + lrc ~ 1, Asym ~ 1, start = c(103, -8.5, -3.3), method = "REML"
  )
  expect_close(quietly(score_aic(reml))$estimate, AIC(fit("ML")))
  expect_close(score_bic(fit("ML"))$penalty, 2 * log(14) + 3 * log(84))
  table <- compare_fits(nlme::gnls(model, Loblolly), nls(model, Loblolly))
  expect_close(c(table$delta, table$se_delta), double(4), 1e-3)
})

test_that("a REML refit is of the model that was fitted, whatever its call now means", {
  formulas <- list(distance ~ age, distance ~ age + Sex)
  fits <- list()
  for (i in 1:2) fits[[i]] <- nlme::gls(formulas[[i]], teeth)
  expect_close(
    quietly(compare_fits(fits))$aic, sort(vapply(formulas, function(formula) AIC(lm(formula, teeth)), 0))
  )

  structure <- nlme::corAR1(form = ~ 1 | Subject)
  fit <- nlme::gls(distance ~ age, teeth, structure)
  structure <- NULL
  expect_refusal(score_aic(fit), "reml")
})

test_that("penalised quasi-likelihood is refused", {
  fit <- silently(MASS::glmmPQL(y ~ trt, ~ 1 | ID, binomial, MASS::bacteria))
  expect_refusal(score_aic(fit), "no_likelihood", "glmer")
})
