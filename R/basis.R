# The basis of a score is what its likelihood is a likelihood of: which rows, with what response,
# counted how many times, and whether as a density or as a probability.

fit_basis <- function(fit, design = fit$design) {
  if (!inherits(fit, "occam_foreign")) {
    return(design_basis(design, fit$family, design$terms))
  }
  basis <- design_basis(design, fit$family, or_null(stats::formula(fit$model)))
  # Two models of one unknown kind are taken to measure their likelihoods alike.
  basis$measure <- fit$measure %||% basis$measure %||% fit$family$family %||% class(fit$model)[1L]
  basis
}

design_basis <- function(design, family, formula) {
  name <- if (is.null(family)) "" else family$family
  # Without its environment.
  attributes(formula) <- NULL
  basis <- list(
    formula = if (length(formula) == 3L) formula,
    ids = design$ids,
    response = design$response,
    # A Gaussian weight is part of the model. Any other says how much data there is.
    copies = if (name != "gaussian") design$weights,
    trials = design$trials,
    measure = family_measure(name, design),
    symmetric = name == "binomial",
    origin = design$origin,
    dropped = design$dropped
  )
  if (!is.null(basis$origin$inputs)) {
    basis$origin$rows <- basis$origin$rows %||% design$rows %||% seq_along(design$ids)
  }
  counted <- counted_rows(design)
  if (is.null(counted)) basis else c(basis_rows(basis, counted), list(unweighted = basis$ids[-counted]))
}

# The basis of some of its rows, or of its rows in another order.
basis_rows <- function(basis, rows) {
  if (is.null(rows)) {
    return(basis)
  }
  for (field in c("ids", "response", "copies", "trials")) {
    basis[field] <- list(take_rows(basis[[field]], rows))
  }
  basis$origin$rows <- take_rows(basis$origin$rows, rows)
  basis
}

# With the names that mgcv gives its own families.
family_measure <- function(name, design) {
  densities <- c("gaussian", "Gamma", "inverse.gaussian", "Scaled t", "gaulss", "Beta regression")
  if (any(name == densities)) {
    "density"
  } else if (name %in% c("binomial", "poisson", "negative binomial") || isTRUE(design$categorical)) {
    "probability"
  }
}

basis_label <- function(basis) {
  basis$label %||% if (!is.null(basis$formula)) deparse1(basis$formula)
}

# The response as it was written, and unless that is a name, as it is `computed`, with the
# values of the names inside it.
response_origin <- function(formula, data) {
  expression <- formula[[2L]]
  if (is.name(expression)) {
    return(list(expression = expression))
  }
  leaves <- expression_leaves(expression)
  inputs <- list()
  for (leaf in leaves) {
    value <- or_null(unlabel(eval(leaf, data, environment(formula))))
    if (is.numeric(value)) inputs[[deparse1(leaf)]] <- value
  }
  computed <- attr(formula, "predvars")[[2L]] %||% expression
  list(expression = expression, computed = computed, inputs = inputs)
}

# Names, and extractions such as d$y.
is_leaf <- function(x) {
  is.name(x) || is_call_to(x, c("$", "[[", "["))
}

expression_leaves <- function(x) {
  if (is_leaf(x)) {
    list(x)
  } else if (is.call(x)) {
    unique(unlist(lapply(as.list(x)[-1L], expression_leaves)))
  }
}

# Equal but for rounding, on the scale of their spread so that a large mean hides nothing.
same_values <- function(x, y, tolerance = 1e-10) {
  if (identical(x, y)) {
    return(TRUE)
  }
  if (length(x) != length(y)) {
    return(FALSE)
  }
  spread <- if (length(x) > 1L) diff(range(x)) else abs(x)
  isTRUE(all(abs(x - y) <= tolerance * spread + 8 * .Machine$double.eps * abs(x)))
}
