# pscl. Weights are copies, and an `offset` argument belongs to the counts.

#' @export
as_model.zeroinfl <- function(x, ...) {
  zero <- rewrite(link_means[[x$link]], eta = quote(zero_eta))
  pscl_model(x, with_zeros(pscl_counts(x$dist), "zero_inflated"), zero, x$theta)
}

#' @export
as_model.hurdle <- function(x, ...) {
  zero <- if (x$dist$zero == "binomial") {
    call("-", 1, rewrite(link_means[[x$link]], eta = quote(zero_eta)))
  } else {
    at_zero <- rewrite(
      pscl_counts(x$dist$zero)$density, y = 0, mean = quote(exp(zero_eta)), size = quote(zero_size)
    )
    call("exp", at_zero)
  }
  sizes <- as.list(x$theta)
  pscl_model(x, with_zeros(without_zeros(pscl_counts(x$dist$count)), "hurdle"), zero, sizes$count, sizes$zero)
}

pscl_counts <- function(name) {
  switch(name,
    poisson = likelihood_of(~ poisson(y, mean), "count"),
    negbin = likelihood_of(~ negative_binomial(y, size, mean), "count"),
    geometric = likelihood_of(~ negative_binomial(y, 1, mean), "count")
  )
}

pscl_model <- function(x, likelihood, zero, size, zero_size = NULL) {
  values <- function(rows) {
    predictor <- function(part) {
      linear_predictor(rows, x$terms[[part]], x$coefficients[[part]], x$contrasts[[part]], part == "count")
    }
    list(
      eta = predictor("count"), mean = quote(exp(eta)), size = size, zero_eta = predictor("zero"),
      zero = zero,
      zero_size = zero_size
    )
  }
  regression_model(
    x, x$model %||% frame_from_call(x, x$terms$full), likelihood, values, converged = x$converged
  )
}
