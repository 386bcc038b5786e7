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

# a + b + c, from a list of expressions.
join_terms <- function(expressions, operator = "+") {
  Reduce(function(a, b) call(operator, a, b), expressions)
}

# An environment with just the values that `expressions` look up in `env`, other than `columns` and
# what base R has. It can be saved or sent to a worker without the rest of `env`.
slim_environment <- function(expressions, env, columns) {
  slim <- new.env(parent = topenv(env))
  for (name in unique(unlist(lapply(expressions, all.names)))) {
    mode <- if (name %in% columns) "function" else "any"
    # A formula that was passed by name is kept whole already, and its own environment is `env`.
    value <- if (!grepl("^[.][.]", name)) or_null(get0(name, env, mode = mode))
    if (
      !is.null(value) && !inherits(value, "formula") && !identical(value, get0(name, baseenv()))
    ) {
      slim[[name]] <- value
    }
  }
  slim
}
