#' K-fold cross-validation
#'
#' Leaves out each fold of rows in turn, refits the model to the rest, and scores the rows left out.
#' The estimate is their total deviance, averaged over any repeats. Use [set.seed()] to get the same
#' folds again, and [compare_fits()] to give several models the same folds.
#'
#' @details
#' Our fits are refitted on threads, with their columns built once from all the rows. A ridge fit's
#' lambda is tuned again within each fold. A Bayesian fit scores each row by its posterior predictive
#' density given the other folds, as "Posterior draws" in [score_loo()] describes.
#'
#' [Other packages' fits][occam-adapters] are refitted from their call. These refits, and those by your own
#' `fit` function, need the future.apply package and run wherever `future::plan()` says, with the same
#' result. An `lmer()` fit is refitted on threads, from its own columns and estimates.
#'
#' A mixed model predicts each row given the training rows of its groups, or with `groups` each group whole.
#'
#' A row that its fold's fit can't predict, such as one of a level that the fit has not seen, scores
#' `NA`, and a warning names it.
#'
#' @inheritParams score_deviance
#' @param x A formula, or a fit from this or another package. With `fit` and `log_lik`, a data frame.
#' @param folds The number of folds, or a column or vector of labels. A row labelled `NA` is never
#'   left out. `TRUE` for some rows and `FALSE` for the rest makes one validation set. The default is
#'   10, or with `groups` a fold for each group. For rolling-origin or blocked validation, give a list of
#'   `list(train = , test = )` row numbers, or an rsample set. A row that is tested more than once
#'   scores its mean.
#' @param data With a formula, its data frame. With a fit, the data that it was fitted to, if they
#'   can't be found from its call.
#' @param family With a formula, its family, as in [fit_ml()].
#' @param repeats How many times to draw the folds afresh, a whole number.
#' @param strata A column or vector whose values are each spread evenly over the folds.
#' @param groups A column or vector, such as a subject's ID, whose rows stay in one fold and are scored
#'   as one unit.
#' @param fit,log_lik For any other model: `fit(train)` returns a model of a data frame, and
#'   `log_lik(model, test)` the log density of each row of another.
#' @return A [score][occam_score] of the rows left out, which also holds
#'   * `squared_error`, the weighted sum of squared prediction errors, and `mse`, their weighted mean;
#'   * for a binomial response, `error_rate`, the share of trials whose likelier outcome was wrong;
#'   * `folds`, a matrix with each row's fold in each repeat, unless they were a list.
#'
#'   With repeats, `mcse` is the error that comes from drawing the folds. For a Bayesian fit and folds that
#'   are not random, it is the error of the draws.
#' @examples
#' set.seed(1)
#' score_kfold(mpg ~ wt + hp, data = mtcars, folds = 5, repeats = 10)
#' score_kfold(fit_ml(am ~ wt, mtcars, binomial()), folds = 4, strata = am)
#' score_kfold(weight ~ Time, data = ChickWeight, groups = Chick)
#'
#' one_step_ahead <- lapply(8:15, function(i) list(train = 1:i, test = i + 1))
#' score_kfold(Employed ~ GNP, one_step_ahead, longley)
#' @export
score_kfold <- function(x, folds = 10, data = NULL, family = NULL, repeats = 1, strata = NULL,
                        groups = NULL, fit = NULL, log_lik = NULL, ...) {
  folds <- if (!missing(folds)) value_or_name(rlang::enquo(folds))
  # An unnamed data frame after a formula is its data, as in every other score.
  if (is.data.frame(folds) && !inherits(folds, "rset")) {
    third <- data
    data <- folds
    folds <- if (!is_family_like(third)) third
    family <- family %||% if (is_family_like(third)) third
  }
  check_data(data)
  if (!is.null(fit) || !is.null(log_lik)) {
    check_no_model_arguments(NULL, family, model_extras(...))
    model <- function_model(if (missing(x)) data else x, fit, log_lik)
    data <- NULL
  } else if (!missing(x) && inherits(x, "formula")) {
    model <- read_model(x, data, family, ...)
  } else {
    model <- read_model(x, NULL, family, ...)
    if (!is.null(data)) model$data <- data
  }
  groups <- group_codes(rlang::enquo(groups), model, data)
  plan <- plan_folds(folds, repeats, rlang::enquo(strata), groups, model, data)
  single_score(model, "kfold", plan = plan, groups = groups)
}

kfold_score <- function(model, how) {
  held_out_score("kfold", model, how$plan, how$groups, folds = how$plan$folds, splits = how$plan$splits)
}

