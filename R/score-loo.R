#' Leave-one-out cross-validation
#'
#' LOO is -2 times the sum of each row's log density under the model refitted without that row. The
#' columns of the model, spline knots and the scaling of [fit_ridge()] included, are built once from all
#' the rows. "Exact" means equal to refits on those columns.
#'
#' @section Maximum-likelihood fits:
#' For a linear model the result is exact and needs no refits, apart from the few rows where the
#' closed form would lose digits, such as gross outliers.
#'
#' A GLM is refitted once for each row. In a large one, a single Newton step stands in for each refit
#' except where that is doubtful, and `refit = "all"` makes it exact.
#'
#' A row that the others can't predict, such as the only one of its level, scores `NA`. A row that
#' they make impossible scores `Inf`. Either way a warning names it.
#'
#' @section Posterior draws:
#' Each row is scored by its posterior predictive density given the others, which is estimated by
#' Pareto-smoothed importance sampling (see [score_waic()] for the reference). That fails for a row
#' whose Pareto k is over 0.7, or over `1 - 1 / log10(draws)` with fewer than 2,200 draws, and a warning
#' names such rows. Over 0.5, the Monte Carlo error is `NA`.
#'
#' A fit from [fit_bayes()] is refitted for each row that its draws can't be trusted to reach, in LOO, k-fold
#' and on new data alike. The row's density is then the ratio of the marginal likelihoods with and without it,
#' which is exact for a Gaussian linear model with normal or flat priors, and otherwise comes from bridge
#' sampling. LOO and k-fold use the posterior itself, even if the fit is a quadratic approximation.
#'
#' @section Groups:
#' With `groups`, each group is left out whole and scored by its joint density: see [occam-criteria]. Any
#' model that [score_kfold()] can refit has this kind of LOO, and a [multilevel fit][occam-multilevel] has it
#' from its draws.
#'
#' @section Thresholds:
#' A GLM of `n` rows and `p` coefficients is large when `n^2 (p + 20)` is over 2e9: about 7,000 rows for
#' 20 coefficients. `refit = "all"` is refused above 1e14. A row is doubtful if its leverage, or the
#' squared length of its Newton step in standard errors, is 0.05 or more.
#'
#' A Bayesian fit is refitted for a row whose k is within 0.2 of the limit, whose weights leave under a fifth
#' of the draws effective (half, in LOO with exact refits), or that shifts mass to a peak that the draws
#' hardly visit; for up to 500 rows.
#'
#' @inheritParams score_dic
#' @param x A formula; a fit from [fit_ml()], [fit_ridge()], [lm()], [glm()] or [aov()]; anything that
#'   [score_waic()] takes; or with `groups`, anything that [score_kfold()] takes.
#'   A formula without `draws` is fitted by maximum likelihood.
#' @param r_eff The effective share of the draws: a number, or one for each row. It sets how many
#'   ratios are smoothed. The default is the fit's own for [fit_bayes()], and otherwise 1.
#' @param predictive A string. `"plugin"` scores a row at the refit's estimates. For a linear model,
#'   `"student"` uses the t distribution of a new observation, which allows for the error in those
#'   estimates and is much steadier in small samples.
#' @param refit Which rows of a GLM or a Bayesian fit to refit, a string: `"auto"`, `"all"`,
#'   `"doubtful"` or, for draws, `"none"`.
#' @return A [score][occam_score], which also holds
#'   * `method`: `"closed form"`, `"refits"` or `"nested"` (see [fit_ridge()]), which are exact,
#'     or `"newton"` or `"psis"`;
#'   * `refitted`: the names of the rows that were refitted;
#'   * for draws, `p_loo` and each row's `pareto_k`, which is `-Inf` if its likelihood is constant;
#'   * otherwise `squared_error`, the weighted sum of squared prediction errors (PRESS), and `mse`, their
#'     weighted mean.
#' @examples
#' score_loo(brain ~ mass, hominins)
#' score_loo(brain ~ mass, hominins, predictive = "student")
#' score_loo(am ~ wt, mtcars, family = binomial())
#' score_loo(fit_bayes(brain ~ mass, hominins))
#' @export
score_loo <- function(x, data = NULL, family = NULL, predictive = c("plugin", "student"),
                      refit = c("auto", "all", "doubtful", "none"), draws = NULL, r_eff = NULL, ...,
                      groups = NULL) {
  predictive <- check_choice(predictive, c("plugin", "student"))
  refit <- check_choice(refit, c("auto", "all", "doubtful", "none"))
  groups <- rlang::enquo(groups)
  # A finished fit may be given the data in which to find its groups.
  spare <- !rlang::quo_is_null(groups) && !missing(x) && !inherits(x, "formula")
  model <- if (is.null(draws)) {
    read_model(x, if (!spare) data, family, ...)
  } else {
    read_posterior(x, data, draws, family, ...)
  }
  if (model$bayesian && predictive == "student") {
    refuse("argument", "{.arg predictive} is for maximum-likelihood fits.")
  }
  if (!model$bayesian && (refit == "none" || !is.null(r_eff))) {
    refuse("argument", "{.arg r_eff} and {.code refit = \"none\"} are for posterior draws.")
  }
  if (spare && !is.null(data)) model$data <- data
  single_score(
    model, "loo", predictive = predictive, refit = refit, r_eff = r_eff,
    groups = group_codes(groups, model, data)
  )
}

