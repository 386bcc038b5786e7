class_data <- withr::with_seed(1, {
  d <- data.frame(
    x = rnorm(60), z = rnorm(60), g = rep(1:3, 20), h = rep(1:2, 30), male = rep(0:1, each = 30),
    f = gl(3, 20, labels = c("low", "mid", "high")), trials = 10
  )
  transform(
    d, y = 1 + 2 * x + rnorm(60), count = rnbinom(60, 5, mu = exp(3 + x / 3)),
    wins = rbinom(60, 10, plogis(x)), hit = rbinom(60, 1, plogis(x)), time = rlnorm(60, 1 + x / 3, 0.3)
  )
})

straight_line <- alist(
  y = y ~ dnorm(mu, sigma), mu = mu <- a + b * x, a = a ~ dnorm(0, 5), b = b ~ dnorm(0, 1),
  sigma = sigma ~ dexp(1)
)

# Fits `straight_line`, with the lines `...` in place of those that it has for the names in `without`.
fit_class <- function(without, ..., workspace = list(), data = class_data, start = NULL) {
  kept <- straight_line[!names(straight_line) %in% strsplit(without, " ")[[1]]]
  lines <- c(unname(kept), eval(substitute(alist(...))))
  arguments <- list(lines, data, posterior = "quadratic", draws = 20, start = start)
  env <- list2env(workspace, parent = globalenv())
  withr::with_seed(1, suppressWarnings(do.call(fit_bayes, arguments, envir = env), classes = "occam_warning"))
}

# The fit's mode is that of a log posterior written in plain R, as an expression in its parameters `p`.
expect_mode <- function(fit, log_posterior, data = class_data) {
  log_posterior <- substitute(log_posterior)
  env <- parent.frame()
  value <- function(p) suppressWarnings(eval(log_posterior, c(list(p = unname(p)), data), env))
  best <- optim(coef(fit) * 1.01, value, method = "BFGS", control = list(fnscale = -1, reltol = 1e-14))
  expect_equal(coef(fit), best$par, tolerance = 1e-3)
}

class_model <- function(..., data = class_data, constraints = NULL) {
  quietly(alist_model(eval(substitute(alist(...))), data, list(), NULL, globalenv(), constraints))
}

# A point within the bounds of a model's sampled parameters, as a matrix of one row.
some_point <- function(model) {
  priors <- model$priors$parameters
  ends <- function(side, otherwise) pmin(pmax(vapply(priors, `[[`, 0, side), -otherwise), otherwise)
  t(stats::setNames(withr::with_seed(1, runif(length(priors), ends("lower", 1), ends("upper", 1))), names(priors)))
}

# The reported quantities there, as numbers, vectors and matrices.
reported_at <- function(model, point) {
  values <- reported_draws(c(model, list(draws = point, derived = derived_draws(model$program, point))))[1, ]
  lapply(split(values, parameter_names(names(values))), function(x) {
    cells <- do.call(rbind, strsplit(sub(".*[[](.*)[]]", "\\1", names(x)), ","))
    if (ncol(cells) == 1) unname(x) else unname(tapply(x, lapply(1:2, function(k) as.integer(cells[, k])), c))
  })
}

log_mvnorm <- function(x, mean, covariance) {
  -(c(determinant(2 * pi * covariance)$modulus) + mahalanobis(x, mean, covariance)) / 2
}

# The log density that a model's factors and blocks of effects give to a point.
log_conditionals <- function(model, point) {
  factors <- lapply(model$priors$factors, function(factor) point_log_lik(factor, point[1, ]))
  blocks <- lapply(model$priors$effects, function(block) {
    size <- length(block$means)
    at <- function(steps) {
      values <- lapply(steps, function(k) if (is.na(k)) 0 else step_values(block$tape, k, block$rows, point))
      matrix(unlist(lapply(values, rep_len, block$rows)), block$rows)
    }
    residuals <- point[block$first - 1 + seq_len(block$rows * size)] - at(block$means)
    if (!is.null(block$df)) {
      return(dt(residuals / at(block$root), at(block$df), log = TRUE) - log(at(block$root)))
    }
    vapply(seq_len(block$rows), function(g) {
      log_mvnorm(residuals[g, ], double(size), tcrossprod(matrix(at(block$root)[g, ], size)))
    }, 0)
  })
  sum(unlist(c(factors, blocks)))
}

# The likelihood by row, and the sum of the conditional priors, are those of plain R in the reported quantities.
expect_densities <- function(model, likelihood, conditionals = 0, data = class_data) {
  point <- some_point(model)
  values <- c(reported_at(model, point), data)
  expect_close(point_log_lik(model$likelihood, point[1, ]), eval(substitute(likelihood), values, parent.frame()))
  expect_close(log_conditionals(model, point), sum(eval(substitute(conditionals), values, parent.frame())))
}

schools <- list(y = c(28, 8, -3, 7, -1, 1, 18, 12), s = c(15, 10, 16, 11, 9, 11, 10, 18), school = 1:8, J = 8)
