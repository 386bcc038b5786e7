#' Score probability forecasts
#'
#' Scores forecasts by the probabilities that they gave to what then happened. The hit rate rewards
#' overconfidence; the others do not.
#'
#' @param prob For two classes, a vector of the probabilities of the event. For any number, a matrix
#'   or data frame with a row for each forecast and a column for each class, named after it.
#' @param outcome What happened. With a vector of probabilities: `TRUE` or 1 for the event, or a
#'   factor whose second level is the event. Otherwise each forecast's class, or its column number.
#'   A single column that is named after a class is the probability of that class.
#' @return A data frame of one row:
#'   * `n`, the number of forecasts; those with a missing value are left out;
#'   * `hit_rate`, the mean probability given to the outcomes;
#'   * `joint_likelihood`, their product, and `log_score`, its natural logarithm;
#'   * `deviance`, -2 times that;
#'   * `brier`, the mean squared error of the event's probability, or with more than two classes its
#'     sum over the classes.
#' @examples
#' score_forecast(forecasts$forecaster, forecasts$rain)
#' score_forecast(forecasts$newcomer, forecasts$rain)
#' @export
score_forecast <- function(prob, outcome) {
  if (missing(prob) || missing(outcome)) {
    refuse("argument", "Give both {.arg prob} and {.arg outcome}.")
  }
  if (is.data.frame(prob)) prob <- as.matrix(prob)
  if (!is.numeric(prob)) refuse_argument("prob", "probabilities", prob)
  outcome <- unlabel(outcome)
  if (!is.atomic(outcome) || !NROW(prob) %in% c(1L, length(outcome))) {
    refuse("argument", "There must be one forecast, or one for each of the {length(outcome)} outcomes.")
  }
  labels <- if (NCOL(prob) == 1L) {
    event_classes(outcome, colnames(prob))
  } else {
    column_classes(outcome, prob)
  }
  classes <- outcome_columns(outcome, labels)
  event <- if (NCOL(prob) == 1L && is.character(labels)) {
    paste0("The event is ", backtick(labels[2L]), ".")
  }
  score_complete_forecasts(if (NCOL(prob) == 1L) both_classes(prob) else prob, classes, event)
}

both_classes <- function(prob) {
  if (any(prob < 0 | prob > 1, na.rm = TRUE)) {
    refuse("probabilities", "{.arg prob} must lie between 0 and 1.")
  }
  cbind(1 - as.vector(prob), as.vector(prob))
}

# `classes` are the outcomes' columns of `prob`.
score_complete_forecasts <- function(prob, classes, notes) {
  lacking <- if (anyNA(classes) || anyNA(prob)) which(is.na(classes) | !stats::complete.cases(prob))
  if (length(lacking) == length(classes)) refuse("no_rows", "There is no complete forecast to score.")
  if (length(lacking) > 0L) {
    if (nrow(prob) > 1L) prob <- prob[-lacking, , drop = FALSE]
    classes <- classes[-lacking]
    notes <- c(notes, paste0("Left out for missing values: ", name_rows(lacking), "."))
  }
  sums <- core_sum_forecasts(as_distributions(prob, "prob"), classes)
  n <- length(classes)
  columns <- list(
    n = n, hit_rate = sums$hits / n, joint_likelihood = exp(sums$log_score), log_score = sums$log_score,
    deviance = -2 * sums$log_score, brier = sums$squared_error / n / if (ncol(prob) == 2L) 2 else 1
  )
  new_table(columns, "occam_forecast", list(notes = notes))
}

# The classes of a vector of probabilities, with its event second.
event_classes <- function(outcome, name) {
  labels <- if (is.factor(outcome)) levels(outcome) else if (is.character(outcome)) unique(outcome)
  labels <- labels[!is.na(labels)]
  if (isTRUE(name %in% labels) && length(labels) <= 2L) {
    c(c(setdiff(labels, name), "")[1L], name)
  } else if (is.factor(outcome) && length(labels) == 2L) {
    labels
  } else if (!is.character(outcome)) {
    0:1
  }
}

# The class of each column, or NULL if that is in doubt.
column_classes <- function(outcome, prob) {
  names <- colnames(prob)
  binary <- ncol(prob) == 2L && !is.factor(outcome) && all(outcome %in% c(0, 1, NA))
  if (!is.null(names) && (!is.numeric(outcome) || all(outcome %in% c(names, NA)))) {
    names
  } else if (is.factor(outcome) && nlevels(outcome) == ncol(prob)) {
    levels(outcome)
  } else if (!binary) {
    seq_len(ncol(prob))
  } else if (is.null(names) && (is.logical(outcome) || 0 %in% outcome)) {
    # Outcomes that are all 1 could as well be column numbers.
    0:1
  }
}

outcome_columns <- function(outcome, classes) {
  columns <- match(outcome, classes)
  unknown <- if (anyNA(columns)) is.na(columns) & !is.na(outcome)
  if (any(unknown)) {
    refuse("argument", c(
      "Can't tell which probability is that of the outcome {.val {as.character(outcome[unknown][1])}}.",
      i = "Name the columns of {.arg prob} after the outcomes, or give one vector for the outcome TRUE."
    ))
  }
  columns
}

#' @export
report.occam_forecast <- function(x) {
  table <- data.frame(
    score = c("Hit rate", "Joint likelihood", "Log score", "Deviance", "Brier score"),
    value = c(
      format_fixed(x$hit_rate, 3L), if (x$log_score == -Inf) "0" else format_exp(x$log_score),
      format_fixed(c(x$log_score, x$deviance)), format_fixed(x$brier, 3L)
    ),
    better = rep(c("higher", "lower"), 3:2)
  )
  new_report(paste("Scores of", count_of(x$n, "forecast")), table, notes = attr(x, "about")$notes)
}
