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
#' @section The exact factor of a t:
#' The JZS factor, which is that of [bf_ttest()], depends on the design. State it with `n1` for one sample or
#' for pairs, and with `n1` and `n2` for two groups. `df` and `n` then follow, and are checked if you give
#' them too. Without `n1`, the JZS factor is `NA` and there is no effect size.
#'
#' @inheritParams bf_anova
#' @param f,t The test statistic.
#' @param df1,df2,df Its degrees of freedom, with no correction for sphericity or unequal variances.
#' @param n For `bf_from_f()` and `bf_from_t()`, the number of subjects in all groups together; the
#'   Pearson method can do without it. For `bf_from_ss()`, the `N` of the BIC: for a within-subject
#'   effect, the number of subjects times `levels - 1`.
#' @param within_levels For a within-subject effect, the number of levels of each within-subject
#'   factor in it, such as `3` or `c(2, 3)`. A list gives each `f` its own, with `NULL` for none.
#' @param method One or more of `"bic"`; `"pearson"`, for the exact factor under a Pearson type VI prior of
#'   shape -1/2; and, for a t, `"jzs"`. The first fills `bf10`, and the others add columns such as `bf10_jzs`.
#' @param n1,n2 The sizes of two groups. For one sample or for pairs, `n1` is their number and `n2` is 0.
#' @param scale The scale of the JZS factor's Cauchy prior on Cohen's d, a positive number.
#' @param ss0,ss1 The residual sums of squares under H0 and H1.
#' @param k0,k1 The numbers of parameters under H0 and H1.
#' @param bic0,bic1 The BICs of H0 and H1.
#' @return A [Bayes factor table][occam_bayes_factor]. Its effect size is partial eta squared for an F, and
#'   Cohen's d for a t, with a 95% confidence interval.
#' @examples
#' bf_from_f(2.76, df1 = 3, df2 = 96, n = 100)
#' bf_from_f(1.336, df1 = 1, df2 = 22, n = 23, within_levels = 2)
#' bf_from_t(c(study1 = 2, study2 = 3.1), df = c(71, 38), n = c(73, 40))
#' bf_from_t(2.5, n1 = 20, n2 = 25)
#' bf_from_t(2.5, n1 = 20, method = "jzs")
#' bf_from_ss(ss0 = 53.667, ss1 = 21, k0 = 1, k1 = 3, n = 12)
#' bf_from_bic(50.28, 43.99, prior_odds = 1 / 2)
#' @export
bf_from_f <- function(f, df1, df2, n, within_levels = NULL, method = "bic", prior_odds = 1) {
  method <- check_choices(method, c("bic", "pearson"))
  if (missing(n) && !"bic" %in% method) n <- NA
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
  about <- list(notes = check_published(tests, method, prior_odds), effect_size = about_effect_size("eta"))
  columns <- c(with_f_test(tests), partial_eta_squared(tests$f, tests$df1, tests$df2))
  new_bayes_factor(columns, method, prior_odds, about)
}

#' @rdname bf_from_f
#' @export
bf_from_t <- function(t, df, n, method = c("bic", "jzs"), prior_odds = 1, n1 = NULL, n2 = 0,
                      scale = sqrt(2) / 2) {
  method <- check_choices(method, c("bic", "jzs", "pearson"))
  check_scale(scale)
  stated <- !is.null(n1) || !missing(n2)
  if (missing(df) && stated) df <- NA
  if (missing(n) && (stated || !"bic" %in% method)) n <- NA
  given <- read_statistics(c("t", "df", "n", if (stated) c("n1", "n2")))
  regression <- check_t_df(given, "bic" %in% method && !stated)
  if (stated) given <- with_t_design(given)
  notes <- check_published(list(n = given$n, df1 = 1, df2 = given$df), method, prior_odds)
  notes <- c(notes, regression_note(regression))
  tests <- c(given[c("effect", "n")], t_test_columns(given$t, given$df))
  if (!stated) {
    reason <- "JZS needs the design: give `n1` for one sample or pairs, or `n1` and `n2` for two groups."
    about <- list(notes = notes, undefined = undefined_jzs(method, reason))
    return(new_bayes_factor(with_f_test(tests), method, prior_odds, about))
  }
  analysis <- t_statistics(given$effect, given$t, given$df, given$information, scale)
  about <- if ("jzs" %in% method) about_t_factor(analysis) else list(effect_size = about_effect_size("d"))
  new_bayes_factor(
    c(with_f_test(tests), cohens_d(given$t, given$df, given$information)), method, prior_odds,
    c(about, list(notes = notes)), list(jzs = if ("jzs" %in% method) log_t_factor(analysis, scale))
  )
}

welch_remedy <- paste(
  "Welch's t fixes no Bayes factor. For groups of equal size it is also Student's t, which assumes equal",
  "variances and has `df = n - 2`. For other groups, use `bf_ttest()` on the data. For a paired t, `n`",
  "counts the pairs. For a regression or a mixed model, use `bf_compare()`."
)

# Gives the models' numbers of coefficients, if they are to be found `from_n`.
check_t_df <- function(given, from_n) {
  check_statistics(!is_whole(given$df), "`df` is not a whole number, as in Welch's t", welch_remedy)
  coefficients <- if (from_n) given$n - given$df
  too_many <- given$df > 0 & coefficients > pmax(given$df + 1, 2)
  check_statistics(too_many, "`df` is too small for `n`", welch_remedy)
  coefficients
}

with_t_design <- function(given) {
  n <- given$n1 + given$n2
  df <- n - 1 - (given$n2 > 0)
  meaning <- "For one sample or for pairs, give only `n1`. For two groups, give `n1` and `n2`."
  check_statistics(
    given$n1 < 1 | given$n2 < 0 | !is_whole(given$n1, 0) | !is_whole(given$n2, 0),
    "`n1` and `n2` are not counts of subjects", meaning
  )
  check_statistics(df < 1, "`n1` and `n2` are too few subjects to estimate a variance", meaning)
  check_statistics(given$n != n, "`n` is not `n1 + n2`", meaning)
  check_statistics(abs(given$df - df) > 0.5, "`df` does not fit `n1` and `n2`", paste(meaning, welch_remedy))
  known <- !is.na(n)
  given$n[known] <- n[known]
  given$df[known] <- df[known]
  given$information <- ifelse(given$n2 > 0, given$n1 * given$n2 / n, given$n1)
  given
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

# N is at least df1 + df2, and what is left over is the model's other parameters. Gives any note.
check_published <- function(tests, method, prior_odds) {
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
  if ("bic" %in% method && any(suspect, na.rm = TRUE)) {
    caution(
      "statistics", "`n` is much larger than the degrees of freedom suggest. ",
      "It should count subjects, not measurements, and they should not be Welch's or corrected."
    )
  }
}
