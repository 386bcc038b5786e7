#' WAIC from posterior draws
#'
#' The widely applicable information criterion, as Vehtari, Gelman and Gabry (2017) define it, times
#' -2. Each row scores -2 times the log of its likelihood averaged over the draws, plus twice the
#' variance of its log likelihood. The matrix of all draws by all rows is never stored.
#'
#' WAIC is unreliable for a row whose variance is over 0.4. The printout counts such rows;
#' [score_loo()] deals with them.
#'
#' @inheritParams score_dic
#' @param x A fit from [fit_bayes()], rstanarm or brms; a formula; a matrix of log likelihoods with
#'   a row for each draw and a column for each observation; an array of iterations by chains by
#'   observations; or draws from coda, JAGS or posterior with columns such as `log_lik[1]`.
#' @return A [score][occam_score], which also holds `p_waic`, the effective number of parameters.
#' @references Vehtari, A., Gelman, A. and Gabry, J. (2017). Practical Bayesian model evaluation
#'   using leave-one-out cross-validation and WAIC. *Statistics and Computing*, 27, 1413-1432.
#' @examples
#' score_waic(fit_bayes(dist ~ speed, cars))
#' @export
score_waic <- function(x, data = NULL, draws = NULL, family = NULL, ..., groups = NULL) {
  model <- read_posterior(x, data, draws, family, ..., labelled = !missing(groups))
  single_score(model, "waic", groups = group_codes(rlang::enquo(groups), model, data))
}

waic_score <- function(model, how) {
  draws <- scored_groups(scored_draws(model, how), how)
  result <- predictive_pass(draws, "waic")
  variances <- (result$pointwise - result$fitted) / 2
  note <- if (any(variances > 0.4)) {
    paste0("WAIC is unreliable for ", name_units(draws, variances > 0.4), ". LOO is safer.")
  }
  draws_score("waic", model, draws, result, note, p_waic = sum(variances))
}

#' @export
report.occam_waic <- function(x) {
  score_report(x, draws_findings(x))
}
