# The sampler takes group effects in their centred form, and learns for itself how far to non-centre each. So
# effects that are written as standard scores times a scale are sampled as that product, and the scores are
# derived from it.

is_standard_normal <- function(distribution, arguments) {
  identical(distribution, "normal") && all(vapply(arguments, is.numeric, NA)) &&
    identical(as.double(unlist(arguments)), c(0, 1))
}

# Makes a parameter of each `alpha <- compose_noncentered(sigma, L, z)`. Gives functions that read their
# terms, by the names of the scores.
recentre_compositions <- function(compiler) {
  readers <- list()
  for (name in names(compiler$sorted$definitions)) {
    x <- compiler$sorted$definitions[[name]]$value
    scores <- if (is_call_to(x, "compose_noncentered", n = 3L) && is.null(names(x))) deparse1(x[[4L]]) else ""
    items <- Filter(function(item) item$name == scores, compiler$sorted$priors)
    dim <- if (length(items) == 1L) compiler$shapes[[scores]]$dim
    read <- if (length(dim) == 2L && !scores %in% c(names(readers), compiler$held)) items[[1L]]$read
    if (is_standard_normal(read$name, read$arguments) && is.null(read$bounds)) {
      readers[[scores]] <- declare_composition(name, x, dim, compiler)
    }
  }
  readers
}

declare_composition <- function(name, x, dim, compiler) {
  line <- compiler$sorted$definitions[[name]]$line
  check_shape(name, rev(dim), line, compiler)
  compiler$sorted$definitions[[name]] <- NULL
  compiler$sorted$parameters <- c(compiler$sorted$parameters, name)
  columns <- declare_matrix(name, rev(dim), 2L, compiler)
  covariance <- bquote(multiply_lower_tri_self_transpose(diag_pre_multiply(.(x[[2L]]), .(x[[3L]]))))
  force(dim)
  compiler$arrays[[deparse1(x[[4L]])]] <- new_array(dim, function(i, j) {
    effects <- lapply(seq_along(columns), function(k) compiler$arrays[[name]]$at(j, k))
    parts <- conditional_normals(effects, read_multivariate(list(0, covariance), dim[1L], line, compiler))
    pick(i, dim[1L], function(k) parts[[k]]$score)
  })
  function() multivariate_terms(columns, list(0, covariance), as_item(name, line), TRUE, compiler)
}

# Finds each vector of standard scores that `expressions` and the priors only ever multiply by the same
# positive scale, and gives it that scale as its standard deviation.
recentre_scores <- function(expressions, compiler) {
  standard <- which(vapply(compiler$terms, is_score_vector, NA, compiler))
  expressions <- c(expressions, unlist(lapply(compiler$terms, `[[`, "written"), FALSE))
  for (k in standard) {
    term <- compiler$terms[[k]]
    uses <- unlist(lapply(expressions, cofactors, term$names), FALSE)
    shared <- Reduce(shared_factors, uses)
    fold_sign(shared, length(uses), expressions, compiler)
    column <- score_column(term, expressions, compiler)
    scales <- Filter(function(x) is_level_scale(x, column, compiler), shared)
    if (length(scales) > 0L) {
      compiler$uses$scales[[term$names]] <- scales
      compiler$uses$score_columns[[term$names]] <- column
      term$arguments[[length(term$arguments)]] <- join_terms(scales, "*")
      term$hierarchical <- TRUE
    }
    term$scores <- any_parameter(unlist(uses, FALSE), compiler)
    compiler$terms[[k]] <- term
  }
}

is_score_vector <- function(term, compiler) {
  is_symmetric(term) && is_literal(rev(term$arguments)[[1L]], 1) && !is_listed(term$item$index) &&
    !term$names %in% c(compiler$held, names(compiler$level_keys)) &&
    length(parameter_array(as.name(term$names), compiler)$dim) == 1L
}

# Whether a term is normal or Student t about 0.
is_symmetric <- function(term) {
  isTRUE(term$distribution %in% c("normal", "student t")) && is.null(term$bounds) && is.null(term$ordered) &&
    is_literal(rev(term$arguments)[[2L]], 0)
}

is_literal <- function(x, value) {
  is.numeric(x) && identical(as.double(x), value)
}

# A parameter that does nothing but multiply the scores can change sign along with them. If its prior is
# symmetric, the half where it is positive is the same model, with one peak.
fold_sign <- function(factors, count, expressions, compiler) {
  names <- unlist(lapply(expressions, all.names))
  for (x in Filter(is.name, factors)) {
    own <- Filter(function(term) deparse1(x) %in% term$names, compiler$terms)
    free <- length(own) == 1L && is_symmetric(own[[1L]]) && !deparse1(x) %in% compiler$held
    if (free && sum(names == deparse1(x)) == count && length(parameter_array(x, compiler)$dim) == 0L) {
      restrict(x, positives, compiler)
    }
  }
}

