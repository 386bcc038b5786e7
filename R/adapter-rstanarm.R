# rstanarm. Its weights multiply the log likelihood in every family. For new rows its log_lik() leaves out
# offsets, and takes the weights of the fitted rows, so both are supplied here.

#' @export
as_model.stanreg <- function(x, ...) {
  rlang::check_installed("rstanarm")
  likelihood <- rstanarm_likelihood(x)
  design <- if (!is.null(likelihood)) {
    or_null(adopt_observations(x, stats::model.frame(x), likelihood$response))
  }
  call <- x$call
  call[[1L]] <- call("::", quote(rstanarm), as.name(x$stan_function))
  call[c("refresh", "seed")] <- list(0, or_null(x$stanfit@stan_args[[1L]]$seed))
  model <- model_of(
    x, "occam_model_rstanarm", NULL, NA_real_, c(if (!is.null(likelihood$density)) "dic", "loo", "kfold"),
    bayesian = TRUE, design = design, likelihood = likelihood, call = call,
    data = if (is.data.frame(x$data)) x$data,
    fields = list(
      foreign = TRUE, formula = stats::formula(x),
      focus = if (inherits(x, c("lmerMod", "nlmerMod"))) "conditional"
    )
  )
  model$basis <- if (is.null(design)) {
    list(unchecked = x$stan_function)
  } else {
    regression_basis(model, design, NULL)
  }
  model
}

# `scale` is the family's own parameter.
rstanarm_likelihood <- function(x) {
  if (inherits(x, c("stanmvreg", "clogit"))) {
    return(NULL)
  }
  if (inherits(x, "polr")) {
    return(likelihood_of(NULL, "category"))
  }
  switch(stats::family(x)$family,
    gaussian = likelihood_of(~ normal(y, mean, scale), "real"),
    Gamma = likelihood_of(~ gamma(y, scale, scale / mean), "positive"),
    inverse.gaussian = likelihood_of(~ inverse_gaussian(y, mean, scale), "positive"),
    beta = likelihood_of(NULL, "positive"),
    binomial = likelihood_of(~ binomial(y, trials, mean), "proportion", "trials"),
    poisson = likelihood_of(~ poisson(y, mean), "count"),
    neg_binomial_2 = likelihood_of(~ negative_binomial(y, scale, mean), "count")
  )
}

#' @export
model_draws.occam_model_rstanarm <- function(model, newdata = NULL, ...) {
  x <- model$fit
  design <- model$design
  new <- !is.null(newdata)
  if (new && is.null(design)) decline_new_rows(model)
  if (new) {
    design <- design_for(design, newdata, model$likelihood$response)
    newdata <- model_rows(model, design, newdata)$data
    copies <- if (any(x$weights != 1)) take_rows(design$frame[["(weights)"]], design$rows)
    x$weights <- double()
  }
  log_lik <- stan_log_lik(rstanarm::log_lik(x, newdata = newdata, offset = if (new) design$offset))
  if (new && !is.null(copies)) log_lik <- sweep(log_lik, 2L, copies, `*`)
  rows <- counted_rows(design)
  known <- !is.null(model$likelihood$density)
  delayedAssign("centre", rstanarm_at_mean(model, log_lik[1L, rows %||% TRUE]))
  list(
    log_lik = log_lik[, rows %||% TRUE, drop = FALSE],
    chains = equal_chains(nrow(log_lik), or_null(ncol(as.array(x)))),
    basis = if (new) regression_basis(model, design, NULL),
    at_mean = if (known) function() centre$log_lik, mean_influence = if (known) function() centre$influence
  )
}

stan_log_lik <- function(code) {
  withCallingHandlers(code, error = function(error) {
    refuse("unsupported", "Can't get this model's pointwise log likelihoods.", parent = error)
  })
}

equal_chains <- function(draws, chains) {
  if (isTRUE(draws %% chains == 0L)) rep(draws %/% chains, chains) else draws
}

# rstanarm has no likelihood at a point, but its predictor is linear in its parameters. The first
# draw shows whether our density is the one that it uses.
rstanarm_at_mean <- function(model, first_draw) {
  eta <- or_null(rstanarm::posterior_linpred(model$fit))
  draws <- as.matrix(model$fit)
  scale <- draws[, intersect(c("sigma", "shape", "lambda", "reciprocal_dispersion"), colnames(draws))]
  log_lik <- function(eta, scale) {
    model$values <- function(rows) {
      list(eta = eta, mean = stats::family(model$fit)$linkinv(eta), scale = scale)
    }
    likelihood_deviance(row_likelihood(model, model$design))$pointwise / -2
  }
  scale <- c(scale, if (length(scale) == 0L) 1)
  if (!same_values(unname(first_draw), or_null(log_lik(eta[1L, ], scale[1L])), 1e-7)) {
    decline("Can't compute this model's deviance at its posterior mean.", "Use WAIC or LOO.")
  }
  # Each row's log likelihood depends on its own predictor alone, so one difference gives all their slopes.
  at <- function(eta_step, scale_step) log_lik(colMeans(eta) + eta_step, mean(scale) * (1 + scale_step))
  step <- 1e-5 * max(stats::sd(eta[, 1L]), stats::sd(rowMeans(eta)))
  by_eta <- (at(step, 0) - at(-step, 0)) / (2 * step)
  by_scale <- sum(at(0, 1e-6) - at(0, -1e-6)) / (2e-6 * mean(scale))
  counted <- eta[, counted_rows(model$design) %||% TRUE, drop = FALSE]
  list(log_lik = at(0, 0), influence = drop(counted %*% by_eta) + by_scale * scale)
}
