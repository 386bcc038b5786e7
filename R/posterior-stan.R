# The posterior of a fit from rstanarm or brms, which supply their own log likelihoods.

stan_posterior <- function(x, newdata) {
  brms <- inherits(x, "brmsfit")
  rlang::check_installed(if (brms) "brms" else "rstanarm")
  check_data(newdata)
  log_lik <- function(...) {
    withCallingHandlers(
      if (brms) brms::log_lik(x, newdata = newdata, ...) else rstanarm::log_lik(x, newdata = newdata),
      error = function(error) {
        refuse("unsupported", "Can't get this model's pointwise log likelihoods.", parent = error)
      }
    )
  }
  values <- log_lik()
  posterior <- matrix_posterior(values)
  chains <- if (brms) brms::nchains(x) else dim(as.array(x))[2L]
  if (nrow(values) %% chains == 0L) posterior$chains <- rep(nrow(values) %/% as.integer(chains), chains)
  observed <- or_null(if (brms) brms_observations(x, newdata) else rstanarm_observations(x, newdata))
  if (length(observed$design$ids) == ncol(values)) {
    posterior$basis <- design_basis(observed$design, observed$family, observed$formula)
    posterior$basis$measure <- posterior$basis$measure %||% observed$family$family
    posterior$ids <- observed$design$ids
    posterior$counted <- counted_rows(observed$design)
    posterior$n <- sample_size(observed$design, observed$family)
  }
  posterior$at_mean <- function() {
    if (brms) {
      drop(log_lik(point_estimate = "mean"))
    } else {
      rstanarm_at_mean(x, observed, values[1L, ])
    }
  }
  posterior
}

# The response, weights and rows, read from the data by the model's own left side.
stan_observations <- function(response, formula, data, family, weights, inputs) {
  formula[[2L]] <- response
  columns <- lapply(intersect(inputs, names(data)), as.name)
  flat <- stats::as.formula(call("~", response, join_terms(c(1, columns))), environment(formula))
  extras <- if (!is.null(weights)) list(weights = rlang::new_quosure(weights, environment(formula)))
  frame <- read_frame(flat, data, extras)
  reading <- if (family$family %in% c("binomial", "poisson")) family else as_family(NULL)
  list(
    design = add_response(frame_observations(frame), frame, reading),
    family = family,
    formula = formula
  )
}

rstanarm_observations <- function(x, newdata) {
  formula <- stats::formula(x)
  family <- stats::family(x)
  name <- if (family$family == "neg_binomial_2") "negative binomial" else family$family
  data <- newdata %||% x$data[rownames(stats::model.frame(x)), , drop = FALSE]
  weights <- if (is.null(newdata)) stats::getCall(x)$weights
  inputs <- if (!is.null(newdata)) all.vars(formula[[3L]])
  stan_observations(formula[[2L]], formula, data, list(family = name, link = family$link), weights, inputs)
}

brms_families <- c(
  gaussian = "gaussian", student = "gaussian", lognormal = "gaussian", gamma = "Gamma",
  bernoulli = "binomial", binomial = "binomial", poisson = "poisson", negbinomial = "poisson"
)

# Censored or weighted responses are not read, so their comparisons say that they are unchecked.
brms_observations <- function(x, newdata) {
  formula <- stats::formula(x)$formula
  response <- formula[[2L]]
  if (is_call_to(response, "|")) {
    stopifnot(is_call_to(response[[3L]], "trials"))
    response <- bquote(cbind(.(response[[2L]]), .(response[[3L]][[2L]]) - .(response[[2L]])))
  }
  family <- list(family = brms_families[[stats::family(x)$family]], link = "identity")
  stan_observations(response, formula, newdata %||% x$data, family, NULL, NULL)
}

# rstanarm has no likelihood at a point, but its predictor is linear in its parameters. The first
# draw shows whether our density is the one that it uses.
rstanarm_at_mean <- function(x, observed, first_draw) {
  eta <- or_null(rstanarm::posterior_linpred(x))
  draws <- as.matrix(x)
  scale <- draws[,
    intersect(c("sigma", "shape", "reciprocal_dispersion"), colnames(draws)),
    drop = FALSE
  ]
  log_lik <- function(eta, scale) {
    family <- c(observed$family, list(size = scale))
    dispersion <- switch(family$family, gaussian = scale^2, Gamma = 1 / scale, 1)
    deviance_at_means(observed$design, family, as.double(eta), dispersion) / -2
  }
  if (!same_values(unname(first_draw), or_null(log_lik(eta[1L, ], scale[1L])), 1e-7)) {
    refuse("unsupported", c(
      "Can't compute this model's deviance at its posterior mean.",
      i = "Use {.fn score_waic} or {.fn score_loo}."
    ))
  }
  log_lik(colMeans(eta), mean(scale))
}
