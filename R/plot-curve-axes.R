# Chooses which of the models' variables a plot of curves shows.

# Curves run along the variable `against`, with one for each level of the variable `by`, if there is
# one. The rest are `held` at `typical` values, unless they are `derived`. The points are those of `design`.
# Unless they run along a grouping factor, they are of a `typical_group`, which needs no `grouping` variable.
curve_axes <- function(fits, against) {
  predictors <- lapply(unname(fits), predictor_columns)
  columns <- do.call(c, predictors)
  if (length(columns) == 0L) refuse("unsupported", "There is no predictor to draw against.")
  check_same_columns(columns)
  columns <- columns[!duplicated(names(columns))]
  grouping <- names(columns) %in% unlist(lapply(fits, grouping_inputs))
  categories <- grouping | names(columns) %in% unlist(lapply(fits, factor_inputs))
  measured <- vapply(columns, is_measured, NA) & !categories
  exposure <- names(columns) %in% unlist(Map(exposure_inputs, fits, predictors))
  against <- against %||% first_source(names(columns)[order(exposure, grouping, !measured)], predictors)
  against <- check_choice(against, names(columns), "against")
  home <- which.max(vapply(predictors, function(own) (against %in% names(own)) * length(own), 0))
  few <- !measured & !exposure & !grouping & lengths(lapply(columns, unique)) < length(plot_colours)
  by <- utils::head(setdiff(intersect(names(columns)[few], names(predictors[[home]])), against), 1L)
  typical <- Map(function(x, measured) x[typical_row(x, measured)], columns, measured)
  x <- predictors[[home]][[against]]
  smooth <- measured[[against]]
  aligned <- aligned_columns(fits, predictors, home)
  # Categories have no values between their own.
  numbers <- names(aligned) %in% c(names(columns)[measured], by) | lengths(lapply(aligned, unique)) == 2L
  typical_group <- any(grouping) && !against %in% names(columns)[grouping]
  list(
    typical_group = typical_group, grouping = if (typical_group) names(columns)[grouping],
    against = against, x = x, smooth = smooth, design = fits[[home]]$design,
    grid = if (smooth) min(x) + diff(range(x)) * seq(0, 1, length.out = 200L) else sort(unique(x)),
    by = by, groups = if (length(by) > 0L) predictors[[home]][[by]],
    held = typical[!names(columns) %in% c(against, by)], exposure = names(columns)[exposure],
    typical = typical, derived = derived_columns(aligned[numbers], c(against, by, names(columns)[exposure]))
  )
}

# The first of the `candidates`, unless it was made from another that it does not give back, as x^2 from x.
first_source <- function(candidates, predictors) {
  first <- candidates[1L]
  columns <- Find(function(own) first %in% names(own), predictors)
  gives <- function(from, to) to %in% names(derived_columns(columns[c(from, to)], from))
  others <- utils::head(intersect(candidates[-1L], names(columns)), 10L)
  Find(function(other) gives(other, first) && !gives(first, other), others) %||% first
}

# The columns of every fit that has the rows of the fit at `home`, in that one's order.
aligned_columns <- function(fits, predictors, home) {
  ids <- fits[[home]]$design$ids
  columns <- predictors[[home]]
  for (k in seq_along(fits)[-home]) {
    own <- fits[[k]]$design$ids
    rows <- if (identical(own, ids)) seq_along(ids) else match(ids, own)
    new <- setdiff(names(predictors[[k]]), names(columns))
    if (!anyNA(rows) && !anyDuplicated(rows)) columns[new] <- lapply(predictors[[k]][new], take_rows, rows)
  }
  columns
}

# The rows may be in any order, and a number may be a factor's label.
check_same_columns <- function(columns) {
  for (k in which(duplicated(names(columns)))) {
    pair <- list(columns[[k]], columns[[names(columns)[k]]])
    if (!identical(pair[[1L]], pair[[2L]]) && !setequal(paste(pair[[1L]]), paste(pair[[2L]]))) {
      refuse("unsupported", c(
        "The models have different values of {.var {names(columns)[k]}}.",
        i = "Plot each fit on its own."
      ))
    }
  }
}

predictor_columns <- function(fit) {
  columns <- as.list(design_data(fit$design))
  columns <- columns[intersect(all.vars(fit$design$terms[[3L]]), names(columns))]
  Filter(function(x) NCOL(x) == 1L, columns)
}

# Columns that the formula turns into factors, as `cyl` in `factor(cyl)`.
factor_inputs <- function(fit) {
  expressions <- variable_expressions(fit$design$terms)
  converts <- function(x) is_call_to(x, c("factor", "as.factor", "ordered", "as.ordered", "as.character"))
  unlist(lapply(Filter(converts, expressions), all.vars))
}

# Columns that name the groups of a multilevel formula, and are in none of its other terms.
grouping_inputs <- function(fit) {
  design <- fit$design
  if (!is.null(design$groups)) {
    expressions <- variable_expressions(design$terms)
    inputs <- function(names) all.vars(as.expression(expressions[variable_names(design$terms) %in% names]))
    setdiff(inputs(unlist(lapply(design$groups, `[[`, "variables"))), inputs(names(design$variables)))
  }
}

# Offsets and numbers of trials, which are not what a curve is about.
exposure_inputs <- function(fit, columns) {
  terms <- fit$design$terms
  trials <- if (identical(fit$program$distribution, "binomial")) scored_design(fit, fit$design)$weights
  c(
    unlist(lapply(variable_expressions(terms)[attr(terms, "offset")], all.vars)),
    names(Filter(function(x) is.numeric(x) && same_values(x, trials), columns))
  )
}

is_measured <- function(x) {
  is.numeric(unclass(x)) && !is.factor(x) && length(unique(x)) > 2L
}

# A row with the median value, or the commonest category.
typical_row <- function(x, measured = is_measured(x)) {
  if (is.matrix(x)) x <- x[, 1L]
  if (measured) order(x)[(length(x) + 1L) %/% 2L] else which.max(tabulate(match(x, x)))
}
