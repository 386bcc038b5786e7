#' Compare models
#'
#' Scores each model, ranks them, and says how far apart they are. It first makes sure that the
#' scores are of the same data.
#'
#' @section What is checked:
#' * **Rows.** Formulas are all fitted to the rows that none of them lacks. Finished fits must have
#'   used the same rows, in any order.
#' * **Response.** Models of `y` and of monotone transforms such as `log(y)` are put on the scale of
#'   `y` by the Jacobian. Unrelated responses are refused, as are densities (Gaussian, Gamma)
#'   against probabilities (binomial, Poisson).
#' * **Weights** that count copies of rows must be the same. Gaussian weights are part of the model,
#'   and may differ.
#' * **REML** fits are refitted by maximum likelihood.
#' * A **saturated** model, or any other without a finite score, ranks last and takes no weight.
#'
#' @param ... Formulas, fits (as for [score_aic()] or [score_waic()]), scores of one kind, or lists
#'   of these. Their names label the rows.
#' @param data,family,weights,offset,subset For the formulas, as in [fit_ml()]. The default family
#'   is Gaussian.
#' @param criteria A character vector of the columns to show, from `"deviance"`, `"aic"`, `"aicc"`,
#'   `"bic"`, `"loo"`, `"kfold"`, `"dic"` and `"waic"`. A fit that has no such score gets `NA`. To compare on
#'   new data, pass the scores.
#' @param by The criterion to rank by, a string. The default is AIC when all the fits are by maximum
#'   likelihood, DIC when all are Bayesian, and otherwise LOO (k-fold if a fit has no
#'   fair LOO, or folds are given); or if `criteria` lacks that, its
#'   first after the deviance. Formulas ranked by DIC or WAIC are fitted by [fit_bayes()].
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
  call <- environment()
  predictive <- check_choice(predictive, c("plugin", "student"), call)
  models <- gather_models(rlang::list2(...), rlang::enexprs(...), call)
  check_flag(stacking, call)
  dealt <- !(missing(folds) && missing(repeats) && missing(strata) && missing(groups))
  chosen <- choose_criteria(models, criteria, by, if (dealt) "kfold" else if (stacking) "loo", call)
  check_cross_validated(chosen, dealt, stacking, call)
  extras <- given_extras(rlang::enquo(weights), rlang::enquo(offset), rlang::enquo(subset))
  # Finished fits may be given the data in which to find their strata and groups.
  spare <- dealt && !any(vapply(models, inherits, NA, "formula"))
  fitted <- fit_models(models, if (!spare) data, family, extras, call, chosen$by %in% c("dic", "waic"))
  how <- list(predictive = predictive)
  if ("kfold" %in% chosen$criteria) {
    how$folds <- fold_settings(
      if (!missing(folds)) folds_argument(rlang::enquo(folds)),
      repeats,
      rlang::enquo(strata),
      rlang::enquo(groups)
    )
    how$data <- if (inherits(models[[1L]], "formula")) data else data %||% recover_data(models[[1L]])
  }
  scored <- score_models(fitted$fits, chosen$criteria, chosen$by, how, call)
  stacked <- if (stacking) stacking_weights(lapply(scored$scores, `[[`, chosen$by), call)
  notes <- c(fitted$notes, scored$notes, if (stacking) "The weights are stacking weights.")
  comparison <- new_comparison(scored$scores, chosen$criteria, chosen$by, notes, stacked)
  attr(comparison, "about")$average <- scored$average
  comparison
}

check_cross_validated <- function(chosen, dealt, stacking, call) {
  if (dealt && !"kfold" %in% chosen$criteria) {
    refuse("argument", "Folds were given, but {.val kfold} is not among the criteria.", call)
  }
  if (stacking && !chosen$by %in% c("loo", "kfold")) {
    refuse("argument", "Stacking needs a ranking by {.val loo} or {.val kfold}.", call)
  }
}

