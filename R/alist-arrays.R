# Vectors and matrices in an alist() model. A tape has only numbers, one for each row, so an array is its `dim`
# and a function `at`, which gives the expression of an element. An index is a number, an expression of data,
# or `own_row`. A vector is `by_row` if it is data or has an element for each row, and so counts as one
# number in c(a + b * x, 0). A matrix may know its lower Cholesky factor, `root`.

own_row <- NA

new_array <- function(dim, at, by_row = FALSE, root = NULL) {
  list(dim = dim, at = at, by_row = by_row, root = root)
}

# `x` in terms of sampled parameters, data and numbers, with no definitions or arrays left in it. A sampled
# vector that has no index stands for the row's own element.
expand <- function(x, compiler) {
  x <- inline_definitions(x, compiler$sorted$definitions)
  names <- all.names(x)
  indexed <- "[" %in% names && !all(vapply(calls_to(x, "["), function(x) is.name(x[[2L]]) && length(x) == 3L, NA))
  if (!indexed && !any(names %in% c(names(compiler$arrays), names(array_functions)))) {
    return(x)
  }
  array <- as_array(x, compiler)
  if (length(array$dim) == 2L && has_parameter(x, compiler)) {
    refuse_expression(
      compiler, x, "{.code {deparse1(x)}} is a matrix, and stands where a number should.",
      "Give it two indexes, as in {.code alpha[group, 1]}."
    )
  }
  array$at(own_row)
}

read_array <- function(x, compiler) {
  as_array(inline_definitions(x, compiler$sorted$definitions), compiler)
}

as_array <- function(x, compiler) {
  name <- function_name(x)
  if (is_data(x, compiler)) {
    data_array(x, compiler)
  } else if (is.name(x)) {
    compiler$arrays[[as.character(x)]] %||% parameter_array(x, compiler)
  } else if (name == "[") {
    subset_array(x, compiler)
  } else if (name %in% names(array_functions)) {
    apply_array_function(x, compiler)
  } else {
    elementwise_array(x, compiler)
  }
}

# Whether R can compute it. R lacks Stan's functions.
is_data <- function(x, compiler) {
  lacking <- function(name) !exists(name, compiler$env, mode = "function")
  !has_parameter(x, compiler) &&
    !any(vapply(lapply(calls_to(x, names(array_functions)), function_name), lacking, NA))
}

# What can't be computed is left for the checks of variables to name.
data_array <- function(x, compiler) {
  value <- or_null(suppressWarnings(eval(x, compiler$given, compiler$env)))
  if (length(value) < 2L) {
    return(new_array(integer(), function(...) x))
  }
  at <- function(...) {
    indexes <- list(...)
    if (identical(indexes, list(own_row))) {
      x
    } else if (all(vapply(indexes, is.numeric, NA)) && is.numeric(value)) {
      as.double(value[...])
    } else {
      indexes[vapply(indexes, identical, NA, own_row)] <- list(rlang::missing_arg())
      as.call(c(quote(`[`), x, indexes))
    }
  }
  if (NCOL(value) == 1L) {
    return(new_array(length(value), at, by_row = length(all.vars(x)) > 0L))
  }
  root <- if (nrow(value) == ncol(value) && is.matrix(value) && isSymmetric(unname(value))) or_null(chol(value))
  new_array(dim(value), at, root = if (!is.null(root)) function(i, j) as.double(root[j, i]))
}

# The length of a vector is NA until its uses have been compiled, unless it is declared.
parameter_array <- function(x, compiler) {
  name <- as.character(x)
  size <- compiler$uses$declared[[name]] %||% if (name %in% compiler$vectors) unname(compiler$uses$sizes[name])
  if (is.null(size) || isTRUE(size == 0L)) {
    return(new_array(integer(), function(...) x))
  }
  at <- function(i) if (identical(i, own_row)) x else call("[", x, i)
  new_array(size, at, by_row = name %in% compiler$by_row)
}

