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
#' | [Evidence][score_evidence()] | -2 log of the likelihood averaged over the prior | What BIC approximates |
#'
#' A Bayes factor is `BF10 = exp((BIC0 - BIC1) / 2)`, or the same of the evidence. The JZS factor is that of
#' the evidence under default priors for a linear model: see [bf_compare()]. With prior odds `o` the posterior
#' probability of H1 is `o BF10 / (1 + o BF10)`. A model's weight is in proportion to `exp(-score / 2)`.
#'
#' A standard error (`se`) says how a score would vary with other data. A Monte Carlo error (`mcse`)
#' says how it would vary with other draws or folds, and is `NA` where they can't tell. Two scores of the same
#' rows vary together, so judge their difference by `se_delta`.
#'
#' @section The fit of a Bayesian model:
#' A posterior has several measures of its fit to the sample, each with its own name.
#'
#' | Name | Is | Used by |
#' |---|---|---|
#' | Deviance | `D` at the posterior mode | [score_deviance()], and a comparison's `deviance` |
#' | Dhat | `D` at the posterior mean | pD |
#' | Dbar | The mean of `D` over the draws | DIC, which adds pD to it |
#' | -2 lppd | `D` with each row's likelihood averaged over the draws | WAIC and LOO, which add a penalty |
#'
#' Other packages' draws have no mode, so [score_deviance()] gives their -2 lppd.
#'
#' @section Sample size:
#' `N` is the number of rows of positive weight, except as below. The models of a comparison share one rule,
#' which the printout names, and `n =` overrides it.
#'
#' | Data | `N` |
#' |---|---|
#' | Binomial counts | The trials |
#' | Weights that count copies of a row | Their sum |
#' | A contingency table: a count for each cell of crossed factors, and no offset | The total count |
#' | A Cox model | The events |
#'
#' So a Bayes factor does not depend on how the data are tabulated (Raftery, 1995).
#'
#' In the BIC of a mixed model each parameter has its own `N` (Pauler, 1998; Delattre, Lavielle and Poursat,
#' 2014). It is the number of groups for a variance of group effects, and for a coefficient whose column
#' the group effects could stand in for: one that is constant within groups, has a random slope, or is a
#' product of the two. With several grouping factors it is the least such number.
#'
#' @section Groups:
#' Without `groups`, cross-validation predicts a new row of a known group. With `groups` it predicts a whole
#' new group, by the joint density of its rows with any group effects integrated out. Pointwise values and
#' standard errors are then by group (Merkle, Furr and Rabe-Hesketh, 2019). The two kinds are never compared.
#' DIC and WAIC of a [multilevel fit][occam-multilevel] ask the same two questions.
#'
#' The likelihood of a mixed model is of whole groups too, so a comparison that holds one has standard errors
#' by group. It is never compared with a likelihood that is conditional on group effects.
#'
#' @section Where occam differs from base R, and why:
#' * **Deviance.** [stats::deviance()] of an `lm` is the residual sum of squares, and of a `glm` the
#'   distance from a saturated model. Only -2 times the log likelihood compares across families.
#' * **N.** [stats::BIC()] counts rows, whatever they stand for.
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
#' the mean deviance as its dispersion. Both are as in [stats::logLik()]. Beside another package's fit, a
#' Gamma model takes the maximum-likelihood dispersion, as that does. Bayesian intervals hold 89%
#' by default, and entropies are in bits.
#' @name occam-criteria
NULL

