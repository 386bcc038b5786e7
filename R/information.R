#' Entropy, cross entropy and divergence
#'
#' The entropy of `p` is `-sum(p * log(p))`: how uncertain its outcome is. The cross entropy,
#' `-sum(p * log(q))`, is the uncertainty that is left when `q` is used to predict it. The
#' Kullback-Leibler divergence is their difference: what using `q` costs.
#'
#' An event with `p = 0` adds nothing, and one with `p > 0` and `q = 0` gives `Inf`.
#'
#' @section Density functions:
#' The log of a density is used where it can be had: from a `log` argument, or from a function that only
#' calls one of R's densities, such as `function(x) dexp(x, 30)`. It reaches far into the tails, and leads to
#' a peak however narrow or far from 0.
#'
#' Without it, a density is known only where it is over about 1e-320. A normal peak is then found if its
#' mean is within 100,000 standard deviations of 0, unless the function is too slow to try at two million
#' points. A `q` that underflows is refused if that could hide a millionth of a nat.
#'
#' @param p,q The true distribution, and the one used in its place. Each is one of:
#'   * a vector of probabilities that sum to 1;
#'   * a [table()] of counts. One of several dimensions is their joint distribution, unless it holds
#'     [proportions()] within rows or columns;
#'   * a matrix or data frame with a distribution in each row;
#'   * a vectorised density function, which may have jumps, kinks and poles. For a mass function, give
#'     its probabilities, as in `dpois(0:100, 3)`.
#'
#'   If both have names, events are matched by name, and an event that one lacks has probability 0.
#' @param base The base of the logarithm: 2 for bits, or `exp(1)` for nats.
#' @param lower,upper For density functions, the limits of `p`'s support.
#' @return A number, or one for each row. `kl_curve()` returns a data frame of `q`, `divergence` and
#'   `cross_entropy` for two events, as the first one's `q` runs from 0 to 1; `plot()` draws it.
#' @examples
#' shannon_entropy(c(0.3, 0.7))
#' kl_divergence(c(0.3, 0.7), c(0.25, 0.75))
#' cross_entropy(table(mtcars$cyl), c("4" = 0.3, "6" = 0.3, "8" = 0.4))
#' kl_divergence(dnorm, function(x) dnorm(x, mean = 1), base = exp(1))
#' plot(kl_curve(c(0.3, 0.7)))
#' @export
shannon_entropy <- function(p, base = 2, lower = -Inf, upper = Inf) {
  information(p, p, FALSE, base, c(lower, upper))
}

#' @rdname shannon_entropy
#' @export
cross_entropy <- function(p, q, base = 2, lower = -Inf, upper = Inf) {
  information(p, q, FALSE, base, c(lower, upper))
}

#' @rdname shannon_entropy
#' @export
kl_divergence <- function(p, q, base = 2, lower = -Inf, upper = Inf) {
  information(p, q, TRUE, base, c(lower, upper))
}

#' @rdname shannon_entropy
#' @export
kl_curve <- function(p, base = 2) {
  p <- as_distributions(p, "p")
  if (length(p) != 2L || nrow(p) != 1L) {
    refuse("probabilities", "{.arg p} must be one distribution of two events.")
  }
  q <- seq(0.005, 0.995, 0.005)
  curve <- function(relative) {
    information(as.vector(p), cbind(q, 1 - q, deparse.level = 0L), relative, base, c(-Inf, Inf))
  }
  new_table(
    list(q = q, divergence = curve(TRUE), cross_entropy = curve(FALSE)), "occam_kl_curve",
    list(p = p[1L], base = base)
  )
}

#' @export
report.occam_kl_curve <- function(x) {
  about <- attr(x, "about")
  heading <- paste0("Divergence of q from p = ", format(about$p), ", in ", information_unit(about$base))
  shown <- as.data.frame(x)[is_whole(10 * x$q), ]
  new_report(
    heading,
    format_columns(shown, list(divergence = format_digits, cross_entropy = format_digits)),
    labels = 0L
  )
}

information_unit <- function(base) {
  if (base == 2) "bits" else if (base == exp(1)) "nats" else paste("base", format(base), "units")
}

