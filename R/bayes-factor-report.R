# Bayes factors in words.

method_label <- function(methods) {
  vapply(factor_methods[methods], `[[`, "", "label", USE.NAMES = FALSE)
}

# Reads in the favoured direction.
describe_evidence <- function(log_bf10) {
  favoured <- ifelse(log_bf10 >= 0, "H1 than under H0", "H0 than under H1")
  text <- paste("the data are", format_exp(abs(log_bf10)), "times more likely under", favoured)
  ifelse(is.na(log_bf10), "there is no Bayes factor", text)
}

#' @rdname occam_bayes_factor
#' @export
format.occam_bayes_factor <- function(x, ...) {
  if (!is_intact(x)) {
    return(format(as.data.frame(x), ...))
  }
  side <- ifelse(x$log_bf10 < 0, "0", "1")
  size <- ifelse(x$method == "bic" & !is.na(x$n), paste(" with N =", format_count(x$n)), "")
  details <- sprintf(
    " (BF%s = %s, %s%s; P(H%s | data) %s at prior odds of %s for H1)",
    ifelse(side == "1", "10", "01"), format_exp(abs(x$log_bf10)), method_label(x$method), size,
    side, state_probability(ifelse(side == "1", x$p_h1, x$p_h0)), format_odds(x$prior_odds)
  )
  details[is.na(x$log_bf10)] <- ""
  sentences <- paste0("For ", x$effect, ", ", state_test(x), describe_evidence(x$log_bf10), details, ".")
  bounds <- exceeded_bounds(x)
  cautions <- vapply(seq_len(nrow(x)), function(i) {
    epsilon <- x[["epsilon"]][i] %||% NA
    paste(collapse = "", sprintf(" %s", c(
      if (!is.na(epsilon)) {
        sprintf("BF10 assumes sphericity (Greenhouse-Geisser epsilon = %s).", format_fixed(epsilon))
      },
      if (!is.na(bounds[i])) sellke_caution(format_exp(bounds[i])),
      attr(x, "about")$notes
    )))
  }, "")
  stats::setNames(paste0(sentences, cautions), x$effect)
}

# Journals drop the zero from a number that can't exceed 1.
state_probability <- function(p) {
  text <- sub("0.", ".", format_p_value(p), fixed = TRUE)
  ifelse(grepl("^[<>]", text), sub("(.)", "\\1 ", text), paste("=", text))
}

# The df and p that a paper gives, which are the corrected ones if there are any.
reported_test <- function(x) {
  lapply(c(df1 = "df1", df2 = "df2", p = "p"), function(name) x[[paste0(name, "_corrected")]] %||% x[[name]])
}

state_test <- function(x) {
  if (is.null(x[["f"]])) {
    return(NULL)
  }
  test <- reported_test(x)
  statistic <- if (is.null(x[["t"]])) {
    sprintf("F(%s, %s) = %s", format_df(test$df1), format_df(test$df2), format_fixed(x$f))
  } else {
    sprintf("t(%s) = %s", format_df(test$df2), format_fixed(x$t))
  }
  corrections <- vapply(seq_len(nrow(x)), function(i) {
    label <- correction_label(attr(x, "about")$corrections, !is.na(x[["epsilon"]][i] %||% NA))
    if (nzchar(label)) paste0(" (", label, ")") else ""
  }, "")
  paste0(statistic, ", p ", state_probability(test$p), corrections, ", ")
}

correction_label <- function(corrections, sphericity = TRUE) {
  enumerate(c(
    if (sphericity) sprintf("%s corrected", corrections$sphericity),
    sprintf("adjusted by the \"%s\" method", corrections$multiplicity)
  ))
}

format_odds <- function(odds) {
  as.character(signif(odds, 3L))
}

