# Finds the columns that were computed from others, as `x2` from `x`. A curve that held one fixed while the
# other moved would be of data that can't exist.

# A function for each derived column, by name, that computes it from a list of the others. They are to be
# applied in order. The columns named in `free` are never derived, and the first of them is on the axis.
derived_columns <- function(columns, free) {
  columns <- Filter(function(x) (is.numeric(x) || is.logical(x)) && all(is.finite(x)), columns)
  if (length(columns) < 2L) {
    return(list())
  }
  # Rows from the whole range of the axis are as telling as all of them.
  rows <- order(columns[[intersect(c(free, names(columns)), names(columns))[1L]]])
  rows <- rows[unique(round(seq(1, length(rows), length.out = 500L)))]
  columns <- lapply(columns, function(x) as.double(x[rows]))
  rules <- list()
  left <- setdiff(names(Filter(is_measured, columns)), free)
  used <- NULL
  for (source in column_sources(columns, free)) {
    parents <- source$parents
    targets <- setdiff(left, c(parents, names(rules), used))
    found <- if (length(targets) > 0L) source$fit(columns, targets)
    # A parent is not derived later, so no rule depends on itself.
    if (length(found) > 0L) used <- c(used, parents)
    rules <- c(rules, found)
  }
  rules
}

# The ways in which columns may be made, simplest first. Of many columns, only the axis is tried.
column_sources <- function(columns, free) {
  axis <- intersect(free[1L], names(Filter(is_measured, columns)))
  others <- setdiff(names(columns), axis)
  parents <- c(axis, if (length(others) <= 20L) names(Filter(is_measured, columns[others])))
  transforms <- c(
    lapply(c(1:8, 0.5, -1, -2), function(power) function(x) x^power), log, log1p, exp, abs,
    lapply(2:6, function(degree) function(x) outer(x, seq_len(degree), `^`))
  )
  single <- function(name, transform) {
    linear_source(name, function(data) transform(as.double(data[[name]])))
  }
  product <- function(name) {
    linear_source(c(axis, name), function(data) {
      x <- as.double(data[[axis]])
      cbind(x, data[[name]], x * data[[name]])
    })
  }
  c(
    unlist(lapply(parents, function(name) lapply(transforms, single, name = name)), recursive = FALSE),
    if (length(axis) > 0L) c(lapply(utils::head(others, 50L), product), list(smooth_source(axis)))
  )
}

# Columns that are linear in the `features` of their `parents`, but for rounding to a few digits.
linear_source <- function(parents, features) {
  force(features)
  fit <- function(columns, targets) {
    basis <- function(data) cbind(1, suppressWarnings(features(data)))
    x <- basis(columns)
    # With few rows to spare, anything fits.
    if (!all(is.finite(x)) || max(lengths(lapply(columns[parents], unique))) < ncol(x) + 2L) {
      return(NULL)
    }
    y <- do.call(cbind, columns[targets])
    decomposition <- qr(x, tol = 1e-12)
    tolerance <- if (nrow(x) < ncol(x) + 6L) 1e-7 else 1e-3
    exact <- colMeans(qr.resid(decomposition, y)^2) <= tolerance^2 * apply(y, 2L, stats::var)
    lapply(columns[targets[exact]], function(y) {
      slopes <- qr.coef(decomposition, y)
      function(data) drop(basis(data) %*% replace(slopes, is.na(slopes), 0))
    })
  }
  list(parents = parents, fit = fit)
}

# Any other smooth function of the axis, such as a spline's basis: half of the values foretell the rest.
smooth_source <- function(axis) {
  fit <- function(columns, targets) {
    x <- columns[[axis]]
    knots <- which(!duplicated(x))
    half <- knots[seq_along(knots) %% 2L == 1L | knots == max(knots)]
    smooth <- if (length(knots) >= 16L) {
      Filter(function(y) {
        stats::sd(y - stats::splinefun(x[half], y[half])(x)) <= 0.02 * stats::sd(y)
      }, columns[targets])
    }
    lapply(smooth, function(y) {
      curve <- stats::splinefun(x[knots], y[knots])
      function(data) curve(as.double(data[[axis]]))
    })
  }
  list(parents = axis, fit = fit)
}

with_derived <- function(data, rules) {
  for (name in names(rules)) data[[name]] <- rules[[name]](data)
  data
}
