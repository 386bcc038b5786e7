#' The usual generics for maximum-likelihood fits
#'
#' A fit from [fit_ml()] answers these as an `lm` or `glm` does. [coef()], [AIC()], [BIC()],
#' [update()], [step()], [add1()] and [drop1()] work too, as do `$residuals`,
#' `$fitted.values` and `$df.residual`.
#'
#' `drop1()`, `add1()` and `step()` keep to the rows of the fit, and refuse a new term that is missing in
#' any of them. If the fit left rows out, the call of a model that `step()` moves to has the rest as its
#' `subset`.
#'
#' `deviance()` is the residual sum of squares or its GLM counterpart. For -2 times the log likelihood,
#' use [score_deviance()].
#'
#' @section Tests from car and lmtest:
#' `car::Anova()`, `car::linearHypothesis()`, and lmtest's `waldtest()`, `coeftest()` and `coefci()` use F
#' or t where a dispersion is estimated (Gaussian and Gamma models), and otherwise chi-square or z.
#' `car::Anova()` refits the model without each term. It gives Wald tests instead with
#' `test.statistic = "Wald"`, or with a covariance as `vcov.`.
#'
#' @section Differences from a glm:
#' * `BIC()` takes the sample size of [score_bic()], such as binomial trials, and not the rows.
#' * `confint()` gives Wald intervals, with t quantiles where a dispersion is estimated.
#' * `sigma()` is the root of the dispersion in `summary()`, so it is 1 for binomial and Poisson models.
#' * `weights()` is `NULL` for a fit without any.
#'
#' @param object,model,x,formula A fit from [fit_ml()].
#' @param type A string. For `residuals()`: `"deviance"`, `"pearson"`, `"working"` or `"response"`. For
#'   `rstandard()`: one of the first two, or for a linear model `"predictive"`. For `weights()`: `"prior"`.
#' @param test A string, `"F"` or `"Chisq"`. The default is F if the family has a dispersion.
#' @param complete `FALSE` to leave out the aliased coefficients.
#' @param parm The names or numbers of coefficients. The default is all.
#' @param level The confidence level, a number between 0 and 1.
#' @param nsim How many responses to simulate for each row.
#' @param seed A number for [set.seed()], or `NULL`. The generator's state is restored afterwards.
#' @param ... For `anova()`, larger fits to test against. Otherwise it must be empty.
#' @return What the method for `lm` or `glm` returns.
#' @examples
#' fit <- fit_ml(brain ~ mass, hominins)
#' logLik(fit)
#' confint(fit)
#' residuals(fit)
#' anova(fit, update(fit, . ~ . + I(mass^2)))
#' @name occam_ml-methods
#' @importFrom stats gaussian na.omit
NULL

#' @rdname occam_ml-methods
#' @export
vcov.occam_ml <- function(object, complete = TRUE, ...) {
  check_dots_empty(...)
  check_flag(complete)
  names <- names(object$coefficients)
  covariance <- matrix(NA_real_, length(names), length(names), dimnames = list(names, names))
  covariance[object$estimated, object$estimated] <- pearson_dispersion(object) * unscaled_covariance(object)
  if (complete) covariance else covariance[object$estimated, object$estimated, drop = FALSE]
}

# The dispersion of standard errors, as in summary.lm() and summary.glm().
pearson_dispersion <- function(fit) {
  if (!has_dispersion(fit$family)) {
    return(1)
  }
  squares <- if (has_precisions(fit$family)) fit$core$loss else sum(row_residuals(fit, "pearson")^2)
  if (stats::df.residual(fit) > 0) squares / stats::df.residual(fit) else NaN
}

# Infinite degrees of freedom turn t quantiles into normal ones.
wald_df <- function(fit) {
  if (has_dispersion(fit$family)) stats::df.residual(fit) else Inf
}

wald_quantile <- function(fit, level) {
  if (wald_df(fit) > 0) stats::qt((1 + level) / 2, wald_df(fit)) else NaN
}

