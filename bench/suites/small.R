# Jobs that have no peer package, beside plain R.

table_heading("The rest, beside plain R")
# A random walk from the mode needs about 20,000 steps for as many effective draws.
walk <- function(log_posterior, start) {
  mode <- optim(start, log_posterior, method = "BFGS", hessian = TRUE, control = list(fnscale = -1))
  steps <- matrix(rnorm(20000 * length(start)), 20000) %*% chol(solve(-mode$hessian)) * 1.3
  at <- mode$par
  height <- mode$value
  for (i in 1:20000) {
    proposed <- log_posterior(at + steps[i, ])
    if (log(runif(1)) < proposed - height) {
      at <- at + steps[i, ]
      height <- proposed
    }
    steps[i, ] <- at
  }
  colMeans(steps)
}
for (rows in c(50, 5000)) {
  d <- transform(data.frame(x = runif(rows, 0, 4)), y = rnorm(rows, 3 * exp(-x), 0.3))
  lines <- alist(y ~ dnorm(a * exp(-b * x), s), c(a, b) ~ dnorm(0, 5), s ~ dexp(1))
  log_posterior <- function(p) {
    if (p[3] <= 0) {
      -Inf
    } else {
      sum(dnorm(d$y, p[1] * exp(-p[2] * d$x), p[3], TRUE), dnorm(p[1:2], 0, 5, TRUE)) - p[3]
    }
  }
  race_fastest(
    paste("Nonlinear `alist()`,", rows, "rows"), function() colMeans(as.matrix(fit_bayes(lines, d))),
    list("`optim()`, random walk" = function() walk(log_posterior, c(3, 1, 0.3))), 0.02
  )
}

p <- proportions(matrix(runif(1e6), 1e5), 1)
outcome <- sample(10, 1e5, TRUE)
f <- rf(1e5, 2, 57)
bare <- function(job, ours, formula, tolerance = 1e-6) {
  race_fastest(job, ours, list("the bare formula" = formula), tolerance)
}
bare("`shannon_entropy()`, 1e5 x 10", function() shannon_entropy(p), function() -rowSums(p * log2(p)))
bare("`kl_divergence()`, 1e5 x 10", function() kl_divergence(p, rep(0.1, 10)), function() {
  rowSums(p * log2(p / 0.1))
})
bare("`score_forecast()`, 1e5 x 10", function() score_forecast(p, outcome)$brier, function() {
  mean(rowSums((p - diag(10)[outcome, ])^2))
})
bare("`bf_from_f()`, 1e5 values", function() bf_from_f(f, 2, 57, 60)[c("bf10", "p")], function() {
  data.frame(sqrt((1 + f * 2 / 57)^60 / 60^2), pf(f, 2, 57, lower.tail = FALSE))
})
race_fastest(
  "`simulate_p_values()`",
  function() mean(simulate_p_values(effect = 0)$p),
  list(
    "a loop over `t.test()`" = function() {
      mean(replicate(10000, t.test(rnorm(20), rnorm(20), var.equal = TRUE)$p.value))
    }
  ),
  0.05
)
race_fastest(
  "`simulate_stopping()`",
  function() simulate_stopping()$for_h1[20],
  list(
    "a loop over studies" = function() {
      mean(replicate(10000, any(cumsum(rnorm(200))[1:20 * 10]^2 > 38.41 * 1:20)))
    }
  ),
  0.15
)

bare(
  "`cross_entropy()`, 1e5 x 10", function() cross_entropy(rep(0.1, 10), p),
  function() -rowSums(0.1 * log2(p))
)
race("`shannon_entropy()` of a density", function() shannon_entropy(dnorm), "`integrate()`", function() {
  integrate(function(x) -dnorm(x) * dnorm(x, log = TRUE) / log(2), -Inf, Inf)$value
})
bare("`kl_curve()`", function() kl_curve(c(0.3, 0.7))["divergence"], function() {
  q <- seq(0.005, 0.995, 0.005)
  data.frame(q, divergence = 0.3 * log2(0.3 / q) + 0.7 * log2(0.7 / (1 - q)))[2]
})
as_table <- function(bf10) data.frame(bf10, bf01 = 1 / bf10, p_h1 = bf10 / (1 + bf10))$bf10
bare(
  "`bf_from_t()`, one value", function() bf_from_t(2, 71, 73)$bf10,
  function() as_table(sqrt((1 + 4 / 71)^73 / 73))
)
bare(
  "`bf_from_ss()`, one value", function() bf_from_ss(54, 21, 1, 3, 12)$bf10,
  function() as_table((54 / 21)^6 / 12)
)
bare("`bf_from_bic()`, one value", function() bf_from_bic(50, 44)$bf10, function() as_table(exp(3)))
effects <- bf_anova(breaks ~ wool * tension, warpbreaks)
table_row(
  "`show_steps()` of three effects",
  format_seconds(median_seconds(function() format(show_steps(effects)))), "none", "", "", ""
)
