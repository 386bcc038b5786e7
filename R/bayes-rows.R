# The rows that a Bayesian model's likelihood is of.

bayes_basis <- function(fit, design) {
  program <- fit$program
  basis <- fit_basis(fit, scored_design(fit, design))
  if (is_hierarchical(fit)) basis$focus <- "conditional"
  if (is.null(program)) {
    return(basis)
  }
  basis$label <- paste(vapply(program$lines, deparse1, ""), collapse = "; ")
  basis$other_samples <- program$other_samples
  if (length(program$outcomes) > 1L) {
    others <- program$outcomes[-1L][order(names(program$outcomes)[-1L], method = "radix")]
    basis$other_outcomes <- do.call(cbind, lapply(others, outcome_values, program, design))
    basis$other_measures <- vapply(others, function(x) distributions[[x$distribution]]$measure, "")
    basis$binomial <- FALSE
  }
  basis
}

# The binomial counts that are an alist() model's only outcome take the form that a formula's have.
scored_design <- function(fit, design) {
  if (identical(fit$program$distribution, "binomial") && length(fit$program$outcomes) < 2L) {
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
    if (!is.null(fit$program)) check_reaches_new_rows(fit$program, fit$program$result)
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
