# A posterior is all that DIC, WAIC and PSIS read, wherever the draws came from:
#   source   a matrix of log likelihoods, or a likelihood and its draws
#   chains   their lengths
#   ids      of the source's rows, and `counted`, those that count (NULL for all)
#   at_mean  a function giving each row's log likelihood at the posterior mean, or NULL
#   fit      the fit to refit, or NULL
# with the `efficiency` of the draws, and the `n`, `df`, `basis` and `notes` of its scores.

is_bayesian <- function(x) {
  inherits(x, c("occam_bayes", "stanreg", "brmsfit"))
}

is_log_lik <- function(x) {
  (is.numeric(x) && length(dim(x)) %in% 2:3) || inherits(x, "draws")
}

# With `newdata`, the rows are those.
as_posterior <- function(x, data = NULL, draws = NULL, family = NULL, ..., newdata = NULL) {
  extras <- model_extras(...)
  if (is_bayesian(x) || is_log_lik(x)) {
    check_no_model_arguments(data, family, c(extras, if (!is.null(draws)) list(draws = draws)))
    return(own_posterior(x, newdata))
  }
  if (inherits(x, "formula")) {
    # A family may stand third, as in every other score.
    if (is.null(family) && is_family_like(draws)) {
      family <- draws
      draws <- NULL
    }
    family <- as_family(family)
    model <- list(design = read_design(x, data, family, extras, NULL), family = family)
    if (is.null(draws)) {
      return(fit_posterior_view(default_bayes_fit(model$design, family), newdata))
    }
  } else if ((inherits(x, "occam_ml") || is_plain_glm(x)) && !is.null(draws %||% data)) {
    # A fit has its own data, so its draws come second.
    model <- as_fit(x, if (!is.null(draws)) data, family, ...)[c("design", "family")]
  } else {
    refuse("argument", c(
      "This score needs posterior draws and their model.",
      i = "Give a Bayesian fit, or a formula with {.arg data} and {.arg draws}."
    ))
  }
  fit_posterior_view(add_draws(model, as_draws_table(draws %||% data)), newdata)
}

own_posterior <- function(x, newdata) {
  if (inherits(x, "occam_bayes")) {
    fit_posterior_view(check_format(x), newdata)
  } else if (is_bayesian(x)) {
    stan_posterior(x, newdata)
  } else {
    matrix_posterior(x)
  }
}

default_bayes_fit <- function(design, family) {
  check_parameter_count(length(design$columns))
  fit <- fit_posterior(formula_model(design, family, NULL, list(), NULL, NULL), "sampled", 4000)
  fit$notes <- c(announce("default_priors", "Fitted by `fit_bayes()`, with its default priors."), fit$notes)
  fit
}

# Gives a linear model the user's draws, in the order of its parameters.
add_draws <- function(model, draws) {
  columns <- coefficient_columns(draws$values, design_columns(model$design))
  others <- draws$values[, setdiff(seq_len(ncol(draws$values)), columns), drop = FALSE]
  scale <- scale_draws(others, model$family)
  model$notes <- check_unused_draws(as.character(colnames(others)), model$design)
  check_draws_finite(draws$values[, columns, drop = FALSE])
  c(model, list(draws = cbind(draws$values[, columns, drop = FALSE], scale), chains = draws$chains))
}

fit_posterior_view <- function(fit, newdata = NULL) {
  design <- if (is.null(newdata)) fit$design else bayes_new_design(fit, newdata)
  likelihood <- model_likelihood(fit, design)
  scored <- scored_design(fit, design)
  list(
    source = list(likelihood = likelihood, draws = fit$draws), chains = fit$chains,
    ids = design$ids, counted = counted_rows(scored),
    at_mean = function() point_log_lik(likelihood, colMeans(fit$draws)),
    fit = if (inherits(fit, "occam_bayes")) fit, efficiency = fit_efficiency(fit),
    n = sample_size(scored, fit$family), df = ncol(fit$draws), basis = bayes_basis(fit, scored),
    notes = fit$notes
  )
}

bayes_new_design <- function(fit, newdata) {
  if (is.null(fit$program)) {
    return(design_for(fit$design, newdata, fit$family))
  }
  reading <- list(family = if (is.null(fit$design$response_levels)) "gaussian" else "binomial")
  design <- design_for(fit$design, newdata, reading)
  check_outcomes(fit, design)
  design
}

point_log_lik <- function(likelihood, theta) {
  core_margins(list(likelihood = likelihood, draws = t(theta)), runtime("Scoring"))$by_row
}

fit_efficiency <- function(fit) {
  if (is.null(fit$ess)) 1 else min(1, stats::median(fit$ess) / nrow(fit$draws), na.rm = TRUE)
}

# An alist() model's binomial counts take the form that a formula's have.
scored_design <- function(fit, design) {
  if (identical(fit$program$distribution, "binomial")) {
    trials <- known_values(bind_step(fit$program$steps[[fit$program$arguments[1L]]], design))
    design$response <- design$response / pmax(trials, 1)
    if (any(trials != 1)) design$weights <- rep_len(trials, length(design$ids))
  }
  design
}

bayes_basis <- function(fit, design) {
  basis <- design_basis(design, fit$family, design$terms)
  if (!is.null(fit$program)) {
    basis$label <- paste(vapply(fit$program$lines, deparse1, ""), collapse = "; ")
  }
  basis
}

#' @export
likelihood.occam_bayes <- function(fit) {
  mode_likelihood(fit, fit_posterior_view(fit))
}

mode_likelihood <- function(fit, posterior) {
  pointwise <- -2 * point_log_lik(posterior$source$likelihood, fit$coefficients)
  pointwise <- nan_as_na(take_rows(pointwise, posterior$counted))
  total <- nan_as_na(core_total(pointwise))
  list(deviance = total[1L], pointwise = pointwise, se = total[2L], df = posterior$df, n = posterior$n)
}

matrix_posterior <- function(x) {
  table <- if (inherits(x, "draws")) as_draws_table(x)
  x <- table$values %||% x
  size <- dim(x)
  rows <- size[length(size)]
  if (length(x) < 2L * rows || rows == 0L) {
    refuse("draws", "The log likelihoods must have at least two draws and one observation.")
  }
  chains <- if (length(size) == 3L) rep(size[1L], size[2L]) else table$chains %||% size[1L]
  if (!is.double(x)) storage.mode(x) <- "double"
  list(
    source = x, chains = chains, ids = seq_len(rows), efficiency = 1, n = rows, df = NA_real_,
    basis = list()
  )
}