held_out_score <- function(criterion, model, plan, groups, ...) {
  runs <- plan$runs
  results <- model_held_out(model, runs, as.vector(groups))
  tested <- tested_rows(runs, length(model$basis$ids))
  average <- function(f) take_rows(average_runs(runs, Map(f, results, runs), length(model$basis$ids)), tested)
  response <- function(run) take_rows(model$basis$response, run$rows) %||% NA
  pointwise <- average(function(result, run) result$pointwise)
  basis <- basis_rows(model$basis, tested)
  if (is.null(basis$response)) basis <- list(size = length(pointwise))
  weights <- take_rows(
    take_rows(model$design$weights, counted_rows(model$design)) %||% model$basis$copies, tested
  )
  total_weight <- sum(weights %||% length(pointwise))
  weighted_sum <- function(f) nan_as_na(sum((weights %||% 1) * average(f)))
  squared_error <- weighted_sum(function(result, run) (response(run) - result$mean)^2)
  error_rate <- if (isTRUE(basis$binomial)) {
    weighted_sum(function(result, run) abs(response(run) - (result$mean > 0.5))) / total_weight
  }
  new_score(
    criterion, model, pointwise, NULL, NA_real_, basis,
    c(kfold_cautions(model, tested, pointwise, results), question_note(model, groups, criterion)),
    nan_as_na(held_out_error(plan, results)), if (!is.null(groups)) as_codes(take_rows(groups, tested)),
    grouped = !is.null(groups), squared_error = squared_error, mse = squared_error / total_weight,
    error_rate = error_rate, tested = tested, ...
  )
}

# Repeats show the error from drawing the folds as well as from any sampler. One draw of them shows nothing.
held_out_error <- function(plan, results) {
  if (NCOL(plan$folds) > 1L) {
    totals <- vapply(results, function(result) sum(result$pointwise), 0)
    return(stats::sd(totals) / sqrt(length(totals)))
  }
  errors <- unlist(lapply(results, `[[`, "errors"))
  if (length(errors) == 0L || isTRUE(plan$drawn)) {
    return(NA_real_)
  }
  times_tested <- unique(table(unlist(lapply(run_splits(plan$runs), `[[`, "test"))))
  if (length(times_tested) == 1L) sqrt(sum(errors^2)) / times_tested else NA_real_
}

# Each row's mean over the runs that test it.
average_runs <- function(runs, values, rows) {
  if (length(runs) == 1L && is.null(runs[[1L]]$rows)) {
    return(values[[1L]])
  }
  sums <- counts <- double(rows)
  for (k in seq_along(runs)) {
    held <- which(!is.na(runs[[k]]$folds))
    places <- take_rows(runs[[k]]$rows %||% seq_len(rows), held)
    sums[places] <- sums[places] + values[[k]][held]
    counts[places] <- counts[places] + 1
  }
  sums / counts
}

# Makes a run's result of its folds', each of which has a `pointwise`, a `mean`, an `mcse` and a `status` if
# it can.
gather_folds <- function(folds, parts) {
  members <- split(seq_along(folds), folds)
  gather <- function(field) {
    values <- Map(function(part, rows) rep_len(part[[field]] %||% NA_real_, length(rows)), parts, members)
    replace(rep(NA_real_, length(folds)), unlist(members), unlist(values))
  }
  list(
    pointwise = gather("pointwise"), mean = gather("mean"), errors = unlist(lapply(parts, `[[`, "mcse")),
    statuses = unlist(lapply(parts, `[[`, "status"))
  )
}

kfold_cautions <- function(model, tested, pointwise, results) {
  statuses <- unlist(lapply(results, `[[`, "statuses"))
  rows <- function(which) take_rows(tested %||% seq_along(pointwise), which(which))
  named <- function(which) name_rows(model$basis$ids[rows(which)])
  c(
    if (anyNA(pointwise)) {
      cause <- if ("failed" %in% statuses) {
        " Some folds could not be fitted."
      } else {
        describe_lone_levels(design_rows(model$design, counted_rows(model$design)), rows(is.na(pointwise)))
      }
      caution(
        "inestimable", "The other folds can't predict ", named(is.na(pointwise)), ", so the score is NA.",
        cause
      )
    },
    if (any(pointwise == Inf, na.rm = TRUE)) {
      cause <- if ("separated" %in% statuses) {
        " Some folds are separated."
      } else if ("exact" %in% statuses) {
        " Some folds are saturated."
      }
      caution("impossible", "The other folds give no probability to ", named(pointwise == Inf), ".", cause)
    },
    if ("unmixed" %in% statuses) unmixed_caution(),
    if ("unreached" %in% statuses) unreached_caution("some held-out rows"),
    if ("unconverged" %in% statuses) caution("convergence", "The fit has not converged in some folds.")
  )
}

#' @export
report.occam_kfold <- function(x) {
  folds <- max(x$folds, length(x$splits), na.rm = TRUE)
  scheme <- if (folds == 1L) {
    "One validation set"
  } else {
    count_of(folds, if (is.null(x$splits)) "fold" else "split")
  }
  repeats <- if (NCOL(x$folds) > 1L) paste0(", drawn ", ncol(x$folds), " times")
  error <- if (!is.na(x$mcse)) paste0(", with a Monte Carlo error of ", format_error(x$mcse))
  score_report(x, c(
    if (folds > 0L) paste0(scheme, repeats, error, "."), squared_error_finding(x),
    if (!is.null(x$error_rate)) paste0("Error rate ", format_fixed(x$error_rate, 3L), ".")
  ))
}
