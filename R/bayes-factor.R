#' Bayes factor tables
#'
#' Every `bf_*()` function returns a data frame of class `occam_bayes_factor`, with a row for each
#' effect. It prints with a verdict, `format()` writes it up, [plot()][occam-plots] draws it, and
#' [show_steps()] shows the working.
#'
#' @section Columns:
#' | Column | Holds |
#' |---|---|
#' | `effect` | What H1 has and H0 lacks |
#' | `bf10` | How many times more likely the data are under H1 than under H0, by the first `method` |
#' | `bf01`, `log_bf10` | Its inverse, and its logarithm, which stays finite when the factor overflows |
#' | `p_h0`, `p_h1` | The posterior probabilities, from `bf10` and `prior_odds` |
#' | `bf10_jzs`, `log_bf10_jzs` | The factor by a further method, named for it. `NA` where it is not defined |
#' | `n`, `bic0`, `bic1` | The `N` of the BIC, and the BICs of H0 and H1 |
#' | `f`, `t` or `chisq`; `df1`, `df2`, `p` | The classical test |
#' | `effect_size` | Partial eta squared (printed as `eta2p`), Cohen's d, Pearson's r or Cramer's V |
#' | `effect_size_lower`, `effect_size_upper` | Its confidence interval |
#' | `error_jzs` | A bound on the relative numerical error of a linear model's JZS factor; 0 by quadrature |
#' | `mcse` | The Monte Carlo error of `log_bf10`, for Bayesian fits |
#'
#' The intervals for eta squared and V invert the test, so both limits are 0 when p is over 0.975.
#'
#' A table has those that apply, and the numbers that went into them. The printout names a one-sided factor
#' BF+0 or BF-0, and an inclusion factor BFincl; their column is still `bf10`.
#'
#' @section The verdict:
#' | Factor, or its inverse for H0 | Evidence |
#' |---|---|
#' | 1 to 3 | Weak: the data settle little |
#' | 3 to 10 | Moderate |
#' | 10 to 30 | Strong |
#' | 30 to 100 | Very strong |
#' | 100 or more | Extreme |
#'
#' BIC is an approximation, so the verdict and its posterior probability follow the first exact factor that a
#' row has. If that is not `bf10`, then `p_h1` is printed beside it in brackets. Where another method falls
#' in a different band, a note says why:
#' * With few error degrees of freedom, BIC overstates the evidence for H1.
#' * BIC implies a wide prior and charges each of an effect's parameters for it, so it leans towards H0.
#' * With repeated measures, JZS may pool error variances that BIC keeps apart.
#' * Another `scale` is another prior. `plot(type = "robustness")` shows how much that matters.
#'
#' A verdict that rests on BIC alone gets a caution if it exceeds the Sellke bound: see [bf_anova()].
#'
#' @section The printout:
#' To stay in one piece in the console, a wide table leaves out, in this order, the error term, the sums of
#' squares, `N`, epsilon, the interval and the effect size, and says so. If that is not enough it is
#' printed in parts, with the test and the factors in the first. A document has room for 100 characters, and
#' a wider `options(width)` gives the console more.
#'
#' @section Writing up:
#' `format()` gives each effect a sentence in APA style, with its test, effect size, verdict and factors,
#' followed by any corrections and cautions. A factor that favours H0 is given as BF01. In R Markdown or
#' an `.Rnw` file, inline code such as `format(x)["wool"]` is typeset with italics and subscripts. What is
#' made from it, as by [paste()], is plain text.
#'
#' @param x A result of a `bf_*()` function.
#' @param ... Unused.
#' @return `format()` returns a character vector, named by effect.
#' @examples
#' effects <- bf_anova(breaks ~ wool * tension, warpbreaks)
#' effects
#' effects$bf10_jzs
#' format(effects)["tension"]
#' @name occam_bayes_factor
NULL

log_bayes_factor <- function(bic0, bic1) {
  size <- max(length(bic0), length(bic1))
  nan_as_na(core_log_bayes_factor(rep_len(as.double(bic0), size), rep_len(as.double(bic1), size)))
}

# The BICs of an F test's models, as further columns.
with_f_test <- function(columns) {
  columns$p <- stats::pf(columns$f, columns$df1, columns$df2, lower.tail = FALSE)
  columns$ss1 <- columns$ss_error %||% rep(1, length(columns$f))
  columns$ss0 <- columns$ss1 * (1 + columns$f * columns$df1 / columns$df2)
  columns$k0 <- columns$k0 %||% rep(1, length(columns$f))
  columns$k1 <- columns$k0 + columns$df1
  with_bics(columns)
}

