needs("lme4", "future.apply")
sleep <- lme4::sleepstudy

# The deviance of some rows, from their dense covariance.
dense_deviance <- function(residuals, covariance) {
  length(residuals) * log(2 * pi) + as.numeric(determinant(covariance)$modulus) +
    mahalanobis(residuals, 0 * residuals, covariance)
}

test_that("a mixed model's likelihood is by group, and its BIC counts groups", {
  fit <- lme4::lmer(Reaction ~ Days + (1 | Subject), sleep, REML = FALSE)
  expect_close(score_aic(fit)$estimate, AIC(fit))
  expect_digits(score_bic(fit)$estimate, "1810.2453")
  expect_close(score_bic(fit, n = 180)$estimate, BIC(fit))
  covariance <- sigma(fit)^2 * diag(10) + lme4::VarCorr(fit)$Subject[1]
  by_subject <- tapply(sleep$Reaction - predict(fit, re.form = NA), sleep$Subject, dense_deviance, covariance)
  expect_close(score_deviance(fit)$pointwise, by_subject)

  table <- compare_fits(fit, lm(Reaction ~ Days, sleep[180:1, ]))
  line <- tapply(score_deviance(Reaction ~ Days, sleep)$pointwise, sleep$Subject, sum)
  expect_close(table$se_delta[2], sqrt(18) * sd(line - by_subject))
  expect_snapshot({
    table
    show_steps(score_bic(fit))
  })
})

test_that("REML fits are refitted, so the Bayes factor is the same in any units", {
  factors <- vapply(c(1, 1000), function(unit) {
    d <- transform(desk_layouts, score = score * unit)
    null <- lme4::lmer(score ~ 1 + (1 | subject), d)
    effect <- lme4::lmer(score ~ layout + (1 | subject), d)
    quietly(bf_compare(null, effect))$bf01
  }, 0)
  expect_digits(factors, rep("3.470459", 2))
  expect_announcement(score_aic(lme4::lmer(Reaction ~ (1 | Subject), sleep)), "reml")
})

test_that("new rows keep the fitted basis, contrasts and structure", {
  fit <- silently(lme4::lmer(Reaction ~ poly(Days, 2) + (poly(Days, 2) | Subject), sleep, FALSE))
  expect_digits(score_deviance(fit, sleep[sleep$Days >= 7, ])$estimate, "552.38")

  d <- transform(sleep, phase = cut(Days, 3))
  fits <- withr::with_options(list(contrasts = c("contr.sum", "contr.poly")), silently(list(
    lme4::lmer(Reaction ~ phase + (phase | Subject), d, FALSE),
    lme4::lmer(Reaction ~ Days + (Days || Subject), d, FALSE, offset = Days^2),
    lme4::lmer(Reaction ~ Days + (1 | Subject / phase), d, FALSE)
  )))
  if (packageVersion("lme4") >= "2.0") {
    structured <- c(
      Reaction ~ Days + cs(0 + phase | Subject), Reaction ~ Days + ar1(0 + phase | Subject),
      Reaction ~ Days + diag(Days | Subject), Reaction ~ Days + diag(0 + phase | Subject, hom = TRUE)
    )
    fits <- c(fits, silently(lapply(structured, lme4::lmer, d, FALSE)))
  }
  for (fit in fits) {
    expected <- score_deviance(fit)$pointwise
    expect_close(sum(expected), -2 * as.numeric(logLik(fit)))
    expect_close(score_deviance(fit, transform(d[30:11, ], phase = paste(phase)))$pointwise, expected[3:2])
  }

  # With three plates, lme4 would order the terms the other way round.
  fit <- lme4::lmer(diameter ~ (1 | plate) + (1 | sample), lme4::Penicillin, REML = FALSE)
  test <- droplevels(lme4::Penicillin[1:18, ])
  variance <- lme4::VarCorr(fit)
  covariance <- sigma(fit)^2 * diag(18) + variance$plate[1] * outer(test$plate, test$plate, "==") +
    variance$sample[1] * outer(test$sample, test$sample, "==")
  expect_close(
    score_deviance(fit, test)$estimate, dense_deviance(test$diameter - lme4::fixef(fit), covariance)
  )
  expect_null(score_aic(fit)$pointwise)
})

test_that("leaving out groups equals lme4's own refits", {
  # From the closed form of a balanced design.
  expect_digits(score_loo(Reaction ~ Days + (1 | Subject), sleep, groups = Subject)$estimate, "1817.95498")
  d <- transform(sleep, w = rep(1:3, 60))
  tight <- lme4::lmerControl("bobyqa")
  for (formula in c(Reaction ~ Days + (Days | Subject), Reaction ~ offset(9 * Days) + (Days || Subject))) {
    expected <- vapply(levels(d$Subject)[1:4], function(subject) {
      refit <- lme4::lmer(formula, d[d$Subject != subject, ], FALSE, tight, weights = w)
      test <- d[d$Subject == subject, ]
      z <- cbind(1, test$Days)
      covariance <- z %*% as.matrix(Matrix::bdiag(lme4::VarCorr(refit))) %*% t(z) +
        diag(sigma(refit)^2 / test$w)
      dense_deviance(test$Reaction - predict(refit, test, re.form = NA), covariance)
    }, 0)
    expect_close(score_loo(formula, d, weights = w, groups = Subject)$pointwise[1:4], expected, 1e-6)
  }
})

