# Reads an ANOVA's formula and data into a study: a long response, with the variables beside it.

# A study holds
#   y          the response, one value for each row
#   variables  each row's values: factors, or for covariates numbers
#   effects    a logical matrix of variables by effects
#   subject    a factor, with its `subject_name`; or NULL when each row is its own subject
#   declared   the within-subject factors named in Error(); NULL when the data must show them
#   covariates the names of the variables that are not factors of the design
read_study <- function(formula, data, covariates, within, extras, call) {
  parts <- anova_formula_parts(formula, data, covariates, call)
  expressions <- unique(c(parts$responses, parts$variables, parts$subject, parts$declared))
  flat <- call("~", expressions[[1L]], join_terms(c(1, expressions[-1L])))
  frame <- read_frame(stats::as.formula(flat, environment(formula)), data, extras, call, TRUE)
  if (length(frame$rows %||% frame$ids) == 0L) refuse_no_rows(frame, call)
  name_of <- function(x) names(frame$variables)[match(x, expressions)]

  study <- list(
    y = anova_response(frame, length(parts$responses), call),
    effects = parts$effects,
    covariates = name_of(parts$covariates),
    declared = if (length(parts$declared) > 0L) name_of(parts$declared),
    error_terms = parts$error_terms,
    notes = dropped_note(frame$dropped)
  )
  rownames(study$effects) <- name_of(parts$variables)
  study <- add_study_variables(study, frame, union(rownames(study$effects), study$declared), call)
  if (length(parts$subject) > 0L) {
    study$subject_name <- paste(name_of(parts$subject), collapse = ":")
    study$subject <- subject_codes(lapply(
      frame$variables[name_of(parts$subject)],
      take_rows,
      frame$rows
    ))
    if (any(parts$subject %in% parts$variables) && !anyDuplicated(study$subject)) {
      refuse("formula", c(
        "Each {.var {study$subject_name}} has only one row, so it can't be the subject.",
        i = "For repeated measures, write {.code Error(subject / factor)}, with a slash."
      ), call)
    }
  }
  if (is.matrix(study$y)) {
    return(lengthen_study(study, take_rows(frame$ids, frame$rows), within, call))
  }
  if (!is.null(within)) {
    refuse("argument", c(
      "{.arg within} describes the columns of wide data, as in {.code cbind(pre, post) ~ group}.",
      i = "For long data, add {.code Error(subject)} to the formula."
    ), call)
  }
  study
}

# Lists of expressions, and the `effects` that the `variables` form.
anova_formula_parts <- function(formula, data, covariates, call) {
  if (!inherits(formula, "formula") || length(formula) != 3L) {
    refuse_argument("formula", "a formula with a response, or a fit from aov() or afex", formula, call)
  }
  covariates <- covariate_expressions(covariates, call)
  formula[[3L]] <- join_terms(c(formula[[3L]], covariates))
  terms <- withCallingHandlers(
    stats::terms.formula(formula, specials = "Error", data = if ("." %in% all.names(formula)) data),
    error = function(error) refuse("formula", "Can't read the formula.", call, parent = error)
  )
  variables <- variable_expressions(terms)
  error <- attr(terms, "specials")$Error
  effects <- matrix(attr(terms, "factors") > 0L, length(variables))
  in_error <- colSums(effects[error, , drop = FALSE]) > 0L
  check_anova_terms(terms, effects, error, in_error, call)
  effects <- effects[, !in_error, drop = FALSE]
  used <- rowSums(effects) > 0L
  response <- variables[[1L]]
  parts <- list(
    responses = if (is_call_to(response, "cbind")) as.list(response)[-1L] else list(response),
    variables = variables[used], effects = effects[used, , drop = FALSE], covariates = covariates
  )
  if (any(parts$responses %in% parts$variables) || anyDuplicated(parts$responses)) {
    refuse("formula", "A column of the response appears twice in the formula.", call)
  }
  c(parts, if (length(error) > 0L) error_parts(variables[[error]], parts$variables, call))
}

check_anova_terms <- function(terms, effects, error, in_error, call) {
  problem <- if (length(error) > 1L || sum(effects[, in_error]) > 1L) {
    "only one {.code Error()}, added as a term of its own"
  } else if (attr(terms, "intercept") == 0L || !is.null(attr(terms, "offset"))) {
    "an intercept and no offset"
  } else if (any(all.names(terms) == "|")) {
    "its subjects written as {.code Error(subject)}, and not as {.code (1 | subject)}"
  }
  if (!is.null(problem)) refuse("formula", paste0("An ANOVA formula needs ", problem, "."), call)
}

covariate_expressions <- function(covariates, call) {
  if (rlang::is_formula(covariates, lhs = FALSE)) {
    terms <- or_null(stats::terms(covariates))
    if (is.null(terms) || any(attr(terms, "order") > 1L)) {
      refuse("argument", c(
        "{.arg covariates} must list variables, as in {.code ~ age + log(income)}.",
        i = "Write their interactions in the model's own formula."
      ), call)
    }
    return(variable_expressions(terms))
  }
  if (!is.null(covariates) && !(is.character(covariates) && all(nzchar(covariates)))) {
    refuse_argument("covariates", "column names, or a formula such as ~ age", covariates, call)
  }
  lapply(covariates, as.name)
}

