#' The BIC Bayes factor of two models
#'
#' `BF10 = exp((BIC0 - BIC1) / 2)` approximates how many times more likely the data are under the
#' alternative than under the null. The models need not be nested.
#'
#' @inheritSection compare_fits What is checked
#' @inheritParams score_deviance
#' @param null,alternative Formulas or fits, as for [score_bic()].
#' @param prior_odds The prior odds of the alternative to the null, a positive number.
#' @return A data frame of class `occam_bayes_factor`, with `effect`, `n`, `bic0`, `bic1`, the
#'   factor as `log_bf10`, `bf10` and `bf01`, and the posterior probabilities `p_h0` and `p_h1`.
#'   `log_bf10` stays finite when the factor itself overflows.
#' @seealso [model_probs()] for more than two models.
#' @examples
#' bf_compare(brain ~ 1, brain ~ mass, data = hominins)
#' bf_compare(am ~ wt, am ~ wt + hp, data = mtcars, family = binomial(), prior_odds = 1 / 4)
#' @export
bf_compare <- function(null, alternative, data = NULL, family = NULL, prior_odds = 1, ...) {
  call <- environment()
  check_prior_odds(prior_odds, call)
  if (missing(null) || missing(alternative)) {
    refuse("argument", "Give both {.arg null} and {.arg alternative}.", call)
  }
  check_is_model(null, "null", call)
  check_is_model(alternative, "alternative", call)
  written <- list(substitute(null), substitute(alternative))
  models <- gather_models(list(null, alternative), written, call)
  fitted <- fit_models(models, data, family, model_extras(call, ...), call)
  scored <- score_models(fitted$fits, "bic", "plugin", call)
  bics <- lapply(scored$scores, `[[`, "bic")
  new_bayes_factor(
    paste(names(models)[2L], "vs", names(models)[1L]), bics[[1L]]$n,
    bics[[1L]]$estimate, bics[[2L]]$estimate, prior_odds,
    list(models = names(models), notes = c(fitted$notes, scored$notes))
  )
}
