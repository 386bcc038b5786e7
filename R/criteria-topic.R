#' The criteria, and their conventions
#'
#' Every score is on the deviance scale, so smaller is better. `D` is the deviance, -2 times the log
#' likelihood; `k` counts every estimated parameter, sigma included; and `N` is the sample size.
#'
#' | Score | Definition | Estimates |
#' |---|---|---|
#' | [Deviance][score_deviance()] | `D` at the estimates | The fit to the rows that were seen |
#' | [AIC][score_aic()] | `D + 2k` | Deviance on new rows |
#' | AICc | `AIC + 2k(k + 1) / (N - k - 1)` | The same, in a small sample |
#' | BIC | `D + k log(N)` | -2 log of the marginal likelihood |
#' | [LOO][score_loo()] | The sum of each row's deviance under the fit to the others | Deviance on new rows |
#' | [K-fold][score_kfold()] | The same, leaving out a fold at a time | The same, from fewer rows |
#' | [DIC][score_dic()] | `Dbar + pD`, where `pD = Dbar - Dhat` | The same, at the posterior mean |
#' | [WAIC][score_waic()] | `-2 (lppd - p_waic)` | The same, averaged over the posterior |
#'
#' A Bayes factor is `BF10 = exp((BIC0 - BIC1) / 2)`, and with prior odds `o` the posterior
#' probability of H1 is `o BF10 / (1 + o BF10)`. A model's weight is in proportion to
#' `exp(-score / 2)`.
#'
#' A standard error (`se`) says how a score would vary with other data. A Monte Carlo error (`mcse`)
#' says how it would vary with other draws or folds. Two scores of the same rows vary together, so
#' judge their difference by `se_delta`.
#'
#' @section Where occam differs from base R, and why:
#' * **Deviance.** [stats::deviance()] of an `lm` is the residual sum of squares, and of a `glm` the
#'   distance from a saturated model. Only -2 times the log likelihood compares across families.
#' * **N.** For binomial counts it is the number of trials, not of rows, so that a Bayes factor does
#'   not depend on how the data are tabulated. Rows of weight 0 never count.
#' * **Saturated models.** `AIC()` gives a perfect fit `-Inf` or a huge negative number, and so ranks
#'   it first. Here it scores `NA`.
#' * **Different data.** `AIC(m1, m2)` warns only if the numbers of rows differ. [compare_fits()]
#'   checks the rows, response and weights, and adds the Jacobian of a transformed response.
#' * **REML.** Such likelihoods depend on the units of the fixed effects, so these fits are refitted by
#'   maximum likelihood.
#' * **Rank.** `lm()` drops a column that is within 1e-7 of the others. [fit_ml()] drops only what
#'   rounding error could explain.
#' * **ANOVA.** [aov()] takes codes such as 1, 2, 3 for a slope, and gives sums of squares that depend
#'   on the order of terms. [bf_anova()] takes them for a factor, and gives type III. Its BIC,
#'   `N log(SS) + k log(N)`, differs from [stats::BIC()] by a constant that cancels.
#'
#' @section Other conventions:
#' A Gaussian likelihood uses the maximum-likelihood sigma, `sqrt(RSS / N)`. A Gamma likelihood uses
#' the mean deviance as its dispersion. Both are as in [stats::logLik()]. Bayesian intervals hold 89%
#' by default, and entropies are in bits.
#' @name occam-criteria
NULL
