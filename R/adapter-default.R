#' Fits from other packages
#'
#' A package's [logLik()] is a claim that occam checks. For each class below, it computes the likelihood
#' of every row, or of every group, from the fit's estimates, and those must add up to the claim. They give
#' `se_delta`, the deviance of new rows and k-fold.
#'
#' | Package | Fits | Conventions |
#' |---|---|---|
#' | stats | `lm()`, `aov()`, `glm()`, `nls()` | Gaussian weights are precisions, and others are copies |
#' | stats, forecast | `arima()`, `Arima()`, `ets()` | See "Time series" |
#' | lme4 | `lmer()`, `glmer()`, `glmer.nb()`; also from lmerTest and `afex::mixed()` | See "Group effects" |
#' | glmmTMB | `glmmTMB()` | All weights are copies, apart from binomial trials |
#' | nlme | `lme()`, `gls()`, `nlme()`, `gnls()` | New rows need a linear model with independent errors |
#' | mgcv | `gam()`, `bam()`, a Gaussian `gamm()` | Effective df, and the maximum-likelihood dispersion |
#' | MASS, nnet | `glm.nb()`, `polr()`, `multinom()` | |
#' | pscl | `zeroinfl()`, `hurdle()` | |
#' | ordinal | `clm()`, `clmm()` | |
#' | survival, AER | `survreg()`, `tobit()` | Weights are copies |
#' | survival | `coxph()`, `clogit()` | No pointwise values. Strata and ties must be the same |
#' | VGAM | `vglm()` of common families | In sample only |
#' | rstanarm, brms | Any fit with `log_lik()` | Weights are copies. For brms's k-fold, pass `brms::kfold()` |
#' | loo | Results of `loo()`, `waic()`, `kfold()` | They are finished scores, whose data can't be checked |
#' | coda, rjags, posterior | Draws of `log_lik[1]`, ... or of `deviance` | Other draws are refused |
#'
#' A fit by REML is refitted by maximum likelihood. One that has not converged is named, and scores `NA`.
#'
#' @section Group effects:
#' Group effects are integrated out: exactly in a Gaussian model, and otherwise by adaptive quadrature. So a
#' GLMM's score does not depend on the package or on `nAGQ`, and can differ from `AIC()`, which uses Laplace's
#' approximation. A note gives both. Crossed factors, and nests of over three factors or four effects, have no
#' such quadrature: each factor then corrects Laplace's approximation with the others held at their mode.
#'
#' Estimates can fall short of the maximum, as Laplace's do in small groups, and as an optimiser's do on a
#' slope in calendar years. The score is then taken at the maximum over the coefficients, the covariances
#' and the scale, and a note says so. Other parameters, such as zero inflation, keep their estimates, and so
#' does a fit with a structured covariance such as `ar1()`. Your fit is never changed.
#'
#' A `gam()` with `bs = "re"` or `"fs"`, a frailty and a Stan fit with group effects have likelihoods that are
#' conditional on those effects. They have no BIC, and are ranked against mixed models only by k-fold.
#'
#' @section Time series:
#' A fit with `lambda` is scored on the scale of the series, and `ets()` gets back its constant. Differencing
#' conditions on the first values, so models that difference unequally compare only by rolling-origin `folds`:
#' see [score_kfold()].
#'
#' @section What is refused:
#' | Fit | Why | Instead |
#' |---|---|---|
#' | `glmer()` with a dispersion, such as Gamma | Its `logLik()` is not the likelihood | glmmTMB |
#' | `glmer(nAGQ = 0)` | Its estimates do not maximise the likelihood | `nAGQ = 1` |
#' | `glmmPQL()`, a non-Gaussian `gamm()` | They have no likelihood | `glmer()`, `gam()` |
#' | `rlm()` | It maximises no likelihood | `gam(family = scat())` |
#' | `multinom(decay = )`, `arima(method = "CSS")` | The same | The default |
#' | Zero inflation of a Gaussian | It adds a probability to a density | `ziGamma()`, `tweedie()` |
#'
#' @section Other classes:
#' Any other fit with a `logLik()` is scored by it, and compared only with fits of its own class and family,
#' with a warning that the comparison is unchecked. So is a fit whose rows do not add up to its claim. To lift
#' that, write an adapter: see [occam-protocol].
#' @name occam-adapters
NULL

