# Recognises an alist() model that is a GLM, so that it can take the linear model's path.

# The linear likelihood of bound `steps`, or NULL.
linear_likelihood <- function(steps, program, design, priors) {
  links <- switch(program$distribution,
    normal = c(exp = "log"), poisson = c(exp = "log"), binomial = c(plogis = "logit", pnorm = "probit")
  )
  if (is.null(links) || length(program$outcomes) > 1L) {
    return(NULL)
  }
  arguments <- steps[program$arguments]
  mean <- arguments[[if (program$distribution == "binomial") 2L else 1L]]
  linked <- mean$kind == "operation" && mean$name %in% names(links)
  form <- if (linked || program$distribution == "normal") {
    linear_form(if (linked) steps[[mean$arguments]] else mean, steps)
  }
  observations <- if (length(form$terms) > 0L && all(is.finite(form$offset))) {
    linear_observations(program$distribution, arguments, design$response)
  }
  parts <- if (!is.null(observations)) linear_parts(form$terms, length(design$ids), observations$scale, priors)
  if (is.null(parts)) {
    return(NULL)
  }
  offset <- if (any(form$offset != 0)) rep_len(form$offset, length(design$ids))
  family <- distributions[[program$distribution]]$glm$family
  likelihood <- list(
    design = c(parts$recipe, observations, list(offset = offset)),
    family = list(family = family, link = if (linked) links[[mean$name]] else "identity"),
    coefficients = parts$places, scale = observations$scale
  )
  likelihood$effects <- parts$effects
  likelihood
}

# The `recipe` of the columns, the `places` of their parameters, and any group `effects`; or NULL. No parameter
# may have two columns, and unless the model is hierarchical, each but the scale must have one.
linear_parts <- function(terms, rows, scale, priors) {
  firsts <- vapply(priors$effects, `[[`, 0L, "first")
  blocks <- findInterval(vapply(terms, `[[`, 0L, "first"), firsts)
  parts <- linear_columns(terms[blocks == 0L], rows)
  effects <- lapply(setdiff(sort(blocks), 0L), function(k) linear_effects(terms[blocks == k], priors$effects[[k]], rows))
  places <- c(parts$places, scale)
  complete <- isTRUE(priors$hierarchical) || (length(places) == length(priors$parameters) && is.null(priors$factors))
  if (!is.null(parts) && all(lengths(effects) > 0L) && !anyDuplicated(places) && complete) {
    c(parts, if (length(effects) > 0L) list(effects = effects))
  }
}

# NULL unless each row uses just one level of the block.
linear_effects <- function(terms, block, rows) {
  codes <- unique(lapply(terms, `[[`, "values"))
  columns <- matrix(0, rows, length(block$means))
  for (term in terms) {
    j <- (term$first - block$first) %/% block$rows + 1L
    columns[, j] <- columns[, j] + term$multiplier
  }
  if (length(codes) == 1L && !is.null(codes[[1L]]) && all(is.finite(columns))) {
    list(codes = codes[[1L]], columns = columns, first = block$first, levels = block$rows)
  }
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

linear_columns <- function(terms, rows) {
  firsts <- vapply(terms, `[[`, 0L, "first")
  recipe <- list(source_rows = rows, variables = list(), products = list())
  places <- integer()
  for (first in unique(firsts)) {
    own <- terms[firsts == first]
    multiplier <- Reduce(`+`, lapply(own, `[[`, "multiplier"))
    codes <- unique(lapply(own, `[[`, "values"))
    size <- if (is.null(codes[[1L]])) 1L else own[[1L]]$size %||% max(codes[[1L]])
    if (length(codes) > 1L || !all(is.finite(multiplier))) {
      return(NULL)
    }
    parts <- c(if (!identical(multiplier, 1)) list(rep_len(multiplier, rows)), Filter(length, codes))
    codings <- lapply(parts, function(part) if (is.integer(part)) diag(size))
    product <- list(variables = length(recipe$variables) + seq_along(parts), codings = codings)
    recipe$products <- c(recipe$products, list(product))
    recipe$variables <- c(recipe$variables, parts)
    places <- c(places, first - 1L + seq_len(size))
  }
  list(recipe = recipe, places = places)
}
