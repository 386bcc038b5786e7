#' The Bayes factor of two models
#'
#' `BF10 = exp((BIC0 - BIC1) / 2)` approximates how many times more likely the data are under the
#' alternative than under the null. The models need not be nested.
#'
#' For fits from [fit_bayes()] the factor is the ratio of their marginal likelihoods, under their own priors:
#' see [score_evidence()]. A formula beside such a fit gets the default priors. A maximum-likelihood fit
#' beside one is refused, since BIC is too rough to be set against the evidence.
#'
#' @inheritSection compare_fits What is checked
#' @inheritParams score_aic
#' @param null,alternative Formulas or fits, as for [score_bic()] or [score_evidence()], or their scores.
#' @param prior_odds The prior odds of the alternative to the null, a positive number.
#' @return A [Bayes factor table][occam_bayes_factor] of one row. For Bayesian fits, `evidence0` and
#'   `evidence1` take the place of the BICs, and `mcse` is the Monte Carlo error of `log_bf10`.
#' @seealso [model_probs()] for more than two models.
#' @examples
#' bf_compare(brain ~ 1, brain ~ mass, data = hominins)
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
  columns[c("evidence0", "evidence1", "mcse")] <- list(h0$estimate, h1$estimate, sqrt(sum(errors^2)) / 2)
  about$marginal_errors <- errors
  given <- list(evidence = log_bayes_factor(h0$estimate, h1$estimate))
  new_bayes_factor(columns, "evidence", prior_odds, about, given)
}
