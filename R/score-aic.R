#' AIC, AICc and BIC
#'
#' Each adds a penalty to the deviance `D` for the `k` estimated parameters, sigma included:
#' * AIC is `D + 2k`;
#' * AICc is `AIC + 2k(k + 1) / (n - k - 1)`, or `Inf` when `n <= k + 1`;
#' * BIC is `D + k log(n)`.
#'
#' @details
#' `n` is the number of rows of positive weight. For a binomial response it is the number of trials,
#' so counts and the same data as zeros and ones give the same Bayes factor; [stats::BIC()] of a
#' `glm` counts rows.
#'
#' A model that passes through every point is saturated. It scores `NA`, with a warning.
#'
#' @inheritParams score_deviance
#' @return A [score][occam_score].
#' @seealso [compare_fits()], which checks that scores can be compared.
#' @examples
#' score_aic(brain ~ mass, hominins)
#' score_aicc(brain ~ mass, hominins)
#' score_bic(glm(am ~ wt, binomial(), mtcars))
#' @export
score_aic <- function(x, data = NULL, family = NULL, ...) {
  criterion_score("aic", as_fit(x, data, family, ...))
}

#' @rdname score_aic
#' @export
score_aicc <- function(x, data = NULL, family = NULL, ...) {
  criterion_score("aicc", as_fit(x, data, family, ...))
}

#' @rdname score_aic
#' @export
score_bic <- function(x, data = NULL, family = NULL, ...) {
  criterion_score("bic", as_fit(x, data, family, ...))
}

criterion_score <- function(criterion, fit, in_sample = likelihood(fit), basis = fit_basis(fit)) {
  penalty <- if (criterion == "deviance") 0 else criterion_penalty(criterion, in_sample)
  pointwise <- in_sample$pointwise
  if (!is.null(pointwise) && !identical(penalty, 0)) {
    pointwise <- pointwise + penalty / length(pointwise)
  }
  notes <- fit$notes
  if (criterion != "deviance" && is_tuned(fit)) {
    notes <- c(notes, "The penalty does not count the tuning of lambda.")
  }
  if (in_sample$deviance == -Inf) notes <- c(notes, caution("saturated", saturation_note))
  new_score(
    criterion, in_sample$deviance + penalty, in_sample$se, penalty, pointwise,
    in_sample$n, in_sample$df, basis, notes,
    deviance = in_sample$deviance
  )
}

criterion_penalty <- function(criterion, in_sample) {
  if (in_sample$deviance == -Inf) NA_real_ else core_penalty(criterion, in_sample$df, in_sample$n)
}

criterion_value <- function(criterion, in_sample) {
  in_sample$deviance + criterion_penalty(criterion, in_sample)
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
