#' @rdname show_steps
#' @export
show_steps.occam_bayes_factor <- function(x, effect = NULL, ...) {
  check_dots_empty(...)
  rows <- seq_len(nrow(x))
  if (!is.null(effect)) rows <- match(effect, if (is.numeric(effect)) rows else x$effect)
  if (anyNA(rows)) refuse("argument", "{.arg effect} must be among {.val {x$effect}}.")
  about <- attr(x, "about")
  logs <- factor_logs(x)
  verdict <- verdicts(x)$method
  new_steps(unlist(recursive = FALSE, lapply(rows, function(i) {
    row <- lapply(x, `[[`, i)
    found <- vapply(logs, `[[`, 0, i)
    methods <- c(setdiff(names(found)[!is.na(found)], verdict[i]), verdict[i])
    lapply(methods, function(method) {
      factor_section(replace(row, c("method", "log_bf10"), list(method, found[[method]])), about, methods)
    })
  })))
}

# The working of a `row`'s own method. The last of all the `methods` gives the verdict.
factor_section <- function(row, about, methods) {
  verdict <- methods[length(methods)]
  stated <- is.null(factor_methods[[row$method]]$from_columns)
  # Two models have no F among their columns.
  worked <- !stated && (row$method == "bic" || !is.null(row[["f"]]))
  working <- if (worked) column_working(row, about) else integral_working(row, about)
  equations <- lapply(c(working$equations, probability_equations(row)), function(sides) {
    sides <- gsub("BF10", factor_symbol(about), sides, fixed = TRUE)
    gsub("BF01", factor_symbol(about, TRUE), sides, fixed = TRUE)
  })
  finding <- if (row$method == verdict) {
    strength <- if (!is.na(row$log_bf10)) paste(":", name_evidence(row$log_bf10))
    paste0("So ", describe_evidence(row$log_bf10), strength, ".")
  } else {
    paste0(
      "By ", method_name(row$method), ", ", describe_evidence(row$log_bf10),
      ". The verdict follows the exact ", method_name(verdict), " factor, below."
    )
  }
  prior <- if (stated && !is.null(about$prior)) paste0("The factor uses ", about$prior, ".")
  method <- if (length(methods) > 1L) paste(", by the", method_label(row$method))
  list(
    title = paste0("Bayes factor for ", row$effect, method), equations = equations,
    conclusion = paste(c(working$key, prior, finding), collapse = " ")
  )
}

# A working has `equations`, and a `key` to their symbols.
integral_working <- function(row, about) {
  result <- format_exp(row$log_bf10, 5L)
  if (row$method == "evidence") {
    values <- list(E0 = row$evidence0, E1 = row$evidence1)
    return(list(
      equations = list(equation("BF10", "exp((E0 - E1) / 2)", values, result)),
      key = "E is the evidence score: -2 times the log of a model's marginal likelihood."
    ))
  }
  kind <- if (row$method != "jzs") row$method else if (is.null(row[["t"]])) "linear" else "t"
  integral <- factor_integrals[[if (is.null(about$across)) kind else "inclusion"]]
  side <- if (is_one_sided(about)) paste0("H1 allows only ", side_name(about), " values.")
  list(equations = list(c("BF10", integral[["formula"]], result)), key = c(integral[["key"]], side))
}

factor_integrals <- list(
  t = c(
    formula = "integral(p(t | delta) * p(delta), delta) / p(t | H0)",
    key = "Given the true effect size delta, t has a noncentral t distribution."
  ),
  linear = c(
    formula = "integral(p(data | g, H1) * p(g), g) / p(data | H0)",
    key = "g holds the effects' prior variances, relative to the error's. H0 has a like integral."
  ),
  pearson = c(
    formula = "integral(p(data | g, H1) * p(g), g) / p(data | H0)",
    key = "g is the prior variance of what the models differ by. The integral has a closed form in their F."
  ),
  inclusion = c(
    formula = "mean(p(data | M1)) / mean(p(data | M0))",
    key = "M1 runs over the models with the effect, and M0 over those that they are set against."
  ),
  beta = c(
    formula = "integral(p(r | rho) * p(rho), rho) / p(r | H0)",
    key = "r is the correlation in the sample, and rho that in the population."
  ),
  dirichlet = c(
    formula = "integral(p(data | theta) * p(theta), theta) / p(data | H0)",
    key = "theta holds the cells' rates. H0 has the same integral, with rows and columns independent."
  )
)

column_working <- function(row, about) {
  values <- list(
    N = row$n, BIC0 = row[["bic0"]], BIC1 = row[["bic1"]], k0 = row[["k0"]], k1 = row[["k1"]],
    SS0 = row[["ss0"]], SS1 = row[["ss1"]], SSeffect = row[["ss_effect"]],
    D0 = row[["deviance0"]], D1 = row[["deviance1"]],
    F = row[["f"]], t = row[["t"]], df1 = row[["df1"]], df2 = row[["df2"]]
  )
  if (!is.null(values$SSeffect)) values$SSeffect <- drop_noise(values$SSeffect, values$SS1)
  if (!is.null(values[["F"]])) values[["F"]] <- drop_noise(values[["F"]], 1)
  factor <- function(formula) list(equation("BF10", formula, values, format_exp(row$log_bf10, 5L)))
  from_t <- if (!is.null(values$t)) list(equation("F", "t^2", values, row$f))
  from_bics <- "exp((BIC0 - BIC1) / 2)"
  if (!is.null(about$across)) {
    key <- paste(
      "exp(-BIC1 / 2) is the mean of exp(-BIC / 2) over the models with the effect, and BIC0 is the same for",
      "those that they are set against."
    )
    return(list(equations = factor(from_bics), key = key))
  }
  list(equations = if (row$method == "pearson") {
    c(from_t, factor(paste(
      "Gamma((df1 + 1) / 2) * Gamma(df2 / 2) / (Gamma((df1 + df2) / 2) * Gamma(1 / 2)) *",
      "(1 + F * df1 / df2)^((df2 - 1) / 2)"
    )))
  } else if (!is.null(values[["F"]]) && is.null(values$SSeffect)) {
    values$dBIC <- 2 * row$log_bf10
    difference <- equation("dBIC", "N * ln(1 + F * df1 / df2) - df1 * ln(N)", values, values$dBIC)
    c(from_t, list(append(difference, "BIC0 - BIC1", 1L)), factor("exp(dBIC / 2)"))
  } else {
    c(bic_equations(values, about$group_counts), factor(from_bics))
  })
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
    equation("P(H1 | data)", formula, values, posterior_h1(row$log_bf10, row$prior_odds))
  )
}
