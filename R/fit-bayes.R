#' Fit a Bayesian model
#'
#' Finds the posterior mode and draws from the posterior, for an lm-like formula or for a model in
#' the `alist()` form of `rethinking::quap()`. Nothing is compiled.
#'
#' @section Priors for a formula:
#' `priors` is an `alist()` of lines such as `weight ~ dnorm(0, 1)`. The left side names a
#' coefficient, a whole term, `Intercept`, `sigma` or the Gamma `shape`; `c(a, b)` names several, and
#' `.` the slopes that no other line names. The rest get defaults, which are printed. With `s` the
#' response's standard deviation (1 under a log or binomial link), these are:
#' * for a slope, `dnorm(0, 2.5 * s / sd(x))`;
#' * for the intercept at the mean of the predictors, `dnorm(mean(y), 2.5 * s)` on the link scale,
#'   with a mean of 0 for a binomial response;
#' * for `sigma`, `dexp(1 / sd(y))`, and for `shape`, `dlnorm(2, 2.5)`.
#'
#' `priors = "flat"` is flat in every parameter. `"reference"` is flat in `log(sigma)` instead.
#'
#' @section Models in an alist:
#' There is one likelihood, and any number of definitions and priors, in any order.
#' * A definition is `mu <- a + b * x`, or has `logit()`, `probit()`, `cloglog()`, `log()` or `exp()`
#'   on its left.
#' * A parameter has a prior or a `start`. With only a `start` it is flat. One that stands as a
#'   standard deviation or a probability is kept in that range.
#' * `a[group]` has an element for each level, or each whole number from 1. `X %*% b` has one for
#'   each column.
#' * Data may pass through any R function. Parameters may pass through arithmetic, `exp`, `expm1`,
#'   `log`, `log1p`, `log2`, `log10`, `sqrt`, `abs`, `sin`, `cos`, `tan`, `atan`, `tanh`, `gamma`,
#'   `lgamma`, `pnorm`, `plogis` (or `inv_logit`, `logistic`), `qlogis` (or `logit`), `pmin` and `pmax`, and
#'   the branches of `ifelse()`.
#' * The distributions are `dnorm`, `dlnorm`, `dexp`, `dunif`, `dcauchy`, `dt`, `dgamma`, `dbeta`,
#'   `dbinom`, `dpois` and `dnbinom`, and rethinking's `dbern(prob)`, `dstudent(nu, mu, sigma)`,
#'   `dgamma2(mu, scale)`, `dbeta2(prob, theta)` and `dgampois(mu, scale)`. As in `quap()`, the last
#'   has variance `mu * (1 + scale)`.
#'
#' Hierarchical priors are not supported. A model may have up to 2,000 parameters.
#'
#' @section How it is fitted:
#' The mode is found by Newton's method from several fixed starts, so it is the same for every seed.
#' `coef()` and `vcov()` are the mode and the inverse Hessian, on the parameters' own scale. A mode
#' on a boundary and a singular Hessian give a warning; an improper posterior is refused.
#'
#' The draws come from the cheapest sampler that works:
#' 1. For a Gaussian linear model with normal or flat priors on the coefficients, independent draws.
#' 2. Metropolis-Hastings with proposals from the quadratic approximation, if those cover the
#'    posterior well.
#' 3. Otherwise four chains of the no-U-turn sampler, run again more carefully if need be.
#'
#' A sampler passes if every split R-hat is under 1.01, every effective sample size is over a fifth
#' of the draws, and no transition diverged. If the last one fails, there is a warning.
#'
#' @inheritParams fit_ml
#' @param formula A formula as for [fit_ml()], or an `alist()` model.
#' @param data A data frame, or for an `alist()` model also a list.
#' @param family,weights,offset,contrasts For a formula, as in [fit_ml()].
#' @param priors For a formula: an `alist()` of priors, `"flat"` or `"reference"`.
#' @param posterior A string: `"sampled"` for draws from the posterior itself, or `"quadratic"` for
#'   draws from the normal approximation at the mode, which warns if it is poor.
#' @param draws How many draws to make, a whole number. [set.seed()] makes them reproducible.
#' @param start A named list of values from which to look for the mode.
#' @return A list of class `occam_bayes`: see [occam_bayes-methods] and [predict.occam_bayes()].
#' @seealso [score_dic()], [score_waic()], [score_loo()] and [compare_fits()].
#' @examples
#' fit_bayes(dist ~ speed, cars)
#'
#' fit <- fit_bayes(
#'   alist(
#'     dist ~ dnorm(mu, sigma),
#'     mu <- a * (speed / 15)^b,
#'     a ~ dlnorm(log(40), 1),
#'     b ~ dnorm(1, 1),
#'     sigma ~ dunif(0, 50)
#'   ),
#'   data = cars
#' )
#' summary(fit)
#' score_dic(fit)
#' @export
fit_bayes <- function(formula, data = NULL, family = gaussian(), priors = NULL,
                      posterior = c("sampled", "quadratic"), draws = 4000, start = NULL,
                      weights = NULL, offset = NULL, subset = NULL, contrasts = NULL) {
  posterior <- check_choice(posterior, c("sampled", "quadratic"))
  check_count(draws, least = 2)
  start <- check_start(start)
  extras <- given_extras()
  if (!missing(formula) && (is.list(formula) || is.expression(formula)) && !is.data.frame(formula)) {
    unused <- c(family = !missing(family), priors = !is.null(priors), contrasts = !is.null(contrasts))
    unused <- c(names(which(unused)), setdiff(names(extras), "subset"))
    if (length(unused) > 0L) {
      refuse("argument", "An {.fn alist} model takes no {.arg {unused}}; write that in its lines.")
    }
    model <- alist_model(formula, data, start, extras, parent.frame())
  } else {
    family <- as_family(if (!missing(family)) family)
    design <- read_design(if (!missing(formula)) formula, data, family, extras, contrasts)
    model <- bayes_formula_model(design, family, priors, start, data, parent.frame())
  }
  fit <- fit_posterior(model, posterior, draws)
  finish_fit(fit, match.call())
}

