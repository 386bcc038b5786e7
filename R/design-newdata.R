# A fitted design carried over to new rows, with its levels, contrasts and spline knots.

# Without the kind of `response`, it is not read. `all_ids` lists the incomplete rows too.
design_for <- function(design, newdata, response = NULL, weights = !is.null(response)) {
  check_data(newdata)
  newdata <- complete_list(newdata, design$defaults)
  scoring <- !is.null(response)
  terms <- if (scoring) design$terms else stats::delete.response(design$terms)
  extras <- design$extras[c("offset", if (weights) "weights")]
  check_new_names(c(attr(terms, "predvars"), extras), design, newdata)
  for (name in names(Filter(function(x) length(x) > 0L && !any(all.vars(x) %in% names(newdata)), extras))) {
    refuse("unknown_name", c(
      "{.arg newdata} has no column for the model's {.arg {name}}.",
      x = if (is.language(extras[[name]])) "They were {.code {deparse1(extras[[name]])}}.",
      i = "Make them a column both of the fitted data and of {.arg newdata}."
    ))
  }
  check_no_summary(attr(terms, "predvars"))
  check_row_by_row(design, attr(terms, "predvars"))

  frame <- evaluate_frame(terms, newdata)
  if (frame$source_rows == 0L && scoring) refuse("no_rows", "{.arg newdata} has no rows.")
  for (name in names(Filter(is.factor, frame$variables))) {
    fitted <- levels(design$variables[[name]]) %||% levels(design$frame[[name]])
    frame$variables[[name]] <- clean_new_labels(frame$variables[[name]], name, as.character(fitted))
  }
  extras <- lapply(Filter(Negate(is.null), extras), rlang::new_quosure, environment(terms))
  frame <- add_extras(frame, extras, newdata)
  frame$origin <- if (scoring) response_origin(terms, newdata)
  frame <- drop_missing(frame)

  new <- frame_observations(frame)
  if (scoring) {
    if (length(new$ids) == 0L) refuse_no_rows(frame)
    new <- add_response(new, frame, response, design$response_levels)
  }
  new$variables <- Map(
    function(fitted, name) conform_variable(frame, name, fitted),
    design$variables, names(design$variables)
  )
  new$all_ids <- frame$ids
  if (!is.null(design$groups)) {
    new$groups <- place_groups(lapply(design$groups, with_codes, new), design$groups[[1L]]$first)
  }
  c(new, design[intersect(c("products", "columns", "selected", "mixed"), names(design))])
}

# A list's single values stand for every row, as do the fitted ones that it does not replace.
complete_list <- function(newdata, defaults) {
  if (!is.list(newdata)) {
    return(newdata)
  }
  rows <- if (is.data.frame(newdata)) nrow(newdata) else max(vapply(newdata, NROW, 0), 1)
  for (name in setdiff(names(defaults), names(newdata))) newdata[[name]] <- rep(defaults[[name]], rows)
  if (is.data.frame(newdata)) {
    return(newdata)
  }
  structure(lapply(newdata, function(x) if (length(x) == 1L) rep(x, rows) else x), row.names = seq_len(rows))
}

# A variable of the fitted rows must not stand in for a column that the new data lack.
check_new_names <- function(expressions, design, newdata) {
  env <- environment(design$terms)
  names <- unique(unlist(lapply(expressions, all.vars)))
  for (name in setdiff(names, names(newdata))) {
    value <- get0(name, env)
    if (name %in% design$data_names || (design$source_rows > 1 && NROW(value) == design$source_rows)) {
      refuse("unknown_name", c(
        "{.arg newdata} has no column {.var {name}}.",
        i = "It needs the model's variables by name, including any in its weights or offset."
      ))
    }
  }
}

conform_variable <- function(frame, name, fitted) {
  i <- match(name, names(frame$variables))
  x <- frame$variables[[i]]
  if (is.factor(fitted)) {
    return(conform_levels(x, name, levels(fitted), frame))
  }
  all_missing <- is.logical(x) && all(is.na(x))
  if (!all_missing && !identical(variable_kind(x), variable_kind(fitted))) {
    check_not_numbers_as_text(x, name, categories_allowed = FALSE)
    refuse("variable", c(
      "{.var {name}} holds {variable_kind(x)} in {.arg newdata}.",
      i = "The model was fitted to {variable_kind(fitted)}."
    ))
  }
  check_finite(x, name, frame$magnitudes[i], frame)
  x
}

variable_kind <- function(x) {
  if (is.factor(x)) {
    "categories"
  } else if (inherits(x, c("Date", "POSIXct"))) {
    if (inherits(x, "Date")) "dates" else "date-times"
  } else if (inherits(x, "difftime")) {
    attr(x, "units")
  } else {
    if (NCOL(x) == 1L) "numbers" else paste(ncol(x), "columns of numbers")
  }
}

conform_levels <- function(x, name, levels, frame) {
  if (!is.factor(x)) x <- factor(x)
  codes <- match(levels(x), levels)[x]
  unseen <- is.na(take_rows(codes, frame$rows))
  if (any(unseen)) {
    # An alist() reads its indexes as text.
    name <- sub("^as[.]character[(](.*)[)]$", "\\1", name)
    refuse("new_level", c(
      "Can't predict {name_rows(take_rows(frame$ids, frame$rows)[unseen])} of {.arg newdata}.",
      x = "The model has not seen {.var {name}} =
           {.or {.val {unique(as.character(take_rows(x, frame$rows)[unseen]))}}}.",
      i = "Its levels are {.val {levels}}."
    ))
  }
  codes
}
