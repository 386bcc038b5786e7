#' AIC, AICc and BIC
#'
#' Each adds a penalty to the deviance `D` for the `k` estimated parameters, sigma included:
#' * AIC is `D + 2k`;
#' * AICc is `AIC + 2k(k + 1) / (n - k - 1)`, or `Inf` when `n <= k + 1`;
#' * BIC is `D + k log(n)`.
#'
#' @details
#' For `n`, see "Sample size" in [occam-criteria].
#'
#' A model that passes through every point is saturated. It scores `NA`, with a warning.
#'
#' @inheritParams score_deviance
#' @param n A number to use as the sample size, or `NULL` for the rule of [occam-criteria].
#' @return A [score][occam_score].
#' @seealso [compare_fits()], which checks that scores can be compared.
#' @examples
#' score_aic(brain ~ mass, hominins)
#' score_aicc(brain ~ mass, hominins)
#' score_bic(glm(am ~ wt, binomial(), mtcars))
#' @export
score_aic <- function(x, data = NULL, family = NULL, ...) {
  single_score(read_model(x, data, family, ...), "aic")
}

#' @rdname score_aic
#' @export
score_aicc <- function(x, data = NULL, family = NULL, ..., n = NULL) {
  single_score(read_model(x, data, family, ...), "aicc", size = shared_size(NULL, n))
}

#' @rdname score_aic
#' @export
score_bic <- function(x, data = NULL, family = NULL, ..., n = NULL) {
  single_score(read_model(x, data, family, ...), "bic", size = shared_size(NULL, n))
}

# `counts` are the sample sizes of those parameters that have their own.
penalised_score <- function(criterion, model, how, counts = NULL) {
  about <- unclass(model)
  if (about$bayesian) {
    refuse_as_declined("criterion", c(
      "AIC and BIC need the maximum of the likelihood, which a Bayesian fit does not have.",
      i = "Use {.fn score_dic}, {.fn score_waic}, {.fn score_loo} or {.fn score_evidence}, or fit it with
           {.fn fit_ml}."
    ))
  }
  penalty <- core_penalty(criterion, about$df - length(counts), scored_size(about, how)$n)
  for (count in counts) penalty <- penalty + core_penalty(criterion, 1, count)
  notes <- c(about$penalty_note, if (length(counts) > 0L) {
    "BIC counts groups, and not rows, for the parameters that the groups limit."
  })
  likelihood_score(criterion, model, how, penalty, notes, group_counts = counts)
}

bic_score <- function(model, how) {
  about <- unclass(model)
  if (identical(about$basis$focus, "conditional") && !about$bayesian) {
    decline(
      "This likelihood is conditional on group effects, so it gives no BIC or Bayes factor.",
      "Fit the effects as `(1 | group)` with lme4 or glmmTMB, which integrate them out."
    )
  }
  penalised_score("bic", model, how, if (!identical(how$size$counts, "given")) about$group_counts)
}

#' @export
report.occam_score <- function(x) {
  score_report(x, if (!is.na(x$penalty)) {
    sprintf(
      "Deviance %s, plus a penalty of %s for %s.",
      format_fixed(x$deviance), format_fixed(x$penalty), describe_df(x$df)
    )
  })
}
