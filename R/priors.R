# A parameter's prior, as the core reads it, with a `label` for printouts.

new_prior <- function(distribution, arguments, label, support = c(-Inf, Inf)) {
  list(
    distribution = distribution, arguments = as.double(arguments),
    lower = support[1L], upper = support[2L], label = label
  )
}

flat_prior <- function() {
  new_prior("flat", NULL, "flat")
}

# The priors that one line gives to `count` parameters.
line_priors <- function(line, count, data, env) {
  read <- read_distribution(line)
  distribution <- distributions[[read$name]]
  if (is.null(distribution$support)) {
    refuse_line(line, "A parameter must be continuous, and this distribution is of counts.")
  }
  evaluate <- function(expression) {
    value <- evaluate_variable(expression, data, env)
    if (!is.numeric(value) || !length(value) %in% c(1L, count) || !all(is.finite(value))) {
      refuse_line(line, "{.code {deparse1(expression)}} must be a finite number.")
    }
    rep_len(as.double(value), count)
  }
  written <- lapply(read$written, evaluate)
  for (k in seq_along(written)) {
    if (any(written[[k]] <= read$ranges[[k]][1L] | written[[k]] >= read$ranges[[k]][2L])) {
      refuse_line(line, "{.arg {names(written)[k]}} is out of its range.")
    }
  }
  arguments <- vapply(read$arguments, evaluate, double(count))
  dim(arguments) <- c(count, length(read$arguments))
  label <- deparse1(line[[3L]])
  lapply(seq_len(count), function(j) {
    support <- do.call(distribution$support, as.list(arguments[j, ]))
    if (support[1L] >= support[2L]) {
      refuse_line(line, "Its lower limit must be below its upper one.")
    }
    new_prior(read$name, arguments[j, ], label, support)
  })
}

# Truncates a prior to where the likelihood allows its parameter, so dcauchy(0, 1) for a standard
# deviation is a half-Cauchy.
restrict_prior <- function(prior, range, name) {
  prior$lower <- max(prior$lower, range[1L])
  prior$upper <- min(prior$upper, range[2L])
  if (prior$lower >= prior$upper) {
    refuse("model", c(
      "The prior of {.var {name}} allows no value that the likelihood allows.",
      i = "It must lie between {range[1]} and {range[2]}."
    ))
  }
  prior
}

is_inside <- function(values, prior) {
  is.finite(values) & values > prior$lower & values < prior$upper
}

# The guess if the prior allows it, or its median, or some point inside its bounds.
central_value <- function(prior, guess = NULL) {
  if (isTRUE(is_inside(guess, prior))) {
    return(guess)
  }
  quantiles <- if (length(prior$arguments) > 0L) prior_quantiles(prior, c(0.5, 0.75, 0.25))
  # The median of a vague gamma prior is all but 0.
  quantiles <- quantiles[quantiles - prior$lower > 1e-12]
  values <- c(quantiles, (prior$lower + prior$upper) / 2, prior$lower + 1, prior$upper - 1, 0)
  values[is_inside(values, prior)][1L]
}

prior_quantiles <- function(prior, p) {
  do.call(distributions[[prior$distribution]]$quantile, c(list(p), prior$arguments))
}

# `centre`, and points spread around it at several scales. They follow an additive recurrence, so
# they are even and use no random numbers.
scattered_starts <- function(priors, centre) {
  shrinkage <- rep_len(c(1, 0.1, 0.01, NA), 96L)
  points <- vapply(seq_along(priors), function(j) {
    prior <- priors[[j]]
    p <- 0.02 + 0.96 * ((seq_along(shrinkage) * sqrt(2 + (j - 1) * pi)) %% 1)
    nearby <- max(abs(centre[j]), 1) * stats::qnorm(p)
    wide <- if (length(prior$arguments) > 0L) prior_quantiles(prior, p) - centre[j] else 3 * nearby
    values <- centre[j] + ifelse(is.na(shrinkage), nearby, shrinkage * wide)
    ifelse(is_inside(values, prior), values, centre[j])
  }, shrinkage)
  rbind(centre, points, deparse.level = 0L)
}

# `start` as a named list of numbers.
check_start <- function(start) {
  start <- as.list(start)
  valid <- function(x) is.numeric(x) && length(x) > 0L && all(is.finite(x))
  if (length(start) > 0L && !(rlang::is_dictionaryish(start) && all(vapply(start, valid, NA)))) {
    refuse_argument("start", "a named list of finite numbers", start)
  }
  start
}

# Writes the user's values, which are NA where there are none, over `centre`.
apply_start <- function(centre, given, priors) {
  for (j in which(!is.na(given))) {
    if (!is_inside(given[j], priors[[j]])) {
      refuse("start", c(
        "The start of {.var {names(priors)[j]}}, {given[j]}, is impossible.",
        i = "It must lie strictly between {priors[[j]]$lower} and {priors[[j]]$upper}."
      ))
    }
    centre[j] <- given[j]
  }
  centre
}
