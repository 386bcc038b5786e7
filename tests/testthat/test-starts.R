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
  fit <- expect_caution(fit_bayes(heavy_tailed, two_clusters, draws = 40000), "modes", "2 peaks, with about 51%")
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
