# Recognises an alist() model that is a GLM, so that it can take the linear model's path.

# The linear likelihood of bound `steps`, or NULL.
linear_likelihood <- function(steps, program, design, count) {
  arguments <- steps[program$arguments]
  mean <- arguments[[if (program$distribution == "binomial") 2L else 1L]]
  links <- switch(program$distribution,
    normal = c(exp = "log"), poisson = c(exp = "log"), binomial = c(plogis = "logit", pnorm = "probit")
  )
  linked <- mean$kind == "operation" && mean$name %in% names(links)
  form <- if (linked || program$distribution == "normal") {
    linear_form(if (linked) steps[[mean$arguments]] else mean, steps)
  }
  observations <- if (length(form$terms) > 0L) {
    linear_observations(program$distribution, arguments, design$response)
  }
  if (is.null(observations)) {
    return(NULL)
  }
  columns <- linear_columns(form$terms, length(design$ids), count, observations$scale)
  if (is.null(columns) || !all(is.finite(form$offset))) {
    return(NULL)
  }
  offset <- if (any(form$offset != 0)) rep_len(form$offset, length(design$ids))
  family <- distributions[[program$distribution]]$glm$family
  list(
    design = c(columns$recipe, observations, list(offset = offset)),
    family = list(family = family, link = if (linked) links[[mean$name]] else "identity"),
    coefficients = columns$places, scale = observations$scale
  )
}

linear_observations <- function(distribution, arguments, y) {
  known <- known_values(arguments[[if (distribution == "binomial") 1L else length(arguments)]])
  if (distribution == "poisson") {
    list(response = y, scale = integer())
  } else if (distribution == "binomial") {
    list(response = y / pmax(known, 1), weights = rep_len(known, length(y)), scale = integer())
  } else if (arguments[[2L]]$kind == "parameter" && is.null(arguments[[2L]]$values)) {
    list(response = y, scale = arguments[[2L]]$first)
  } else if (!is.null(known) && all(known > 0)) {
    list(response = y, weights = rep_len(1 / known^2, length(y)), scale = integer())
  }
}

# A step as an `offset` plus `terms`, each a parameter's step with its `multiplier`; or NULL.
linear_form <- function(step, steps) {
  if (step$kind == "parameter") {
    return(list(offset = 0, terms = list(c(step, list(multiplier = 1)))))
  }
  if (step$kind %in% c("constant", "data")) {
    return(list(offset = known_values(step), terms = list()))
  }
  parts <- if (step$name %in% c("+", "-", "*", "/")) lapply(steps[step$arguments], linear_form, steps)
  if (length(parts) == 0L || any(lengths(parts) == 0L)) {
    return(NULL)
  }
  if (length(parts) == 1L) parts <- c(list(list(offset = 0, terms = list())), parts)
  a <- parts[[1L]]
  b <- parts[[2L]]
  if (step$name %in% c("+", "-")) {
    if (step$name == "-") b <- scale_form(b, -1)
    list(offset = a$offset + b$offset, terms = c(a$terms, b$terms))
  } else if (length(b$terms) == 0L) {
    scale_form(a, if (step$name == "*") b$offset else 1 / b$offset)
  } else if (length(a$terms) == 0L && step$name == "*") {
    scale_form(b, a$offset)
  }
}

scale_form <- function(form, factor) {
  terms <- lapply(form$terms, function(term) {
    replace(term, "multiplier", list(term$multiplier * factor))
  })
  list(offset = form$offset * factor, terms = terms)
}

# The `recipe` of the columns, and the `places` of their parameters. Every parameter but the scale
# must have just one column, or else this is NULL.
linear_columns <- function(terms, rows, count, scale) {
  firsts <- vapply(terms, `[[`, 0L, "first")
  ends <- c(sort(unique(c(firsts, scale))), count + 1L)
  recipe <- list(source_rows = rows, variables = list(), products = list())
  places <- integer()
  for (first in unique(firsts)) {
    own <- terms[firsts == first]
    multiplier <- Reduce(`+`, lapply(own, `[[`, "multiplier"))
    codes <- unique(lapply(own, `[[`, "values"))
    size <- if (is.null(codes[[1L]])) 1L else ends[ends > first][1L] - first
    if (length(codes) > 1L || !all(is.finite(multiplier)) || any(codes[[1L]] > size)) {
      return(NULL)
    }
    parts <- c(if (!identical(multiplier, 1)) list(rep_len(multiplier, rows)), Filter(length, codes))
    codings <- lapply(parts, function(part) if (is.integer(part)) diag(size))
    product <- list(variables = length(recipe$variables) + seq_along(parts), codings = codings)
    recipe$products <- c(recipe$products, list(product))
    recipe$variables <- c(recipe$variables, parts)
    places <- c(places, first - 1L + seq_len(size))
  }
  if (identical(sort(c(places, scale)), seq_len(count))) list(recipe = recipe, places = places)
}
