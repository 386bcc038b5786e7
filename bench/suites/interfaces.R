# The other ways of calling each function, beside the fastest peer or plain R.

table_heading("Other interfaces")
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
  list("`predict.lm()`" = function() predict(gaussian_fit, d, interval = "prediction"))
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
          y ~ ., d, prior = "BIC", modelprior = BAS::uniform(), method = "deterministic", n.models = 2^18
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
          y ~ ., binomial(), d, betaprior = BAS::bic.prior(500), modelprior = BAS::uniform(),
          method = "deterministic"
        )$probne0[-1]
      }
    ),
    1e-3
  )
}


pair <- list(lm(y ~ x1, small), lm(y ~ ., small))
race("Comparison of two finished `lm`s", function() compare_fits(pair)$aic, "`AIC()`, `BIC()`", function() {
  sort(cbind(AIC(pair[[1]], pair[[2]]), BIC(pair[[1]], pair[[2]]))$AIC)
})
race("BIC of a formula, 1,000 x 10", function() score_bic(y ~ ., small)$estimate, "`BIC(lm())`", function() {
  BIC(lm(y ~ ., small))
})
race("AICc of the same", function() score_aicc(y ~ ., small)$estimate, "`AIC(lm())`", function() {
  AIC(lm(y ~ ., small)) + 2 * 12 * 13 / 987
})
ten <- formulas[1:10]
job <- function() model_probs(ten, data = small)$post_prob
race("Probabilities of 10 formulas", job, "`lm()`, `BIC()`", function() {
  bics <- vapply(ten, function(formula) BIC(lm(formula, small)), 0)
  proportions(exp((min(bics) - bics) / 2))
})
stack_by_loo <- function() {
  densities <- vapply(ten, function(formula) score_loo(formula, small)$pointwise / -2, small$y)
  max(loo::stacking_weights(densities))
}
race(
  "Stacking of the same", function() max(compare_fits(ten, data = small, stacking = TRUE)$weight),
  "`loo::stacking_weights()`", stack_by_loo, 2, 0.05
)
averaged <- compare_fits(ten, data = small)
ranked <- lapply(ten, lm, small)[match(averaged$model, attr(averaged, "about")$given)]
large <- regression_data(1e5, 10)
job <- function() predict(averaged, large)
race("Their average prediction of 1e5 rows", job, "`predict.lm()`", function() {
  drop(vapply(ranked, predict, large$y, large) %*% averaged$weight)
})

ours <- fit_ml(y ~ ., large)
theirs <- lm(y ~ ., large)
race(
  "`summary()`, 1e5 x 10", function() coef(summary(ours)), "`summary.lm()`",
  function() coef(summary(theirs))
)
race("`tidy()`", function() tidy(ours)$std.error, "broom", function() broom::tidy(theirs)$std.error)
race("`glance()`", function() glance(ours)$BIC, "broom", function() broom::glance(theirs)$BIC)
race("`augment()`", function() augment(ours)$.resid, "broom", function() broom::augment(theirs)$.resid)

d <- regression_data(2000, 20, "binomial")
x <- as.matrix(d[1:20])
job <- function() deviance(fit_ridge(y ~ ., d, family = binomial))
race("Tuned logistic ridge, 2,000 x 20", job, "`glmnet::cv.glmnet()`", function() {
  fit <- glmnet::cv.glmnet(x, d$y, family = "binomial", alpha = 0)
  deviance(fit$glmnet.fit)[fit$index[1]]
}, 2, 0.01)
d <- transform(regression_data(2000, 3), y = rnbinom(2000, 3, mu = exp(x1)), fold = gl(10, 1, 2000))
refit <- function(train) MASS::glm.nb(y ~ x1 + x2, train)
log_lik <- function(fit, test) dnbinom(test$y, fit$theta, mu = predict(fit, test, "response"), log = TRUE)
one_fold <- function(k) sum(log_lik(refit(d[d$fold != k, ]), d[d$fold == k, ]))
by_hand <- function() -2 * sum(vapply(1:10, one_fold, 0))
counts <- MASS::glm.nb(y ~ x1 + x2, d)
race("10-fold of a `glm.nb`", function() score_kfold(counts, fold)$estimate, "a loop", by_hand)
race(
  "The same, by `fit` and `log_lik`",
  function() score_kfold(d, fold, fit = refit, log_lik = log_lik)$estimate, "a loop", by_hand
)
d <- transform(expand.grid(a = gl(2, 1), b = gl(3, 1), id = gl(100, 1)), y = rnorm(600))
finished <- afex::aov_ez("id", "y", d, within = c("a", "b"))
race(
  "Bayes factors of a finished afex fit", function() bf_anova(finished)$f, "`anova()`",
  function() anova(finished)$F
)

d <- regression_data(2000, 5)
bayes <- fit_bayes(y ~ ., d)
draws <- as.matrix(bayes)
x <- model.matrix(y ~ ., d)
log_liks <- function() t(dnorm(d$y, tcrossprod(x, draws[, 1:6]), rep(draws[, 7], each = 2000), TRUE))
by_loo <- function() loo::waic(log_liks())$estimates["waic", 1]
race(
  "WAIC of a Bayesian fit, 2,000 x 5", function() score_waic(bayes)$estimate, "`dnorm()`, `loo::waic()`",
  by_loo
)
race(
  "The same, from a formula and draws", function() score_waic(y ~ ., d, draws)$estimate,
  "`dnorm()`, `loo::waic()`", by_loo
)
at <- function(theta) dnorm(d$y, drop(x %*% theta[1:6]), theta[7], TRUE)
job <- function() score_dic(draws, log_lik = at)$estimate
race("Its DIC, by a `log_lik` function", job, "`apply()`", function() {
  2 * sum(at(colMeans(draws))) - 4 * mean(apply(draws, 1, function(theta) sum(at(theta))))
})
job <- function() predict(bayes, interval = "confidence")[, -1]
race("Its intervals for each row", job, "`quantile()`", function() {
  t(apply(tcrossprod(draws[, 1:6], x), 2, quantile, c(0.055, 0.945)))
})
job <- function() coef(fit_bayes(y ~ ., d, priors = "flat", posterior = "quadratic"))
race("Its quadratic approximation", job, "`optim()`, `mvrnorm()`", function() {
  loss <- function(theta) -sum(at(theta))
  mode <- optim(c(double(6), 1), loss, method = "L-BFGS-B", lower = c(rep(-9, 6), 0.1), hessian = TRUE)
  MASS::mvrnorm(4000, mode$par, solve(mode$hessian))
  mode$par
}, 2, 1e-4)
