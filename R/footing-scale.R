# Models of transformed responses, such as log(y), are put on the scale of y by adding
# -2 log |d log(y) / dy| to the deviance of each row.

# The bases' rows are aligned. Gives `jacobians` and a `note`, or NULL if the responses agree.
common_scale <- function(bases, names) {
  if (length(bases) < 2L) {
    return(NULL)
  }
  differs <- !vapply(bases, same_response, NA, first = bases[[1L]])
  if (!any(differs)) {
    return(NULL)
  }
  variable <- shared_variable(bases)
  if (is.null(variable) || bases[[1L]]$measure != "density") {
    refuse_responses(bases, names, which(differs)[1L])
  }
  own <- lapply(bases, variable_values, variable)
  values <- Find(Negate(is.null), c(own[vapply(bases, is_untransformed, NA)], own))
  jacobians <- lapply(seq_along(bases), function(k) {
    slopes <- transform_slopes(bases[[k]], variable, values, names[k])
    if (is.null(slopes)) refuse_responses(bases, names, if (k > 1L) k else which(differs)[1L])
    # A row that has a probability, or that is only conditioned on, has no Jacobian.
    scored <- (bases[[k]]$censoring %||% 0) == 0 & !(bases[[k]]$given %||% FALSE)
    -2 * log(abs(slopes)) * (bases[[k]]$copies %||% 1) * scored
  })
  transformed <- unique(unlist(lapply(bases[!vapply(bases, is_untransformed, NA)], response_label)))
  note <- announce(
    "jacobian", "Scores are on the scale of ", backtick(variable), ": those for ",
    enumerate(backtick(transformed)), " include the Jacobian."
  )
  list(jacobians = jacobians, note = note)
}

response_label <- function(basis) {
  deparse1(basis$origin$expression)
}

is_untransformed <- function(basis) {
  is_leaf(basis$origin$expression)
}

# The variable that every response is a transform of, or NULL. The other variables in a response,
# as in y / exposure, must be known: so the simplest response's all stand in each of the others.
shared_variable <- function(bases) {
  leaves <- lapply(bases, function(basis) {
    scalars <- names(Filter(function(x) length(x) == 1L, basis$origin$inputs))
    setdiff(vapply(expression_leaves(basis$origin$expression), deparse1, ""), scalars)
  })
  shared <- Reduce(intersect, leaves)
  predictors <- unlist(lapply(bases, function(basis) all.vars(basis$formula[[3L]])))
  candidates <- setdiff(shared, predictors)
  if (length(candidates) > 0L && length(shared) == min(lengths(leaves))) candidates[1L]
}

variable_values <- function(basis, variable) {
  if (is_untransformed(basis)) {
    return(basis$response)
  }
  values <- take_rows(basis$origin$inputs[[variable]], basis$origin$rows)
  if (length(values) == length(basis$response) && !anyNA(values)) as.double(values)
}

refuse_responses <- function(bases, names, k) {
  labels <- c(response_label(bases[[1L]]), response_label(bases[[k]]))
  details <- if (labels[1L] == labels[2L]) {
    c(x = "{.var {labels[1]}} has different values in each.", i = "Fit both to the same data frame.")
  } else {
    c(
      x = "One is a model of {.var {labels[1]}} and the other of {.var {labels[2]}}.",
      i = if (bases[[1L]]$measure == "density") {
        "If one is a transform of the other, write that in the formula, as in {.code log(y) ~ x}."
      } else {
        "Give both the same response."
      }
    )
  }
  refuse_pair("response", names[c(1L, k)], "their responses differ", details)
}

# The derivative of a model's response by `variable`, at each of its `values`. NULL if the response
# is not that function of those values.
transform_slopes <- function(basis, variable, values, name) {
  if (is_untransformed(basis)) {
    return(if (same_values(basis$response, values)) rep(1, length(values)))
  }
  origin <- basis$origin
  inputs <- origin$inputs
  if (is.null(variable_values(basis, variable))) {
    inputs[[variable]] <- values
    origin$rows <- NULL
  }
  by_row <- function(inputs) {
    replace(
      lapply(inputs, function(x) if (length(x) > 1L) take_rows(x, origin$rows) else x), variable, list(values)
    )
  }
  inputs <- recover_constant(origin$computed, inputs, by_row, basis$response)
  expression <- or_null(differentiable_form(origin$computed, inputs))
  inputs <- by_row(inputs)
  derivative <- or_null(stats::D(expression, variable))
  if (is.null(expression) || is.null(derivative)) {
    refuse_transform("can't be differentiated", basis, variable, name)
  }
  if (!same_values(or_null(evaluate_inputs(expression, inputs)), basis$response)) {
    return(NULL)
  }
  slopes <- rep_len(evaluate_inputs(derivative, inputs), length(values))
  problem <- paste0("The slope of `", response_label(basis), "` is infinite")
  remedy <- paste0("No density of `", variable, "` follows from it. Shift the response, or use a GLM.")
  check_rows(is.infinite(slopes), problem, remedy, basis, "transform")
  alone <- all(lengths(inputs[names(inputs) != variable]) == 1L)
  if (!is_monotone(slopes, values, basis$response, alone)) {
    refuse_transform("is not monotone over the data", basis, variable, name)
  }
  slopes
}

