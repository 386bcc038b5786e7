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

# All of a model's tapes share their `uses` of the sampled parameters: their `sizes`, which are 0 for a
# scalar; those that are `declared`, or `final` since their priors are compiled; their `indexes`; their
# `restrictions`; and the `scales` and `score_columns` of standard scores. declare_parameters() adds the rest.
new_compiler <- function(sorted, data, env) {
  line <- c(sorted$likelihoods, lapply(sorted$priors, `[[`, "line"), list(NULL))[[1L]]
  uses <- list(
    sizes = integer(), declared = list(), final = list(), indexes = list(), restrictions = list(),
    scales = list(), score_columns = list()
  )
  compiler <- list2env(list(
    uses = list2env(uses), sorted = sorted, given = data, env = env, line = line, arrays = list(),
    owners = character(), level_keys = character()
  ))
  with_rows(compiler, if (length(sorted$likelihoods) > 0L) response_rows(line, data, env) else 0L)
}

# Starts a tape: its `steps`, and the expressions of their `inputs`. Unless its rows are levels, a single
# number in the `given` data is `spread` over them, so that new data can replace it.
with_rows <- function(compiler, rows, by_level = FALSE) {
  data <- compiler$given
  single <- if (is.list(data) && !by_level) names(data)[lengths(data) == 1L]
  if (length(single) > 0L) data[single] <- lapply(data[single], rep, max(rows, 1L))
  tape <- list(
    steps = list(), inputs = list(), compiled = new.env(), data = data, spread = single, rows = rows
  )
  list2env(c(tape, by_level = by_level), compiler)
}

add_step <- function(compiler, kind, ...) {
  step <- list(kind = kind, ...)
  compiler$steps[[length(compiler$steps) + 1L]] <- step
  length(compiler$steps)
}

add_operation <- function(compiler, name, ...) {
  arguments <- c(...)
  add_step(compiler, "operation", name = name, arguments = unname(arguments))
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

any_parameter <- function(expressions, compiler) {
  any(vapply(expressions, has_parameter, NA, compiler))
}

# These two take what expand() gives, and return the position of the step that holds the result.
compile_sampled <- function(x, compiler) {
  compile_expression(recentred(x, compiler), compiler)
}

compile_expression <- function(x, compiler) {
  key <- rlang::hash(x)
  compiler$compiled[[key]] <- compiler$compiled[[key]] %||% compile_new(x, compiler)
}

compile_new <- function(x, compiler) {
  if (!has_parameter(x, compiler) && !".pick" %in% all.names(x)) {
    return(compile_data(x, compiler))
  }
  if (is.name(x)) {
    return(compile_name(x, compiler))
  }
  name <- function_name(x)
  arguments <- as.list(x)[-1L]
  if (name == ".pick") {
    return(compile_pick(x, compiler))
  }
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
  add_operation(compiler, name, vapply(arguments, compile_expression, 0L, compiler))
}

# A density as R's function gives it, which is 0 outside its support.
compile_density <- function(x, compiler) {
  read <- read_density(x, find_line(x, compiler))
  for (k in seq_along(read$written)) restrict(read$written[[k]], read$ranges[[k]], compiler)
  compile <- function(x) compile_expression(x, compiler)
  at <- support_margin(read, x, compiler)
  arguments <- vapply(c(list(at$value), read$arguments), compile, 0L)
  result <- add_step(compiler, "density", name = read$name, arguments = arguments)
  if (!is.null(at$margin)) result <- add_operation(compiler, "on_support", result, compile(at$margin))
  if (read$log) result else add_operation(compiler, "exp", result)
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
  trials <- if (!is.null(distribution$trials)) read$arguments[[distribution$trials]]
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

# Without an index, a vector whose length is declared has an element for each row. In a prior, any vector has.
compile_name <- function(x, compiler) {
  size <- if (compiler$by_level) {
    parameter_array(x, compiler)$dim
  } else {
    compiler$uses$declared[[as.character(x)]]
  }
  if (length(size) == 0L) {
    return(compile_parameter(x, 0L, compiler))
  }
  if (!is.na(size)) check_one_for_each_row(size, x, compiler)
  compile_parameter(x, compiler$rows, compiler, own_row = TRUE)
}

check_one_for_each_row <- function(size, x, compiler) {
  if (size != compiler$rows) {
    refuse_expression(
      compiler, x, "{if (is.name(x)) backtick(x) else 'A vector'} has {size} element{?s} and no index, where
      there {cli::qty(compiler$rows)}{?is/are} {compiler$rows} row{?s}.",
      "Give it an index, as in {.code a[group]}, or an element for each.", "length"
    )
  }
}

# `size` is the least length that this use needs, or 0 for a scalar.
compile_parameter <- function(name, size, compiler, ...) {
  key <- as.character(name)
  uses <- compiler$uses
  known <- uses$sizes[key]
  if (!is.name(name) || !key %in% compiler$sorted$parameters) {
    refuse_expression(compiler, name, "Only a parameter can be indexed, or multiplied by a matrix.")
  }
  if (!is.na(known) && (known == 0L) != (size == 0L)) {
    refuse_expression(
      compiler, name, "{.var {key}} is used both as one number and as several.",
      "Give it its index everywhere, or use two names."
    )
  }
  fixed <- uses$declared[[key]] %||% uses$final[[key]]
  if (size > (fixed %||% Inf)) {
    refuse_expression(
      compiler, name, "{.var {key}} has {fixed} element{?s}, and is used as if it had {size}.",
      "Declare the size that its indexes need, as in {.code vector[{size}]:}."
    )
  }
  uses$sizes[key] <- max(known, size, fixed, na.rm = TRUE)
  add_step(compiler, "parameter", name = key, ...)
}

compile_product <- function(x, compiler) {
  matrix <- if (!has_parameter(x[[2L]], compiler) && is.name(x[[3L]])) data_value(x[[2L]], compiler)
  if (!is.matrix(matrix) || !is.numeric(matrix) || ncol(matrix) == 0L) {
    refuse_expression(compiler, x, "{.code {deparse1(x)}} must be a matrix of data times a parameter.")
  }
  input <- add_input(x[[2L]], compiler)
  terms <- vapply(seq_len(ncol(matrix)), function(j) {
    column <- add_step(compiler, "data", input = input, column = j)
    add_operation(compiler, "*", column, compile_parameter(x[[3L]], ncol(matrix), compiler, element = j))
  }, 0L)
  Reduce(function(a, b) add_operation(compiler, "+", a, b), terms)
}
