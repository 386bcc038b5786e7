# A data frame of draws has a column for each element, such as `a[1]`. Asked for `a`, it gives them all.

draws_frame <- function(fit, terms) {
  draws <- as.data.frame(reported_draws(fit, terms))
  arrays <- Filter(function(elements) any(elements %in% terms), parameter_arrays(fit))
  if (length(arrays) == 0L) {
    return(draws)
  }
  attr(draws, "arrays") <- arrays
  class(draws) <- c("occam_draws_frame", "data.frame")
  draws
}

# An array of draws by a parameter's dimensions, or NULL if `name` is not that of a vector or matrix.
array_draws <- function(x, name) {
  elements <- if (rlang::is_string(name) && !name %in% names(x)) attr(x, "arrays")[[name]]
  held <- array(elements %in% names(x), dim(elements) %||% 0L)
  if (!any(held)) {
    return(NULL)
  }
  constants <- attr(elements, "constants")
  if (is.null(constants)) {
    kept <- lapply(seq_along(dim(held)), function(k) apply(held, k, any))
    elements <- do.call(`[`, c(list(elements), kept, drop = FALSE))
  }
  columns <- .subset(x, match(elements, names(x)))
  for (k in which(lengths(columns) == 0L)) {
    columns[[k]] <- rep(if (is.na(elements[k])) constants[k] %||% NA_real_ else NA_real_, nrow(x))
  }
  array(unlist(columns, use.names = FALSE), c(nrow(x), dim(elements)), c(list(NULL), dimnames(elements)))
}

#' @export
`$.occam_draws_frame` <- function(x, name) {
  array_draws(x, name) %||% NextMethod()
}

#' @export
`[[.occam_draws_frame` <- function(x, i, ...) {
  (if (nargs() == 2L) array_draws(x, i)) %||% NextMethod()
}

#' @export
`[.occam_draws_frame` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) attr(part, "arrays") <- attr(x, "arrays")
  part
}

#' @export
with.occam_draws_frame <- function(data, expr, ...) {
  arrays <- lapply(rlang::set_names(as.character(names(attr(data, "arrays")))), array_draws, x = data)
  eval(substitute(expr), c(data, Filter(Negate(is.null), arrays)), parent.frame())
}
