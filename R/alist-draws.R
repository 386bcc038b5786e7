# A data frame of draws has a column for each element, such as `a[1]`. Asked for `a`, it gives them all.

with_vector_parameters <- function(draws, fit) {
  if (is.null(fit$program) || !any(endsWith(names(draws), "]"))) {
    return(draws)
  }
  labels <- list()
  for (step in fit$program$steps) {
    if (step$kind == "parameter" && !is.null(step$input)) {
      labels[[step$name]] <- levels(fit$design$variables[[step$input]])
    }
  }
  attr(draws, "labels") <- labels
  class(draws) <- c("occam_draws_frame", "data.frame")
  draws
}

# A matrix of draws by elements, or NULL if `name` is not a vector parameter.
vector_draws <- function(x, name) {
  if (!rlang::is_string(name) || name %in% names(x)) {
    return(NULL)
  }
  columns <- which(parameter_names(names(x)) == name)
  if (length(columns) == 0L) {
    return(NULL)
  }
  elements <- as.integer(gsub(".*[[]|[]]", "", names(x)[columns]))
  labels <- attr(x, "labels")[[name]][elements]
  values <- do.call(cbind, unname(.subset(x, columns[order(elements)])))
  colnames(values) <- if (length(labels) > 0L && !anyNA(labels)) labels[order(elements)] else sort(elements)
  values
}

#' @export
`$.occam_draws_frame` <- function(x, name) {
  vector_draws(x, name) %||% NextMethod()
}

#' @export
`[[.occam_draws_frame` <- function(x, i, ...) {
  (if (nargs() == 2L) vector_draws(x, i)) %||% NextMethod()
}

#' @export
with.occam_draws_frame <- function(data, expr, ...) {
  vectors <- setdiff(parameter_names(names(data)), names(data))
  eval(substitute(expr), c(data, lapply(rlang::set_names(vectors), vector_draws, x = data)), parent.frame())
}
