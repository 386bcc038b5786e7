# Turns the parameters of an alist() model into those that are sampled: numbers, and vectors with bounds.
# Matrices, simplexes, ordered vectors and correlation matrices become `arrays` of expressions in them.
#
# Each of the compiler's `terms` is a factor of the prior. It has the `names` of its sampled parameters, its
# `line`, and one of
#   priors        theirs, if they are fixed by the type
#   distribution  with its `arguments`, for each element that the prior's `item` names, or if `ordered` for each
#                 of the values that the first and the gaps add up to
#   normal        the `means` and `root` of a block of group effects, with a name for each column

declare_parameters <- function(compiler, recentre) {
  sorted <- compiler$sorted
  compiler$shapes <- read_shapes(compiler)
  compiler$vectors <- indexed_names(sorted)
  composed <- if (recentre) recentre_compositions(compiler)
  # A prior's arguments may use any array, so they are read once all the arrays are known.
  readers <- list()
  for (name in setdiff(sorted$parameters, names(composed))) {
    readers <- c(readers, declare_parameter(name, compiler))
  }
  compiler$terms <- unlist(lapply(c(readers, composed), function(read) read()), recursive = FALSE)
}

# The names that some line indexes, or multiplies by a matrix.
indexed_names <- function(sorted) {
  lines <- c(sorted$likelihoods, lapply(c(sorted$definitions, sorted$priors), `[[`, "line"))
  calls <- calls_to(as.call(c(quote(c), unname(lines))), c("[", "%*%"))
  vapply(calls, function(x) base_name(x[[if (is_call_to(x, "[")) 2L else 3L]]), "")
}

# Gives a function that reads its terms, or none.
declare_parameter <- function(name, compiler) {
  items <- Filter(function(item) item$name == name, compiler$sorted$priors)
  shape <- compiler$shapes[[name]]
  read <- if (length(items) > 0L) read_distribution(items[[1L]]$line)
  kind <- parameter_kind(name, shape, read, items)
  if (kind != "plain" && length(items) > 1L) {
    refuse_line(items[[2L]]$line, "{.var {name}} has two priors.", "Keep one of them.")
  }
  item <- if (length(items) > 0L) items[[1L]]
  switch(kind,
    plain = {
      add_sampled(name, name, shape$dim, compiler)
      function() lapply(items, function(item) distribution_term(item, compiler))
    },
    matrix = {
      slices <- declare_matrix(name, shape$dim, which.min(shape$dim - 0:1 / 2), compiler)
      function() lapply(slices, function(slice) distribution_term(as_item(slice, item$line), compiler))
    },
    ordered = declare_ordered(name, shape, item, compiler),
    dirichlet = declare_simplex(name, shape$dim, read, item$line, compiler),
    "multivariate normal" = declare_multivariate(item, shape, read, compiler),
    declare_correlation(name, shape$dim, read, item$line, compiler)
  )
}

types_of_distributions <- c(dirichlet = "simplex", lkj = "corr_matrix", "lkj cholesky" = "cholesky_factor_corr")

