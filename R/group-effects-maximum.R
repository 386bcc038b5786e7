# A mixed model's estimates may fall short of the maximum of its likelihood: an optimiser stalls on slopes
# such as calendar years, and Laplace's approximation has its own maximum. The core then goes the rest of the
# way. It moves the coefficients, the covariances and the `stretch` of the scale, and holds anything else.

may_fall_short <- function(model, converged) {
  effects <- model$effects
  if (is.null(effects$predictor) || effects$structured) {
    return(FALSE)
  }
  if (isTRUE(model$likelihood$gaussian)) {
    return(!converged || any(lengths(lapply(effects$slopes, all.vars)) > 0L))
  }
  singular <- function(factor) ncol(factor$covariance) > 1L && rcond(factor$covariance) < 1e-3
  laplace_error(model) > 0.5 ||
    any(vapply(effects$factors, singular, NA))
}

laplace_error <- function(model) {
  abs(sum(model$in_sample$pointwise) - model$in_sample$laplace)
}

# What the core needs for a search. Gaussian covariances are relative to the stretch.
refit_problem <- function(model) {
  problem <- row_likelihood(model, model$design)
  fixed <- take_rows(model$effects$fixed, counted_rows(model$design))
  problem$fixed <- fixed[, !duplicated(colnames(fixed)), drop = FALSE]
  if (problem$gaussian && all(problem$values$copies == 1)) {
    sd <- evaluate(model$likelihood$density[[4L]], problem$values)
    # In units of a typical residual SD, where roots have ordinary sizes.
    unit <- sqrt(mean(sd^2))
    problem$effects <- lapply(problem$effects, function(factor) {
      replace(factor, c("columns", "covariance"), list(factor$columns * unit, factor$covariance / unit^2))
    })
    problem[c("residuals", "precisions", "unit")] <- list(
      problem$values$y - problem$values$eta, 1 / sd^2, unit
    )
  }
  problem
}

# The model at its maximum, or NULL if that is not found.
at_maximum <- function(model) {
  problem <- refit_problem(model)
  # A singular fit may be a peak of its own, so the cheap search also starts afresh.
  fresh <- problem
  fresh$effects <- lapply(problem$effects, function(x) replace(x, "covariance", list(diag(ncol(x$columns)))))
  found <- lapply(c(list(problem), if (!is.null(problem$unit)) list(fresh)), function(start) {
    best <- core_maximise_effects(start, runtime("Maximising"))
    if (!is.null(best)) with_estimates(model, best, colnames(problem$fixed), problem$unit %||% 1)
  })
  found <- Filter(length, found)
  if (length(found) > 0L) found[[which.min(vapply(found, function(x) sum(x$in_sample$pointwise), 0))]]
}

with_estimates <- function(model, best, names, unit) {
  for (k in seq_along(best$covariances)) {
    model$effects$factors[[k]]$covariance <- best$covariances[[k]] * unit^2
  }
  model$moved <- list(coefficients = stats::setNames(best$coefficients, names), stretch = best$stretch)
  replace(model, "in_sample", list(likelihood_deviance(row_likelihood(model, model$design))))
}

moved_values <- function(model, values, rows) {
  moved <- model$moved
  if (!is.null(moved)) {
    predictor <- model$effects$predictor
    values$eta <- values$eta + predictor(rows, moved$coefficients) - predictor(rows, 0 * moved$coefficients)
  }
  c(values, stretch = moved$stretch %||% 1)
}
