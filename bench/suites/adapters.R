for (peer in c("cv", "lme4", "mlmRev", "glmmTMB", "future.apply")) {
  if (!has(peer)) stop("These benchmarks need the ", peer, " package.")
}

table_heading("Other packages' fits")
# cv() predicts a new group by the fixed effects alone, so the mean squared errors are the same.
race_groups <- function(job, fit, group, target = 2) {
  race(
    job, function() score_loo(fit, groups = group)$mse, "`cv::cv()`",
    function() suppressWarnings(suppressMessages(cv::cv(fit, clusterVariables = group)))[["CV crit"]],
    target, 1e-4
  )
}
exam <- lme4::lmer(normexam ~ standLRT + sex + (standLRT | school), mlmRev::Exam, REML = FALSE)
race_groups("Leaving out each of 65 schools, `lmer`", exam, "school", 10)
chicks <- lme4::lmer(weight ~ Time * Diet + (Time | Chick), ChickWeight, REML = FALSE)
race_groups("Leaving out each of 50 chicks, `lmer`", chicks, "Chick")

by_lme4 <- function(fit, folds) {
  data <- eval(getCall(fit)$data)
  function() {
    errors <- lapply(split(seq_along(folds), folds), function(test) {
      refit <- suppressMessages(lme4::lmer(formula(fit), data[-test, ], REML = FALSE))
      lme4::getME(fit, "y")[test] - predict(refit, data[test, ], allow.new.levels = TRUE)
    })
    mean(unlist(errors)^2)
  }
}
crossed <- lme4::lmer(attain ~ verbal * sex + (1 | primary) + (1 | second), mlmRev::ScotsSec, REML = FALSE)
folds <- sample(rep_len(1:10, nobs(crossed)))
race(
  "10-fold, crossed effects, 3,435 rows", function() score_kfold(crossed, folds)$mse, "a loop",
  by_lme4(crossed, folds), 2, 1e-4
)

# The protocol's own cost: a class that wraps an lm.
.S3method("as_model", "wrapped", function(x, ...) {
  new_model(x, "wrapped_lm", new_basis(x$lm$model$y, "density"), x$lm$rank + 1, data = x$lm$model)
})
.S3method("model_deviance", "wrapped_lm", function(model, newdata = NULL, ...) {
  rows <- if (is.null(newdata)) model$data else newdata
  sd <- sqrt(mean(model$fit$lm$residuals^2))
  basis <- new_basis(rows$y, "density")
  list(pointwise = -2 * dnorm(rows$y, predict(model$fit$lm, rows), sd, log = TRUE), basis = basis)
})
wrap <- function(data) structure(list(lm = lm(y ~ ., data)), class = "wrapped")
.S3method("model_refit", "wrapped_lm", function(model, data, ...) wrap(data))
d <- regression_data(1e5, 10)
folds <- sample(rep_len(1:10, 1e5))
by_protocol <- function() {
  model <- as_model(wrap(d))
  sum(vapply(1:10, function(k) {
    sum(model_deviance(as_model(model_refit(model, d[folds != k, ])), d[folds == k, ])$pointwise)
  }, 0))
}
race(
  "10-fold of an outside class, 1e5 x 10", function() score_kfold(wrap(d), folds)$estimate, "a loop",
  by_protocol
)

table_heading("The cost of checking a fit", c("Fit", "Rows", "Fitting", "`score_aic()`"))
time_check <- function(job, fit) {
  fitting <- system.time(fit <- suppressWarnings(fit))[["elapsed"]]
  stopifnot(length(score_aic(fit)$pointwise) > 1)
  checking <- median_seconds(function() score_aic(fit))
  table_row(job, format(nobs(fit), big.mark = ","), format_seconds(fitting), format_seconds(checking))
}
for (rows in c(1e4, 1e5)) {
  d <- transform(regression_data(rows, 5, "poisson"), g = gl(rows / 20, 20))
  d$y <- rpois(rows, exp(d$x1 / 4 + rnorm(rows / 20, 0, 0.5)[d$g] + rnorm(rows / 20, 0, 0.3)[d$g] * d$x2))
  time_check("`lmer`, a random slope", lme4::lmer(y ~ x1 + x2 + (x2 | g), d, REML = FALSE))
  time_check("`glmer`, a random intercept", lme4::glmer(y ~ x1 + x2 + (1 | g), d, poisson))
  time_check("`glmmTMB`, a random slope", glmmTMB::glmmTMB(y ~ x1 + x2 + (x2 | g), d, poisson))
  time_check("`glm.nb`", MASS::glm.nb(y ~ x1 + x2, d))
}