parameter_kind <- function(name, shape, read, items) {
  type <- shape$type %||% "real"
  line <- if (length(items) > 0L) items[[1L]]$line else call("start", as.name(name))
  if (type == "int") {
    refuse_line(line, "A parameter must be continuous, and {.var {name}} is declared an {.code int}.")
  }
  needed <- types_of_distributions[read$name %||% ""]
  if (!type %in% c(needed, if (is.na(needed)) setdiff(type, types_of_distributions) else c("real", "vector"))) {
    refuse_line(line, "Its distribution does not suit a {.code {type}}.", "Use {.code simplex[K]:} with
      {.fn dirichlet}, {.code corr_matrix[K]:} with {.fn lkj_corr}, and {.code cholesky_factor_corr[K]:} with
      {.fn lkj_corr_cholesky}.")
  }
  if (!is.na(needed) || identical(read$name, "multivariate normal")) {
    read$name
  } else if (endsWith(type, "ordered")) {
    "ordered"
  } else if (length(shape$dim) == 2L) {
    "matrix"
  } else {
    "plain"
  }
}

as_item <- function(name, line) {
  list(name = name, line = line)
}

# Records a sampled parameter as part of what the user calls `owner`.
add_sampled <- function(name, owner, size, compiler) {
  compiler$owners[name] <- owner
  compiler$uses$declared[[name]] <- size
  if (identical(size, compiler$rows) && name == owner) compiler$by_row <- c(compiler$by_row, name)
  compiler$sorted$parameters <- union(compiler$sorted$parameters, name)
  as.name(name)
}

# The elements of a new sampled vector, such as gap(cutpoints).
sampled_elements <- function(role, owner, size, compiler) {
  name <- add_sampled(sprintf("%s(%s)", role, owner), owner, size, compiler)
  lapply(as.double(seq_len(size)), function(k) call("[", name, k))
}

distribution_term <- function(item, compiler, ...) {
  read <- read_distribution(item$line)
  check_continuous(read, item$line)
  written <- lapply(read$written, expand, compiler)
  list(
    names = item$name, line = item$line, item = item, distribution = read$name, bounds = read$bounds,
    arguments = lapply(read$arguments, expand, compiler), written = written, ranges = read$ranges,
    hierarchical = has_parameter(as.call(c(quote(c), written)), compiler), ...
  )
}

# A matrix is sampled as a vector for each row or column, `along` its first or second dimension: `z[2,]`.
declare_matrix <- function(name, dim, along, compiler) {
  slices <- sprintf(c("%s[%d,]", "%s[,%d]")[along], name, seq_len(dim[along]))
  vectors <- lapply(slices, function(slice) {
    parameter_array(add_sampled(slice, name, dim[-along], compiler), compiler)
  })
  compiler$level_keys[slices] <- name
  compiler$arrays[[name]] <- new_array(dim, function(...) {
    pick(...elt(along), dim[along], function(k) vectors[[k]]$at(...elt(3L - along)))
  })
  slices
}

declare_ordered <- function(name, shape, item, compiler) {
  first <- add_sampled(sprintf("first(%s)", name), name, NULL, compiler)
  gaps <- if (shape$dim > 1L) sampled_elements("gap", name, shape$dim - 1L, compiler)
  values <- running_sums(c(list(first), gaps))
  compiler$arrays[[name]] <- vector_of(values)
  names <- names(which(compiler$owners == name))
  lower <- if (shape$type == "positive_ordered") 0 else -Inf
  function() {
    restrict(first, c(lower, Inf), compiler)
    for (gap in gaps) restrict(gap, positives, compiler)
    if (!is.null(item)) {
      list(replace(distribution_term(item, compiler, ordered = values), "names", list(names)))
    }
  }
}

# The numbers that a Dirichlet or LKJ prior is given.
fixed_argument <- function(read, line, sizes, compiler) {
  x <- inline_definitions(read$arguments[[1L]], compiler$sorted$definitions)
  if (is_call_to(x, "rep_vector")) x[[1L]] <- quote(rep)
  value <- if (!has_parameter(x, compiler)) evaluate_variable(x, prior_data(line, compiler$given), compiler$env)
  if (!is.numeric(value) || !length(value) %in% sizes || !all(is.finite(value) & value > 0)) {
    refuse_line(line, "{.code {deparse1(x)}} must be {max(sizes)} positive number{?s}, and no parameter.")
  }
  as.double(value)
}

check_size_known <- function(name, dim, line, type) {
  if (length(dim) == 0L || dim[1L] < 2L) {
    refuse_line(
      line, "The size of {.var {name}} is unknown, or less than 2.", "Declare it, as in {.code {type}[3]:{name}}."
    )
  }
}

declare_simplex <- function(name, size, read, line, compiler) {
  check_size_known(name, size, line, "simplex")
  fractions <- sampled_elements("fraction", name, size - 1L, compiler)
  compiler$arrays[[name]] <- vector_of(stick_breaking(fractions))
  priors <- fraction_priors(rep_len(fixed_argument(read, line, c(1L, size), compiler), size), deparse1(line[[3L]]))
  function() list(list(names = all.vars(fractions[[1L]]), line = line, priors = priors))
}

declare_correlation <- function(name, dim, read, line, compiler) {
  check_size_known(name, dim, line, types_of_distributions[[read$name]])
  partials <- sampled_elements("partial", name, as.integer(choose(dim[1L], 2L)), compiler)
  root <- correlation_root(partials, dim[1L])
  compiler$arrays[[name]] <- if (read$name == "lkj") {
    from_root(root, unit = TRUE)
  } else {
    c(matrix_of(root), of_correlation = TRUE)
  }
  priors <- partial_correlation_priors(fixed_argument(read, line, 1L, compiler), dim[1L], deparse1(line[[3L]]))
  function() list(list(names = all.vars(partials[[1L]]), line = line, priors = priors))
}

# With an index, it is a block of group effects. Without one, each variable is normal given those before.
declare_multivariate <- function(item, shape, read, compiler) {
  items <- prior_items(item$line)
  names <- vapply(items, `[[`, "", "name")
  indexed <- !is.null(item$index) || length(shape$dim) == 1L + (length(names) == 1L)
  if (length(unique(lapply(items, `[[`, "index"))) > 1L || is_listed(item$index) && length(names) > 1L) {
    refuse_line(item$line, "Its variables must share one index, as in {.code c(a, b)[group]}.")
  }
  if (length(names) > 1L) {
    add_sampled(item$name, item$name, if (indexed) shape$dim, compiler)
    compiler$level_keys[names] <- names[1L]
  } else if (indexed) {
    names <- declare_matrix(item$name, shape$dim, 2L, compiler)
  } else {
    names <- sprintf("%s[%d]", item$name, seq_len(shape$dim))
    compiler$arrays[[item$name]] <- vector_of(lapply(names, add_sampled, item$name, NULL, compiler))
  }
  if (item$name == items[[1L]]$name) {
    function() multivariate_terms(names, read$arguments, item, indexed, compiler)
  }
}

multivariate_terms <- function(names, arguments, item, indexed, compiler) {
  normal <- read_multivariate(arguments, length(names), item$line, compiler)
  written <- c(normal$means, normal$scales)
  term <- list(
    line = item$line, joint = TRUE, written = written,
    ranges = rep(list(reals, positives), lengths(normal[c("means", "scales")])),
    hierarchical = indexed || has_parameter(as.call(c(quote(c), written, normal$root)), compiler)
  )
  if (indexed) {
    return(list(c(term, list(names = names, item = item, normal = normal))))
  }
  Map(function(name, given) {
    c(term, list(
      names = name, item = as_item(name, item$line), distribution = "normal", arguments = given[c("mean", "sd")]
    ))
  }, names, conditional_normals(lapply(names, as.name), normal), USE.NAMES = FALSE)
}