#' @export
report.occam_bayes_factor <- function(x) {
  about <- attr(x, "about")
  two_models <- length(about$models) == 2L && nrow(x) == 1L
  method <- enumerate(paste("the", method_label(unique(x$method))))
  heading <- paste0(
    plural(nrow(x), "Bayes factor"), ", by ", method,
    if (two_models) paste0(" (", describe_size(x$n, about$counts, "N"), ")")
  )
  # A long table says it all more briefly.
  findings <- if (nrow(x) == 1L && is.null(about$design)) {
    sprintf("BF10 = %s: %s.", format_exp(x$log_bf10), describe_evidence(x$log_bf10))
  } else if (nrow(x) <= 31L) {
    sprintf("%s: %s.", x$effect, describe_evidence(x$log_bf10))
  }
  odds <- enumerate(format_odds(unique(x$prior_odds)))
  odds <- paste0("Posterior probabilities start from prior odds of ", odds, " for H1.")
  corrected <- if (!is.null(about$corrections)) {
    paste0("As the fit asks, `p corrected` is ", correction_label(about$corrections), ". BF10 is not.")
  }
  notes <- c(about$notes, about$remarks, corrected, sphericity_note(x), sellke_note(x), odds)
  if (two_models) {
    table <- data.frame(
      hypothesis = c("H0", "H1"), model = about$models, bic = format_fixed(c(x$bic0, x$bic1)),
      post_prob = format_probability(c(x$p_h0, x$p_h1))
    )
    return(new_report(heading, table, findings, notes, labels = 2L))
  }
  new_report(
    c(heading, about$design), effects_table(x), findings, notes,
    minor = minor_columns, together = c("F", "t", "p", "p corrected", "BF10")
  )
}

# What gives way in a narrow console, first to last. The test and its Bayes factor never do.
minor_columns <- c("error term", "SS error", "SS", "P(H1 | data)", "N", "epsilon")

effects_table <- function(x) {
  tested <- !is.null(x[["f"]])
  shown <- c(
    "effect", "ss_effect", "ss_error", "df1", "df2", if (is.null(x[["t"]])) "f" else "t", "p", "p_corrected",
    "n", "error_term", "epsilon", if (!tested) c("bic0", "bic1"), "log_bf10", "p_h1"
  )
  if (!is.null(x[["ss_effect"]])) x$ss_effect <- drop_noise(x$ss_effect, x$ss_error)
  x <- as.data.frame(x)[intersect(shown, names(x))]
  x <- x[!(names(x) %in% c("n", "epsilon") & vapply(x, function(column) all(is.na(column)), NA))]
  table <- format_columns(x, list(
    ss_effect = format_digits, ss_error = format_digits, df1 = format_df, df2 = format_df,
    p = format_p_value, p_corrected = format_p_value, n = format_count, log_bf10 = format_exp,
    p_h1 = format_probability,
    epsilon = function(epsilon) ifelse(is.na(epsilon), "", format_fixed(epsilon))
  ))
  titles <- c(
    ss_effect = "SS", ss_error = "SS error", f = "F", n = "N", error_term = "error term",
    bic0 = "BIC0", bic1 = "BIC1", log_bf10 = "BF10", p_h1 = "P(H1 | data)", p_corrected = "p corrected"
  )
  retitled <- names(table) %in% names(titles)
  names(table)[retitled] <- titles[names(table)[retitled]]
  table
}

sphericity_note <- function(x) {
  if (!all(is.na(x[["epsilon"]]))) {
    "Sphericity is assumed where the Greenhouse-Geisser epsilon is shown; 1 is perfect sphericity."
  }
}

# The log of the Sellke bound where the factor exceeds it, and otherwise NA.
exceeded_bounds <- function(x) {
  if (is.null(x[["f"]])) {
    return(rep(NA_real_, nrow(x)))
  }
  test <- reported_test(x)
  bounds <- core_log_sellke_bound(stats::pf(x$f, test$df1, test$df2, lower.tail = FALSE, log.p = TRUE))
  ifelse(x$log_bf10 > bounds, bounds, NA_real_)
}

sellke_note <- function(x) {
  bounds <- exceeded_bounds(x)
  above <- which(!is.na(bounds))
  if (length(above) > 0L) {
    sellke_caution(enumerate(paste(format_exp(bounds[above]), "for", backtick(x$effect[above])), 10L))
  }
}

sellke_caution <- function(bounds) {
  paste0("BF10 may be generous: it exceeds the Sellke bound that the p-value sets, which is ", bounds, ".")
}
