# A prior is cut to the parameters at which its model is defined. Draws do not depend on how much of it is
# left, but the marginal likelihood does.

# The log of the mass that is left, as a `value` with its Monte Carlo `error`, and perhaps a `note`. `inputs`
# are from posterior_inputs().
log_prior_mass <- function(fit, design, inputs, seed) {
  priors <- with_free_limits(inputs$priors, fit$program, design)
  separate <- sum(vapply(priors$parameters, log_bounded_mass, 0))
  test <- defined_test(inputs$likelihood, fit$program, design, priors$parameters)
  measure <- if (length(c(priors$factors, priors$effects)) > 0L) counted_share else defined_share
  joint <- if (!is.null(test)) measure(priors, test, design, inputs$draws, seed)
  if (is.null(joint) || joint$share == 1) {
    return(list(value = separate, error = 0))
  }
  list(value = separate + log(joint$share), error = joint$error, note = cut_prior_note(joint$share))
}

cut_prior_note <- function(share) {
  if (share < 0.99) {
    paste0(
      "The priors are cut to the ", format_digits(100 * share, 2L),
      "% of their mass at which the model is defined for every row, and renormalised."
    )
  }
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

# From the nearer tail, which keeps its digits. A conditional prior's factor is normalised already.
log_bounded_mass <- function(prior) {
  if (prior$distribution == "conditional" || (prior$lower == -Inf && prior$upper == Inf)) {
    return(0)
  }
  tails <- sort(bound_chances(prior, lower.tail = bound_chances(prior)[1L] < 0.5, log.p = TRUE))
  tails[2L] + log(-expm1(tails[1L] - tails[2L]))
}

# A test is a function of draws and a design, which gives for each draw the first row at which the model is
# undefined, or Inf. It is NULL if the model is always defined.
defined_test <- function(likelihood, program, design, priors) {
  if (!is.null(likelihood$tape)) {
    program_test(program, design, priors)
  } else if (!is.null(likelihood$family)) {
    link_test(likelihood$family)
  }
}

link_test <- function(family) {
  range <- family_row(family)$glm$domains[[family$link]]
  if (!is.null(range)) {
    function(draws, design) {
      likelihood <- formula_likelihood(design, family)
      first_outside(core_predict_draws(likelihood, draws, FALSE, runtime("Reading the prior")), range)
    }
  }
}

program_test <- function(program, design, priors) {
  steps <- bind_steps(program, design)
  limits <- unlist(lapply(needed_steps(steps, program$result), step_limits, steps), recursive = FALSE)
  limits <- reachable_limits(limits, steps, priors)
  if (length(limits) > 0L) {
    function(draws, design) {
      steps <- bind_steps(program, design)
      values <- function(step) if (is.null(step)) 0 else step_values(steps, step, length(design$ids), draws)
      Reduce(pmin, lapply(limits, function(limit) {
        first_outside(values(limit$step) - values(limit$below), limit$range)
      }))
    }
  }
}

# What is not a number has overflowed, or comes of another step that is out of its range.
first_outside <- function(values, range) {
  outside <- rev(which(values < range[1L] | values > range[2L])) - 1L
  replace(rep(Inf, nrow(values)), outside %% nrow(values) + 1L, outside %/% nrow(values) + 1L)
}
