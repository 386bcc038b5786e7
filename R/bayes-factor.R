#' Bayes factor tables
#'
#' Every `bf_*()` function returns a data frame of class `occam_bayes_factor`, with a row for each
#' effect. `format()` gives a sentence for each, fit for a paper, followed by any cautions of the printout
#' that bear on it.
#'
#' @section Columns:
#' * `effect`: what H1 has and H0 lacks.
#' * `n`: the `N` of the BIC.
#' * `bic0`, `bic1`: the BICs of H0 and H1.
#' * `bf10`: how many times more likely the data are under H1 than under H0. `bf01` is its inverse,
#'   and `log_bf10` its logarithm, which stays finite when the factor overflows.
#' * `p_h0`, `p_h1`: the posterior probabilities.
#' * `method`, `prior_odds`: how the factor and the probabilities were found.
#'
#' The numbers that went into the BICs follow.
#'
#' @section The printout:
#' To stay in one piece in the console, a wide table leaves out, in this order, the error term, the sums of
#' squares, `P(H1 | data)`, `N` and epsilon, and says so. If that is not enough it is printed in parts, with
#' F, p and BF10 in the first. A document shows all these columns, and so does a wider `options(width)`.
#'
#' @param x A result of a `bf_*()` function.
#' @param ... Unused.
#' @return `format()` returns a character vector, named by effect.
#' @examples
#' format(bf_anova(score ~ treatment, treatments))
#' @name occam_bayes_factor
NULL

log_bayes_factor <- function(bic0, bic1) {
  size <- max(length(bic0), length(bic1))
  nan_as_na(core_log_bayes_factor(rep_len(as.double(bic0), size), rep_len(as.double(bic1), size)))
}

# Each of these three adds to a list of columns, and hands it to the next.
f_test_factor <- function(columns, method, prior_odds, about) {
  columns$p <- stats::pf(columns$f, columns$df1, columns$df2, lower.tail = FALSE)
  columns$ss1 <- columns$ss_error %||% rep(1, length(columns$f))
  columns$ss0 <- columns$ss1 * (1 + columns$f * columns$df1 / columns$df2)
  columns$k0 <- columns$k0 %||% rep(1, length(columns$f))
  columns$k1 <- columns$k0 + columns$df1
  squares_factor(columns, method, prior_odds, about)
}

squares_factor <- function(columns, method, prior_odds, about) {
  columns$bic0 <- core_bic_from_squares(columns$ss0, columns$k0, columns$n)
  columns$bic1 <- core_bic_from_squares(columns$ss1, columns$k1, columns$n)
  new_bayes_factor(columns, method, prior_odds, about)
}

new_bayes_factor <- function(columns, method, prior_odds, about) {
  log_bf10 <- if (method == "pearson") {
    nan_as_na(core_log_pearson_factor(columns$f, columns$df1, columns$df2))
  } else {
    log_bayes_factor(columns$bic0, columns$bic1)
  }
  log_odds <- log_bf10 + log(prior_odds)
  leading <- c("effect", "n", "bic0", "bic1")
  evidence <- list(
    log_bf10 = log_bf10, bf10 = exp(log_bf10), bf01 = exp(-log_bf10),
    p_h0 = stats::plogis(-log_odds), p_h1 = stats::plogis(log_odds),
    method = rep(method, length(log_bf10)), prior_odds = rep(prior_odds, length(log_bf10))
  )
  columns <- c(columns[leading], evidence, columns[!names(columns) %in% leading])
  new_table(columns, "occam_bayes_factor", about)
}