# A constant in a response, such as a power in a loop, may have changed since the fit. This solves for it
# from one row. The caller checks the result against them all.
recover_constant <- function(expression, inputs, by_row, response) {
  constants <- names(inputs)[lengths(inputs) == 1L]
  leaves <- or_null(differentiable_form(expression, inputs, fold = FALSE))
  rows <- by_row(inputs)
  matches <- function(rows) same_values(response, or_null(evaluate_inputs(leaves, rows)))
  grid <- 10^seq(-6, 9, 0.05)
  grid <- c(-rev(grid), grid)
  row <- which.max(abs(response - stats::median(response)))
  one <- lapply(rows, function(x) x[min(row, length(x))])
  for (name in if (!is.null(leaves) && !matches(rows)) constants) {
    miss <- function(value) {
      or_null(evaluate_inputs(leaves, replace(one, name, value)) - response[row]) %||% NA
    }
    for (k in which(diff(sign(vapply(grid, miss, 0))) != 0)) {
      value <- or_null(suppressWarnings(stats::uniroot(miss, grid[k + 0:1], tol = 1e-300)$root)) %||% NA
      if (matches(replace(rows, name, value))) {
        return(replace(inputs, name, value))
      }
    }
  }
  inputs
}

evaluate_inputs <- function(expression, inputs) {
  as.double(suppressWarnings(eval(expression, inputs, asNamespace("stats"))))
}

# Where the response is a function of the variable `alone`, it must also keep or reverse its order.
is_monotone <- function(slopes, values, response, alone) {
  if (!all(is.finite(slopes)) || !(all(slopes > 0) || all(slopes < 0))) {
    return(FALSE)
  }
  !alone || !is.unsorted(sign(slopes[1L]) * response[order(values)])
}

refuse_transform <- function(problem, basis, variable, name) {
  refuse("transform", c(
    "Can't put {.var {name}} on the scale of {.var {variable}}.",
    x = "Its response {.code {response_label(basis)}} {problem}.",
    i = "Use a smooth, monotone transform, written with functions such as {.fn log} and {.fn sqrt}."
  ))
}

# Rewrites a response for stats::D(): a summary such as sd(y) becomes its value, a leaf becomes a
# name, and functions that D() lacks become ones that it has. Without `fold`, constants keep their names.
differentiable_form <- function(x, inputs, fold = TRUE) {
  if (is_leaf(x)) {
    return(as.name(deparse1(x)))
  }
  if (!is.call(x)) {
    return(x)
  }
  x[-1L] <- lapply(as.list(x)[-1L], differentiable_form, inputs, fold)
  value <- suppressWarnings(eval(x, inputs, asNamespace("stats")))
  if (length(value) == 1L && (fold || is_call_to(x, summary_functions))) {
    return(as.vector(value))
  }
  inner <- x[[2L]]
  x[[1L]] <- as.name(function_name(x))
  switch(function_name(x),
    I = ,
    as.numeric = ,
    as.double = inner,
    scale = bquote(
      (.(inner) - .(attr(value, "scaled:center") %||% 0)) / .(attr(value, "scaled:scale") %||% 1)
    ),
    log = if (length(x) == 3L) bquote(log(.(inner)) / log(.(x[[3L]]))) else x,
    qlogis = bquote(log(.(inner)) - log1p(-.(inner))),
    atanh = bquote((log1p(.(inner)) - log1p(-.(inner))) / 2),
    asinh = bquote(log(.(inner) + sqrt(.(inner)^2 + 1))),
    abs = bquote(sqrt(.(inner)^2)),
    x
  )
}