# One row for each criterion:
#   score       computes it from a model and `how`, the settings and what earlier criteria have computed
#   likelihood  TRUE if it rests on the model's own likelihood, and so needs models of one focus
#   penalty     for show_steps(), if the core adds one to the deviance for `k` parameters
#   sized       TRUE if it depends on N
#   held_out    TRUE if its pointwise values can be stacked
#   marginal    TRUE if it estimates -2 log of the marginal likelihood, and so gives Bayes factors
#   bayesian    TRUE if formulas are fitted by fit_bayes() for it
criterion_table <- list(
  deviance = list(label = "Deviance", likelihood = TRUE, score = function(...) deviance_score(...)),
  test = list(label = "Out-of-sample deviance", likelihood = TRUE, score = function(...) test_score(...)),
  aic = list(label = "AIC", likelihood = TRUE, penalty = "2 * k", score = function(...) {
    penalised_score("aic", ...)
  }),
  aicc = list(
    label = "AICc", likelihood = TRUE, sized = TRUE, penalty = "2 * k + 2 * k * (k + 1) / max(N - k - 1, 0)",
    score = function(...) penalised_score("aicc", ...)
  ),
  bic = list(
    label = "BIC", likelihood = TRUE, sized = TRUE, marginal = TRUE, penalty = "k * ln(N)",
    score = function(...) bic_score(...)
  ),
  loo = list(label = "LOO", held_out = TRUE, score = function(...) loo_score(...)),
  dic = list(label = "DIC", likelihood = TRUE, bayesian = TRUE, score = function(...) dic_score(...)),
  waic = list(label = "WAIC", likelihood = TRUE, bayesian = TRUE, score = function(...) waic_score(...)),
  evidence = list(
    label = "Evidence", likelihood = TRUE, bayesian = TRUE, marginal = TRUE,
    score = function(...) evidence_score(...)
  ),
  jzs = list(label = "JZS", marginal = TRUE), # only a search scores by it
  kfold = list(label = "K-fold deviance", held_out = TRUE, score = function(...) kfold_score(...))
)

criterion_label <- function(criterion) {
  criterion_table[[criterion]]$label
}

criterion_is <- function(criterion, property) {
  !is.null(criterion) && isTRUE(criterion_table[[criterion]][[property]])
}

# What gives the Bayes factors of some formulas and models.
marginal_criterion <- function(models) {
  has_priors <- function(x) is.list(x) && (x$bayesian || identical(x$finished$criterion, "evidence"))
  if (any(vapply(models, has_priors, NA))) "evidence" else "bic"
}

# A model's scores, by criterion. Only the first must exist, and the rest need have only an `estimate` and
# `notes`. The reasons why others were declined are in the attribute `declined`.
model_scores <- function(model, criteria, settings = list()) {
  how <- as.environment(settings)
  scores <- list()
  # LOO gives the deviance in sample on its way.
  left <- c(criteria[criteria == "loo"], criteria[criteria != "loo"])
  while (length(left) > 0L) {
    declined <- tryCatch(
      for (criterion in left) {
        left <- left[-1L]
        how$pointwise <- criterion == criteria[1L]
        scores[[criterion]] <- model_score(model, criterion, how)
      },
      occam_error_declined = function(error) if (how$pointwise) rlang::cnd_signal(error) else error
    )
    if (inherits(declined, "occam_error_unsupported")) {
      attr(scores, "declined") <- c(attr(scores, "declined"), cli::ansi_strip(declined$message))
    }
  }
  scores
}

model_score <- function(model, criterion, how) {
  finished <- .subset2(model, "finished")
  if (!is.null(finished)) {
    return(if (finished$criterion == criterion) finished else refuse_criterion(criterion))
  }
  if (!is.null(.subset2(model, "failure"))) {
    note <- caution("convergence", model$failure)
    return(
      new_score(criterion, model, NULL, NA_real_, NA_real_, notes = note, size = how$size, failed = TRUE)
    )
  }
  criterion_table[[criterion]]$score(model, how)
}

single_score <- function(model, criterion, ...) {
  model_score(model, criterion, as.environment(list(..., pointwise = TRUE)))
}

refuse_criterion <- function(criterion) {
  refuse_as_declined("criterion", c(
    "This model has no {criterion_label(criterion)}.",
    i = "AIC and BIC are for maximum-likelihood fits; DIC, WAIC and the evidence for Bayesian ones;
         and LOO for both.",
    i = "Finished scores must all be of one kind."
  ))
}
