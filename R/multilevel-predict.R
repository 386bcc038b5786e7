# Which group effects a prediction uses.

# The design of the rows to predict. The effects that `terms` leaves out have no part in it. Any level will do
# for a group that is to be `redrawn`.
grouped_design <- function(fit, newdata, with_weights, terms, allow_new, redrawn = NULL) {
  check_flag(allow_new, "allow.new.levels")
  if (allow_new && !is.null(fit$program)) {
    refuse("argument", c(
      "{.arg allow.new.levels} is for a formula with group terms.",
      i = "In an {.fn alist} model, fit with an index that is a factor, and has a level that no row has."
    ))
  }
  groups <- fit$design$groups
  used <- used_columns(terms, fit)
  check_data(newdata)
  if (!is.null(newdata) && !is.null(terms)) newdata <- with_spare_groups(newdata, fit$design, used)
  design <- prediction_design(fit, newdata, with_weights)
  for (name in names(groups)) {
    unseen <- level_labels(design$groups[[name]])[-seq_along(groups[[name]]$keys)]
    if (length(unseen) > 0L && any(used[[name]]) && !allow_new && !isTRUE(redrawn[name])) {
      refuse("new_level", c(
        "The model has not seen {.var {name}} = {.or {.val {unseen}}}.",
        i = "Use {.code allow.new.levels = TRUE} for new groups, or {.code re.form = NA} for a typical one."
      ))
    }
    design$groups[[name]]$basis <- groups[[name]]$basis * used[[name]]
  }
  design
}

# For each group, whether a simulation that keeps these `terms` draws its effects afresh.
redrawn_groups <- function(fit, terms) {
  used <- used_columns(terms, fit)
  for (name in names(Filter(function(own) any(own) && !all(own), used))) {
    refuse("argument", "In a simulation, {.arg re.form} must have all the effects of {.var {name}}, or none.")
  }
  !vapply(used, any, NA)
}

# For each group, whether each of its columns is among the `terms`.
used_columns <- function(terms, fit) {
  if (!is.null(terms) && !is.null(fit$program)) {
    refuse("argument", c(
      "{.arg re.form} is for a formula with group terms.",
      i = "For an {.fn alist} model, compute what you need from {.code as.data.frame(fit)}."
    ))
  }
  design <- fit$design
  used <- lapply(design$groups, function(group) rep(is.null(terms), length(group$columns)))
  if (is.null(terms) || identical(terms, NA)) {
    return(used)
  }
  if (!rlang::is_formula(terms) || !identical(drop_bars(terms[[length(terms)]]) %||% 0, 0)) {
    refuse_argument("re.form", "NULL, NA, or a formula of group terms such as ~(1 | g)", terms)
  }
  for (term in if (length(all.vars(terms)) > 0L) varying_terms(terms)) {
    group <- Find(function(group) setequal(group$variables, term$variables), design$groups)
    columns <- fitted_columns(term, group, design)
    used[[group$name]] <- used[[group$name]] | group$columns %in% columns
  }
  used
}

fitted_columns <- function(term, group, design) {
  cells <- term_cells(term$slopes)
  names <- variable_names(term$slopes)[cells$predictors]
  known <- all(names %in% names(design$variables))
  columns <- if (known) term_products(cells, design$variables[names])$columns
  if (is.null(columns) || !all(columns %in% group$columns)) {
    refuse("argument", c(
      "{.arg re.form} has a term that the model lacks.",
      i = "The model is {.code {deparse1(design$mixed)}}."
    ))
  }
  columns
}

# A column that only unused effects need gets a fitted value, whether or not the new rows have it.
with_spare_groups <- function(newdata, design, used) {
  expressions <- stats::setNames(variable_expressions(design$terms), variable_names(design$terms))
  needed <- c(which(in_effects(design$terms)), attr(design$terms, "offset"), 1L)
  for (group in design$groups[vapply(used, any, NA)]) {
    slopes <- names(design$variables)[unlist(lapply(group$products, `[[`, "variables"))]
    needed <- c(needed, match(c(group$variables, slopes), names(expressions)))
  }
  needed <- unlist(lapply(c(expressions[needed], design$extras), all.vars))
  first <- design_data(design_rows(design, 1L))
  rows <- if (is.data.frame(newdata)) nrow(newdata) else 1L
  for (name in setdiff(names(first), needed)) newdata[[name]] <- take_rows(first[[name]], rep(1L, rows))
  newdata
}
