# Takes an ANOVA's formula apart: its effects, its covariates, its offsets and its Error() term.

# Lists of expressions, and the `effects` that the `variables` form. A covariate that is not
# `written` in an effect is added as one.
anova_formula_parts <- function(formula, data, covariates) {
  if (!inherits(formula, "formula") || length(formula) != 3L) {
    refuse_argument("formula", "a formula with a response, or a fit from aov() or afex", formula)
  }
  covariates <- covariate_expressions(covariates)
  terms <- anova_terms(formula, data)
  written <- covariates %in% variable_expressions(terms)[in_effects(terms)]
  if (!all(written)) {
    formula[[3L]] <- join_terms(c(formula[[3L]], covariates[!written]))
    terms <- anova_terms(formula, data)
  }
  variables <- variable_expressions(terms)
  error <- attr(terms, "specials")$Error
  effects <- matrix(attr(terms, "factors") > 0L, length(variables))
  in_error <- colSums(effects[error, , drop = FALSE]) > 0L
  check_anova_terms(terms, effects, error, in_error)
  effects <- effects[, !in_error, drop = FALSE]
  used <- rowSums(effects) > 0L
  response <- variables[[1L]]
  parts <- list(
    responses = if (is_call_to(response, "cbind")) as.list(response)[-1L] else list(response),
    variables = variables[used], effects = effects[used, , drop = FALSE], covariates = covariates,
    written = written, offsets = variables[attr(terms, "offset")]
  )
  if (any(parts$responses %in% parts$variables) || anyDuplicated(parts$responses)) {
    refuse("formula", "A column of the response appears twice in the formula.")
  }
  c(parts, if (length(error) > 0L) list(error = error_parts(variables[[error]], parts$variables)))
}

anova_terms <- function(formula, data) {
  withCallingHandlers(
    stats::terms.formula(formula, specials = "Error", data = if ("." %in% all.names(formula)) data),
    error = function(error) refuse("formula", "Can't read the formula.", parent = error)
  )
}

check_anova_terms <- function(terms, effects, error, in_error) {
  problem <- if (length(error) > 1L || sum(effects[, in_error]) > 1L) {
    "only one {.code Error()}, added as a term of its own"
  } else if (attr(terms, "intercept") == 0L) {
    "an intercept"
  } else if (any(all.names(terms) == "|")) {
    "its subjects written as {.code Error(subject)}, and not as {.code (1 | subject)}"
  }
  if (!is.null(problem)) refuse("formula", paste0("An ANOVA formula needs ", problem, "."))
}

covariate_expressions <- function(covariates) {
  if (rlang::is_formula(covariates, lhs = FALSE)) {
    terms <- or_null(stats::terms(covariates))
    if (is.null(terms) || any(attr(terms, "order") > 1L)) {
      refuse("argument", c(
        "{.arg covariates} must list variables, as in {.code ~ age + log(income)}.",
        i = "Write their interactions in the model's own formula."
      ))
    }
    return(variable_expressions(terms))
  }
  if (!is.null(covariates) && !(is.character(covariates) && all(nzchar(covariates)))) {
    refuse_argument("covariates", "column names, or a formula such as ~ age", covariates)
  }
  lapply(covariates, as.name)
}

# The first term inside Error() identifies the `subject`, and any other variables are `declared` within it.
# The `terms` are `blocked` if they describe units that are not subjects by cells: `crossed` with each other,
# nested `deep` without every crossing, or with labels that are not among the `fixed` variables.
error_parts <- function(error, fixed) {
  terms <- if (length(error) == 2L) or_null(stats::terms.formula(call("~", error[[2L]])))
  factors <- attr(terms, "factors") > 0L
  if (length(factors) == 0L) refuse_error_term(error)
  first <- factors[, 1L]
  variables <- variable_expressions(terms)
  # factor(time) among the effects is time in Error().
  variables[!first] <- lapply(variables[!first], function(x) {
    Find(function(effect) identical(all.vars(effect), all.vars(x)), fixed) %||% x
  })
  is_fixed <- variables %in% fixed
  crossed <- !all(factors[first, ])
  if (crossed && any(colSums(factors & !is_fixed) == 0L)) refuse_error_term(error)
  last <- ncol(factors)
  deep <- last > 2L && all(factors[, last]) && last < 2^sum(!first)
  list(
    units = error[[2L]], subject = variables[first], declared = variables[!first], crossed = crossed,
    terms = lapply(seq_len(last), function(j) variables[factors[, j]]),
    blocked = crossed || deep || (!all(first) && !any(is_fixed[!first]))
  )
}

refuse_error_term <- function(error) {
  refuse("formula", c(
    "Can't tell the subjects from {.code {deparse1(error)}}.",
    i = "Write it as {.code Error(subject)} or {.code Error(subject / (a * b))}."
  ))
}

with_error <- function(x, error) {
  if (is_call_to(x, "Error")) {
    return(error)
  }
  if (is.call(x)) x[-1L] <- lapply(as.list(x)[-1L], with_error, error)
  x
}

# deparse() crowds a slash. A name in backticks keeps its own.
spaced_code <- function(x) {
  gsub("(`[^`]*`|\"[^\"]*\")(*SKIP)(*FAIL)|/", " / ", deparse1(x, backtick = TRUE), perl = TRUE)
}
