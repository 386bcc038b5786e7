# The priors of an alist() model's parameters, and where to start them.

alist_priors <- function(compiler, sizes, firsts) {
  names <- unlist(Map(function(name, size) {
    if (size == 0L) name else paste0(name, "[", seq_len(size), "]")
  }, names(sizes), sizes), use.names = FALSE)
  priors <- stats::setNames(vector("list", length(names)), names)
  for (item in compiler$sorted$priors) {
    size <- max(sizes[[item$name]], 1L)
    places <- firsts[[item$name]] - 1L + (item$index %||% seq_len(size))
    if (!all(item$index %in% seq_len(size)) || any(lengths(priors[places]) > 0L)) {
      refuse_line(item$line, "{.var {item$name}} has two priors, or no such element.")
    }
    priors[places] <- line_priors(item$line, length(places), compiler$data, compiler$env)
  }
  priors[lengths(priors) == 0L] <- list(flat_prior())
  priors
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
  }
  for (k in seq_along(ranges)) {
    places <- direct_parameters(read$written[[k]], compiler, firsts)
    computed <- has_parameter(inline_definitions(read$written[[k]], compiler$sorted$definitions), compiler)
    if (read$name == "uniform" && computed && length(places) != 1L) {
      refuse_line(compiler$line, "The limits of a uniform likelihood must be data or plain parameters.")
    }
    for (j in places) {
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
    sub("[[].*", "", names(priors)) %in% noise & vapply(priors, `[[`, 0, "lower") >= 0,
    stats::sd(model$design$response),
    NA
  )
  centre <- unlist(Map(central_value, priors, guesses), use.names = FALSE)
  t(apply_start(centre, given, priors))
}
