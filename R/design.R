# A design is a frame made ready for the core: the response, weights and offset of the rows in use,
# and a recipe from which the core computes the model matrix, a block at a time.

read_design <- function(formula, data, family, extras, contrasts, mixed = FALSE) {
  frame <- if (mixed) formula_frame(formula, data, extras) else read_frame(formula, data, extras)
  if (
    !is.null(contrasts) &&
      !(is.list(contrasts) && all(rlang::names2(contrasts) %in% names(frame$variables)))
  ) {
    refuse_argument("contrasts", "a list named by factors of the formula", contrasts)
  }
  frame_design(frame, family, contrasts)
}

frame_design <- function(frame, family, contrasts = NULL) {
  (if (is.null(frame$mixed)) new_design else multilevel_design)(frame, family, contrasts)
}

new_design <- function(frame, family, contrasts = NULL) {
  design <- frame_observations(frame)
  if (length(design$ids) == 0L) refuse_no_rows(frame)
  design <- add_response(design, frame, family_row(family)$response)
  if (!is.null(design$weights) && !any(design$weights > 0)) {
    refuse("no_rows", "Every row has a weight of 0, so there is nothing to fit.")
  }

  cells <- term_cells(frame$terms)
  if (any(cells$predictors == 1L)) {
    refuse("formula", "The response {.var {names(frame$variables)[1]}} is also a predictor.")
  }
  variables <- frame$variables[cells$predictors]
  magnitudes <- frame$magnitudes[cells$predictors]
  ordinary <- is_moderate(magnitudes)
  for (k in seq_along(variables)) {
    if (ordinary[k] && is.double(variables[[k]])) next
    variables[[k]] <- prepare_predictor(frame, cells$predictors[k], contrasts)
  }
  design$variables <- variables
  if (length(cells$members) > length(cells$orders)) check_product_sizes(cells, design, magnitudes)
  c(design, term_products(cells, variables))
}

# What a design takes from its frame as it stands.
frame_observations <- function(frame) {
  terms <- frame$terms
  names <- names(frame$variables)
  values_of <- function(i) {
    x <- frame$variables[[i]]
    if (is.factor(x) || NCOL(x) != 1L) refuse_argument(names[i], "a number for each row", x)
    check_finite(x, names[i], frame$magnitudes[i], frame)
    as.double(take_rows(x, frame$rows))
  }
  design <- list(
    terms = terms,
    frame = frame$variables,
    source_rows = frame$source_rows,
    rows = frame$rows,
    ids = take_rows(frame$ids, frame$rows),
    dropped = frame$dropped,
    data_names = frame$data_names,
    extras = frame$extras,
    origin = frame$origin,
    raw = frame$raw,
    tabulated = frame$tabulated,
    defaults = frame$defaults
  )
  for (i in c(attr(terms, "offset"), seq_along(names)[names == "(offset)"])) {
    design$offset <- if (is.null(design$offset)) values_of(i) else design$offset + values_of(i)
  }
  for (i in seq_along(names)[names == "(weights)"]) {
    design$weights <- values_of(i)
    check_rows(design$weights < 0, "`weights` is negative", "Weights must be 0 or more.", design)
  }
  design
}

refuse_no_rows <- function(frame) {
  lacking <- unique(frame$dropped$variables)
  refuse("no_rows", c(
    "No rows are left to use.",
    x = if (length(lacking) > 0L) "Every row has a missing value in {.or {.var {lacking}}}.",
    x = if (length(lacking) == 0L) "{.arg subset} selects none."
  ))
}

# Numbers stay as they are. Logicals and factors become factors of the levels in use.
prepare_predictor <- function(frame, i, contrasts) {
  x <- frame$variables[[i]]
  name <- names(frame$variables)[i]
  if (is.logical(x) && !is.matrix(x)) {
    x <- logical_as_factor(x)
  } else if (inherits(x, "factor")) {
    x <- drop_unused_levels(x, frame$rows)
    if (is.name(attr(frame$terms, "variables")[[i + 1L]]) && is.null(frame$trusted)) {
      check_not_numbers_as_text(take_factor_rows(x, frame$rows), name, column = frame$variables[[i]])
    }
    check_two_levels(x, name)
  } else {
    check_finite(x, name, frame$magnitudes[i], frame)
    return(x)
  }
  if (is.null(contrasts[[name]])) x else set_contrasts(x, contrasts[[name]], name)
}

logical_as_factor <- function(x) {
  structure(as.integer(x) + 1L, levels = c("FALSE", "TRUE"), class = "factor")
}

# Keeps every attribute, which `[` does not.
take_factor_rows <- function(x, rows) {
  if (is.null(rows)) x else `mostattributes<-`(.subset(x, rows), attributes(x))
}

drop_unused_levels <- function(x, rows) {
  used <- tabulate(if (is.null(rows)) x else .subset(x, rows), nlevels(x)) > 0L
  if (all(used)) x else keep_levels(x, used)
}

check_two_levels <- function(x, name) {
  if (nlevels(x) < 2L) {
    refuse("one_level", c(
      "{.var {name}} has only the level {.val {levels(x)}} in the rows used.",
      i = "Take it out of the formula."
    ))
  }
}

set_contrasts <- function(x, contrasts, name) {
  withCallingHandlers(
    stats::`contrasts<-`(x, if (is.matrix(contrasts)) ncol(contrasts), contrasts),
    error = function(error) {
      refuse("argument", "Can't use the contrasts given for {.var {name}}.", parent = error)
    }
  )
}

# The columns that a model was computed from, for its own rows.
design_data <- function(design) {
  columns <- c(design$frame, design$raw[!names(design$raw) %in% names(design$frame)])
  columns <- columns[names(columns) %in% unlist(lapply(c(design$terms, design$extras), all.vars))]
  columns <- lapply(columns, function(x) {
    take_rows(`attr<-`(unlabel(x), "from_text", NULL), design$rows)
  })
  structure(
    columns,
    row.names = if (anyDuplicated(design$ids)) seq_along(design$ids) else design$ids,
    class = "data.frame"
  )
}

# The variables of a design's rows, as stats::model.frame() would give them.
design_frame <- function(design) {
  columns <- lapply(design$frame, function(x) take_rows(`attr<-`(x, "from_text", NULL), design$rows))
  structure(
    lapply(columns, function(x) if (is.factor(x)) drop_unused_levels(x, NULL) else x),
    row.names = design$ids, class = "data.frame", terms = design$terms
  )
}
