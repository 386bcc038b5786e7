skip_on_cran()
allow_partial_matching(environment())

test_that("rstanarm fits get the scores of their own draws", {
  skip_if_not_installed("rstanarm")
  sample <- function(f, ...) suppressWarnings(f(..., chains = 2, iter = 600, refresh = 0, seed = 1))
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

test_that("brms fits get the scores of their own log likelihoods", {
  skip_if_not_installed("brms")
  # One of the fits that brms keeps for its own tests, since making one needs a long compilation.
  stored <- get0("brmsfit_example1", asNamespace("brms"))
  skip_if(is.null(stored), "brms has no stored fit")
  fit <- brms::rename_pars(stored)
  log_lik <- brms::log_lik(fit)
  expect_close(score_waic(fit)$estimate, suppressWarnings(loo::waic(log_lik))$estimates[3, 1])
  expect_close(quietly(score_loo(fit))$estimate, suppressWarnings(loo::loo(log_lik))$estimates[3, 1])
  expect_close(quietly(score_dic(fit))$dbar, -2 * mean(rowSums(log_lik)))
  expect_identical(score_waic(fit)$basis$response, as.double(fit$data$count))
})
