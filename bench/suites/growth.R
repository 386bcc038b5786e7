growth <- function(job, data, f) {
  force(data)
  megabytes <- extra_megabytes(function() f(data))
  table_row(
    job, format(nrow(data), big.mark = ",", scientific = FALSE),
    format_seconds(median_seconds(function() f(data))),
    paste(round(megabytes), "MB"), paste(round(object.size(data) / 2^20), "MB")
  )
}

three_scores <- function(data) compare_fits(y ~ ., data = data, criteria = c("aic", "bic", "loo"))
logistic_loo <- function(data) score_loo(y ~ ., data, binomial)

table_heading("Growth", c("Job", "Rows", "Time", "Extra memory", "Data"))
for (rows in c(1e6, 1e7)) {
  growth("AIC, BIC and LOO, Gaussian, 20 columns", regression_data(rows, 20), three_scores)
  growth("Logistic fit and LOO, 20 columns", regression_data(rows, 20, "binomial"), logistic_loo)
}

averaged_anova <- function(data) suppressMessages(bf_anova(y ~ group * a * b + Error(id), data))
for (subjects in c(500, 5000)) {
  trials <- expand.grid(a = gl(2, 1), b = gl(4, 1), trial = 1:250, id = gl(subjects, 1))
  trials <- transform(trials, group = gl(2, 1, subjects)[id], y = rnorm(length(id)))
  growth("Mixed ANOVA of 250 trials a cell", trials, averaged_anova)
}

for (rows in c(1e5, 1e6)) {
  data <- regression_data(rows, 5)
  fit <- fit_bayes(y ~ ., data)
  growth("WAIC and LOO of a fit with 4,000 draws", data, function(data) {
    list(score_waic(fit), score_loo(fit))
  })
}

for (terms in c(20, 25, 30)) {
  growth(paste("All subsets of", terms, "terms"), regression_data(1000, terms), function(data) {
    compare_subsets(y ~ ., data)
  })
}
