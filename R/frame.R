# A frame is a formula's variables, evaluated on all the rows of the data, with the positions of
# the rows that can be used. Unlike model.frame(), it copies nothing that is already numbers.

# `extras` holds the quosures of `weights`, `offset` and `subset` that were given. The labels of data that
# another package has `fitted` stand as they are.
read_frame <- function(formula, data, extras, fitted = FALSE) {
  if (inherits(data, c("table", "mts"))) data <- as.data.frame(data)
  check_data(data)
  terms <- formula_terms(formula, data)
  if (is.call(terms[[2L]])) check_bound_columns(terms[[2L]], data)
  frame <- evaluate_frame(terms, data)
  if (frame$source_rows == 0L) refuse("no_rows", "The data have no rows.")
  if (!fitted) frame$variables <- clean_frame_labels(frame, data)
  announce_total_row(frame$variables[[1L]], names(frame$variables)[1L])
  if (length(extras) > 0L) frame <- add_extras(frame, extras, data)
  frame$origin <- response_origin(terms, data)
  frame$raw <- raw_columns(frame, data)
  frame$tabulated <- is_tabulation(data)
  # A data.table can later be changed in place, under a fit that shares its columns.
  if (inherits(data, "data.table")) frame <- rlang::duplicate(frame)
  drop_missing(frame)
}

# A spreadsheet's total is read as one more row. A few rows rule that out, and so spare a pass over them all.
announce_total_row <- function(y, name) {
  last <- length(y)
  if (last < 6L || is.object(y) || !is.numeric(y) || is.matrix(y)) {
    return(invisible())
  }
  first <- as.double(y[seq_len(min(last - 1L, 20L))])
  possible <- isTRUE(y[last] > 0.99 * sum(abs(first), na.rm = TRUE)) && sum(first != 0, na.rm = TRUE) > 3L
  if (possible && isTRUE(abs(sum(as.double(y), na.rm = TRUE) / y[last] - 2) < 1e-9)) {
    announce_once("total_row", paste0(
      "The last value of ", backtick(name), " is the sum of the others. If that row is a total, leave it out."
    ))
  }
}

clean_frame_labels <- function(frame, data) {
  variables <- frame$variables
  for (i in seq_along(variables)) {
    if (!inherits(variables[[i]], "factor") || (i > 1L && !in_effects(frame$terms)[i])) next
    expression <- attr(frame$terms, "variables")[[i + 1L]]
    x <- without_blank_parts(variables[[i]], expression, data, environment(frame$terms))
    variables[[i]] <- clean_labels(x, names(variables)[i])
  }
  variables
}

# For each variable, whether a term has it. `y ~ . - name` keeps `name` among its variables.
in_effects <- function(terms) {
  rowSums(matrix(attr(terms, "factors"), length(attr(terms, "variables")) - 1L)) > 0L
}

# Those quosures, from the frame of a function that has the three arguments.
given_extras <- function(frame = parent.frame()) {
  if (identical(substitute(c(weights, offset, subset), frame), quote(c(NULL, NULL, NULL)))) {
    return(NULL)
  }
  extras <- eval(quote(rlang::enquos(weights = weights, offset = offset, subset = subset)), frame)
  Filter(Negate(rlang::quo_is_null), extras)
}

# The columns inside a model's expressions, from which plots make new rows.
raw_columns <- function(frame, data) {
  names <- all.vars(frame$terms)
  if (!is.null(frame$extras)) names <- c(names, unlist(lapply(frame$extras, all.vars)))
  raw <- NULL
  for (name in names[!names %in% names(frame$variables)]) {
    value <- if (name %in% names(data)) data[[name]] else get0(name, environment(frame$terms))
    if (is.atomic(value) && NROW(value) == frame$source_rows) raw[name] <- list(value)
  }
  raw
}

formula_terms <- function(formula, data) {
  if (!inherits(formula, "formula") || length(formula) != 3L) {
    refuse_argument("formula", "a formula with a response, such as y ~ x", formula)
  }
  symbols <- all.names(formula)
  terms <- withCallingHandlers(
    stats::terms.formula(formula, data = if (any(symbols == ".")) data),
    error = function(error) refuse("formula", "Can't read the formula.", parent = error)
  )
  if (any(symbols == "|" | symbols == "||" | symbols == "Error")) check_no_random_effects(terms)
  terms
}

check_no_random_effects <- function(terms) {
  for (variable in variable_expressions(terms)) {
    if (is_call_to(variable, c("|", "||", "Error"))) {
      refuse("formula", c(
        "Can't fit the random effect {.code {deparse1(variable)}}.",
        i = "Pass the formula to {.fn fit_bayes}, {.fn score_aic} or {.fn compare_fits}."
      ))
    }
  }
}

