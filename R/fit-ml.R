#' Fit a linear or generalised linear model by maximum likelihood
#'
#' Takes the formulas and families of [lm()] and [glm()] and gives their estimates, without
#' building the model matrix.
#'
#' @details
#' A column is left out as aliased only when what remains of it could be rounding error, so
#' ill-conditioned models such as raw polynomials keep all their terms. Its coefficient is `NA`.
#'
#' If some rows can be predicted perfectly (separation), no finite estimates maximise the
#' likelihood. The fit warns, names the coefficients concerned and has `converged = FALSE`; its
#' deviance is the limit that the likelihood approaches.
#'
#' A model may have up to 10,000 columns.
#'
#' @param formula A formula with a response, as for [lm()]. A binomial response may be 0 and 1,
#'   logical, a factor of two levels (the first is failure), `cbind(successes, failures)`, or
#'   proportions with their trials as `weights`.
#' @param data A data frame. Variables that it lacks are looked up where the formula was written.
#' @param family A family object, function or name:
#'   * [gaussian()] or [Gamma()], with the identity, log or inverse link;
#'   * [binomial()], with the logit, probit, cauchit, cloglog, log or identity link;
#'   * [poisson()], with the log, identity or square-root link.
#' @param weights A number of 0 or more for each row, looked up in `data` first. Gaussian weights
#'   are precisions; in the other families a weight multiplies its row's log likelihood, and the
#'   row is still one unit to cross-validation. A row of weight 0 counts for nothing.
#' @param offset A number for each row, added to the linear predictor.
#' @param subset The rows to use: a condition, or row numbers or names.
#' @param na.action What to do with rows that have missing values: leave them out ([na.omit()]),
#'   leave them out but give them `NA` in fitted values and residuals ([na.exclude()]), or stop
#'   ([na.fail()]).
#' @param contrasts A named list of contrasts for factors, as for [lm()].
#' @return A list of class `occam_ml`, which holds `coefficients`, `rank`, `converged` and `call`.
#'   For the generics that it answers, see [occam_ml-methods], [summary.occam_ml()] and
#'   [predict.occam_ml()].
#' @seealso [compare_fits()] to compare models.
#' @examples
#' fit <- fit_ml(brain ~ mass, hominins)
#' fit
#' summary(fit)
#'
#' fit_ml(am ~ wt, mtcars, family = binomial())
#' @export
fit_ml <- function(formula, data = NULL, family = gaussian(), weights = NULL, offset = NULL,
                   subset = NULL, na.action = na.omit, contrasts = NULL) { # nolint: object_name.
  family <- as_family(if (!missing(family)) family)
  extras <- given_extras()
  design <- read_design(if (!missing(formula)) formula, data, family, extras, contrasts)
  action <- if (missing(na.action)) "na.omit" else check_na_action(na.action)
  omitted <- if (!is.null(design$dropped)) omitted_rows(design, action)
  fit <- fit_design(design, family)
  fit$na.action <- omitted
  finish_fit(fit, match.call())
}

check_na_action <- function(action) {
  actions <- c("na.omit", "na.exclude", "na.fail")
  if (is.function(action)) {
    action <- Find(function(name) identical(action, getExportedValue("stats", name)), actions)
  }
  check_choice(action %||% "another function", actions, "na.action")
}

# The `na.action` element of a fit, as stats::naresid() reads it.
omitted_rows <- function(design, action) {
  dropped <- design$dropped
  if (action == "na.fail") {
    refuse("missing", c(
      "Can't use {describe_dropped(dropped$ids, dropped)}.",
      i = "Use {.code na.action = na.omit} to leave such rows out."
    ))
  }
  order <- order(dropped$rows)
  positions <- findInterval(dropped$rows[order], sort(design$rows)) + seq_along(order)
  structure(positions, names = dropped$ids[order], class = substring(action, 4L))
}

fit_design <- function(design, family) {
  fit <- new_ml_fit(core_fit_ml(design, family, runtime("Fitting")), design, family)
  if (!is_least_squares(family)) fit$notes <- fit_cautions(fit)
  fit
}

new_ml_fit <- function(result, design, family) {
  core <- result$core
  if (core$status == "failed") {
    refuse("convergence", c(
      "Can't find the maximum of this model's likelihood.",
      i = "Try a link that keeps every mean in range, such as the logit or log, or fewer terms."
    ))
  }
  coefficients <- rep(NA_real_, length(design$columns))
  names(coefficients) <- design$columns
  estimated <- if (is.null(design$selected)) core$kept else design$selected[core$kept]
  coefficients[estimated] <- result$coefficients
  fit <- list(
    coefficients = coefficients, rank = length(estimated), estimated = estimated,
    converged = core$status != "separated", dispersion = result$dispersion,
    family = family, design = design, core = core, format = 2L
  )
  class(fit) <- "occam_ml"
  fit
}

fit_cautions <- function(fit) {
  weights <- fit$design$weights
  fractional <- if (has_trials(fit_distribution(fit)) && !is.null(weights) && !all(is_whole(weights))) {
    caution(
      "weights", "The binomial weights are not whole numbers, and yet count as ",
      format_df(sum(weights)), " trials. Their scale changes every score."
    )
  }
  c(fractional, switch(fit$core$status,
    separated = caution_separation(fit),
    boundary = caution(
      "boundary", "The likelihood is highest where a mean is at the end of its range, ",
      "so the standard errors do not hold. The logit and log links keep means inside it."
    )
  ))
}

caution_separation <- function(fit) {
  # The information has all but vanished in the directions along which the estimates grow.
  errors <- if (is.null(fit$ridge)) sqrt(diag(unscaled_covariance(fit))) else 0
  sizes <- column_sds(fit$design)[fit$core$kept]
  sizes[sizes == 0] <- 1
  growing <- names(fit$coefficients)[fit$estimated][errors * sizes > 100]
  caution(
    "separation", "Separation: the model predicts some rows perfectly, so the estimates",
    if (length(growing) > 0L) paste(" of", enumerate(backtick(growing))),
    " grow without limit and have not converged. The deviance is their limit."
  )
}

# One value for each row of `design`, named as in core_row_values().
row_values <- function(fit, what, design = fit$design, dispersion = fit$dispersion) {
  core_row_values(design, fit$family, fit$core, what, dispersion, runtime("Computing"))
}

unscaled_covariance <- function(fit) {
  core_covariance(fit$design, fit$family, fit$core, runtime("Inverting"))
}

is_exact <- function(fit) {
  fit$core$status == "exact"
}

parameter_count <- function(fit) {
  fit$rank + has_dispersion(fit$family)
}