test_that("a new group is scored given the crossed effects that the training rows show", {
  d <- lme4::Penicillin
  test <- d$plate == "a"
  refit <- lme4::lmer(diameter ~ (1 | plate) + (1 | sample), d[!test, ], FALSE, lme4::lmerControl("bobyqa"))
  variance <- lme4::VarCorr(refit)
  covariance <- sigma(refit)^2 * diag(144) + variance$plate[1] * outer(d$plate, d$plate, "==") +
    variance$sample[1] * outer(d$sample, d$sample, "==")
  residuals <- d$diameter - lme4::fixef(refit)
  given_training <- function(rows) {
    dense_deviance(residuals[rows | !test], covariance[rows | !test, rows | !test]) -
      dense_deviance(residuals[!test], covariance[!test, !test])
  }
  fit <- update(refit, data = d)
  expect_close(score_kfold(fit, test, groups = plate)$estimate, given_training(test), 1e-6)
  expect_close(score_kfold(fit, test)$pointwise, vapply(1:6, function(i) given_training(1:144 == i), 0), 1e-6)
})

test_that("refits find a variance that the whole data put at zero, and a fold may lose a column", {
  d <- lme4::Dyestuff2
  fit <- silently(lme4::lmer(Yield ~ (1 | Batch), d, FALSE))
  folds <- rep(1:5, 6)
  by_lme4 <- model_held_out.default(as_model(fit), list(list(folds = folds)), NULL)[[1]]
  expect_close(score_kfold(fit, folds)$pointwise, by_lme4$pointwise, 1e-4)

  d <- transform(sleep, late = Days == 9)
  score <- expect_caution(score_kfold(Reaction ~ I(1 * late) + (1 | Subject), d$Days >= 8, d), "inestimable")
  expect_identical(is.na(score$pointwise), rep(c(FALSE, TRUE), 18))
})

test_that("a GLMM gets its true likelihood, whatever nAGQ leaves out", {
  needs("MASS")
  fit <- function(size) {
    silently(lme4::glmer(y ~ lbase + (1 | subject), MASS::epil, MASS::negative.binomial(size), nAGQ = 9))
  }
  truth <- function(fit, size) {
    log_density <- function(shift) {
      dnbinom(MASS::epil$y, size, mu = exp(predict(fit, re.form = NA) + shift), log = TRUE)
    }
    -2 * sum(integrate_intercept(log_density, lme4::getME(fit, "theta"), MASS::epil$subject))
  }
  fits <- list(large = fit(8), small = fit(0.1))
  table <- compare_fits(fits, poisson = glm(y ~ lbase, poisson, MASS::epil))
  expect_close(table$deviance[match(names(fits), table$model)], mapply(truth, fits, c(8, 0.1)), 1e-6)
  expect_identical(table$model[1], "large")
  expect_identical(table$df[1], 3)
})

test_that("a GLMM predicts a row from its group's training rows, and glmer.nb() estimates its size again", {
  d <- adapter_data()
  test <- seq_len(120) %in% c(1, 2, 15)
  refit <- silently(lme4::glmer.nb(count ~ x + (1 | g), d[!test, ]))
  marginal <- function(rows) {
    eta <- predict(refit, d[rows, ], re.form = NA)
    size <- lme4::getME(refit, "glmer.nb.theta")
    log_density <- function(shift) dnbinom(d$count[rows], size, mu = exp(eta + shift), log = TRUE)
    -2 * sum(integrate_intercept(log_density, lme4::getME(refit, "theta"), d$g[rows]))
  }
  expected <- vapply(which(test), function(i) marginal(!test | 1:120 == i) - marginal(!test), 0)
  score <- silently(score_kfold(lme4::glmer.nb(count ~ x + (1 | g), d), test))
  expect_close(score$pointwise, expected, 1e-6)
  expect_identical(score$df, 4)
})

test_that("what glmer() does not maximise is refused, and the advice works", {
  needs("glmmTMB")
  formula <- Reaction ~ Days + (1 | Subject)
  for (family in list(Gamma("log"), gaussian("log"))) {
    expect_refusal(score_aic(silently(lme4::glmer(formula, sleep, family))), "no_likelihood", "glmmTMB")
  }
  expect_digits(score_deviance(formula, data = sleep, family = Gamma("log"))$estimate, "1767.2")
  expect_refusal(
    score_aic(lme4::glmer(incidence ~ (1 | herd), lme4::cbpp, poisson, nAGQ = 0)), "no_likelihood"
  )
})

test_that("an unconverged fit is named and takes no weight, but a false alarm changes nothing", {
  fit <- function(...) {
    silently(lme4::glmer(incidence ~ period + (1 | herd), lme4::cbpp, poisson, lme4::glmerControl(...)))
  }
  stopped <- fit("Nelder_Mead", optCtrl = list(maxfun = 8), nAGQ0initStep = FALSE)
  alarmed <- fit(check.conv.grad = lme4::.makeCC("warning", 1e-12))
  table <- expect_caution(
    compare_fits(stopped, alarmed, flat = glm(incidence ~ 1, poisson, lme4::cbpp)), "convergence", "`stopped`"
  )
  expect_identical(table$model, c("alarmed", "flat", "stopped"))
  expect_identical(table$weight[3], 0)
})

test_that("afex's mixed models are scored", {
  needs("afex")
  fit <- silently(afex::mixed(Reaction ~ Days + (1 | Subject), sleep, progress = FALSE))
  expect_digits(quietly(score_loo(fit, groups = Subject))$estimate, "1817.95498")
})

test_that("a comparison predicts a new group by the fixed effects", {
  fit <- lme4::lmer(Reaction ~ Days + (1 | Subject), sleep, FALSE)
  new <- data.frame(Days = 0, Subject = c("308", "new"))
  expect_close(predict(compare_fits(fit), new), c(fitted(fit)[1], lme4::fixef(fit)[1]))
})
