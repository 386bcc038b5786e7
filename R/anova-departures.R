# Holds the F tests of a finished fit against ours, and says where and why they differ.

departure_note <- function(fit, study, analysis, type) {
  if (inherits(fit, "mlm")) {
    return(announce(
      "fit_differs", "The fit tests each column of the response by itself. Here they are repeated measures."
    ))
  }
  ours <- strata_table(analysis$strata)
  theirs <- fitted_tests(fit)
  theirs <- lapply(theirs, `[`, match(unordered_labels(ours$effect), unordered_labels(theirs$effect)))
  theirs <- utils::modifyList(ours[c("df1", "df2")], theirs)
  other_df <- theirs$df1 != ours$df1 | theirs$df2 != ours$df2
  differing <- which(!is.na(theirs$f) & (other_df | abs(theirs$f - ours$f) > 1e-6 * pmax(ours$f, 1)))
  if (length(differing) == 0L) {
    return(NULL)
  }
  state <- function(x) sprintf("F(%s, %s) = %s", format_df(x$df1), format_df(x$df2), format_digits(x$f))
  changes <- paste(backtick(ours$effect), "has", state(ours), "here and", state(theirs), "there")[differing]
  if (length(changes) > 3L) changes <- c(changes[1:2], paste(length(changes) - 2L, "more effects differ"))
  reasons <- if (inherits(fit, "afex_aov")) {
    afex_reasons(fit, study, type)
  } else {
    aov_reasons(fit, study, analysis, type, any(other_df[differing]))
  }
  announce(
    c("fit_differs", names(reasons)), "F differs from the fit's: ", paste(changes, collapse = "; "), ". ",
    paste(reasons, collapse = " ")
  )
}

unordered_labels <- function(labels) {
  parts <- strsplit(gsub("`", "", labels, fixed = TRUE), ":", fixed = TRUE)
  vapply(parts, function(x) paste(sort(x, method = "radix"), collapse = ":"), "")
}

# With the finest stratum first, which is where we test an effect.
fitted_tests <- function(fit) {
  if (inherits(fit, "afex_aov")) {
    # Its df may be corrected, and are otherwise ours.
    return(list(effect = rownames(fit$anova_table), f = fit$anova_table$F))
  }
  strata <- if (inherits(fit, "aovlist")) rev(unclass(fit)) else list(fit)
  do.call(Map, c(list(c), lapply(unname(strata), sequential_tests)))
}

sequential_tests <- function(fit) {
  fitted <- seq_len(fit$rank)
  terms <- as.integer(fit$assign[fit$qr$pivot[fitted]])
  present <- setdiff(terms, 0L)
  df1 <- tabulate(terms)[present]
  ss <- vapply(present, function(term) sum(fit$effects[fitted][terms == term]^2), 0)
  list(
    effect = as.character(attr(fit$terms, "term.labels"))[present], df1 = df1,
    df2 = rep(fit$df.residual, length(present)), f = ss / df1 / (sum(fit$residuals^2) / fit$df.residual)
  )
}

aov_reasons <- function(fit, study, analysis, type, other_df) {
  stratified <- inherits(fit, "aovlist")
  reasons <- c(
    averaged = paste(
      "aov() counts the rows of a cell as independent, but here they are averaged, so that the error is how",
      "an effect varies between subjects or units."
    ),
    incomplete = "aov() keeps the subjects who lack a cell.",
    strata = "aov() pools error terms, but here each within-subject effect has its own."
  )
  reasons <- c(
    reasons[names(reasons) %in% analysis$departures], variable_reasons(study),
    offset = if (stratified && length(study$offsets) > 0L) "With `Error()`, aov() ignores an offset."
  )
  if (is_unbalanced(study) || (length(reasons) == 0L && !other_df)) {
    reasons[["sequential"]] <- paste0(
      "The fit tests each term given those before it, but type ", strrep("I", type), " tests it given ",
      if (type == 3L) "all the others." else "all that do not contain it."
    )
  }
  if (length(reasons) == 0L) c(df = "The fit has other contrasts or error strata.") else reasons
}

variable_reasons <- function(study) {
  several <- function(x) length(unique(x)) > 2L
  coded <- c(study$variables[study$coded], Filter(is.numeric, study$error$labels))
  coded <- unique(names(Filter(several, coded)))
  added <- setdiff(study$covariates, study$written)
  c(
    coded = if (length(coded) > 0L) {
      paste0("The fit has a slope for ", enumerate(backtick(coded)), ", whose numbers are levels here.")
    },
    covariates = if (length(added) > 0L) paste0("The fit lacks ", enumerate(backtick(added)), ".")
  )
}

# Whether the order of the terms can matter.
is_unbalanced <- function(study) {
  factors <- Filter(is.factor, study$variables[rownames(study$effects)])
  uneven <- length(unique(tabulate(cross_codes(factors, length(study$y))))) > 1L
  ncol(study$effects) > 1L && (uneven || length(factors) < nrow(study$effects))
}

afex_reasons <- function(fit, study, type) {
  off_centre <- vapply(study$variables[study$covariates], function(x) abs(mean(x)) > 1e-8 * stats::sd(x), NA)
  c(
    centred = if (any(off_centre)) "The covariates are centred here.",
    type = if (type != afex_type(fit)) "The fit has another type of sums of squares."
  ) %||% c(contrasts = "The fit's contrasts do not sum to zero.")
}
