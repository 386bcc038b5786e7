# Compiles the expressions of an alist() model into the steps of a tape. R computes whatever has no
# parameter in it; those values are the tape's constants and inputs.

# The functions that a parameter may pass through: NULL for the core's own, or a rewriting.
tape_functions <- c(
  stats::setNames(vector("list", 19L), c(
    "+", "-", "*", "/", "^", "pmin", "pmax", "sqrt", "abs", "exp", "expm1", "log", "log1p", "sin",
    "cos", "atan", "tanh", "plogis", "pnorm"
  )),
  list(
    lgamma = NULL,
    "(" = function(x) x,
    I = function(x) x,
    inv_logit = function(x) call("plogis", x),
    logistic = function(x) call("plogis", x),
    logit = function(x) bquote(log(.(x)) - log1p(-.(x))),
    qlogis = function(p) bquote(log(.(p)) - log1p(-.(p))),
    log2 = function(x) bquote(log(.(x)) / .(log(2))),
    log10 = function(x) bquote(log(.(x)) / .(log(10))),
    tan = function(x) bquote(sin(.(x)) / cos(.(x))),
    gamma = function(x) bquote(exp(lgamma(.(x))))
  )
)

binary_functions <- c("+", "-", "*", "/", "^", "pmin", "pmax")

# The `steps` so far; the expressions of the `inputs`; and the `sizes` of the parameters used, which
# are 0 for a scalar. A single number in the data is `spread` over the rows, so that new data can
# replace it; one from outside the data is `borrowed`.
new_compiler <- function(sorted, data, env) {
  response <- sorted$likelihood[[2L]]
  single <- if (is.list(data)) names(data)[lengths(data) == 1L]
  if (length(single) > 0L) {
    rows <- NROW(or_null(eval(response, data, env)))
    data[single] <- lapply(data[single], rep, max(rows, 1L))
  }
  rlang::env(
    spread = single,
    steps = list(), inputs = list(), sizes = integer(), indexes = list(), borrowed = double(),
    sorted = sorted, data = data, env = env, line = sorted$likelihood
  )
}

add_step <- function(compiler, kind, ...) {
  step <- list(kind = kind, ...)
  compiler$steps[[length(compiler$steps) + 1L]] <- step
  length(compiler$steps)
}

refuse_expression <- function(compiler, x, reason, hint = NULL, cause = "model") {
  line <- Find(function(line) grepl(deparse1(x), deparse1(line), fixed = TRUE), c(
    lapply(compiler$sorted$definitions, `[[`, "line"), compiler$line
  ))
  refuse_line(line %||% compiler$line, reason, hint, cause, parent.frame())
}

has_parameter <- function(x, compiler) {
  any(all.vars(x) %in% compiler$sorted$parameters) && !is_call_to(x, "$")
}

# Returns the position of the step that holds the result.
compile_expression <- function(x, compiler) {
  if (!has_parameter(x, compiler)) {
    return(compile_data(x, compiler))
  }
  if (is.name(x)) {
    return(compile_parameter(x, 0L, compiler))
  }
  name <- function_name(x)
  arguments <- as.list(x)[-1L]
  if (name == "[") {
    return(compile_indexed(x, compiler))
  }
  if (name == "%*%") {
    return(compile_product(x, compiler))
  }
  if (name == "ifelse" && length(arguments) == 3L && !has_parameter(arguments[[1L]], compiler)) {
    return(compile_expression(bquote((.(x[[2L]])) * .(x[[3L]]) + (!(.(x[[2L]]))) * .(x[[4L]])), compiler))
  }
  compile_operation(x, name, arguments, compiler)
}

compile_operation <- function(x, name, arguments, compiler) {
  arities <- if (name %in% c("+", "-")) 1:2 else 1L + name %in% binary_functions
  if (!name %in% names(tape_functions) || !length(arguments) %in% arities) {
    refuse_expression(
      compiler,
      x,
      "A parameter can't pass through {.code {deparse1(x)}}.",
      "Use arithmetic, a function such as {.fn exp}, or for a hinge {.code pmax(x - k, 0)}."
    )
  }
  rewrite <- if (name == "+" && length(arguments) == 1L) identity else tape_functions[[name]]
  if (!is.null(rewrite)) {
    return(compile_expression(rewrite(arguments[[1L]]), compiler))
  }
  add_step(
    compiler, "operation", name = name, arguments = vapply(arguments, compile_expression, 0L, compiler)
  )
}

# Base R's T and F are far more often a misspelt column.
is_unknown <- function(name, value, x) {
  is.null(value) || (is.function(value) && !"function" %in% all.names(x)) ||
    (is.logical(value) && name %in% c("T", "F"))
}

data_value <- function(x, compiler) {
  names <- all.vars(if (is_call_to(x, "$")) x[[2L]] else x)
  for (name in names[!names %in% names(compiler$data)]) {
    value <- get0(name, compiler$env)
    if (is_unknown(name, value, x)) {
      suggestion <- suggest_name(name, c(names(compiler$data), compiler$sorted$parameters))
      refuse_expression(
        compiler,
        as.name(name),
        "{.var {name}} is not data, a definition, or a parameter with a prior or a {.arg start}.",
        if (!is.null(suggestion)) "Did you mean {.var {suggestion}}?",
        "unknown_name"
      )
    }
    if (is.numeric(value) && length(value) == 1L && name != "pi") compiler$borrowed[name] <- value
  }
  evaluate_variable(x, compiler$data, compiler$env)
}

