# The marginal likelihood of a fit from fit_bayes().

# With fewer, the diagnostics of the draws and the error of a bridge are themselves in doubt.
least_bridge_draws <- 2000L

# Gives what model_evidence() does. `design` holds the rows that count.
bayes_evidence <- function(fit, design) {
  check_proper(fit)
  # A peak on a cliff may round to its far side, where no search can start.
  inputs <- posterior_inputs(fit, design, rbind(fit$peaks, fit$draws[1L, ]))
  mass <- log_prior_mass(fit, design, inputs, own_seed(fit, "prior"))
  # Format 1 was sampled before the search for every peak.
  usable <- fit$format > 1L && fit$sampler %in% c("proposals", "nuts") &&
    nrow(fit$draws) >= least_bridge_draws
  found <- core_evidence(
    inputs$likelihood, inputs$priors, inputs$starts, if (usable) fit, inputs$draws, own_seed(fit, "bridge"),
    runtime("Integrating")
  )
  if (!is.finite(found$log_evidence + found$error)) {
    decline(
      "The posterior is too irregular for its draws to measure the evidence.",
      "Fit it with more `draws`, tighter priors or fewer parameters."
    )
  }
  # Where the search finds this many peaks that matter, it misses others.
  reliable <- found$reliable && sum(fit$peak_shares > 1e-3) <= 50L
  unreliable <- if (!reliable) {
    caution(
      "convergence", "The evidence may be wrong, since the draws have not converged, miss some peaks or ",
      "crowd against a bound. Use tighter priors, or parameters that the data can tell apart."
    )
  }
  list(
    log_evidence = found$log_evidence - mass$value, method = found$method,
    error = if (reliable) sqrt(found$error^2 + mass$error^2) else NA_real_,
    notes = c(unreliable, default_evidence_note(reported_terms(fit)), mass$note)
  )
}

# A seed that a fit's draws fix, for some `use`.
own_seed <- function(fit, use) {
  digits <- rlang::hash(list(use, as.double(fit$draws[1:2, ])))
  strtoi(substring(digits, c(1L, 8L), c(7L, 14L)), 16L) / 16^7
}

is_flat <- function(prior) {
  length(prior$arguments) == 0L && prior$distribution != "conditional"
}

check_proper <- function(fit) {
  priors <- fit$priors$parameters
  improper <- plain_names(names(priors))[vapply(priors, is_flat, NA)]
  if (length(improper) > 0L) {
    refuse_as_declined(c("improper", "unsupported"), c(
      "The evidence needs proper priors, and {.var {improper}} {?has a flat one/have flat ones}.",
      x = "A flat prior has no height of its own, so the marginal likelihood could be any number.",
      i = proper_prior_hint(fit)
    ))
  }
}

# A template, for a caller that holds the names of the `improper` parameters.
proper_prior_hint <- function(model) {
  if (is.null(model$program)) {
    "Give {.arg priors} such as {.code alist(. ~ dnorm(0, 1))}, or leave it out for the defaults."
  } else {
    "Add a line such as {.code {improper[1]} ~ dnorm(0, 10)}."
  }
}

default_evidence_note <- function(terms) {
  defaults <- endsWith(terms$prior, ", default")
  if (any(defaults)) {
    paste0(
      "The evidence rests on default priors",
      if (!all(defaults | terms$effect)) paste(" for", enumerate(backtick(terms$term[defaults]))),
      ", which are wide and set from the data. It changes with their width, so give `fit_bayes()` priors ",
      "that you can defend."
    )
  }
}
