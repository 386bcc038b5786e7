# The rows that a Bayesian model's likelihood is of.

bayes_basis <- function(fit, design) {
  basis <- fit_basis(fit, scored_design(fit, design))
  if (!is.null(fit$program)) basis$label <- paste(vapply(fit$program$lines, deparse1, ""), collapse = "; ")
  basis
}

# An alist() model's binomial counts take the form that a formula's have.
scored_design <- function(fit, design) {
  if (identical(fit$program$distribution, "binomial")) {
    trials <- known_values(bind_step(fit$program$steps[[fit$program$arguments[1L]]], design))
    design$response <- design$response / pmax(trials, 1)
    if (any(trials != 1)) design$weights <- rep_len(trials, length(design$ids))
  }
  design
}

# The `basis` of the fitted rows or of `newdata`, and the `design` of those that count.
bayes_rows <- function(model, newdata) {
  fit <- model$fit
  design <- model$design
  if (!is.null(newdata)) {
    categorical <- !is.null(design$response_levels)
    response <- if (is.null(fit$program) || categorical) fit_distribution(fit)$response else "real"
    design <- design_for(design, newdata, response)
    if (!is.null(fit$program)) check_outcomes(fit, design)
  }
  list(
    basis = if (is.null(newdata)) model$basis else bayes_basis(fit, design),
    design = design_rows(design, counted_rows(scored_design(fit, design)))
  )
}
