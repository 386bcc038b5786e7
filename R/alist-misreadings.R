# Expressions of data that R computes without complaint, as something other than what they look like.

check_not_misread <- function(x, compiler) {
  # A function of the user's has variables of its own.
  for (call in if (!"function" %in% all.names(x)) calls_to(x, names(misreadings))) {
    if (length(call) < 3L || has_parameter(call, compiler) || !has_column(call, compiler)) next
    problem <- misreadings[[function_name(call)]](call, compiler)
    if (!is.null(problem)) {
      refuse_expression(compiler, call, "{.code {deparse1(call)}} {problem[1]}.", "{problem[2]}")
    }
  }
}

# Each takes a call, and gives what is wrong with it and the way out, or NULL.

misread_interaction <- function(x, compiler) {
  if (is.name(x[[2L]]) && is.name(x[[3L]]) && !any(all.vars(x) %in% compiler$spread)) {
    by_row <- lapply(as.list(x)[-1L], data_value, compiler)
    if (all(lengths(by_row) > 1L) && !all(vapply(by_row, is.factor, NA))) {
      c("is a sequence", "For an interaction, multiply with `*`.")
    }
  }
}

misread_group_term <- function(x, compiler) {
  if (is.numeric(x[[2L]])) c("is a logical `or`", "For an intercept for each group, write `a[group]`.")
}

misread_condition <- function(x, compiler) {
  c("looks at one row only", "Use `&` or `|`.")
}

misread_hinge <- function(x, compiler) {
  values <- as.list(x)[-1L][!nzchar(rlang::names2(x)[-1L])]
  if (!all(vapply(values, has_column, NA, compiler))) {
    c("is one number for all the rows", paste0("For each row's, use `p", function_name(x), "()`."))
  }
}

misread_level <- function(x, compiler) {
  column <- if (is.character(x[[3L]])) data_value(x[[2L]], compiler)
  known <- if (is.factor(column)) levels(column) else if (is.character(column)) unique(column)
  if (!is.null(known) && !x[[3L]] %in% known) {
    c("names a category that no row has", paste0("They are ", enumerate(dQuote(known, FALSE)), "."))
  }
}

# x[i] with a loop's counter, or x[group], which picks from the first few rows.
misread_rows <- function(x, compiler) {
  if (length(x) != 3L || !all(vapply(as.list(x)[-1L], function(x) is.name(x) && nzchar(x), NA))) {
    return(NULL)
  }
  index <- data_value(x[[3L]], compiler)
  counter <- length(index) == 1L && !has_column(x[[3L]], compiler)
  groups <- length(index) == compiler$rows && !is.logical(index) &&
    !all.vars(x[[3L]]) %in% compiler$spread &&
    (!is.numeric(index) || max(index, 0, na.rm = TRUE) <= compiler$rows / 2)
  if ((counter || groups) && length(data_value(x[[2L]], compiler)) == compiler$rows) {
    c("picks other rows of a column", paste0("A line holds for every row, so write `", x[[2L]], "`."))
  }
}

misreadings <- list(
  ":" = misread_interaction, "|" = misread_group_term, "&&" = misread_condition, "||" = misread_condition,
  max = misread_hinge, min = misread_hinge, "==" = misread_level, "!=" = misread_level, "[" = misread_rows
)
