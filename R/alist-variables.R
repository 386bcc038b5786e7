# Checks the variables of an alist() model: that each is known, has a value for each row, and is not
# something left in the workspace under the name of a parameter whose prior was forgotten.

comparisons <- c("==", "!=", "<", ">", "<=", ">=")

# Gives the names that the model takes from outside the data.
check_variables <- function(outcomes, compiler) {
  unused <- lapply(compiler$sorted$unused, function(x) read_array(x, compiler))
  unused <- lapply(Filter(function(array) length(array$dim) < 2L, unused), function(array) array$at(own_row))
  doubtful <- lapply(outcomes, check_outcome_variables, unused, compiler)
  for (term in Filter(function(term) isTRUE(term$hierarchical), compiler$terms)) {
    compiler$line <- term$line
    for (x in term$written) {
      check_known(x, compiler)
      check_no_forgotten_prior(x, compiler)
    }
  }
  definitions <- compiler$sorted$definitions
  priors <- lapply(compiler$sorted$priors, function(prior) inline_definitions(prior$line[[3L]], definitions))
  outside_names(as.call(c(quote(c), unlist(doubtful, FALSE), priors)), compiler)
}

# Gives the expressions that needed a closer look.
check_outcome_variables <- function(outcome, unused, compiler) {
  compiler$line <- outcome$line
  arguments <- outcome$expanded
  # The trials may count the response, as in W ~ dbinom(W + L, p), and are never a parameter.
  modelled <- arguments[is.null(distributions[[outcome$name]]$trials) | names(arguments) != "size"]
  expressions <- c(list(outcome$line[[2L]]), arguments, unused)
  doubtful <- which(!vapply(expressions, is_plain, NA, compiler))
  for (x in expressions[doubtful]) check_known(x, compiler)
  for (x in if (length(doubtful) > 0L) c(modelled, unused)) {
    check_no_forgotten_prior(x, compiler)
    check_pi(x, compiler)
  }
  for (k in doubtful) {
    check_not_misread(expressions[[k]], compiler)
    operands <- row_operands(expressions[[k]], compiler, if (k == 1L) "~" else "+")
    for (operand in operands) check_operand(operand, compiler)
  }
  check_response_not_predictor(modelled, compiler)
  unname(expressions[doubtful])
}

# Arithmetic in parameters and whole columns of numbers, as most models are, needs no closer look.
is_plain <- function(x, compiler) {
  names <- all.vars(x, unique = FALSE)
  columns <- names[!names %in% compiler$sorted$parameters]
  symbols <- all.names(x)
  is_numbers <- function(column) is.numeric(column) && length(column) == compiler$rows
  is.list(compiler$data) &&
    sum(symbols %in% c("+", "-", "*", "/", "^", "(", "exp", "plogis")) + length(names) == length(symbols) &&
    all(vapply(columns, function(name) is_numbers(compiler$data[[name]]), NA))
}

outside_names <- function(x, compiler) {
  names <- free_variables(x)
  names[!names %in% c(names(compiler$data), compiler$sorted$parameters)]
}

outside_value <- function(name, compiler) {
  get0(name, if (is.environment(compiler$data)) compiler$data else compiler$env)
}

# Without a list of data, the columns are in the workspace.
has_column <- function(x, compiler) {
  is_column <- function(name) compiler$rows > 1L && NROW(outside_value(name, compiler)) == compiler$rows
  any(free_variables(x) %in% names(compiler$data)) ||
    (!is.list(compiler$data) && any(vapply(outside_names(x, compiler), is_column, NA)))
}

check_known <- function(x, compiler) {
  for (name in outside_names(x, compiler)) {
    if (is_unknown(name, outside_value(name, compiler), x)) {
      known <- c(names(compiler$data), compiler$sorted$parameters, names(compiler$sorted$definitions))
      suggestion <- suggest_name(name, known)
      refuse_expression(
        compiler,
        as.name(name),
        "{.var {name}} is not data, a definition, or a parameter with a prior or a {.arg start}.",
        c(
          if (!is.null(suggestion)) "Did you mean {.var {suggestion}}?",
          "If it is a parameter, give it a prior. If it is data, put it in {.arg data}."
        ),
        "unknown_name"
      )
    }
  }
  for (call in calls_to(x, compiler$sorted$parameters)) {
    name <- function_name(call)
    if (is.name(call[[1L]]) && !name %in% row_functions() && !exists(name, compiler$env, mode = "function")) {
      refuse_expression(compiler, call, "{.var {name}} is not a function.", "To multiply, write {.code *}.")
    }
  }
}

