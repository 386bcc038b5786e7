# The priors of an alist() model's sampled parameters, their bounds, and their places among the draws.

# By the name of each sampled parameter, a list of its elements' priors.
alist_priors <- function(compiler, start) {
  sizes <- sampled_sizes(compiler)
  priors <- lapply(pmax(sizes, 1L), vector, mode = "list")
  for (term in compiler$terms) {
    for (name in term$names) {
      own <- identical(name, term$item$name)
      elements <- if (own) term$elements %||% prior_elements(term$item, start, compiler)
      elements <- elements %||% seq_along(priors[[name]])
      if (any(lengths(priors[[name]][elements]) > 0L)) {
        refuse_line(term$line, "{.var {name}} has two priors.", "Keep one of them.")
      }
      priors[[name]][elements] <- term_priors(term, name, length(elements), compiler)
    }
  }
  for (name in names(priors)) {
    unset <- lengths(priors[[name]]) == 0L
    if (any(unset) && !compiler$owners[[name]] %in% names(start)) {
      forgotten <- element_names(name, sizes[[name]])[unset]
      refuse("model", c(
        "{.var {forgotten}} {?has/have} no prior.",
        i = "Add a line such as {.code {forgotten[1]} ~ dnorm(0, 1)}."
      ))
    }
    priors[[name]][unset] <- list(flat_prior())
  }
  priors
}

sampled_sizes <- function(compiler) {
  uses <- compiler$uses
  vapply(names(compiler$owners), function(name) uses$declared[[name]] %||% uses$sizes[[name]], 0L)
}

# "a[2]", or "alpha[2,1]" for the vector `alpha[,1]`.
element_names <- function(name, size) {
  if (size == 0L) {
    return(name)
  }
  # The numbers go where the name has no index.
  parts <- if (endsWith(name, "]")) {
    blank <- nchar(sub("(?<=,)[]]$|(?<=[[]),[0-9]+[]]$", "", name, perl = TRUE))
    substring(name, c(1L, blank + 1L), c(blank, nchar(name)))
  } else {
    c(paste0(name, "["), "]")
  }
  paste0(parts[1L], seq_len(size), parts[2L])
}

term_priors <- function(term, name, count, compiler) {
  if (is_joint_term(term)) {
    prior <- conditional_prior(term)
    if (!is.null(term$ordered) && name != term$names[1L]) prior[c("lower", "upper")] <- positives
    return(list(prior))
  }
  if (!is.null(term$priors)) {
    return(term$priors)
  }
  line <- term$line
  line[[3L]] <- inline_definitions(line[[3L]], compiler$sorted$definitions)
  line_priors(line, count, prior_data(line, compiler$given), compiler$env, term$item$read)
}

# In a data frame, a prior's constant is a column of one value.
prior_data <- function(line, data) {
  constants <- if (is.data.frame(data)) names(data)[names(data) %in% all.vars(line[[3L]])]
  if (length(constants) == 0L) {
    return(data)
  }
  data <- as.list(data)
  summarised <- unlist(lapply(calls_to(line[[3L]], c(summary_functions, "length")), all.vars))
  for (name in setdiff(constants, summarised)) {
    if (length(unique(data[[name]])) == 1L) data[[name]] <- data[[name]][1L]
  }
  data
}

# Keeps `x` within `range`, if it is a sampled parameter or some of its elements.
restrict <- function(x, range, compiler) {
  if (is_call_to(x, ".pick")) {
    for (element in as.list(x)[-(1:2)]) restrict(element, range, compiler)
  } else if (any(is.finite(range)) && base_name(x) %in% names(compiler$owners)) {
    compiler$uses$restrictions <- c(compiler$uses$restrictions, list(list(x = x, range = range)))
  }
}

restrict_by_constraints <- function(constraints, compiler) {
  for (name in names(constraints)) {
    parts <- names(which(compiler$owners == name))
    if (!all(parts == name | startsWith(parts, paste0(name, "[")))) {
      refuse("argument", c(
        "{.arg constraints} can't bound {.var {name}}, which its type constrains already.",
        i = "Leave it out. An ordered vector that is positive is a {.code positive_ordered[K]:}."
      ))
    }
    for (part in parts) restrict(as.name(part), constraints[[name]], compiler)
  }
}

restricted_priors <- function(priors, outcomes, design, compiler) {
  for (outcome in outcomes) {
    ranges <- if (outcome$name == "uniform") {
      uniform_ranges(outcome, design$response, compiler)
    } else {
      outcome$ranges
    }
    for (k in seq_along(ranges)) restrict(outcome$expanded[[k]], ranges[[k]], compiler)
  }
  joint <- compiler$terms[flagged(compiler$terms, "joint")]
  for (limit in unique(compiler$uses$restrictions)) {
    name <- base_name(limit$x)
    for (term in Filter(function(term) name %in% term$names, joint)) {
      refuse_line(
        term$line,
        "{.var {name}} must lie between {limit$range[1]} and {limit$range[2]}, and this has no bounds.",
        "Use it through a link, such as {.fn exp}."
      )
    }
    elements <- if (is_element(limit$x)) limit$x[[3L]] else seq_along(priors[[name]])
    labels <- element_names(name, compiler$uses$sizes[[name]])[elements]
    priors[[name]][elements] <- Map(restrict_prior, priors[[name]][elements], list(limit$range), labels)
  }
  priors
}

is_element <- function(x) {
  is_call_to(x, "[") && is.numeric(x[[3L]])
}

uniform_ranges <- function(outcome, y, compiler) {
  for (limit in Filter(function(x) has_parameter(x, compiler), outcome$expanded)) {
    single <- if (is.name(limit)) !deparse1(limit) %in% compiler$by_row else is_element(limit)
    if (!single || any(vapply(compiler$terms, is_joint_term, NA))) {
      refuse_line(outcome$line, "The limits of a uniform likelihood must be data or plain parameters.",
                  "Its model's priors must have fixed arguments, too.")
    }
  }
  list(min = c(-Inf, min(y)), max = c(max(y), Inf))[names(outcome$written)]
}

# The `sizes` and `firsts` of the sampled parameters in their order, the names of all their `elements`, which
# of the terms are `blocks`, and the names of those `effects`. The core wants effects last.
lay_out <- function(priors, compiler) {
  sizes <- sampled_sizes(compiler)
  blocks <- effect_terms(priors, compiler)
  effects <- unlist(lapply(compiler$terms[blocks], `[[`, "names"))
  leading <- sizes[setdiff(names(sizes), effects)]
  check_parameter_count(sum(pmax(leading, 1L)))
  if (sum(sizes[effects]) > max_effects) {
    refuse(
      "too_large",
      "The model has {sum(sizes[effects])} group effects; the limit is {format_count(max_effects)}."
    )
  }
  hierarchical <- any(flagged(compiler$terms, "hierarchical"))
  sizes <- c(leading[order(hierarchical & leading > 0L)], sizes[effects])
  list(
    sizes = sizes, firsts = cumsum(pmax(sizes, 1L)) - pmax(sizes, 1L) + 1L, blocks = blocks,
    effects = effects,
    elements = unlist(Map(element_names, names(sizes), sizes), use.names = FALSE)
  )
}

place_parameters <- function(steps, layout) {
  lapply(steps, function(step) {
    if (step$kind == "parameter") {
      step$first <- layout$firsts[[step$name]] + (step$element %||% 1L) - 1L
      step$size <- layout$sizes[[step$name]]
    }
    step
  })
}