loo_score <- function(model, how) {
  if (model$bayesian) {
    return(psis_score(model, how))
  }
  if (identical(how$predictive, "student") && !(isTRUE(model$least_squares) && is.null(how$groups))) {
    refuse("argument", "{.code predictive = \"student\"} needs a least-squares fit, without {.arg groups}.")
  }
  if (is.null(how$groups)) {
    return(model_loo(model, how))
  }
  plan <- list(runs = list(list(folds = as.vector(how$groups))))
  held_out_score("loo", model, plan, how$groups, method = "refits", refitted = attr(how$groups, "labels"))
}

#' @export
model_loo.default <- function(model, how) {
  decline(
    "LOO by rows needs a linear model, a GLM or posterior draws.",
    "Use k-fold, or give `groups` to leave out whole groups."
  )
}

# Of one of our linear models. `leave_out()` gives what core_loo() does.
linear_loo_score <- function(model, how, method, leave_out, ...) {
  fit <- model$fit
  design <- model$design
  if (length(model$basis$ids) < 2L) refuse("no_rows", "Can't leave a row out of only one.")
  result <- if (is_exact(fit)) {
    list(pointwise = rep(NA_real_, length(design$ids)), squared_error = NA_real_)
  } else {
    leave_out()
  }
  counted <- counted_rows(design)
  how$in_sample <- if (is.null(result$in_sample)) {
    model_deviance(model)
  } else {
    list(pointwise = take_rows(result$in_sample, counted))
  }
  deviance <- how$deviance <- total_deviance(how$in_sample)
  squared_error <- nan_as_na(result$squared_error)
  score <- new_score(
    "loo", model, take_rows(result$pointwise, counted),
    notes = loo_cautions(fit, result), deviance = deviance, squared_error = squared_error,
    mse = squared_error / sum(design$weights %||% length(design$ids)), method = method,
    predictive = how$predictive %||% "plugin", refitted = design$ids[result$refitted], ...
  )
  score$penalty <- score$estimate - deviance
  score
}

refit_method <- function(fit, refit) {
  if (is_least_squares(fit$family)) {
    return("closed form")
  }
  if (refit == "all" && !can_refit_all(fit$design, limit = 1e14)) {
    refuse("too_large", c(
      "Refitting this model {format_count(row_count(fit$design))} times would take many hours.",
      i = "Use {.code refit = \"auto\"}, whose error is negligible at this size."
    ))
  }
  if (refit == "all" || (refit == "auto" && can_refit_all(fit$design))) "refits" else "newton"
}

can_refit_all <- function(design, times = 1, limit = 2e9) {
  rows <- row_count(design)
  times * rows^2 * (min(length(design_columns(design)), rows) + 20) <= limit
}

loo_cautions <- function(fit, result) {
  if (is_exact(fit)) {
    return(caution("saturated", saturation_note))
  }
  whole_rows <- if (!has_precisions(fit$family) && any(fit$design$weights > 1)) {
    "Each row is left out whole, with all its trials or copies."
  }
  if (length(result$refitted) + length(result$inestimable) == 0L) {
    return(whole_rows)
  }
  warn <- function(rows, cause, ...) {
    if (length(rows) > 0L) caution(cause, "Without ", name_each_row(fit$design$ids[rows]), ", ", ...)
  }
  impossible <- result$refitted[result$pointwise[result$refitted] %in% Inf]
  c(
    whole_rows,
    warn(
      result$inestimable, "inestimable", "the model can't predict it, so LOO is NA.",
      describe_lone_levels(fit$design, result$inestimable)
    ),
    warn(result$failed, "convergence", "the fit does not converge, so LOO is NA."),
    warn(result$exact, "saturated", "the model passes through every point and has no variance."),
    warn(
      intersect(impossible, result$separated), "separation",
      "the other rows are separated and rule it out, so LOO is infinite."
    ),
    warn(
      setdiff(impossible, c(result$separated, result$exact)), "impossible",
      "the model predicts an impossible mean for it, so LOO is infinite."
    )
  )
}

describe_lone_levels <- function(design, rows) {
  lone <- NULL
  for (name in names(Filter(is.factor, design$variables))) {
    x <- take_rows(design$variables[[name]], design$rows)
    counts <- tabulate(take_rows(x, counted_rows(design)), nlevels(x))
    levels <- x[rows][counts[x[rows]] == 1L]
    lone <- c(lone, sprintf("`%s` = \"%s\"", name, levels))
  }
  if (length(lone) > 0L) paste0(" Only one row has ", enumerate(lone), ".")
}

#' @export
report.occam_loo <- function(x) {
  if (is.null(x$method)) {
    return(score_report(x))
  }
  if (x$method == "psis") {
    return(score_report(x, psis_findings(x)))
  }
  how <- switch(x$method,
    "closed form" = "Exact, in closed form",
    refits = paste("Exact, from", count_of(length(x$refitted), "refit")),
    nested = "Exact, with lambda tuned again without each row",
    newton = paste(
      "Approximate, from a Newton step for each row and exact refits of",
      count_of(length(x$refitted), "doubtful row")
    )
  )
  score_report(x, c(
    if (is.finite(x$penalty)) {
      sprintf("Deviance %s, plus a penalty of %s.", format_fixed(x$deviance), format_fixed(x$penalty))
    },
    squared_error_finding(x),
    paste0(how, if (identical(x$predictive, "student")) ", with Student-t predictions", "."),
    if (isTRUE(x$tuned_by_tenths)) "Lambda was tuned again without each tenth of the rows."
  ))
}

squared_error_finding <- function(x) {
  if (!is.na(x$mse %||% NA)) {
    real <- drop_noise(sqrt(x$mse), diff(range(x$basis$response %||% 0))) > 0
    sprintf("Squared error %s (mean %s).", format_digits(real * x$squared_error), format_digits(real * x$mse))
  }
}
