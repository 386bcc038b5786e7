allow_partial_matching(environment())

bars <- function(fit, ...) plot(fit, "predictive", ...)$data

test_that("a continuous response is a density among those of its simulations", {
  withr::local_seed(1)
  d <- data.frame(y = rnorm(500, 10, 2))
  curves <- bars(fit_bayes(y ~ 1, d), draws = 40)
  observed <- curves[curves$kind == "Observed", ]
  expect_close(observed$y, vapply(observed$x, function(x) mean(dnorm(x, d$y, bw.nrd0(d$y))), 0), 0.01)
  simulated <- matrix(curves$y[curves$kind == "Simulated"], ncol = 40)
  expect_close(rowMeans(simulated), dnorm(observed$x, mean(d$y), sqrt(var(d$y) + bw.nrd0(d$y)^2)), 0.05)
})

test_that("counts have the frequencies of the conjugate predictive distribution", {
  withr::local_seed(1)
  d <- data.frame(y = rpois(200, 3))
  found <- bars(fit_bayes(alist(y ~ dpois(lambda), lambda ~ dgamma(2, 1)), d), draws = 2000)
  expect_close(found$observed, tabulate(d$y + 1, nrow(found)))
  expect_close(found$mean[1:7], 200 * dnbinom(0:6, 2 + sum(d$y), 201 / 202), 0.01)
  expect_close(sum(found$mean), 200)
})

test_that("wide counts are binned, and a prior's tail is one bar", {
  withr::local_seed(1)
  found <- bars(fit_bayes(breaks ~ tension, warpbreaks, poisson, posterior = "prior"))
  expect_lte(nrow(found), 32)
  expect_identical(found$observed[found$value == "25-29"], sum(warpbreaks$breaks %in% 25:29))
  expect_match(paste(found$value[nrow(found)]), "[+]$")
  expect_close(sum(found$mean), 54)
})

test_that("binary outcomes keep their labels, and weights count as copies or trials", {
  withr::local_seed(1)
  d <- data.frame(y = factor(c("no", "yes")), n = c(30, 10))
  found <- bars(fit_bayes(y ~ 1, d, binomial, weights = n), draws = 2000)
  expect_identical(paste(found$value, found$observed), c("no 30", "yes 10"))
  # Half of the variance is the posterior's, and half that of 40 new outcomes.
  expect_close(found$sd, rep(sqrt(2 * 40 * 0.25 * 0.75), 2), 0.1)
  counts <- data.frame(wins = c(1, 3, 3), trials = c(4, 5, 9))
  fits <- list(
    fit_bayes(cbind(wins, trials - wins) ~ 1, counts, binomial),
    fit_bayes(wins / trials ~ 1, counts, binomial, weights = trials),
    fit_bayes(alist(wins ~ dbinom(trials, p), p ~ dbeta(1, 1)), counts)
  )
  for (fit in fits) expect_identical(bars(fit)$observed[1:4], c(0L, 1L, 0L, 2L))
  many <- plot(fit_bayes(wins ~ 1, counts, poisson, weights = trials * 1e4), "predictive", draws = 2)
  expect_close(many$data$observed[c(2, 4)], 1e4 * c(4, 14) / 18, 0.03)
  expect_match(many$labels$caption, "10,000\\srandom\\srows")
})

test_that("a prior whose simulations overflow leaves the data readable", {
  withr::local_seed(1)
  lines <- alist(dist ~ dlnorm(mu, 1), mu <- a + b * speed, c(a, b) ~ dnorm(0, 100))
  curves <- bars(fit_bayes(lines, cars, posterior = "prior"))
  expect_true(all(is.finite(curves$y)))
  expect_lt(max(curves$x), 10 * max(cars$dist))
})

test_that("an ordered response has a bar for each category, and any of several outcomes can be shown", {
  withr::local_seed(1)
  d <- data.frame(rating = ordered(rep(1:3, c(50, 100, 250)), labels = c("poor", "fair", "good")), x = 0:1)
  lines <- alist(rating ~ dordlogit(b * x, cuts), b ~ dnorm(0, 1), cuts ~ dnorm(0, 3))
  found <- bars(fit_bayes(lines, d, draws = 1000))
  expect_identical(paste(found$value, found$observed), c("poor 50", "fair 100", "good 250"))
  expect_close(found$mean, found$observed, 0.02)
  lines <- alist(mpg ~ dnorm(a, 6), carb ~ dpois(lambda), a ~ dnorm(20, 9), lambda ~ dexp(1))
  both <- quietly(fit_bayes(lines, mtcars, draws = 1000))
  expect_identical(plot(both, "predictive")$labels$x, "mpg")
  expect_identical(bars(both, outcome = "carb")$observed[2:9], tabulate(mtcars$carb))
})
