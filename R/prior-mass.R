# A prior is cut to the parameters at which its model is defined. Draws do not depend on how much of it is
# left, but the marginal likelihood does.

# The log of the mass that is left, as a `value` with its Monte Carlo `error`, and perhaps a `note`. `inputs`
# are from posterior_inputs().
log_prior_mass <- function(fit, design, inputs, seed) {
  priors <- with_free_limits(inputs$priors, fit$program, design)
  separate <- sum(vapply(priors$parameters, log_bounded_mass, 0))
  test <- if (is.null(inputs$likelihood$tape)) {
    link_test(inputs$likelihood$family)
  } else {
    program_test(fit$program, design, priors$parameters)
  }
  joint <- if (!is.null(test)) defined_share(priors, test, design, inputs$draws, seed)
  if (is.null(joint) || joint$share == 1) {
    return(list(value = separate, error = 0))
  }
  note <- paste0(
    "The priors are cut to the ", format_digits(100 * joint$share, 2L),
    "% of their mass at which the model is defined for every row, and renormalised."
  )
  list(value = separate + log(joint$share), error = joint$error, note = if (joint$share < 0.99) note)
}

# The data bound the limits of a uniform likelihood. That is the likelihood's doing, and cuts no prior: only
# the other limit does.
with_free_limits <- function(priors, program, design) {
  limits <- if (identical(program$distribution, "uniform")) bind_steps(program, design)[program$arguments]
  for (k in which(vapply(limits, `[[`, "", "kind") == "parameter")) {
    prior <- priors$parameters[[limits[[k]]$first]]
    support <- do.call(distributions[[prior$distribution]]$support, as.list(prior$arguments))
    other <- known_values(limits[[3L - k]])
    prior$lower <- max(support[1L], if (k == 2L) other)
    prior$upper <- min(support[2L], if (k == 1L) other)
    priors$parameters[[limits[[k]]$first]] <- prior
  }
  priors
}

# Of the distribution, below the prior's two bounds; or with `lower.tail = FALSE`, above them.
bound_chances <- function(prior, ...) {
  do.call(distributions[[prior$distribution]]$cdf, c(list(c(prior$lower, prior$upper)), prior$arguments, ...))
}

# From the nearer tail, which keeps its digits.
log_bounded_mass <- function(prior) {
  if (prior$lower == -Inf && prior$upper == Inf) {
    return(0)
  }
  tails <- sort(bound_chances(prior, lower.tail = bound_chances(prior)[1L] < 0.5, log.p = TRUE))
  tails[2L] + log(-expm1(tails[1L] - tails[2L]))
}

# A test is a function of draws and a design, which gives for each draw the first row at which the model is
# undefined, or Inf. It is NULL if the model is always defined.
link_test <- function(family) {
  range <- family_row(family)$glm$domains[[family$link]]
  if (!is.null(range)) {
    function(draws, design) {
      likelihood <- fixed_likelihood(design, family)
      first_outside(core_predict_draws(likelihood, draws, FALSE, runtime("Reading the prior")), range)
    }
  }
}

program_test <- function(program, design, priors) {
  steps <- bind_steps(program, design)
  limits <- unlist(lapply(steps[seq_len(program$result)], step_limits, steps), recursive = FALSE)
  limits <- Filter(function(limit) may_leave(limit$step, limit$range, priors), limits)
  if (length(limits) > 0L) {
    function(draws, design) {
      steps <- bind_steps(program, design)
      Reduce(pmin, lapply(limits, function(limit) {
        tape <- c(steps, list(bind_step(limit$step, design)))
        first_outside(step_values(tape, length(tape), design, draws), limit$range)
      }))
    }
  }
}

# What is not a number has overflowed, or comes of another step that is out of its range.
first_outside <- function(values, range) {
  outside <- rev(which(values < range[1L] | values > range[2L])) - 1L
  replace(rep(Inf, nrow(values)), outside %% nrow(values) + 1L, outside %/% nrow(values) + 1L)
}

operation_domains <- list(
  sqrt = c(0, Inf), log = c(0, Inf), lgamma = c(0, Inf), log1p = c(-1, Inf), "^" = c(0, Inf)
)
operation_ranges <- list(exp = c(0, Inf), plogis = c(0, 1), pnorm = c(0, 1))

# Each `step` that this one needs to lie in some `range`.
step_limits <- function(step, steps) {
  limit <- function(step, range) list(step = step, range = range)
  arguments <- steps[step$arguments]
  if (step$kind == "density" && step$name == "uniform") {
    list(limit(list(kind = "operation", name = "-", arguments = step$arguments[3:2]), c(0, Inf)))
  } else if (step$kind == "density") {
    Map(limit, arguments[-1L], distributions[[step$name]]$domains)
  } else if (step$kind == "operation" && step$name %in% names(operation_domains)) {
    whole_power <- step$name == "^" && all(is_whole(known_values(arguments[[2L]]) %||% 0.5))
    if (!whole_power) list(limit(arguments[[1L]], operation_domains[[step$name]]))
  }
}

may_leave <- function(step, range, priors) {
  bounds <- function(places) unlist(lapply(priors[places], `[`, c("lower", "upper")))
  reached <- switch(step$kind,
    parameter = bounds(step$first - 1L + unique(step$values %||% 1L)),
    operation = operation_ranges[[step$name]] %||% c(-Inf, Inf),
    density = c(-Inf, Inf)
  )
  any(reached < range[1L] | reached > range[2L])
}
