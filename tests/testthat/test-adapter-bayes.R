test_that("a fit, its draws with a formula, and its matrix or array all score alike", {
  withr::local_seed(1)
  for (family in list(gaussian(), binomial("probit"), poisson(), Gamma("log"))) {
    d <- with_response(mixed_data(300, 1), family)
    d$w[1] <- 0
    fit <- fit_bayes(y ~ a + f, d, family, weights = w, offset = off, draws = 1000)
    draws <- as.matrix(fit)
    log_lik <- -t(apply(draws, 1, function(p) {
      mu <- family$linkinv(drop(model.matrix(~ a + f, d) %*% p[1:4]) + d$off)
      reference_deviance(d$y, mu, d$w, family, if (family$family == "Gamma") 1 / p[5] else p[5]^2)[-1]
    })) / 2
    expected <- -2 * log(colMeans(exp(log_lik))) + 2 * apply(log_lik, 2, var)
    expect_close(score_waic(fit)$pointwise, expected)
    expect_close(score_waic(y ~ a + f, d, draws, family, weights = w, offset = off)$pointwise, expected)
    expect_close(
      score_waic(array(log_lik, c(fit$chains[1], length(fit$chains), 299)))[c("pointwise", "mcse")],
      score_waic(fit)[c("pointwise", "mcse")]
    )
    expect_close(
      quietly(score_loo(fit, r_eff = 1, refit = "none"))$pointwise,
      quietly(score_loo(log_lik))$pointwise
    )
    expect_close(score_deviance(fit, d[2:9, ])$pointwise, -2 * log(colMeans(exp(log_lik[, 1:8]))))
  }
  expect_close(score_deviance(fit, d, average = FALSE)$estimate, score_deviance(fit)$estimate)
  skip_if_not_installed("loo")
  allow_partial_matching()
  expect_close(
    suppressWarnings(loo::loo(fit))$estimates[3, 1],
    quietly(score_loo(fit, refit = "none"))$estimate
  )
})

test_that("a Bayesian fit's folds score its posterior predictive density", {
  withr::local_seed(1)
  folds <- 1:50 %% 5
  expected <- double(50)
  for (k in 0:4) {
    at <- predict(lm(dist ~ speed, cars[folds != k, ]), cars[folds == k, ], se.fit = TRUE)
    scale <- sqrt(at$se.fit^2 + at$residual.scale^2)
    expected[folds == k] <- -2 *
      (dt((cars$dist[folds == k] - at$fit) / scale, at$df, log = TRUE) - log(scale))
  }
  tape <- fit_bayes(
    alist(dist ~ dnorm(a + b * speed, exp(s))), cars, start = list(a = 0, b = 0, s = 1), draws = 20000
  )
  for (fit in list(fit_bayes(dist ~ speed, cars, priors = "reference", draws = 20000), tape)) {
    score <- score_kfold(fit, folds)
    expect_close(score$pointwise, expected, 0.003)
    expect_close(score$mse, score_kfold(dist ~ speed, folds, cars)$mse, 0.01)
  }
})