#' @rdname occam_ml-methods
#' @export
confint.occam_ml <- function(object, parm, level = 0.95, ...) {
  check_dots_empty(...)
  check_level(level)
  margin <- wald_quantile(object, level) * sqrt(diag(stats::vcov(object)))
  limits <- object$coefficients + outer(margin, c(-1, 1))
  colnames(limits) <- interval_labels(level)
  if (missing(parm)) limits else limits[parm, , drop = FALSE]
}

#' @rdname occam_ml-methods
#' @export
logLik.occam_ml <- function(object, ...) {
  check_dots_empty(...)
  model <- as_model(object)
  deviance <- total_deviance(model_deviance(model))
  structure(-deviance / 2, df = model$df, nobs = sample_size(model$basis), class = "logLik")
}

#' @importFrom stats extractAIC
#' @export
extractAIC.occam_ml <- function(fit, scale = 0, k = 2, ...) {
  c(fit$rank, stats::AIC(fit, k = k))
}

#' @rdname occam_ml-methods
#' @importFrom stats nobs
#' @export
nobs.occam_ml <- function(object, ...) {
  row_count(object$design)
}

#' @rdname occam_ml-methods
#' @export
df.residual.occam_ml <- function(object, ...) {
  stats::nobs(object) - object$rank
}

#' @rdname occam_ml-methods
#' @export
deviance.occam_ml <- function(object, ...) {
  if (has_trials(fit_distribution(object))) sum(row_residuals(object)^2) else object$core$loss
}

#' @rdname occam_ml-methods
#' @importFrom stats sigma
#' @export
sigma.occam_ml <- function(object, ...) {
  sqrt(pearson_dispersion(object))
}

#' @rdname occam_ml-methods
#' @importFrom stats weights
#' @export
weights.occam_ml <- function(object, type = "prior", ...) {
  check_choice(type, "prior")
  check_dots_empty(...)
  if (!is.null(object$design$weights)) by_row(object, object$design$weights)
}

#' @rdname occam_ml-methods
#' @importFrom stats family
#' @export
family.occam_ml <- function(object, ...) {
  stats_family(object$family)
}

#' @importFrom stats variable.names
#' @export
variable.names.occam_ml <- function(object, ...) {
  names(object$coefficients)[object$estimated]
}

#' @importFrom stats case.names
#' @export
case.names.occam_ml <- function(object, ...) {
  as.character(take_rows(object$design$ids, counted_rows(object$design)))
}

#' @rdname occam_ml-methods
#' @export
formula.occam_ml <- function(x, ...) {
  stats::formula(x$design$terms)
}

#' @rdname occam_ml-methods
#' @export
terms.occam_ml <- function(x, ...) {
  x$design$terms
}

#' @rdname occam_ml-methods
#' @export
model.matrix.occam_ml <- function(object, ...) {
  check_dots_empty(...)
  design <- object$design
  structure(design_matrix(design), assign = take_rows(design$assign, design$selected))
}

#' @rdname occam_ml-methods
#' @export
model.frame.occam_ml <- function(formula, ...) {
  check_dots_empty(...)
  structure(design_frame(formula$design), na.action = formula$na.action)
}

#' @rdname occam_ml-methods
#' @importFrom stats simulate
#' @export
simulate.occam_ml <- function(object, nsim = 1, seed = NULL, ...) {
  check_dots_empty(...)
  check_count(nsim)
  if (!is.null(seed)) local_seed(seed)
  design <- object$design
  check_memory(3 * nsim * length(design$ids), "So many simulations", "Ask for fewer.")
  mean <- rep(row_values(object, "mean"), nsim)
  weights <- design$trials %||% design$weights %||% 1
  values <- random_responses(object$family, mean, pearson_dispersion(object), weights)
  labels <- list(design$ids, paste0("sim_", seq_len(nsim)))
  as.data.frame(matrix(values, ncol = nsim, dimnames = labels))
}
