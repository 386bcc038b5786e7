# The priors of an alist() model's parameters, and where to start them.

alist_priors <- function(compiler, sizes, firsts, start) {
  names <- unlist(Map(function(name, size) {
    if (size == 0L) name else paste0(name, "[", seq_len(size), "]")
  }, names(sizes), sizes), use.names = FALSE)
  priors <- stats::setNames(vector("list", length(names)), names)
  for (item in compiler$sorted$priors) {
    places <- firsts[[item$name]] - 1L + prior_elements(item, start, compiler)
    if (any(lengths(priors[places]) > 0L)) {
      refuse_line(item$line, "{.var {item$name}} has two priors.", "Keep one of them.")
    }
    data <- prior_data(item$line, compiler$given)
    priors[places] <- line_priors(item$line, length(places), data, compiler$env)
  }
  unset <- lengths(priors) == 0L
  forgotten <- if (any(unset)) names[unset & !parameter_names(names) %in% names(start)]
  if (length(forgotten) > 0L) {
    refuse("model", c(
      "{.var {forgotten}} {?has/have} no prior.",
      i = "Add a line such as {.code {forgotten[1]} ~ dnorm(0, 1)}."
    ))
  }
  priors[unset] <- list(flat_prior())
  priors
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

# The positions of the parameters that an argument names directly, or NULL.
direct_parameters <- function(x, compiler, firsts) {
  x <- inline_definitions(x, compiler$sorted$definitions)
  name <- if (is_call_to(x, "[")) x[[2L]] else x
  if (is.name(name) && as.character(name) %in% names(firsts)) {
    name <- as.character(name)
    literal <- is.call(x) && is.numeric(x[[3L]])
    firsts[[name]] - 1L + if (literal) x[[3L]] else seq_len(max(compiler$sizes[[name]], 1L))
  }
}

bound_by_likelihood <- function(priors, read, model, compiler, firsts) {
  ranges <- read$ranges
  if (read$name == "uniform") {
    y <- model$design$response
    ranges <- list(min = c(-Inf, min(y)), max = c(max(y), Inf))[names(read$written)]
    for (limit in lapply(read$written, inline_definitions, compiler$sorted$definitions)) {
      if (has_parameter(limit, compiler) && length(direct_parameters(limit, compiler, firsts)) != 1L) {
        refuse_line(compiler$line, "The limits of a uniform likelihood must be data or plain parameters.")
      }
    }
  }
  ranges <- c(ranges, unlist(lapply(read$densities, `[[`, "ranges"), recursive = FALSE))
  written <- c(read$written, unlist(lapply(read$densities, `[[`, "written"), recursive = FALSE))
  for (k in seq_along(ranges)) {
    for (j in direct_parameters(written[[k]], compiler, firsts)) {
      priors[[j]] <- restrict_prior(priors[[j]], ranges[[k]], names(priors)[j])
    }
  }
  priors
}

alist_starts <- function(model, start, sizes, read, firsts) {
  priors <- model$priors$parameters
  given <- unlist(lapply(names(sizes), function(name) {
    size <- max(sizes[[name]], 1L)
    if (!length(start[[name]]) %in% c(0L, 1L, size)) {
      refuse("start", "{.arg start} must give {.var {name}} {size} number{?s}.")
    }
    rep_len(start[[name]] %||% NA_real_, size)
  }))
  if (is.null(model$likelihood$tape)) {
    return(linear_starts(model$likelihood, model$priors, given))
  }
  # The response's own spread is a safe first guess at the noise.
  noise <- unlist(lapply(read$written[names(read$written) %in% c("sd", "sigma")], all.vars))
  guesses <- ifelse(
    parameter_names(names(priors)) %in% noise & vapply(priors, `[[`, 0, "lower") >= 0,
    stats::sd(model$design$response),
    NA
  )
  centre <- unlist(Map(central_value, priors, guesses), use.names = FALSE)
  t(apply_start(centre, given, priors))
}
