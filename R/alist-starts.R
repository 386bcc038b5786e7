# Where to start an alist() model's parameters.

alist_starts <- function(model, start, outcomes, layout, compiler) {
  priors <- model$priors$parameters
  given <- given_starts(sampled_starts(start, compiler), layout)
  if (is.null(model$likelihood$tape) && is.null(model$priors$hierarchical)) {
    return(linear_starts(model$likelihood, model$priors, given))
  }
  guesses <- rep(NA_real_, length(priors))
  for (outcome in outcomes) {
    y <- outcome_values(outcome, model$program, model$design)
    # The response's own spread is a safe first guess at the noise.
    noise <- unlist(lapply(outcome$written[names(outcome$written) %in% c("sd", "sigma")], all.vars))
    places <- which(rep(names(layout$sizes), pmax(layout$sizes, 1L)) %in% noise)
    guesses[places[vapply(priors[places], `[[`, 0, "lower") >= 0]] <- stats::sd(y)
    if (outcome$name == "ordered logit") {
      cutpoints <- cutpoint_guesses(outcome$arguments[-1L], y)
      guesses[match(names(cutpoints), names(priors), 0L)] <- cutpoints[names(cutpoints) %in% names(priors)]
    }
  }
  leading <- seq_len(length(priors) - sum(layout$sizes[layout$effects]))
  centre <- double(length(priors))
  centre[leading] <- unlist(Map(central_value, priors[leading], guesses[leading]))
  t(apply_start(centre, given, priors))
}

# By the name of each element that a cutpoint is, or adds to the one before: the logits of the shares below it.
cutpoint_guesses <- function(cutpoints, y) {
  counts <- tabulate(y, length(cutpoints) + 1L) + 0.5
  logits <- stats::qlogis(utils::head(cumsum(counts), -1L) / sum(counts))
  gaps <- vapply(cutpoints, is_call_to, NA, "+", 2L)
  elements <- Map(function(x, gap) if (gap) x[[3L]] else x, cutpoints, gaps)
  names <- gsub("`", "", vapply(elements, deparse1, ""), fixed = TRUE)
  stats::setNames(ifelse(gaps, diff(c(0, logits)), logits), names)
}

# `start`, by the names of the sampled parameters.
sampled_starts <- function(start, compiler) {
  for (name in intersect(names(start), names(compiler$arrays))) {
    parts <- names(which(compiler$owners == name))
    values <- start[[name]]
    if (!isTRUE(endsWith(compiler$shapes[[name]]$type %||% "", "ordered"))) {
      refuse("start", c("{.arg start} can't be given for {.var {name}}.", i = "Give it a prior, and no start."))
    }
    if (length(values) != compiler$arrays[[name]]$dim || is.unsorted(values, strictly = TRUE)) {
      refuse("start", "{.arg start} must give {.var {name}} {compiler$arrays[[name]]$dim} rising number{?s}.")
    }
    start[parts] <- list(values[1L], diff(values))[seq_along(parts)]
  }
  start
}

given_starts <- function(start, layout) {
  unlist(lapply(names(layout$sizes), function(name) {
    size <- max(layout$sizes[[name]], 1L)
    if (!length(start[[name]]) %in% c(0L, 1L, size)) {
      refuse("start", "{.arg start} must give {.var {name}} {size} number{?s}.")
    }
    rep_len(start[[name]] %||% NA_real_, size)
  }))
}
