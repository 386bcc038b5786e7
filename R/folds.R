# A plan says which rows to train on and which to test. Each of its `runs` has the `rows` of the basis that
# it uses (NULL for all), and their `folds`, where NA marks a row that is only trained on. It also holds what
# the user will see: the matrix of `folds`, or the `splits` that were given.

# `folds` is NULL for the default, `strata` is a quosure, and `groups` are codes.
plan_folds <- function(folds, repeats, strata, groups, model, data) {
  check_count(repeats)
  if (is.null(model$basis$ids)) {
    decline(
      "Can't refit this model, whose rows are not known.",
      "Give `score_kfold()` `fit` and `log_lik` functions."
    )
  }
  strata <- group_codes(strata, model, data, "strata", least = 1L)
  if (rlang::is_string(folds)) {
    folds <- evaluate_variable(as.name(folds), data %||% model_data(model), emptyenv())
  }
  if (!is.list(folds) && length(folds) <= 1L) {
    folds <- random_folds(folds, repeats, strata, groups, length(model$basis$ids))
    return(matrix_plan(folds, drawn = max(folds) < max(groups %||% nrow(folds))))
  }
  if (!is.null(strata) || repeats > 1) refuse("argument", "Folds that are given take no strata or repeats.")
  data <- data %||% model_data(model)
  plan <- if (is.list(folds)) {
    splits_plan(folds, model, data)
  } else {
    matrix_plan(given_folds(row_labels(folds, "folds", model, data)))
  }
  for (run in if (!is.null(groups)) plan$runs) {
    pairs <- unique(cbind(take_rows(groups, run$rows), run$folds))
    if (anyDuplicated(pairs[, 1L])) {
      refuse("folds", c(
        "These {.arg folds} split a group.",
        i = "Keep each group whole, or leave out {.arg groups}."
      ))
    }
  }
  plan
}

# Folds are `drawn` if another seed would part the rows differently.
matrix_plan <- function(folds, drawn = FALSE) {
  runs <- lapply(seq_len(ncol(folds)), function(i) list(folds = folds[, i]))
  list(runs = runs, folds = folds, drawn = drawn)
}

# Row numbers are those of the data. Rows that the model does not use are passed over.
splits_plan <- function(splits, model, data) {
  if (inherits(splits, "rset")) {
    rlang::check_installed("rsample")
    data <- splits$splits[[1L]]$data
    splits <- lapply(splits$splits, function(split) {
      list(train = split$in_id, test = rsample::complement(split))
    })
  }
  if (isTRUE(attr(data, "rebuilt"))) data <- NULL
  ids <- ids_in_data(model, data)
  all_ids <- attr(data, "row.names") %||%
    if (is.numeric(ids)) seq_len(max(ids, model$basis$dropped$ids)) else ids
  places <- match(all_ids, ids)
  valid <- function(rows) is.numeric(rows) && length(rows) > 0L && all(rows %in% seq_along(places))
  runs <- lapply(seq_along(splits), function(k) {
    split <- splits[[k]]
    if (!is.list(split) || !valid(split[["train"]]) || !valid(split[["test"]]) ||
      any(split$test %in% split$train)) {
      refuse("folds", c(
        "Split {k} of {.arg folds} must be {.code list(train = , test = )}.",
        i = "Each holds row numbers from 1 to {length(places)}, and no row may be in both."
      ))
    }
    sides <- lapply(list(split$train, unique(split$test)), function(rows) stats::na.omit(places[rows]))
    if (all(lengths(sides) > 0L)) list(rows = unlist(sides), folds = rep(c(NA, 1L), lengths(sides)))
  })
  if (all(lengths(runs) == 0L)) {
    refuse("folds", "No split has rows of the model both to train on and to test.")
  }
  list(
    runs = Filter(length, runs),
    splits = lapply(unname(splits), function(x) lapply(x[c("train", "test")], as.integer))
  )
}

# The same plan for a model whose row `order[i]` is the plan's row `i`.
reorder_plan <- function(plan, order) {
  if (is.null(order) || is.null(plan)) {
    return(plan)
  }
  if (!is.null(plan$folds)) {
    return(matrix_plan(take_rows(plan$folds, order(order)), plan$drawn))
  }
  plan$runs <- lapply(plan$runs, function(run) list(rows = order[run$rows], folds = run$folds))
  plan
}

# NULL stands for all the rows.
tested_rows <- function(runs, rows) {
  if (!is.null(runs[[1L]]$rows) || anyNA(runs[[1L]]$folds)) {
    sort(unique(unlist(lapply(runs, function(run) (run$rows %||% seq_len(rows))[!is.na(run$folds)]))))
  }
}

# For each fold of each run, its `test` rows, and its `train` rows unless they are all the others.
run_splits <- function(runs) {
  unlist(recursive = FALSE, use.names = FALSE, lapply(runs, function(run) {
    lapply(split(seq_along(run$folds), run$folds), function(held) {
      list(train = run$rows[-held], test = take_rows(run$rows %||% seq_along(run$folds), held))
    })
  }))
}

# The reverse, for the results of those splits.
gather_runs <- function(runs, parts) {
  owners <- rep(seq_along(runs), vapply(runs, function(run) max(run$folds, na.rm = TRUE), 0))
  Map(function(run, own) gather_folds(run$folds, own), runs, split(parts, owners))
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
  vapply(seq_len(repeats), function(i) take_rows(assign_folds(units, folds, strata), groups), integer(rows))
}

# Shuffles within each stratum, and goes round the folds in turn.
assign_folds <- function(units, folds, strata) {
  order <- sample.int(units)
  if (!is.null(strata)) order <- order[order(strata[order])]
  replace(integer(units), order, rep_len(seq_len(folds), units))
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
