# Where a density function has its mass. Quadrature misses a narrow peak or a jump in a wide range, so the
# range is cut into pieces over which the density changes little.

# A `grid` that resolves the density, the `breaks` between the pieces, its `poles` and the `total` mass. Each
# search is tried only if those before it leave the total in doubt; unless `whole`, some may lie beyond the
# limits.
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
    # In and around the mass found so far, for narrow bins that stand alone.
    function() computable(points_across(found$breaks[is.finite(found$breaks)])),
    # Every number of five digits, for a peak that underflows a little way off.
    function() computable(points_around(0, outer(1e4:99999, 10^(-6:5))))
  )
  for (search in searches) {
    for (round in 1:2) {
      grid <- within_limits(c(grid, if (round == 1L) search()), limits)
      found <- resolve_density(log_density, grid, limits)
      grid <- found$grid
      if (!is_in_doubt(found$total, whole)) {
        return(found)
      }
    }
  }
  found
}

# A slight excess may be a gap that the grid missed.
is_in_doubt <- function(total, whole) {
  if (total > 1) total > 1 + 1e-7 && total < 1.01 else whole && total < 1 - 1e-7
}

points_across <- function(x) {
  if (length(x) > 0L) min(x) + diff(range(x)) * seq(-1, 2, length.out = 2e5) else double()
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
  edges <- support_edges(log_density, grid, logs == -Inf)
  poles <- find_poles(log_density, c(limits, edges$outside), limits)
  cuts <- c(mass_breaks(logs, grid), unlist(edges), poles$approach)
  breaks <- c(limits[1L], within_limits(cuts, limits), limits[2L])
  mass <- quadrature(function(x) exp(log_density(x)), breaks, poles)
  # integrate() extrapolates a tail that diverges to a negative number.
  total <- if (is.na(mass$value) || any(mass$tails < -1e-5)) Inf else mass$value
  list(grid = within_limits(c(grid, unlist(edges)), limits), breaks = breaks, poles = poles, total = total)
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

# Among the grid's cells that hold any mass, cuts around every 16th, and wherever the density passes a power
# of e.
mass_breaks <- function(logs, grid) {
  size <- length(grid)
  masses <- pmax(logs[-1L], logs[-size]) + log(diff(grid))
  held <- masses > max(masses) - 40
  passes <- floor(logs[-1L]) != floor(logs[-size]) | diff(c(FALSE, held)) != 0 | diff(c(held, FALSE)) != 0
  cuts <- which(held & (passes | seq_along(held) %% 16L == 0L))
  cuts <- cuts[round(seq(1, length(cuts), length.out = min(length(cuts), 20000L)))]
  grid[c(cuts, cuts + 1L)]
}

# The points just `inside` and `outside` each place where the density falls to 0.
support_edges <- function(log_density, grid, empty) {
  cells <- utils::head(which(diff(empty) != 0), 10000L)
  inside <- grid[cells + empty[cells]]
  outside <- grid[cells + !empty[cells]]
  for (halving in seq_len(if (length(cells) > 0L) 60L else 0L)) {
    middles <- (inside + outside) / 2
    out <- log_density(middles) == -Inf
    outside[out] <- middles[out]
    inside[!out] <- middles[!out]
  }
  list(inside = inside, outside = outside)
}

# Doubles can't come close enough to a pole: Beta(0.2, 0.2) has 0.03% of its mass within 1e-16 of 1. So from
# each pole `at` to a point `near` it, the density is taken as the power of the distance that it is seen to
# follow. Two `nodes` and their `weights` then integrate it, times anything linear in the log of the distance.
find_poles <- function(log_density, candidates, limits) {
  at <- rep(unique(c(0, candidates[is.finite(candidates) & abs(candidates) > 2^-264])), each = 2L)
  reach <- c(-1, 1) * 2^pmax(floor(log2(abs(at))) - 36, -300)
  points <- at + outer(reach, 16^-(0:2))
  logs <- matrix(log_density(c(points), strict = FALSE), length(at), 3L)
  power <- (logs[, 1L] - logs[, 2L]) / log(16)
  steady <- abs(power - (logs[, 2L] - logs[, 3L]) / log(16)) < 1e-4
  found <- which(steady & power < -0.01 & power > -1 & points[, 1L] > limits[1L] & points[, 1L] < limits[2L])
  rise <- power[found] + 1
  share <- 1 / (rise * log(16))
  steps <- outer(reach[found], 2^(0:300))
  list(
    at = at[found], near = points[found, 1L], nodes = c(points[found, 1:2]),
    weights = abs(reach[found]) / rise * c(1 - share, share * 16^power[found]),
    approach = c(at[found], (at[found] + steps)[abs(steps) <= pmax(abs(at[found]) / 100, 1e-9)])
  )
}
