#' Bayes factor for a correlation
#'
#' Tests Pearson's correlation between two normal variables against 0. `bf10` is the exact factor of Ly,
#' Verhagen and Wagenmakers (2016).
#'
#' Under H1, `(1 + rho) / 2` has a Beta(`1 / scale`, `1 / scale`) prior. The default is that of BayesFactor.
#' JASP's is `scale = 1`, under which every correlation is as likely as any other.
#'
#' Pairs with a missing value are left out. The interval for r is that of [cor.test()], and is two-sided even
#' if the test is not.
#'
#' @param x A vector of numbers; a formula, `~ a + b` or `a ~ b`; or a data frame or matrix of two columns.
#' @param y A vector of numbers, paired with `x`. After a formula, the data.
#' @param alternative `"two.sided"`; or `"greater"` or `"less"`, if under H1 the correlation is positive or
#'   negative.
#' @param scale The width of the prior, a positive number.
#' @inheritParams bf_ttest
#' @return A [Bayes factor table][occam_bayes_factor] of one row. It also has r as `effect_size`, and the `t`,
#'   degrees of freedom `df2` and `p` of its test.
#' @references
#' Ly, A., Verhagen, J. and Wagenmakers, E.-J. (2016). Harold Jeffreys's default Bayes factor hypothesis
#' tests: explanation, extension, and application in psychology. *Journal of Mathematical Psychology*, 72,
#' 19-32.
#' @examples
#' bf_correlation(~ rating + critical, attitude)
#' bf_correlation(cars$speed, cars$dist, alternative = "greater")
#' @export
bf_correlation <- function(x, y = NULL, alternative = c("two.sided", "greater", "less"), scale = 1 / 3,
                           prior_odds = 1, data = NULL) {
  if (missing(x)) refuse("argument", "{.arg x} is needed.")
  alternative <- check_choice(alternative, alternatives)
  check_scale(scale)
  check_positive(prior_odds)
  frame <- correlation_frame(x, y, data)
  pairs <- unname(frame_numbers(frame))
  if (ncol(pairs) != 2L) refuse_not_two_variables()
  labels <- names(frame$variables)
  if (!is.null(y) && !inherits(x, "formula")) {
    labels <- c(argument_label(substitute(x), "x"), argument_label(substitute(y), "y"))
  }
  n <- nrow(pairs)
  z <- core_fisher_z(pairs, n)
  check_correlation(z, pairs, labels)
  analysis <- structure(
    list(
      effect = paste(labels, collapse = " with "), pairs = pairs, units = n, unit = "pair",
      alternative = alternative, scale = scale
    ),
    class = "occam_correlation"
  )
  columns <- c(
    list(effect = analysis$effect, n = as.double(n)),
    t_test_columns(sinh(z) * sqrt(n - 2), n - 2, alternative), pearson_r(z, n)
  )
  about <- list(
    design = c(
      paste("Pearson's correlation of", count_of(n, "pair")),
      describe_hypotheses("The correlation", tanh(z), 0, alternative)
    ),
    notes = dropped_note(frame$dropped), alternative = one_sided(alternative),
    prior = paste("a stretched beta prior of scale", signif(scale, 3L), "on the correlation"),
    effect_size = about_effect_size("r"), analysis = analysis
  )
  new_bayes_factor(columns, "beta", prior_odds, about, list(beta = unname(refactor(analysis))))
}

#' @export
refactor.occam_correlation <- function(analysis, scale = analysis$scale, count = analysis$units) {
  z <- core_fisher_z(analysis$pairs, count)
  log_factor <- core_log_correlation_factor(z, count, scale, side_of(analysis$alternative))
  stats::setNames(nan_as_na(log_factor), analysis$effect)
}

correlation_frame <- function(x, y, data) {
  if (inherits(x, "formula")) {
    data <- formula_data(y, data)
    variables <- formula_variables(x, data)
    if (length(variables) != 2L) refuse_not_two_variables()
    return(variables_frame(variables, data, environment(x)))
  }
  check_no_data(data)
  if (!is.null(y)) {
    return(vectors_frame(list(x = x, y = y)))
  }
  if (NCOL(x) != 2L) refuse_not_two_variables()
  vectors_frame(as.data.frame(x))
}

refuse_not_two_variables <- function() {
  refuse("argument", c(
    "A correlation needs two variables.",
    i = "Give {.arg x} and {.arg y}, or name two columns as in {.code bf_correlation(~ a + b, data)}."
  ))
}

check_correlation <- function(z, pairs, labels) {
  if (nrow(pairs) < 3L) {
    refuse("no_error_df", c(
      "Can't test a correlation with {count_of(nrow(pairs), 'pair')}.", i = "It needs at least 3."
    ))
  }
  if (is.na(z)) {
    constant <- labels[vapply(1:2, function(j) is.na(core_fisher_z(pairs[, c(j, j)], nrow(pairs))), NA)]
    refuse("no_error_variance", c(
      "{.var {constant}} {?is/are} constant, so the correlation is not defined.",
      i = "Check the variables, and the rows that were kept."
    ))
  }
  if (is.infinite(z)) {
    refuse("no_error_variance", c(
      "{.var {labels}} lie on a line, so t and the Bayes factor are not defined.",
      i = "Check that one was not computed from the other."
    ))
  }
}
