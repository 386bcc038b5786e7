# Means, definitions and new observations of an alist() model, for each draw.

# The fit, made ready to predict `type` for one of its outcomes. New data then need only the columns that this
# uses.
predicted_part <- function(fit, type, outcome) {
  program <- fit$program
  if (!is.null(outcome)) {
    if (is.null(program$outcomes)) refuse("argument", "{.arg outcome} is for an {.fn alist} model's outcomes.")
    chosen <- program$outcomes[[check_choice(outcome, names(program$outcomes))]]
    fit$program[c("distribution", "arguments")] <- chosen[c("distribution", "arguments")]
  }
  if (is.null(program)) {
    return(fit)
  }
  check_has_outcome(program)
  inputs <- unlist(lapply(needed_steps(program$steps, predicted_steps(fit$program, type)), `[[`, "input"))
  used <- unlist(lapply(variable_expressions(fit$design$terms)[inputs + 1L], all.vars))
  columns <- design_data(fit$design)
  spare <- Filter(function(x) !is.matrix(x), as.list(columns)[setdiff(names(columns), used)])
  fit$design$defaults <- c(fit$design$defaults, lapply(spare, `[`, 1L))
  fit
}

predicted_steps <- function(program, what) {
  if (what %in% c("response", "new")) program$arguments else program$definitions[[what]]
}

check_has_outcome <- function(program) {
  if (is.null(program$result)) {
    refuse_as_declined("unsupported", c(
      "This model has no likelihood, so it has no rows to predict or score.",
      i = "For its draws, use {.fn as.data.frame}. To draw data from the prior, add the likelihood and use
           {.code posterior = \"prior\"}."
    ))
  }
}

# A vector with an element for each fitted row has none for a new one.
check_reaches_new_rows <- function(program, results) {
  for (step in Filter(function(step) isTRUE(step$own_row), needed_steps(program$steps, results))) {
    refuse("new_level", c(
      "Can't use {.arg newdata}: {.var {step$name %||% 'a vector'}} has an element for each fitted row, and none
       for a new one.",
      i = "Leave out {.arg newdata}, or predict a definition that does not use it, by its name as {.arg type}."
    ))
  }
}

program_draws <- function(program, design, draws, what) {
  if (!is.null(design$all_ids)) check_reaches_new_rows(program, predicted_steps(program, what))
  mean <- list(kind = "mean", name = program$distribution, arguments = c(1L, program$arguments))
  steps <- c(bind_steps(program, design), list(mean))
  # New data may have more rows than such a vector has elements.
  steps <- lapply(steps, function(step) {
    if (isTRUE(step$own_row) && !is.null(design$all_ids)) list(kind = "constant", value = NaN) else step
  })
  values <- function(step) step_values(steps, step, length(design$ids), draws)
  if (what != "new") {
    return(values(if (what == "response") length(steps) else program$definitions[[what]]))
  }
  arguments <- lapply(program$arguments, values)
  do.call(distributions[[program$distribution]]$random, c(length(arguments[[1L]]), arguments))
}

# A matrix of draws by rows, for one of the `steps` of a bound tape.
step_values <- function(steps, step, rows, draws) {
  likelihood <- list(tape = steps, rows = rows, result = step)
  core_source_matrix(list(likelihood = likelihood, draws = draws), NULL, runtime("Predicting"))
}
