# The printout of a Bayes factor table.

#' @export
report.occam_bayes_factor <- function(x) {
  about <- attr(x, "about")
  verdict <- verdicts(x)
  two_models <- length(about$models) == 2L && nrow(x) == 1L
  methods <- names(factor_logs(x))
  heading <- paste0(
    plural(nrow(x) * length(methods), paste0(if (!is.null(about$across)) "Inclusion ", "Bayes factor")),
    ", by ", enumerate(paste("the", method_label(methods))),
    if (two_models) paste0(" (", describe_size(x$n, about$counts, "N"), ")")
  )
  notes <- c(
    disagreement_notes(x, verdict), outweighed_note(x, verdict), about$notes, about$remarks,
    hypothesis_note(about), corrected_note(about), sphericity_note(x), sellke_note(x, verdict),
    prior_note(x), about$undefined
  )
  findings <- verdict_lines(x, verdict, two_models)
  if (two_models) {
    return(new_report(c(heading, about$design), models_table(x), findings, notes, labels = 2L))
  }
  new_report(
    c(heading, about$design), effects_table(x, verdict), findings, notes, minor = minor_columns(x),
    together = c("F", "t", "chisq", "p", "p corrected", factor_titles(x))
  )
}

# A longer table holds its verdicts as columns.
most_verdict_lines <- 31L

verdict_lines <- function(x, verdict, two_models) {
  logs <- factor_logs(x)
  about <- attr(x, "about")
  leading <- verdict$method[which.max(is_exact_method(verdict$method))]
  source <- if (length(logs) > 1L) paste0(" by the exact ", method_name(leading), " factor")
  odds <- paste("prior odds of", format_odds(x$prior_odds[1L]))
  if (odds_differ(x)) odds <- "each row's prior odds"
  lead <- paste0(plural(nrow(x), "Verdict"), source, ", with P(H1 | data) from ", odds)
  if (nrow(x) > most_verdict_lines) {
    return(paste0(lead, "."))
  }
  known <- !is.na(verdict$log_bf10)
  evidence <- paste0(
    name_evidence(verdict$log_bf10),
    ifelse(known & verdict$method != leading, paste(", by", method_name(verdict$method)), "")
  )
  probability <- format_probability(verdict$p_h1)
  headline <- format_probability(x$p_h1)
  probability <- paste0(
    "P(H1 | data) ", relate(probability),
    ifelse(headline != probability, sprintf(" (%s: %s)", method_name(x$method), headline), "")
  )
  lines <- paste0(evidence, ifelse(known, paste0("; ", probability), ""), ".")
  in_words <- if (nrow(x) == 1L && known) {
    sprintf(
      "%s = %s: %s.", factor_symbol(about), format_exp(verdict$log_bf10),
      describe_evidence(verdict$log_bf10)
    )
  }
  c(paste0(lead, ":"), if (two_models) capitalise(lines) else paste0(x$effect, ": ", lines), in_words)
}

odds_differ <- function(x) {
  length(unique(format_odds(x$prior_odds))) > 1L
}

format_odds <- function(odds) {
  as.character(signif(odds, 3L))
}

factor_titles <- function(x) {
  methods <- names(factor_logs(x))
  symbol <- factor_symbol(attr(x, "about"))
  if (length(methods) > 1L) paste(symbol, method_name(methods)) else symbol
}

models_table <- function(x) {
  logs <- factor_logs(x)
  table <- data.frame(hypothesis = c("H0", "H1"), model = attr(x, "about")$models)
  for (score in c("bic", "evidence")) {
    values <- unlist(unclass(x)[paste0(score, 0:1)])
    if (length(values) > 0L) table[[score]] <- format_fixed(values)
  }
  if (length(logs) > 1L) {
    table[factor_titles(x)] <- lapply(logs, function(log_bf10) c("", format_exp(log_bf10)))
  } else {
    table$post_prob <- format_probability(c(x$p_h0, x$p_h1))
  }
  table
}

# What gives way in a narrow console, first to last. The test and its Bayes factors never do.
minor_columns <- function(x) {
  c("error term", "SS error", "SS", "N", "epsilon", rev(effect_size_titles(x)))
}

# `apa` is how a sentence names a measure. One that is `bounded` can't exceed 1.
effect_measures <- list(
  d = list(title = "d", apa = "d", bounded = FALSE),
  eta = list(title = "eta2p", apa = "partial eta squared", bounded = TRUE),
  r = list(title = "r", apa = "r", bounded = TRUE),
  v = list(title = "V", apa = "V", bounded = TRUE)
)

effect_size_titles <- function(x) {
  size <- attr(x, "about")$effect_size
  if (!is.null(size)) c(effect_measures[[size$measure]]$title, paste0(signif(100 * size$level, 6L), "% CI"))
}

format_interval <- function(x, format = format_fixed) {
  text <- sprintf("[%s, %s]", format(x$effect_size_lower), format(x$effect_size_upper))
  ifelse(is.na(x$effect_size_lower) | is.na(x$effect_size_upper), "", text)
}

effects_table <- function(x, verdict) {
  table <- test_table(x)
  if (!is.null(x[["effect_size"]])) {
    table[effect_size_titles(x)] <- list(format_fixed(x$effect_size), format_interval(x))
  }
  table[factor_titles(x)] <- lapply(factor_logs(x), format_exp)
  if (odds_differ(x)) table[["prior odds"]] <- format_odds(x$prior_odds)
  if (nrow(x) > most_verdict_lines) {
    table$verdict <- sub(" evidence for ", ", ", name_evidence(verdict$log_bf10), fixed = TRUE)
    table[["P(H1 | data)"]] <- format_probability(verdict$p_h1)
  }
  table
}

test_table <- function(x) {
  statistic <- utils::head(intersect(c("t", "f", "chisq"), names(x)), 1L)
  df <- if (identical(statistic, "f")) c("df1", "df2") else if (identical(statistic, "t")) "df2" else "df1"
  shown <- c(
    "effect", "ss_effect", "ss_error", df, statistic, "p", "p_corrected", "n", "error_term", "epsilon",
    if (length(statistic) == 0L) c("bic0", "bic1")
  )
  if (!is.null(x[["ss_effect"]])) x$ss_effect <- drop_noise(x$ss_effect, x$ss_error)
  x <- as.data.frame(x)[intersect(shown, names(x))]
  x <- x[!(names(x) %in% c("n", "epsilon") & vapply(x, function(column) all(is.na(column)), NA))]
  table <- format_columns(x, list(
    ss_effect = format_digits, ss_error = format_digits, df1 = format_df, df2 = format_df,
    p = format_p_value, p_corrected = format_p_value, n = format_count,
    epsilon = function(epsilon) ifelse(is.na(epsilon), "", format_fixed(epsilon))
  ))
  titles <- c(
    ss_effect = "SS", ss_error = "SS error", f = "F", n = "N", error_term = "error term",
    bic0 = "BIC0", bic1 = "BIC1", p_corrected = "p corrected",
    if (length(df) == 1L) rlang::set_names("df", df)
  )
  retitled <- names(table) %in% names(titles)
  names(table)[retitled] <- titles[names(table)[retitled]]
  table
}
