# Bayes factors in words.

method_labels <- c(bic = "BIC approximation", pearson = "Pearson type VI prior")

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
  # Journals drop the zero from a number that can't exceed 1.
  stated <- function(p) {
    text <- sub("0.", ".", format_p_value(p), fixed = TRUE)
    ifelse(grepl("^[<>]", text), sub("(.)", "\\1 ", text), paste("=", text))
  }
  side <- ifelse(x$log_bf10 < 0, "0", "1")
  test <- if (!is.null(x[["t"]])) {
    sprintf("t(%s) = %s, p %s, ", format_df(x$df2), format_fixed(x$t), stated(x$p))
  } else if (!is.null(x[["f"]])) {
    sprintf("F(%s, %s) = %s, p %s, ", format_df(x$df1), format_df(x$df2), format_fixed(x$f), stated(x$p))
  }
  size <- ifelse(x$method == "bic" & !is.na(x$n), paste(" with N =", format_count(x$n)), "")
  details <- sprintf(
    " (BF%s = %s, %s%s; P(H%s | data) %s at prior odds of %s for H1)",
    ifelse(side == "1", "10", "01"), format_exp(abs(x$log_bf10)), method_labels[x$method], size,
    side, stated(ifelse(side == "1", x$p_h1, x$p_h0)), format_odds(x$prior_odds)
  )
  details[is.na(x$log_bf10)] <- ""
  sentences <- paste0("For ", x$effect, ", ", test, describe_evidence(x$log_bf10), details, ".")
  stats::setNames(sentences, x$effect)
}

format_odds <- function(odds) {
  as.character(signif(odds, 3L))
}

#' @export
report.occam_bayes_factor <- function(x) {
  about <- attr(x, "about")
  two_models <- length(about$models) == 2L && nrow(x) == 1L
  method <- enumerate(paste("the", method_labels[unique(x$method)]))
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
  notes <- c(about$notes, sphericity_note(x), sellke_note(x), odds)
  if (two_models) {
    table <- data.frame(
      hypothesis = c("H0", "H1"), model = about$models, bic = format_fixed(c(x$bic0, x$bic1)),
      post_prob = format_probability(c(x$p_h0, x$p_h1))
    )
    return(new_report(heading, table, findings, notes, labels = 2L))
  }
  new_report(c(heading, about$design), effects_table(x), findings, notes, fold = "N")
}

effects_table <- function(x) {
  tested <- !is.null(x[["f"]])
  shown <- c(
    "effect", "ss_effect", "ss_error", "df1", "df2", if (is.null(x[["t"]])) "f" else "t", "p",
    "n", "error_term", "epsilon", if (!tested) c("bic0", "bic1"), "log_bf10", "p_h1"
  )
  x <- as.data.frame(x)[intersect(shown, names(x))]
  x <- x[!(names(x) %in% c("n", "epsilon") & vapply(x, function(column) all(is.na(column)), NA))]
  table <- format_columns(x, list(
    ss_effect = format_digits, ss_error = format_digits, df1 = format_df, df2 = format_df,
    p = format_p_value, n = format_count, log_bf10 = format_exp, p_h1 = format_probability,
    epsilon = function(epsilon) ifelse(is.na(epsilon), "", format_fixed(epsilon))
  ))
  titles <- c(
    ss_effect = "SS", ss_error = "SS error", f = "F", n = "N", error_term = "error term",
    bic0 = "BIC0", bic1 = "BIC1", log_bf10 = "BF10", p_h1 = "P(H1 | data)"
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

sellke_note <- function(x) {
  if (is.null(x[["f"]])) {
    return(NULL)
  }
  bound <- core_log_sellke_bound(stats::pf(x$f, x$df1, x$df2, lower.tail = FALSE, log.p = TRUE))
  above <- which(x$log_bf10 > bound)
  if (length(above) > 0L) {
    paste0(
      "BF10 may be generous: it exceeds the Sellke bound that the p-value sets, which is ",
      enumerate(paste(format_exp(bound[above]), "for", backtick(x$effect[above])), 10L), "."
    )
  }
}
