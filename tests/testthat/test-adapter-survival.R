needs("survival", "AER")
Surv <- survival::Surv # nolint: object_name.
strata <- survival::strata
lung <- survival::lung

test_that("every kind of censoring and distribution adds up, on new rows too", {
  d <- transform(
    lung, early = ifelse(time < 60, NA, time %/% 60 * 60),
    late = ifelse(status == 1, NA, time %/% 60 * 60 + 60)
  )
  for (dist in c("weibull", "exponential", "loglogistic", "gaussian")) {
    fits <- list(
      survival::survreg(Surv(time, status) ~ age + ph.ecog, d, dist = dist),
      survival::survreg(Surv(early, late, type = "interval2") ~ age, d, dist = dist)
    )
    if (dist != "exponential") {
      fits[[3]] <- survival::survreg(Surv(time, status) ~ age + strata(sex), d, dist = dist)
    }
    for (fit in fits) expect_close(sum(score_deviance(fit, d)$pointwise), -2 * as.numeric(logLik(fit)))
  }
  censored <- d$status == 1
  expect_close(
    score_deviance(fits[[3]], d[censored, ])$pointwise, score_deviance(fits[[3]])$pointwise[censored]
  )
})

test_that("tobit() ties with survreg(), and uncensored times compare with lm()", {
  tobin <- survival::tobin
  left <- survival::survreg(Surv(durable, durable > 0, type = "left") ~ age, tobin, dist = "gaussian")
  expect_close(compare_fits(AER::tobit(durable ~ age, data = tobin), left)$delta, c(0, 0))
  expect_refusal(compare_fits(left, lm(durable ~ age, tobin)), "measure", "censor")
  whole <- survival::survreg(Surv(time) ~ age, lung, dist = "lognormal")
  expect_close(quietly(compare_fits(whole, lm(log(time) ~ age, lung)))$delta, c(0, 0), 1e-6)
})

test_that("Cox models count events, and compare only within the same risk sets", {
  cox <- function(formula, data = lung) survival::coxph(formula, data)
  age <- cox(Surv(time, status) ~ age)
  table <- compare_fits(age, cox(Surv(time, status) ~ 1))
  expect_close(c(table$aic[1], table$bic[1]), c(AIC(age), -2 * age$loglik[2] + log(165)))
  expect_refusal(compare_fits(age, cox(Surv(time, status) ~ age + strata(sex))), "measure", "strata")
  expect_refusal(compare_fits(age, survival::survreg(Surv(time, status) ~ age, lung)), "measure", "risk sets")
  expect_refusal(score_kfold(age), "unsupported")

  expect_refusal(
    compare_fits(age, cox(Surv(time, status) ~ ph.ecog)), "rows", "Fit both to the 227 shared rows"
  )
  shared <- lung[!is.na(lung$ph.ecog), ]
  expect_identical(
    nrow(compare_fits(cox(Surv(time, status) ~ age, shared), cox(Surv(time, status) ~ ph.ecog))), 2L
  )
})
