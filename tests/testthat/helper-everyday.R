# Slow references for the exact factors and effect sizes, by integrate().

# The log of the integral of exp(log_f), which has one peak, somewhere in `around`.
log_peak_integral <- function(log_f, around, limits = c(-Inf, Inf)) {
  top <- optimize(log_f, around, maximum = TRUE, tol = 1e-12)
  ends <- top$maximum + outer(c(-1, 1), 4^(-10:3))
  ends <- sort(unique(pmin(pmax(c(top$maximum, ends), limits[1]), limits[2])))
  pieces <- mapply(function(from, to) {
    f <- function(x) exp(vapply(x, log_f, 0) - top$objective)
    integrate(f, from, to, rel.tol = 1e-9, abs.tol = 1e-16, stop.on.error = FALSE)$value
  }, ends[-length(ends)], ends[-1])
  top$objective + log(sum(pieces))
}

# Over the effect size and log(1 / sigma), with no g.
reference_t_factor <- function(t, df, information, scale, side) {
  r <- t / sqrt(df + t^2)
  log_likelihood <- function(shift) {
    peak <- (shift * r + sqrt((shift * r)^2 + 4 * (df + 1))) / 2
    log_f <- function(u) (df + 1) * u - (peak * exp(u) - shift * r)^2 / 2
    width <- 1 / sqrt(df + 1 + peak^2)
    u <- seq(-25, 10, by = 0.125) * width
    (df + 1) * log(peak) - shift^2 * df / (df + t^2) / 2 + log_f(0) +
      log(width * sum(exp(log_f(u) - log_f(0))))
  }
  log_f <- function(x) {
    log_likelihood(side * exp(x) * sqrt(information)) + dcauchy(exp(x), 0, scale, log = TRUE) + x
  }
  log(2) + log_peak_integral(log_f, c(-20, 10), c(-60, 12)) - log_likelihood(0)
}

# From Fisher's integral for the density of r, for positive correlations.
reference_correlation_factor <- function(r, n, scale) {
  log_fisher <- function(c) {
    width <- sqrt((1 - c) / n)
    f <- function(w) exp(-(n - 1) * log1p(2 * sinh(w * width / 2)^2 / (1 - c)))
    log(width * integrate(f, 0, Inf, rel.tol = 1e-10)$value) - (n - 1) * log1p(-c)
  }
  log_f <- function(z) -(n - 1 + 2 / scale) * log(cosh(z)) + log_fisher(tanh(z) * r)
  log(2) + log_peak_integral(log_f, c(0, 12), c(0, 40)) - log_fisher(0) - lbeta(1 / scale, 0.5)
}

# `n` pairs whose correlation is `r`.
correlated_pairs <- function(r, n) {
  q <- qr.Q(qr(cbind(1, rnorm(n), rnorm(n))))
  data.frame(a = q[, 2], b = r * q[, 2] + sqrt(1 - r^2) * q[, 3])
}

peer_log_factor <- function(code) {
  suppressMessages(code)@bayesFactor$bf
}

analysis_of <- function(result) {
  attr(result, "about")$analysis
}
