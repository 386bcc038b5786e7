test_that("probabilities follow from BICs and any prior", {
  models <- list(flat = y ~ 1, x = y ~ x, z = y ~ z)
  bics <- vapply(models, function(formula) BIC(lm(formula, small)), 0)
  prior <- c(flat = 5, x = 1, z = 2)
  expected <- proportions(prior * exp(-bics / 2))
  expect_close(model_probs(bics, prior)$post_prob, expected)
  expect_close(model_probs(bics + 1e4, rev(prior))$post_prob, expected)
  expect_close(model_probs(models, unname(prior), data = small)$post_prob, expected)

  compared <- compare_fits(models, data = small)
  expect_close(model_probs(compared, prior)$post_prob, expected[compared$model])
  expect_close(model_probs(compared)$post_prob, compared$post_prob)
  expect_refusal(model_probs(compared, unname(prior)), "argument", "ambiguous")

  factor <- bf_compare(y ~ 1, y ~ z, small)
  expect_close(model_probs(factor, c(5, 2))$post_prob, proportions(expected[c("flat", "z")]))
  expect_snapshot(model_probs(compared, prior))
})

test_that("a model with no BIC or no prior gets no probability", {
  expect_identical(model_probs(c(NA, -Inf, 1, 5), c(1, 1, 0, 1))$post_prob, c(0, 0, 0, 1))
  for (prior in list(1, c(-1, 2), c(0, 0), c(NA, 1), c(a = 1, wrong = 1))) {
    expect_refusal(model_probs(c(a = 1, b = 2), prior), "argument", "prior")
  }
  expect_refusal(model_probs(compare_fits(y ~ x, data = small, criteria = "aic")), "argument")
})

test_that("Bayesian fits get their probabilities from the evidence, with its errors", {
  withr::local_seed(1)
  fits <- list(two = rates_fit(2), three = rates_fit(3), four = rates_fit(4))
  prior <- c(two = 1, three = 2, four = 5)
  probs <- model_probs(fits, prior)
  truth <- proportions(prior * exp(-vapply(2:4, rates_evidence, 0) / 2))
  expect_lt(max(abs(probs$post_prob - truth) / probs$prob_mcse), 4)
  jittered <- replicate(4000, proportions(prior * exp(-rnorm(3, probs$evidence, probs$mcse) / 2)))
  expect_close(probs$prob_mcse, unname(apply(jittered, 1, sd)), 0.05)
  expect_output(print(probs), "by the marginal likelihoods")

  table <- compare_fits(fits, by = "evidence")
  expect_equal(model_probs(table, prior)[match(names(fits), table$model), ], probs[1:3, ], ignore_attr = TRUE)
  pair <- with(fits, model_probs(bf_compare(two, three), prior[1:2]))
  expect_equal(pair, model_probs(fits[1:2], prior[1:2]))
  expect_equal(model_probs(table[1:2, ])$post_prob, proportions(table$post_prob[1:2]))
})
