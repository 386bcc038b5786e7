#' K-fold cross-validation
#'
#' Leaves out each fold of rows in turn, refits the model to the rest, and scores the rows left out.
#' The estimate is their total deviance, averaged over any repeats. Use [set.seed()] to get the same
#' folds again, and [compare_fits()] to give several models the same folds.
#'
#' @details
#' Our fits are refitted on threads, with their columns built once from all the rows. A ridge fit's
#' lambda is tuned again within each fold. A Bayesian fit scores each row by its likelihood averaged
#' over the fold's posterior.
#'
#' Other packages' fits, such as `nls()`, `gam()`, `glm.nb()` and `lmer()`, are refitted from their
#' call. A mixed model predicts each row given the training rows of its groups. These refits, and
#' those by your own `fit` function, need the future.apply package and run wherever
#' `future::plan()` says, with the same result.
#'
#' A row that its fold's fit can't predict, such as one of a level that the fit has not seen, scores
#' `NA`, and a warning names it.
#'
#' @inheritParams score_deviance
#' @param x A formula, or a fit from this or another package. With `fit` and `log_lik`, a data frame.
#' @param folds The number of folds, or a column or vector of labels. A row labelled `NA` is never
#'   left out. `TRUE` for some rows and `FALSE` for the rest makes one validation set. The default is
#'   10, or with `groups` a fold for each group.
#' @param data With a formula, its data frame. With a fit, the data that it was fitted to, if they
#'   can't be found from its call.
#' @param family With a formula, its family, as in [fit_ml()].
#' @param repeats How many times to deal the folds afresh, a whole number.
#' @param strata A column or vector whose values are each spread evenly over the folds.
#' @param groups A column or vector, such as a subject's ID, whose rows stay in one fold.
#' @param fit,log_lik For any other model: `fit(train)` returns a model of a data frame, and
#'   `log_lik(model, test)` the log density of each row of another.
#' @return A [score][occam_score] of the rows left out, which also holds
#'   * `squared_error`, the weighted sum of squared prediction errors, and `mse`, their weighted mean;
#'   * for a binomial response, `error_rate`, the share of trials whose likelier outcome was wrong;
#'   * `folds`, a matrix with each row's fold in each repeat.
#'
#'   With repeats, `mcse` is the error that comes from dealing the folds.
#' @examples
#' set.seed(1)
#' score_kfold(mpg ~ wt + hp, data = mtcars, folds = 5, repeats = 10)
#' score_kfold(fit_ml(am ~ wt, mtcars, binomial()), folds = 4, strata = am)
#' score_kfold(weight ~ Time, data = ChickWeight, groups = Chick)
#' @export
score_kfold <- function(x, folds = 10, data = NULL, family = NULL, repeats = 1, strata = NULL,
                        groups = NULL, fit = NULL, log_lik = NULL, ...) {
  folds <- if (!missing(folds)) value_or_name(rlang::enquo(folds))
  # An unnamed data frame after a formula is its data, as in every other score.
  if (is.data.frame(folds)) {
    third <- data
    data <- folds
    folds <- if (is.numeric(third)) third
    family <- family %||% if (!is.numeric(third)) third
  }
  settings <- fold_settings(folds, repeats, rlang::enquo(strata), rlang::enquo(groups))
  if (!is.null(fit) || !is.null(log_lik)) {
    check_no_model_arguments(NULL, family, model_extras(...))
    model <- function_model(if (missing(x)) data else x, fit, log_lik)
    return(kfold_score(model, plan_folds(settings, model$design$ids, NULL, model$data)))
  }
  check_data(data)
  formula <- !missing(x) && inherits(x, "formula")
  model <- if (!missing(x) && inherits(x, "occam_bayes")) {
    check_no_model_arguments(NULL, family, model_extras(...))
    check_format(x)
  } else {
    check_not_stan(if (!missing(x)) x)
    as_fit(x, if (formula) data, family, ...)
  }
  if (!formula) data <- data %||% recover_data(x)
  kfold_score(model, plan_folds(settings, model_basis(model)$ids, model$design, data), data)
}

check_not_stan <- function(x) {
  if (is_bayesian(x) || inherits(x, "occam_posterior")) {
    refuse("unsupported", c(
      "Can't refit a model from rstanarm or brms.",
      i = "Use {.fn score_loo}, or give {.arg fit} and {.arg log_lik} functions."
    ))
  }
}

