# The JZS factor of a fit from lm() against its intercept, and the shrinkage of its slopes, by a fine sum over
# log(g) of the formula of Liang et al. (2008).
zellner_by_sum <- function(fit, scale = sqrt(2) / 4) {
  n <- nobs(fit)
  w <- fit$weights %||% rep(1, n)
  y <- fit$model[[1]] - (fit$offset %||% 0)
  unexplained <- deviance(fit) / sum(w * (y - weighted.mean(y, w))^2)
  g <- exp(seq(-45, 110, by = 0.02))
  logs <- (n - fit$rank) / 2 * log1p(n * g) - (n - 1) / 2 * log1p(n * g * unexplained) +
    log(scale / sqrt(2 * pi * g)) - scale^2 / (2 * g)
  mass <- exp(logs - max(logs))
  c(log_bf = max(logs) + log(0.02 * sum(mass)), shrinkage = weighted.mean(n * g / (1 + n * g), mass))
}

normal_covariates <- function(rows, cols, noise = 1) {
  d <- as.data.frame(matrix(rnorm(rows * cols), rows) + rnorm(rows) / 2)
  d$y <- 3 + d$V1 - d$V2 / 2 + rnorm(rows, sd = noise)
  d
}

unbalanced_factors <- function(rows) {
  d <- normal_covariates(rows, 2)
  d$a <- factor(sample(rep_len(c(1, 2, 2), rows)))
  d$b <- factor(sample(rep_len(c(1, 1, 2, 3, 3), rows)))
  d$y <- d$y + (d$a == 1) * d$V1 / 2 + (d$b == 2)
  d
}

expect_within <- function(ours, theirs, bound) {
  expect_identical(length(ours), length(theirs))
  expect_lt(max(abs(ours - theirs) / bound), 1)
}
