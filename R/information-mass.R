# Where a density function has its mass. Quadrature misses a narrow peak or a jump in a wide range, so the
# range is cut into pieces over which the density changes little.

# A `grid` that resolves the density, the `breaks` between the pieces, and the `total` mass. Each search is
# tried only if those before it leave some mass unfound; unless `whole`, some may lie beyond the limits.
locate_mass <- function(log_density, limits, whole) {
  grid <- points_around(c(0, limits), 10^seq(-9, 9, by = 0.002))
  if (all(is.finite(limits))) grid <- c(grid, seq(limits[1L], limits[2L], length.out = 5000L))
  # A density need not be computable at such extremes.
  computable <- function(x) {
    x <- within_limits(x, limits)
    x[!is.na(log_density(x, strict = FALSE))]
  }
  searches <- list(
    function() NULL,
    function() computable(points_around(0, 10^c(seq(-150, -9, by = 0.02), seq(9, 150, by = 0.02)))),
    # Every number of five digits, for a peak that underflows a little way off.
    function() computable(points_around(0, outer(1e4:99999, 10^(-6:5))))
  )
  for (search in searches) {
    for (round in 1:2) {
      grid <- within_limits(c(grid, if (round == 1L) search()), limits)
      found <- resolve_density(log_density, grid, limits)
      grid <- found$grid
      if (found$total > 1 - 1e-7 || !whole) {
        return(found)
      }
    }
  }
  found
}

points_around <- function(anchors, distances) {
  c(outer(unique(anchors[is.finite(anchors)]), c(-distances, distances), `+`))
}

within_limits <- function(points, limits) {
  sort(unique(points[points > limits[1L] & points < limits[2L]]))
}

resolve_density <- function(log_density, grid, limits) {
  grid <- within_limits(c(grid, peak_points(log_density, grid)), limits)
  logs <- log_density(grid)
  edges <- vapply(
    utils::head(which(diff(logs == -Inf) != 0), 100L),
    function(i) support_edge(log_density, grid[i + 0:1]), 0
  )
  breaks <- sort(unique(c(limits, mass_breaks(logs, grid), edges)))
  pieces <- integrals(function(x) exp(log_density(x)), breaks)
  list(grid = within_limits(c(grid, edges), limits), breaks = breaks, total = sum(pieces$value))
}

# Points that are dense around the highest of the peaks that the grid is too coarse for.
peak_points <- function(log_density, grid) {
  logs <- log_density(grid)
  rise <- diff(logs)
  before <- c(NA, rise)
  after <- -c(rise, NA)
  peaks <- which(before > 0 & after >= 0 & pmax(before, after) > 0.01)
  unlist(lapply(utils::head(peaks[order(-logs[peaks])], 50L), function(i) {
    ends <- grid[i + c(-1L, 1L)]
    peak <- narrow_to_peak(log_density, ends, grid[i])
    points_around(peak$top, 10^seq(log10(peak$width), log10(100 * diff(ends)), by = 0.01))
  }))
}

# Stops where the density is level between the ends, or the numbers run out.
narrow_to_peak <- function(log_density, ends, top) {
  for (step in 1:100) {
    points <- unique(c(seq(ends[1L], top, length.out = 17L), seq(top, ends[2L], length.out = 17L)))
    logs <- log_density(points)
    best <- min(max(which.max(logs), 2L), length(points) - 1L)
    top <- points[best]
    ends <- points[best + c(-1L, 1L)]
    if (length(points) < 33L || isTRUE(diff(range(logs[best + -1:1])) < 1e-3)) break
  }
  list(top = top, width = diff(ends))
}

# Among the grid's cells that hold any mass, cuts around those where the density passes a power of e^4.
mass_breaks <- function(logs, grid) {
  size <- length(grid)
  masses <- pmax(logs[-1L], logs[-size]) + log(diff(grid))
  held <- masses > max(masses) - 40
  levels <- floor(logs / 4)
  cuts <- which(held & (levels[-1L] != levels[-size] | diff(c(FALSE, held)) != 0 | diff(c(held, FALSE)) != 0))
  cuts <- cuts[round(seq(1, length(cuts), length.out = min(length(cuts), 1000L)))]
  grid[c(cuts, cuts + 1L)]
}

# The point between `ends` where the density falls to 0.
support_edge <- function(log_density, ends) {
  empty <- log_density(ends) == -Inf
  for (halving in 1:50) ends[empty == (log_density(mean(ends)) == -Inf)] <- mean(ends)
  mean(ends)
}

# The `value` of each piece, and its `error` if that is more than was asked for.
integrals <- function(f, breaks) {
  pieces <- Map(function(from, to) {
    # integrate() takes a tail to have a scale of about 1.
    scale <- if (is.finite(to - from)) 1 else max(abs(Filter(is.finite, c(from, to))), 1)
    stats::integrate(
      function(x) scale * f(scale * x), from / scale, to / scale,
      rel.tol = 1e-10, abs.tol = 1e-13, subdivisions = 500L, stop.on.error = FALSE
    )
  }, breaks[-length(breaks)], breaks[-1L])
  list(
    value = vapply(pieces, `[[`, 0, "value"),
    error = vapply(pieces, function(piece) if (piece$message == "OK") 0 else piece$abs.error, 0)
  )
}
