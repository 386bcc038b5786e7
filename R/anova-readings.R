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
  readings <- lapply(Filter(function(error) can_analyse(study, error), readings), spaced_code)
  hints <- c(
    within = "If that is one subject, measured at each level, write {.code {readings$within}}.",
    reused = "If IDs are reused for different subjects, make them unique with {.code {readings$reused}}.",
    split_plot = "If this is a split plot, with {.var {names}} on the subplots, write
                  {.code {readings$split_plot}}."
  )[names(readings)]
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

can_analyse <- function(study, error) {
  formula <- with_error(study$formula, error)
  !is.null(or_null(suppressMessages(suppressWarnings(analyse_study(study$reread(formula), 3L)))))
}
