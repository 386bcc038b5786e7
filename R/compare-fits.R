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
#'   Censored values and masses at zero must be in the same rows.
#' * **Weights** that count copies of rows must be the same. Precisions, as in `lm()`, are part of the
#'   model, and may differ.
#' * **Group effects.** A likelihood that is conditional on them is not ranked against one that integrates
#'   them out. For this and each package's conventions, see [occam-adapters].
#' * **REML** fits are refitted by maximum likelihood.
#' * A **saturated** or unconverged model, or any other without a finite score, ranks last with no weight.
#'
#' @section The default criterion:
#' | The models or arguments | Ranked by |
#' |---|---|
#' | All by maximum likelihood | AIC |
#' | All Bayesian | DIC |
#' | A mixture, a ridge fit, or `stacking = TRUE` | LOO |
#' | `folds`, `repeats`, `strata` or `groups`; or a mixture with a fit that has no LOO | K-fold |
#'
#' If `criteria` lacks that one, its first after the deviance is used. Formulas that are ranked by DIC,
#' WAIC or the evidence are fitted by [fit_bayes()].
#'
#' @param ... Formulas, fits (as for [score_aic()] or [score_waic()]), scores of one kind, or lists
#'   of these. Their names label the rows.
#' @param data,family,weights,offset,subset For the formulas, as in [fit_ml()]. The default family
#'   is Gaussian.
#' @param criteria A character vector of the columns to show, from `"deviance"`, `"aic"`, `"aicc"`,
#'   `"bic"`, `"loo"`, `"kfold"`, `"dic"`, `"waic"` and `"evidence"`. A fit that has no such score gets `NA`.
#'   To compare on new data, pass the scores.
#' @param by The criterion to rank by, a string. For the default, see below.
#' @param predictive How LOO scores a row, as in [score_loo()].
#' @param stacking `TRUE` for the weights of the mixture of the models that best predicts the
#'   held-out rows, by LOO or k-fold. Models that predict alike then share one weight.
#' @param folds,repeats,strata As in [score_kfold()]. Every model gets the same folds.
#' @param groups A column or vector whose rows are one unit, for every criterion: see [occam-criteria].
#' @param n A number to use as the sample size of BIC and AICc, or `NULL` for the usual rule.
#' @return A data frame of class `occam_comparison`, best model first:
#'   * `model`, and `df`, its number of parameters;
#'   * a column for each criterion, and beside the one that ranks, if it comes from draws, its Monte Carlo
#'     error `mcse`;
#'   * `delta`, the distance from the best model, and `se_delta`, its standard error;
#'   * `weight`, in proportion to `exp(-delta / 2)`;
#'   * if every model has a BIC, or every one its [evidence][score_evidence()], `log_bf`, the log Bayes factor
#'     against the first row, and `post_prob`, the posterior probability when all the models start equal;
#'   * if the ranking is by DIC, WAIC or LOO from posterior draws, that score's `penalty`; `p_eff`, its
#'     effective number of parameters (pD, pWAIC or p_loo); and its standard error `se`, though a gap is
#'     judged by `se_delta`. The penalty is printed in place of `deviance`, to which it is
#'     [not added][occam-criteria].
#'
#'   The printout leaves out `log_bf`, `post_prob` and `p_eff`, and shortens long names, where the table would
#'   not otherwise fit: see [occam-documents].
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
                         strata = NULL, groups = NULL, n = NULL) {
  settings <- list(predictive = check_choice(predictive, c("plugin", "student")), n = n)
  models <- gather_models(rlang::list2(...), rlang::enexprs(...))
  check_flag(stacking)
  folded <- !all(missing(folds), missing(repeats), missing(strata))
  grouped <- !missing(groups)
  implied <- if (folded || (grouped && is.null(by))) "kfold" else if (stacking) "loo"
  chosen <- choose_criteria(models, criteria, by, implied)
  check_cross_validated(chosen, folded, stacking)
  finished <- check_unfinished(models, any(folded, grouped, !is.null(n)))
  bayesian <- criterion_is(chosen$by, "bayesian")
  fitted <- fit_models(models, data, family, given_extras(), bayesian, any(folded, grouped))
  # Labels and row numbers are read against the first model's rows.
  first <- fitted$models[[1L]]
  settings$groups <- group_codes(rlang::enquo(groups), first, fitted$data)
  if ("kfold" %in% chosen$criteria && !finished) {
    folds <- if (!missing(folds)) value_or_name(rlang::enquo(folds))
    settings$plan <- plan_folds(folds, repeats, rlang::enquo(strata), settings$groups, first, fitted$data)
  }
  rank_models(fitted, chosen, settings, stacking)
}

rank_models <- function(fitted, chosen, settings, stacking) {
  models <- fitted$models
  scored <- score_models(models, chosen$criteria, chosen$by, settings)
  stacked <- if (stacking) stacking_weights(lapply(scored$scores, `[[`, chosen$by))
  notes <- c(fitted$notes, scored$notes, if (stacking) "The weights are stacking weights.")
  instead <- c("aicc", if ("loo" %in% Reduce(intersect, unique(lapply(models, .subset2, "criteria")))) "loo")
  average <- averaging_parts(models, scored$orders)
  new_comparison(scored$scores, chosen$criteria, chosen$by, notes, stacked, average, instead, chosen$asked)
}

# Whether the models are all finished scores, which take no `settings`.
check_unfinished <- function(models, settings) {
  finished <- is.null(Find(function(x) !is.list(x) || is.null(x$finished), models))
  if (finished && settings) refuse("argument", "Scores are finished. Pass the fits to score them anew.")
  finished
}

check_cross_validated <- function(chosen, folded, stacking) {
  if (folded && !"kfold" %in% chosen$criteria) {
    refuse("argument", "Folds were given, but {.val kfold} is not among the criteria.")
  }
  if (stacking && !criterion_is(chosen$by, "held_out")) {
    refuse("argument", "Stacking needs a ranking by {.val loo} or {.val kfold}.")
  }
}

# `implied` is the criterion that other arguments call for, if any.
choose_criteria <- function(models, criteria, by, implied) {
  known <- names(criterion_table)[names(criterion_table) != "jzs"]
  if (!is.null(criteria)) criteria <- check_choices(criteria, known)
  if (!is.null(by)) by <- check_choice(by, known)
  asked <- criteria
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
  list(criteria = c(criteria, by[!by %in% criteria]), by = by, asked = asked)
}

# The first that every model offers.
natural_criterion <- function(models, by) {
  # The evidence does not estimate what the others do, and can be had where they fail.
  if (identical(by, "evidence")) {
    return(by)
  }
  offers <- lapply(models, function(x) if (inherits(x, "formula")) formula_criteria(x, by) else x$criteria)
  natural <- c(Reduce(intersect, unique(offers)), offers[[1L]])[1L]
  if (criterion_is(natural, "held_out") && criterion_is(by, "held_out")) by else natural
}

default_criteria <- function(models, natural) {
  fitted <- models[!vapply(models, inherits, NA, "formula")]
  finished <- Find(Negate(is.null), lapply(fitted, `[[`, "finished"))
  conditional <- any(vapply(fitted, function(model) identical(model$basis$focus, "conditional"), NA))
  finished$criterion %||% c("deviance", natural, if (natural == "aic" && !conditional) "bic")
}
