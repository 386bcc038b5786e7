#' The BIC Bayes factor of two models
#'
#' `BF10 = exp((BIC0 - BIC1) / 2)` approximates how many times more likely the data are under the
#' alternative than under the null. The models need not be nested.
#'
#' @inheritSection compare_fits What is checked
#' @inheritParams score_aic
#' @param null,alternative Formulas or fits, as for [score_bic()].
#' @param prior_odds The prior odds of the alternative to the null, a positive number.
#' @return A [Bayes factor table][occam_bayes_factor] of one row.
#' @seealso [model_probs()] for more than two models.
#' @examples
#' bf_compare(brain ~ 1, brain ~ mass, data = hominins)
#' bf_compare(am ~ wt, am ~ wt + hp, data = mtcars, family = binomial(), prior_odds = 1 / 4)
#' @export
bf_compare <- function(null, alternative, data = NULL, family = NULL, ..., prior_odds = 1, n = NULL) {
  check_positive(prior_odds)
  if (missing(null) || missing(alternative)) {
    refuse("argument", "Give both {.arg null} and {.arg alternative}.")
  }
  check_is_model(null, "null")
  check_is_model(alternative, "alternative")
  written <- list(substitute(null), substitute(alternative))
  models <- gather_models(list(null, alternative), written)
  fitted <- fit_models(models, data, family, model_extras(...))
  scored <- score_models(fitted$models, "bic", "bic", list(n = n))
  h0 <- scored$scores[[1L]]$bic
  h1 <- scored$scores[[2L]]$bic
  columns <- list(
    effect = paste(names(models)[2L], "vs", names(models)[1L]), n = h0$n,
    bic0 = h0$estimate, bic1 = h1$estimate, k0 = h0$df, k1 = h1$df,
    deviance0 = h0$deviance, deviance1 = h1$deviance
  )
  about <- list(
    models = names(models), counts = h0$counts, group_counts = list(h0$group_counts, h1$group_counts),
    notes = c(fitted$notes, scored$notes)
  )
  new_bayes_factor(columns, "bic", prior_odds, about)
}
