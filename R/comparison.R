# The table of a comparison, from each model's scores.

# `weights`, named by model, replace the criterion's own. `average` is what predict() needs.
# `instead` are the criteria to suggest for a small sample, and `asked` those that the user named.
new_comparison <- function(scores, criteria, by, notes, weights, average, instead = "aicc", asked = NULL) {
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
  errors <- field(by, "mcse")
  for (criterion in criteria) {
    columns[[criterion]] <- field(criterion, "estimate")
    if (criterion == by && !all(is.na(errors))) columns$mcse <- errors
  }
  columns$delta <- nan_as_na(columns[[by]] - best$estimate)
  columns$se_delta <- vapply(scores, function(own) difference_se(own[[by]], best), 0)
  columns$weight <- weights[columns$model] %||% nan_as_na(core_normalise(-columns[[by]] / 2))
  marginal <- shared_marginal(scores, columns[criteria])
  if (!is.null(marginal)) {
    columns$log_bf <- log_bayes_factor(columns[[marginal]][1L], columns[[marginal]])
    columns$post_prob <- nan_as_na(core_normalise(-columns[[marginal]] / 2))
  }
  se <- field(by, "se")
  # The gap between this and the estimate is the score's own penalty. K-fold has none.
  in_sample <- field(by, if (by == "dic") "dbar" else "deviance")
  drawn <- !is.na(field(by, "draws") + in_sample)
  if (any(drawn & !by %in% c("deviance", "test"))) {
    columns$penalty <- field(by, "penalty")
    # DIC adds pD to Dbar, which holds it once already.
    columns$p_eff <- columns$penalty / if (by == "dic") 1 else 2
    columns$se <- se
  }
  if (anyNA(in_sample) && !is.null(columns$deviance)) {
    in_sample[is.na(in_sample)] <- columns$deviance[is.na(in_sample)]
  }
  names(se) <- names(in_sample) <- columns$model
  new_table(columns, "occam_comparison", list(
    by = by, n = best$n, counts = best$counts, scored = describe_scored(best), given = given_order,
    notes = c(notes, units_note(best), ranking_notes(columns, by, best$n, instead)),
    se = se, in_sample = in_sample, drawn = drawn, asked = asked, average = average, marginal = marginal,
    marginal_errors = if (!is.null(marginal)) stats::setNames(field(marginal, "mcse"), columns$model)
  ))
}

# The criterion that gives Bayes factors. All must have it: a model that declines is not thereby improbable.
shared_marginal <- function(scores, columns) {
  for (criterion in names(columns)) {
    shared <- criterion_is(criterion, "marginal") && all(lengths(lapply(scores, .subset2, criterion)) > 0L)
    if (shared && !all(is.na(columns[[criterion]]))) {
      return(criterion)
    }
  }
}

# The names of what the models' penalties are added to.
in_sample_labels <- function(about) {
  drawn <- if (about$by == "dic") "Dbar" else "-2 lppd"
  c(if (!all(about$drawn %||% FALSE)) "deviance", if (any(about$drawn)) drawn)
}

in_sample_meanings <- c(
  deviance = "the deviance", Dbar = "Dbar, the mean deviance of the draws",
  "-2 lppd" = "-2 lppd, the fit averaged over the posterior"
)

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
    if (!is.na(about$n)) paste0(" (", about$scored, ")"), "; smaller is better"
  )
  # A model with no score has no weight at all, and a model with no rival has it all.
  share <- function(score) function(p) format_probability(p, !is.finite(score) | sum(is.finite(score)) == 1L)
  formats <- list(df = format_df, weight = share(x[[about$by]]), post_prob = share(x[[about$marginal]]))
  table <- format_columns(x, formats)
  findings <- NULL
  if (about$by == "evidence") {
    table$se_delta <- NULL
    findings <- "Evidence is -2 times the log marginal likelihood."
  }
  if (!is.null(table[["penalty"]])) {
    table <- with_penalty_columns(table, about)
    findings <- penalty_finding(about)
  }
  # To keep `p_eff` the columns may close up, as far as a document's 77 characters allow.
  optional <- c("log_bf", "post_prob", if (table_width(table, 1L) > 77L) "p_eff")
  new_report(
    heading, table, findings, about$notes,
    fold = "delta", optional = optional, numbers = match(x$model, about$given)
  )
}

# What belongs to the ranking's criterion stands beside it.
with_penalty_columns <- function(table, about) {
  own <- intersect(c("mcse", "se", "penalty", if (about$by != "dic") "p_eff"), names(table))
  others <- setdiff(names(table), c(own, "p_eff", setdiff("deviance", about$asked)))
  table[append(others, own, match(about$by, others))]
}

penalty_finding <- function(about) {
  paste0(
    criterion_label(about$by), " adds the penalty to ",
    paste(in_sample_meanings[in_sample_labels(about)], collapse = " or to "), ". The penalty is ",
    if (about$by == "dic") "pD" else "twice `p_eff`", ", the effective number of parameters."
  )
}
