# What every fit that users keep has in common.

# A design that is kept holds the values that it and its `call` found outside the data, so that
# later changes do not reach it. It holds nothing else of a function's frame, so it saves small.
detach_design <- function(design, call = NULL) {
  env <- attr(design$terms, ".Environment")
  if (is.null(env)) {
    return(design)
  }
  global <- identical(env, globalenv())
  expressions <- c(list(design$terms), design$extras, if (!global) as.vector(call, "list")[-1L])
  values <- outside_values(expressions, env, design$data_names)
  if (!global || length(values) > 0L) environment(design$terms) <- slim_environment(values, env)
  design
}

# A fit as users get it.
finish_fit <- function(fit, call) {
  fit$design <- detach_design(fit$design, call)
  fit$call <- call
  class(fit) <- c(class(fit), "occam_fit")
  fit
}

# In format 1 a ridge fit also has the class `occam_ml`, and an alist() fit a `family`. Neither is read.
check_format <- function(fit) {
  if (!isTRUE(.subset2(fit, "format") %in% 1:2)) {
    refuse("format", c(
      "This fit was saved by a later version of occam, or has been edited.",
      i = "Update occam, or fit the model again."
    ))
  }
  fit
}

# Users of lm() read these as elements, and sum(NULL^2) would be 0.
#' @export
`$.occam_fit` <- function(x, name) {
  element <- .subset2(x, name, exact = FALSE)
  if (!is.null(element)) {
    return(element)
  }
  bayesian <- inherits(x, "occam_bayes")
  switch(name,
    resid = , residuals = if (bayesian) stats::residuals(x) else stats::residuals(x, "working"),
    fitted = , fitted.values = stats::fitted(x),
    df.residual = if (!bayesian) stats::df.residual(x),
    rhat = , ess = , ess_tail = if (bayesian) draw_diagnostics(x)[[name]]
  )
}