# The expectation under p of -log(q), or if `relative` of log(p / q).
information <- function(p, q, relative, base, limits) {
  check_number(base, "a number over 1", function(x) x > 1 && is.finite(x))
  if (missing(p) || missing(q)) refuse("argument", "Give the distributions to measure.")
  if (is.function(p) != is.function(q)) {
    refuse("argument", "Give two density functions, or two sets of probabilities.")
  }
  nats <- if (is.function(p)) {
    continuous_information(p, q, relative, limits)
  } else {
    if (any(is.finite(limits))) {
      refuse("argument", "{.arg lower} and {.arg upper} are for density functions.")
    }
    if (have_same_margins(p, q)) q <- aperm(q, names(dimnames(p)))
    truth <- as_distributions(p, "p")
    pair <- match_events(truth, if (identical(p, q)) truth else as_distributions(q, "q"))
    labels <- rownames(if (nrow(pair$p) < nrow(pair$q)) pair$q else pair$p)
    stats::setNames(core_expected_surprise(pair$p, pair$q, relative, runtime("Measuring")), labels)
  }
  (if (relative) pmax(nats, 0) else nats) / log(base)
}

have_same_margins <- function(p, q) {
  is.table(p) && is.table(q) && rlang::is_dictionaryish(dimnames(p)) &&
    rlang::is_dictionaryish(dimnames(q)) && setequal(names(dimnames(p)), names(dimnames(q)))
}

# A table of proportions within its rows, or its columns, holds several distributions.
split_conditional <- function(x) {
  if (!is.table(x) || length(dim(x)) != 2L || !isFALSE(all(is_whole(x)))) {
    return(x)
  }
  normalised <- function(rows) nrow(rows) > 1L && isTRUE(all(abs(rowSums(rows) - 1) < 1e-6))
  Find(normalised, list(unclass(x), t(unclass(x)))) %||% x
}

# A matrix with a distribution in each row, and any names of the events as its column names.
as_distributions <- function(x, arg) {
  x <- split_conditional(x)
  counts <- is.table(x)
  if (counts) x <- stats::setNames(as.vector(x), do.call(paste, c(expand.grid(dimnames(x)), sep = ":")))
  if (is.data.frame(x)) x <- as.matrix(x)
  if (!is.numeric(x) || length(x) == 0L || length(dim(x)) > 2L) {
    refuse_argument(arg, "probabilities, a table of counts, or a density function", x)
  }
  if (!is.matrix(x)) x <- matrix(x, 1L, dimnames = list(NULL, names(x)))
  if (!is.double(x)) storage.mode(x) <- "double"
  if (counts && isTRUE(sum(x) > 0)) x <- x / sum(x)
  wrong <- core_first_improper_row(x)
  if (wrong > 0) refuse_distribution(x, wrong, arg)
  x
}

refuse_distribution <- function(x, row, arg) {
  where <- if (nrow(x) > 1L) paste(" in row", format_count(row)) else ""
  if (!all(is.finite(x[row, ]) & x[row, ] >= 0)) {
    refuse("probabilities", "{.arg {arg}} has a value that is negative or missing{where}.")
  }
  refuse("probabilities", c(
    "{.arg {arg}} sums to {signif(sum(x[row, ]), 7)}{where}, not 1.",
    i = "For counts, use {.fn as.table} or {.fn proportions}."
  ))
}

match_events <- function(p, q) {
  has_names <- function(x) !is.null(colnames(x)) && rlang::is_dictionaryish(stats::setNames(nm = colnames(x)))
  named <- has_names(p) && has_names(q)
  if (named && any(colnames(p) %in% colnames(q))) {
    events <- union(colnames(p), colnames(q))
    spread <- function(x) cbind(x, 0)[, match(events, colnames(x), ncol(x) + 1L), drop = FALSE]
    p <- spread(p)
    q <- spread(q)
  } else if (named || ncol(p) != ncol(q)) {
    refuse(
      "probabilities",
      "{.arg p} and {.arg q} must have the same number of events, and share their names if both have any."
    )
  }
  if (nrow(p) != nrow(q) && min(nrow(p), nrow(q)) > 1L) {
    refuse("probabilities", "{.arg p} has {nrow(p)} rows and {.arg q} has {nrow(q)}.")
  }
  list(p = p, q = q)
}