# The first term inside Error() identifies the subject. Any other variables there are within it.
error_parts <- function(error, fixed, call) {
  terms <- if (length(error) == 2L) or_null(stats::terms.formula(call("~", error[[2L]])))
  factors <- attr(terms, "factors")
  if (length(factors) == 0L || any(factors[factors[, 1L] > 0L, ] == 0L)) {
    refuse("formula", c(
      "Can't tell the subjects from {.code {deparse1(error)}}.",
      i = "Write it as {.code Error(subject)} or {.code Error(subject / (a * b))}."
    ), call)
  }
  variables <- variable_expressions(terms)
  # factor(time) among the effects is time in Error().
  declared <- lapply(variables[factors[, 1L] == 0L], function(x) {
    Find(function(effect) identical(all.vars(effect), all.vars(x)), fixed) %||% x
  })
  list(subject = variables[factors[, 1L] > 0L], declared = declared, error_terms = ncol(factors))
}

# A vector, or for wide data a matrix.
anova_response <- function(frame, count, call) {
  columns <- frame$variables[seq_len(count)]
  for (k in seq_len(count)) {
    name <- names(columns)[k]
    if (is.factor(columns[[k]])) {
      check_not_numbers_as_text(columns[[k]], name, call, categories_allowed = FALSE)
      refuse("response", "The response {.var {name}} must be numbers, not categories.", call)
    }
    check_finite(columns[[k]], name, frame$magnitudes[k], frame, call)
  }
  y <- if (count == 1L) unclass(columns[[1L]]) else do.call(cbind, lapply(columns, unclass))
  if (NCOL(y) == 1L) as.double(take_rows(y, frame$rows)) else take_rows(y, frame$rows) + 0
}

add_study_variables <- function(study, frame, names, call) {
  study$variables <- list()
  for (name in names) {
    x <- frame$variables[[name]]
    if (NCOL(x) != 1L) {
      refuse("variable", "{.var {name}} has several columns. Give each one separately.", call)
    }
    check_finite(x, name, frame$magnitudes[names(frame$variables) == name], frame, call)
    written <- name %in% frame$data_names
    x <- if (is.factor(x)) take_factor_rows(x, frame$rows) else take_rows(x, frame$rows)
    if (is.factor(x)) {
      x <- drop_unused_levels(x, NULL)
      if (written) check_not_numbers_as_text(x, name, call, !name %in% study$covariates)
    } else if (!name %in% study$covariates) {
      if (!is.logical(x)) study$coded <- c(study$coded, name)
      x <- quick_factor(x, sort(unique(x)))
    }
    if (is.factor(x)) check_two_levels(x, name, call)
    study$variables[[name]] <- x
  }
  study
}

# factor() turns every value into text, and this only the levels.
quick_factor <- function(x, levels = unique(x)) {
  structure(match(x, levels), levels = as.character(levels), class = "factor")
}

subject_codes <- function(columns) {
  if (length(columns) > 1L) {
    return(quick_factor(do.call(paste, c(unname(columns), sep = ":"))))
  }
  if (is.factor(columns[[1L]])) drop_unused_levels(columns[[1L]], NULL) else quick_factor(columns[[1L]])
}

# Stacks the columns of a wide response, and crosses every effect with the within factors.
lengthen_study <- function(study, ids, within, call) {
  if (!is.null(study$subject)) {
    refuse("formula", "Wide data have a row for each subject, so they take no {.code Error()}.", call)
  }
  within <- wide_levels(within, colnames(study$y), ncol(study$y), names(study$variables), call)
  cells <- rev(expand.grid(lapply(rev(within), as.character), KEEP.OUT.ATTRS = FALSE))
  rows <- seq_len(nrow(study$y))
  study$variables <- c(
    lapply(study$variables, rep, nrow(cells)),
    lapply(cells, rep, each = length(rows))
  )
  study$subject <- quick_factor(rep(rows, nrow(cells)), rows)
  levels(study$subject) <- make.unique(as.character(ids))
  study$subject_name <- "subject"
  study$declared <- names(within)
  study$y <- as.vector(study$y)

  between <- cbind(matrix(FALSE, nrow(study$effects), 1L), study$effects)
  crossings <- t(as.matrix(expand.grid(lapply(within, function(x) c(FALSE, TRUE)))))
  study$effects <- rbind(
    between[, rep(seq_len(ncol(between)), ncol(crossings)), drop = FALSE],
    crossings[, rep(seq_len(ncol(crossings)), each = ncol(between)), drop = FALSE]
  )[, -1L, drop = FALSE]
  study
}

# A named list of the levels of each within factor. The last changes fastest along the columns.
wide_levels <- function(within, columns, count, taken, call) {
  if (is.null(within)) {
    stem <- unique(sub("[^[:alpha:]]*[0-9]+$", "", columns))
    named <- length(stem) == 1L && nzchar(stem) && !stem %in% taken
    within <- if (named) stem else make.unique(c(taken, "condition"))[length(taken) + 1L]
  }
  if (rlang::is_string(within)) within <- stats::setNames(list(count), within)
  levels <- lapply(within, function(x) {
    if (rlang::is_scalar_integerish(x, finite = TRUE) && x %in% 2:count) seq_len(x) else unique(x)
  })
  valid <- rlang::is_dictionaryish(levels) &&
    !any(names(levels) %in% taken) &&
    all(lengths(levels) > 1L)
  if (!valid || prod(lengths(levels)) != count) {
    refuse("argument", c(
      "{.arg within} must give new names to factors whose levels multiply to {count} columns.",
      i = "For six columns it could be {.code c(hand = 2, task = 3)}."
    ), call)
  }
  levels
}
