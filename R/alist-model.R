# A Bayesian model from an alist(): its program, its data, and its parameters' priors.

max_parameters <- 2000

# Without `recentre`, effects that are written as standard scores are sampled so, and the model keeps its
# mode.
alist_model <- function(lines, data, start, extras, env, constraints = NULL, recentre = TRUE) {
  check_data(data)
  compiler <- new_compiler(sort_lines(as_lines(lines, "formula"), data, start, env), data, env)
  constraints <- read_constraints(constraints, compiler$sorted$parameters)
  compiler$held <- c(names(start), names(constraints))
  declare_parameters(compiler, recentre)
  restrict_by_constraints(constraints, compiler)
  samples <- read_samples(compiler)
  outcomes <- sample_outcomes(samples)
  borrowed <- check_variables(samples, compiler)
  if (recentre) recentre_scores(unlist(lapply(outcomes, `[[`, "expanded"), FALSE), compiler)

  samples <- lapply(samples, function(sample) c(sample, list(program = compile_outcomes(sample))))
  check_all_used(compiler$sorted)
  definitions <- if (length(samples) > 0L) compile_definitions(compiler)
  compile_terms(start, compiler)
  derived <- compile_derived(compiler)

  priors <- alist_priors(compiler, start)
  samples <- lapply(seq_along(samples), function(k) with_design(samples[[k]], if (k == 1L) extras, priors))
  first <- c(samples, list(list(design = list(ids = integer()))))[[1L]]
  priors <- restricted_priors(priors, outcomes, first$design, compiler)
  layout <- lay_out(priors, compiler)
  for (k in seq_along(samples)) {
    samples[[k]]$program$steps <- place_parameters(samples[[k]]$program$steps, layout)
  }
  program <- c(if (length(samples) > 0L) samples[[1L]]$program, Filter(length, list(
    lines = compiler$sorted$shown, definitions = definitions, derived = lapply(derived, bind_derived, layout),
    other_samples = sample_values(samples[-1L])
  )))
  model <- list(
    program = program, design = first$design,
    priors = joint_prior(priors, layout, lapply(samples[-1L], sample_factor), compiler)
  )
  model$reported <- reported_quantities(model, layout, compiler)
  model$notes <- c(
    outcomes_note(program), samples_note(program, samples[-1L]),
    unused_elements_note(samples, layout, compiler),
    level_notes(compiler), borrowed_note(borrowed, compiler), unused_note(compiler$sorted$unused)
  )
  if (length(samples) > 0L) {
    model$likelihood <- model_likelihood(model, model$design)
    model$starts <- alist_starts(model, start, first$outcomes, layout, compiler)
  }
  model
}

# The step of each definition that predict() can give, which is one that has a number for each row.
compile_definitions <- function(compiler) {
  steps <- vapply(names(compiler$sorted$definitions), function(name) {
    x <- inline_definitions(as.name(name), compiler$sorted$definitions)
    compiler$compiled[[rlang::hash(recentred(x, compiler))]] %||% compile_definition(name, compiler)
  }, 0L)
  steps[!is.na(steps)]
}

compile_definition <- function(name, compiler) {
  array <- read_array(as.name(name), compiler)
  by_row <- length(array$dim) == 0L || (array$by_row && identical(array$dim, compiler$rows))
  if (!by_row || !identical(compiler$shapes[[name]]$dim %||% compiler$rows, compiler$rows)) {
    return(NA_integer_)
  }
  x <- array$at(own_row)
  value <- if (has_parameter(x, compiler)) 0 else data_value(x, compiler)
  residual <- name %in% saved_names(compiler$sorted) && deparse1(compiler$line[[2L]]) %in% all.vars(x)
  if (is.character(value) || is.factor(value) || residual) NA_integer_ else compile_sampled(x, compiler)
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