# Base R's T and F are far more often a misspelt column.
is_unknown <- function(name, value, x) {
  is.null(value) || (is.function(value) && !"function" %in% all.names(x)) ||
    (is.logical(value) && name %in% c("T", "F"))
}

# The functions that a parameter may pass through, each of which works row by row.
row_functions <- function() {
  c(names(tape_functions), names(distribution_spellings), "ifelse", ".pick")
}

# The workspace may supply what stands where no parameter could, as in poly(x, degree) or x > limit, and
# the number that centres or scales a column. Under exp() or pmax(), such a number shapes the curve.
check_no_forgotten_prior <- function(x, compiler, centring = TRUE) {
  name <- function_name(x)
  if (is.name(x) || (name %in% c("[", "[[") && is.name(x[[2L]]))) {
    return(check_not_left_over(x, compiler))
  }
  if (!name %in% c(row_functions(), "%*%")) {
    return(invisible())
  }
  arguments <- parameter_places(x)
  if (centring && centres_column(x, compiler)) arguments <- arguments[1L]
  arithmetic <- name %in% c("+", "-", "*", "/", "^", "(", "I", "log", "log2", "log10", "sqrt", "abs")
  centring <- (centring && arithmetic) || has_parameter(x, compiler)
  for (k in seq_along(arguments)) check_no_forgotten_prior(arguments[[k]], compiler, centring)
}

# The arguments of a call that could hold a parameter.
parameter_places <- function(x) {
  arguments <- Filter(is.language, as.list(x)[-1L])
  arguments <- Filter(function(x) !is.name(x) || nzchar(x), arguments)
  arguments[!rlang::names2(arguments) %in% c("log", "na.rm", "test")]
}

# x - m, x / s, or b * x / s.
centres_column <- function(x, compiler) {
  if (!is_call_to(x, c("-", "/"), n = 2L)) {
    return(FALSE)
  }
  column <- x[[2L]]
  if (is_call_to(x, "/") && is_call_to(column, "*", n = 2L)) column <- column[[3L]]
  has_column(column, compiler) && !has_column(x[[3L]], compiler) &&
    !has_parameter(column, compiler) && !has_parameter(x[[3L]], compiler)
}

# `x` is a name, which may have an index.
check_not_left_over <- function(x, compiler) {
  variable <- if (is.name(x)) x else x[[2L]]
  name <- outside_names(variable, compiler)
  if (length(name) == 0L || has_column(variable, compiler)) {
    return(invisible())
  }
  value <- outside_value(name, compiler)
  if (!is.data.frame(value) && !(name == "pi" && identical(value, pi))) refuse_forgotten_prior(x, compiler)
}

# R's pi belongs in an angle, or in a product with a parameter. In `a + pi * x` it is a coefficient.
check_pi <- function(x, compiler) {
  if (is_call_to(x, c("+", "-", "(", "exp", logistic_functions))) {
    for (term in parameter_places(x)) check_pi(term, compiler)
  } else if ("pi" %in% outside_names(x, compiler) && !has_parameter(x, compiler)) {
    if (!any(all.names(x) %in% c("sin", "cos", "tan"))) refuse_forgotten_prior(quote(pi), compiler)
  }
}

refuse_forgotten_prior <- function(x, compiler) {
  name <- all.vars(x)[1L]
  value <- outside_value(name, compiler)
  fixed <- if (is.numeric(value) && length(value) == 1L) paste(name, "<-", signif(value, 7L))
  refuse_expression(
    compiler, as.name(name),
    "{.var {name}} has no prior and is not in {.arg data}, so it would be fixed at what the workspace holds.",
    c(
      "If it is a parameter, give it a prior, such as {.code {deparse1(x)} ~ dnorm(0, 1)}.",
      if (!is.null(fixed)) "If it is a constant, add the line {.code {fixed}}.",
      "If it is known, put it in {.arg data} with the other variables."
    ),
    "outside"
  )
}

