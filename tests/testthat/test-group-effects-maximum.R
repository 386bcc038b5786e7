needs("lme4", "nlme", "glmmTMB")

test_that("a slope's origin and units change no score, whichever package stalls on them", {
  d <- transform(as.data.frame(nlme::Oxboys), year = age + 1990)
  best <- lme4::lmer(height ~ age + (age | Subject), d, FALSE)
  formula <- height ~ year + (year | Subject)
  fits <- silently(list(
    formula, lme4::lmer(formula, d), nlme::lme(height ~ year, d, ~ year | Subject, method = "ML"),
    I(height * 1e6) ~ year + (year | Subject)
  ))
  expect_close(silently(compare_fits(fits, data = d))$aic, rep(AIC(best), 4), 1e-6)
  expect_close(
    silently(score_deviance(fits[[2]], d[1:18, ]))$pointwise, score_deviance(best)$pointwise[1:2], 1e-4
  )
  expect_close(
    silently(score_loo(formula, d, groups = Subject))$estimate, score_loo(best, groups = Subject)$estimate,
    1e-6
  )

  rats <- as.data.frame(nlme::BodyWeight)
  expected <- AIC(nlme::lme(weight ~ Time, rats, ~ Time | Rat, method = "ML"))
  expect_close(silently(score_aic(weight ~ Time + (Time | Rat), rats))$estimate, expected, 1e-5)
})

test_that("a GLMM is scored at the maximum of its likelihood, and not of Laplace's approximation", {
  withr::local_seed(1)
  d <- data.frame(x = rnorm(360), g = gl(120, 3))
  d$y <- rbinom(360, 1, plogis(1 + d$x + rnorm(120, 0, 3.5)[d$g]))
  deviance <- function(theta) {
    log_density <- function(shift) plogis((2 * d$y - 1) * (theta[1] + theta[2] * d$x + shift), log.p = TRUE)
    -2 * sum(integrate_intercept(log_density, theta[3], d$g))
  }
  laplace <- lme4::glmer(y ~ x + (1 | g), d, binomial)
  truth <- nlminb(c(1, 1, 3), deviance)$objective
  expect_gt(deviance(c(lme4::fixef(laplace), lme4::getME(laplace, "theta"))), truth + 0.2)
  table <- expect_untouched(
    laplace, compare_fits(laplace, update(laplace, nAGQ = 25), glmmTMB::glmmTMB(y ~ x + (1 | g), d, binomial))
  )
  expect_lt(max(abs(table$deviance - truth)), 0.01)
  expect_close(score_deviance(laplace, d)$estimate, truth, 1e-4)
})
