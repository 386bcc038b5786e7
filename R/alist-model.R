# A Bayesian model from an alist(): its program, its data, and its parameters' priors.

max_parameters <- 2000

alist_model <- function(lines, data, start, extras, env) {
  check_data(data)
  sorted <- sort_lines(as_lines(lines, "formula"), data, start, env)
  compiler <- new_compiler(sorted, data, env)
  read <- read_distribution(sorted$likelihood)
  expressions <- lapply(read$arguments, inline_definitions, sorted$definitions)
  borrowed <- check_variables(read, compiler)
  response <- add_step(compiler, "data", input = 0L)
  arguments <- vapply(expressions, compile_expression, 0L, compiler)
  result <- add_step(compiler, "density", name = read$name, arguments = c(response, arguments))
  read$densities <- compiler$densities
  check_all_used(sorted, compiler)
  definitions <- compile_definitions(read$arguments, arguments, compiler)

  sizes <- compiler$sizes[sorted$parameters]
  check_parameter_count(sum(pmax(sizes, 1L)))
  firsts <- cumsum(pmax(sizes, 1L)) - pmax(sizes, 1L) + 1L
  steps <- lapply(compiler$steps, function(step) {
    if (step$kind == "parameter") step$first <- firsts[[step$name]] + (step$element %||% 1L) - 1L
    step
  })
  model <- list(
    program = list(
      steps = steps,
      result = result,
      distribution = read$name,
      arguments = arguments,
      definitions = definitions,
      lines = c(sorted$likelihood, lapply(unname(sorted$definitions), `[[`, "line"))
    ),
    design = alist_design(sorted$likelihood, read$name, compiler, extras)
  )
  check_outcomes(model, model$design)
  priors <- alist_priors(compiler, sizes, firsts, start)
  check_arguments(read, priors, model$design, compiler)
  model$priors <- list(parameters = bound_by_likelihood(priors, read, model, compiler, firsts))
  model$notes <- c(
    unused_elements_note(model, compiler, firsts), level_notes(compiler), borrowed_note(borrowed, compiler),
    if (length(sorted$unused) > 0L) {
      announce("unused", "The likelihood does not use ", enumerate(backtick(names(sorted$unused))), ".")
    }
  )
  model$likelihood <- model_likelihood(model, model$design)
  model$starts <- alist_starts(model, start, sizes, read, firsts)
  model
}

# The step of each definition that predict() can give, which leaves out an index or a matrix. The
# likelihood's `arguments` have their `steps` already.
compile_definitions <- function(arguments, steps, compiler) {
  definitions <- compiler$sorted$definitions
  steps <- vapply(names(definitions), function(name) {
    position <- Position(function(x) identical(x, as.name(name)), arguments)
    if (!is.na(position)) {
      return(steps[[position]])
    }
    x <- inline_definitions(as.name(name), definitions)
    value <- if (has_parameter(x, compiler)) 0 else data_value(x, compiler)
    numbers <- !is.character(value) && !is.factor(value) && length(value) %in% c(1L, compiler$rows)
    if (numbers) compile_expression(x, compiler) else NA_integer_
  }, 0L)
  steps[!is.na(steps)]
}

check_parameter_count <- function(count) {
  if (count > max_parameters) {
    refuse("too_large", "The model has {count} parameters; the limit is {max_parameters}.")
  }
}

check_all_used <- function(sorted, compiler) {
  used <- names(compiler$sizes)
  unused <- sorted$unused
  for (name in setdiff(sorted$parameters, used)) {
    prior <- Find(function(prior) prior$name == name, sorted$priors)
    if (is.null(prior)) {
      refuse("start", "{.arg start} has {.var {name}}, which the model does not use.")
    }
    holders <- names(Filter(function(x) name %in% all.vars(x), unused))
    refuse_line(prior$line, "The likelihood does not use {.var {name}}.", c(
      if (length(holders) > 0L) "It is in {.var {holders}}, which the likelihood does not use either.",
      "Put it in the model, or drop its prior."
    ))
  }
  if (!any(vapply(unused, has_parameter, NA, compiler))) {
    for (name in names(unused)) {
      line <- sorted$definitions[[name]]$line
      refuse_line(line, "The likelihood does not use {.var {name}}.", "Use it, or drop the line.")
    }
  }
  if (length(used) == 0L) refuse("model", "The model has no parameters.")
}

