# Where the steps of a tape must lie, and by interval arithmetic, where their priors let them.

operation_domains <- list(
  sqrt = c(0, Inf), log = c(0, Inf), lgamma = c(0, Inf), log1p = c(-1, Inf), "^" = c(0, Inf)
)

# Each `step` that this one needs to lie in some `range`, or to exceed the step `below` it.
step_limits <- function(step, steps) {
  limit <- function(step, range, below = NULL) list(step = step, range = range, below = below)
  arguments <- step$arguments
  if (step$kind == "density") {
    rising <- switch(step$name, uniform = arguments[2:3], "ordered logit" = arguments[-(1:2)])
    domains <- distributions[[step$name]]$domains
    c(
      if (!is.null(domains)) Map(limit, arguments[-1L], domains),
      Map(function(lower, upper) {
        # The cutpoints of an ordered vector are sums of gaps.
        gap <- identical(steps[[upper]]$name, "+") && identical(steps[[upper]]$arguments[1L], lower)
        if (gap) limit(steps[[upper]]$arguments[2L], positives) else limit(upper, positives, lower)
      }, utils::head(rising, -1L), rising[-1L])
    )
  } else if (step$kind == "operation" && step$name %in% names(operation_domains)) {
    whole_power <- step$name == "^" && all(is_whole(known_values(steps[[arguments[2L]]]) %||% 0.5))
    if (!whole_power) list(limit(arguments[1L], operation_domains[[step$name]]))
  }
}

# Those of the `limits` that the bound `steps` may pass.
reachable_limits <- function(limits, steps, priors) {
  ranges <- list()
  for (step in steps) ranges <- c(ranges, list(step_range(step, ranges[step$arguments], priors)))
  Filter(function(limit) {
    reached <- ranges[[limit$step]]
    if (!is.null(limit$below)) reached <- reached - rev(ranges[[limit$below]])
    !isTRUE(reached[1L] >= limit$range[1L] && reached[2L] <= limit$range[2L])
  }, limits)
}

step_range <- function(step, arguments, priors) {
  reached <- switch(step$kind,
    parameter = unlist(lapply(priors[step$first - 1L + unique(step$values %||% 1L)], `[`, c("lower", "upper"))),
    operation = suppressWarnings(operation_range(step$name, arguments[[1L]], arguments[2L][[1L]])),
    known_values(step)
  )
  if (length(reached) == 0L || anyNA(reached)) reals else range(reached)
}

rising_operations <- c("exp", "expm1", "plogis", "pnorm", "atan", "tanh", "sqrt", "log", "log1p")

# Values among which are the least and the greatest result, given the ranges `a` and `b` of the arguments; or
# NULL. A range may be open, so 0 times an infinity is 0.
operation_range <- function(name, a, b) {
  corners <- function(a, b) replace(outer(a, b), outer(a == 0, b == 0, `|`), 0)
  if (name %in% rising_operations) {
    return(get(name, asNamespace("stats"))(pmax(a, (operation_domains[[name]] %||% reals)[1L])))
  }
  sizes <- c(abs(a), if (a[1L] < 0 && a[2L] > 0) 0)
  switch(name,
    "+" = a + b,
    "-" = if (is.null(b)) -a else a - rev(b),
    "*" = corners(a, b),
    "/" = if (b[1L] >= 0) corners(a, 1 / abs(b)),
    "^" = if (a[1L] >= 0) outer(a, b, `^`) else if (b[1L] == b[2L] && b[1L] %% 2 == 0) sizes^b[1L],
    abs = sizes, pmin = pmin(a, b), pmax = pmax(a, b), sin = , cos = c(-1, 1)
  )
}
