# A Bayesian model from an alist(): its program, its data, and its parameters' priors.

max_parameters <- 2000

# Without `recentre`, effects that are written as standard scores are sampled so, and the model keeps its mode.
alist_model <- function(lines, data, start, extras, env, constraints = NULL, recentre = TRUE) {
  check_data(data)
  compiler <- new_compiler(sort_lines(as_lines(lines, "formula"), data, start, env), data, env)
  constraints <- read_constraints(constraints, compiler$sorted$parameters)
  compiler$held <- c(names(start), names(constraints))
  declare_parameters(compiler, recentre)
  restrict_by_constraints(constraints, compiler)
  outcomes <- read_outcomes(compiler)
  borrowed <- check_variables(outcomes, compiler)
  if (recentre) recentre_scores(unlist(lapply(outcomes, `[[`, "expanded"), FALSE), compiler)

  program <- compile_outcomes(outcomes, compiler)
  check_all_used(compiler$sorted)
  program$definitions <- compile_definitions(outcomes, program, compiler)
  compile_terms(start, compiler)
  derived <- compile_derived(compiler)
  design <- alist_design(outcomes, compiler, extras)
  program$steps <- compiler$steps
  check_outcomes(list(program = program), design)

  priors <- alist_priors(compiler, start)
  for (outcome in outcomes) check_arguments(outcome, priors, outcome_values(outcome, program, design), design, compiler)
  priors <- restricted_priors(priors, outcomes, design, compiler)
  layout <- lay_out(priors, compiler)
  program$steps <- place_parameters(program$steps, layout)
  program$derived <- lapply(derived, bind_derived, layout)
  model <- list(program = program, design = design, priors = joint_prior(priors, layout, compiler))
  model$reported <- reported_quantities(model, layout, compiler)
  model$notes <- c(
    outcomes_note(program), unused_elements_note(model, layout, compiler), level_notes(compiler),
    borrowed_note(borrowed, compiler), unused_note(compiler$sorted$unused)
  )
  if (length(outcomes) > 0L) {
    model$likelihood <- model_likelihood(model, design)
    model$starts <- alist_starts(model, start, outcomes, layout, compiler)
  }
  model
}

# The step of each definition that predict() can give, which is one that has a number for each row.
compile_definitions <- function(outcomes, program, compiler) {
  steps <- vapply(if (length(outcomes) > 0L) names(compiler$sorted$definitions), function(name) {
    array <- read_array(as.name(name), compiler)
    by_row <- length(array$dim) == 0L || (array$by_row && identical(array$dim, compiler$rows))
    if (!by_row || !identical(compiler$shapes[[name]]$dim %||% compiler$rows, compiler$rows)) {
      return(NA_integer_)
    }
    x <- array$at(own_row)
    value <- if (has_parameter(x, compiler)) 0 else data_value(x, compiler)
    if (is.character(value) || is.factor(value)) NA_integer_ else compile_sampled(x, compiler)
  }, 0L)
  steps[!is.na(steps)]
}

check_parameter_count <- function(count) {
  if (count > max_parameters) {
    refuse("too_large", "The model has {count} parameters; the limit is {max_parameters}.")
  }
}

check_all_used <- function(sorted) {
  unused <- sorted$unused
  for (name in sorted$unused_parameters) {
    prior <- Find(function(prior) prior$name == name, sorted$priors)
    if (is.null(prior)) {
      refuse("start", "{.arg start} has {.var {name}}, which the model does not use.")
    }
    holders <- names(Filter(function(x) name %in% all.vars(x), unused))
    refuse_line(prior$line, "The likelihood does not use {.var {name}}.", c(
      if (length(holders) > 0L) "It is in {.var {holders}}, which the likelihood does not use either.",
      "Put it in the model, or drop its prior. If it is an outcome, put it in {.arg data}."
    ))
  }
  if (!any(unlist(lapply(unused, free_variables)) %in% sorted$parameters)) {
    for (name in names(unused)) {
      line <- sorted$definitions[[name]]$line
      refuse_line(line, "The likelihood does not use {.var {name}}.", "Use it, or drop the line.")
    }
  }
  if (length(sorted$parameters) == 0L) refuse("model", "The model has no parameters.")
}

unused_note <- function(unused) {
  if (length(unused) > 0L) {
    announce("unused", "The likelihood does not use ", enumerate(backtick(names(unused))), ".")
  }
}

# The inputs go through a formula, and so get the checks and the missing values of any model.
alist_design <- function(outcomes, compiler, extras) {
  if (length(outcomes) == 0L) {
    return(list(ids = integer()))
  }
  line <- outcomes[[1L]]$line
  response <- if (is.numeric(line[[2L]])) call("c", line[[2L]]) else line[[2L]]
  if (length(outcomes) == 1L && list(response) %in% compiler$inputs) refuse_response_as_predictor(line)
  shield <- function(x) {
    if (identical(x, response)) {
      call("identity", x)
    } else if (is.name(x) || grepl("^[[:alpha:]]", function_name(x))) {
      x
    } else {
      call("I", x)
    }
  }
  formula <- call("~", response, join_terms(c(1, lapply(compiler$inputs, shield))))
  frame <- read_frame(stats::as.formula(formula, compiler$env), compiler$data, extras)
  single <- stats::setNames(nm = intersect(compiler$spread, all.vars(formula[[3L]])))
  frame$defaults <- lapply(single, function(name) compiler$data[[name]][1L])
  design <- frame_observations(frame)
  if (length(design$ids) == 0L) refuse_no_rows(frame)
  variables <- frame$variables[seq_along(compiler$inputs) + 1L]
  for (k in seq_along(variables)) {
    check_finite(variables[[k]], names(variables)[k], frame$magnitudes[k + 1L], frame)
  }
  design$variables <- with_index_levels(variables, compiler)
  add_response(design, frame, response_kind(frame$variables[[1L]], outcomes[[1L]]$name, line))
}

alist_likelihood <- function(model, design) {
  steps <- bind_steps(model$program, design)
  linear_likelihood(steps, model$program, design, model$priors) %||%
    list(tape = steps, rows = length(design$ids), result = model$program$result)
}

# The program's steps, each leaf holding its values for the rows of `design`.
bind_steps <- function(program, design) {
  lapply(program$steps, bind_step, design)
}

# Input 0 is the response, which new data may lack. A step of data that has a `code` says where its input has
# that code.
bind_step <- function(step, design) {
  if (identical(step$input, 0L)) {
    step$values <- design[["response"]] %||% double(length(design$ids))
  } else if (!is.null(step$input) || isTRUE(step$own_row)) {
    x <- if (is.null(step$input)) design$rows %||% seq_along(design$ids) else input_values(step, design)
    if (!is.null(step$code)) x <- as.integer(x) == step$code
    step$values <- if (step$kind == "parameter") as.integer(x) else as.double(x)
  }
  step
}

input_values <- function(step, design) {
  x <- design$variables[[step$input]]
  take_rows(if (is.null(step$column)) x else x[, step$column], design$rows)
}

# The values of a step that has no parameter in it, or NULL.
known_values <- function(step) {
  switch(step$kind, constant = step$value, data = step$values)
}

# The steps that `results` need.
needed_steps <- function(steps, results) {
  needed <- seq_along(steps) %in% results
  for (k in rev(seq_along(steps))) if (needed[k]) needed[steps[[k]]$arguments] <- TRUE
  steps[needed]
}
