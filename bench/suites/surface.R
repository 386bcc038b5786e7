# Shapes that nothing was tuned to, each beside the fastest of its peers that are installed.

has <- function(package) nzchar(system.file(package = package))

# `peers` is a named list of functions.
race_fastest <- function(job, ours, peers, tolerance = 1e-6) {
  peers <- Filter(is.function, peers)
  fastest <- if (length(peers) > 1L) which.min(vapply(peers, median_seconds, 0, budget = 0.1)) else 1L
  race(job, ours, names(peers)[fastest], peers[[fastest]], 2, tolerance)
}

race_fit <- function(job, formula, data, family = gaussian(), weighted = FALSE) {
  data$w <- if (weighted) rep_len(1:3, nrow(data))
  formula <- if (weighted) update(terms(formula, data = data[names(data) != "w"]), . ~ .) else formula
  arguments <- c(list(formula, data = data), if (weighted) list(weights = quote(w)))
  by_fastglm <- function() {
    frame <- model.frame(formula, data)
    fastglm::fastglm(
      model.matrix(formula, frame),
      frame[[1]],
      family,
      weights = data$w,
      method = 2
    )$coefficients
  }
  race_fastest(
    job,
    function() coef(do.call(fit_ml, c(arguments, list(family = family)))),
    list(
      "`lm()`" = if (family$family == "gaussian") function() coef(do.call(lm, arguments)),
      "`glm()`" = if (family$family != "gaussian") {
        function() coef(do.call(glm, c(arguments, list(family = family))))
      },
      "`fastglm()`" = if (has("fastglm")) by_fastglm
    ),
    1e-5
  )
}

table_heading("Fits of other shapes")
for (shape in list(
  c(10, 2),
  c(1e3, 2),
  c(1e3, 50),
  c(1e3, 500),
  c(1e5, 2),
  c(1e5, 50),
  c(2e4, 500),
  c(1e7, 2)
)) {
  size <- paste(format(shape, big.mark = ",", scientific = FALSE, trim = TRUE), collapse = " x ")
  race_fit(paste("Gaussian,", size), y ~ ., regression_data(shape[1], shape[2]))
  if (shape[1] > 10 * shape[2]) {
    race_fit(
      paste("Logistic,", size),
      y ~ .,
      regression_data(shape[1], shape[2], "binomial"),
      binomial()
    )
  }
}
d <- transform(
  regression_data(2e4, 3, "poisson"),
  f = factor(sample(200, 2e4, TRUE)),
  g = gl(8, 1, 2e4)
)
race_fit("Poisson, 200 levels, 20,000 rows", y ~ f + x1, d, poisson())
race_fit("Poisson, interactions, weights", y ~ g * (x1 + x2 + x3), d, poisson(), TRUE)
race_fit("Poisson, splines", y ~ splines::ns(x1, 6) + x2, d, poisson())
race_fit(
  "Poisson, missing values",
  y ~ g + x1 + x2,
  transform(d, x1 = replace(x1, 1:2000 * 10, NA)),
  poisson()
)

table_heading("Scores and comparisons of other shapes")
d <- regression_data(1e4, 10, "binomial")
gaussian_fit <- lm(y ~ ., d)
logistic_fit <- glm(y ~ ., binomial, d)
by_cv <- function(fit, ...) if (has("cv")) function() suppressMessages(cv::cv(fit, ...))[["CV crit"]]
race_fastest("LOO of an `lm`, 10,000 x 10", function() score_loo(gaussian_fit)$mse, list(
  "`hatvalues()`" = function() mean((resid(gaussian_fit) / (1 - hatvalues(gaussian_fit)))^2),
  "`cv::cv()`" = by_cv(gaussian_fit, k = "loo")
))
race_fastest("10-fold of a `glm`, 10,000 x 10", function() score_kfold(logistic_fit)$mse, list(
  "`boot::cv.glm()`" = function() boot::cv.glm(d, logistic_fit, K = 10)$delta[1],
  "`cv::cv()`" = by_cv(logistic_fit, k = 10)
), 0.01)
race_fastest("AIC of a finished `lm`", function() score_aic(gaussian_fit)$estimate, list(
  "`AIC()`" = function() AIC(gaussian_fit)
))
race_fastest(
  "Deviance of 10,000 new rows",
  function() score_deviance(logistic_fit, d)$estimate,
  list(
    "`predict()`, `dbinom()`" = function() {
      -2 * sum(dbinom(d$y, 1, predict(logistic_fit, d, "response"), TRUE))
    }
  )
)
own_fit <- fit_ml(y ~ ., d)
race_fastest(
  "Intervals for 10,000 new rows",
  function() predict(own_fit, d, interval = "prediction"),
  list(
    "`predict.lm()`" = function() predict(gaussian_fit, d, interval = "prediction")
  )
)
small <- regression_data(1000, 10)
formulas <- replicate(100, reformulate(sample(names(small)[1:10], 5), "y"))
race_fastest("100 formulas, 1,000 rows", function() compare_fits(formulas, data = small)$aic, list(
  "`lm()`, `AIC()`, `BIC()`" = function() {
    scores <- vapply(lapply(formulas, lm, small), function(fit) c(AIC(fit), BIC(fit)), c(0, 0))
    sort(scores[1, ])
  }
))
race_fastest("Bayes factor of two formulas", function() bf_compare(y ~ x1, y ~ ., small)$log_bf10, list(
  "`lm()`, `BIC()`" = function() (BIC(lm(y ~ x1, small)) - BIC(lm(y ~ ., small))) / 2
))
if (has("BAS")) {
  d <- regression_data(300, 18)
  race_fastest(
    "Subsets of 18 terms, 300 rows",
    function() compare_subsets(y ~ ., d)$inclusion$prob,
    list(
      "`BAS::bas.lm()`" = function() {
        BAS::bas.lm(
          y ~ .,
          d,
          prior = "BIC",
          modelprior = BAS::uniform(),
          method = "deterministic",
          n.models = 2^18
        )$probne0[-1]
      }
    )
  )
  d <- regression_data(500, 10, "binomial")
  race_fastest(
    "Logistic subsets of 10 terms",
    function() compare_subsets(y ~ ., d, binomial)$inclusion$prob,
    list(
      "`BAS::bas.glm()`" = function() {
        BAS::bas.glm(
          y ~ .,
          binomial(),
          d,
          betaprior = BAS::bic.prior(500),
          modelprior = BAS::uniform(),
          method = "deterministic"
        )$probne0[-1]
      }
    ),
    1e-3
  )
}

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
    paste("Nonlinear `alist()`,", rows, "rows"),
    function() colMeans(as.matrix(fit_bayes(lines, d))),
    list(
      "`optim()`, random walk" = function() walk(log_posterior, c(3, 1, 0.3))
    ),
    0.02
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
