# A model that is the user's own `fit` and `log_lik` functions, and a data frame.

function_model <- function(data, fit, log_lik) {
  if (!is.data.frame(data)) refuse_argument("x", "a data frame, when `fit` and `log_lik` are given", data)
  if (!is.function(fit)) refuse_argument("fit", "a function", fit)
  if (!is.function(log_lik)) refuse_argument("log_lik", "a function", log_lik)
  model_of(
    fit, "occam_model_functions", list(ids = attr(data, "row.names")), NA_real_, data = data,
    log_lik = log_lik
  )
}

#' @export
model_held_out.occam_model_functions <- function(model, runs, groups) {
  refit_splits(model$data, runs, groups, function_fold, fit = model$fit, log_lik = model$log_lik)
}

function_fold <- function(train, test, groups, fit, log_lik) {
  values <- log_lik(fit(train), test)
  if (!is.numeric(values) || length(values) != nrow(test)) {
    stop("`log_lik` must return a number for each row.")
  }
  list(pointwise = -2 * as.double(values))
}
