#' Bayes factor for a table of counts
#'
#' Tests an association between the rows and the columns of a two-way table against their independence.
#' `bf10` is the exact factor of Gunel and Dickey (1974), which is that of BayesFactor and JASP.
#'
#' @section What was fixed:
#' The factor depends on how the counts were gathered.
#'
#' | `fixed` | The study | BayesFactor's `sampleType` |
#' |---|---|---|
#' | `"total"` | took a set number of cases, and classed each in two ways | `"jointMulti"` |
#' | `"rows"`, `"columns"` | took a set number in each row or column, as in an experiment | `"indepMulti"` |
#' | `"none"` | counted whatever came, as in a set time | `"poisson"` |
#'
#' @section The data:
#' | Data | Call |
#' |---|---|
#' | A table, from [table()] or [xtabs()], or a matrix of counts | `bf_table(x)` |
#' | A row for each case | `bf_table(~ a + b, data)`, or `bf_table(data[c("a", "b")])` |
#' | A row for each cell, with its count | `bf_table(n ~ a + b, data)` |
#' | A column of labels, and columns of counts | `bf_table(data)` |
#'
#' The first variable gives the rows. A data frame that could be read in two ways is refused, and so are
#' successes beside their totals. Cases with a missing or blank label, empty rows and columns, and margins
#' with names such as "Sum" or "Total" are left out. Only data with a row for each case have the order that a
#' sequential plot needs.
#'
#' @param x A table, a matrix, a data frame or a formula.
#' @param fixed The counts that the design fixed: `"total"`, `"rows"`, `"columns"` or `"none"`.
#' @param data A data frame or a table, for a formula.
#' @param ... Unused.
#' @param scale The concentration of the Dirichlet prior in each cell, a number of at least 1. At 1, all
#'   proportions are equally likely under H1. A larger one expects a weaker association.
#' @inheritParams bf_ttest
#' @return A [Bayes factor table][occam_bayes_factor] of one row. It also has Pearson's `chisq`, without a
#'   correction for continuity, its `df1` and `p`, and Cramer's V as `effect_size`, with an interval from the
#'   noncentral chi-square.
#' @references
#' Gunel, E. and Dickey, J. (1974). Bayes factors for independence in contingency tables. *Biometrika*, 61,
#' 545-557.
#' @examples
#' bf_table(margin.table(HairEyeColor, c(1, 3)), fixed = "columns")
#' bf_table(~ cyl + am, mtcars)
#' bf_table(Freq ~ Sex + Survived, as.data.frame(Titanic))
#' @export
bf_table <- function(x, ...) {
  if (missing(x)) refuse("argument", "{.arg x} is needed.")
  UseMethod("bf_table")
}

#' @rdname bf_table
#' @export
bf_table.default <- function(x, fixed = c("total", "rows", "columns", "none"), scale = 1, prior_odds = 1,
                             ...) {
  check_dots_empty(...)
  table_bayes_factor(read_counts(x), fixed, scale, prior_odds)
}

#' @rdname bf_table
#' @export
bf_table.formula <- function(x, data = NULL, fixed = c("total", "rows", "columns", "none"), scale = 1,
                             prior_odds = 1, ...) {
  check_dots_empty(...)
  table_bayes_factor(formula_counts(x, data), fixed, scale, prior_odds)
}

fixed_totals <- c(
  total = "a fixed total", rows = "fixed row totals", columns = "fixed column totals", none = "no fixed total"
)

table_bayes_factor <- function(table, fixed, scale, prior_odds) {
  counts <- table$counts
  fixed <- check_choice(fixed, names(fixed_totals))
  check_number(scale, "a number from 1 to 1e6", function(x) x >= 1 && x <= 1e6)
  check_positive(prior_odds)
  n <- sum(counts)
  names <- fill_names(names(dimnames(counts)) %||% character(2L), "variable")
  named <- any(nzchar(names(dimnames(counts))))
  analysis <- structure(
    list(
      effect = if (named) paste(names, collapse = " by ") else "rows by columns", counts = counts,
      cells = table$cells, units = if (!is.null(table$cells)) n, unit = "case", fixed = fixed, scale = scale
    ),
    class = "occam_counts"
  )
  expected <- outer(rowSums(counts), colSums(counts)) / n
  chisq <- sum((counts - expected)^2 / expected)
  df <- prod(dim(counts) - 1)
  p <- stats::pchisq(chisq, df, lower.tail = FALSE)
  columns <- c(
    list(effect = analysis$effect, n = n, chisq = chisq, df1 = df, p = p), cramers_v(chisq, dim(counts), n)
  )
  about <- list(
    design = describe_table(counts, fixed, if (named) names), remarks = table$remarks,
    notes = c(table$notes, if (min(expected) < 5) {
      "An expected count is below 5, so p and the interval for V are rough. The Bayes factor is exact."
    }),
    prior = sprintf("a Dirichlet prior of concentration %s, for %s", signif(scale, 3L), fixed_totals[fixed]),
    effect_size = about_effect_size("v"), analysis = analysis
  )
  new_bayes_factor(columns, "dirichlet", prior_odds, about, list(dirichlet = unname(refactor(analysis))))
}

#' @export
refactor.occam_counts <- function(analysis, scale = analysis$scale, count = analysis$units) {
  counts <- analysis$counts
  if (isTRUE(count < analysis$units)) counts[] <- tabulate(analysis$cells[seq_len(count)], length(counts))
  log_factor <- if (scale >= 1) core_log_table_factor(counts, analysis$fixed, scale) else NA_real_
  stats::setNames(log_factor, analysis$effect)
}

describe_table <- function(counts, fixed, names) {
  cases <- count_of(sum(counts), "case")
  margin <- match(fixed, c("rows", "columns"))
  what <- switch(fixed,
    total = "the total",
    none = "nothing",
    paste0("the total of each ", c("row", "column")[margin], sprintf(" (`%s`)", names[margin]))
  )
  paste0("A ", nrow(counts), " x ", ncol(counts), " table of ", cases, ", with ", what, " fixed")
}
