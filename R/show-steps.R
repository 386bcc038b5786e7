#' Show the working
#'
#' Writes out a calculation with your numbers in it: as text in a console, and as LaTeX maths in an
#' R Markdown document. A Bayes factor table gets a section for each effect and method, and the last gives the
#' verdict.
#'
#' @param x A result of a `bf_*()` function, or of [score_aic()], [score_aicc()], [score_bic()] or
#'   [score_dic()].
#' @param effect The names or row numbers of the effects to show. The default is all.
#' @param ... Must be empty.
#' @return An object of class `occam_steps`, which prints the working. `format()` gives its lines of
#'   text, and `format(x, latex = TRUE)` its Markdown.
#' @examples
#' show_steps(bf_anova(score ~ treatment, treatments))
#' show_steps(score_bic(brain ~ mass, hominins))
#' @export
show_steps <- function(x, ...) {
  UseMethod("show_steps")
}

#' @export
show_steps.default <- function(x, ...) {
  refuse_argument("x", "a Bayes factor, or an AIC, AICc, BIC or DIC score", x)
}

#' @export
show_steps.occam_aic <- function(x, ...) {
  check_dots_empty(...)
  penalty <- group_penalty(criterion_table[[x$criterion]]$penalty, x$group_counts)
  values <- list(D = x$deviance, k = x$df, N = x$n, logL = -x$deviance / 2)
  score_steps(x, list(
    equation("D", "-2 * logL", values, x$deviance),
    equation(criterion_label(x$criterion), paste("D +", penalty), values, x$estimate)
  ), "logL is the maximised log likelihood, D the deviance, and k the number of parameters.")
}

#' @export
show_steps.occam_aicc <- show_steps.occam_aic

#' @export
show_steps.occam_bic <- show_steps.occam_aic

#' @export
show_steps.occam_dic <- function(x, ...) {
  check_dots_empty(...)
  values <- list(Dbar = x$dbar, Dhat = x$dhat, pD = x$pd)
  score_steps(x, list(
    equation("pD", "Dbar - Dhat", values, x$pd),
    equation("DIC", "Dbar + pD", values, x$estimate)
  ), paste0(
    "Dbar is the mean deviance of the ", count_of(x$draws, "draw"), ", and Dhat the deviance at ",
    "their mean. The Monte Carlo error of DIC is ", format_error(x$mcse), "."
  ))
}

# BIC's penalty, where some parameters count groups in place of N.
group_penalty <- function(penalty, counts) {
  if (length(counts) == 0L) {
    return(penalty)
  }
  terms <- paste0(table(counts), " * ln(", names(table(counts)), ")")
  paste(c(sub("^(k#?)", paste0("(\\1 - ", length(counts), ")"), penalty), terms), collapse = " + ")
}

score_steps <- function(score, equations, conclusion) {
  title <- paste(c(criterion_label(score$criterion), basis_label(score$basis)), collapse = " of ")
  new_steps(list(list(title = title, equations = equations, conclusion = conclusion)))
}
