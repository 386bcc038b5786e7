# The functions of vectors and matrices that a parameter may pass through. Each takes arrays and gives one, or
# calls `misfit()` with what it needs.

apply_array_function <- function(x, compiler) {
  name <- function_name(x)
  x <- if (name == "sum") with_partial_sums(x, compiler) else x
  if (!is_call_to(x, name)) {
    return(as_array(x, compiler))
  }
  if (name == "%*%" && is.name(x[[3L]]) && !as.character(x[[3L]]) %in% names(compiler$arrays)) {
    return(basis_product(x, compiler))
  }
  fun <- array_functions[[name]]
  arrays <- unname(lapply(as.list(x)[-1L], as_array, compiler))
  wanted <- names(formals(fun))
  if (!is.null(names(x)) || !("..." %in% wanted || length(arrays) == length(wanted))) {
    refuse_expression(compiler, x, "{.fn {name}} takes {.arg {wanted}}, without names.")
  }
  tryCatch(do.call(fun, arrays), occam_misfit = function(condition) {
    refuse_expression(
      compiler, x, "{.code {deparse1(x)}} needs {conditionMessage(condition)}.",
      "Declare a parameter's size with its prior, as in {.code vector[4]:b ~ dnorm(0, 1)}."
    )
  })
}

misfit <- function(needed) {
  rlang::abort(needed, "occam_misfit")
}

# The tape sizes the parameter of X %*% b by the matrix.
basis_product <- function(x, compiler) {
  at <- function(i) {
    if (!identical(i, own_row)) x[[2L]] <- bquote(.(x[[2L]])[.(i), , drop = FALSE])
    x
  }
  new_array(utils::head(as_array(x[[2L]], compiler)$dim, 1L), at, by_row = TRUE)
}

# sum(v[1:k]), where each row has its own k, is cumsum(v)[k].
with_partial_sums <- function(x, compiler) {
  range <- if (length(x) == 2L && is_call_to(x[[2L]], "[", n = 2L)) x[[2L]][[3L]] else 0
  if (is_call_to(range, ":") && isTRUE(range[[2L]] == 1) && has_column(range[[3L]], compiler)) {
    call("[", call("cumsum", x[[2L]][[2L]]), range[[3L]])
  } else {
    x
  }
}

# The expressions of a vector's elements. One number stands for all of `size`.
elements_of <- function(array, size = NULL) {
  if (length(array$dim) == 0L) {
    return(rep(list(array$at(own_row)), size %||% 1L))
  }
  if (length(array$dim) != 1L || !isTRUE(array$dim == (size %||% array$dim))) {
    misfit(if (is.null(size)) "vectors of known length" else paste("a vector of", size))
  }
  lapply(as.double(seq_len(array$dim)), array$at)
}

# The same for a matrix, which must have the dimensions `dim`.
cells_of <- function(array, dim = array$dim, at = array$at) {
  if (length(array$dim) != 2L || !all(array$dim == dim)) {
    misfit(if (length(dim) == 2L) paste("a matrix of", dim[1L], "by", dim[2L]) else "a matrix")
  }
  matrix(Map(at, as.double(.row(dim)), as.double(.col(dim))), dim[1L])
}

combined_elements <- function(...) {
  unlist(lapply(list(...), function(x) if (x$by_row) list(x$at(own_row)) else elements_of(x)), FALSE)
}

running_sums <- function(elements) {
  as.list(Reduce(function(a, b) call("+", a, b), elements, accumulate = TRUE))
}

scale_rows <- function(scales, cells) {
  cells[] <- Map(times, elements_of(scales, nrow(cells))[row(cells)], cells)
  cells
}

# L L', which knows its Cholesky factor. As in Stan, only the lower triangle of L is read.
from_root <- function(root, unit = FALSE) {
  if (nrow(root) != ncol(root)) misfit("a square matrix")
  root[upper.tri(root)] <- list(0)
  cells <- root
  cells[] <- Map(function(i, j) {
    if (unit && i == j) 1 else sum_of(Map(times, root[i, ], root[j, ]))
  }, row(root), col(root))
  matrix_of(cells, function(i, j) root[[i, j]])
}

root_of <- function(array, size = array$dim[1L]) {
  if (is.null(array$root)) {
    misfit("a matrix that has an LKJ prior, is positive definite data, or comes of `quad_form_diag()`")
  }
  cells_of(array, c(size, size), array$root)
}

array_functions <- list(
  c = function(...) vector_of(combined_elements(...)),
  append_row = function(first, second) vector_of(c(elements_of(first), elements_of(second))),
  rep_vector = function(value, times) {
    count <- times$at(own_row)
    if (length(c(value$dim, times$dim)) > 0L) misfit("a number and a count")
    new_array(if (is.numeric(count)) as.integer(count) else NA_integer_, function(i) value$at(own_row))
  },
  to_vector = function(x) if (length(x$dim) == 2L) vector_of(c(cells_of(x))) else x,
  sum = function(x) vector_of(list(sum_of(elements_of(x))), scalar = TRUE),
  mean = function(x) vector_of(list(call("/", sum_of(elements_of(x)), max(x$dim, 1))), scalar = TRUE),
  cumsum = function(x) vector_of(running_sums(elements_of(x))),
  softmax = function(...) {
    scores <- combined_elements(...)
    total <- call("log", sum_of(lapply(scores, function(x) call("exp", x))))
    vector_of(lapply(scores, function(x) bquote(exp(.(x) - .(total)))))
  },
  t = function(x) if (length(x$dim) == 2L) new_array(rev(x$dim), function(i, j) x$at(j, i)) else x,
  "%*%" = function(matrix, vector) {
    if (length(matrix$dim) != 2L) misfit("a matrix and a vector")
    elements <- elements_of(vector, matrix$dim[2L])
    at <- function(i) sum_of(Map(function(j, x) times(matrix$at(i, j), x), seq_along(elements), elements))
    new_array(matrix$dim[1L], at, by_row = TRUE)
  },
  diag_pre_multiply = function(scales, matrix) matrix_of(scale_rows(scales, cells_of(matrix))),
  quad_form_diag = function(matrix, scales) from_root(scale_rows(scales, root_of(matrix))),
  multiply_lower_tri_self_transpose = function(root) from_root(cells_of(root)),
  Chol_to_Corr = function(root) from_root(cells_of(root), isTRUE(root$of_correlation)),
  compose_noncentered = function(scales, root, z) {
    if (length(z$dim) != 2L) misfit("a matrix of standard scores")
    root <- scale_rows(scales, cells_of(root, z$dim[c(1L, 1L)]))
    column <- function(i, k) sum_of(lapply(seq_len(k), function(m) times(root[[k, m]], z$at(m, i))))
    new_array(rev(z$dim), function(i, j) pick(j, nrow(root), function(k) column(i, k)))
  }
)
array_functions$cumulative_sum <- array_functions$cumsum
