# Tests and repairs of numbers.

# Equal but for rounding, on the scale of their spread so that a large mean hides nothing.
same_values <- function(x, y, tolerance = 1e-10) {
  if (identical(x, y)) {
    return(TRUE)
  }
  if (length(x) != length(y)) {
    return(FALSE)
  }
  spread <- if (length(x) > 1L) diff(range(x)) else abs(x)
  isTRUE(all(abs(x - y) <= tolerance * spread + 8 * .Machine$double.eps * abs(x)))
}

is_whole <- function(x, tolerance = 1e-7) {
  abs(x - floor(x + 0.5)) <= tolerance
}

nan_as_na <- function(x) {
  if (anyNA(x)) x[is.na(x)] <- NA_real_
  x
}

# The log of the sum of the numbers whose logs are `x`.
log_total <- function(x) {
  max(x) + log(sum(exp(x - max(x))))
}

clamp <- function(x, range) {
  pmin(pmax(x, range[1L]), range[2L])
}
