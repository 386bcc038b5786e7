# A data frame of draws has a column for each element, such as `a[1]`. Asked for `a`, it gives them all.

draws_frame <- function(fit, terms) {
  draws <- as.data.frame(reported_draws(fit, terms))
  arrays <- Filter(function(elements) any(elements %in% terms), parameter_arrays(fit))
  if (length(arrays) == 0L) {
    return(draws)
  }
  # Only a formula's correlations lack their diagonal.
  for (name in if (is.null(fit$program)) grep("^cor_", names(arrays), value = TRUE)) {
    attr(arrays[[name]], "diagonal") <- 1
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
  kept <- lapply(seq_along(dim(held)), function(k) which(apply(held, k, any)))
  part <- do.call(`[`, c(list(elements), kept, drop = FALSE))
  columns <- .subset(x, match(part, names(x)))
  if (!is.null(attr(elements, "diagonal"))) {
    columns[row(part) == col(part)] <- list(rep(attr(elements, "diagonal"), nrow(x)))
  }
  columns[lengths(columns) == 0L] <- list(rep(NA_real_, nrow(x)))
  array(unlist(columns, use.names = FALSE), c(nrow(x), dim(part)), c(list(NULL), dimnames(part)))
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
