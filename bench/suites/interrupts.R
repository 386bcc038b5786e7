# Sends this process the signal of Ctrl-C at each of these `moments` of a long job, in seconds, and
# gives its slowest answer.
stop_delay <- function(job, f, moments = c(0.5, 1, 2)) {
  delays <- vapply(moments, function(moment) {
    system(sprintf("(sleep %s; kill -INT %d)", moment, Sys.getpid()), wait = FALSE)
    start <- Sys.time()
    stopped <- tryCatch(is.null(suppressMessages(f())), interrupt = function(condition) TRUE)
    stopifnot(stopped, abs(score_aic(brain ~ mass, occam::hominins)$estimate - 100.925) < 1e-3)
    as.double(Sys.time() - start, units = "secs") - moment
  }, 0)
  table_row(job, format_seconds(max(delays)))
}

table_heading("Ctrl-C", c("Job", "Stops after"))
tall <- regression_data(2e5, 30, "binomial")
wide <- list(x = matrix(rnorm(2e4 * 3000), 2e4), y = rnorm(2e4))
square <- list(x = wide$x[1:2500, 1:1900], y = wide$y[1:2500])
bayes <- fit_bayes(y ~ ., tall, draws = 20000)
lines <- alist(y ~ dnorm(a * b * x1, s), c(a, b) ~ dnorm(0, 10), s ~ dexp(1))
stop_delay("A fit of 20,000 x 3,000", function() fit_ml(y ~ x, wide))
stop_delay("Ridge, 2,500 x 1,900", function() fit_ridge(y ~ x, square))
stop_delay("A Bayesian fit of 1,900 coefficients", function() fit_bayes(y ~ x, square), c(1, 2, 5, 10))
stop_delay("NUTS", function() fit_bayes(lines, tall))
stop_delay("LOO refits", function() score_loo(y ~ ., tall, binomial, refit = "all"))
stop_delay("K-fold", function() score_kfold(y ~ ., 500, tall, binomial))
stop_delay("PSIS-LOO", function() score_loo(bayes))
stop_delay("Predictions", function() predict(bayes))
stop_delay("Subsets", function() compare_subsets(y ~ ., tall))
stop_delay("A simulation", function() simulate_overfitting(replicates = 1e8))
tall$g <- gl(2000, 100)
mixed <- lme4::lmer(x2 ~ x1 + (1 | g), tall, REML = FALSE)
stop_delay("Refits of a mixed model", function() score_loo(mixed, groups = g), c(2, 3, 5))
tall[c("a", "b", "c", "d", "e")] <- replicate(5, sample(c("low", "high"), 2e5, TRUE), simplify = FALSE)
stop_delay("JZS of 7,580 models", function() bf_anova(x1 ~ a * b * c * d * e, tall, across = "all"))
stop_delay("A multilevel logistic fit", function() fit_bayes(y ~ x1 + (x1 | g), tall, binomial), c(1, 2, 5))
grouped <- fit_bayes(x2 ~ x1 + (x1 | g), tall)
stop_delay("LOO by group from draws", function() score_loo(grouped, groups = g))