evaluate_frame <- function(terms, data) {
  env <- attr(terms, ".Environment")
  fitted <- attr(terms, "predvars")
  predvars <- as.vector(if (is.null(fitted)) attr(terms, "variables") else fitted, "list")
  names <- variable_names(terms)
  variables <- .subset(if (is.list(data)) data else list(), match(names, names(data)))
  for (i in seq_along(names)) {
    expression <- predvars[[i + 1L]]
    value <- variables[[i]]
    if (is.null(value) || !is.name(expression)) value <- evaluate_variable(expression, data, env)
    if (is.null(fitted) && is.call(expression)) {
      if (sum(names == names[i]) > 1L) {
        refuse("formula", c("{.var {names[i]}} is both a column and a term.", i = "Rename the column."))
      }
      predvars[[i + 1L]] <- prediction_call(expression, value, data, env)
    }
    plain <- is.numeric(value) && is.null(attributes(value))
    variables[[i]] <- if (plain) value else clean_variable(value, names[i])
  }
  names(variables) <- names
  attr(terms, "predvars") <- as.call(predvars)
  new_frame(terms, variables, data)
}

new_frame <- function(terms, variables, data) {
  ids <- attr(data, "row.names")
  size <- if (length(variables) > 0L) NROW(variables[[1L]]) else length(ids)
  for (i in seq_along(variables)) {
    if (length(variables[[i]]) != size) check_length(variables[[i]], names(variables)[i], size)
  }
  list(
    terms = terms,
    variables = variables,
    source_rows = size,
    ids = if (length(ids) == size) ids else seq_len(size),
    data_names = names(data)
  )
}

variable_names <- function(terms) {
  expressions <- variable_expressions(terms)
  names <- character(length(expressions))
  for (i in seq_along(names)) {
    x <- expressions[[i]]
    names[i] <- if (is.name(x)) as.character(x) else deparse1(x)
  }
  names
}

check_length <- function(value, name, size) {
  if (NROW(value) != size) {
    refuse("length", c(
      "{.var {name}} has {NROW(value)} value{?s}, but there {cli::qty(size)}{?is/are} {size} row{?s}.",
      i = "Put all of the model's variables in one data frame."
    ))
  }
}

add_extras <- function(frame, extras, data) {
  for (name in names(extras)) {
    expression <- rlang::quo_get_expr(extras[[name]])
    value <- evaluate_variable(expression, data, rlang::quo_get_env(extras[[name]]))
    if (is.null(value)) next
    if (name == "subset") {
      frame$rows <- subset_rows(value, frame)
    } else {
      frame <- add_row_values(frame, name, value)
      frame$extras[[name]] <- expression
    }
  }
  frame
}

# Weights and offsets stand among the variables, under model.frame()'s names for them.
add_row_values <- function(frame, name, value) {
  value <- clean_variable(value, name)
  if (!(is.numeric(value) || is.logical(value)) || NCOL(value) != 1L) {
    refuse_argument(name, "a number for each row", value)
  }
  check_length(value, name, frame$source_rows)
  frame$variables[[paste0("(", name, ")")]] <- value
  frame
}

subset_rows <- function(subset, frame) {
  if (is.logical(subset)) {
    if (length(subset) != 1L) check_length(subset, "subset", frame$source_rows)
    return(which(rep_len(subset, frame$source_rows)))
  }
  rows <- if (is.character(subset)) {
    match(subset, frame$ids)
  } else if (is.numeric(subset)) {
    tryCatch(seq_len(frame$source_rows)[subset], error = function(error) NA)
  }
  if (is.null(rows) || anyNA(rows)) {
    refuse_argument("subset", "a condition, or the numbers or names of rows in the data", subset)
  }
  rows
}

# Takes the rows with missing values out of `rows`, and records them in `dropped` with the first
# variable that each lacks. `magnitudes` spares later checks a second pass over the data.
drop_missing <- function(frame) {
  frame$magnitudes <- core_magnitudes(frame$variables, runtime("Reading"))
  for (i in seq_along(frame$variables)[is.na(frame$magnitudes)]) {
    missing <- is.na(frame$variables[[i]])
    if (is.matrix(missing)) missing <- rowSums(missing) > 0
    missing <- take_rows(missing, frame$rows)
    if (!any(missing)) next
    rows <- frame$rows %||% seq_len(frame$source_rows)
    lost <- rows[missing]
    frame$rows <- rows[!missing]
    frame$dropped <- list(
      rows = c(frame$dropped$rows, lost),
      ids = c(frame$dropped$ids, frame$ids[lost]),
      variables = c(frame$dropped$variables, rep(names(frame$variables)[i], length(lost)))
    )
  }
  frame
}

# "row 8, where `z` is missing"
describe_dropped <- function(ids, dropped) {
  variables <- dropped$variables[match(ids, dropped$ids)]
  if (length(variables) == 0L || anyNA(variables)) {
    return(name_rows(ids))
  }
  shown <- backtick(gsub("^[(](weights|offset)[)]$", "\\1", unique(variables)))
  paste0(name_rows(ids), ", where ", paste(shown, collapse = " or "), " is missing")
}

dropped_note <- function(dropped) {
  if (!is.null(dropped)) paste0("Left out: ", describe_dropped(sort(dropped$ids), dropped), ".")
}
