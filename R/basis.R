# The basis of a score is what its likelihood is a likelihood of:
#   ids, response  the rows of positive weight; a binomial response is a proportion
#   measure        "density" or "probability"
#   censoring      where some rows have a probability in place of a density: 0 for a density, -Inf for all
#                  up to the response, Inf for all beyond it, or an interval's width
#   copies         how many observations each row stands for, which includes a binomial's `trials`
#   categorical    whether the response's values are mere labels
#   other_outcomes, other_measures  where a row's likelihood is the joint one of several outcomes: a matrix of
#                  those after the first, and their measures
#   focus, clusters  as for new_basis()
#   partial        in words, what the likelihood is conditional on, such as the rows that are `given`
#   foreign        whether the fit is another package's
#   mean_deviance  whether a Gamma dispersion is the mean deviance, and not the maximum
#   unchecked      for a fit without an adapter, its class and family
# A basis of unknown rows has only their number, `size`.

#' @rdname occam-protocol
#' @export
new_basis <- function(response, measure, ids = seq_along(response), copies = NULL, focus = NULL,
                      clusters = NULL) {
  measure <- check_choice(measure, c("density", "probability"))
  if (!is.null(focus)) focus <- check_choice(focus, c("conditional", "marginal"))
  categorical <- is.factor(response) || is.character(response)
  if (!categorical) check_numbers(response + 0, "a number or a category for each row", is.finite, "response")
  if (!is.null(copies)) check_numbers(copies, "positive numbers", function(x) x > 0)
  for (name in c("ids", "copies", "clusters")) check_length(get(name) %||% response, name, length(response))
  design <- list(
    ids = utils::type.convert(ids, as.is = TRUE), weights = copies,
    response = as.double(if (categorical) factor(response) else response)
  )
  design_basis(
    design, measure, if (categorical) "category" else "real", "copies",
    foreign = TRUE, focus = focus, clusters = if (!is.null(clusters)) as_codes(clusters)
  )
}

# `response` is its kind, and `weights` what they mean. `...` are more fields.
design_basis <- function(design, measure, response, weights, formula = design$mixed %||% design$terms, ...) {
  # Without its environment.
  attributes(formula) <- NULL
  copies <- if (weights != "precisions") design$weights
  basis <- list(
    formula = if (length(formula) == 3L) formula,
    ids = design$ids,
    response = design$response,
    measure = measure,
    censoring = if (any(design$censoring != 0)) design$censoring,
    copies = copies,
    trials = design$trials,
    binomial = response == "proportion",
    categorical = response == "category",
    weighted = !is.null(design$weights),
    counts = size_rule(design, response, copies),
    origin = design$origin,
    dropped = design$dropped,
    ...
  )
  if (!is.null(basis$origin$inputs)) {
    basis$origin$rows <- basis$origin$rows %||% design$rows %||% seq_along(design$ids)
  }
  counted <- counted_rows(design)
  if (is.null(counted)) basis else c(basis_rows(basis, counted), list(unweighted = basis$ids[-counted]))
}

# Of one of our fits, or of other rows under it.
fit_basis <- function(fit, design = fit$design, ...) {
  row <- fit_distribution(fit)
  design_basis(design, row$measure, row$response, row$glm$weights %||% "copies", ...)
}

# The basis of some of its rows, or of its rows in another order.
basis_rows <- function(basis, rows) {
  if (is.null(rows) || is.null(basis$response)) {
    return(basis)
  }
  for (field in c("ids", "response", "censoring", "copies", "trials", "clusters", "given")) {
    basis[field] <- list(basis[[field]][rows])
  }
  basis$other_outcomes <- take_rows(basis$other_outcomes, rows)
  basis$origin$rows <- take_rows(basis$origin$rows, rows)
  basis
}

basis_label <- function(basis) {
  basis$label %||% if (!is.null(basis$formula)) deparse1(basis$formula)
}

# The response as it was written, and unless that is a name, as it is `computed`, with the
# values of the names inside it.
response_origin <- function(formula, data) {
  time <- function(x) if (is_call_to(x, "Surv")) x[[2L]] else x
  expression <- time(formula[[2L]])
  if (is.name(expression)) {
    return(list(expression = expression))
  }
  leaves <- expression_leaves(expression)
  inputs <- list()
  for (leaf in leaves) {
    value <- or_null(unlabel(eval(leaf, data, environment(formula))))
    if (is.numeric(value)) inputs[[deparse1(leaf)]] <- value
  }
  computed <- time(attr(formula, "predvars")[[2L]]) %||% expression
  list(expression = expression, computed = computed, inputs = inputs)
}
