#' Fit a Bayesian model
#'
#' Draws from the posterior of an lm-like or lme4-like formula, or of a model in the `alist()` form of
#' rethinking's `quap()` and `ulam()`. Unless the model is hierarchical, it also finds the mode. Nothing is
#' compiled.
#'
#' @section Priors for a formula:
#' `priors` is an `alist()` of lines such as `weight ~ dnorm(0, 1)`. The left side names a
#' coefficient, a whole term, `Intercept`, `sigma` or the Gamma `shape`; `c(a, b)` names several, and
#' `.` the slopes that no other line names. The rest get defaults, which are printed.
#' `priors = "flat"` is flat in every parameter. `"reference"` is flat in `log(sigma)` instead.
#'
#' @section Default priors:
#' The defaults are stated for the linear predictor `eta`, so a model has the same predictions and scores
#' however its predictors are shifted, scaled, coded or combined. They have a level `m` and a scale `s`.
#' * The coefficients are jointly normal, with log density
#'   `-((mean(eta) - m)^2 + var(eta)) / (2 * (2.5 * s)^2)` over the rows: a form of Zellner's g-prior. So the
#'   intercept at the mean of the predictors is `dnorm(m, 2.5 * s)`, and the slope of a lone or uncorrelated
#'   predictor is `dnorm(0, 2.5 * s / sd(x))`. The printout gives each slope's marginal prior.
#' * Where you name some priors, the others are those defaults given your coefficients.
#' * With aliased columns, or more columns than rows, some directions leave `eta` as it is. These get
#'   `dnorm(0, 2.5 * s)` on standardised columns. They matter only for new rows unlike the fitted ones.
#' * `sigma` is `dexp(1 / sd(y))`, and `shape` is `dlnorm(2, 2.5)`.
#'
#' With the link `g`, `m` is `g(mean(y))`, and `s` is:
#'
#' | Response | `s` |
#' |---|---|
#' | Identity link | `sd(y)` |
#' | Log link | `sd(log(y))`, and at least 1 |
#' | Inverse or root link | `sd(g(y))`, and at least `m` |
#' | Binomial | 1; or 0.5 for the identity link, and at least `abs(m)` for the Cauchy link |
#'
#' A binomial `s` is raised where the data prove a steeper model: to the maximum-likelihood `sd(eta)`, less
#' three standard errors, over the root of the number of slopes. If the columns can't make a constant, what
#' they miss of `m` adds to `s`, and to the scale of `sigma`.
#'
#' Weights that count copies or trials count here too. The defaults are weak. They tame a binomial response
#' that is separated or nearly so, but for many predictors name a tighter prior.
#'
#' @section Other models:
#' See [occam-multilevel] for group terms such as `(1 | g)`, and [occam-alist] for an `alist()`. A model may
#' have up to 2,000 parameters besides its group effects.
#'
#' @section How it is fitted:
#' Unless the posterior is known to have one peak, Newton's method climbs from starts spread over the priors
#' and the data, from what it meets on lines through the peaks that it has found, and from their mirror images
#' where terms can swap places or signs. The search uses no random numbers, and warns if it must leave out
#' high peaks; it keeps up to 200. No search can promise to find a narrow peak among many parameters, so
#' give a `start` near any that you know of.
#'
#' `coef()` and `vcov()` are the highest mode and the inverse Hessian there, on the parameters' own scale.
#' Several peaks, a mode on a boundary and a singular Hessian give a warning; an improper posterior is
#' refused.
#'
#' The draws come from the cheapest sampler that works, and give each peak its mass:
#' 1. For a Gaussian linear model with normal or flat priors on the coefficients, independent draws, which
#'    count as one chain.
#' 2. Four chains of Metropolis-Hastings, with proposals from a mixture that is fitted to the posterior.
#' 3. Four chains of the no-U-turn sampler, with jumps between any peaks, run again more carefully if need be.
#'
#' Chains start apart, and at different peaks. They pass if every rank-normalised R-hat is under 1.01, every
#' bulk effective sample size is over a fifth of the draws and every tail one over a tenth, and no transition
#' diverged. If the last sampler fails, there is a warning.
#'
#' @inheritParams fit_ml
#' @param formula A formula as for [fit_ml()], which may have [group terms][occam-multilevel], or an
#'   `alist()` model.
#' @param data A data frame, or for an `alist()` model also a list.
#' @param family,weights,offset,contrasts For a formula, as in [fit_ml()].
#' @param priors For a formula: an `alist()` of priors, `"flat"` or `"reference"`.
#' @param posterior A string: `"sampled"` for draws from the posterior itself; `"quadratic"` for
#'   draws from the normal approximation at the mode, which warns if it is poor; or `"prior"`.
#' @param draws How many draws to make, a whole number. [set.seed()] makes them reproducible.
#' @param start A named list of values from which to look for the mode.
#' @param constraints For an `alist()` model, bounds on its parameters, as in `list(sigma = "lower=0")`.
#' @param ... Must be empty.
#' @return A list of class `occam_bayes`: see [occam_bayes-methods], [occam_bayes-draws] and
#'   [predict.occam_bayes()].
#' @seealso [score_dic()], [score_waic()], [score_loo()], [score_evidence()] and [compare_fits()].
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
                      posterior = c("sampled", "quadratic", "prior"), draws = 4000, start = NULL,
                      weights = NULL, offset = NULL, subset = NULL, contrasts = NULL, constraints = NULL,
                      ...) {
  check_no_sampler_arguments(...)
  posterior <- check_choice(posterior, c("sampled", "quadratic", "prior"))
  check_count(draws, least = 2)
  start <- check_start(start)
  extras <- given_extras()
  if (!missing(formula) && (is.list(formula) || is.expression(formula)) && !is.data.frame(formula)) {
    unused <- c(family = !missing(family), priors = !is.null(priors), contrasts = !is.null(contrasts))
    unused <- c(names(which(unused)), setdiff(names(extras), "subset"))
    if (length(unused) > 0L) {
      refuse("argument", "An {.fn alist} model takes no {.arg {unused}}; write that in its lines.")
    }
    model <- alist_model(formula, data, start, extras, parent.frame(), constraints, posterior != "quadratic")
  } else {
    if (!is.null(constraints)) refuse("argument", "Only an {.fn alist} model takes {.arg constraints}.")
    family <- as_family(if (!missing(family)) family)
    design <- read_design(if (!missing(formula)) formula, data, family, extras, contrasts, mixed = TRUE)
    model <- bayes_formula_model(design, family, priors, start, data, parent.frame())
  }
  fit <- fit_posterior(model, posterior, draws)
  finish_fit(fit, match.call())
}

check_no_sampler_arguments <- function(...) {
  stan <- intersect(...names(), c("chains", "cores", "iter", "warmup", "control", "log_lik", "cmdstan"))
  if (length(stan) > 0L) {
    refuse("argument", c(
      "{.fn fit_bayes} needs no {.arg {stan}}: it tunes its own chains, and every fit can be scored.",
      i = "Leave {cli::qty(stan)}{?it/them} out. For more or fewer draws, give {.arg draws}."
    ))
  }
  check_dots_empty(...)
}

# What the core needs to compute a model's likelihood for the rows of `design`.
model_likelihood <- function(model, design) {
  if (is.null(model$program)) formula_likelihood(design, model$family) else alist_likelihood(model, design)
}
