test_that("the evidence has its reference values", {
  withr::local_seed(1)
  globe <- fit_bayes(alist(water ~ dbinom(9, p), p ~ dbeta(2, 2)), list(water = 6))
  expect_evidence(globe, 4.122846, "quadrature")
  brains <- fit_bayes(alist(brain ~ dnorm(m, s), m ~ dnorm(700, 200), s ~ dcauchy(0, 300)), hominins)
  half_cauchy <- function(s) log(2 * dcauchy(s, 0, 300))
  truth <- gaussian_evidence(hominins$brain, matrix(1, 7), 700, 200^2, half_cauchy)
  expect_lt(abs(expect_evidence(brains, truth, "closed form")$estimate - 104.0841), 1e-4)
  schools <- fit_bayes(
    alist(y ~ dnorm(mu, total), total <- sqrt(s^2 + tau^2), mu ~ dnorm(0, 5), tau ~ dcauchy(0, 5)),
    list(y = c(28, 8, -3, 7, -1, 1, 18, 12), s = c(15, 10, 16, 11, 9, 11, 10, 18))
  ) |> silently()
  expect_lt(abs(score_evidence(schools)$estimate - 62.6227), 5e-5)
})

test_that("a score is the same each time and on any threads, and leaves the seed alone", {
  withr::local_seed(1)
  fits <- list(rates_fit(2), rates_fit(2, draws = 10), fit_bayes(mpg ~ wt, mtcars, Gamma()))
  seed <- .Random.seed
  scores <- lapply(fits, score_evidence)
  expect_identical(.Random.seed, seed)
  rm(".Random.seed", envir = globalenv())
  withr::local_options(occam.threads = 1L)
  expect_identical(lapply(fits, score_evidence), scores)
  expect_false(exists(".Random.seed", globalenv()))
})

test_that("a score prints, tidies and says what it lacks", {
  withr::local_seed(1)
  score <- score_evidence(coin_fit(1, 1))
  expect_output(print(score), "Evidence 6.09.*likelihood, -3.045.\nFound by quadrature.")
  expect_output(print(score_evidence(rates_fit(2))), "bridge sampling; Monte Carlo error 0.0")
  expect_identical(tidy(score)[c("criterion", "mcse", "method")], list2DF(list(
    criterion = "evidence", mcse = 0, method = "quadrature"
  )))
  expect_error(plot(score), "no pointwise", class = "occam_error_unsupported")
  expect_error(show_steps(score), class = "occam_error_argument")
})

test_that("a model whose priors are not known declines", {
  expect_error(score_evidence(lm(dist ~ speed, cars)), "needs priors", class = "occam_error_unsupported")
  expect_error(score_evidence(matrix(-(1:20), 10)), "constants", class = "occam_error_unsupported")
  expect_error(score_evidence(), class = "occam_error_argument")
})

test_that("a comparison by evidence takes its Bayes factors from it", {
  withr::local_seed(1)
  fits <- list(flat = coin_fit(1, 1), fair = coin_fit(50, 50), bent = coin_fit(6, 2))
  truth <- c(bent = coin_evidence(6, 2), flat = coin_evidence(1, 1), fair = coin_evidence(50, 50))
  table <- compare_fits(fits, by = "evidence")
  expect_identical(table$model, names(truth))
  expect_close(table$log_bf, unname(truth[1] - truth) / 2, 1e-6)
  expect_close(table$post_prob, unname(proportions(exp(-truth / 2))), 1e-6)
  expect_identical(table$weight, table$post_prob)
  expect_output(print(table), "ranked by Evidence.*-2 times the log marginal")
  expect_s3_class(ggplot2::ggplot_build(ggplot2::autoplot(table)), "ggplot_built")
  expect_identical(compare_fits(lapply(fits, score_evidence))$post_prob, table$post_prob)
  beside <- compare_fits(fits, criteria = c("dic", "evidence"))
  expect_equal(beside$post_prob[match(table$model, beside$model)], table$post_prob)
})

test_that("evidence is put on one footing", {
  withr::local_seed(1)
  priors <- alist(Intercept ~ dnorm(3, 1), speed ~ dnorm(0, 0.2), sigma ~ dexp(1))
  logged <- fit_bayes(log(dist) ~ speed, cars[50:1, ], priors = priors)
  lognormal <- fit_bayes(
    alist(dist ~ dlnorm(m, s), m <- a + b * speed, a ~ dnorm(3, 1), b ~ dnorm(0, 0.2), s ~ dexp(1)), cars
  )
  expect_message(table <- compare_fits(lognormal, logged, by = "evidence"), class = "occam_message_jacobian")
  expect_lt(table$delta[2], 4 * max(table$mcse))
  fewer <- fit_bayes(log(dist) ~ speed, cars[-1, ], priors = priors)
  expect_error(compare_fits(logged, fewer, by = "evidence"), class = "occam_error_rows")
  counts <- fit_bayes(dist ~ 1, cars, poisson())
  expect_error(compare_fits(lognormal, counts, by = "evidence"), class = "occam_error_measure")
  doubled <- fit_bayes(dist ~ 1, cars, poisson(), weights = rep(2, 50))
  expect_error(compare_fits(counts, doubled, by = "evidence"), class = "occam_error_weights")
})

test_that("BIC and evidence are never set against each other", {
  withr::local_seed(1)
  fits <- list(ml = lm(dist ~ 1, cars), bayes = fit_bayes(dist ~ speed, cars))
  expect_error(compare_fits(fits, by = "evidence"), "`ml`", class = "occam_error_unsupported")
  table <- compare_fits(fits, criteria = c("bic", "evidence"), by = "loo")
  expect_identical(is.na(table$bic), !is.na(table$evidence))
  expect_false(any(c("log_bf", "post_prob") %in% names(table)))
  expect_error(model_probs(table), "do not all", class = "occam_error_argument")
  expect_error(model_probs(table[1:2, ]), class = "occam_error_argument")
  expect_error(model_probs(fits), class = "occam_error_unsupported")
  expect_error(bf_compare(fits$ml, fits$bayes), class = "occam_error_unsupported")
  expect_error(bf_compare(score_bic(fits$ml), score_evidence(fits$bayes)), class = "occam_error_criterion")
})

test_that("a posterior of very many peaks has no stated error", {
  withr::local_seed(1)
  lines <- alist(y ~ dnorm(m, 1), m <- 3 * cos(t + phase), phase ~ dnorm(0, 200))
  fit <- silently(fit_bayes(lines, data.frame(t = 1:8, y = 3 * cos(1:8))))
  expect_warning(score <- score_evidence(fit), class = "occam_warning_convergence")
  expect_identical(score$mcse, NA_real_)
})
