# Time and peak memory at a usual size and at ten times that.

growth <- function(job, size, input, f) {
  force(input)
  table_row(
    job, format(size, big.mark = ",", scientific = FALSE),
    format_seconds(median_seconds(function() f(input))),
    paste(round(extra_megabytes(f, input)), "MB"), paste(round(object.size(input) / 2^20), "MB")
  )
}

tenfold <- function(job, rows, make, f) {
  for (size in rows * c(1, 10)) growth(job, size, make(size), f)
}

gaussian_rows <- function(rows) regression_data(rows, 20)
binary_rows <- function(rows) regression_data(rows, 20, "binomial")
trials <- function(rows) {
  subjects <- rows / 2000
  cells <- expand.grid(a = gl(2, 1), b = gl(4, 1), trial = 1:250, id = gl(subjects, 1))
  cbind(cells, group = gl(2, 1, subjects)[cells$id], y = rnorm(rows))
}

table_heading("Growth", c("Job", "Rows", "Time", "Extra memory", "Input"))
tenfold("AIC, BIC and LOO, Gaussian, 20 columns", 1e6, gaussian_rows, function(d) {
  compare_fits(y ~ ., data = d, criteria = c("aic", "bic", "loo"))
})
tenfold("Logistic fit and LOO, 20 columns", 1e6, binary_rows, function(d) score_loo(y ~ ., d, binomial))
tenfold("Tuned ridge, 20 columns", 1e5, gaussian_rows, function(d) fit_ridge(y ~ ., d))
tenfold("10-fold logistic, 20 columns", 1e5, binary_rows, function(d) score_kfold(y ~ ., 10, d, binomial))
tenfold("Bayesian logistic fit, 20 columns", 1e4, binary_rows, function(d) fit_bayes(y ~ ., d, binomial))
tenfold("Mixed ANOVA of 250 trials a cell", 1e6, trials, function(d) {
  suppressMessages(bf_anova(y ~ group * a * b + Error(id), d))
})
bayes_fit <- function(rows) fit_bayes(y ~ ., regression_data(rows, 5))
tenfold("WAIC and LOO of a fit with 4,000 draws", 1e5, bayes_fit, function(fit) {
  list(score_waic(fit), score_loo(fit))
})
search <- function(d) compare_subsets(y ~ ., d)
for (terms in c(20, 25, 30)) {
  growth(paste("All subsets of", terms, "terms"), 1000, regression_data(1000, terms), search)
}