add_input <- function(x, compiler) {
  position <- Position(function(input) identical(input, x), compiler$inputs)
  if (is.na(position)) compiler$inputs[[position <- length(compiler$inputs) + 1L]] <- x
  position
}

compile_data <- function(x, compiler) {
  value <- data_value(x, compiler)
  if (is.character(value) || is.factor(value)) {
    check_not_numbers_as_text(value, deparse1(x), categories_allowed = FALSE)
    refuse_expression(
      compiler, x, "{.var {deparse1(x)}} holds categories, not numbers.",
      "Use it as an index, as in {.code a[{deparse1(x)}]}."
    )
  }
  if (length(value) == 0L) refuse_expression(compiler, x, "{.code {deparse1(x)}} has no values.")
  if (NCOL(value) != 1L) refuse_expression(compiler, x, "A matrix can only stand in {.code X %*% b}.")
  if (length(value) != 1L || any(all.vars(x) %in% compiler$spread)) {
    return(add_step(compiler, "data", input = add_input(x, compiler)))
  }
  if (!(is.numeric(value) || is.logical(value)) || !is.finite(value)) {
    refuse_expression(compiler, x, "{.code {deparse1(x)}} is not a finite number.")
  }
  add_step(compiler, "constant", value = as.double(value))
}

# `size` is the least length that this use needs, or 0 for a scalar.
compile_parameter <- function(name, size, compiler, ...) {
  key <- as.character(name)
  known <- compiler$sizes[key]
  if (!is.name(name) || !key %in% compiler$sorted$parameters) {
    refuse_expression(compiler, name, "Only a parameter can be indexed, or multiplied by a matrix.")
  }
  if (!is.na(known) && (known == 0L) != (size == 0L)) {
    refuse_expression(compiler, name, "{.var {key}} is used both as one number and as several.")
  }
  compiler$sizes[key] <- max(known, size, na.rm = TRUE)
  add_step(compiler, "parameter", name = key, ...)
}

# The index of `a[index]`, as a factor or as whole numbers.
read_index <- function(x, compiler) {
  if (length(x) != 3L || !is.name(x[[2L]]) || has_parameter(x[[3L]], compiler)) {
    refuse_expression(compiler, x, "{.code {deparse1(x)}} must be a parameter with one index, which is data.")
  }
  index <- unlabel(data_value(x[[3L]], compiler))
  if (is.character(index)) index <- factor(index)
  whole <- is.numeric(index) &&
    all(index >= 1 & index == round(index) & index <= max_parameters, na.rm = TRUE)
  if (!(whole || is.factor(index)) || all(is.na(index))) {
    refuse_expression(
      compiler,
      x,
      "The index {.var {deparse1(x[[3]])}} must be a factor, text, or whole numbers from 1.",
      "For 0 and 1, or for codes, write {.code factor({deparse1(x[[3]])})}."
    )
  }
  index
}

compile_indexed <- function(x, compiler) {
  index <- read_index(x, compiler)
  whole <- is.numeric(index)
  if (is.numeric(x[[3L]])) {
    return(compile_parameter(x[[2L]], as.integer(index), compiler, element = as.integer(index)))
  }
  levels <- if (whole) as.character(seq_len(max(index, na.rm = TRUE))) else levels(index)
  # A parameter has one set of levels, whichever columns index it.
  parameter <- as.character(x[[2L]])
  known <- compiler$indexes[[parameter]]
  if (!is.null(known) && known$named == whole) {
    refuse_expression(compiler, x, "{.var {parameter}} is indexed both by numbers and by names.")
  }
  input <- add_input(call("as.character", x[[3L]]), compiler)
  levels <- union(known$levels, levels)
  compiler$indexes[[parameter]] <- list(levels = levels, named = !whole, inputs = c(known$inputs, input))
  compile_parameter(x[[2L]], length(levels), compiler, input = input)
}

compile_product <- function(x, compiler) {
  matrix <- if (!has_parameter(x[[2L]], compiler) && is.name(x[[3L]])) data_value(x[[2L]], compiler)
  if (!is.matrix(matrix) || !is.numeric(matrix) || ncol(matrix) == 0L) {
    refuse_expression(compiler, x, "{.code {deparse1(x)}} must be a matrix of data times a parameter.")
  }
  input <- add_input(x[[2L]], compiler)
  operate <- function(name, a, b) add_step(compiler, "operation", name = name, arguments = c(a, b))
  terms <- vapply(seq_len(ncol(matrix)), function(j) {
    column <- add_step(compiler, "data", input = input, column = j)
    operate("*", column, compile_parameter(x[[3L]], ncol(matrix), compiler, element = j))
  }, 0L)
  Reduce(function(a, b) operate("+", a, b), terms)
}
