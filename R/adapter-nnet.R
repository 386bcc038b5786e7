# nnet's multinom(). Weights are copies, and the first category's predictor is 0.

#' @export
as_model.multinom <- function(x, ...) {
  if (any(x$decay != 0)) {
    refuse_likelihood(x, "weight decay moves it off the maximum", "Fit it with `decay = 0`.")
  }
  frame <- x[["model"]] %||% frame_from_call(x, x$terms)
  # For a matrix of counts it leaves out the multinomial coefficient.
  if (is.matrix(frame[[1L]])) {
    return(unchecked_model(x, "of counts"))
  }
  coefficients <- rbind(stats::coef(x))
  names <- paste0("category", seq_len(nrow(coefficients)))
  total <- Reduce(function(a, b) call("log_sum_exp", a, as.name(b)), names, 0)
  values <- function(rows) {
    predictors <- lapply(seq_along(names), function(k) {
      linear_predictor(rows, x$terms, stats::setNames(coefficients[k, ], x$coefnames), x$contrasts)
    })
    chosen <- cbind(seq_len(nrow(rows$frame)), match(as.character(rows$frame[[1L]]), x$lev))
    c(stats::setNames(predictors, names), list(eta = do.call(cbind, c(0, predictors))[chosen]))
  }
  likelihood <- list(density = call("-", quote(eta), total), response = "category", weights = "copies")
  regression_model(
    x, frame, likelihood, values, converged = if (x$convergence == 0) TRUE else "Raise `maxit`."
  )
}
