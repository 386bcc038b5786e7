# The terms of an alist() model's prior that the core takes as tapes: blocks of group effects, and factors.

is_joint_term <- function(term) {
  isTRUE(term$hierarchical) || isTRUE(term$joint) || !is.null(term$ordered)
}

# A vector is as long as its uses need, so a term is compiled after those that use its parameters. This leaves
# the terms in the opposite order.
compile_terms <- function(start, compiler) {
  terms <- compiler$terms
  uses <- lapply(terms, function(term) {
    all.vars(as.call(c(quote(c), term$arguments, term$normal$means, term$normal$root)))
  })
  order <- dependency_order(lapply(terms, `[[`, "names"), uses)
  for (term in terms[setdiff(seq_along(terms), order)]) {
    refuse_line(
      term$line, "The priors depend on one another in a circle, or one depends on itself.",
      "Let each depend only on parameters that come before it, in some order."
    )
  }
  for (k in rev(order)) {
    size_by_prior(terms[[k]], compiler)
    if (is_joint_term(terms[[k]])) terms[[k]] <- compile_term(terms[[k]], start, compiler)
  }
  compiler$terms <- terms[order]
}

# Where nothing else has given a parameter its size, its declaration or its prior's index does.
size_by_prior <- function(term, compiler) {
  uses <- compiler$uses
  for (name in setdiff(term$names, names(uses$sizes))) {
    index <- inline_definitions(term$item$index, compiler$sorted$definitions)
    if (is.null(index) || !is.null(uses$declared[[name]])) {
      uses$sizes[name] <- uses$declared[[name]] %||% 0L
    } else {
      compile_indexed(call("[", as.name(name), index), level_compiler(compiler, 1L, term$line))
    }
  }
  if (!is.null(term$normal)) {
    for (name in term$names[uses$sizes[term$names] == 0L]) refuse_forgotten_index(name, term$item)
    uses$sizes[term$names] <- max(uses$sizes[term$names])
  }
}

compile_term <- function(term, start, compiler) {
  name <- term$names[1L]
  written <- compiler$uses$indexes[[level_key(name, compiler)]]$written
  # Other columns may pick among the same levels, as in a[giver] + b[receiver].
  shared <- !is.null(term$normal) && list(term$item$index) %in% written
  whole <- !is.null(term$ordered) || name != term$item$name || shared
  size <- compiler$uses$sizes[[name]]
  term$elements <- if (whole) seq_len(max(size, 1L)) else prior_elements(term$item, start, compiler)
  compiler$uses$final[term$names] <- compiler$uses$sizes[term$names]
  column <- if (!is_listed(term$item$index)) level_column(term, compiler)
  term$tape <- tape <- level_compiler(
    compiler, length(term$elements), term$line, column, level_key(name, compiler)
  )
  compile <- function(x) compile_sampled(x, tape)
  term$steps <- if (is.null(term$normal)) {
    list(arguments = unname(vapply(term$arguments, compile, 0L)))
  } else {
    root <- vapply(term$normal$root, function(x) if (identical(x, 0)) NA_integer_ else compile(x), 0L)
    list(means = vapply(term$normal$means, compile, 0L), root = root)
  }
  term$steps$written <- vapply(term$written, compile, 0L)
  for (k in seq_along(term$written)) restrict(term$written[[k]], term$ranges[[k]], compiler)
  term
}

# The column whose levels a term's elements are, if there is one.
level_column <- function(term, compiler) {
  name <- term$names[1L]
  used <- compiler$uses$indexes[[level_key(name, compiler)]]$written
  columns <- c(
    term$item$index, compiler$shapes[[compiler$owners[[name]]]]$column, if (length(used) == 1L) used
  )
  columns <- lapply(columns, inline_definitions, compiler$sorted$definitions)
  Find(function(x) length(or_null(eval(x, compiler$given, compiler$env))) > 1L, columns)
}

# What a parameter has for a prior if its density is in a factor or a block.
conditional_prior <- function(term) {
  support <- if (!is.null(term$distribution)) term_support(term) else reals
  range <- c(max(support[1L], term$bounds[1L]), support[2L])
  new_prior("conditional", NULL, deparse1(term$line[[3L]]), range)
}