model_basis <- function(model) {
  if (inherits(model, "occam_bayes")) {
    bayes_basis(model, scored_design(model, model$design))
  } else {
    fit_basis(model)
  }
}

kfold_score <- function(model, plan, data = NULL) {
  design <- if (inherits(model, "occam_bayes")) scored_design(model, model$design) else model$design
  counted <- counted_rows(design) %||% seq_along(design$ids)
  tested <- if (anyNA(plan)) which(!is.na(plan[, 1L]))
  rows <- take_rows(counted, tested)
  all_rows <- length(rows) == length(design$ids)
  test <- if (all_rows) design else design_rows(design, rows)
  runs <- lapply(seq_len(ncol(plan)), function(i) {
    folds <- if (all_rows) {
      plan[, i]
    } else {
      replace(rep(NA_integer_, length(design$ids)), counted, plan[, i])
    }
    run <- held_out(model, folds, data)
    if (all_rows) run else c(lapply(run[c("pointwise", "mean")], `[`, rows), run["statuses"])
  })
  average <- function(f) {
    if (length(runs) == 1L) f(runs[[1L]]) else Reduce(`+`, lapply(runs, f)) / length(runs)
  }
  pointwise <- nan_as_na(average(function(run) run$pointwise))
  total <- nan_as_na(core_total(pointwise))
  totals <- vapply(runs, function(run) sum(run$pointwise), 0)
  weights <- test$weights %||% 1
  total_weight <- sum(test$weights %||% length(rows))
  squared_error <- nan_as_na(average(function(run) {
    sum(weights * ((test$response %||% NA) - run$mean)^2)
  }))
  error_rate <- if (identical(model$family$family, "binomial")) {
    average(function(run) sum(weights * ifelse(run$mean > 0.5, 1 - test$response, test$response))) /
      total_weight
  }
  basis <- if (inherits(model, "occam_function")) list() else basis_rows(model_basis(model), tested)
  new_score(
    "kfold",
    total[1L],
    total[2L],
    NA_real_,
    pointwise,
    sample_size(test, model$family %||% as_family(NULL)),
    model_df(model),
    basis,
    c(model$notes, kfold_cautions(test, design, rows, pointwise, runs)),
    if (length(runs) > 1L) nan_as_na(stats::sd(totals) / sqrt(length(runs))) else NA_real_,
    squared_error = squared_error,
    mse = squared_error / total_weight,
    error_rate = error_rate,
    folds = plan,
    tested = tested
  )
}

kfold_cautions <- function(test, design, rows, pointwise, runs) {
  statuses <- unlist(lapply(runs, `[[`, "statuses"))
  unscored <- which(is.na(pointwise))
  impossible <- which(pointwise == Inf)
  c(
    if (length(unscored) > 0L) {
      cause <- if ("failed" %in% statuses) {
        " Some folds could not be fitted."
      } else {
        describe_lone_levels(design, rows[unscored])
      }
      caution(
        "inestimable", "The other folds can't predict ", name_rows(test$ids[unscored]),
        ", so the score is NA.", cause
      )
    },
    if (length(impossible) > 0L) {
      cause <- if ("separated" %in% statuses) {
        " Some folds are separated."
      } else if ("exact" %in% statuses) {
        " Some folds are saturated."
      }
      caution(
        "impossible", "The other folds give no probability to ", name_rows(test$ids[impossible]), ".",
        cause
      )
    },
    if ("unmixed" %in% statuses) caution("convergence", "The sampler has not converged in some folds.")
  )
}

#' @export
report.occam_kfold <- function(x) {
  folds <- max(x$folds, na.rm = TRUE)
  scheme <- if (folds == 1L) "One validation set" else count_of(folds, "fold")
  repeats <- if (ncol(x$folds) > 1L) {
    paste0(", dealt ", ncol(x$folds), " times, with a Monte Carlo error of ", format_digits(x$mcse, 2L))
  }
  score_report(x, c(
    paste0(scheme, repeats, "."), squared_error_finding(x),
    if (!is.null(x$error_rate)) paste0("Error rate ", format_fixed(x$error_rate, 3L), ".")
  ))
}
