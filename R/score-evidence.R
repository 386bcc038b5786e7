#' The evidence for a Bayesian model
#'
#' The marginal likelihood is the likelihood averaged over the prior: how well the model foresaw the data. The
#' evidence score is -2 times its logarithm, so smaller is better, and a Bayes factor is
#' `exp((evidence0 - evidence1) / 2)`. BIC is an approximation to it that ignores the priors.
#'
#' @section Priors:
#' The evidence depends on the priors however many rows there are. Doubling the width of a wide prior adds
#' about `2 log(2)` to it.
#' * Every prior must be proper. A flat one, `"reference"`, and a parameter with only a `start` are refused.
#' * A prior is renormalised to the values at which the model is defined. So `dcauchy(0, 1)` for a standard
#'   deviation is a half-Cauchy, and a Poisson model with an identity link keeps only the coefficients that
#'   give every fitted row a positive mean. A bound on several parameters at once, like that one, is measured
#'   by importance sampling, which adds to the Monte Carlo error. It may take seconds, and is refused if it
#'   fails, as it can with over 20 coefficients.
#' * Every model needs a parameter. For a point null, give one a very narrow prior, such as
#'   `dnorm(0.5, 1e-8)`.
#' * The [default priors][fit_bayes()] are scaled from the data, and for a binomial response widened by the
#'   maximum-likelihood fit. They suit estimation, but they use the data twice, and their width favours small
#'   models. A score that rests on any of them says so.
#'
#' @section How it is computed:
#' | Model | `method` | `mcse` |
#' |---|---|---|
#' | Gaussian and linear, with normal priors on the coefficients | `"closed form"`, given sigma | 0 |
#' | One or two parameters, and one smooth peak | `"quadrature"` | 0 |
#' | Any other | `"bridge sampling"` (Meng and Wong, 1996) | Falls as `draws` grows |
#'
#' Bridge sampling uses the fit's draws, and a mixture with a part for each peak. If the draws are fewer than
#' 2,000, or from the quadratic approximation, it samples the posterior afresh. Where they may not cover the
#' posterior there is a warning, and `mcse` is `NA`. A fit always gets the same score, and scoring it leaves
#' the random seed alone. A formula is first fitted, which uses random numbers.
#'
#' @inheritParams score_deviance
#' @param x A fit from [fit_bayes()], or a formula, which it then fits with the default priors.
#' @return A [score][occam_score], which also holds the `method`. The data are predicted as a whole, so it
#'   has no pointwise values or standard error.
#' @references Meng, X.-L. and Wong, W. H. (1996). Simulating ratios of normalizing constants via a simple
#'   identity: a theoretical exploration. *Statistica Sinica*, 6, 831-860.
#' @seealso [bf_compare()], [model_probs()] and [compare_fits()] with `by = "evidence"`.
#' @examples
#' globe <- fit_bayes(alist(water ~ dbinom(9, p), p ~ dbeta(2, 2)), list(water = 6))
#' score_evidence(globe)
#'
#' priors <- alist(Intercept ~ dnorm(0, 5), . ~ dnorm(0, 2))
#' score_evidence(fit_bayes(am ~ scale(wt) + scale(hp), mtcars, binomial(), priors))
#' @export
score_evidence <- function(x, data = NULL, family = NULL, ...) {
  single_score(read_model(x, data, family, ..., bayesian = TRUE), "evidence")
}

evidence_score <- function(model, how) {
  found <- model_evidence(model)
  # What a fit says of its mode and its draws does not bear on the evidence.
  model$notes <- NULL
  new_score(
    "evidence", model, NULL, -2 * found$log_evidence, NA_real_,
    notes = found$notes, mcse = 2 * found$error, method = found$method
  )
}

#' @export
model_evidence.default <- function(model) {
  if (model$bayesian) {
    decline(
      "The evidence needs the model's priors with all their constants, which these draws do not carry.",
      "Fit the model with `fit_bayes()`, or compare by LOO."
    )
  }
  decline(
    "The evidence needs priors, which this fit does not have.",
    "Fit every model with `fit_bayes()`, or none. To compare a mixture, use `compare_fits(by = \"loo\")`."
  )
}

#' @export
report.occam_evidence <- function(x) {
  error <- if (!identical(x$mcse, 0)) paste("; Monte Carlo error", format_error(x$mcse))
  score_report(x, c(
    paste0("That is -2 times the log marginal likelihood, ", format_fixed(-x$estimate / 2, 3L), "."),
    paste0("Found by ", x$method, error, ".")
  ))
}
