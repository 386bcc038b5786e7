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
