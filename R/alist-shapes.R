# The sizes of an alist() model's vectors and matrices: those declared, and those that a distribution implies.

# By name, the `dim` of each, its `type` if it has one, and the `column` whose levels it runs over.
read_shapes <- function(compiler) {
  sorted <- compiler$sorted
  shapes <- lapply(Filter(function(x) length(x$dim) > 0L, sorted$declarations), declared_shape, compiler)
  for (item in sorted$priors) shapes[[item$name]] <- with_prior_shape(shapes[[item$name]], item, compiler)
  imply <- function(x, dim, type = NULL) {
    name <- if (is.name(x)) intersect(as.character(x), sorted$parameters)
    if (length(name) == 1L && !name %in% listed_parameters(sorted$priors)) {
      shapes[[name]]$dim <<- shapes[[name]]$dim %||% as.integer(dim)
      if (!is.null(type) && all(shapes[[name]]$type %in% c("vector", "real"))) shapes[[name]]$type <<- type
    }
  }
  for (line in c(sorted$likelihoods, unique(lapply(sorted$priors, `[[`, "line")))) {
    imply_by_line(line, shapes, imply, compiler)
  }
  for (definition in sorted$definitions) {
    for (x in Filter(function(x) length(x) == 4L, calls_to(definition$value, "compose_noncentered"))) {
      for (size in utils::head(shapes[[deparse1(x[[4L]])]]$dim, 1L)) imply_scaling(x, size, imply)
    }
  }
  shapes
}

declared_shape <- function(declaration, compiler) {
  dim <- vapply(declaration$dim, dimension_size, 0L, declaration$line, compiler)
  square <- declaration$type %in% c("corr_matrix", "cholesky_factor_corr")
  column <- if (length(dim) == 1L) declaration$dim[[1L]]
  list(type = declaration$type, dim = if (square) c(dim, dim) else dim, column = column)
}

# A count, or a column that stands for the number of its levels.
dimension_size <- function(x, line, compiler) {
  value <- evaluate_variable(inline_definitions(x, compiler$sorted$definitions), compiler$given, compiler$env)
  index <- as_index(value)
  if (is.null(index)) {
    refuse_line(
      line, "The size {.code {deparse1(x)}} must be a whole number from 1 to {format_count(max_effects)}.",
      "It may also be a column of such numbers, or of categories."
    )
  }
  if (is.factor(index)) nlevels(index) else as.integer(max(index, na.rm = TRUE))
}

# `vector[4]:alpha[g]` is a matrix with a row for each level, and `a[N]` a vector, if N is a count that
# indexes nothing.
with_prior_shape <- function(shape, item, compiler) {
  if (is.null(item$index)) {
    return(shape)
  }
  if (!is.null(shape)) {
    if (!shape$type %in% c("vector", "row_vector")) {
      refuse_line(item$line, "Only a {.code vector} can be repeated for each level of an index.")
    }
    levels <- dimension_size(item$index, item$line, compiler)
    return(list(type = "matrix", dim = c(levels, shape$dim), column = item$index))
  }
  sorted <- compiler$sorted
  counted <- is.name(item$index) && is.list(compiler$given) &&
    length(compiler$given[[as.character(item$index)]]) == 1L && compiler$rows != 1L
  uses <- if (counted) lapply(c(sorted$likelihoods, lapply(sorted$definitions, `[[`, "line")), calls_to, "[")
  if (counted && !list(call("[", as.name(item$name), item$index)) %in% unlist(uses)) {
    list(type = "vector", dim = dimension_size(item$index, item$line, compiler))
  }
}

# Those whose priors are for some of their elements, as in `b[2] ~`.
listed_parameters <- function(priors) {
  unlist(lapply(priors, function(item) if (is_listed(item$index)) item$name))
}

is_listed <- function(index) {
  !is.null(index) && (length(all.vars(index)) == 0L || is_call_to(index, c(":", "c")))
}

imply_by_line <- function(line, shapes, imply, compiler) {
  if (!function_name(line[[3L]]) %in% vector_spellings) {
    return(invisible())
  }
  read <- read_distribution(line)
  arguments <- lapply(read$arguments, inline_definitions, compiler$sorted$definitions)
  if (read$name == "ordered logit") {
    imply(arguments[[2L]], category_count(line, compiler) - 1L, "ordered")
  } else if (read$name == "dirichlet") {
    imply(line[[2L]], length(evaluate_variable(arguments[[1L]], compiler$given, compiler$env)))
  } else if (read$name == "multivariate normal") {
    size <- variate_count(line, shapes)
    for (x in arguments) {
      if (is_call_to(x, "multiply_lower_tri_self_transpose")) x <- x[[2L]]
      imply(x, if (has_lkj_prior(x, compiler)) c(size, size) else size)
      imply_scaling(x, size, imply)
    }
  }
}

imply_scaling <- function(x, size, imply) {
  for (scaling in scalings_in(x)) {
    imply(scaling$matrix, c(size, size))
    imply(scaling$scales, size)
  }
}

has_lkj_prior <- function(x, compiler) {
  item <- Find(function(item) identical(as.name(item$name), x), compiler$sorted$priors)
  !is.null(item) && startsWith(read_distribution(item$line)$name, "lkj")
}

category_count <- function(line, compiler) {
  y <- as_index(evaluate_variable(line[[2L]], compiler$given, compiler$env))
  count <- if (is.factor(y)) nlevels(y) else max(y, 0, na.rm = TRUE)
  if (count < 2L) {
    refuse_line(
      line, "Its response must have two categories or more, numbered from 1.",
      "Or make it a factor, with its levels in order.", "response"
    )
  }
  count
}

variate_count <- function(line, shapes) {
  items <- left_side_items(line)
  size <- if (length(items) > 1L) length(items) else utils::tail(shapes[[left_side_names(line)[1L]]]$dim, 1L)
  if (length(size) == 0L) {
    refuse_line(line, "A multivariate normal of all the rows or levels at once is not supported.", c(
      "Its left side is {.code c(y1, y2)}, {.code c(a, b)[group]} or {.code vector[4]:a[group]}.",
      "For independent rows use {.fn dnorm}. For correlated ones, fit the model with {.fn nlme::gls}."
    ), c("unsupported", "model"))
  }
  size
}
