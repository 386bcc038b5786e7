# The elements of a parameter such as a[group]: which rows use each, and which priors name it.

# "a" for "a[2]".
parameter_names <- function(elements) {
  sub("[[][0-9,]+[]]$", "", elements)
}

# A factor or whole numbers from 1, or NULL if the `values` are neither.
as_index <- function(values) {
  # The model's frame names any labels that look alike.
  index <- suppressMessages(clean_labels(unlabel(values), ""))
  if (is.character(index)) index <- factor(index)
  whole <- is.numeric(index) && all(index >= 1 & index == round(index) & index <= max_effects, na.rm = TRUE)
  if ((whole || is.factor(index)) && !all(is.na(index))) index
}

# The index of `a[index]`.
read_index <- function(x, compiler) {
  index <- as_index(data_value(x[[3L]], compiler))
  if (is.null(index)) {
    refuse_expression(
      compiler, x, "The index {.var {deparse1(x[[3]])}} must be a factor, text, or whole numbers from 1.",
      index_hint
    )
  }
  if (length(index) != compiler$rows && !is.numeric(x[[3L]]) && !compiler$by_level) {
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
    refuse_expression(
      compiler, x, "{.code {deparse1(x)}} must be a parameter with one index, which is data.",
      "For two indexes, declare a matrix with its prior: {.code matrix[3, 2]:a ~ dnorm(0, 1)}."
    )
  }
  index <- read_index(x, compiler)
  whole <- is.numeric(index)
  if (is.numeric(x[[3L]])) {
    return(compile_parameter(x[[2L]], as.integer(index), compiler, element = as.integer(index)))
  }
  parameter <- as.character(x[[2L]])
  declared <- compiler$uses$declared[[parameter]]
  levels <- if (whole) as.character(seq_len(max(index, declared, na.rm = TRUE))) else levels(index)
  # A parameter has one set of levels, whichever columns index it.
  key <- level_key(parameter, compiler)
  known <- compiler$uses$indexes[[key]]
  if (!is.null(known) && known$named == whole) {
    refuse_expression(compiler, x, "{.var {key}} is indexed both by numbers and by names.")
  }
  levels <- union(known$levels, levels)
  compiler$uses$indexes[[key]] <- list(
    levels = levels, named = !whole, written = unique(c(known$written, x[[3L]]))
  )
  compile_parameter(x[[2L]], length(levels), compiler, input = index_input(x[[3L]], compiler))
}

index_input <- function(index, compiler) {
  add_input(call("as.character", index), compiler)
}

# The name under which the levels of the first of some parameters are kept. The columns of a matrix share
# theirs, as do the variables of a multivariate normal.
level_key <- function(names, compiler) {
  keys <- ifelse(names %in% names(compiler$level_keys), compiler$level_keys[names], names)
  c(intersect(keys, names(compiler$uses$indexes)), keys, "")[1L]
}

# .pick(index, first, second, ...) is the sum of each element times an indicator of its rows.
compile_pick <- function(x, compiler) {
  index <- x[[2L]]
  elements <- as.list(x)[-(1:2)]
  source <- if (identical(index, own_row)) {
    check_one_for_each_row(length(elements), x, compiler)
    list(own_row = TRUE)
  } else {
    list(levels = pick_levels(index, length(elements), compiler), input = index_input(index, compiler))
  }
  terms <- lapply(seq_along(elements), function(k) {
    indicator <- do.call(add_step, c(list(compiler, "data", code = k), source))
    add_operation(compiler, "*", indicator, compile_expression(elements[[k]], compiler))
  })
  Reduce(function(a, b) add_operation(compiler, "+", a, b), terms)
}

pick_levels <- function(index, count, compiler) {
  values <- read_index(call("[", quote(v), index), compiler)
  if (if (is.factor(values)) nlevels(values) != count else max(values, na.rm = TRUE) > count) {
    refuse_expression(
      compiler, index, "{.var {deparse1(index)}} picks among {count} element{?s}, and has
      {if (is.factor(values)) paste(nlevels(values), 'levels') else paste('values up to', max(values, na.rm = TRUE))}.",
      "Declare the size that it needs."
    )
  }
  levels(values) %||% as.character(seq_len(count))
}

# The values of a tape's inputs, with each index as a factor of the levels that it picks among. Where it picks
# among more in one place than in another, only the first few can be used.
with_index_levels <- function(variables, compiler) {
  for (k in seq_along(variables)) {
    levels <- lapply(Filter(function(step) identical(step$input, k), compiler$steps), function(step) {
      if (step$kind == "parameter") compiler$uses$indexes[[level_key(step$name, compiler)]]$levels else step$levels
    })
    levels <- unique(Filter(length, levels))
    if (length(levels) == 0L) next
    fewest <- levels[[which.min(lengths(levels))]]
    if (length(unique(lapply(levels, utils::head, length(fewest)))) > 1L) {
      refuse_line(compiler$line, "One column indexes parameters with different levels.")
    }
    variables[[k]] <- factor(variables[[k]], fewest)
  }
  variables
}

# The elements of its parameter that a prior is for. As in quap(), a `start` that is a vector does the work
# of an index.
prior_elements <- function(item, start, compiler) {
  size <- compiler$uses$sizes[[item$name]]
  used <- compiler$uses$indexes[[level_key(item$name, compiler)]]
  index <- inline_definitions(item$index, compiler$sorted$definitions)
  if (!is.null(index) && size == 0L) {
    refuse_line(
      item$line, "The prior gives {.var {item$name}} an index, but the model uses it as one number.",
      "Write {.code {item$name}[{deparse1(item$index)}]} where it is used, or drop the index here."
    )
  }
  if (is_listed(index)) {
    return(listed_elements(item, size, used$levels, compiler))
  }
  if (!is.null(compiler$uses$declared[[item$name]])) {
    return(seq_len(size))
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
unused_elements_note <- function(model, layout, compiler) {
  program <- model$program
  if (all(layout$sizes == 0L) || is.null(program$result)) {
    return(NULL)
  }
  used <- logical(length(layout$elements))
  for (step in needed_steps(program$steps, program$result)) {
    if (step$kind == "parameter") used[step$first - 1L + (bind_step(step, model$design)$values %||% 1L)] <- TRUE
  }
  owners <- rep(names(layout$sizes), pmax(layout$sizes, 1L))
  # Rows inform the parameters of a prior through those that it is of.
  informed <- unlist(lapply(compiler$terms, function(term) lapply(c(term$arguments, term$written), all.vars)))
  used <- used | owners %in% informed | !owners %in% owners[used]
  numbered <- names(Filter(function(index) !index$named, compiler$uses$indexes))
  for (name in setdiff(intersect(numbered, owners), names(compiler$uses$declared))) {
    own <- used[owners == name]
    if (sum(!own) > max(sum(own), most_unused_elements)) {
      x <- call("[", as.name(name), compiler$uses$indexes[[name]]$written[[1L]])
      refuse_expression(
        compiler, x, "{.code {deparse1(x)}} has {length(own)} elements, and the rows use {sum(own)}.",
        index_hint
      )
    }
  }
  if (!all(used)) {
    unused <- enumerate(backtick(layout$elements[!used]))
    announce("unused", "No row informs ", unused, ", for which there is only the prior.")
  }
}

level_notes <- function(compiler) {
  named <- Filter(function(index) index$named, compiler$uses$indexes)
  levels <- vapply(
    named,
    function(index) enumerate(paste0("[", seq_along(index$levels), "] ", index$levels), 12L),
    ""
  )
  sprintf("The elements of `%s` are %s.", names(named), levels)
}
