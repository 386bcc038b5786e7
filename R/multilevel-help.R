#' Multilevel models
#'
#' [fit_bayes()] takes lme4's group terms in a formula of any family: `(1 | g)` for varying intercepts,
#' `(x | g)` for correlated slopes as well, `(x || g)` for independent ones, `(1 | a/b)` for nested factors,
#' and several terms for crossed ones. [occam-alist] shows how to write a hierarchy line by line. `||`
#' makes a factor's columns independent too, which lme4 does not.
#'
#' The fit reports `sd_g[x]` and `cor_g[Intercept,x]`, and the effects as `r_g[level,x]`. It has no mode.
#' [occam_multilevel-methods] has `coef()`, `ranef()` and the like, and [predict.occam_bayes()] predicts for
#' known groups, new groups and the typical group.
#'
#' @section Priors:
#' With the scale `s` of [fit_bayes()], the standard deviation that a lone intercept or slope adds to the
#' linear predictor is `dexp(1 / s)`. In a correlated term, so is that of the intercept at the mean
#' predictors, and so is that of all the slopes together. The columns are made orthonormal over the rows; the
#' slopes' shares of their variance are then Dirichlet, with `(q + 1) / 2` each for `q` columns, and the
#' correlations `dlkjcorr(1)`. So a model has the same predictions however a term's columns are shifted,
#' scaled or coded.
#'
#' In `priors`, `sd ~ dnorm(0, 1)` names every standard deviation, `sd_g` a factor's and `sd_g[x]` one; the
#' narrowest name wins. `cor ~ dlkjcorr(2)` and `cor_g` name correlations. A term with a named prior has all
#' its priors on its columns as they are written. `"flat"` and `"reference"` leave these defaults in place.
#'
#' @section Two questions:
#' | Call | Predicts | Likelihood |
#' |---|---|---|
#' | `score_loo(fit)` | A new row of a known group | Of each row, given its group's effects |
#' | `score_loo(fit, groups = g)` | A whole new group | Of each group, with its effects integrated out |
#'
#' The same holds for [score_dic()], [score_waic()], [score_kfold()] and [compare_fits()]. The two kinds are
#' never compared (Merkle, Furr and Rabe-Hesketh, 2019).
#'
#' By group, the effects that only one group's rows have are integrated out by adaptive quadrature, for each
#' draw. Those that groups share, such as a crossed factor's, stay as drawn, and the printout says which are
#' which. If a group's own effects are crossed or too many, only k-fold can score it.
#'
#' In LOO by row, a row that is alone in its group, or that moves it too far for importance sampling, has that
#' group's effects integrated out too. Only if that fails is the model refitted.
#'
#' @section How it is fitted:
#' A Gaussian model with one grouping factor has its effects integrated out, from each group's sufficient
#' statistics. The few other parameters are sampled as in [fit_bayes()], and the effects then drawn exactly.
#' The innermost of nested factors is integrated out too, if it has the columns of the outer ones.
#'
#' Any other hierarchy gets four chains of the no-U-turn sampler. During warm-up it learns how much each
#' group's rows say of its effects, and samples those in coordinates that are centred for a large group and
#' non-centred for a small one. A run passes if no transition diverged, every effective sample size is over a
#' tenth of the draws, and R-hat is under 1.01, or 1.02 for an effect. Otherwise it is run again more
#' carefully, twice at most, before there is a warning. The chains start near one point, so they may miss a
#' distant second peak of a non-linear model.
#'
#' @section Limits:
#' A model may have 100,000 effects, and 20 for each group of a factor. Their draws take 8 bytes each: 320 MB
#' for 10,000 effects at the default `draws`. A factor with one level is refused.
#'
#' @references Merkle, E. C., Furr, D. and Rabe-Hesketh, S. (2019). Bayesian comparison of latent variable
#'   models: conditional versus marginal likelihoods. *Psychometrika*, 84, 802-829.
#' @examples
#' fit <- fit_bayes(circumference ~ age + (age | Tree), Orange)
#' fit
#' score_loo(fit)
#' score_loo(fit, groups = Tree)
#' @name occam-multilevel
NULL
