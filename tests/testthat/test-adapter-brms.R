skip_on_cran()
needs("brms")

# One of the fits that brms keeps for its own tests, since making one needs a long compilation.
stored_fit <- function(number) {
  stored <- get0(paste0("brmsfit_example", number), asNamespace("brms"))
  skip_if(is.null(stored), "brms has no stored fit")
  brms::rename_pars(stored)
}

test_that("brms fits get the scores of their own log likelihoods", {
  fit <- stored_fit(1)
  log_lik <- brms::log_lik(fit)
  expect_close(score_waic(fit)$estimate, suppressWarnings(loo::waic(log_lik))$estimates[3, 1])
  expect_close(quietly(score_loo(fit))$estimate, suppressWarnings(loo::loo(log_lik))$estimates[3, 1])
  expect_close(quietly(score_dic(fit))$dbar, -2 * mean(rowSums(log_lik)))
  expect_identical(score_waic(fit)$basis$response, as.double(fit$data$count))
})

test_that("weights are copies, group effects are conditioned on, and refits are declined", {
  fit <- stored_fit(2)
  score <- score_waic(fit)
  expect_close(score$basis$copies, fit$data$AgeSD)
  expect_close(score$estimate, suppressWarnings(loo::waic(brms::log_lik(fit)))$estimates[3, 1])
  expect_refusal(score_waic(fit, groups = patient), "unsupported", "new group")
  expect_refusal(score_kfold(fit), "unsupported", "brms::kfold")
  expect_identical(score_waic(stored_fit(4))$basis$measure, "probability")
})

test_that("brms's names for coefficients are understood", {
  d <- transform(cars, w = speed %% 2)
  names <- paste0("b_", brms:::rename(c("Intercept", "I(w == 1)TRUE", "I(speed * 2)")))
  draws <- withr::with_seed(1, cbind(matrix(rnorm(300), 100, dimnames = list(NULL, names)), sigma = 20))
  plain <- `colnames<-`(draws, c("(Intercept)", "I(w == 1)TRUE", "I(speed * 2)", "sigma"))
  formula <- dist ~ I(w == 1) + I(speed * 2)
  expect_identical(score_waic(formula, d, draws)$estimate, score_waic(formula, d, plain)$estimate)
})
