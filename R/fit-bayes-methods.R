#' Summaries and draws of a Bayesian fit
#'
#' `summary()` gives each parameter's posterior mean, standard deviation and central interval, with
#' its rank-normalised R-hat and its bulk and tail effective sample sizes, as the posterior package
#' computes them. `as.matrix()` and `as.data.frame()` give the draws.
#' In the data frame, `$a` is a matrix of the columns `a[1]`, `a[2]` and so on: see [occam-alist].
#' [coef()] and `vcov()` give the mode and the inverse Hessian, and `logLik()` is taken at the mode.
#'
#' `posterior::as_draws()` and its relatives, `coda::as.mcmc()`, `loo::loo()` and `loo::waic()` work
#' too.
#'
#' @param object,x A fit from [fit_bayes()].
#' @param level The probability inside the interval, a number between 0 and 1.
#' @param parm The names or numbers of parameters. The default is all.
#' @param ... Must be empty.
#' @return `summary()` returns a data frame of class `occam_bayes_summary`, with the columns `term`,
#'   `mode`, `mean`, `sd`, `lower`, `upper`, `rhat`, `ess` (bulk) and `ess_tail`.
#' @examples
#' fit <- fit_bayes(dist ~ speed, cars)
#' summary(fit, level = 0.95)
#' head(as.matrix(fit))
#' @name occam_bayes-methods
NULL

#' @rdname occam_bayes-methods
#' @export
summary.occam_bayes <- function(object, level = 0.89, ...) {
  check_dots_empty(...)
  check_level(level)
  columns <- c(
    list(term = names(object$coefficients), mode = object$coefficients),
    summarise_columns(object$draws, level), draw_diagnostics(object)
  )
  about <- list(heading = bayes_heading(object), level = level, notes = bayes_notes(object))
  new_table(columns, "occam_bayes_summary", about)
}

# Independent draws need no diagnostics, so a fit has them only if they are asked for.
draw_diagnostics <- function(fit) {
  names <- c("rhat", "ess", "ess_tail")
  stored <- unclass(fit)[intersect(names, names(fit))]
  if (length(stored) == length(names)) {
    return(stored)
  }
  replace(core_diagnose(fit$draws, fit$chains, runtime("Diagnosing")), names(stored), stored)
}

summarise_columns <- function(values, level) {
  summary <- core_summarise_columns(values, level, runtime("Summarising"))
  list(mean = summary[, 1L], sd = summary[, 2L], lower = summary[, 3L], upper = summary[, 4L])
}

sampler_labels <- c(
  direct = "independent draws from the posterior",
  proposals = "draws from the posterior, by Metropolis-Hastings",
  nuts = "draws from the posterior, by the no-U-turn sampler",
  quadratic = "draws from the quadratic approximation"
)

bayes_heading <- function(fit) {
  lines <- if (is.null(fit$program)) list(stats::formula(fit)) else fit$program$lines
  kind <- if (is.null(fit$program)) describe_family(fit$family) else "model"
  c(
    paste0(
      "Bayesian ", sub("^Binomial", "binomial", kind), ", fitted to ", count_of(stats::nobs(fit), "row")
    ),
    vapply(lines, deparse1, ""),
    paste(format_count(nrow(fit$draws)), sampler_labels[[fit$sampler]])
  )
}

bayes_notes <- function(fit) {
  c(dropped_note(fit$design$dropped), fit$model_notes, fit$notes)
}

#' @export
report.occam_bayes_summary <- function(x) {
  about <- attr(x, "about")
  x$mode <- drop_noise(x$mode, x$sd)
  formats <- rep(list(format_digits), 5L)
  names(formats) <- c("mode", "mean", "sd", "lower", "upper")
  whole <- function(x) format_count(round(x))
  formats <- c(formats, rhat = function(x) format_fixed(x, 3L), ess = whole, ess_tail = whole)
  table <- format_columns(x[!names(x) %in% "rhat" | !all(is.na(x$rhat))], formats)
  limits <- names(table) %in% c("lower", "upper")
  names(table)[limits] <- paste0(50 + c(lower = -50, upper = 50)[names(table)[limits]] * about$level, "%")
  new_report(about$heading, table, notes = about$notes)
}

#' @export
report.occam_bayes <- function(x) {
  table <- data.frame(
    term = names(x$coefficients), prior = vapply(x$priors$parameters, `[[`, "", "label"),
    mode = format_digits(drop_noise(x$coefficients, apply(x$draws, 2L, stats::sd)))
  )
  mixing <- if (length(x$chains) > 1L) {
    sprintf(
      "Largest R-hat %s; least effective sample size %s.",
      format_fixed(max(x$rhat), 3L), format_count(round(min(x$ess, .subset2(x, "ess_tail"), na.rm = TRUE)))
    )
  }
  new_report(bayes_heading(x), table, mixing, c(x$priors$notes, bayes_notes(x)), labels = 2L)
}

#' @rdname occam_bayes-methods
#' @export
vcov.occam_bayes <- function(object, ...) {
  check_dots_empty(...)
  object$covariance
}

#' @rdname occam_bayes-methods
#' @export
confint.occam_bayes <- function(object, parm, level = 0.89, ...) {
  summary <- summary(object, level, ...)
  limits <- cbind(summary$lower, summary$upper)
  dimnames(limits) <- list(summary$term, interval_labels(level))
  if (missing(parm)) limits else limits[parm, , drop = FALSE]
}

#' @rdname occam_bayes-methods
#' @export
logLik.occam_bayes <- function(object, ...) {
  logLik.occam_ml(object, ...)
}

#' @export
nobs.occam_bayes <- function(object, ...) {
  row_count(scored_design(object, object$design))
}

#' @export
formula.occam_bayes <- function(x, ...) {
  if (is.null(x$program)) stats::formula(x$design$terms) else x$call$formula
}

#' @export
sigma.occam_bayes <- function(object, ...) {
  if (!"sigma" %in% names(object$coefficients)) {
    refuse("unsupported", "This model has no parameter called {.var sigma}.")
  }
  object$coefficients[["sigma"]]
}

#' @export
fitted.occam_bayes <- function(object, ...) {
  check_dots_empty(...)
  stats::predict(object)
}

#' @export
residuals.occam_bayes <- function(object, ...) {
  check_dots_empty(...)
  object$design$response - stats::predict(object)
}

#' @rdname occam_bayes-methods
#' @export
as.matrix.occam_bayes <- function(x, ...) {
  x$draws
}

#' @rdname occam_bayes-methods
#' @export
as.data.frame.occam_bayes <- function(x, ...) {
  with_vector_parameters(as.data.frame(x$draws), x)
}

#' @exportS3Method posterior::as_draws
as_draws.occam_bayes <- function(x, ...) {
  draws <- as.data.frame(x$draws)
  # posterior takes only chains of one length.
  if (all(x$chains == x$chains[1L])) draws$.chain <- rep(seq_along(x$chains), x$chains)
  posterior::as_draws_df(draws)
}

#' @exportS3Method coda::as.mcmc
as.mcmc.occam_bayes <- function(x, ...) {
  coda::mcmc(x$draws)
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

log_lik_matrix <- function(fit) {
  draws <- model_draws(as_model(fit))
  remedy <- "`score_loo()` and `score_waic()` never hold it."
  check_memory(nrow(fit$draws) * as.double(stats::nobs(fit)), "The log-likelihood matrix", remedy)
  core_source_matrix(draws$log_lik, NULL, runtime("Scoring draws"))
}
