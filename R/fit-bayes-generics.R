# Other packages' generics, for a Bayesian fit. Each is registered when its package is loaded.

# nolint start: object_name.

#' @exportS3Method posterior::as_draws
as_draws.occam_bayes <- function(x, ...) {
  draws <- as.data.frame(reported_draws(x))
  # posterior takes only chains of one length.
  if (all(x$chains == x$chains[1L])) draws$.chain <- rep(seq_along(x$chains), x$chains)
  posterior::as_draws_df(draws)
}

#' @exportS3Method coda::as.mcmc
as.mcmc.occam_bayes <- function(x, ...) {
  coda::mcmc(reported_draws(x))
}

#' @exportS3Method bayesplot::pp_check
pp_check.occam_bayes <- function(object, type = "dens_overlay", ndraws = 50, ...) {
  types <- sub("^ppc_", "", as.character(bayesplot::available_ppc()))
  check <- getExportedValue("bayesplot", paste0("ppc_", check_choice(type, types)))
  check_count(ndraws)
  replicates <- t(as.matrix(stats::simulate(object, ndraws)))
  check(object$design$response, unname(replicates), ...)
}

#' @exportS3Method bayesplot::rhat
rhat.occam_bayes <- function(object, pars = NULL, ...) {
  summary <- summary(object, pars = pars, ...)
  stats::setNames(summary$rhat, summary$term)
}

#' @exportS3Method bayesplot::neff_ratio
neff_ratio.occam_bayes <- function(object, pars = NULL, ...) {
  summary <- summary(object, pars = pars, ...)
  stats::setNames(summary$ess / nrow(object$draws), summary$term)
}

#' @exportS3Method rstantools::posterior_predict
posterior_predict.occam_bayes <- function(object, newdata = NULL, ...) {
  stats::predict(object, newdata, interval = "prediction", summary = FALSE, ...)
}

#' @exportS3Method rstantools::posterior_epred
posterior_epred.occam_bayes <- function(object, newdata = NULL, ...) {
  stats::predict(object, newdata, summary = FALSE, ...)
}

#' @exportS3Method rstantools::posterior_linpred
posterior_linpred.occam_bayes <- function(object, transform = FALSE, newdata = NULL, ...) {
  check_flag(transform)
  if (!transform && !is.null(object$program)) {
    refuse("unsupported", c(
      "An {.fn alist} model has definitions, and no one linear predictor.",
      i = "Name one, as in {.code predict(fit, type = \"mu\", summary = FALSE)}."
    ))
  }
  stats::predict(object, newdata, if (transform) "response" else "link", summary = FALSE, ...)
}

#' @exportS3Method rstantools::log_lik
log_lik.occam_bayes <- function(object, newdata = NULL, ...) {
  check_dots_empty(...)
  log_lik_matrix(object, newdata)
}

#' @exportS3Method loo::loo
loo.occam_bayes <- function(x, ..., r_eff = NULL) {
  log_lik <- log_lik_matrix(x)
  loo::loo(log_lik, ..., r_eff = rep_len(r_eff %||% fit_efficiency(x), ncol(log_lik)))
}

#' @exportS3Method loo::waic
waic.occam_bayes <- function(x, ...) {
  loo::waic(log_lik_matrix(x), ...)
}

# nolint end

log_lik_matrix <- function(fit, newdata = NULL) {
  draws <- model_draws(as_model(fit), newdata)
  remedy <- "`score_loo()` and `score_waic()` never hold it."
  check_memory(nrow(fit$draws) * as.double(length(draws$basis$ids)), "The log-likelihood matrix", remedy)
  core_source_matrix(draws$log_lik, NULL, runtime("Scoring draws"))
}