# The one column that indexes some scores, if its rows reach them all.
score_column <- function(term, expressions, compiler) {
  uses <- unlist(lapply(expressions, calls_to, "["), FALSE)
  columns <- unique(lapply(Filter(function(x) base_name(x) == term$names, uses), `[[`, 3L))
  index <- if (length(columns) == 1L && identical(columns[[1L]], term$item$index)) {
    as_index(or_null(eval(columns[[1L]], compiler$given, compiler$env)))
  }
  codes <- if (length(index) > 1L && !anyNA(index)) as.integer(index)
  if (length(codes) > 0L && setequal(codes, seq_len(max(codes, nlevels(index))))) columns[[1L]]
}

# A quotient's factors are its numerator's and 1 / denominator.
product_factors <- function(x) {
  x <- without_parentheses(x)
  if (is_call_to(x, "/", n = 2L) && !identical(x[[2L]], 1)) {
    return(c(product_factors(x[[2L]]), call("/", 1, x[[3L]])))
  }
  if (is_call_to(x, "*", n = 2L)) c(product_factors(x[[2L]]), product_factors(x[[3L]])) else list(x)
}

# The name that is, or is indexed in, `x`; or "".
base_name <- function(x) {
  if (is_call_to(x, "[")) x <- x[[2L]]
  if (is.name(x)) as.character(x) else ""
}

# For each use of the vector `name` in `x`, what it is multiplied by.
cofactors <- function(x, name) {
  if (!name %in% all.vars(x)) {
    return(list())
  }
  factors <- product_factors(x)
  own <- vapply(factors, base_name, "") == name
  inner <- lapply(Filter(is.call, factors[!own]), function(x) lapply(as.list(x)[-1L], cofactors, name))
  c(rep(list(factors[!own]), sum(own)), unlist(unlist(inner, FALSE), FALSE))
}

shared_factors <- function(a, b) {
  unique(a[a %in% b])
}

# Whether `x` has one value for all the rows, or in each level of `column`, which its priors keep positive.
is_level_scale <- function(x, column, compiler) {
  groups <- if (!is.null(column)) eval(column, compiler$given, compiler$env)
  is_steady <- function(name) {
    if (has_parameter(as.name(name), compiler)) {
      return(!name %in% compiler$by_row)
    }
    values <- or_null(eval(as.name(name), compiler$given, compiler$env))
    is.atomic(values) && length(groups) > 0L && length(values) == length(groups) &&
      isTRUE(all(values == values[match(groups, groups)]))
  }
  is_whole_vector <- function(leaf) {
    is.name(leaf) && has_parameter(leaf, compiler) && length(parameter_array(leaf, compiler)$dim) > 0L
  }
  has_parameter(x, compiler) && all(vapply(all.vars(x), is_steady, NA)) &&
    !any(vapply(expression_leaves(x), is_whole_vector, NA)) && is_positive(x, compiler)
}

is_positive <- function(x, compiler) {
  x <- without_parentheses(x)
  if (is.numeric(x) || is_call_to(x, "exp")) {
    return(is.call(x) || x > 0)
  }
  if (is_call_to(x, c("sqrt", "+", "*", "/", "^"))) {
    operands <- if (is_call_to(x, "^")) list(x[[2L]]) else as.list(x)[-1L]
    return(all(vapply(operands, is_positive, NA, compiler)))
  }
  name <- base_name(x)
  terms <- Filter(function(term) name %in% term$names, compiler$terms)
  restricted <- Filter(function(limit) identical(limit$x, as.name(name)), compiler$uses$restrictions)
  any(vapply(restricted, function(limit) limit$range[1L] >= 0, NA)) ||
    (length(terms) > 0L && all(vapply(terms, has_positive_support, NA)))
}

has_positive_support <- function(term) {
  support <- if (!is.null(term$distribution)) distributions[[term$distribution]]$support
  lower <- if (!is.null(support)) do.call(support, unname(term$arguments), quote = TRUE)[[1L]]
  !is.null(term$bounds) || (is.numeric(lower) && all(lower >= 0))
}

# `x` in terms of what is sampled, which keeps the name of the scores.
recentred <- function(x, compiler) {
  scales <- compiler$uses$scales
  if (!any(all.vars(x) %in% names(scales))) {
    return(x)
  }
  factors <- lapply(product_factors(x), function(x) {
    if (is.call(x) && !base_name(x) %in% names(scales)) x[-1L] <- lapply(as.list(x)[-1L], recentred, compiler)
    x
  })
  names <- vapply(factors, base_name, "")
  divisors <- list()
  for (scale in unlist(scales[names[names %in% names(scales)]], FALSE)) {
    place <- Position(function(x) identical(x, scale), factors)
    if (is.na(place)) divisors <- c(divisors, scale) else factors[[place]] <- NULL
  }
  join_terms(c(list(join_terms(factors, "*")), divisors), "/")
}
