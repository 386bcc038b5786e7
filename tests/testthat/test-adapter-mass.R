needs("MASS", "mgcv")

test_that("new rows get the negative binomial's density", {
  fit <- MASS::glm.nb(breaks ~ tension, warpbreaks[1:27, ])
  test <- warpbreaks[28:54, ]
  expected <- dnbinom(test$breaks, fit$theta, mu = predict(fit, test, "response"), log = TRUE)
  expect_close(score_deviance(fit, test)$pointwise, -2 * expected)
  expect_close(score_aic(fit)$estimate, AIC(fit))
  known <- glm(breaks ~ tension, MASS::negative.binomial(5), warpbreaks)
  expect_close(score_aic(known)$estimate, AIC(known))
  expect_refusal(compare_fits(known, lm(breaks ~ tension, warpbreaks)), "measure")
})

test_that("every link of polr() gives its probabilities, and its weights count cases", {
  for (method in c("logistic", "probit", "loglog", "cloglog", "cauchit")) {
    fit <- MASS::polr(Sat ~ Infl, MASS::housing, weights = Freq, method = method, start = c(0, 0, -1, 1))
    chances <- fitted(fit)[cbind(1:72, MASS::housing$Sat)]
    expect_close(score_deviance(fit, MASS::housing)$pointwise, -2 * MASS::housing$Freq * log(chances))
    expect_close(score_bic(fit)$penalty, 4 * log(1681))
  }
  expect_refusal(score_loo(fit), "unsupported")
})

test_that("an M-estimate is refused, and the advice works", {
  expect_refusal(score_aic(MASS::rlm(stack.loss ~ Air.Flow, stackloss)), "no_likelihood", "scat")
  heavy <- mgcv::gam(stack.loss ~ Air.Flow, mgcv::scat(), stackloss)
  expect_close(compare_fits(heavy, lm(stack.loss ~ 1, stackloss))$aic[1], AIC(heavy))
})
