# Information measures of density functions, by quadrature.

continuous_information <- function(p, q, relative, limits) {
  if (!is.numeric(limits) || length(limits) != 2L || !isTRUE(limits[1L] < limits[2L])) {
    refuse("argument", "{.arg lower} must be a number below {.arg upper}.")
  }
  same <- identical(p, q)
  q <- with_log_argument(q)
  log_p <- log_density_function(with_log_argument(p), "p")
  log_q <- log_density_function(q, "q")
  mass <- checked_mass(log_p, "p", limits, TRUE)
  breaks <- mass$breaks
  if (!same) {
    # q may have mass beyond the support of p.
    other <- checked_mass(log_q, "q", limits, all(is.infinite(limits)))
    if (rules_out_mass(log_p, log_q, sort(unique(c(mass$grid, other$grid))), has_log_argument(q))) {
      return(Inf)
    }
    breaks <- sort(unique(c(breaks, other$breaks)))
  }
  integrand <- function(x) {
    own <- log_p(x)
    other <- log_q(x)
    core_expected_log_ratio(exp(own) * (other > -Inf), if (relative) own else double(length(x)), other)
  }
  if (has_endless_tail(integrand, breaks)) Inf else integral(integrand, breaks, mass$poles)
}

checked_mass <- function(log_density, arg, limits, whole) {
  if (is_mass_function(log_density)) {
    refuse("probabilities", c(
      "{.arg {arg}} is a mass function, not a density: it is 0 between whole numbers.",
      i = "Give its probabilities instead, as in {.code dpois(0:100, 3)}."
    ))
  }
  mass <- locate_mass(log_density, limits, whole)
  short <- whole && mass$total < 1 - 1e-5
  if (mass$total > 1 + 1e-5 || short) {
    refuse("probabilities", c(
      "{.arg {arg}} integrates to {signif(mass$total, 6)}, not 1.",
      i = "Check that it is a density, and that {.arg lower} and {.arg upper} enclose its mass.",
      i = if (short) "If it has a very narrow peak, give it a {.arg log} argument, or limits close around."
    ))
  }
  mass
}

is_mass_function <- function(log_density) {
  counts <- c(0:1000, -1:-100, round(10^seq(3, 6, by = 0.002)))
  logs <- log_density(counts, strict = FALSE)
  held <- utils::head(counts[which(logs > -Inf)], 10L)
  # R takes a number within 1e-7 of its size from a whole one as whole.
  beside <- held + outer(pmax(2e-7 * held, 1e-4), c(-1, 1))
  length(held) > 0L && all(logs <= 0, na.rm = TRUE) &&
    isTRUE(all(log_density(c(beside), strict = FALSE) == -Inf))
}

# Whether q is truly 0 over a stretch where p is not. The grid has both sides of each edge of their supports.
rules_out_mass <- function(log_p, log_q, grid, logged) {
  own <- log_p(grid)
  logs <- log_q(grid)
  empty <- logs == -Inf
  edges <- which(diff(empty) != 0)
  last <- pmax(logs[edges], logs[edges + 1L])
  # Where q fades into the least double, or its log into the greatest, only the numbers have run out.
  faded <- edges[(last < -600 & last > -750 | last < -1e300) & sign(grid[edges]) == sign(grid[edges + 1L])]
  stretch <- cumsum(c(0, diff(empty) != 0))
  underflows <- empty & (stretch %in% stretch[c(faded, faded + 1L)] | all(empty) & !logged)
  excluded <- empty & !underflows & own > -Inf
  widths <- diff(grid)
  # Edges that differ by rounding are the same edge.
  if (any(excluded[-1L] & excluded[-length(grid)] & widths > 1e-14 * abs(grid[-1L]))) {
    return(TRUE)
  }
  # What the underflow hides, if log(q) goes on falling as a normal's does.
  distances <- abs(grid - grid[which.max(logs)])
  depths <- 750 * pmax(distances / min(distances[faded], Inf), 1)^2
  if (!isTRUE(sum((exp(own) * (c(0, widths) + c(widths, 0)) / 2 * depths)[underflows]) < 1e-6)) {
    refuse("probabilities", c(
      "{.arg q} underflows to 0 where {.arg p} still has mass.",
      i = "Give it a {.arg log} argument, and work on that scale throughout, as in
           {.code function(x, log) if (log) -abs(x) - log(2) else exp(-abs(x)) / 2}."
    ))
  }
  FALSE
}

# Far beyond the mass, each tenfold stretch of a convergent tail adds less than the one before.
has_endless_tail <- function(f, breaks) {
  reach <- max(abs(breaks[is.finite(breaks)]), 1) * 10^c(3, 4, 10, 20, 40, 80)
  any(vapply(sign(breaks[is.infinite(breaks)]), function(side) {
    added <- vapply(reach, function(x) x * (or_null(f(side * x)) %||% 0), 0)
    known <- added[which(added > 0)]
    isTRUE(all(added[1:2] > 0)) && all(known[-1L] >= 0.999 * known[-length(known)])
  }, NA))
}

# A function that only calls one of R's densities, such as function(x) dexp(x, 30), can be asked for its log.
with_log_argument <- function(f) {
  call <- body(f)
  while (rlang::is_call(call, "{", n = 1L)) call <- call[[2L]]
  if (has_log_argument(f) || !rlang::is_call_simple(call)) {
    return(f)
  }
  density <- or_null(eval(call[[1L]], environment(f)))
  from_stats <- is.function(density) && identical(environment(density), asNamespace("stats"))
  given <- if (from_stats && has_log_argument(density)) or_null(match.call(density, call, envir = emptyenv()))
  if (is.null(given) || "log" %in% c(names(given), all.vars(call))) {
    return(f)
  }
  call$log <- TRUE
  rlang::new_function(c(formals(f), log = TRUE), call, environment(f))
}

has_log_argument <- function(f) {
  "log" %in% names(formals(f))
}

log_density_function <- function(f, arg) {
  has_log <- has_log_argument(f)
  evaluate <- function(x) suppressWarnings(if (has_log) f(x, log = TRUE) else log(f(x)))
  function(x, strict = TRUE) {
    if (!strict) {
      return(or_null(evaluate(x)) %||% NA)
    }
    values <- withCallingHandlers(
      evaluate(x),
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

integral <- function(f, breaks, poles) {
  found <- quadrature(f, breaks, poles)
  size <- max(abs(found$value), 1)
  if (!isTRUE(found$error < 1e-5 * size && all(abs(found$tails) < 1e-3 * size))) {
    refuse("probabilities", "The integral does not converge, and may be infinite.")
  }
  found$value
}
