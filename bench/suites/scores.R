our_three <- function(formula, data, ...) {
  unlist(compare_fits(formula, data = data, criteria = c("aic", "bic", "loo"), ...)[c("aic", "bic")])
}

their_three <- function(fit) {
  hatvalues(fit)
  c(AIC(fit), BIC(fit))
}

race_three <- function(job, formula, data, target = 2) {
  race(
    job, function() our_three(formula, data),
    "`lm()`, `AIC()`, `BIC()`, `hatvalues()`", function() their_three(lm(formula, data)), target
  )
}

race_glm <- function(job, data, family, target = 2) {
  race(
    job, function() score_aic(y ~ ., data, family)$estimate,
    "`glm()`", function() AIC(glm(y ~ ., family, data)), target
  )
}

race_loo <- function(job, data, family, target = 2) {
  fit <- do.call(glm, list(y ~ ., family, data))
  race(
    job, function() score_loo(y ~ ., data, family)$mse,
    "`boot::cv.glm()`", function() boot::cv.glm(data, fit)$delta[1], target, 1e-5
  )
}

race_dic <- function(job, rows, cols, count, target = 2) {
  data <- regression_data(rows, cols, "binomial")
  fit <- fit_ml(y ~ ., data, binomial)
  draws <- t(coef(fit) + crossprod(chol(vcov(fit)), matrix(rnorm(count * (cols + 1)), cols + 1)))
  vectorised <- function() {
    x <- model.matrix(y ~ ., data)
    deviance <- function(eta) 2 * colSums(log1p(exp(eta)) - data$y * eta)
    2 * mean(deviance(tcrossprod(x, draws))) - deviance(x %*% colMeans(draws))
  }
  ours <- function() score_dic(y ~ ., data, draws, binomial)$estimate
  race(job, ours, "vectorised R", vectorised, target)
}

table_heading("Fits and scores")
race_three("AIC, BIC and LOO, Gaussian, 1e6 x 20", y ~ ., regression_data(1e6, 20), 20)
race_glm("Logistic fit and AIC, 1e6 x 20", regression_data(1e6, 20, "binomial"), binomial(), 15)
race_loo("Exact logistic LOO, 500 x 20", regression_data(500, 20, "binomial"), binomial(), 50)
race_dic("DIC, logistic, 4,000 draws x 5,000 x 10", 5000, 10, 4000, 20)
race(
  "AIC of a 7-row formula", function() score_aic(brain ~ mass, hominins)$estimate,
  "`AIC(lm())`", function() AIC(lm(brain ~ mass, hominins)), 2
)

table_heading("Other shapes and interfaces")
d <- regression_data(2e5, 8)
d$f <- factor(sample(12, 2e5, TRUE))
d$w <- runif(2e5)
race_three("Factor interactions, 2e5 x 42", y ~ f * (x1 + x2) + x3 + x4 + x5 + x6 + x7 + x8, d)
race_three("Splines, 2e5 x 13", y ~ splines::ns(x1, 6) + splines::bs(x2, 6), d)
race_three("5% of rows missing, 2e5 x 20", y ~ ., transform(d, x1 = replace(x1, 1:1e4 * 20, NA)))
race(
  "Weights, 2e5 x 20", function() our_three(y ~ . - w, d, weights = w),
  "`lm()`, `AIC()`, `BIC()`, `hatvalues()`", function() their_three(lm(y ~ . - w, d, weights = w))
)
d <- transform(regression_data(5e4, 2), f = factor(sample(200, 5e4, TRUE)))
race_three("200 levels, 5e4 rows", y ~ ., d)
race_three("5,000 x 500", y ~ ., regression_data(5000, 500))
race_three("1,000 x 5", y ~ ., regression_data(1000, 5))
race_glm("Poisson, 2e5 x 10", regression_data(2e5, 10, "poisson"), poisson())
race_glm("Probit, 2e5 x 10", regression_data(2e5, 10, "binomial"), binomial("probit"))
race_glm("Gamma, log link, 2e5 x 10", regression_data(2e5, 10, "Gamma"), Gamma("log"))
race_glm("Logistic, 50 x 3", regression_data(50, 3, "binomial"), binomial())
race_loo("Exact Poisson LOO, 200 x 5", regression_data(200, 5, "poisson"), poisson())
race_dic("DIC, logistic, 20,000 draws x 100 x 3", 100, 3, 20000)
fit <- lm(y ~ ., regression_data(2e5, 20))
race("AIC of a finished `lm`, 2e5 x 20", function() score_aic(fit)$estimate, "`AIC()`", function() {
  AIC(fit)
})
press <- function() sum(rstandard(fit, type = "predictive")^2)
race("LOO of that `lm`", function() score_loo(fit)$squared_error, "`rstandard()`", press)