# `implied` is the criterion that other arguments call for, if any.
choose_criteria <- function(models, criteria, by, implied, call) {
  known <- names(criterion_labels)
  if (!is.null(criteria)) criteria <- check_choices(criteria, known, call)
  if (!is.null(by)) by <- check_choice(by, known, call)
  natural <- implied %||% natural_criterion(models, by)
  if (length(criteria) == 0L) criteria <- default_criteria(models, natural)
  by <- by %||% c(intersect(natural, criteria), setdiff(criteria, "deviance"), "deviance")[1L]
  if (by == "deviance") {
    refuse("criterion", c(
      "Can't rank models by their in-sample deviance, which never rises as terms are added.",
      i = "Rank by {.val aic}, {.val bic} or {.val loo}, or score them on {.arg newdata}."
    ), call)
  }
  list(criteria = union(criteria, by), by = by)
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
  if (is_tuned(x)) {
    !can_nest_loo(x)
  } else {
    !(inherits(x, c("formula", "occam_ml")) || is_bayesian(x) || is_plain_glm(x))
  }
}

default_criteria <- function(models, natural) {
  score <- Find(function(x) inherits(x, "occam_score"), models)
  score$criterion %||% c("deviance", natural, if (natural == "aic") "bic")
}

# `weights`, named by model, replace the criterion's own.
new_comparison <- function(scores, criteria, by, notes, weights = NULL) {
  field <- function(criterion, name) {
    vapply(scores, function(own) own[[criterion]][[name]] %||% NA_real_, 0)
  }
  given_order <- names(scores)
  ranked <- field(by, "estimate")
  scores <- scores[order(ranked)]
  ranked <- sort(ranked, na.last = TRUE)

  columns <- list(model = names(scores), df = field(by, "df"))
  for (criterion in criteria) columns[[criterion]] <- field(criterion, "estimate")
  if (!all(is.na(field(by, "mcse")))) columns$mcse <- field(by, "mcse")
  columns$delta <- nan_as_na(ranked - ranked[1L])
  columns$se_delta <- vapply(scores, function(own) difference_se(own[[by]], scores[[1L]][[by]]), 0)
  columns$weight <- weights[columns$model] %||% nan_as_na(core_normalise(-ranked / 2))
  if (!all(is.na(columns$bic))) {
    columns$log_bf <- log_bayes_factor(columns$bic[1L], columns$bic)
    columns$post_prob <- nan_as_na(core_normalise(-columns$bic / 2))
  }
  n <- scores[[1L]][[by]]$n
  notes <- c(notes, ranking_notes(columns, by, n))
  new_table(
    columns,
    "occam_comparison",
    list(
      by = by,
      n = n,
      given = given_order,
      notes = notes,
      se = field(by, "se"),
      in_sample = vapply(
        scores,
        function(own) own$deviance$estimate %||% own[[by]][["deviance"]] %||% NA_real_,
        0
      )
    )
  )
}

difference_se <- function(score, best) {
  if (identical(score, best) && is.finite(score$estimate)) {
    return(0)
  }
  if (is.null(score$pointwise) || length(score$pointwise) != length(best$pointwise)) {
    return(NA_real_)
  }
  nan_as_na(core_total(score$pointwise - best$pointwise)[2L])
}

ranking_notes <- function(columns, by, n) {
  errors <- replace(columns$mcse, is.na(columns$mcse), 0)
  tied <- setdiff(which(columns$delta < 2 * sqrt(errors^2 + errors[1L]^2)), 1L)
  c(
    if (!is.finite(columns[[by]][1L])) {
      caution("no_ranking", "No model has a finite ", criterion_labels[[by]], ".")
    },
    if (by %in% c("aic", "bic") && isTRUE(n < 2 * columns$df[1L])) {
      paste0(
        "The best model has ", describe_df(columns$df[1L]), " for n = ", format_count(n), ", where ",
        criterion_labels[[by]], " is too lenient. Try `by = \"aicc\"` or `by = \"loo\"`."
      )
    },
    if (length(tied) > 0L) {
      paste0(
        "The ",
        criterion_labels[[by]],
        " of ",
        enumerate(backtick(columns$model[tied])),
        " is within Monte Carlo error ",
        "of the best. More draws could change the order."
      )
    }
  )
}

#' @export
report.occam_comparison <- function(x) {
  about <- attr(x, "about")
  heading <- paste0(
    count_of(nrow(x), "model"), " ranked by ", criterion_labels[[about$by]],
    if (!is.na(about$n)) paste0(" (n = ", format_count(about$n), ")"), "; smaller is better"
  )
  formats <- list(df = format_df, weight = format_probability, post_prob = format_probability)
  new_report(heading, format_columns(x, formats), notes = about$notes, fold = "delta")
}
