#' Compare models
#'
#' Scores each model, ranks them, and says how far apart they are. It first makes sure that the
#' scores are of the same data.
#'
#' @section What is checked:
#' * **Rows.** Formulas are all fitted to the rows that none of them lacks. Finished fits must have
#'   used the same rows, in any order.
#' * **Response.** Models of `y` and of monotone transforms such as `log(y)` are put on the scale of
#'   `y` by the Jacobian, which corrects a density for the change of scale. Unrelated
#'   responses are refused, as are densities (Gaussian, Gamma) against probabilities (binomial, Poisson).
#' * **Weights** that count copies of rows must be the same. Gaussian weights are part of the model,
#'   and may differ.
#' * **REML** fits are refitted by maximum likelihood.
#' * A **saturated** model, or any other without a finite score, ranks last and takes no weight.
#'
#' @section The default criterion:
#' | The models or arguments | Ranked by |
#' |---|---|
#' | All by maximum likelihood | AIC |
#' | All Bayesian | DIC |
#' | A mixture, a ridge fit, or `stacking = TRUE` | LOO |
#' | `folds`, `repeats`, `strata` or `groups`; or a mixture with a fit that has no LOO | K-fold |
#'
#' If `criteria` lacks that one, its first after the deviance is used. Formulas that are ranked by DIC or
#' WAIC are fitted by [fit_bayes()].
#'
#' @param ... Formulas, fits (as for [score_aic()] or [score_waic()]), scores of one kind, or lists
#'   of these. Their names label the rows.
#' @param data,family,weights,offset,subset For the formulas, as in [fit_ml()]. The default family
#'   is Gaussian.
#' @param criteria A character vector of the columns to show, from `"deviance"`, `"aic"`, `"aicc"`,
#'   `"bic"`, `"loo"`, `"kfold"`, `"dic"` and `"waic"`. A fit that has no such score gets `NA`. To compare on
#'   new data, pass the scores.
#' @param by The criterion to rank by, a string. For the default, see below.
#' @param predictive How LOO scores a row, as in [score_loo()].
#' @param stacking `TRUE` for the weights of the mixture of the models that best predicts the
#'   held-out rows, by LOO or k-fold. Models that predict alike then share one weight.
#' @param folds,repeats,strata,groups As in [score_kfold()]. Every model gets the same folds.
#' @return A data frame of class `occam_comparison`, best model first:
#'   * `model`, and `df`, its number of parameters;
#'   * a column for each criterion, and if the ranking comes from draws, its Monte Carlo error `mcse`;
#'   * `delta`, the distance from the best model, and `se_delta`, its standard error;
#'   * `weight`, in proportion to `exp(-delta / 2)`;
#'   * with BIC, `log_bf`, the log Bayes factor against the first row, and `post_prob`, the
#'     posterior probability when all the models start equal.
#' @seealso [predict.occam_comparison()] to average the models, [bf_compare()] for two models,
#'   and [model_probs()] for other priors.
#' @examples
#' compare_fits(brain ~ 1, brain ~ mass, brain ~ mass + I(mass^2), data = hominins)
#'
#' compare_fits(
#'   linear = lm(dist ~ speed, cars),
#'   root = lm(sqrt(dist) ~ speed, cars),
#'   criteria = c("aic", "loo"), by = "loo"
#' )
#' @export
compare_fits <- function(..., data = NULL, family = NULL, criteria = NULL, by = NULL,
                         weights = NULL, offset = NULL, subset = NULL,
                         predictive = c("plugin", "student"), stacking = FALSE, folds = 10, repeats = 1,
                         strata = NULL, groups = NULL) {
  predictive <- check_choice(predictive, c("plugin", "student"))
  models <- gather_models(rlang::list2(...), rlang::enexprs(...))
  check_flag(stacking)
  dealt <- !(missing(folds) && missing(repeats) && missing(strata) && missing(groups))
  chosen <- choose_criteria(models, criteria, by, if (dealt) "kfold" else if (stacking) "loo")
  check_cross_validated(chosen, dealt, stacking)
  extras <- given_extras()
  # Finished fits may be given the data in which to find their strata and groups.
  spare <- dealt && !any(vapply(models, inherits, NA, "formula"))
  fitted <- fit_models(models, if (!spare) data, family, extras, chosen$by %in% c("dic", "waic"))
  how <- list(predictive = predictive)
  if ("kfold" %in% chosen$criteria) {
    how$folds <- fold_settings(
      if (!missing(folds)) value_or_name(rlang::enquo(folds)), repeats, rlang::enquo(strata),
      rlang::enquo(groups)
    )
    how$data <- if (inherits(models[[1L]], "formula")) data else data %||% recover_data(models[[1L]])
  }
  scored <- score_models(fitted$fits, chosen$criteria, chosen$by, how)
  stacked <- if (stacking) stacking_weights(lapply(scored$scores, `[[`, chosen$by))
  notes <- c(fitted$notes, scored$notes, if (stacking) "The weights are stacking weights.")
  average <- averaging_parts(fitted$fits, scored$bases, scored$orders)
  new_comparison(scored$scores, chosen$criteria, chosen$by, notes, stacked, average)
}

check_cross_validated <- function(chosen, dealt, stacking) {
  if (dealt && !"kfold" %in% chosen$criteria) {
    refuse("argument", "Folds were given, but {.val kfold} is not among the criteria.")
  }
  if (stacking && !chosen$by %in% c("loo", "kfold")) {
    refuse("argument", "Stacking needs a ranking by {.val loo} or {.val kfold}.")
  }
}

# `implied` is the criterion that other arguments call for, if any.
choose_criteria <- function(models, criteria, by, implied) {
  known <- names(criterion_labels)
  if (!is.null(criteria)) criteria <- check_choices(criteria, known)
  if (!is.null(by)) by <- check_choice(by, known)
  if (is.null(criteria) || is.null(by)) {
    natural <- implied %||% natural_criterion(models, by)
    criteria <- criteria %||% default_criteria(models, natural)
    by <- by %||% c(natural[natural %in% criteria], criteria[criteria != "deviance"], "deviance")[1L]
  }
  if (by == "deviance") {
    refuse("criterion", c(
      "Can't rank models by their in-sample deviance, which never rises as terms are added.",
      i = "Rank by {.val aic}, {.val bic} or {.val loo}, or score them on {.arg newdata}."
    ))
  }
  list(criteria = c(criteria, by[!by %in% criteria]), by = by)
}

natural_criterion <- function(models, by) {
  bayesian <- vapply(models, is_bayesian, NA)
  if (all(bayesian) || isTRUE(by %in% c("dic", "waic"))) {
    "dic"
  } else if (!any(bayesian) && !any(vapply(models, inherits, NA, "occam_ridge"))) {
    "aic"
  } else if (identical(by, "kfold") || any(vapply(models, lacks_loo, NA))) {
    "kfold"
  } else {
    "loo"
  }
}

lacks_loo <- function(x) {
  !(inherits(x, c("formula", "occam_ml")) || is_bayesian(x) || is_plain_glm(x))
}

default_criteria <- function(models, natural) {
  scores <- models[vapply(models, inherits, NA, "occam_score")]
  if (length(scores) > 0L) scores[[1L]]$criterion else c("deviance", natural, if (natural == "aic") "bic")
}
