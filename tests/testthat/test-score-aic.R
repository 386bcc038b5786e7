test_that("the hominin table holds to every digit", {
  table <- rbind(
    c("99.64057118", "103.6405712", "103.5323915", "117.0164503", "106.0295262"),
    c("94.92498969", "100.9249897", "100.7627201", "169.2077674", "106.6676709"),
    c("94.26552568", "102.2655257", "102.0491663", "246.3960425", "109.7875521"),
    c("91.66948146", "101.6694815", "101.3990322", "5436.025851", "122.4919535"),
    c("87.85016202", "99.85016202", "99.52562291", "54826.34546", "127.7287340")
  )
  scores <- function(degree) {
    fit <- fit_ml(raw_polynomial(degree), hominins)
    all <- list(
      score_deviance(fit), score_aic(fit), score_bic(fit), score_loo(fit),
      score_loo(fit, predictive = "student")
    )
    vapply(all, as.numeric, 0)
  }
  for (degree in 0:4) expect_digits(scores(degree), table[degree + 1, ])
  expect_digits(quietly(scores(5))[1:3], c("68.16383822", "82.16383822", "81.78520926"))
  expect_identical(quietly(scores(5))[4:5], c(Inf, NA))
  expect_identical(quietly(scores(6)), c(-Inf, NA, NA, NA, NA))
  expect_caution(score_aic(raw_polynomial(6), hominins), "saturated")
})

test_that("AICc adds its correction, and is infinite without rows to spare", {
  expect_close(score_aicc(brain ~ mass, hominins)$estimate, 100.9249897 + 2 * 3 * 4 / 3)
  expect_identical(score_aicc(raw_polynomial(4), hominins)$estimate, Inf)
})

test_that("a row of weight 0 counts for nothing", {
  w <- c(0, rep(1, 7))
  for (score in list(
    score_aic(y ~ x, small, weights = w), score_aic(lm(y ~ x, small, weights = w)),
    score_aic(glm(y ~ x, gaussian, small, weights = w))
  )) {
    expect_digits(score$estimate, "35.71062")
    expect_equal(c(score$n, length(score$pointwise)), c(7, 7))
  }
})

test_that("scores print clearly", {
  expect_snapshot({
    score_deviance(brain ~ mass, hominins)
    score_bic(y ~ z, with_value(small, "z", 8, NA))
    score_loo(brain ~ mass, hominins)
    score_loo(am ~ wt, mtcars, binomial)
    score_aic(raw_polynomial(6), hominins)
  })
})
