# nls(). Weights are precisions.

#' @export
as_model.nls <- function(x, ...) {
  formula <- stats::formula(x)
  if (class(x)[1L] != "nls" || identical(formula[[2L]], 0)) {
    return(unchecked_model(x))
  }
  # The fit keeps its variables, though not their rows' names, beside its parameters and constants.
  kept <- x$m$getEnv()
  size <- length(x$m$resid())
  names <- Filter(function(name) NROW(kept[[name]]) == size, c(all.vars(formula[[2L]]), names(x$dataClasses)))
  variables <- formula
  variables[[3L]] <- join_terms(c(1, lapply(intersect(names, all.vars(formula[[3L]])), as.name)))
  frame <- stats::model.frame(variables, mget(unique(names), kept))
  ids <- or_null(attr(frame_from_call(x, variables), "row.names"))
  if (length(ids) == size) row.names(frame) <- ids
  frame[["(weights)"]] <- x$weights
  values <- function(rows) {
    if (!is.null(rows$data)) check_no_summary(formula)
    eta <- rep_len(x$m$predict(rows$frame[intersect(names, names(rows$frame))]), nrow(rows$frame))
    list(eta = eta, mean = quote(eta), dispersion = stats::deviance(x) / stats::nobs(x))
  }
  regression_model(
    x, frame, glm_likelihood(stats::gaussian()), values, converged = !isFALSE(x$convInfo$isConv)
  )
}
