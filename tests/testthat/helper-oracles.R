# Slow, plain references that share no code with the package.

# glm() stops on a small change in deviance, long before its estimates have eight digits.
converged_glm <- function(x, y, family, weights = NULL, offset = NULL) {
  start <- lm.fit(x, rep(family$linkfun(mean(y)), length(y)))$coefficients
  for (restart in 1:100) {
    fit <- suppressWarnings(glm.fit(x, y, weights, start, offset = offset, family = family))
    if (max(abs(fit$coefficients - start)) < 1e-13) break
    start <- fit$coefficients
  }
  fit
}

# `w` is a precision for the Gaussian, the trials for the binomial, and otherwise copies.
reference_deviance <- function(y, mu, w, family, dispersion) {
  -2 * switch(family$family,
    gaussian = dnorm(y, mu, sqrt(dispersion / w), log = TRUE),
    binomial = dbinom(round(y * w), w, mu, log = TRUE),
    poisson = w * dpois(y, mu, log = TRUE),
    Gamma = w * dgamma(y, 1 / dispersion, scale = mu * dispersion, log = TRUE)
  )
}

# The deviance and squared error of the rows `test`, under a fit to the others.
held_out_by_refit <- function(test, x, y, family, w, offset) {
  fit <- converged_glm(x[-test, , drop = FALSE], y[-test], family, w[-test], offset[-test])
  mu <- family$linkinv(drop(x[test, , drop = FALSE] %*% fit$coefficients) + offset[test])
  dispersion <- fit$deviance / if (family$family == "gaussian") length(w[-test]) else sum(w[-test])
  cbind(
    deviance = reference_deviance(y[test], mu, w[test], family, dispersion),
    squared_error = w[test] * (y[test] - mu)^2
  )
}

loo_by_refits <- function(formula, data, family = gaussian(), w = rep(1, nrow(data)),
                          offset = double(nrow(data)), rows = seq_len(nrow(data))) {
  x <- model.matrix(formula, data)
  y <- model.response(model.frame(formula, data))
  as.data.frame(do.call(rbind, lapply(rows, held_out_by_refit, x, y, family, w, offset)))
}

# Ridge as least squares on rows with the penalty stacked below them.
ridge_by_stacking <- function(x, y, lambda, scales, w = rep(1, length(y))) {
  drop(qr.coef(
    qr(rbind(sqrt(w) * x, diag(sqrt(lambda) * scales, ncol(x))), tol = 0),
    c(sqrt(w) * y, 0 * scales)
  ))
}

column_scales <- function(x, w = rep(1, nrow(x))) {
  c(0, sqrt(diag(cov.wt(x[, -1, drop = FALSE], w / sum(w), method = "ML")$cov)))
}

ridge_held_out <- function(test, x, y, lambda, scales, w = rep(1, length(y))) {
  errors <- drop(y - x %*% ridge_by_stacking(x[-test, ], y[-test], lambda, scales, w[-test]))
  -2 * dnorm(errors[test], 0, sqrt(mean((w * errors^2)[-test]) / w[test]), log = TRUE)
}

ridge_loo_by_refits <- function(x, y, lambda, scales, w = rep(1, length(y))) {
  vapply(seq_along(y), ridge_held_out, 0, x, y, lambda, scales, w)
}
