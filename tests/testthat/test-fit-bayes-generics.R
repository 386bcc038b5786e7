logistic <- withr::with_seed(1, fit_bayes(am ~ wt, mtcars, binomial, draws = 1000))

test_that("an array of draws has the chains that posterior sees", {
  needs("posterior")
  expect_close(as.array(logistic), unclass(posterior::as_draws_array(posterior::as_draws(logistic))))
  expect_identical(as.array(logistic, pars = "wt")[, 2, "wt"], as.matrix(logistic)[251:500, "wt"])
  uneven <- replace(logistic, "chains", list(c(501L, 499L)))
  expect_identical(as.array(uneven)[, 2, ], as.matrix(logistic)[502:1000, ], ignore_attr = TRUE)
})

test_that("bayesplot takes a fit", {
  needs("bayesplot", "posterior")
  withr::local_seed(1)
  chains <- as.array(logistic)
  expect_close(bayesplot::rhat(logistic), apply(chains, 3, posterior::rhat))
  expect_close(bayesplot::neff_ratio(logistic, pars = "wt"), posterior::ess_bulk(chains[, , "wt"]) / 1000)
  expect_close(bayesplot::mcmc_intervals_data(logistic)$m, apply(chains, 3, median))
  expect_identical(max(bayesplot::mcmc_trace(logistic)$data$n_chains), 4L)
  overlay <- bayesplot::pp_check(logistic, ndraws = 7)$data
  expect_close(overlay$value[overlay$is_y], mtcars$am)
  expect_identical(sum(!overlay$is_y), 7L * 32L)
  expect_refusal(bayesplot::pp_check(logistic, "nothing"), "argument", "dens_overlay")
})

test_that("rstantools' generics give draws by rows", {
  needs("rstantools")
  withr::local_seed(1)
  rows <- mtcars[c(1, 5, 20), ]
  link <- as.matrix(logistic) %*% rbind(1, rows$wt)
  expect_close(rstantools::posterior_linpred(logistic, newdata = rows), link)
  expect_close(rstantools::posterior_linpred(logistic, TRUE, rows), plogis(link))
  expect_close(rstantools::posterior_epred(logistic, newdata = rows), plogis(link))
  outcomes <- rstantools::posterior_predict(logistic, newdata = rows)
  expect_setequal(outcomes, 0:1)
  expect_close(colMeans(outcomes), colMeans(plogis(link)), 0.05)
  expect_close(
    c(rstantools::log_lik(logistic, newdata = rows)),
    dbinom(rep(rows$am, each = 1000), 1, c(plogis(link)), TRUE)
  )
  expect_refusal(rstantools::posterior_linpred(fit_class("")), "unsupported", "definitions")
})
