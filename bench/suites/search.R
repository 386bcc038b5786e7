for (peer in c("glmnet", "BMS")) {
  if (!has(peer)) stop("These benchmarks need the ", peer, " package.")
}

# On glmnet's own grid, which it scales by the rows and by the response's spread.
race_ridge <- function(job, data, targets = c(2, 2)) {
  x <- as.matrix(data[names(data) != "y"])
  grid <- glmnet::glmnet(x, data$y, alpha = 0)$lambda
  lambdas <- rev(grid) * nrow(x) / sqrt(mean((data$y - mean(data$y))^2))
  ours <- function() fit_ridge(y ~ ., data, lambdas)$path$coefficients[1, ]
  by_folds <- function() as.vector(coef(glmnet::cv.glmnet(x, data$y, alpha = 0), s = min(grid)))
  by_gcv <- function() coef(MASS::lm.ridge(y ~ ., data, lambda = lambdas))[1, ]
  race(job, ours, "`glmnet::cv.glmnet()`", by_folds, targets[1], 0.01)
  race("The same", ours, "`MASS::lm.ridge()`, GCV only", by_gcv, targets[2])
}

race_folds <- function(job, data, family, target = 2) {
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
  "10-fold Poisson, 500 rows, 20 levels", transform(regression_data(500, 3, "poisson"), f = gl(20, 25)),
  poisson()
)

d <- regression_data(1000, 16)
enumerate <- function() {
  fit <- BMS::bms(d[c(17, 1:16)], mcmc = "enumerate", g = "UIP", mprior = "uniform", user.int = FALSE)
  coef(fit, order.by.pip = FALSE)[, "PIP"]
}
ours <- function() compare_subsets(y ~ ., d)$inclusion$prob
race("All 65,536 subsets of 16 terms, 1,000 rows", ours, "`BMS::bms()`", enumerate, 200, 0.05)
