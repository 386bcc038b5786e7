# Information measures of density functions, by quadrature.

continuous_information <- function(p, q, relative, limits) {
  if (!is.numeric(limits) || length(limits) != 2L || !isTRUE(limits[1L] < limits[2L])) {
    refuse("argument", "{.arg lower} must be a number below {.arg upper}.")
  }
  log_p <- log_density_function(p, "p")
  log_q <- log_density_function(q, "q")
  grid <- search_grid(limits)
  breaks <- mass_breaks(log_p, grid, limits)
  check_total(integral(function(x) exp(log_p(x)), breaks), "p", TRUE)
  if (!identical(p, q)) {
    # q may have mass beyond the support of p.
    total <- integral(function(x) exp(log_q(x)), mass_breaks(log_q, grid, limits))
    check_total(total, "q", all(is.infinite(limits)))
    if (rules_out_mass(log_p, log_q, grid)) {
      return(Inf)
    }
  }
  integrand <- function(x) {
    own <- log_p(x)
    other <- log_q(x)
    core_expected_log_ratio(exp(own) * (other > -Inf), if (relative) own else double(length(x)), other)
  }
  if (has_endless_tail(integrand, breaks)) Inf else integral(integrand, breaks)
}

rules_out_mass <- function(log_p, log_q, grid) {
  logs <- log_q(grid)
  if (sum(exp(log_p(grid)) * (logs == -Inf) * grid_widths(grid)) <= 1e-12) {
    return(FALSE)
  }
  edges <- which(diff(logs == -Inf) != 0)
  if (all(pmax(logs[edges], logs[edges + 1L]) < -600)) {
    refuse("probabilities", c(
      "{.arg q} underflows to 0 where {.arg p} still has mass.",
      i = "Give it a {.arg log} argument, as in {.code function(x, log) dnorm(x, 0, 0.1, log = log)}."
    ))
  }
  TRUE
}

# Far beyond the mass, each tenfold stretch of a convergent tail adds less than the one before.
has_endless_tail <- function(f, breaks) {
  reach <- max(abs(breaks[is.finite(breaks)]), 1) * c(1e3, 1e4)
  any(vapply(sign(breaks[is.infinite(breaks)]), function(side) {
    added <- reach * (or_null(f(side * reach)) %||% 0)
    isTRUE(added[1L] > 0 && added[2L] > 0.999 * added[1L])
  }, NA))
}

log_density_function <- function(f, arg) {
  has_log <- "log" %in% names(formals(f))
  function(x) {
    values <- withCallingHandlers(
      suppressWarnings(if (has_log) f(x, log = TRUE) else log(f(x))),
      error = function(error) {
        refuse("probabilities", "{.arg {arg}} failed on a vector of points.", parent = error)
      }
    )
    if (!is.numeric(values) || length(values) != length(x) || anyNA(values)) {
      refuse("probabilities", c(
        "{.arg {arg}} must give a density of 0 or more for each of a vector of points.",
        i = "Set {.arg lower} and {.arg upper} to its support."
      ))
    }
    # A pole is a single point, which holds no mass.
    replace(as.double(values), values == Inf, -Inf)
  }
}

# Points that are dense near 0 and near each finite limit, and reach far.
search_grid <- function(limits) {
  distances <- 10^seq(-9, 9, by = 0.002)
  anchors <- unique(c(0, limits[is.finite(limits)]))
  points <- c(
    outer(anchors, c(-distances, distances), `+`),
    if (all(is.finite(limits))) seq(limits[1L], limits[2L], length.out = 5000L)
  )
  sort(unique(points[points > limits[1L] & points < limits[2L]]))
}

grid_widths <- function(grid) {
  gaps <- diff(grid)
  (c(0, gaps) + c(gaps, 0)) / 2
}

# integrate() misses a narrow peak or a jump in a wide range, so the range is cut where the mass is.
mass_breaks <- function(log_density, grid, limits) {
  logs <- log_density(grid)
  mass <- cumsum(exp(logs) * grid_widths(grid))
  shares <- c(1e-12, 1e-6, 1e-3, 0.1, 0.5)
  inner <- findInterval(mass[length(mass)] * c(shares, 1 - shares), mass)
  edges <- vapply(
    utils::head(which(diff(logs == -Inf) != 0), 20L),
    function(i) support_edge(log_density, grid[i + 0:1]), 0
  )
  sort(unique(c(limits, grid[c(inner, inner + 1L)], edges)))
}

# The point between `ends` where the density falls to 0.
support_edge <- function(log_density, ends) {
  empty <- log_density(ends) == -Inf
  for (halving in 1:50) ends[empty == (log_density(mean(ends)) == -Inf)] <- mean(ends)
  mean(ends)
}

integral <- function(f, breaks) {
  pieces <- Map(function(from, to) {
    stats::integrate(
      f, from, to, rel.tol = 1e-10, abs.tol = 1e-13, subdivisions = 500L, stop.on.error = FALSE
    )
  }, breaks[-length(breaks)], breaks[-1L])
  value <- sum(vapply(pieces, `[[`, 0, "value"))
  failed <- vapply(pieces, function(piece) piece$message != "OK" && piece$abs.error > 1e-7, NA)
  tails <- vapply(pieces[c(1L, length(pieces))], `[[`, 0, "value")[is.infinite(range(breaks))]
  if (any(failed) || any(abs(tails) > 1e-3 * max(abs(value), 1))) {
    refuse("probabilities", "The integral does not converge, and may be infinite.")
  }
  value
}

check_total <- function(total, arg, whole) {
  if (total > 1 + 1e-5 || (whole && total < 1 - 1e-5)) {
    refuse("probabilities", c(
      "{.arg {arg}} integrates to {signif(total, 6)}, not 1.",
      i = "Check that it is a density, and that {.arg lower} and {.arg upper} enclose its mass."
    ))
  }
}
