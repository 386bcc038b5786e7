# A factor that changes within a unit of Error(), and is not named there, can be read in several ways, and
# each gives other tests. The user must choose.

# `names` are the variables that change, the first of them within the subject `id`.
refuse_changing <- function(names, study, id, within = study$declared) {
  subject <- study$subject_name
  if (names[1L] %in% study$covariates) {
    refuse("design", c(
      "The covariate {.var {names[1L]}} changes within {subject} {.val {id}}.",
      i = "A covariate must have one value for each subject.",
      i = "If these are blocks, take {.var {subject}} out of {.code Error()} and make it a term."
    ))
  }
  names <- setdiff(names, study$covariates)
  readings <- if (!is.null(study$reread)) error_readings(study, names, within)
  works <- function(error) can_analyse(study, with_error(study$formula, error))
  readings <- lapply(Filter(works, readings), spaced_code)
  hints <- c(
    within = "If that is one subject, measured at each level, write {.code {readings$within}}.",
    reused = "If IDs are reused for different subjects, make them unique with {.code {readings$reused}}.",
    split_plot = "If this is a split plot, with {.var {names}} on the subplots, write
                  {.code {readings$split_plot}}."
  )[names(readings)]
  textbook <- if (!is.null(readings$split_plot)) textbook_split_plot(study)
  if (!is.null(textbook)) hints <- c(hints, "With the blocks as a term, that is {.code {textbook}}.")
  if (length(hints) == 0L) hints <- "Check the labels of {.var {subject}} and {.var {names}}."
  refuse("subject_ids", c(
    "{.var {subject}} {.val {id}} appears under more than one level of {.var {names[1L]}}.",
    stats::setNames(hints, rep("i", length(hints)))
  ))
}

# The Error() of each reading. The last two keep every stratum that was written.
error_readings <- function(study, names, within) {
  subject <- study$expressions[study$error$terms[[1L]]]
  changing <- study$expressions[names]
  cells <- join_terms(study$expressions[c(within, names)], "*")
  made_unique <- function(units) {
    if (is_call_to(units, "/", 2L)) {
      return(call("/", made_unique(units[[2L]]), units[[3L]]))
    }
    join_terms(c(changing, if (is_call_to(units, c("+", "*", "("))) units else subject), ":")
  }
  readings <- list(
    within = call("/", join_terms(subject, ":"), cells), reused = made_unique(study$error$units),
    split_plot = if (!is.null(study$declared)) call("/", study$error$units, join_terms(changing, ":"))
  )
  # Reading the text back puts in the brackets that it needs.
  lapply(Filter(length, readings), function(units) str2lang(deparse1(call("Error", units), backtick = TRUE)))
}

# `y ~ a * b + Error(block / a)` as `y ~ block + a * b + Error(block:a)`, or NULL if it has another shape.
textbook_split_plot <- function(study) {
  units <- study$error$units
  effects <- all.vars(with_error(study$formula, 0))
  if (!is_call_to(units, "/", 2L) || !is.name(units[[2L]]) || !is.name(units[[3L]]) ||
    !identical(all.vars(units) %in% effects, c(FALSE, TRUE))) {
    return(NULL)
  }
  formula <- with_error(study$formula, call("Error", call(":", units[[2L]], units[[3L]])))
  # Joined as text, the terms need no brackets.
  terms <- vapply(list(units[[2L]], formula[[3L]]), deparse1, "", backtick = TRUE)
  formula[[3L]] <- str2lang(paste(terms, collapse = " + "))
  if (can_analyse(study, formula)) spaced_code(formula)
}

can_analyse <- function(study, formula) {
  !is.null(or_null(suppressMessages(suppressWarnings(analyse_study(study$reread(formula), 3L)))))
}
