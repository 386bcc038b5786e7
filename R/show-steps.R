#' Show the working
#'
#' Writes out a calculation with your numbers in it: as text in a console, and as LaTeX maths in an
#' R Markdown document.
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

#' @rdname show_steps
#' @export
show_steps.occam_bayes_factor <- function(x, effect = NULL, ...) {
  check_dots_empty(...)
  rows <- seq_len(nrow(x))
  if (!is.null(effect)) rows <- match(effect, if (is.numeric(effect)) rows else x$effect)
  if (anyNA(rows)) refuse("argument", "{.arg effect} must be among {.val {x$effect}}.")
  new_steps(lapply(rows, function(i) {
    row <- lapply(x, `[[`, i)
    list(
      title = paste("Bayes factor for", row$effect),
      equations = c(factor_equations(row, attr(x, "about")$group_counts), probability_equations(row)),
      conclusion = paste0("So ", describe_evidence(row$log_bf10), ".")
    )
  }))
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

factor_equations <- function(row, group_counts) {
  values <- list(
    N = row$n, BIC0 = row$bic0, BIC1 = row$bic1, k0 = row[["k0"]], k1 = row[["k1"]],
    SS0 = row[["ss0"]], SS1 = row[["ss1"]], SSeffect = row[["ss_effect"]],
    D0 = row[["deviance0"]], D1 = row[["deviance1"]],
    F = row[["f"]], t = row[["t"]], df1 = row[["df1"]], df2 = row[["df2"]]
  )
  if (!is.null(values$SSeffect)) values$SSeffect <- drop_noise(values$SSeffect, values$SS1)
  if (!is.null(values[["F"]])) values[["F"]] <- drop_noise(values[["F"]], 1)
  factor <- function(formula) equation("BF10", formula, values, format_exp(row$log_bf10, 5L))
  from_t <- if (!is.null(values$t)) list(equation("F", "t^2", values, row$f))
  if (row$method == "pearson") {
    return(c(from_t, list(factor(paste(
      "Gamma((df1 + 1) / 2) * Gamma(df2 / 2) / (Gamma((df1 + df2) / 2) * Gamma(1 / 2)) *",
      "(1 + F * df1 / df2)^((df2 - 1) / 2)"
    )))))
  }
  if (!is.null(values[["F"]]) && is.null(values$SSeffect)) {
    values$dBIC <- 2 * row$log_bf10
    difference <- equation("dBIC", "N * ln(1 + F * df1 / df2) - df1 * ln(N)", values, values$dBIC)
    difference <- append(difference, "BIC0 - BIC1", 1L)
    return(c(from_t, list(difference, factor("exp(dBIC / 2)"))))
  }
  c(bic_equations(values, group_counts), list(factor("exp((BIC0 - BIC1) / 2)")))
}

bic_equations <- function(values, group_counts) {
  squares <- if (!is.null(values$SSeffect)) {
    list(c("SS1", "SSerror", format_step(values$SS1)), equation("SS0", "SS1 + SSeffect", values, values$SS0))
  }
  fit <- if (!is.null(values$SS0)) "N * ln(SS#)" else if (!is.null(values$D0)) "D#"
  bics <- lapply(if (!is.null(fit)) c("0", "1"), function(h) {
    name <- paste0("BIC", h)
    penalty <- group_penalty("k# * ln(N)", group_counts[[1L + (h == "1")]])
    equation(name, gsub("#", h, paste(fit, "+", penalty)), values, values[[name]])
  })
  c(squares, bics)
}

probability_equations <- function(row) {
  values <- list(BF10 = format_exp(row$log_bf10, 5L), odds = row$prior_odds)
  formula <- if (row$prior_odds == 1) "BF10 / (1 + BF10)" else "odds * BF10 / (1 + odds * BF10)"
  list(
    equation("BF01", "1 / BF10", values, format_exp(-row$log_bf10, 5L)),
    equation("P(H1 | data)", formula, values, row$p_h1)
  )
}
