needs("mgcv", "lme4", "future.apply")

test_that("smooths have mgcv's AIC, and their offsets reach new rows", {
  fits <- list(
    mgcv::gam(mpg ~ s(wt), data = mtcars),
    mgcv::gam(am ~ s(wt, k = 3), binomial, mtcars),
    mgcv::gam(carb ~ s(wt, k = 3), poisson, mtcars, offset = log(hp)),
    mgcv::gam(hp ~ s(wt, k = 3), mgcv::nb(), mtcars),
    mgcv::gam(hp ~ s(wt, k = 3), mgcv::negbin(5), mtcars),
    mgcv::gam(hp ~ s(wt, k = 3), mgcv::scat(), mtcars)
  )
  for (fit in fits) {
    expect_close(c(score_aic(fit)$estimate, score_bic(fit)$estimate), c(AIC(fit), BIC(fit)))
    expect_close(score_deviance(fit, mtcars[9:5, ])$pointwise, score_deviance(fit)$pointwise[9:5])
  }
  d <- adapter_data()
  silently(withr::local_package("mgcv"))
  for (family in list(mgcv::tw(), mgcv::Tweedie(1.3, "log"))) {
    fit <- mgcv::gam(semicontinuous ~ s(x), family, d)
    power <- if (is.null(family$getTheta)) 1.3 else fit$family$getTheta(TRUE)
    expect_close(
      score_deviance(fit)$pointwise,
      -2 * mgcv::ldTweedie(d$semicontinuous, fitted(fit), power, fit$scale)[, 1]
    )
  }
  logged <- mgcv::gam(log(mpg) ~ s(wt), data = mtcars)
  compared <- quietly(compare_fits(logged, lm(mpg ~ wt, mtcars)))
  expect_close(compared$aic[compared$model == "logged"], AIC(logged) + 2 * sum(log(mtcars$mpg)))
})

test_that("a likelihood given group effects is not ranked against a marginal one, and the advice works", {
  sleep <- lme4::sleepstudy
  smooth <- mgcv::gam(Reaction ~ Days + s(Subject, bs = "re"), data = sleep, method = "ML")
  mixed <- lme4::lmer(Reaction ~ Days + (1 | Subject), sleep, FALSE)
  expect_refusal(compare_fits(smooth, mixed), "measure", "kfold")
  expect_refusal(score_bic(smooth), "unsupported", "Bayes factor")
  expect_refusal(bf_compare(lm(Reaction ~ Days, sleep), smooth), "unsupported", "`smooth`")
  expect_refusal(score_kfold(smooth, groups = Subject), "unsupported", "new group")
  expect_named(
    compare_fits(smooth, lm(Reaction ~ Days, sleep)),
    c("model", "df", "deviance", "aic", "delta", "se_delta", "weight")
  )

  table <- withr::with_seed(1, compare_fits(smooth, mixed, by = "kfold"))
  expect_true(all(is.na(table$deviance)))
  expect_lt(table$delta[2], 2 * table$se_delta[2] + 1)
})

test_that("only a Gaussian gamm() has a likelihood", {
  sleep <- lme4::sleepstudy
  fit <- mgcv::gamm(Reaction ~ Days, random = list(Subject = ~1), data = sleep)
  expect_close(
    compare_fits(fit, lme4::lmer(Reaction ~ Days + (1 | Subject), sleep, FALSE))$delta, c(0, 0), 1e-5
  )
  smooth <- mgcv::gamm(mpg ~ s(wt), data = mtcars)
  expect_close(compare_fits(smooth, lm(mpg ~ 1, mtcars))$aic[1], AIC(smooth$lme))
  expect_close(score_bic(smooth)$estimate, BIC(smooth$lme))
  counts <- silently(mgcv::gamm(carb ~ s(wt, k = 4), family = poisson, data = mtcars, verbosePQL = FALSE))
  for (part in list(counts, counts$lme, counts$gam)) expect_refusal(score_aic(part), "no_likelihood")
})

test_that("refits leave the user's family as it was", {
  family <- mgcv::nb()
  fit <- mgcv::gam(breaks ~ tension, family, warpbreaks)
  before <- fit$family$getTheta()
  score_kfold(fit, 3)
  expect_identical(c(fit$family$getTheta(), family$getTheta()), c(before, before))
})
