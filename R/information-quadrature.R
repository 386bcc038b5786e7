# Quadrature that copes with jumps, kinks and poles, in a bounded number of steps.

# The `value` of the integral across `breaks`, its unresolved `error`, and the part in each of its `tails`.
quadrature <- function(f, breaks, poles) {
  size <- length(breaks)
  ends <- breaks[c(1L, size)]
  # A density need not be defined at its limits, or at 0.
  inner <- ends + c(1, -1) * ifelse(is.finite(ends), pmax(abs(ends) * .Machine$double.eps, 1e-150), 0)
  inside <- function(x) f(pmin(pmax(replace(x, x == 0, 1e-150), inner[1L]), inner[2L]))
  from <- breaks[-size]
  to <- breaks[-1L]
  bounded <- is.finite(to - from)
  at_pole <- findInterval(from, sort(c(poles$at, poles$near))) %% 2L == 1L
  body <- integrate_pieces(inside, from[bounded & !at_pole], to[bounded & !at_pole])
  tails <- vapply(which(!bounded), function(i) integrate_tail(f, from[i], to[i]), c(0, 0))
  peaks <- if (length(poles$at) > 0L) sum(poles$weights * f(poles$nodes)) else 0
  list(value = body[1L] + sum(tails[1L, ]) + peaks, error = body[2L] + sum(tails[2L, ]), tails = tails[1L, ])
}

# Splits each piece until its parts add up to it. Lobatto's rule has nodes at the ends, so no jump hides
# beyond the last node, as it can from integrate(). The split is uneven so that two jumps don't cancel.
integrate_pieces <- function(f, from, to) {
  if (length(from) == 0L) {
    return(c(0, 0))
  }
  # The end nodes lie just inside, since a pole at 0 belongs to one side only.
  places <- c(1e-15, (1 + c(-1, 0, 1) * sqrt(3 / 7)) / 2, 1 - 1e-15)
  lobatto <- function(from, to) {
    nodes <- from + outer(to - from, places)
    heights <- matrix(f(c(nodes)), ncol = 5L)
    list(
      value = drop(heights %*% c(9, 49, 64, 49, 9)) / 180 * (to - from),
      rounding = .Machine$double.eps * abs(from) * abs(heights[, 5L] - heights[, 1L])
    )
  }
  whole <- lobatto(from, to)$value
  settled <- work <- 0
  for (depth in 1:200) {
    cut <- from + 0.47 * (to - from)
    from <- c(from, cut)
    to <- c(cut, to)
    parts <- lobatto(from, to)
    sums <- rowSums(matrix(parts$value, ncol = 2L))
    errors <- abs(sums - whole)
    tolerances <- 1e-13 + 1e-10 * abs(sums) + rowSums(matrix(parts$rounding, ncol = 2L))
    open <- is.finite(errors) & errors > tolerances
    settled <- settled + sum(sums[!open])
    work <- work + length(from)
    if (!any(open) || work > 1e6) break
    from <- from[c(open, open)]
    to <- to[c(open, open)]
    whole <- parts$value[c(open, open)]
  }
  c(settled + sum(sums[open]), sum(errors[open]))
}

integrate_tail <- function(f, from, to) {
  # integrate() takes a tail to have a scale of about 1.
  scale <- max(abs(Filter(is.finite, c(from, to))), 1)
  tail <- stats::integrate(
    function(x) pmin(scale * f(scale * x), 1e300), from / scale, to / scale,
    rel.tol = 1e-10, abs.tol = 1e-13, subdivisions = 500L, stop.on.error = FALSE
  )
  c(tail$value, if (tail$message == "OK") 0 else tail$abs.error)
}
