# Reads a formula's group terms, such as (1 + x | g).

is_bar <- function(x) {
  is_call_to(x, c("|", "||")) || (is_call_to(x, covariance_structures) && is_bar(x[[2L]]))
}

# Which terms have each of a formula's group terms.
bar_table <- function(terms) {
  attr(terms, "factors")[vapply(variable_expressions(terms), is_bar, NA), , drop = FALSE] > 0L
}

varying_terms <- function(formula) {
  terms <- stats::terms(formula, allowDotAsName = TRUE)
  bars <- Filter(is_bar, variable_expressions(terms))[rowSums(bar_table(terms)) > 0L]
  unlist(lapply(bars, split_bar), recursive = FALSE)
}

check_bars_added <- function(formula) {
  terms <- stats::terms(formula, allowDotAsName = TRUE)
  for (label in attr(terms, "term.labels")[colSums(bar_table(terms)) > 0L & attr(terms, "order") > 1L]) {
    refuse("formula", c("Can't cross the group term in {.code {label}}.", i = "Add it with {.code +}."))
  }
}

# The rest of a formula's right side, or NULL.
drop_bars <- function(x) {
  if (is_bar(x)) {
    return(NULL)
  }
  if (!is_call_to(x, c("+", "-", "("))) {
    return(x)
  }
  parts <- lapply(as.list(x)[-1L], drop_bars)
  kept <- parts[lengths(parts) > 0L]
  negated <- is_call_to(x, "-") && !is.null(parts[[length(parts)]])
  if (length(kept) == length(parts) || negated) as.call(c(x[[1L]], kept)) else kept[1L][[1L]]
}

# A term for each grouping factor, with its `variables`, its `slopes`, and whether they vary `apart`.
split_bar <- function(bar) {
  structure <- if (!is_call_to(bar, c("|", "||"))) function_name(bar)
  if (!is.null(structure)) bar <- bar[[2L]]
  slopes <- stats::terms(stats::as.formula(call("~", bar[[2L]])))
  factors <- stats::terms(stats::as.formula(call("~", bar[[3L]])))
  check_bar(bar, structure, slopes, factors)
  apart <- is_call_to(bar, "||") || identical(structure, "diag")
  lapply(unname(asplit(attr(factors, "factors") > 0L, 2L)), function(used) {
    variables <- variable_names(factors)[used]
    if (is_call_to(bar[[3L]], "/")) variables <- rev(variables)
    list(slopes = slopes, variables = variables, apart = apart)
  })
}

check_bar <- function(bar, structure, slopes, factors) {
  if (!is.null(structure) && !structure %in% c("us", "diag")) {
    refuse("formula", c(
      "Can't sample the covariance structure {.fn {structure}}.",
      i = "Use {.code |} for correlated effects, or {.code ||} for independent ones."
    ))
  }
  empty <- attr(slopes, "intercept") + length(attr(slopes, "term.labels")) == 0L
  if (empty || length(attr(factors, "term.labels")) == 0L || !is.null(attr(slopes, "offset"))) {
    refuse("formula", c(
      "Can't read the group term {.code ({deparse1(bar)})}.",
      i = "What varies stands left of the bar, and the grouping column right: {.code (1 + x | g)}."
    ))
  }
}
