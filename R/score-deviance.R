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
#' The new rows of a maximum-likelihood mixed model are scored by their marginal likelihood, as its fitted
#' rows are: their groups count as new draws of the group effects.
#'
#' @param x A formula, or a fit from this or [another package][occam-adapters]. A formula with group effects,
#'   such as `y ~ x + (1 | g)`, is fitted by lme4. A fit by REML is refitted by maximum likelihood.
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
  model <- if (is.null(draws)) {
    read_model(x, data, family, ...)
  } else {
    read_posterior(x, data, draws, family, ...)
  }
  check_data(newdata)
  if (!is.null(average)) {
    check_flag(average)
    if (!model$bayesian) refuse("argument", "{.arg average} is for posterior draws.")
    if (!average && is.null(model$mode)) {
      refuse("argument", "Only a fit from {.fn fit_bayes} that is not hierarchical has a mode.")
    }
  }
  if (sigma == "unbiased") model <- with_unbiased_sigma(model)
  single_score(model, if (is.null(newdata)) "deviance" else "test", newdata = newdata, average = average)
}

# Whether the caller's own caller, whose frame is `env`, gave this argument by name.
is_named_argument <- function(name, env) {
  given <- names(match.call(function(...) NULL, sys.call(sys.parent()), envir = env))
  any(nzchar(given) & startsWith(name, as.character(given)))
}

deviance_score <- function(model, how) {
  bayesian <- .subset2(model, "bayesian")
  if (!bayesian || !(how$average %||% is.null(model$mode))) {
    return(likelihood_score("deviance", model, how, at_mode = bayesian))
  }
  draws <- scored_draws(model, how)
  if (!is.null(draws$by_group)) draws <- scored_groups(draws, how)
  draws_score("deviance", model, draws, averaged_pass(draws[!names(draws) %in% c("refit", "integrate")]))
}

# The deviance in sample, plus a `penalty`.
likelihood_score <- function(criterion, model, how, penalty = 0, notes = NULL, ...) {
  if (is.null(how$in_sample)) how$in_sample <- checked_deviance(model)
  if (is.null(how$deviance)) how$deviance <- total_deviance(how$in_sample)
  model <- unclass(model)
  if (identical(how$deviance, -Inf)) {
    notes <- c(notes, caution("saturated", saturation_note))
    if (criterion != "deviance") penalty <- NA_real_
  }
  if (!how$pointwise) {
    return(list(estimate = how$deviance + penalty, notes = notes))
  }
  shares <- how$in_sample$pointwise
  units <- if (!is.null(shares)) common_units(model$basis$clusters, how$groups)
  if (!is.null(shares) && !identical(penalty, 0)) {
    shares <- shares +
      if (is.null(units)) penalty / length(shares) else row_shares(penalty / max(units), units)
  }
  new_score(
    criterion, model, shares, how$deviance + penalty, penalty, model$basis, notes, NA_real_, units,
    scored_size(model, how), deviance = how$deviance, ...
  )
}

total_deviance <- function(result) {
  nan_as_na(result$deviance %||% core_total(result$pointwise)[1L])
}

# Methods may come from anywhere, so their answers are checked.
checked_deviance <- function(model, newdata = NULL) {
  result <- model_deviance(model, newdata)
  basis <- .subset2(if (is.null(newdata)) model else result, "basis")
  by_row <- is.numeric(result$pointwise) && length(result$pointwise) == length(basis$ids)
  if (is.null(basis) || !(by_row || is.null(result$pointwise) && is.numeric(result$deviance))) {
    refuse("protocol", c(
      "{.fn model_deviance} must give a value for each row, and the {.var basis} of any new rows.",
      i = "See {.code ?\"occam-protocol\"}."
    ))
  }
  if (by_row) result$pointwise <- as.double(result$pointwise)
  result
}

saturation_note <- paste(
  "The model is saturated: it passes through every point, so its likelihood has no maximum and",
  "it can't be scored."
)

test_score <- function(model, how) {
  if (is.null(how$newdata)) refuse_criterion("test")
  if (model$bayesian && (how$average %||% TRUE)) {
    draws <- scored_draws(model, how)
    result <- averaged_pass(draws)
    notes <- c(
      if (length(result$doubtful) > 0L) unreached_caution(name_units(draws, result$doubtful)),
      if (isTRUE(result$unmixed)) unmixed_caution()
    )
    return(draws_score("test", model, draws, result, notes))
  }
  scored <- checked_deviance(model, how$newdata)
  ids <- scored$basis$ids
  impossible <- ids[scored$pointwise %in% Inf]
  notes <- c(
    if (anyNA(scored$pointwise)) caution_inestimable(ids[is.na(scored$pointwise)]),
    if (length(impossible) > 0L) {
      caution("impossible", "The model gives no probability to ", name_rows(impossible), ".")
    }
  )
  new_score(
    "test", model, scored$pointwise, total_deviance(scored),
    basis = scored$basis, notes = notes, units = common_units(scored$basis$clusters), at_mode = model$bayesian
  )
}

#' @export
report.occam_deviance <- function(x) {
  if (!is.null(x[["draws"]])) {
    averaged <- "This is -2 lppd: each row's likelihood is averaged over the posterior."
    return(score_report(x, c(averaged, draws_findings(x))))
  }
  log_lik <- paste("Log likelihood", format_fixed(-x$estimate / 2))
  if (isTRUE(x$at_mode)) log_lik <- paste(log_lik, "at the posterior mode")
  score_report(x, paste0(log_lik, ", with ", describe_df(x$df), "."))
}

#' @export
report.occam_test <- report.occam_deviance
