# The table of a comparison, from each model's scores.

# `weights`, named by model, replace the criterion's own. `average` is what predict() needs.
# `instead` are the criteria to suggest for a small sample.
new_comparison <- function(scores, criteria, by, notes, weights, average, instead = "aicc") {
  field <- function(criterion, name) {
    values <- rep(NA_real_, length(scores))
    for (k in seq_along(scores)) {
      value <- .subset2(scores[[k]][[criterion]], name)
      if (!is.null(value)) values[k] <- value
    }
    values
  }
  given_order <- names(scores)
  scores <- scores[order(field(by, "estimate"), method = "shell")]
  best <- scores[[1L]][[by]]

  columns <- list(model = names(scores), df = field(by, "df"))
  for (criterion in criteria) columns[[criterion]] <- field(criterion, "estimate")
  errors <- field(by, "mcse")
  if (!all(is.na(errors))) columns$mcse <- errors
  columns$delta <- nan_as_na(columns[[by]] - best$estimate)
  columns$se_delta <- vapply(scores, function(own) difference_se(own[[by]], best), 0)
  columns$weight <- weights[columns$model] %||% nan_as_na(core_normalise(-columns[[by]] / 2))
  if (!all(is.na(columns$bic))) {
    columns$log_bf <- log_bayes_factor(columns$bic[1L], columns$bic)
    columns$post_prob <- nan_as_na(core_normalise(-columns$bic / 2))
  }
  se <- field(by, "se")
  in_sample <- if (is.null(columns$deviance)) field(by, "deviance") else columns$deviance
  names(se) <- names(in_sample) <- columns$model
  new_table(columns, "occam_comparison", list(
    by = by, n = best$n, counts = best$counts, given = given_order,
    notes = c(notes, units_note(best), ranking_notes(columns, by, best$n, instead)),
    se = se, in_sample = in_sample, average = average
  ))
}

difference_se <- function(score, best) {
  if (identical(score, best) && is.finite(score$estimate)) {
    return(0)
  }
  ours <- .subset2(score, "pointwise")
  theirs <- .subset2(best, "pointwise")
  if (is.null(ours) || length(ours) != length(theirs)) NA_real_ else nan_as_na(core_total(ours - theirs)[2L])
}

ranking_notes <- function(columns, by, n, instead) {
  tied <- if (!is.null(columns$mcse)) {
    errors <- replace(columns$mcse, is.na(columns$mcse), 0)
    setdiff(which(columns$delta < 2 * sqrt(errors^2 + errors[1L]^2)), 1L)
  }
  c(
    if (!is.finite(columns[[by]][1L])) {
      caution("no_ranking", "No model has a finite ", criterion_label(by), ".")
    },
    if (by %in% c("aic", "bic") && isTRUE(n < 2 * columns$df[1L])) {
      paste0(
        "The best model has ", describe_df(columns$df[1L]), " for n = ", format_count(n), ", where ",
        criterion_label(by), " is too lenient. Try ", paste0("`by = \"", instead, "\"`", collapse = " or "),
        "."
      )
    },
    if (length(tied) > 0L) {
      paste0(
        "The ", criterion_label(by), " of ", enumerate(backtick(columns$model[tied])),
        " is within Monte Carlo error of the best. More draws could change the order."
      )
    }
  )
}

#' @export
report.occam_comparison <- function(x) {
  about <- attr(x, "about")
  heading <- paste0(
    count_of(nrow(x), "model"), " ranked by ", criterion_label(about$by),
    if (!is.na(about$n)) paste0(" (", describe_size(about$n, about$counts), ")"), "; smaller is better"
  )
  formats <- list(df = format_df, weight = format_probability, post_prob = format_probability)
  new_report(heading, format_columns(x, formats), notes = about$notes, fold = "delta")
}
