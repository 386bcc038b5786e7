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
  check_continuous(read, line)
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
    new_prior(read$name, arguments[j, ], label, c(max(support[1L], read$bounds[1L]), support[2L]))
  })
}

# Truncates a prior to where the likelihood allows its parameter, so dcauchy(0, 1) for a standard
# deviation is a half-Cauchy.
restrict_prior <- function(prior, range, name) {
  prior$lower <- max(prior$lower, range[1L])
  prior$upper <- min(prior$upper, range[2L])
  if (prior$lower >= prior$upper) {
    refuse("model", c(
      "The prior of {.var {name}} allows no value that the model allows.",
      i = "It must lie between {range[1]} and {range[2]}."
    ))
  }
  prior
}

# Each prior applies to its row of this times the parameters. Its determinant is 1.
prior_combinations <- function(priors) {
  combinations <- diag(length(priors$parameters))
  combinations[priors$combined, ] <- priors$combinations %||% 0
  combinations
}

# The parameters, from rows of what their priors apply to.
uncombine <- function(priors, values) {
  if (is.null(priors$combined)) values else t(solve(prior_combinations(priors), t(values), tol = 0))
}
