#' The Bayes factor of two models
#'
#' `BF10 = exp((BIC0 - BIC1) / 2)` approximates how many times more likely the data are under the
#' alternative than under the null. The models need not be nested. For linear models the exact JZS factor is
#' given beside it.
#'
#' For fits from [fit_bayes()] the factor is the ratio of their marginal likelihoods, under their own priors:
#' see [score_evidence()]. A formula beside such a fit gets the default priors. A maximum-likelihood fit
#' beside one is refused, since BIC is too rough to be set against the evidence.
#'
#' @section The JZS prior:
#' The intercept is flat, and sigma has Jeffreys's prior. Each term of factors has a Cauchy prior on its
#' orthonormal contrasts, in units of sigma (Rouder et al., 2012). All the terms that hold a covariate share
#' one, with Zellner's covariance (Liang et al., 2008). These are the factors of [bf_anova()], and of
#' BayesFactor's `lmBF()` and `regressionBF()`. Numbers are covariates here, however few their values.
#'
#' * An offset is subtracted from the response.
#' * Weights are precisions. They weight Zellner's covariance, and N is the rows of positive weight.
#' * With only covariates, the prior is on the span of the model's columns. Aliased columns add nothing, and a
#'   product without its margins is taken as written, where BayesFactor centres it.
#' * If the response is transformed, the flat prior takes one row's share of the Jacobian (Box and Cox, 1964),
#'   so the factor does not depend on its units.
#'
#' JZS is `NA`, and the printout says why, for other families, mixed models and other packages' fits; without
#' an intercept; for a perfect fit; and for a model with factors that has unequal weights, an empty cell,
#' aliased terms or an interaction without its margins.
#'
#' With factors it is slow beyond 100,000 rows, or beyond 40 columns outside the widest term. It is then
#' computed only if you give `method` or `scale`.
#'
#' @inheritSection compare_fits What is checked
#' @inheritParams score_aic
#' @param null,alternative Formulas or fits, as for [score_bic()] or [score_evidence()], or their scores.
#' @param prior_odds The prior odds of the alternative to the null, a positive number.
#' @param method One or more of `"bic"`, `"jzs"` and `"pearson"`. The first fills `bf10`, and the others add
#'   columns such as `bf10_jzs`. The Pearson factor, as in [bf_from_f()], needs nested linear models.
#' @param scale The widths of the JZS priors: numbers named `fixed` (by default 1/2) and `covariates`
#'   (`sqrt(2) / 4`). A bare number is for the factors, or for the covariates if there is no factor.
#' @return A [Bayes factor table][occam_bayes_factor] of one row. For Bayesian fits, `evidence0` and
#'   `evidence1` take the place of the BICs, and `mcse` is the Monte Carlo error of `log_bf10`.
#' @seealso [model_probs()] for more than two models.
#' @examples
#' bf_compare(brain ~ 1, brain ~ mass, data = hominins)
#' bf_compare(breaks ~ tension, breaks ~ wool * tension, data = warpbreaks, method = "jzs")
#' bf_compare(am ~ wt, am ~ wt + hp, data = mtcars, family = binomial(), prior_odds = 1 / 4)
#'
#' tosses <- list(heads = 15)
#' near_fair <- fit_bayes(alist(heads ~ dbinom(20, p), p ~ dbeta(50, 50)), tosses)
#' any_coin <- fit_bayes(alist(heads ~ dbinom(20, p), p ~ dbeta(1, 1)), tosses)
#' bf_compare(near_fair, any_coin)
#' @export
bf_compare <- function(null, alternative, data = NULL, family = NULL, ..., prior_odds = 1, n = NULL,
                       method = c("bic", "jzs"), scale = NULL) {
  asked <- !missing(method) || !is.null(scale)
  method <- check_choices(method, c("bic", "jzs", "pearson"))
  check_positive(prior_odds)
  if (missing(null) || missing(alternative)) {
    refuse("argument", "Give both {.arg null} and {.arg alternative}.")
  }
  check_is_model(null, "null")
  check_is_model(alternative, "alternative")
  written <- list(substitute(null), substitute(alternative))
  models <- gather_models(list(null, alternative), written)
  by <- marginal_criterion(models)
  if (by == "evidence" && (asked || !is.null(n))) {
    refuse("argument", "Bayesian fits have their own priors, and take no {.arg n}, {.arg method} or
                        {.arg scale}.")
  }
  fitted <- fit_models(models, data, family, model_extras(...), criterion_is(by, "bayesian"))
  scored <- score_models(fitted$models, by, by, list(n = n))
  h0 <- scored$scores[[1L]][[by]]
  h1 <- scored$scores[[2L]][[by]]
  columns <- list(effect = paste(names(models)[2L], "vs", names(models)[1L]), n = h0$n)
  about <- list(models = names(models), counts = h0$counts, notes = c(fitted$notes, scored$notes))
  if (by == "evidence") {
    evidence_factor(h0, h1, columns, prior_odds, about)
  } else {
    exact <- exact_factors(fitted$models, scored, method, scale, asked)
    bic_factor(h0, h1, columns, prior_odds, about, method, exact)
  }
}

bic_factor <- function(h0, h1, columns, prior_odds, about, methods, exact) {
  columns <- c(columns, list(
    bic0 = h0$estimate, bic1 = h1$estimate, k0 = h0$df, k1 = h1$df,
    deviance0 = h0$deviance, deviance1 = h1$deviance
  ))
  about$group_counts <- list(h0$group_counts, h1$group_counts)
  about$notes <- c(about$notes, exact$notes)
  new_bayes_factor(c(columns, exact$columns), methods, prior_odds, c(about, exact$about), exact$given)
}

evidence_factor <- function(h0, h1, columns, prior_odds, about) {
  errors <- c(h0$mcse, h1$mcse)
  mcse <- sqrt(sum(errors^2)) / 2
  columns <- c(columns, list(evidence0 = h0$estimate, evidence1 = h1$estimate, mcse = mcse))
  about$marginal_errors <- errors
  given <- list(evidence = log_bayes_factor(h0$estimate, h1$estimate))
  new_bayes_factor(columns, "evidence", prior_odds, about, given)
}
