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
#'   a row for each draw and a column for each observation; or an array of iterations by chains by
#'   observations.
#' @return A [score][occam_score], which also holds `p_waic`, the effective number of parameters.
#' @references Vehtari, A., Gelman, A. and Gabry, J. (2017). Practical Bayesian model evaluation
#'   using leave-one-out cross-validation and WAIC. *Statistics and Computing*, 27, 1413-1432.
#' @examples
#' score_waic(fit_bayes(dist ~ speed, cars))
#' @export
score_waic <- function(x, data = NULL, draws = NULL, family = NULL, ...) {
  waic_score(as_posterior(if (!missing(x)) x, data, draws, family, ...))
}

waic_score <- function(posterior) {
  result <- predictive_pass(posterior, "waic")
  variances <- (result$pointwise - result$fitted) / 2
  note <- if (any(variances > 0.4)) {
    paste0("WAIC is unreliable for ", name_rows(result$ids[variances > 0.4]), ". LOO is safer.")
  }
  draws_score("waic", result, posterior, note, p_waic = sum(variances))
}

# One pass over the rows that count. `criterion` is "waic", "loo" or "test".
predictive_pass <- function(posterior, criterion, efficiencies = double(), most_k = Inf) {
  result <- core_predictive(
    posterior$source, criterion, efficiencies, most_k, posterior$chains, runtime("Scoring draws")
  )
  result$ids <- posterior$ids
  for (field in c("fitted", "pointwise", "ids", if (criterion == "loo") "pareto_k")) {
    result[[field]] <- take_rows(result[[field]], posterior$counted)
  }
  if (anyNA(result$pointwise)) {
    rows <- name_rows(result$ids[is.na(result$pointwise)])
    refuse("draws", c(
      "The log likelihood of {rows} is missing or infinite in some draws.",
      i = "Check that the draws are from this model."
    ))
  }
  result
}

draws_score <- function(criterion, result, posterior, notes, ...) {
  total <- nan_as_na(core_total(result$pointwise))
  deviance <- sum(result$fitted)
  penalty <- if (criterion %in% c("waic", "loo")) total[1L] - deviance else 0
  new_score(
    criterion, total[1L], total[2L], penalty, result$pointwise, posterior$n, posterior$df,
    posterior$basis, c(posterior$notes, notes), nan_as_na(result$mcse),
    deviance = deviance, draws = sum(posterior$chains), ...
  )
}

draws_findings <- function(x) {
  c(
    if (x$criterion %in% c("waic", "loo") && is.finite(x$penalty)) {
      sprintf(
        "Deviance %s, plus a penalty of %s for %s effective parameters.",
        format_fixed(x$deviance), format_fixed(x$penalty), format_fixed(x$penalty / 2)
      )
    },
    sprintf("Monte Carlo error %s, from %s.", format_digits(x$mcse, 2L), count_of(x$draws, "draw"))
  )
}

#' @export
report.occam_waic <- function(x) {
  score_report(x, draws_findings(x))
}