# The inputs go through a formula, and so get the checks and the missing values of any model.
alist_design <- function(line, distribution, compiler, extras) {
  shield <- function(x) if (is.name(x) || grepl("^[[:alpha:]]", function_name(x))) x else call("I", x)
  response <- if (is.numeric(line[[2L]])) call("c", line[[2L]]) else line[[2L]]
  if (list(response) %in% compiler$inputs) refuse_response_as_predictor(line)
  formula <- call("~", response, join_terms(c(1, lapply(compiler$inputs, shield))))
  frame <- read_frame(stats::as.formula(formula, compiler$env), compiler$data, extras)
  single <- stats::setNames(nm = intersect(compiler$spread, all.vars(formula[[3L]])))
  frame$defaults <- lapply(single, function(name) compiler$data[[name]][1L])
  design <- frame_observations(frame)
  if (length(design$ids) == 0L) refuse_no_rows(frame)
  design$variables <- frame$variables[seq_along(compiler$inputs) + 1L]
  for (k in seq_along(design$variables)) {
    x <- design$variables[[k]]
    check_finite(x, names(design$variables)[k], frame$magnitudes[k + 1L], frame)
    levels <- unique(lapply(Filter(function(index) k %in% index$inputs, compiler$indexes), `[[`, "levels"))
    if (length(levels) > 1L) {
      refuse_line(line, "One column indexes parameters with different levels.")
    }
    if (length(levels) == 1L) design$variables[[k]] <- factor(x, levels[[1L]])
  }
  add_response(design, frame, response_kind(frame$variables[[1L]], distribution, line))
}

response_kind <- function(y, distribution, line) {
  if (is.factor(y) && distribution != "binomial") {
    check_not_numbers_as_text(y, deparse1(line[[2L]]), categories_allowed = FALSE)
    refuse_line(line, "Its response holds categories.", "For two of them, use {.code dbern(p)}.", "response")
  }
  if (NCOL(y) != 1L) {
    hint <- "Fit one at a time. For counts of successes, write {.code successes ~ dbinom(trials, p)}."
    refuse_line(line, "Its response has {NCOL(y)} columns.", hint, "response")
  }
  if (is.factor(y)) "proportion" else "real"
}

alist_likelihood <- function(model, design) {
  steps <- bind_steps(model$program, design)
  linear_likelihood(steps, model$program, design, length(model$priors$parameters)) %||%
    list(tape = steps, rows = length(design$ids), result = model$program$result)
}

# The program's steps, each leaf holding its values for the rows of `design`.
bind_steps <- function(program, design) {
  lapply(program$steps, bind_step, design)
}

# Input 0 is the response, which new data may lack.
bind_step <- function(step, design) {
  if (identical(step$input, 0L)) {
    step$values <- design[["response"]] %||% double(length(design$ids))
  } else if (!is.null(step$input)) {
    x <- design$variables[[step$input]]
    x <- take_rows(if (is.null(step$column)) x else x[, step$column], design$rows)
    step$values <- if (step$kind == "parameter") as.integer(x) else as.double(x)
  }
  step
}

# The values of a step that has no parameter in it, or NULL.
known_values <- function(step) {
  switch(step$kind, constant = step$value, data = step$values)
}

check_outcomes <- function(model, design) {
  program <- model$program
  y <- design$response
  label <- backtick(deparse1(program$lines[[1L]][[2L]]))
  arguments <- lapply(program$steps[program$arguments], function(step) {
    known_values(bind_step(step, design))
  })
  distribution <- fit_distribution(model)
  if (distribution$measure == "probability") check_counts(y, label, "Its distribution is of counts.", design)
  if (has_trials(distribution) && is.null(arguments[[1L]])) {
    refuse_line(
      program$lines[[1L]],
      "The number of trials must be data.", "It comes first: {.code dbinom(n, p)}."
    )
  }
  outside <- if (!is.null(distribution$outside)) do.call(distribution$outside, c(list(y), arguments))
  remedy <- paste0("The line is `", deparse1(program$lines[[1L]]), "`.")
  if (has_trials(distribution)) remedy <- paste(remedy, "Its `size` must be each row's number of trials.")
  check_rows(outside, paste(label, "lies outside its distribution"), remedy, design, "response")
}
