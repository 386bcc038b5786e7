# Random posteriors of one or two parameters. Each has its `lines` and `data`, the `axes` of a grid, and its
# `log_density` on that grid.

over_rows <- function(y, f) Reduce(`+`, lapply(seq_along(y), f))

# Fine near 0, and coarse far from it.
spike_axis <- function(width, limit, points) {
  width * sinh(seq(-1, 1, length.out = points) * asinh(limit / width))
}

random_posteriors <- list(
  clusters = function() {
    y <- rep(rnorm(sample(2:4, 1), 0, 8), each = sample(3, 1))
    y <- y + rnorm(length(y), 0, 0.2) + sample(c(0, 5000), 1)
    list(
      lines = alist(y ~ dstudent(2, m, 0.5), m ~ dnorm(0, 1e4)), data = list(y = y),
      axes = list(m = mean(y) + seq(-80, 80, 0.01)),
      log_density = function(m) -m^2 / 2e8 + over_rows(y, function(i) dt((y[i] - m) / 0.5, 2, log = TRUE))
    )
  },
  spike = function() {
    s <- 10^runif(1, -5, -1)
    y <- sqrt(-2 * log(s)) + runif(1, 0, 2)
    list(
      lines = alist(y ~ dnorm(m, 1), m ~ dcauchy(0, s)), data = list(y = y, s = s),
      axes = list(m = spike_axis(s, 15, 10000)),
      log_density = function(m) dcauchy(m, 0, s, TRUE) + dnorm(y, m, 1, TRUE)
    )
  },
  wave = function() {
    x <- runif(sample(3:12, 1), 0, sample(c(5, 30), 1))
    y <- sin(runif(1, 0, 10) * x) + rnorm(length(x), 0, 0.5)
    list(
      lines = alist(y ~ dnorm(sin(w * x), 0.5), w ~ dunif(0, 10)), data = list(x = x, y = y),
      axes = list(w = seq(0, 10, 5e-4)),
      log_density = function(w) over_rows(y, function(i) dnorm(y[i], sin(w * x[i]), 0.5, TRUE))
    )
  },
  product = function() {
    y <- rnorm(sample(c(2, 10), 1), rnorm(1, 0, 2))
    list(
      lines = alist(y ~ dnorm(a * b, 1), a ~ dnorm(0.5, 2), b ~ dnorm(0, 2)), data = list(y = y),
      axes = list(a = seq(-9, 9, 0.03), b = seq(-9, 9, 0.03)),
      log_density = function(a, b) -((a - 0.5)^2 + b^2) / 8 - length(y) * (mean(y) - a * b)^2 / 2
    )
  },
  ring = function() {
    y <- runif(1, 1, 9)
    list(
      lines = alist(y ~ dnorm(a^2 + b^2, 1), a ~ dnorm(0.5, 3), b ~ dnorm(0, 3)), data = list(y = y),
      axes = list(a = seq(-5, 5, 0.02), b = seq(-5, 5, 0.02)),
      log_density = function(a, b) -((a - 0.5)^2 + b^2) / 18 - (y - a^2 - b^2)^2 / 2
    )
  },
  plateau = function() {
    x <- BOD$Time
    y <- 19 * (1 - exp(-rlnorm(1, -0.6) * x)) + rnorm(6, 0, 2.5)
    list(
      lines = alist(y ~ dnorm(a * (1 - exp(-k * x)), 2.5), a ~ dunif(0, 200), k ~ dunif(0, 20)),
      data = list(x = x, y = y),
      axes = list(a = exp(seq(1, log(200), length.out = 400)), k = exp(seq(-8, log(20), length.out = 500))),
      log_density = function(a, k) over_rows(y, function(i) -(y[i] - a * (1 - exp(-k * x[i])))^2 / 12.5)
    )
  },
  kink = function() {
    x <- runif(15, 0, 10)
    y <- runif(1) * abs(x - runif(1, 0, 10)) + rnorm(15)
    list(
      lines = alist(y ~ dnorm(b * abs(x - knot), 1), knot ~ dunif(0, 10), b ~ dnorm(0, 1)),
      data = list(x = x, y = y), axes = list(knot = seq(0, 10, 0.025), b = seq(-3, 3, 0.01)),
      log_density = function(knot, b) -b^2 / 2 - over_rows(y, function(i) (y[i] - b * abs(x[i] - knot))^2 / 2)
    )
  },
  conflict = function() {
    y <- rnorm(10, rnorm(1, 8, 0.5), 0.3)
    list(
      lines = alist(y ~ dnorm(m, s), m ~ dnorm(0, 1), s ~ dcauchy(0, 1)), data = list(y = y),
      axes = list(m = seq(-6, 12, 0.02), s = exp(seq(-4, 5, length.out = 300))),
      log_density = function(m, s) {
        -m^2 / 2 - log1p(s^2) - 10 * log(s) - (9 * var(y) + 10 * (m - mean(y))^2) / (2 * s^2)
      }
    )
  }
)

# The largest gap between a marginal distribution function of the draws and that of the grid.
grid_gap <- function(fit, case) {
  axes <- case$axes
  log_density <- do.call(case$log_density, expand.grid(axes))
  widths <- lapply(axes, function(x) diff(c(x[1], x[-1] - diff(x) / 2, x[length(x)])))
  mass <- exp(log_density - max(log_density)) * c(Reduce(outer, widths))
  mass <- matrix(mass / sum(mass), length(axes[[1]]))
  margins <- list(rowSums(mass), colSums(mass))
  max(vapply(seq_along(axes), function(j) {
    values <- as.matrix(fit)[, match(names(axes)[j], names(coef(fit)))]
    max(abs(ecdf(values)(axes[[j]]) - cumsum(margins[[j]]) + margins[[j]] / 2))
  }, 0))
}

two_clusters <- list(y = c(-0.2, 0, 0.2, 5.8, 6, 6.2))
heavy_tailed <- alist(y ~ dstudent(2, m, 0.5), m ~ dnorm(0, 20))
oxygen_demand <- alist(
  demand ~ dnorm(mu, s), mu <- A * (1 - exp(-k * Time)), A ~ dnorm(20, 20), k ~ dexp(1), s ~ dexp(0.2)
)
