# Evaluating one variable of a formula, and checking what users put in it.

evaluate_variable <- function(expression, data, env) {
  if (!is.language(expression)) {
    return(expression)
  }
  if (is.name(expression) && is.list(data)) {
    column <- .subset2(data, as.character(expression))
    if (!is.null(column)) {
      return(column)
    }
  }
  value <- tryCatch(eval(expression, data, env), error = identity)
  if (!inherits(value, "error") && !is.function(value)) {
    return(value)
  }
  check_names_known(expression, data, env)
  retried <- tryCatch(evaluate_on_clean_rows(expression, data, env), error = function(error) NULL)
  if (!is.null(retried)) {
    return(retried)
  }
  for (name in intersect(all.vars(expression), names(data))) {
    check_not_numbers_as_text(data[[name]], name, categories_allowed = FALSE)
  }
  refuse("variable", "Can't compute {.code {deparse1(expression)}}.", parent = value)
}

# Functions such as poly() stop at a missing value or a labelled vector, and yet should give what
# they give for clean data.
evaluate_on_clean_rows <- function(expression, data, env) {
  columns <- lapply(as.list(data)[intersect(all.vars(expression), names(data))], unlabel)
  complete <- stats::complete.cases(columns)
  value <- eval(expression, lapply(columns, take_rows, which(complete)), env)
  stopifnot(NROW(value) == sum(complete))
  spread <- take_rows(value, match(seq_along(complete), which(complete)))
  kept <- attributes(value)
  attributes(spread) <- c(attributes(spread), kept[!names(kept) %in% c("dim", "dimnames", "names")])
  spread
}

check_names_known <- function(expression, data, env) {
  for (name in setdiff(all.vars(expression), names(data))) {
    value <- get0(name, env)
    if (is.null(value) || (is.function(value) && is.name(expression))) {
      suggestion <- suggest_name(name, names(data))
      refuse("unknown_name", c(
        "Can't find {.var {name}}.",
        x = "It is not a column of the data, nor a variable where the formula was written.",
        i = if (!is.null(suggestion)) "Did you mean {.var {suggestion}}?",
        i = if (is.null(suggestion) && length(data) > 0L) "The data have {.var {names(data)}}.",
        i = if (is.null(data)) "Pass a data frame as {.arg data}."
      ))
    }
  }
}

# cbind() would turn a factor into its codes.
check_bound_columns <- function(response, data) {
  for (name in if (is_call_to(response, "cbind")) intersect(all.vars(response), names(data))) {
    check_not_numbers_as_text(data[[name]], name, categories_allowed = FALSE)
  }
}

unlabel <- function(x) {
  if (!inherits(x, "haven_labelled")) {
    return(x)
  }
  # SPSS's declared missing values are known only to is.na().
  replace(as.vector(unclass(x)), is.na(x), NA)
}

# Gives numbers, logicals or a factor. A factor made from text is marked as such.
clean_variable <- function(x, name) {
  if (is.object(x)) {
    x <- unlabel(x)
    if (inherits(x, "integer64")) x <- as.double(x)
    if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  }
  if (is.character(x) && NCOL(x) == 1L) {
    return(structure(factor(as.vector(x)), from_text = TRUE))
  }
  if (!(is.double(x) || typeof(x) == "integer" || is.logical(x)) || length(dim(x)) > 2L) {
    refuse("variable", c(
      "{.var {name}} must hold numbers, logicals, text or a factor.",
      x = "It is {.obj_type_friendly {x}}."
    ))
  }
  x
}

is_moderate <- function(size) {
  !is.na(size) & size < 1e100 & (size > 1e-100 | size == 0)
}

# `magnitude` is over all rows, so only a variable that fails there is looked at more closely.
check_finite <- function(x, name, magnitude, frame) {
  if (!is.double(x) || is_moderate(magnitude)) {
    return(invisible())
  }
  values <- take_rows(unclass(x), frame$rows)
  size <- core_magnitudes(list(values), runtime("Reading"))
  if (is.na(size)) {
    infinite <- rowSums(is.infinite(as.matrix(values))) > 0
    refuse("infinite", c(
      "{.var {name}} is infinite in {name_rows(take_rows(frame$ids, frame$rows)[infinite])}.",
      i = "Correct the data, or leave those rows out."
    ))
  }
  if (!is_moderate(size)) refuse_magnitude(name, format(size, digits = 2L))
}

refuse_magnitude <- function(name, size) {
  refuse("magnitude", c(
    "{.var {name}} has values of size {size}, too extreme to square.",
    i = "Change its units."
  ))
}