with_bics <- function(columns) {
  columns$bic0 <- core_bic_from_squares(columns$ss0, columns$k0, columns$n)
  columns$bic1 <- core_bic_from_squares(columns$ss1, columns$k1, columns$n)
  columns
}

# One row for each method. An `exact` one integrates over a stated prior. `from_columns` gives the logs of
# the factors, if a table's columns fix them.
factor_methods <- list(
  bic = list(name = "BIC", label = "BIC approximation", from_columns = function(x) {
    log_bayes_factor(x$bic0, x$bic1)
  }),
  pearson = list(name = "Pearson", label = "Pearson type VI prior", exact = TRUE, from_columns = function(x) {
    nan_as_na(core_log_pearson_factor(x$f, x$df1, x$df2))
  }),
  jzs = list(name = "JZS", label = "JZS prior", exact = TRUE),
  beta = list(name = "beta", label = "stretched beta prior", exact = TRUE),
  dirichlet = list(name = "Dirichlet", label = "Dirichlet prior", exact = TRUE),
  evidence = list(name = "evidence", label = "marginal likelihoods", exact = TRUE)
)

# The first of the `methods` fills `bf10`, and the others add columns. The logs of the factors that do not
# follow from the columns are `given`, by method; one that is not given is NA.
#
# A report reads these `columns` where they exist:
#   effect, n, bic0, bic1
#   f, df1, df2, p     a test; with `t` too, a t test. Instead, `chisq`, `df1` and `p`
#   effect_size, effect_size_lower, effect_size_upper
#   error_jzs          a bound on the relative numerical error of a JZS factor; 0 by quadrature
#   mcse               the Monte Carlo error of a log factor from marginal likelihoods
# and these parts of `about`:
#   design             lines under the heading
#   notes, remarks     what qualifies the results, and how the data were read. format() keeps the notes
#   models             the names of two models that are compared
#   prior              a phrase for the exact factor's prior, such as "a Cauchy prior of scale 0.707 on d"
#   undefined          a sentence on why JZS is NA
#   alternative        "greater" or "less", if H1 is one-sided
#   across             "matched" or "all", if these are inclusion factors
#   effect_size        the `measure` ("d", "eta", "r" or "v") and the `level` of its interval
#   pooling            by effect, what pooling_shifts() gives
#   analysis           what refactor() needs
new_bayes_factor <- function(columns, methods, prior_odds, about, given = list()) {
  rows <- length(columns$effect)
  logs <- lapply(rlang::set_names(methods), function(method) {
    from_columns <- factor_methods[[method]]$from_columns
    given[[method]] %||% if (is.null(from_columns)) rep(NA_real_, rows) else from_columns(columns)
  })
  log_odds <- logs[[1L]] + log(prior_odds)
  evidence <- list(
    log_bf10 = logs[[1L]], bf10 = exp(logs[[1L]]), bf01 = exp(-logs[[1L]]),
    p_h0 = stats::plogis(-log_odds), p_h1 = stats::plogis(log_odds),
    method = rep(methods[1L], rows), prior_odds = rep_len(prior_odds, rows)
  )
  for (method in methods[-1L]) {
    evidence[paste0(c("log_bf10_", "bf10_"), method)] <- list(logs[[method]], exp(logs[[method]]))
  }
  leading <- intersect(c("effect", "n", "bic0", "bic1"), names(columns))
  columns <- c(columns[leading], evidence, columns[!names(columns) %in% leading])
  new_table(columns, "occam_bayes_factor", c(about, list(methods = methods)))
}

# JZS can be missing from the other columns, but not from the headline. `reason` is a sentence of plain text.
undefined_jzs <- function(methods, reason) {
  if (methods[1L] == "jzs") {
    refuse("undefined", c("{reason}", i = "Use {.code method = \"bic\"}."))
  }
  if ("jzs" %in% methods) reason
}

# The logs of the exact factors, named by effect, under other values in `scale` or from only the first
# `count` units of the data; NA where these are too few. An analysis is a classed list with its own `scale`
# and, if it has the data, the number of its `units` and their noun, `unit`; it is `sorted` if they have lost
# their order. Of several scales, it names those that a plot has `varied`.
refactor <- function(analysis, scale = analysis$scale, count = analysis$units) {
  UseMethod("refactor")
}

check_scale <- function(scale) {
  check_number(scale, "a positive number, from 1e-6 to 1e6", function(x) x >= 1e-6 && x <= 1e6)
}
