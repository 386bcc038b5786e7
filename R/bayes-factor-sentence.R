# A Bayes factor table as sentences in APA style.

#' @rdname occam_bayes_factor
#' @export
format.occam_bayes_factor <- function(x, ...) {
  if (!is_intact(x)) {
    return(format(as.data.frame(x), ...))
  }
  about <- attr(x, "about")
  verdict <- verdicts(x)
  statements <- join_clauses(" ", state_findings(x, verdict), state_cautions(x, verdict))
  new_sentences(x$effect, statements, paste(about$notes, collapse = " "))
}

# Pastes vectors of clauses, leaving out those that are NULL, empty or NA.
join_clauses <- function(separator, ...) {
  clauses <- lapply(Filter(length, list(...)), function(text) replace(text, is.na(text), ""))
  Reduce(function(a, b) paste0(a, ifelse(nzchar(a) & nzchar(b), separator, ""), b), clauses, "")
}

bracket <- function(text) {
  ifelse(nzchar(text), paste0(" (", text, ")"), "")
}

state_findings <- function(x, verdict) {
  logs <- factor_logs(x)
  factors <- lapply(rlang::set_names(names(logs)), state_factor, x = x, labelled = TRUE)
  leading <- vapply(seq_len(nrow(x)), function(i) factors[[verdict$method[i]]][i], "")
  null <- verdict$log_bf10 < 0
  probability <- sprintf(
    "P(H%d | data) %s at prior odds of %s for H1", 1L - null,
    state_probability(ifelse(null, posterior_h1(-verdict$log_bf10, 1 / x$prior_odds), verdict$p_h1)),
    format_odds(x$prior_odds)
  )
  main <- join_clauses(
    ", ", state_test(x), state_effect_size(x), paste("there was", name_evidence(verdict$log_bf10)), leading,
    ifelse(is.na(null), NA, probability)
  )
  others <- lapply(names(logs), function(method) {
    reasons <- disagreement_reasons[disagreements(x, method, verdict)]
    strength <- ifelse(is.na(reasons), NA, name_evidence(logs[[method]]))
    text <- paste("The", method_label(method), "gave", join_clauses(", ", strength, state_factor(x, method)))
    text <- ifelse(is.na(reasons), paste0(text, "."), paste0(text, "; ", reasons))
    ifelse(verdict$method == method | is.na(logs[[method]]), NA, text)
  })
  do.call(join_clauses, c(" ", list(paste0(main, ".")), others))
}

# In the favoured direction, and with how it was found.
state_factor <- function(x, method, labelled = FALSE) {
  about <- attr(x, "about")
  log_bf10 <- factor_logs(x)[[method]]
  details <- join_clauses(
    ", ",
    if (labelled) {
      if (identical(method, prior_method(x)) && !is.null(about$prior)) {
        paste0(if (method == "jzs") "JZS ", "with ", about$prior)
      } else {
        method_label(method)
      }
    },
    if (method == "bic") ifelse(is.na(x$n), NA, paste("N =", format_count(x$n))),
    if (identical(method, prior_method(x))) state_error(x),
    if (!is.null(about$across) && labelled) paste("across", about$across, "models")
  )
  text <- paste0(
    factor_symbol(about, log_bf10 < 0), " = ", format_exp(abs(log_bf10)),
    bracket(details)
  )
  ifelse(is.na(log_bf10), NA_character_, text)
}

state_error <- function(x) {
  if (!is.null(x[["error_jzs"]])) {
    ifelse(x$error_jzs > 0, paste("numerical error <", format_bound(x$error_jzs)), NA)
  } else if (!is.null(x[["mcse"]])) {
    ifelse(x$mcse %in% 0, NA, paste("Monte Carlo error of its logarithm", vapply(x$mcse, format_error, "")))
  }
}

# Journals drop the zero from a number that can't exceed 1.
drop_zero <- function(text) {
  sub("^([-<>]?)0[.]", "\\1.", text)
}

state_probability <- function(p) {
  relate(drop_zero(format_p_value(p)))
}

state_test <- function(x) {
  test <- reported_test(x)
  statistic <- if (!is.null(x[["t"]])) {
    sprintf("t(%s) = %s", format_df(test$df2), format_fixed(x$t))
  } else if (!is.null(x[["f"]])) {
    sprintf("F(%s, %s) = %s", format_df(test$df1), format_df(test$df2), format_fixed(x$f))
  } else if (!is.null(x[["chisq"]])) {
    sprintf("chi-squared(%s, N = %s) = %s", format_df(test$df1), format_count(x$n), format_fixed(x$chisq))
  }
  if (is.null(statistic)) {
    return(NULL)
  }
  about <- attr(x, "about")
  labels <- c(correction_label(about$corrections, FALSE), correction_label(about$corrections))
  spherical <- is.na(x[["epsilon"]] %||% NA)
  mu <- about$analysis[["mu"]] %||% 0
  kind <- join_clauses(
    ", ", if (is_one_sided(about)) "one-sided", if (mu != 0) paste("against", format(mu, digits = 15L)),
    labels[2L - spherical]
  )
  text <- paste0(statistic, ", p ", state_probability(test$p), bracket(kind))
  ifelse(is.na(test$p), NA, text)
}

state_effect_size <- function(x) {
  if (is.null(x[["effect_size"]])) {
    return(NULL)
  }
  measure <- effect_measures[[attr(x, "about")$effect_size$measure]]
  number <- if (measure$bounded) function(value) drop_zero(format_fixed(value)) else format_fixed
  interval <- format_interval(x, number)
  text <- join_clauses(
    ", ", paste(measure$apa, "=", number(x$effect_size)),
    ifelse(nzchar(interval), paste(effect_size_titles(x)[2L], interval), NA)
  )
  ifelse(is.na(x$effect_size), NA, text)
}

state_cautions <- function(x, verdict) {
  bounds <- exceeded_bounds(x, verdict)
  epsilon <- x[["epsilon"]] %||% NA
  sphericity <- "The Bayesian analysis assumes sphericity (Greenhouse-Geisser epsilon = %s)."
  join_clauses(
    " ", ifelse(is.na(epsilon), NA, sprintf(sphericity, drop_zero(format_fixed(epsilon)))),
    ifelse(is.na(bounds), NA, sellke_caution(format_exp(bounds))),
    if (!is.null(attr(x, "about")$undefined)) "No JZS factor was available."
  )
}
