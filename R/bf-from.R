#' Bayes factors from published statistics
#'
#' For readers who have only a paper's numbers. They follow the same rule as [bf_anova()], which for
#' a test statistic is `2 log(BF10) = N log(1 + F df1 / df2) - df1 log(N)`, with `F = t^2`.
#'
#' @details
#' All the statistics may be vectors of one length, or single numbers. The names of the first label
#' the rows, and a missing value gives a missing factor.
#'
#' The rule is for a test with one error variance, whose degrees of freedom are whole numbers. Welch's t
#' and F, Satterthwaite's approximation and corrections for sphericity give fractional ones, from which no
#' factor follows, so they are refused. Rounding hides them: a two-sample t must have `df = n - 2`, and a
#' paired one `df = n - 1`. A smaller `df` is taken to be that of a regression, with a message; or is
#' refused if that would have more coefficients than degrees of freedom for error.
#'
#' A test statistic fixes only the difference between `bic0` and `bic1`. They are reported as though
#' the error sum of squares were 1.
#'
#' @inheritParams bf_anova
#' @param f,t The test statistic.
#' @param df1,df2,df Its degrees of freedom, with no correction for sphericity or unequal variances.
#' @param n For `bf_from_f()` and `bf_from_t()`, the number of subjects in all groups together; the
#'   Pearson method can do without it. For `bf_from_ss()`, the `N` of the BIC: for a within-subject
#'   effect, the number of subjects times `levels - 1`.
#' @param within_levels For a within-subject effect, the number of levels of each within-subject
#'   factor in it, such as `3` or `c(2, 3)`. A list gives each `f` its own, with `NULL` for none.
#' @param ss0,ss1 The residual sums of squares under H0 and H1.
#' @param k0,k1 The numbers of parameters under H0 and H1.
#' @param bic0,bic1 The BICs of H0 and H1.
#' @return A [Bayes factor table][occam_bayes_factor].
#' @examples
#' bf_from_f(2.76, df1 = 3, df2 = 96, n = 100)
#' bf_from_f(1.336, df1 = 1, df2 = 22, n = 23, within_levels = 2)
#' bf_from_t(c(study1 = 2, study2 = 3.1), df = c(71, 38), n = c(73, 40))
#' bf_from_ss(ss0 = 53.667, ss1 = 21, k0 = 1, k1 = 3, n = 12)
#' bf_from_bic(50.28, 43.99, prior_odds = 1 / 2)
#' @export
bf_from_f <- function(f, df1, df2, n, within_levels = NULL, method = c("bic", "pearson"),
                      prior_odds = 1) {
  method <- check_choice(method, c("bic", "pearson"))
  if (missing(n) && method == "pearson") n <- NA
  tests <- read_statistics(c("f", "df1", "df2", "n"))
  scores <- contrast_counts(within_levels, length(tests$f))
  check_statistics(tests$f < 0, "`f` is negative")
  check_statistics(
    !is_whole(tests$df1) | !is_whole(tests$df2), "The degrees of freedom are not whole numbers",
    paste(
      "If they were corrected for sphericity, give the uncorrected ones: the corrected ones over epsilon.",
      "Welch's F and a mixed model's F fix no Bayes factor. Use `bf_anova()` or `bf_compare()` on the data."
    )
  )
  check_statistics(
    tests$df1 < 1 | !is_whole(tests$df1 / scores) | !is_whole(tests$df2 / scores),
    "The degrees of freedom don't fit the design",
    "Give the uncorrected ones. Both are multiples of `levels - 1` for each of `within_levels`."
  )
  tests$n <- tests$n * scores
  published_factor(tests, method, prior_odds)
}

#' @rdname bf_from_f
#' @export
bf_from_t <- function(t, df, n, method = c("bic", "pearson"), prior_odds = 1) {
  method <- check_choice(method, c("bic", "pearson"))
  if (missing(n) && method == "pearson") n <- NA
  given <- read_statistics(c("t", "df", "n"))
  tests <- c(given[c("effect", "n", "t")], list(df1 = rep(1, length(given$t)), df2 = given$df, f = given$t^2))
  remedy <- paste(
    "Welch's t fixes no Bayes factor. For groups of equal size it is also Student's t, which assumes equal",
    "variances and has `df = n - 2`. For other groups, use `bf_anova()` on the data. For a paired t, `n`",
    "counts the pairs. For a regression or a mixed model, use `bf_compare()`."
  )
  check_statistics(!is_whole(given$df), "`df` is not a whole number, as in Welch's t", remedy)
  coefficients <- if (method == "bic") given$n - given$df
  check_statistics(given$df > 0 & coefficients > pmax(given$df + 1, 2), "`df` is too small for `n`", remedy)
  published_factor(tests, method, prior_odds, regression_note(coefficients))
}

