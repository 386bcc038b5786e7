# Holds a package's logLik() against the likelihood that we compute for its fit.

# Packages differ in the curvature that they give Laplace's method, and in how far they iterate it.
bears_out <- function(model, claim, differs) {
  deviance <- sum(model$in_sample$pointwise %||% NA)
  tolerance <- if (uses_quadrature(model)) 0.1 + 0.005 * length(model$basis$ids) else 1e-4 + 1e-6 * abs(claim)
  is.finite(deviance) &&
    (!is.null(differs) || min(abs(c(deviance, model$in_sample$laplace) - claim)) <= tolerance)
}

uses_quadrature <- function(model) {
  !is.null(model$effects) && !isTRUE(model$likelihood$gaussian)
}

# Moves to the maximum if need be, and says where that leaves the claim.
settle_likelihood <- function(model, claim, differs, converged) {
  best <- if (may_fall_short(model, isTRUE(converged))) at_maximum(model)
  if (!is.null(best) && sum(best$in_sample$pointwise) < sum(model$in_sample$pointwise) - 0.01) {
    model <- best
    differs <- "is at estimates short of the maximum, which is scored instead"
  }
  if (abs(sum(model$in_sample$pointwise) - claim) > 0.01) {
    reason <- differs %||% if (uses_quadrature(model)) "is Laplace's approximation"
    model$notes <- c(
      model$notes, sprintf("`logLik()` %s. It gives a deviance of %s.", reason, format_fixed(claim))
    )
  }
  if (is.null(best) && uses_quadrature(model) && laplace_error(model) > 4) {
    model$notes <- c(model$notes, caution(
      "laplace", "Laplace's approximation is poor here, so the estimates may be short of the maximum, and ",
      "the score too high."
    ))
  }
  if (isTRUE(model$in_sample$approximate)) {
    model$notes <- c(model$notes, "The integral over these group effects is approximate.")
  }
  with_convergence(model, if (is.null(best)) converged else TRUE)
}

# `converged` is TRUE, FALSE or advice.
with_convergence <- function(model, converged) {
  advice <- if (is.character(converged)) converged else "Rescale its predictors, or simplify it."
  if (!isTRUE(converged)) model$failure <- paste("The fit has not converged, so it has no score.", advice)
  model
}
