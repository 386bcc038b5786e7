# Tapes whose rows are not the data's, but the elements of a parameter: those of priors and derived quantities.

# A compiler for a tape of so many `rows`. If they are the levels of a `column` of the data, a variable that has
# one value in each level can stand for the level.
level_compiler <- function(compiler, rows, line, column = NULL, key = "") {
  list2env(
    list(
      steps = list(), inputs = list(), compiled = new.env(), data = compiler$given, spread = NULL, rows = rows,
      line = line, by_level = TRUE, grouping = column, key = key
    ),
    rlang::env_clone(compiler)
  )
}

# The steps of such a tape, with their values and their parameters' places.
bind_levels <- function(compiler, layout) {
  groups <- level_codes(compiler)
  variables <- lapply(compiler$inputs, level_values, groups, compiler)
  design <- list(ids = seq_len(compiler$rows), variables = with_index_levels(variables, compiler))
  lapply(place_parameters(compiler$steps, layout), bind_step, design)
}

level_codes <- function(compiler) {
  column <- compiler$grouping
  index <- if (!is.null(column)) as_index(or_null(eval(column, compiler$given, compiler$env)))
  if (length(index) > 1L) {
    known <- compiler$uses$indexes[[compiler$key]]
    if (is.factor(index) && isTRUE(known$named)) match(index, known$levels) else as.integer(index)
  }
}

level_values <- function(x, groups, compiler) {
  value <- clean_variable(data_value(x, compiler), deparse1(x))
  if (is.factor(value)) value <- suppressMessages(clean_labels(value, ""))
  rows <- compiler$rows
  label <- deparse1(if (is_call_to(x, "as.character")) x[[2L]] else x)
  if (NROW(unique(value)) == 1L) {
    value <- take_rows(value, rep(1L, rows))
  } else if (NROW(value) == length(groups)) {
    value <- collapse_to_levels(value, groups, label, compiler)
  } else if (NROW(value) != rows) {
    refuse_line(
      compiler$line, "{.var {label}} has {NROW(value)} values, and the left side has {rows}.",
      "Give the left side its index, as in {.code a[group]}, or its length, as in {.code vector[{NROW(value)}]:a}.",
      "length"
    )
  }
  if (anyNA(value) || any(is.infinite(value))) {
    refuse_line(
      compiler$line, "{.var {label}} is missing or infinite for some elements of its left side.",
      "Leave those rows out of {.arg data}, and any levels that have no rows.", "variable"
    )
  }
  value
}

collapse_to_levels <- function(value, groups, label, compiler) {
  known <- which(stats::complete.cases(value, groups))
  collapsed <- take_rows(value, known[match(seq_len(compiler$rows), groups[known])])
  if (any(take_rows(collapsed, groups[known]) != take_rows(value, known), na.rm = TRUE)) {
    refuse_line(
      compiler$line, "{.var {label}} varies within the levels of {.var {deparse1(compiler$grouping)}}.",
      "Only what has one value for each level can stand here. Put it in the likelihood's linear model."
    )
  }
  collapsed
}
