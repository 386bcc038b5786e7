#' Scores
#'
#' Every `score_*()` function returns a list of class `occam_score`. [as.numeric()] gives its
#' estimate, and [compare_fits()] takes scores as well as models.
#'
#' @section Fields:
#' * `estimate`: on the deviance scale, so that smaller is better.
#' * `se`: its standard error, from the spread of the pointwise values.
#' * `penalty`: what the estimate adds to the deviance. For DIC it is pD.
#' * `mcse`: the Monte Carlo error of a score made from draws, and otherwise `NA`.
#' * `pointwise`: each row's share of the estimate, for the rows of positive weight. With `groups`,
#'   and for the likelihood of a mixed model, it is each group's. It is `NULL` where the likelihood has no
#'   independent parts, as with crossed effects or in a Cox model, and for the evidence.
#' * `units`: if `pointwise` is by group, the position there of each row's group.
#' * `n`: the [sample size][occam-criteria], which may count trials or copies where `pointwise` has rows.
#' * `df`: the number of estimated parameters, sigma included.
#' @examples
#' aic <- score_aic(brain ~ mass, hominins)
#' as.numeric(aic)
#' aic$pointwise
#' @name occam_score
NULL


# `shares` has a value for each row of the `basis`, or is NULL. They are summed within any `units`.
new_score <- function(criterion, model, shares, estimate = NULL, penalty = 0, basis = model$basis,
                      notes = NULL, mcse = NA_real_, units = NULL, size = NULL, ...) {
  model <- unclass(model) # so that each `$` looks for no method
  if (is.null(size)) size <- list(n = sample_size(basis), counts = basis$counts)
  score <- list(
    criterion = criterion, estimate = estimate, se = NA_real_, penalty = penalty, mcse = mcse,
    pointwise = NULL, units = NULL, n = size$n, counts = size$counts, df = model$df, ...,
    basis = basis, notes = c(model$notes, notes)
  )
  if (!is.null(shares)) score <- with_shares(score, shares, units)
  class(score) <- c(sprintf("occam_%s", criterion), "occam_score", "occam_result")
  score
}

with_shares <- function(score, shares, units) {
  if (is.null(shares)) {
    return(score)
  }
  pointwise <- nan_as_na(if (is.null(units)) shares else as.vector(rowsum(shares, units)))
  total <- nan_as_na(core_total(pointwise))
  # One cluster of many rows says nothing of how another would differ.
  whole <- length(pointwise) == 1L && length(shares) > 1L
  score[c("estimate", "se", "pointwise", "units")] <- list(
    score$estimate %||% total[1L], total[2L], if (!whole) pointwise, units
  )
  score
}

# Divides each unit's value equally among its rows.
row_shares <- function(values, units) {
  if (is.null(units) || is.null(values)) values else (values / tabulate(units))[units]
}

# The smallest units that split none of the groupings, of which NULL stands for single rows.
common_units <- function(...) {
  groupings <- list(...)
  if (any(lengths(groupings) > 0L)) core_clusters(groupings[lengths(groupings) > 0L])
}

#' @export
as.double.occam_score <- function(x, ...) {
  x$estimate
}

score_report <- function(x, findings = NULL) {
  error <- if (is.finite(x$se)) paste0(" (SE ", format_fixed(x$se), ")")
  heading <- paste0(criterion_label(x$criterion), " ", format_fixed(x$estimate), error)
  label <- basis_label(x$basis)
  # A dot may stand for hundreds of terms.
  if (isTRUE(text_width(label) > 300L) && !grepl(";", label, fixed = TRUE)) label <- short_names(label, 70L)
  model <- paste(c(label, describe_scored(x)), collapse = "; ")
  notes <- c(dropped_note(x$basis$dropped), x$notes, units_note(x))
  new_report(c(heading, model[nzchar(model)]), NULL, findings, notes)
}

units_note <- function(score) {
  if (isTRUE(score$grouped) && !is_conditional(score)) {
    paste0(
      "Each of the ", count_of(max(score$units), "group"), " is predicted whole, and is a unit of the SE."
    )
  } else if (!is.null(score$units) && !is.null(score$pointwise)) {
    paste0("The units of the SE are the ", count_of(max(score$units), "group"), ".")
  }
}

describe_df <- function(df) {
  paste(format_df(df), plural(df, "parameter"))
}

#' @export
Ops.occam_score <- function(e1, e2) {
  refuse("argument", c(
    "A score is not a plain number.",
    i = "Use {.fn compare_fits}, which checks that scores can be compared, or {.fn as.numeric}."
  ))
}
