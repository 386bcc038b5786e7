# Takes an ANOVA's formula apart: its effects, its covariates and its Error() term.

# Lists of expressions, and the `effects` that the `variables` form.
anova_formula_parts <- function(formula, data, covariates) {
  if (!inherits(formula, "formula") || length(formula) != 3L) {
    refuse_argument("formula", "a formula with a response, or a fit from aov() or afex", formula)
  }
  covariates <- covariate_expressions(covariates)
  formula[[3L]] <- join_terms(c(formula[[3L]], covariates))
  terms <- withCallingHandlers(
    stats::terms.formula(formula, specials = "Error", data = if ("." %in% all.names(formula)) data),
    error = function(error) refuse("formula", "Can't read the formula.", parent = error)
  )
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
    variables = variables[used], effects = effects[used, , drop = FALSE], covariates = covariates
  )
  if (any(parts$responses %in% parts$variables) || anyDuplicated(parts$responses)) {
    refuse("formula", "A column of the response appears twice in the formula.")
  }
  c(parts, if (length(error) > 0L) error_parts(variables[[error]], parts$variables))
}

check_anova_terms <- function(terms, effects, error, in_error) {
  problem <- if (length(error) > 1L || sum(effects[, in_error]) > 1L) {
    "only one {.code Error()}, added as a term of its own"
  } else if (attr(terms, "intercept") == 0L || !is.null(attr(terms, "offset"))) {
    "an intercept and no offset"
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

# The first term inside Error() identifies the subject. Any other variables there are within it.
error_parts <- function(error, fixed) {
  terms <- if (length(error) == 2L) or_null(stats::terms.formula(call("~", error[[2L]])))
  factors <- attr(terms, "factors")
  if (length(factors) == 0L || any(factors[factors[, 1L] > 0L, ] == 0L)) {
    refuse("formula", c(
      "Can't tell the subjects from {.code {deparse1(error)}}.",
      i = "Write it as {.code Error(subject)} or {.code Error(subject / (a * b))}."
    ))
  }
  variables <- variable_expressions(terms)
  # factor(time) among the effects is time in Error().
  declared <- lapply(variables[factors[, 1L] == 0L], function(x) {
    Find(function(effect) identical(all.vars(effect), all.vars(x)), fixed) %||% x
  })
  list(subject = variables[factors[, 1L] > 0L], declared = declared, error_terms = ncol(factors))
}
