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
