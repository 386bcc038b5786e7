# Information measures of density functions, by quadrature.

continuous_information <- function(p, q, relative, limits) {
  if (!is.numeric(limits) || length(limits) != 2L || !isTRUE(limits[1L] < limits[2L])) {
    refuse("argument", "{.arg lower} must be a number below {.arg upper}.")
  }
  log_p <- log_density_function(p, "p")
  log_q <- log_density_function(q, "q")
  mass <- checked_mass(log_p, "p", limits, TRUE)
  breaks <- mass$breaks
  if (!identical(p, q)) {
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
  if (has_endless_tail(integrand, breaks)) Inf else integral(integrand, breaks)
}

checked_mass <- function(log_density, arg, limits, whole) {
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

# The grid has the edges of both supports, so each cell is wholly inside or outside them.
rules_out_mass <- function(log_p, log_q, grid, logged) {
  widths <- diff(grid)
  middles <- grid[-1L] - widths / 2
  logs <- log_q(middles)
  if (sum(exp(log_p(middles)) * (logs == -Inf) * widths) <= 1e-12) {
    return(FALSE)
  }
  edges <- which(diff(logs == -Inf) != 0)
  if (!logged && all(pmax(logs[edges], logs[edges + 1L]) < -600)) {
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

integral <- function(f, breaks) {
  pieces <- integrals(f, breaks)
  value <- sum(pieces$value)
  tails <- pieces$value[c(1L, length(pieces$value))][is.infinite(range(breaks))]
  size <- max(abs(value), 1)
  if (sum(pieces$error) > 1e-5 * size || any(abs(tails) > 1e-3 * size)) {
    refuse("probabilities", "The integral does not converge, and may be infinite.")
  }
  value
}
