test_that("draws may come in any container, order of columns and spelling", {
  skip_if_not_installed("coda")
  skip_if_not_installed("posterior")
  allow_partial_matching()
  formula <- y ~ x + I(x^2)
  draws <- draws_near(fit_ml(formula, small))[, 1:4]
  renamed <- function(...) `colnames<-`(draws, c(...))
  chains <- coda::mcmc.list(coda::mcmc(draws[1:30, ]), coda::mcmc(draws[31:60, ]))
  forms <- list(
    draws[, 4:1], as.data.frame(draws), data.frame(draws), as.list(data.frame(draws)),
    coda::mcmc(draws), chains, posterior::as_draws_matrix(draws), posterior::as_draws_array(chains),
    posterior::as_draws_df(chains), posterior::as_draws_list(chains),
    cbind(draws[, 1:3], sigma2 = draws[, 4]^2, lp__ = 0),
    renamed("Intercept", "x", "I(x^2)", "sigma"),
    cbind(Intercept = 99, renamed("b_Intercept", "b_x", "b_IxE2", "sigma"))
  )
  expected <- score_dic(formula, small, draws)$estimate
  for (form in forms) expect_close(score_dic(formula, small, form)$estimate, expected, 1e-12)
  expect_identical(
    score_dic(formula, small, posterior::as_draws_df(chains))$mcse,
    score_dic(formula, small, chains)$mcse
  )
})

test_that("draws that do not belong to the model are refused", {
  draws <- draws_near(fit_ml(y ~ x, small))
  refused <- function(draws, pattern, formula = y ~ x) {
    expect_refusal(score_dic(formula, small, draws), "draws", pattern)
  }
  refused(draws, "no column for `z`", y ~ x + z)
  refused(draws, "has `x`, which the formula lacks", y ~ 1)
  refused(unname(draws), "no column")
  refused(draws[, 1:2], "`sigma` or `sigma2`")
  refused(replace(draws, 63, NA), "`x` is missing or infinite in draw 3")
  refused(replace(draws, 125, -1), "`sigma` is not positive in draw 5")
  refused(cbind(draws, x = 0), "ambiguous")
  refused(draws[1, , drop = FALSE], "two draws")
  expect_refusal(score_dic(lm(y ~ x, small)), "argument", "draws")
  expect_refusal(score_dic(draws), "argument", "log_lik")
  expect_refusal(score_dic(draws, log_lik = function(theta) theta["b"]), "log_lik")
  expect_refusal(score_dic(draws, log_lik = function(theta) -Inf), "draws", "draw 1")
})

test_that("no column of draws is ignored in silence", {
  draws <- draws_near(fit_ml(Sepal.Length ~ Species, iris))
  expect_refusal(score_dic(Sepal.Length ~ 1, iris, draws), "draws", "Speciesversicolor")
  expect_caution(score_dic(Sepal.Length ~ Species, iris, cbind(draws, nu = 4)), "unused_draws", "`nu`")
})
