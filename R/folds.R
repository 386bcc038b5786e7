# Deals rows into folds. A plan is an integer matrix with a row for each row that counts and a column
# for each repeat; NA marks a row that is only ever trained on.

# `settings` holds `folds` (NULL for the default), `repeats`, and the quosures `strata` and `groups`.
# `ids` name the rows of the `design` that count, and `data` is where they came from, if that is known.
plan_folds <- function(settings, ids, design, data) {
  check_count(settings$repeats, arg = "repeats")
  named_column <- function(value) {
    if (rlang::is_string(value)) evaluate_variable(as.name(value), data, emptyenv()) else value
  }
  by_row <- function(labels, name) {
    row_labels(labels, name, ids_in_data(ids, design, data), data)
  }
  column <- function(name) {
    quosure <- settings[[name]]
    value <- evaluate_variable(rlang::quo_get_expr(quosure), data, rlang::quo_get_env(quosure))
    if (!is.null(value)) label_codes(by_row(named_column(value), name), name, ids)
  }
  strata <- column("strata")
  groups <- column("groups")
  folds <- named_column(settings$folds)
  if (length(folds) > 1L) {
    if (!is.null(strata) || !is.null(groups) || settings$repeats > 1) {
      refuse("argument", "Folds that are given row by row take no strata, groups or repeats.")
    }
    return(given_folds(by_row(folds, "folds")))
  }
  random_folds(folds, settings$repeats, strata, groups, length(ids))
}

random_folds <- function(folds, repeats, strata, groups, rows) {
  units <- if (is.null(groups)) rows else max(groups)
  folds <- folds %||% if (is.null(groups)) min(10, units) else units
  check_count(folds, least = 2)
  if (folds > units) {
    available <- count_of(units, if (is.null(groups)) "row" else "group")
    refuse("folds", "Can't make {folds} folds from {available}.")
  }
  check_memory(repeats * rows, "So many repeats", "Ask for fewer.")
  # A group goes with the stratum of its first row.
  if (!is.null(groups)) strata <- strata[!duplicated(groups)]
  vapply(seq_len(repeats), function(i) take_rows(deal(units, folds, strata), groups), integer(rows))
}

# The row names that the model's rows have in `data` now.
ids_in_data <- function(ids, design, data) {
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

fold_settings <- function(folds, repeats, strata, groups) {
  list(folds = folds, repeats = repeats, strata = strata, groups = groups)
}

# Shuffles within each stratum, and deals round the folds in turn.
deal <- function(units, folds, strata) {
  order <- sample.int(units)
  if (!is.null(strata)) order <- order[order(strata[order])]
  replace(integer(units), order, rep_len(seq_len(folds), units))
}

# One label for each of the model's rows, from labels for those or for all the rows of the data.
row_labels <- function(labels, name, ids, data) {
  labels <- unlabel(labels)
  all_ids <- attr(data, "row.names") %||% seq_along(labels)
  positions <- if (length(labels) == length(all_ids) && !(is.null(data) && length(labels) == length(ids))) {
    match(ids, all_ids)
  }
  if (is.atomic(labels) && length(positions) > 0L && !anyNA(positions)) {
    return(labels[positions])
  }
  if (!is.atomic(labels) || length(labels) != length(ids)) {
    refuse(
      "folds",
      "{.arg {name}} has {length(labels)} value{?s}, but the model has {length(ids)} rows."
    )
  }
  labels
}

label_codes <- function(labels, name, ids) {
  check_rows(
    is.na(labels), paste(backtick(name), "is missing"), "Give every row one.", list(ids = ids),
    "folds"
  )
  match(labels, unique(labels))
}

given_folds <- function(labels) {
  if (is.logical(labels)) labels[labels %in% FALSE] <- NA
  codes <- match(labels, unique(labels[!is.na(labels)]))
  if (all(is.na(codes)) || all(codes %in% 1L)) {
    refuse("folds", c(
      "{.arg folds} must hold some rows out, and leave some to train on.",
      i = "For one validation set, give TRUE for its rows and FALSE for the rest."
    ))
  }
  matrix(codes)
}