elementwise_array <- function(x, compiler) {
  parts <- lapply(as.list(x)[-1L], as_array, compiler)
  dims <- unique(Filter(length, lapply(parts, `[[`, "dim")))
  known <- Filter(Negate(anyNA), dims)
  matrices <- sum(vapply(parts, function(part) length(part$dim) == 2L, NA))
  products <- sum(lengths(lapply(parts, `[[`, "dim")) > 0L) > 1L && is_call_to(x, "*")
  if (matrices > 0L && (length(dims) > 1L || products)) {
    refuse_expression(
      compiler, x, "{.code {deparse1(x)}} combines a matrix with another array.",
      "Give the matrix two indexes, or use {.code X %*% b} or {.fn compose_noncentered}."
    )
  }
  at <- function(i, ...) {
    # A row's operands are checked against the rows.
    if (length(known) > 1L && !identical(i, own_row)) {
      refuse_expression(
        compiler, x, "{.code {deparse1(x)}} combines vectors of {unlist(known)} elements.",
        "Give them one length, or index each of them."
      )
    }
    x[-1L] <- lapply(parts, function(part) part$at(i, ...))
    x
  }
  new_array(c(known, dims, list(integer()))[[1L]], at, any(vapply(parts, `[[`, NA, "by_row")))
}

subset_array <- function(x, compiler) {
  whole <- as_array(x[[2L]], compiler)
  written <- as.list(x)[-(1:2)]
  sampled <- is.name(x[[2L]]) && !as.character(x[[2L]]) %in% names(compiler$arrays)
  if (sampled && (length(written) != 1L || rlang::is_missing(written[[1L]]))) {
    return(new_array(integer(), function(...) x))
  }
  if (sampled) whole$at <- function(i) call("[", x[[2L]], i)
  if (!sampled && length(written) != length(whole$dim) || has_parameter(as.call(c(quote(c), written)), compiler)) {
    refuse_expression(
      compiler, x, "{.code {deparse1(x)}} must have {c('no', 'one', 'two')[max(length(whole$dim), sampled) + 1]}
      index{if (length(whole$dim) == 2) 'es, which are' else ', which is'} data."
    )
  }
  indexes <- Map(index_array, written, if (sampled) NA else whole$dim, MoreArgs = list(x, compiler))
  dims <- unlist(lapply(indexes, `[[`, "dim"))
  if (length(dims) > 1L && !all(vapply(indexes, `[[`, NA, "by_row"))) {
    refuse_expression(compiler, x, "{.code {deparse1(x)}} is a matrix.", "Take one row, column or element.")
  }
  at <- function(i, ...) do.call(whole$at, lapply(indexes, function(index) index$at(i)), quote = TRUE)
  by_row <- any(vapply(indexes, `[[`, NA, "by_row")) || identical(dims, compiler$rows)
  new_array(utils::head(dims, 1L), at, by_row)
}

# An index of `x`, along a dimension of some `size`. Numbers are checked here, and columns on the tape.
index_array <- function(index, size, x, compiler) {
  if (rlang::is_missing(index)) {
    return(new_array(size, identity))
  }
  value <- or_null(eval(index, compiler$given, compiler$env))
  listed <- is.numeric(value) && (length(value) == 1L || is_call_to(index, c(":", "c")))
  if (!listed || is.na(size)) {
    array <- data_array(index, compiler)
    return(replace(array, "by_row", array$by_row && !listed))
  }
  if (!all(value %in% seq_len(size))) {
    refuse_expression(compiler, x, "{.code {deparse1(x)}} has no such element.", "Its length is {size}.")
  }
  vector_of(as.list(as.double(value)), scalar = length(value) == 1L)
}

# The vector of some expressions.
vector_of <- function(elements, scalar = FALSE) {
  if (scalar) {
    return(new_array(integer(), function(...) elements[[1L]]))
  }
  new_array(length(elements), function(i) pick(i, length(elements), function(k) elements[[k]]))
}

# The matrix of a matrix of expressions.
matrix_of <- function(cells, root = NULL) {
  at <- function(i, j) pick(i, nrow(cells), function(k) pick(j, ncol(cells), function(m) cells[[k, m]]))
  new_array(dim(cells), at, root = root)
}

# The expression for `element(index)`, of `count` that there are.
pick <- function(index, count, element) {
  if (is.numeric(index)) element(index) else as.call(c(quote(.pick), index, lapply(seq_len(count), element)))
}

# A sum of expressions, less its zeros.
sum_of <- function(terms) {
  join_terms(Filter(function(x) !identical(x, 0), terms)) %||% 0
}