regression_note <- function(coefficients) {
  if (any(coefficients > 2, na.rm = TRUE)) {
    announce(
      "statistics", "Took `df` below `n - 2` to be that of a regression with `n - df` coefficients. ",
      "If it is Welch's, rounded, the Bayes factor does not hold."
    )
  }
}

#' @rdname bf_from_f
#' @export
bf_from_ss <- function(ss0, ss1, k0, k1, n, prior_odds = 1) {
  check_positive(prior_odds)
  given <- read_statistics(c("ss0", "ss1", "k0", "k1", "n"))
  check_statistics(given$ss0 <= 0 | given$ss1 <= 0, "A sum of squares is not positive")
  check_statistics(given$k0 < 0 | given$k1 < 0, "A number of parameters is negative")
  check_statistics(given$n < pmax(given$k0, given$k1, 2), "`n` is too small for the models")
  notes <- if (any(given$k1 > given$k0 & given$ss1 > given$ss0, na.rm = TRUE)) {
    caution(
      "statistics", "H1 has more parameters than H0 and yet fits worse, which nested models can't. ",
      "`ss0` is the residual sum of squares under H0, not that of the effect."
    )
  }
  new_bayes_factor(with_bics(given), "bic", prior_odds, list(notes = notes))
}

#' @rdname bf_from_f
#' @export
bf_from_bic <- function(bic0, bic1, prior_odds = 1) {
  check_positive(prior_odds)
  given <- read_statistics(c("bic0", "bic1"))
  new_bayes_factor(c(given, list(n = rep(NA_real_, length(given$effect)))), "bic", prior_odds, list())
}

# The named arguments of the calling function, at one length, with `effect` labels.
read_statistics <- function(names) {
  values <- mget(names, parent.frame())
  for (name in names) {
    if (rlang::is_missing(values[[name]])) refuse("argument", "{.arg {name}} is needed.")
    x <- values[[name]]
    if (!(is.numeric(x) || identical(x, NA)) || length(x) == 0L || any(is.infinite(x))) {
      refuse_argument(name, "finite numbers", x)
    }
  }
  size <- max(lengths(values))
  if (!all(lengths(values) %in% c(1L, size))) {
    refuse("argument", "{.arg {names}} must have one length, or length 1, not {lengths(values)}.")
  }
  labels <- if (length(values[[1L]]) == size) rlang::names2(values[[1L]]) else character(size)
  c(list(effect = fill_names(labels, "effect")), lapply(values, function(x) rep_len(as.double(x), size)))
}

# `problem` and `remedy` are plain text.
check_statistics <- function(bad, problem, remedy = NULL) {
  if (any(bad, na.rm = TRUE)) {
    where <- if (length(bad) > 1L) paste0(" (element ", enumerate(which(bad)), ")") else ""
    refuse("statistics", c("{problem}{where}.", i = if (!is.null(remedy)) "{remedy}"))
  }
}

# How many contrast scores each subject gives to each effect.
contrast_counts <- function(within_levels, size) {
  levels <- if (is.list(within_levels)) within_levels else list(within_levels)
  valid <- function(x) is.null(x) || (rlang::is_integerish(x, finite = TRUE) && all(x >= 2))
  if (!length(levels) %in% c(1L, size) || !all(vapply(levels, valid, NA))) {
    wanted <- "whole numbers of 2 or more, or a list of them for each F"
    refuse_argument("within_levels", wanted, within_levels)
  }
  rep_len(vapply(levels, function(x) prod(x - 1), 0), size)
}

# N is at least df1 + df2, and what is left over is the model's other parameters.
published_factor <- function(tests, method, prior_odds, notes = NULL) {
  check_positive(prior_odds)
  check_statistics(tests$df2 <= 0, "The degrees of freedom for error are not positive")
  check_statistics(!is_whole(tests$n, 0), "`n` is not a whole number")
  spare <- tests$n - tests$df1 - tests$df2
  check_statistics(
    spare < 0, "`n` is too small for the degrees of freedom",
    "Count the subjects in all groups. For a within-subject F, give `within_levels` too."
  )
  # The second case is the mark of repeated measures with every measurement counted.
  suspect <- spare > tests$df2 | (spare > 4 & tests$df2 == tests$df1 * (spare - 1))
  too_many <- if (method == "bic" && any(suspect, na.rm = TRUE)) {
    caution(
      "statistics", "`n` is much larger than the degrees of freedom suggest. ",
      "It should count subjects, not measurements, and they should not be Welch's or corrected."
    )
  }
  new_bayes_factor(with_f_test(tests), method, prior_odds, list(notes = c(too_many, notes)))
}
