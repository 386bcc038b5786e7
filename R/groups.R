# Labels that users give to a model's rows: groups, strata and folds.

# Codes for the rows of the basis, with the groups' `labels`; or NULL if the `quosure` is.
group_codes <- function(quosure, model, data, name = "groups", least = 2L) {
  if (rlang::quo_is_null(quosure)) {
    return(NULL)
  }
  check_data(data)
  data <- data %||% model_data(model)
  labels <- evaluate_variable(rlang::quo_get_expr(quosure), data, rlang::quo_get_env(quosure))
  if (is.null(labels)) {
    return(NULL)
  }
  if (rlang::is_formula(labels, lhs = FALSE)) {
    return(group_codes(rlang::as_quosure(labels), model, data, name, least))
  }
  if (rlang::is_string(labels)) labels <- evaluate_variable(as.name(labels), data, emptyenv())
  labels <- without_blank_parts(labels, rlang::quo_get_expr(quosure), data, rlang::quo_get_env(quosure))
  labels <- row_labels(labels, name, model, data)
  rows <- list(ids = model$basis$ids %||% seq_along(labels))
  check_rows(is.na(labels), paste(backtick(name), "is missing"), "Give every row one.", rows, "folds")
  codes <- as_codes(labels)
  if (max(codes) < least) refuse("folds", "{.arg {name}} must have at least two values.")
  structure(codes, labels = as.character(unique(labels)))
}

# One label for each of the model's rows, from labels for those or for all the rows of the data.
row_labels <- function(labels, name, model, data) {
  if (isTRUE(attr(data, "rebuilt")) && length(labels) != nrow(data)) data <- NULL
  ids <- ids_in_data(model, data)
  labels <- unlabel(labels)
  all_ids <- attr(data, "row.names") %||% seq_along(labels)
  positions <- if (length(labels) == length(all_ids) && !(is.null(data) && length(labels) == length(ids))) {
    match(ids, all_ids)
  }
  if (is.atomic(labels) && length(positions) > 0L && !anyNA(positions)) {
    return(clean_labels(labels[positions], name))
  }
  if (!is.atomic(labels) || length(labels) != length(ids)) {
    refuse("folds", "{.arg {name}} has {length(labels)} value{?s}, but the model has {length(ids)} rows.")
  }
  clean_labels(labels, name)
}

# The row names that the model's rows have in `data` now.
ids_in_data <- function(model, data) {
  design <- model$design
  ids <- model$basis$ids %||% seq_len(max(model$basis$size, 0, na.rm = TRUE))
  if (!is.data.frame(data) || is.null(design$terms)) {
    return(ids)
  }
  positions <- fitted_positions(design, data)
  if (is.null(positions)) {
    refuse("changed_data", c(
      "The data have been sorted or changed since the fit, so its rows can't be labelled.",
      i = "Fit the model again, or pass the data as they were as {.arg data}."
    ))
  }
  attr(data, "row.names")[positions[match(ids, design$ids)]]
}

# The same groups for a model whose row `order[i]` is their row `i`.
reorder_groups <- function(groups, order) {
  if (is.null(order) || is.null(groups)) groups else `attributes<-`(groups[order(order)], attributes(groups))
}
