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

# The `steps` so far; the expressions of the `inputs`; the `sizes` of the parameters used, which are 0
# for a scalar; and the `densities` met in definitions. A single number in the `given` data is `spread`
# over the rows, so that new data can replace it.
new_compiler <- function(sorted, data, env) {
  given <- data
  rows <- NROW(or_null(suppressWarnings(eval(sorted$likelihood[[2L]], data, env))))
  single <- if (is.list(data)) names(data)[lengths(data) == 1L]
  if (length(single) > 0L) data[single] <- lapply(data[single], rep, max(rows, 1L))
  rlang::env(
    steps = list(), inputs = list(), sizes = integer(), indexes = list(), densities = list(),
    sorted = sorted, given = given, data = data, spread = single, rows = rows,
    env = env, line = sorted$likelihood
  )
}

add_step <- function(compiler, kind, ...) {
  step <- list(kind = kind, ...)
  compiler$steps[[length(compiler$steps) + 1L]] <- step
  length(compiler$steps)
}

# The line in which `x` was written.
find_line <- function(x, compiler) {
  holds <- function(line) {
    if (is.name(x)) {
      as.character(x) %in% all.vars(line[[3L]])
    } else {
      grepl(deparse1(x), deparse1(line), fixed = TRUE)
    }
  }
  Find(holds, lapply(compiler$sorted$definitions, `[[`, "line")) %||% compiler$line
}

refuse_expression <- function(compiler, x, reason, hint = NULL, cause = "model") {
  refuse_line(find_line(x, compiler), reason, hint, cause, parent.frame())
}

has_parameter <- function(x, compiler) {
  parameters <- compiler$sorted$parameters
  any(all.vars(x) %in% parameters) && any(free_variables(x) %in% parameters)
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
  if (name %in% names(distribution_spellings)) {
    return(compile_density(x, compiler))
  }
  branches <- if (name == "ifelse") or_null(match.call(ifelse, x))
  if (length(branches) == 4L && !has_parameter(branches$test, compiler)) {
    sum <- bquote(as.logical(.(branches$test)) * .(branches$yes) + (!(.(branches$test))) * .(branches$no))
    return(compile_expression(sum, compiler))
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

# A density as R's function gives it, which is 0 outside its support.
compile_density <- function(x, compiler) {
  read <- read_density(x, find_line(x, compiler))
  compiler$densities <- c(compiler$densities, list(read))
  compile <- function(x) compile_expression(x, compiler)
  operate <- function(name, ...) add_step(compiler, "operation", name = name, arguments = c(...))
  at <- support_margin(read, x, compiler)
  arguments <- vapply(c(list(at$value), read$arguments), compile, 0L)
  result <- add_step(compiler, "density", name = read$name, arguments = arguments)
  if (!is.null(at$margin)) result <- operate("on_support", result, compile(at$margin))
  if (read$log) result else operate("exp", result)
}

# Expressions for the `value` at which to take a density, and the `margin` by which it is in the support.
support_margin <- function(read, x, compiler) {
  value <- read$value
  distribution <- distributions[[read$name]]
  if (distribution$measure == "density") {
    limits <- as.list(do.call(distribution$support, read$arguments, quote = TRUE))
    margins <- list(call("-", value, limits[[1L]]), call("-", limits[[2L]], value))
    finite <- !vapply(limits, function(limit) is.numeric(limit) && is.infinite(limit), NA)
    return(list(value = value, margin = join_terms(margins[finite], "pmin")))
  }
  trials <- if (read$name == "binomial") read$arguments[[1L]]
  if (has_parameter(call("c", value, trials), compiler) ||
        !all(is_whole(data_value(trials %||% 1, compiler)), na.rm = TRUE)) {
    refuse_expression(compiler, x, "The counts in {.code {deparse1(x)}} must be data, and whole.")
  }
  possible <- bquote(.(value) == round(.(value)) & .(value) >= 0 & .(value) <= .(trials %||% Inf))
  list(value = call("*", value, possible), margin = call("-", possible, 0.5))
}

data_value <- function(x, compiler) {
  evaluate_variable(x, compiler$data, compiler$env)
}

add_input <- function(x, compiler) {
  position <- Position(function(input) identical(input, x), compiler$inputs)
  if (is.na(position)) compiler$inputs[[position <- length(compiler$inputs) + 1L]] <- x
  position
}

compile_data <- function(x, compiler) {
  value <- data_value(x, compiler)
  check_not_categories(value, x, compiler)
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

check_not_categories <- function(value, x, compiler) {
  if (is.character(value) || is.factor(value)) {
    check_not_numbers_as_text(value, deparse1(x), categories_allowed = FALSE)
    refuse_expression(
      compiler, x, "{.var {deparse1(x)}} holds categories, not numbers.",
      "Use it as an index, as in {.code a[{deparse1(x)}]}."
    )
  }
}

# `size` is the least length that this use needs, or 0 for a scalar.
compile_parameter <- function(name, size, compiler, ...) {
  key <- as.character(name)
  known <- compiler$sizes[key]
  if (!is.name(name) || !key %in% compiler$sorted$parameters) {
    refuse_expression(compiler, name, "Only a parameter can be indexed, or multiplied by a matrix.")
  }
  if (!is.na(known) && (known == 0L) != (size == 0L)) {
    refuse_expression(
      compiler, name, "{.var {key}} is used both as one number and as several.",
      "Give it its index everywhere, or use two names."
    )
  }
  compiler$sizes[key] <- max(known, size, na.rm = TRUE)
  add_step(compiler, "parameter", name = key, ...)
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
