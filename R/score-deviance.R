#' Deviance, in sample or on new data
#'
#' The deviance is -2 times the log likelihood. (It is not what [stats::deviance()] gives, which for
#' a linear model is the residual sum of squares.) On `newdata`, each row is scored under the
#' estimates from the fitted rows.
#'
#' @details
#' `score_deviance()` also takes fits from [fit_bayes()], rstanarm and brms.
#'
#' A model that passes through every point has a deviance of `-Inf`, and `Inf` on new data.
#'
#' The new rows of an `lmer()` fit are scored by their marginal likelihood, as its fitted rows are:
#' their groups count as new draws of the random effects.
#'
#' @param x A formula; a fit from [fit_ml()], [lm()], [glm()] or [aov()]; or any other fit with a
#'   [logLik()] method, such as `nls()`, `MASS::glm.nb()`, `lme4::lmer()` or `mgcv::gam()`. A mixed
#'   model fitted by REML is refitted by maximum likelihood, with a message.
#' @param newdata A data frame of rows to score, or `NULL` for the fitted rows.
#' @param data,family With a formula, its data frame and family, as in [fit_ml()]. The default
#'   family is Gaussian.
#' @param sigma For a Gaussian model, a string: `"ml"` for `sqrt(RSS / n)`, or `"unbiased"` to
#'   divide by the residual degrees of freedom.
#' @param draws With a formula, posterior draws as for [score_dic()].
#' @param average For a fit from [fit_bayes()]: `TRUE` to average each row's likelihood over the
#'   posterior, or `FALSE` to take it at the mode. The default is the mode in sample, and the average,
#'   which WAIC and LOO estimate, on `newdata`. Other draws are always averaged.
#' @param ... With a formula, `weights`, `offset` and `subset`, as in [fit_ml()].
#' @return A [score][occam_score].
#' @examples
#' score_deviance(brain ~ mass, data = hominins)
#'
#' fit <- fit_ml(mpg ~ wt, mtcars[1:16, ])
#' score_deviance(fit)
#' score_deviance(fit, newdata = mtcars[17:32, ])
#' @export
score_deviance <- function(x, newdata = NULL, data = NULL, family = NULL,
                           sigma = c("ml", "unbiased"), draws = NULL, average = NULL, ...) {
  sigma <- check_choice(sigma, c("ml", "unbiased"))
  if (missing(x)) x <- NULL
  if (inherits(x, "formula") && !is_named_argument("newdata", parent.frame())) {
    # After a formula, unnamed arguments are its data and family, as in every other score.
    if (is.null(data) || is_family_like(data)) {
      family <- family %||% data
      data <- newdata
      newdata <- NULL
    } else if (!is.null(newdata) && !is_named_argument("data", parent.frame())) {
      refuse("argument", "Name the rows to fit as {.arg data}, and those to score as {.arg newdata}.")
    }
  }
  if (is_bayesian(x) || !is.null(draws)) {
    if (sigma == "unbiased") refuse("argument", "{.arg sigma} is for maximum-likelihood fits.")
    posterior <- as_posterior(x, data, draws, family, ..., newdata = newdata)
    return(bayes_deviance(posterior, !is.null(newdata), average))
  }
  if (!is.null(average)) refuse("argument", "{.arg average} is for posterior draws.")
  ml_deviance(as_fit(x, data, family, ...), newdata, sigma)
}

bayes_deviance <- function(posterior, new, average) {
  average <- average %||% (new || is.null(posterior$fit))
  check_flag(average)
  criterion <- if (new) "test" else "deviance"
  if (average) {
    return(draws_score(criterion, predictive_pass(posterior, "test"), posterior, NULL))
  }
  if (is.null(posterior$fit)) refuse("argument", "Only a fit from {.fn fit_bayes} has a mode.")
  at <- mode_likelihood(posterior$fit, posterior)
  new_score(
    criterion, at$deviance, at$se, 0, at$pointwise, at$n, at$df, posterior$basis, posterior$notes,
    at_mode = TRUE
  )
}

ml_deviance <- function(fit, newdata, sigma) {
  if (sigma == "unbiased" && !(inherits(fit, "occam_ml") && fit$family$family == "gaussian")) {
    refuse("argument", "{.code sigma = \"unbiased\"} needs a Gaussian linear model or GLM.")
  }
  if (!is.null(newdata)) {
    return(test_score(fit, newdata, sigma))
  }
  in_sample <- if (sigma == "ml") likelihood(fit) else likelihood_at(fit, pearson_dispersion(fit))
  criterion_score("deviance", fit, in_sample)
}

# Whether the caller's own caller, whose frame is `env`, gave this argument by name.
is_named_argument <- function(name, env) {
  given <- names(match.call(function(...) NULL, sys.call(sys.parent()), envir = env))
  any(nzchar(given) & startsWith(name, as.character(given)))
}

test_score <- function(fit, newdata, sigma) {
  scored <- new_rows_deviance(fit, newdata, sigma)
  design <- scored$design
  total <- if (is.null(scored$pointwise)) c(scored$deviance, NA) else core_total(scored$pointwise)
  ids <- take_rows(design$ids, counted_rows(design))
  impossible <- ids[scored$pointwise %in% Inf]
  notes <- c(
    fit$notes,
    if (anyNA(scored$pointwise)) caution_inestimable(ids[is.na(scored$pointwise)]),
    if (length(impossible) > 0L) {
      caution("impossible", "The model gives no probability to ", name_rows(impossible), ".")
    }
  )
  new_score(
    "test", nan_as_na(total[1L]), total[2L], 0, nan_as_na(scored$pointwise),
    sample_size(design, fit$family), model_df(fit), fit_basis(fit, design), notes
  )
}

# The `design` of the new rows, and their `pointwise` deviance or else its total, `deviance`.
new_rows_deviance <- function(fit, newdata, sigma) {
  UseMethod("new_rows_deviance")
}

#' @export
new_rows_deviance.occam_ml <- function(fit, newdata, sigma) {
  design <- design_for(fit$design, newdata, fit$family)
  dispersion <- if (sigma == "ml") fit$dispersion else pearson_dispersion(fit)
  pointwise <- row_values(fit, "deviance", design, dispersion)
  list(design = design, pointwise = take_rows(pointwise, counted_rows(design)))
}

#' @export
report.occam_deviance <- function(x) {
  if (!is.null(x[["draws"]])) {
    return(score_report(x, c("Each row's likelihood is averaged over the posterior.", draws_findings(x))))
  }
  log_lik <- paste("Log likelihood", format_fixed(-x$estimate / 2))
  if (isTRUE(x$at_mode)) log_lik <- paste(log_lik, "at the posterior mode")
  score_report(x, paste0(log_lik, ", with ", describe_df(x$df), "."))
}

#' @export
report.occam_test <- report.occam_deviance
