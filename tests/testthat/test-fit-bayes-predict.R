test_that("under the reference prior, intervals are those of predict.lm()", {
  withr::local_seed(1)
  d <- transform(small, w = z + 1)
  new <- data.frame(x = c(0, NA, 12), w = c(1, 1, 4))
  fit <- fit_bayes(y ~ x, d, priors = "reference", weights = w, draws = 2e5)
  for (interval in c("confidence", "prediction")) {
    expected <- predict(lm(y ~ x, d, weights = w), new, interval = interval, level = 0.89, weights = ~w)
    expect_equal(predict(fit, new, interval = interval), expected, tolerance = 0.01)
  }
})

test_that("an alist() model predicts with its fitted levels and summaries", {
  withr::local_seed(1)
  lines <- alist(
    breaks ~ dlnorm(mu, s),
    mu <- a[tension] + b * centred,
    centred <- (wool == "B") - mean(wool == "B"),
    a[tension] ~ dnorm(3, 1),
    b ~ dnorm(0, 1),
    s ~ dexp(1)
  )
  fit <- fit_bayes(lines, warpbreaks)
  draws <- as.data.frame(fit)
  new <- list(tension = c("H", "L"), wool = c("B", "B"))
  mu <- cbind(draws$`a[3]`, draws$`a[1]`) + draws$b / 2
  expect_close(predict(fit, new, "mu", summary = FALSE), mu)
  expect_close(predict(fit, new), colMeans(exp(mu + draws$s^2 / 2)))
  expect_close(rowMeans(log(simulate(fit, 4000, newdata = new))), colMeans(mu), 0.01)
  expect_refusal(predict(fit, list(tension = "X", wool = "A")), "new_level")
  expect_refusal(predict(fit, list(wool = "A")), "unknown_name", "tension")
})

test_that("simulated counts have the model's mean, and many rows are predicted in parts", {
  withr::local_seed(1)
  fit <- fit_bayes(cbind(ncases, ncontrols) ~ alcgp, esoph, binomial)
  expect_close(rowMeans(simulate(fit, 4000, newdata = esoph[60:63, ])), predict(fit)[60:63], 0.1)
  many <- esoph[rep(1:88, 15), ]
  expect_close(predict(fit, many), rep(fitted(fit), 15))
})
