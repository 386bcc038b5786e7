# lm(), aov() and glm(). Where the core has the family, the fit is made again as one of ours.

#' @export
as_model.lm <- function(x, ...) {
  # Classes that merely inherit from these are estimated in other ways.
  if (!class(x)[1L] %in% c("lm", "glm", "aov") || !identical(x[["method"]] %||% "glm.fit", "glm.fit")) {
    return(unchecked_model(x))
  }
  if (inherits(x, "glm") && !is_core_family(x$family)) {
    return(glm_model(x))
  }
  family <- as_family(x[["family"]])
  frame <- adopt_frame(x, fitted_model_frame(x), family_row(family)$response)
  design <- with_sources(new_design(frame, family, x$contrasts), x)
  if (anyNA(x$coefficients)) design$selected <- unname(which(!is.na(x$coefficients)))
  replace(as_model(fit_design(design, family)), "original", list(x))
}

# A fit made with `model = FALSE` reads its data again, and they may have changed since.
fitted_model_frame <- function(x) {
  if (!is.null(x$model)) {
    return(x$model)
  }
  unchanged <- function() {
    kept <- !is.na(x$coefficients)
    eta <- stats::model.matrix(x)[, kept, drop = FALSE] %*% x$coefficients[kept] + (x$offset %||% 0)
    y <- stats::model.response(stats::model.frame(x))
    means <- x$fitted.values
    residuals <- x$residuals * stats::family(x)$mu.eta(drop(eta))
    same_values(eta, x$linear.predictors %||% means, 1e-6) &&
      (!is.numeric(y) || is.matrix(y) || same_values(y, means + residuals, 1e-6))
  }
  if (!isTRUE(tryCatch(unchanged(), error = function(error) FALSE))) {
    refuse("changed_data", c(
      "This fit did not keep its data, and they have since changed or gone.",
      i = "Fit it again with {.code model = TRUE}."
    ))
  }
  stats::model.frame(x)
}

# `size` is that of a negative binomial.
glm_model <- function(x, size = NULL) {
  family <- glm_likelihood(x$family)
  if (is.null(family)) {
    return(unchecked_model(x))
  }
  constants <- list(dispersion = best_dispersion(x, family), size = size %||% family$size)
  values <- function(rows) {
    eta <- linear_predictor(rows, x$terms, x$coefficients, x$contrasts)
    c(constants, list(eta = eta, mean = x$family$linkinv(eta)))
  }
  differs <- if (!is.null(family$maximise)) other_dispersion
  regression_model(x, fitted_model_frame(x), family, values, converged = x$converged, differs = differs)
}

# The `density` of a family object of stats or MASS, with its kinds of `response` and `weights`; or NULL.
glm_likelihood <- function(family) {
  check_has_likelihood(family$family)
  row <- family_row(family)
  if (!is.null(row)) {
    c(row["response"], row$glm[intersect(c("density", "weights", "maximise"), names(row$glm))])
  } else if (family$family == "inverse.gaussian") {
    likelihood_of(~ inverse_gaussian(y, mean, 1 / dispersion), "positive")
  } else if (is_negative_binomial(family)) {
    c(likelihood_of(~ negative_binomial(y, size, mean), "count"), size = environment(family$variance)$.Theta)
  }
}

best_dispersion <- function(x, likelihood) {
  size <- if (likelihood$weights == "precisions") sum(x$prior.weights > 0) else sum(x$prior.weights)
  (likelihood$maximise %||% identity)(x$deviance / size)
}

other_dispersion <- "is not taken at the best dispersion"

is_negative_binomial <- function(family) {
  startsWith(family$family, "Negative Binomial")
}
