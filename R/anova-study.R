# Reads an ANOVA's formula and data into a study: a long response, with the variables beside it.

# A study holds
#   y          the response less any offsets, one value for each row
#   variables  each row's values: factors, or for covariates numbers
#   effects    a logical matrix of variables by effects
#   nests      which variables are nested in which, as nesting() gives it
#   subject    a factor, with its `subject_name`; or NULL when each row is its own subject
#   declared   the other variables named in Error(); NULL when the data must show the within-subject factors
#   error      the `terms` of Error(), as names of its `labels`, which have a value for each row
#   blocked    whether Error() shows that the design is not one of subjects by cells
#   covariates the names of the variables that are not factors of the design
#   written    those of them that the formula itself has in an effect
#   reread     if set, a function that reads the same data with another formula
# It is `fitted` if it comes from a finished fit.
read_study <- function(formula, data, covariates, within, extras, fitted) {
  parts <- anova_formula_parts(formula, data, covariates)
  error <- parts$error
  expressions <- unique(c(parts$responses, parts$variables, error$subject, error$declared, parts$offsets))
  flat <- call("~", expressions[[1L]], join_terms(c(1, expressions[-1L])))
  frame <- read_frame(stats::as.formula(flat, environment(formula)), data, extras, fitted)
  if (length(frame$rows %||% frame$ids) == 0L) refuse_no_rows(frame)
  name_of <- function(x) names(frame$variables)[match(x, expressions)]

  study <- list(
    formula = formula, expressions = stats::setNames(expressions, name_of(expressions)), fitted = fitted,
    y = anova_response(frame, length(parts$responses)), offsets = offset_names(parts$offsets),
    effects = parts$effects,
    covariates = name_of(parts$covariates), written = name_of(parts$covariates[parts$written]),
    declared = if (length(error$declared) > 0L) name_of(error$declared),
    blocked = isTRUE(error$blocked),
    notes = dropped_note(frame$dropped)
  )
  if (length(parts$offsets) > 0L) study$y <- study$y - frame_observations(frame)$offset
  rownames(study$effects) <- name_of(parts$variables)
  factors <- union(rownames(study$effects), if (!study$blocked) study$declared)
  study <- add_study_variables(study, frame, factors)
  if (!is.null(error)) {
    study$error <- list(
      terms = lapply(error$terms, name_of), crossed = error$crossed, units = error$units,
      labels = lapply(frame$variables[name_of(c(error$subject, error$declared))], take_rows, frame$rows)
    )
    study <- add_subjects(study)
    study$blocked <- study$blocked || is_split_plot(study)
  }
  if (is.matrix(study$y)) {
    study <- lengthen_study(study, take_rows(frame$ids, frame$rows), within)
  } else if (!is.null(within)) {
    refuse("argument", c(
      "{.arg within} describes the columns of wide data, as in {.code cbind(pre, post) ~ group}.",
      i = "For long data, add {.code Error(subject)} to the formula."
    ))
  }
  if (ncol(study$effects) == 0L) refuse("formula", "The formula has no effect to test.")
  study$nests <- nesting(study$effects, study$covariates)
  study
}

# A finished fit's offset is a column that is itself named "offset(x)" or "(offset)".
offset_names <- function(offsets) {
  sub("^(?:offset)?[(](.*)[)]$", "\\1", vapply(offsets, function(x) deparse1(x[[2L]]), ""), perl = TRUE)
}

add_subjects <- function(study) {
  names <- study$error$terms[[1L]]
  study$subject_name <- paste(names, collapse = ":")
  study$subject <- subject_codes(study$error$labels[names])
  if (any(names %in% rownames(study$effects)) && !anyDuplicated(study$subject)) {
    refuse("formula", c(
      "Each {.var {study$subject_name}} has only one row, so it can't be the subject.",
      i = "For repeated measures, write {.code Error(subject / factor)}, with a slash."
    ))
  }
  study
}

# A vector, or for wide data a matrix.
anova_response <- function(frame, count) {
  columns <- frame$variables[seq_len(count)]
  for (k in seq_len(count)) {
    name <- names(columns)[k]
    if (is.factor(columns[[k]])) {
      check_not_numbers_as_text(columns[[k]], name, categories_allowed = FALSE)
      refuse("response", "The response {.var {name}} must be numbers, not categories.")
    }
    check_finite(columns[[k]], name, frame$magnitudes[k], frame)
  }
  y <- if (count == 1L) unclass(columns[[1L]]) else do.call(cbind, lapply(columns, unclass))
  if (NCOL(y) == 1L) as.double(take_rows(y, frame$rows)) else take_rows(y, frame$rows) + 0
}

add_study_variables <- function(study, frame, names) {
  study$variables <- list()
  for (name in names) {
    x <- frame$variables[[name]]
    if (NCOL(x) != 1L) {
      refuse("variable", "{.var {name}} has several columns. Give each one separately.")
    }
    check_finite(x, name, frame$magnitudes[names(frame$variables) == name], frame)
    written <- name %in% frame$data_names
    x <- if (is.factor(x)) take_factor_rows(x, frame$rows) else take_rows(x, frame$rows)
    if (is.factor(x)) {
      x <- drop_unused_levels(x, NULL)
      if (written) check_not_numbers_as_text(x, name, !name %in% study$covariates, frame$variables[[name]])
    } else if (!name %in% study$covariates) {
      if (!is.logical(x)) study$coded <- c(study$coded, name)
      x <- quick_factor(x, sort(unique(x)))
    }
    if (is.factor(x)) check_two_levels(x, name)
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
