# Reads the few variables of a t test, a correlation or a table.

# How to name an argument in a result: as the user wrote it, if that is short.
argument_label <- function(expression, name) {
  label <- if (is.language(expression)) deparse1(expression) else name
  if (nchar(label) <= 40L) label else name
}

# The data of a formula may come second, as they do elsewhere.
formula_data <- function(y, data) {
  if (!is.null(y) && !is.null(data)) refuse("argument", "{.arg y} can't be used with a formula.")
  data %||% y
}

check_no_data <- function(data) {
  if (!is.null(data)) refuse("argument", "{.arg data} can only be used with a formula.")
}

# The variables on both sides of a formula, in order.
formula_variables <- function(formula, data) {
  check_data(data)
  variable_expressions(anova_terms(formula, data))
}

# A frame of `expressions`, with at least one complete row.
variables_frame <- function(expressions, data, env) {
  flat <- call("~", expressions[[1L]], join_terms(c(1, expressions[-1L])))
  frame <- read_frame(stats::as.formula(flat, env), data, NULL)
  if (length(frame$rows %||% frame$ids) == 0L) refuse_no_rows(frame)
  frame
}

# The same for a named list of vectors, which must be of one length.
vectors_frame <- function(vectors) {
  names <- make.unique(fill_names(rlang::names2(vectors), "column"))
  for (k in seq_along(vectors)) {
    if (is.null(vectors[[k]]) || NCOL(vectors[[k]]) != 1L) refuse_argument(names[k], "a vector", vectors[[k]])
  }
  sizes <- vapply(vectors, NROW, 0L)
  if (any(sizes != sizes[1L])) {
    refuse("length", c(
      "{.var {names}} must be paired, but have {sizes} values.", i = "Give NA for a value that is missing."
    ))
  }
  variables_frame(lapply(names, as.name), stats::setNames(as.list(vectors), names), baseenv())
}

# A matrix of a frame's variables in its complete rows.
frame_numbers <- function(frame) {
  for (name in names(frame$variables)) {
    x <- frame$variables[[name]]
    check_not_numbers_as_text(x, name, categories_allowed = FALSE)
    if (is.factor(x)) {
      refuse("response", c(
        "{.var {name}} must be numbers, not categories.",
        i = "To compare two groups, write {.code bf_ttest(y ~ group, data)}. For counts, use {.fn bf_table}."
      ))
    }
  }
  as.matrix(anova_response(frame, length(frame$variables)))
}
