test_that("random posteriors, with peaks, spikes, ridges and kinks, match a grid", {
  for (kind in names(random_posteriors)) {
    for (seed in 1:5) {
      withr::local_seed(seed)
      case <- random_posteriors[[kind]]()
      fit <- quietly(fit_bayes(case$lines, case$data))
      expect_true(fit$converged, label = paste(kind, seed))
      expect_lt(grid_gap(fit, case), 0.04, label = paste(kind, seed))
    }
  }
})

test_that("the no-U-turn sampler gives each peak its mass too", {
  for (kind in c("clusters", "wave", "product")) {
    withr::local_seed(1)
    case <- random_posteriors[[kind]]()
    fit <- quietly(fit_bayes(case$lines, case$data))
    expect_gt(nrow(fit$peaks), 1)
    expect_lt(grid_gap(with_sampler(fit, "nuts", 4000), case), 0.05, label = kind)
  }
})

test_that("two clusters under heavy tails have both their peaks, and the scores that follow", {
  withr::local_seed(1)
  fit <- expect_caution(fit_bayes(heavy_tailed, two_clusters, draws = 40000), "modes", "which hold 51%")
  expect_close(mean(as.matrix(fit) > 3), 0.489, 0.02)
  expect_close(c(score_waic(fit)$estimate, score_loo(fit)$estimate), c(125.4, 72.3), 0.003)
})

test_that("a spike keeps its share on every seed", {
  shares <- vapply(1:10, function(seed) {
    withr::local_seed(seed)
    mean(as.matrix(quietly(fit_bayes(alist(4.5 ~ dnorm(m, 1), m ~ dcauchy(0, 0.01))))) < 0.5)
  }, 0)
  expect_lt(max(abs(shares - 0.079)), 0.016)
})

test_that("a frequency is found among hundreds, whatever the seed", {
  lines <- alist(y ~ dnorm(a * sin(w * x), s), w ~ dunif(0, 10), a ~ dnorm(0, 5), s ~ dexp(1))
  for (span in c(10, 100, 1000)) {
    withr::local_seed(span)
    d <- data.frame(x = runif(40, 0, span))
    w <- runif(1, 0, 10)
    d$y <- 2 * sin(w * d$x) + rnorm(40, 0, 0.5)
    modes <- replicate(2, coef(quietly(fit_bayes(lines, d))))
    expect_lt(abs(modes["w", 1] - w), 0.5 / span)
    expect_identical(modes[, 1], modes[, 2])
  }
})

test_that("a prior that contradicts the data gives a linear model two peaks", {
  withr::local_seed(1)
  d <- data.frame(y = 8.3 + seq(-0.45, 0.45, 0.1))
  lines <- alist(y ~ dnorm(m, s), m ~ dnorm(0, 1), s ~ dcauchy(0, 1))
  fit <- expect_caution(fit_bayes(lines, d, draws = 20000), "modes")
  s <- exp(seq(-4, 5, 0.001))
  mass <- s^-8 * exp(-9 * var(d$y) / (2 * s^2)) * dnorm(8.3, 0, sqrt(1 + s^2 / 10)) * dcauchy(s)
  expect_identical(fit$sampler, "direct")
  expect_close(mean(as.matrix(fit)[, "s"] < 1), sum(mass[s < 1]) / sum(mass), 0.05)
})

test_that("two periods of the sunspots are found, in both orders", {
  withr::local_seed(1)
  d <- data.frame(y = as.vector(scale(sqrt(sunspot.year))), t = 2 * pi * (1:289 - 144.5))
  lines <- alist(
    y ~ dnorm(a + b * sin(t / p) + c * cos(t / p) + e * sin(t / q) + f * cos(t / q), s),
    c(a, b, c, e, f) ~ dnorm(0, 1), c(p, q) ~ dunif(2, 30), s ~ dexp(1)
  )
  fit <- expect_caution(fit_bayes(lines, d), "modes", "2 peaks")
  # The best pair on a grid of periods.
  periods <- subset(expand.grid(p = seq(9, 12, 0.05), q = seq(9, 12, 0.05)), p < q)
  squares <- apply(periods, 1, function(pair) {
    sum(.lm.fit(cbind(1, sin(outer(d$t, pair, "/")), cos(outer(d$t, pair, "/"))), d$y)$residuals^2)
  })
  expect_close(sort(coef(fit)[c("p", "q")]), unlist(periods[which.min(squares), ]), 0.005)
  expect_close(mean(as.matrix(fit)[, "p"] < as.matrix(fit)[, "q"]), 0.5, 0.08)
})

test_that("three terms that can change places do so equally often", {
  withr::local_seed(1)
  x <- seq(0, 30, 0.5)
  y <- 5 * dnorm(x, 5) - 8 * dnorm(x, 15) + 11 * dnorm(x, 24) + rnorm(61, 0, 0.2)
  lines <- alist(
    y ~ dnorm(a * dnorm(x, k, 1) + b * dnorm(x, l, 1) + c * dnorm(x, m, 1), 0.2),
    c(a, b, c) ~ dnorm(0, 10), c(k, l, m) ~ dunif(0, 30)
  )
  draws <- as.matrix(expect_caution(fit_bayes(lines, data.frame(x, y)), "modes", "6 peaks"))
  orders <- apply(draws[, c("k", "l", "m")], 1, function(places) toString(order(places)))
  expect_close(as.vector(table(orders)) / 4000, rep(1 / 6, 6), 0.1)
})
