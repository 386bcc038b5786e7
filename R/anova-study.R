# Reads an ANOVA's formula and data into a study: a long response, with the variables beside it.

# A study holds
#   y          the response, one value for each row
#   variables  each row's values: factors, or for covariates numbers
#   effects    a logical matrix of variables by effects
#   subject    a factor, with its `subject_name`; or NULL when each row is its own subject
#   declared   the within-subject factors named in Error(); NULL when the data must show them
#   covariates the names of the variables that are not factors of the design
read_study <- function(formula, data, covariates, within, extras) {
  parts <- anova_formula_parts(formula, data, covariates)
  expressions <- unique(c(parts$responses, parts$variables, parts$subject, parts$declared))
  flat <- call("~", expressions[[1L]], join_terms(c(1, expressions[-1L])))
  frame <- read_frame(stats::as.formula(flat, environment(formula)), data, extras, TRUE)
  if (length(frame$rows %||% frame$ids) == 0L) refuse_no_rows(frame)
  name_of <- function(x) names(frame$variables)[match(x, expressions)]

  study <- list(
    y = anova_response(frame, length(parts$responses)),
    effects = parts$effects,
    covariates = name_of(parts$covariates),
    declared = if (length(parts$declared) > 0L) name_of(parts$declared),
    error_terms = parts$error_terms,
    notes = dropped_note(frame$dropped)
  )
  rownames(study$effects) <- name_of(parts$variables)
  study <- add_study_variables(study, frame, union(rownames(study$effects), study$declared))
  if (length(parts$subject) > 0L) {
    study$subject_name <- paste(name_of(parts$subject), collapse = ":")
    study$subject <- subject_codes(lapply(frame$variables[name_of(parts$subject)], take_rows, frame$rows))
    if (any(parts$subject %in% parts$variables) && !anyDuplicated(study$subject)) {
      refuse("formula", c(
        "Each {.var {study$subject_name}} has only one row, so it can't be the subject.",
        i = "For repeated measures, write {.code Error(subject / factor)}, with a slash."
      ))
    }
  }
  if (is.matrix(study$y)) {
    return(lengthen_study(study, take_rows(frame$ids, frame$rows), within))
  }
  if (!is.null(within)) {
    refuse("argument", c(
      "{.arg within} describes the columns of wide data, as in {.code cbind(pre, post) ~ group}.",
      i = "For long data, add {.code Error(subject)} to the formula."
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
      if (written) check_not_numbers_as_text(x, name, !name %in% study$covariates)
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
