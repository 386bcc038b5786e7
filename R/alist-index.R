# The elements of a parameter such as a[group]: which rows use each, and which priors name it.

# "a" for "a[2]".
parameter_names <- function(elements) {
  sub("[[][0-9]+[]]$", "", elements)
}

# The index of `a[index]`, as a factor or as whole numbers.
read_index <- function(x, compiler) {
  # The model's frame names any labels that look alike.
  index <- suppressMessages(clean_labels(unlabel(data_value(x[[3L]], compiler)), ""))
  if (is.character(index)) index <- factor(index)
  whole <- is.numeric(index) &&
    all(index >= 1 & index == round(index) & index <= max_parameters, na.rm = TRUE)
  if (!(whole || is.factor(index)) || all(is.na(index))) {
    refuse_expression(
      compiler, x, "The index {.var {deparse1(x[[3]])}} must be a factor, text, or whole numbers from 1.",
      index_hint
    )
  }
  if (length(index) != compiler$rows && !is.numeric(x[[3L]])) {
    refuse_expression(
      compiler, x, "The index of {.code {deparse1(x)}} has no value for each row.",
      "Index by a column, or by a number as in {.code {deparse1(x[[2]])}[1]}."
    )
  }
  index
}

index_hint <- "For 0 and 1, or for codes, write {.code factor({deparse1(x[[3]])})}. For a slope, multiply
               with {.code *}."

compile_indexed <- function(x, compiler) {
  if (length(x) != 3L || !is.name(x[[2L]]) || rlang::is_missing(x[[3L]]) ||
        has_parameter(x[[3L]], compiler)) {
    refuse_expression(compiler, x, "{.code {deparse1(x)}} must be a parameter with one index, which is data.")
  }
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
  compiler$indexes[[parameter]] <- list(
    levels = levels, named = !whole, inputs = c(known$inputs, input),
    written = unique(c(known$written, x[[3L]]))
  )
  compile_parameter(x[[2L]], length(levels), compiler, input = input)
}

# The elements of its parameter that a prior is for. As in quap(), a `start` that is a vector does the work
# of an index.
prior_elements <- function(item, start, compiler) {
  size <- compiler$sizes[[item$name]]
  used <- compiler$indexes[[item$name]]
  index <- inline_definitions(item$index, compiler$sorted$definitions)
  if (!is.null(index) && size == 0L) {
    refuse_line(
      item$line, "The prior gives {.var {item$name}} an index, but the model uses it as one number.",
      "Write {.code {item$name}[{deparse1(item$index)}]} where it is used, or drop the index here."
    )
  }
  if (!is.null(index) && (length(all.vars(index)) == 0L || is_call_to(index, c(":", "c")))) {
    return(listed_elements(item, size, used$levels, compiler))
  }
  if (!is.null(index)) {
    check_same_index(item, index, used$written, compiler)
  } else if (length(used$written) == 1L && length(start[[item$name]]) < 2L) {
    refuse_line(
      item$line, "The prior gives {.var {item$name}} no index, but the model uses
      {.code {indexed(item, used$written)}}.",
      "Write {.code {indexed(item, used$written)} ~ {deparse1(item$line[[3]])}}, or drop the index there."
    )
  }
  seq_len(max(size, 1L))
}

indexed <- function(item, indexes) {
  sprintf("%s[%s]", item$name, vapply(indexes, deparse1, ""))
}

# b[2], b[1:2] or a["low"].
listed_elements <- function(item, size, levels, compiler) {
  listed <- evaluate_variable(item$index, compiler$given, compiler$env)
  elements <- match(listed, if (is.character(listed)) levels else seq_len(size))
  if (length(elements) == 0L || anyNA(elements)) {
    refuse_line(item$line, "{.var {item$name}} has no such element.", "The model uses {size} element{?s}.")
  }
  elements
}

# Columns may share a parameter, as in a[home] - a[away]; its prior then names neither. An index that is
# not data, as in `b[j] ~`, stands for every element.
check_same_index <- function(item, index, used, compiler) {
  same <- vapply(used, function(x) {
    identical(x, index) || (setequal(all.vars(x), all.vars(index)) && !is_call_to(index, comparisons))
  }, NA)
  if (has_column(index, compiler) && !(length(used) > 0L && all(same))) {
    refuse_line(
      item$line,
      "Its index is {.var {deparse1(item$index)}}, but the model uses
       {if (length(used) > 0) enumerate(backtick(indexed(item, used))) else 'single elements'}.",
      c(
        "Use the same index in both places, and a parameter for each index.",
        if (length(used) > 1L) "If those columns share the elements, give the prior no index."
      )
    )
  }
}

most_unused_elements <- 20

# An index with gaps, or a factor with unused levels, leaves elements that no row informs.
unused_elements_note <- function(model, compiler, firsts) {
  names <- names(model$priors$parameters)
  if (all(compiler$sizes == 0L)) {
    return(NULL)
  }
  used <- logical(length(names))
  for (step in model$program$steps[seq_len(model$program$result)]) {
    if (step$kind != "parameter") next
    used[step$first - 1L + (bind_step(step, model$design)$values %||% 1L)] <- TRUE
  }
  for (name in names(Filter(function(index) !index$named, compiler$indexes))) {
    own <- used[firsts[[name]] - 1L + seq_len(compiler$sizes[[name]])]
    if (sum(!own) > max(sum(own), most_unused_elements)) {
      x <- call("[", as.name(name), compiler$indexes[[name]]$written[[1L]])
      refuse_expression(
        compiler, x, "{.code {deparse1(x)}} has {length(own)} elements, and the rows use {sum(own)}.",
        index_hint
      )
    }
  }
  if (!all(used)) {
    unused <- enumerate(backtick(names[!used]))
    announce("unused", "No row informs ", unused, ", for which there is only the prior.")
  }
}

level_notes <- function(compiler) {
  named <- Filter(function(index) index$named, compiler$indexes)
  levels <- vapply(
    named,
    function(index) enumerate(paste0("[", seq_along(index$levels), "] ", index$levels), 12L),
    ""
  )
  sprintf("The elements of `%s` are %s.", names(named), levels)
}
