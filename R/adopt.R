# Reads another package's model frame as one of our frames, which can then be carried over to new rows.

# `response` is its kind.
adopt_frame <- function(x, columns, response) {
  terms <- attr(columns, "terms")
  variables <- .subset(columns, TRUE)
  own <- variable_names(terms)
  names(variables)[seq_along(own)] <- own
  for (i in seq_along(variables)) {
    if (!is.double(variables[[i]]) || is.object(variables[[i]])) {
      variables[[i]] <- clean_variable(variables[[i]], names(variables)[i])
    }
  }
  frame <- new_frame(terms, variables, columns)
  frame$data_names <- NULL
  frame$trusted <- TRUE
  given <- c("weights", "offset")[c("(weights)", "(offset)") %in% names(variables)]
  if (length(given) > 0L) frame$extras <- as.list(stats::getCall(x))[given]
  # glm() takes every level but the first for a success.
  if (response == "proportion" && nlevels(variables[[1L]]) > 2L) {
    frame$variables[[1L]] <- as.integer(variables[[1L]]) > 1L
  }
  frame <- drop_missing(frame)
  computed <- !all(all.vars(terms) %in% names(variables))
  data <- if (computed || response == "count") recover_data(x)
  rows <- if (is.data.frame(data)) {
    fitted_positions(list(ids = frame$ids, terms = terms, frame = frame$variables), data)
  }
  if (!is.null(rows)) {
    frame$raw <- lapply(as.list(data)[intersect(all.vars(terms), names(data))], take_rows, rows)
    frame$tabulated <- is_tabulation(data)
  }
  frame
}

# A design with a response but no columns. Its numeric variables must stay numeric in new rows.
adopt_observations <- function(x, columns, response) {
  frame <- adopt_frame(x, columns, response)
  design <- add_response(frame_observations(frame), frame, response)
  design$variables <- Filter(is.numeric, frame$variables[-1L][!startsWith(names(frame$variables)[-1L], "(")])
  with_sources(design, x)
}

with_sources <- function(design, x) {
  c(design[!names(design) %in% c("origin", "dropped")], recover_sources(x, design$terms, design$ids))
}

# For a fit that keeps no frame of all the variables in `formula`.
frame_from_call <- function(x, formula, data = recover_data(x),
                            arguments = c("subset", "weights", "offset")) {
  given <- as.list(stats::getCall(x))
  made <- as.call(c(
    list(quote(stats::model.frame), formula, data = quote(.data), na.action = quote(stats::na.omit)),
    given[intersect(arguments, names(given))], drop.unused.levels = TRUE
  ))
  frame <- or_null(eval(made, list(.data = data), environment(formula)))
  if (is.null(frame)) {
    refuse("changed_data", c(
      "This {.cls {class(x)[1]}} did not keep its data, and they have since changed or gone.",
      i = "Fit it again where its data can be found."
    ))
  }
  frame
}

# `formula` with more variables, given as expressions.
with_variables <- function(formula, variables) {
  formula <- stats::formula(formula)
  formula[[3L]] <- join_terms(c(formula[[3L]], variables))
  formula
}
