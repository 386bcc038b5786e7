# Reading and building R expressions. rlang's versions of the first two take many times as long.

# The function that `x` calls, less any namespace, or "".
function_name <- function(x) {
  if (!is.call(x)) {
    return("")
  }
  head <- x[[1L]]
  if (is.call(head) && identical(head[[1L]], quote(`::`))) head <- head[[3L]]
  if (is.name(head)) as.character(head) else ""
}

# `n` is the number of arguments.
is_call_to <- function(x, names, n = NULL) {
  is.call(x) && any(function_name(x) == names) && (is.null(n) || length(x) == n + 1L)
}

# The calls in `x` to any of `names`, outermost first.
calls_to <- function(x, names) {
  if (is.call(x) && any(all.names(x) %in% names)) {
    inner <- unlist(lapply(as.list(x)[-1L], calls_to, names), use.names = FALSE)
    c(if (is_call_to(x, names)) list(x), inner)
  }
}

# The variables that R looks up to evaluate `x`. all.vars() also gives the `y` of d$y, a function's
# arguments, and the T of `na.rm = T`.
free_variables <- function(x) {
  if (!is.call(x) || !any(all.names(x) %in% c("$", "@", "function", "T", "F"))) {
    return(all.vars(x))
  }
  if (is_call_to(x, "function")) {
    return(setdiff(free_variables(x[[3L]]), names(x[[2L]])))
  }
  parts <- if (is_call_to(x, c("$", "@"))) list(x[[2L]]) else as.list(x)[-1L]
  flags <- nzchar(rlang::names2(parts)) & as.character(parts) %in% c("T", "F")
  unique(as.character(unlist(lapply(parts[!flags], free_variables))))
}

without_parentheses <- function(x) {
  while (is_call_to(x, c("(", "I"), n = 1L)) x <- x[[2L]]
  x
}

variable_expressions <- function(terms) {
  as.vector(attr(terms, "variables"), "list")[-1L]
}

# The value of an argument, or if it is a bare name that is not a variable, that name. The variable
# comes first, so that a column `k` does not take over `folds = k`.
value_or_name <- function(quosure) {
  if (!rlang::quo_is_symbol(quosure)) {
    return(rlang::eval_tidy(quosure))
  }
  name <- rlang::as_name(quosure)
  value <- get0(name, rlang::quo_get_env(quosure), ifnotfound = name)
  if (is.function(value)) name else value
}

# a + b + c, from a list of expressions.
join_terms <- function(expressions, operator = "+") {
  Reduce(function(a, b) call(operator, a, b), expressions)
}

# The values that `expressions` look up in `env`, other than `columns` and what base R has.
outside_values <- function(expressions, env, columns) {
  whole <- as.call(c(list(quote(`(`)), expressions))
  symbols <- all.names(whole)
  variables <- all.names(whole, functions = FALSE)
  # A name may be both a column and a function, so the uses of each are counted.
  called <- symbols[is.na(match(make.unique(symbols), make.unique(variables)))]
  names <- c(called, variables[is.na(match(variables, columns))])
  values <- list()
  for (name in names[is.na(match(names, formula_symbols)) & !startsWith(names, "..")]) {
    value <- or_null(get0(name, env, if (name %in% columns) "function" else "any"))
    # A formula that was passed by name is kept whole already, and its own environment is `env`.
    if (!is.null(value) && !inherits(value, "formula") && !identical(value, baseenv()[[name]])) {
      values[[name]] <- value
    }
  }
  values
}

formula_symbols <- c("~", ".", "+", "-", "*", ":", "/", "^", "(")

# An environment of just those `values`, which can be saved or sent to a worker without `env`.
slim_environment <- function(values, env) {
  list2env(values, new.env(FALSE, topenv(env)))
}

# Names, and extractions such as d$y.
is_leaf <- function(x) {
  is.name(x) || is_call_to(x, c("$", "[[", "["))
}

expression_leaves <- function(x) {
  if (is_leaf(x)) {
    list(x)
  } else if (is.call(x)) {
    unique(unlist(lapply(as.list(x)[-1L], expression_leaves)))
  }
}
