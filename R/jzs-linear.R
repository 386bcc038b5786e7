# The JZS factor of a linear model against its intercept. Covariates alone take one integral, of the model's
# own columns. With factors it becomes a layout of jzs_design(), whatever its contrasts.

# A sentence on why a design has no JZS factor, or NULL.
jzs_obstacle <- function(design, family) {
  if (!is_least_squares(family)) {
    "JZS is defined only for Gaussian models with the identity link."
  } else if (attr(design$terms, "intercept") == 0L) {
    "JZS is not defined for a model without an intercept."
  }
}

# What JZS reads of a design: its rows that count, and its `effects`. It keeps no environment alive.
jzs_regression <- function(design) {
  cells <- term_cells(design$terms)
  names <- list(names(design$variables), cells$terms)
  effects <- matrix(FALSE, length(cells$predictors), length(cells$terms), dimnames = names)
  effects[cbind(cells$members, rep.int(seq_along(cells$orders), cells$orders))] <- TRUE
  design <- design[names(design) %in% c(
    "source_rows", "rows", "ids", "response", "weights", "offset", "variables", "products", "columns",
    "assign", "selected"
  )]
  if (!is.null(counted <- counted_rows(design))) design <- design_rows(design, counted)
  factors <- vapply(design$variables, is.factor, NA)
  between <- design$variables
  if (!is.null(counted)) between[factors] <- lapply(between[factors], drop_unused_levels, design$rows)
  c(design, list(between = between, effects = effects, has_factors = any(factors)))
}

fit_core <- function(regression) {
  core_fit_ml(regression, as_family(NULL), runtime("Fitting"))$core
}

# R2 / (1 - R2), from the `core` of a fit whose first column is the intercept.
squares_ratio <- function(core) {
  sum((core$triangle %*% core$coefficients)[-1L]^2) / core$loss
}

# The `log_bf` and the `shrinkage` of the slopes. With precision weights W, Zellner's covariance is
# g N sigma^2 (X'WX)^-1, so that their unit does not matter. Aliased columns add nothing to the span.
covariates_factor <- function(core, scales) {
  core_regression_factor(squares_ratio(core), length(core$kept) - 1L, core$copies, scales[["covariates"]])
}

# Gives `log_bf` and its `error`, or only a sentence on why they are `undefined`.
regression_factor <- function(regression, core, scales) {
  if (core$status == "exact") {
    list(undefined = jzs_failures[["no_error"]])
  } else if (regression$has_factors) {
    submodel_factors(regression, core, matrix(TRUE, ncol(regression$effects)), scales)
  } else {
    list(log_bf = covariates_factor(core, scales)$log_bf, error = 0)
  }
}

# The same for `models`, a logical matrix of terms by models. `core` is the fit of all the terms.
submodel_factors <- function(regression, core, models, scales) {
  layout <- regression_layout(regression)
  design <- if (is.null(layout$undefined)) factorial_design(layout, core, regression) else layout
  if (!is.null(design$undefined)) {
    return(design)
  }
  found <- jzs_models(design, cbind(FALSE, models[layout$term_of, , drop = FALSE]), scales)
  if (!is.null(found$undefined)) {
    return(found)
  }
  list(log_bf = found$log_evidence[-1L] - found$log_evidence[1L], error = found$error[-1L])
}

# A layout, with the `term_of` each effect. Each column of a matrix, such as poly() makes, is a covariate.
regression_layout <- function(regression) {
  if (!is.null(regression$weights) && !same_values(min(regression$weights), max(regression$weights))) {
    return(list(undefined = "JZS is not defined for factors with weights: the rows have no one error SD."))
  }
  variables <- regression$between
  effects <- regression$effects
  nests <- nesting(effects, names(Filter(Negate(is.factor), variables)))
  if (!tryCatch(is.null(check_margins(effects, nests)), occam_error_formula = function(error) FALSE)) {
    return(list(undefined = "JZS is not defined for factors beside an interaction that lacks its margins."))
  }
  variable_of <- rep.int(seq_along(variables), vapply(variables, NCOL, 0L))
  between <- Map(
    function(x, j) take_factor_rows(if (is.matrix(x)) x[, j] else x, regression$rows),
    variables[variable_of], sequence(tabulate(variable_of))
  )
  names <- names(between) <- make.unique(names(between))
  members <- lapply(seq_len(ncol(effects)), function(term) {
    grid <- as.matrix(expand.grid(split(seq_along(names), variable_of)[effects[, term]]))
    apply(grid, 1L, function(row) seq_along(names) %in% row)
  })
  y <- regression$response - (regression$offset %||% 0)
  list(
    cells = matrix(y - y[1L]), between = between, levels = integer(),
    effects = matrix(unlist(members), length(names), dimnames = list(names, NULL)),
    nests = matrix(nests[variable_of, variable_of], length(names), dimnames = list(names, names)),
    term_of = rep.int(seq_along(members), lengths(members) / length(names))
  )
}

# The layout's jzs_design(), if that spans what was fitted.
factorial_design <- function(layout, core, regression) {
  design <- tryCatch(
    jzs_design(layout),
    occam_error_empty_cell = function(error) list(undefined = "JZS is not defined where a cell is empty."),
    occam_error_one_level = function(error) list(undefined = jzs_failures[["aliased"]]),
    occam_error_too_large = function(error) list(undefined = jzs_failures[["too_large"]])
  )
  if (!is.null(design$undefined) || sum(term_widths(design$terms)) == length(core$kept)) {
    design
  } else if (length(core$kept) < length(regression$columns)) {
    list(undefined = jzs_failures[["aliased"]])
  } else {
    list(undefined = "JZS is not defined for a factor with only some of its contrasts.")
  }
}

# -2 log of the marginal likelihood has no origin under flat priors. This gives the intercept model its BIC.
intercept_bic <- function(deviance, core) {
  deviance + core$copies * log1p(squares_ratio(core)) + 2 * log(core$copies)
}