term_support <- function(term) {
  if (term$distribution == "uniform" && !is.null(term$tape)) {
    limits <- lapply(term$tape$steps[term$steps$arguments], `[[`, "value")
    if (any(lengths(limits) == 0L) || limits[[1L]] >= limits[[2L]]) {
      refuse_line(
        term$line, "The limits of a uniform prior must be numbers, the lower one first.",
        "For limits that are parameters, write {.code x <- lower + (upper - lower) * u} and
         {.code u ~ dunif(0, 1)}."
      )
    }
    return(unlist(limits))
  }
  distributions[[term$distribution]]$support()
}

# Whether a term is of a whole vector that is normal or Student t, and has no bounds.
is_unbounded_vector <- function(term, priors, compiler) {
  own <- priors[[term$names[1L]]]
  isTRUE(term$distribution %in% c("normal", "student t")) && is.null(term$ordered) &&
    compiler$uses$sizes[[term$names]] > 0L && !is_listed(term$item$index) &&
    all(vapply(own, function(prior) prior$lower == -Inf && prior$upper == Inf, NA))
}

# Which terms are blocks of group effects. In a hierarchy these include standard scores, and vectors with
# fixed priors over the same groups as a block, since a score by group must integrate them out too.
effect_terms <- function(priors, compiler) {
  terms <- compiler$terms
  hierarchical <- flagged(terms, "hierarchical")
  if (!any(hierarchical)) {
    return(hierarchical)
  }
  possible <- vapply(terms, function(term) {
    !is.null(term$normal) || is_unbounded_vector(term, priors, compiler)
  }, NA)
  groupings <- lapply(terms, function(term) {
    name <- term$names[1L]
    c(
      compiler$uses$indexes[[level_key(name, compiler)]]$written, if (name %in% compiler$by_row) list(own_row)
    )
  })
  adaptive <- unlist(groupings[possible & hierarchical], FALSE)
  alongside <- vapply(groupings, function(grouping) any(grouping %in% adaptive), NA)
  possible & (hierarchical | alongside | flagged(terms, "scores"))
}

# The `priors` of a model, from those of each sampled parameter by name, and any more `factors`.
joint_prior <- function(priors, layout, factors, compiler) {
  terms <- compiler$terms
  for (k in which(layout$blocks)) {
    if (is.null(terms[[k]]$tape)) terms[[k]] <- compile_term(terms[[k]], list(), compiler)
    for (name in terms[[k]]$names) {
      priors[[name]] <- rep(list(conditional_prior(terms[[k]])), layout$sizes[[name]])
    }
  }
  parameters <- stats::setNames(unlist(unname(priors[names(layout$sizes)]), FALSE), layout$elements)
  factors <- c(lapply(Filter(is_joint_term, terms[!layout$blocks]), term_factor, parameters, layout), factors)
  effects <- lapply(terms[layout$blocks], term_block, parameters, layout)
  parts <- list(
    factors = factors, effects = effects,
    hierarchical = if (any(flagged(terms, "hierarchical"))) TRUE
  )
  c(list(parameters = parameters), Filter(length, parts))
}

# A prior whose arguments could leave their range would not add up to 1.
bind_term <- function(term, parameters, layout, checked = length(term$tape$steps)) {
  steps <- bind_levels(term$tape, layout)
  limits <- c(
    Map(function(step, range) list(step = step, range = range), term$steps$written, term$ranges),
    unlist(lapply(steps[seq_len(checked)], step_limits, steps), FALSE)
  )
  if (length(reachable_limits(limits, steps, parameters)) > 0L) {
    refuse_line(
      term$line, "Under their own priors, its arguments could be out of range or undefined.",
      "Keep them in range with a link, as in {.code log(sigma) <- }, or with positive priors."
    )
  }
  steps
}

term_block <- function(term, parameters, layout) {
  arguments <- rev(term$steps$arguments)
  list(
    tape = bind_term(term, parameters, layout), rows = length(term$elements),
    first = layout$firsts[[term$names[1L]]],
    means = term$steps$means %||% arguments[2L], root = term$steps$root %||% arguments[1L],
    df = if (length(arguments) == 3L) arguments[3L]
  )
}