#' @export
as_model.default <- function(x, ...) {
  if (!is.object(x) || inherits(x, c("data.frame", "occam_result"))) {
    refuse_argument("x", "a formula or a fitted model", x)
  }
  unchecked_model(x)
}

# `variant` is whatever else must match.
unchecked_model <- function(x, variant = NULL, notes = NULL, claimed = claimed_log_lik(x)) {
  family <- or_null(stats::family(x)$family)
  if (rlang::is_string(family)) check_has_likelihood(family)
  design <- or_null(adopt_observations(x, stats::model.frame(x), "real")) %||%
    or_null(adopt_observations(x, stats::model.frame(x), "category"))
  size <- attr(claimed, "nobs") %||% or_null(stats::nobs(x))
  basis <- if (is.null(design) ||
    !is.null(size) && size != row_count(design) && size != sum(design$weights)) {
    list(size = size)
  } else {
    copies <- !is.null(size) && size != row_count(design)
    design_basis(design, "density", "real", if (copies) "copies" else "precisions", foreign = TRUE)
  }
  basis$unchecked <- paste(c(class(x)[1L], sub("[(].*", "", family), variant), collapse = " ")
  basis$measure <- "unknown"
  model_of(
    x, "occam_model_claimed", basis, attr(claimed, "df"), design = design, notes = notes,
    in_sample = list(deviance = -2 * as.numeric(claimed)), averages = is.null(design$response_levels)
  )
}

claimed_log_lik <- function(x) {
  claimed <- tryCatch(if (isS4(x)) stats4::logLik(x) else stats::logLik(x), error = identity)
  if (length(claimed) != 1L || is.na(claimed) || is.null(attr(claimed, "df"))) {
    refuse("no_likelihood", c(
      "Can't get a log likelihood from this {.cls {class(x)[1]}}.",
      i = "Pass a formula, or a fit whose {.fn logLik} gives one number and its degrees of freedom."
    ), parent = if (inherits(claimed, "error")) claimed)
  }
  claimed
}

# For any model that has only its likelihood `in_sample`.
#' @export
model_deviance.occam_model_claimed <- function(model, newdata = NULL, ...) {
  if (!is.null(newdata)) decline_new_rows(model)
  model$in_sample
}

#' @export
model_held_out.occam_model_claimed <- function(model, runs, groups) {
  decline_new_rows(model)
}

decline_new_rows <- function(model) {
  decline(
    paste0("Can't score new rows under this ", class(model$fit)[1L], " fit."),
    "Compare it in sample, or give `score_kfold()` `fit` and `log_lik` functions."
  )
}

refuse_likelihood <- function(fit, reason, advice) {
  refuse("no_likelihood", c("Can't score this {.cls {class(fit)[1]}}: {reason}.", i = "{advice}"))
}

#' @export
model_mean.default <- function(model, newdata = NULL, ...) {
  fit <- model$fit
  if (is.null(newdata)) {
    return(stats::setNames(as.double(stats::na.omit(stats::fitted(fit))), model$design$ids))
  }
  check_no_summary(stats::formula(fit))
  if (!is.null(stats::getCall(fit)$offset)) {
    decline("This model's `predict()` may ignore its `offset` argument.", "Write `offset()` in the formula.")
  }
  means <- withCallingHandlers(
    as.double(stats::predict(fit, newdata = as.data.frame(newdata), type = "response", ...)),
    error = function(error) refuse("predict", "Can't predict {.arg newdata}.", parent = error)
  )
  if (length(means) != nrow(newdata)) {
    refuse("predict", "The model's {.fn predict} did not give a mean for each row.")
  }
  stats::setNames(means, row.names(newdata))
}