# What the core needs to compute a model's likelihood for the rows of `design`.
model_likelihood <- function(model, design) {
  if (is.null(model$program)) {
    return(formula_likelihood(design, model$family))
  }
  steps <- bind_steps(model$program, design)
  linear_likelihood(steps, model$program, design, length(model$priors$parameters)) %||%
    list(tape = steps, rows = length(design$ids), result = model$program$result)
}

fit_posterior <- function(model, posterior, draws) {
  names <- names(model$priors$parameters)
  check_memory(8 * draws * length(names), "Making so many draws", "Ask for fewer.")
  starts <- search_starts(model$starts, model$priors, model$likelihood, model$design)
  result <- core_fit_bayes(
    model$likelihood, model$priors, starts, posterior == "quadratic", draws, new_seed(), runtime("Sampling")
  )
  check_posterior(result, posterior, names)
  sample <- result$sample
  if (posterior == "quadratic") {
    sample[c("sampler", "draws", "chains")] <- list("quadratic", result$quadratic$draws, as.integer(draws))
    independent <- rep(draws, length(names))
    sample$diagnostics <- list(rhat = independent * NA, ess = independent, ess_tail = independent)
  }
  colnames(sample$draws) <- names
  fit <- c(
    mode_estimates(result$mode, model$priors$parameters),
    sample[c("draws", "chains", "sampler", "divergences", "peaks", "peak_shares")],
    sample$diagnostics[lengths(sample$diagnostics) > 0L],
    list(converged = posterior == "quadratic" || sample$converged, format = 2L),
    model[!names(model) %in% c("likelihood", "starts", "notes")]
  )
  fit$notes <- posterior_cautions(result, posterior, fit)
  fit$model_notes <- model$notes
  structure(fit, class = "occam_bayes")
}

# Whatever the Hessian can't say of a parameter is NA.
mode_estimates <- function(mode, priors) {
  values <- stats::setNames(mode$values, names(priors))
  covariance <- matrix(
    NA_real_, length(values), length(values), dimnames = list(names(values), names(values))
  )
  known <- if (mode$status != "failed") setdiff(seq_along(values), mode$involved)
  covariance[known, known] <- mode$covariance[known, known]
  if (mode$status == "failed") values[] <- NA
  for (j in if (mode$status == "boundary") mode$involved) {
    bounds <- c(priors[[j]]$lower, priors[[j]]$upper)
    values[j] <- bounds[which.min(abs(bounds - values[j]))]
  }
  list(coefficients = values, covariance = covariance, mode = mode$status)
}
