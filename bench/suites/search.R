for (peer in c("glmnet", "BMS")) {
  if (!nzchar(system.file(package = peer))) stop("These benchmarks need the ", peer, " package.")
}

race_ridge <- function(job, data, targets = c(NA, NA), lambdas = 10^seq(-2, 5, length.out = 100)) {
  x <- as.matrix(data[names(data) != "y"])
  # Each picks lambda by its own rule, so their errors agree only roughly.
  error <- function(means) sqrt(mean((data$y - means)^2))
  ours <- function() sigma(fit <- fit_ridge(y ~ ., data, lambdas)) * sqrt(df.residual(fit) / nrow(x))
  by_folds <- function() error(predict(glmnet::cv.glmnet(x, data$y, alpha = 0), x, s = "lambda.min"))
  by_gcv <- function() {
    fit <- MASS::lm.ridge(y ~ ., data, lambda = lambdas)
    error(cbind(1, x) %*% coef(fit)[which.min(fit$GCV), ])
  }
  race(job, ours, "`glmnet::cv.glmnet()`", by_folds, targets[1], if (ncol(x) > nrow(x)) Inf else 0.02)
  race(
    "The same",
    ours,
    "`MASS::lm.ridge()`, GCV only",
    by_gcv,
    targets[2],
    if (ncol(x) > nrow(x)) Inf else 0.02
  )
}

race_folds <- function(job, data, family, target = NA) {
  fit <- do.call(glm, list(y ~ ., family, data))
  race(
    job, function() score_kfold(y ~ ., 10, data, family)$mse,
    "`boot::cv.glm()`", function() boot::cv.glm(data, fit, K = 10)$delta[1], target, 0.05
  )
}

table_heading("Ridge, k-fold and subsets")
race_ridge("Ridge, 100 lambdas by exact LOO, 1e5 x 20", regression_data(1e5, 20), c(15, 3))
race_ridge("Ridge, 2,000 x 200", regression_data(2000, 200))
race_ridge("Ridge, 100 x 2,000", regression_data(100, 2000))
race_folds("10-fold Gaussian, 1e5 x 20", regression_data(1e5, 20), gaussian(), 100)
race_folds("10-fold logistic, 1e5 x 20", regression_data(1e5, 20, "binomial"), binomial(), 20)
race_folds(
  "10-fold Poisson, 500 rows, 20 levels",
  transform(regression_data(500, 3, "poisson"), f = gl(20, 25)),
  poisson()
)

d <- regression_data(1000, 16)
enumerate <- function() {
  fit <- BMS::bms(d[c(17, 1:16)], mcmc = "enumerate", g = "UIP", mprior = "uniform", user.int = FALSE)
  coef(fit, order.by.pip = FALSE)[, "PIP"]
}
ours <- function() compare_subsets(y ~ ., d)$inclusion$prob
race("All 65,536 subsets of 16 terms, 1,000 rows", ours, "`BMS::bms()`", enumerate, 200, 0.05)