# The parts of `x` that R combines row by row, each an `expression` of data with the function that it is
# given `to`.
row_operands <- function(x, compiler, to = "+") {
  if (!is.language(x)) {
    return(NULL)
  }
  name <- function_name(x)
  parts <- if (name %in% c(row_functions(), comparisons, "&", "|", "!", "%%", "%/%")) {
    c(parameter_places(x), if (name == "ifelse") x$test)
  } else if (!has_parameter(x, compiler)) {
    return(list(list(expression = x, to = to)))
  } else if (name %in% c("[", "%*%")) {
    parameter_places(x)
  }
  if (!name %in% c("(", "I")) to <- name
  unlist(lapply(parts, row_operands, compiler, to), recursive = FALSE, use.names = FALSE)
}

check_operand <- function(operand, compiler) {
  x <- operand$expression
  value <- data_value(x, compiler)
  if (NROW(value) > 1L && is.list(compiler$data)) check_rows_are_data(x, compiler)
  if (!NROW(value) %in% c(1L, compiler$rows) && operand$to != "~" && !is_call_to(x, "function")) {
    refuse_expression(
      compiler, x, "{.var {deparse1(x)}} has {NROW(value)} value{?s}, and the response has {compiler$rows}.",
      "Give it a value for each row. For a value for each group, index it, as in {.code x[group]}.", "length"
    )
  }
  if (operand$to %in% names(tape_functions)) check_not_categories(value, x, compiler)
}

# Constants such as knots may come from the workspace. A value for each row may not, unless as `d$x` from
# the data themselves.
check_rows_are_data <- function(x, compiler) {
  for (name in outside_names(x, compiler)) {
    value <- outside_value(name, compiler)
    by_row <- NROW(value) == compiler$rows || (length(value) > 1L && !has_column(x, compiler))
    if (by_row && !identical(value, compiler$given)) {
      refuse_expression(
        compiler, as.name(name), "{.var {name}} is in the workspace, and not in {.arg data}.",
        "Put each variable in {.arg data}, and call it by its name there.", "outside"
      )
    }
  }
}

# Functions whose value in a row gives away their first argument's there.
recodings <- c("scale", "standardize", "poly", "bs", "ns", "factor", "as.factor", "as.numeric", "as.integer")

# A lagged response is a predictor like any other, and so is h0 for a response h1 - h0.
check_response_not_predictor <- function(arguments, compiler) {
  variables <- function(x) {
    operands <- lapply(row_operands(x, compiler), `[[`, "expression")
    unlist(lapply(operands, function(x) {
      if (is_call_to(x, recodings) && length(x) > 1L) variables(x[[2L]]) else deparse1(x)
    }))
  }
  response <- compiler$line[[2L]]
  if (!any(all.vars(response) %in% unlist(lapply(arguments, all.vars)))) {
    return(invisible())
  }
  own <- Filter(function(x) length(data_value(str2lang(x), compiler)) == compiler$rows, variables(response))
  if (length(own) > 0L && all(own %in% unlist(lapply(arguments, variables)))) {
    refuse_response_as_predictor(compiler$line)
  }
}

refuse_response_as_predictor <- function(line) {
  refuse_line(
    line, "The response is also a predictor, so the model would be given what it is to predict.",
    "Take {.var {deparse1(line[[2]])}} out of the distribution's arguments and their definitions."
  )
}

borrowed_note <- function(names, compiler) {
  values <- list()
  for (name in names) {
    value <- outside_value(name, compiler)
    ordinary <- is.function(value) || identical(value, compiler$given) || identical(value, baseenv()[[name]])
    if (!ordinary) values[[name]] <- value
  }
  if (length(values) == 0L) {
    return(NULL)
  }
  shown <- vapply(values, function(x) {
    if (is.atomic(x) && length(x) == 1L) paste(" =", if (is.numeric(x)) signif(x, 7L) else format(x)) else ""
  }, "")
  taken <- enumerate(paste0(backtick(names(values)), shown), 20L)
  announce("borrowed", "Took ", taken, " from outside the data.")
}
