#' Fit a ridge regression
#'
#' Minimises the residual sum of squares (for a GLM, the [deviance()]) plus
#' `lambda * sum(beta^2)`. By default the intercept is free, and the penalty is on the coefficients of
#' columns scaled by their divisor-n standard deviations, as in `MASS::lm.ridge()`. There may be more
#' columns than rows.
#'
#' @details
#' Given several lambdas, it takes the one with the least leave-one-out deviance. That is exact for a
#' linear model. For a GLM it follows the rule of [score_loo()], with the work counted over the whole
#' grid.
#'
#' The columns are scaled once, on all the rows, and keep that scale when rows are left out. So exact LOO
#' equals refits on those scaled columns, and differs from calling `fit_ridge()` on each smaller data set,
#' which would scale them anew. The response never informs the scaling.
#'
#' The least LOO of a grid is optimistic, because the same rows chose it. So [score_kfold()] and
#' [score_loo()] score each row at a lambda that was tuned without it. Where tuning once for each row
#' would take over about ten seconds, LOO tunes once for each tenth of the rows.
#'
#' AIC and BIC count the effective degrees of freedom, the trace of the hat matrix. A ridge fit has no
#' standard errors; for intervals, give normal priors to [fit_bayes()].
#'
#' @inheritParams fit_ml
#' @param lambda The penalty: a number of 0 or more, several to choose from, or `NULL` to search. The
#'   search starts with a grid from next to no shrinkage to next to no model, and goes on past an end that
#'   wins until LOO rises or levels off.
#' @param scale `FALSE` to penalise the coefficients of the columns as they stand.
#' @param penalise_intercept `TRUE` to penalise the intercept too.
#' @return A list of class `occam_ridge`, which answers [coef()], [predict()][predict.occam_ml()],
#'   [fitted()], [residuals()], [logLik()] and [update()]. It holds the chosen `lambda`, its effective
#'   `df`, and the `path`: a data frame with a row for each `lambda`, of `df`, `loo`, `squared_error`
#'   (PRESS), `gcv` (`n * RSS / (n - df)^2`) and a matrix of `coefficients`.
#' @examples
#' quartic <- brain ~ mass + I(mass^2) + I(mass^3) + I(mass^4)
#' fit_ridge(quartic, hominins, lambda = 0.1)
#'
#' tuned <- fit_ridge(mpg ~ ., mtcars)
#' tuned
#' compare_fits(tuned, full = lm(mpg ~ ., mtcars))
#' @export
fit_ridge <- function(formula, data = NULL, lambda = NULL, family = gaussian(), scale = TRUE,
                      penalise_intercept = FALSE, weights = NULL, offset = NULL, subset = NULL,
                      contrasts = NULL) {
  if (!is.null(lambda)) {
    check_numbers(lambda, "NULL, or numbers of 0 or more", function(x) x >= 0 & x < 1e200)
  }
  check_flag(scale)
  check_flag(penalise_intercept)
  family <- as_family(if (!missing(family)) family)
  extras <- given_extras()
  design <- read_design(if (!missing(formula)) formula, data, family, extras, contrasts)
  if (row_count(design) < 2L || length(design$columns) == 0L) {
    refuse("no_rows", "Ridge needs at least two rows and one column.")
  }
  options <- list(
    lambdas = if (!is.null(lambda)) sort(unique(as.double(lambda))),
    open = is.null(lambda), scale = scale, penalise_intercept = penalise_intercept
  )
  grid <- if (is.null(lambda)) 40 else length(lambda)
  check_ridge_memory(length(design$ids), length(design$columns), grid)
  if (!scale) check_comparable_columns(design)
  result <- core_fit_ridge(design, family, options, can_refit_all(design, grid), runtime("Fitting"))
  fit <- new_ridge_fit(result, design, family, options)
  finish_fit(fit, match.call())
}

# A wide model is held whole, and decompositions hold several squares of the narrower side.
check_ridge_memory <- function(rows, columns, lambdas) {
  values <- 8 * min(rows, columns)^2 + 6 * lambdas * columns + (columns >= rows) * 3 * rows * columns
  check_memory(values, "This fit", "Use fewer columns or lambdas.")
}

# One decomposition serves all the columns, and its rounding error is that of the largest.
check_comparable_columns <- function(design) {
  sds <- stats::setNames(column_sds(design), design$columns)
  sds <- sds[sds > 0]
  if (any(sds * 1e12 < max(sds, 0))) {
    refuse("magnitude", c(
      "{.var {names(which.max(sds))}} varies over 1e12 times as much as
       {.var {names(which.min(sds))}}.",
      i = "Change its units, or use {.code scale = TRUE}."
    ))
  }
}

new_ridge_fit <- function(result, design, family, options) {
  fit <- new_ml_fit(result, design, family)
  path <- lapply(result$path, nan_as_na)
  n <- stats::nobs(fit)
  path$gcv <- nan_as_na(n * path$loss / (n - path$df)^2)
  fit$path <- list2DF(path[c("lambda", "df", "loo", "squared_error", "gcv")])
  fit$path$coefficients <- structure(result$path_coefficients, dimnames = list(NULL, design$columns))
  fit$lambda <- path$lambda[result$best]
  fit$df <- fit$rank <- path$df[result$best]
  fit$ridge <- replace(options, "lambdas", list(path$lambda))
  fit$notes <- fit_cautions(fit)
  structure(fit, class = "occam_ridge")
}

is_tuned <- function(fit) {
  length(.subset2(fit, "ridge")$lambdas) > 1L
}

#' @export
report.occam_ridge <- function(x) {
  report <- report.occam_ml(x)
  report$heading[1L] <- paste0("Ridge: ", report$heading[1L])
  chosen <- if (is_tuned(x)) paste0(", chosen from ", nrow(x$path), " by LOO")
  report$findings <- paste0(
    "lambda ", format(signif(x$lambda, 4L)), chosen, "; ", format_fixed(x$df), " effective df; R2 ",
    format_fixed(r_squared(x), 3L), "."
  )
  report$notes <- c(report$notes, grid_end_note(x))
  report
}

grid_end_note <- function(fit) {
  lambdas <- fit$path$lambda
  largest <- fit$lambda == max(lambdas)
  if (!is_tuned(fit) || !fit$lambda %in% range(lambdas) || fit$lambda == 0) {
    NULL
  } else if (isTRUE(fit$ridge$open)) {
    if (is.finite(fit$path$loo[lambdas == fit$lambda])) {
      paste0("LOO levels off here: it is least with next to no ", if (largest) "model." else "penalty.")
    }
  } else {
    paste0(
      "This is the ", if (largest) "largest" else "smallest", " lambda tried. ",
      "Leave out `lambda` to search beyond it."
    )
  }
}

#' @export
summary.occam_ridge <- function(object, ...) {
  check_dots_empty(...)
  summary <- list(
    coefficients = object$coefficients, lambda = object$lambda, df = object$df,
    r.squared = r_squared(object), report = report(object)
  )
  structure(summary, class = c("occam_ridge_summary", "occam_result"))
}

#' @export
report.occam_ridge_summary <- function(x) {
  x$report
}

#' @export
predict.occam_ridge <- function(object, newdata = NULL, type = c("link", "response"), interval = "none",
                                level = 0.95, se.fit = FALSE, ...) { # nolint: object_name.
  if (!identical(interval, "none") || !isFALSE(se.fit)) refuse_ridge_inference()
  predict.occam_ml(object, newdata, type, level = level, ...)
}

# What needs only estimates is as for maximum likelihood. What needs their errors is refused.
#' @evalNamespace sprintf("S3method(%s, occam_ridge, %1$s.occam_ml)", c(
#'   "augment", "case.names", "deviance", "df.residual", "extractAIC", "family", "fitted", "formula",
#'   "glance", "logLik", "model.frame", "model.matrix", "nobs", "residuals", "sigma", "simulate", "terms",
#'   "variable.names", "weights"
#' ))
#' @evalNamespace sprintf("S3method(%s, occam_ridge, refuse_ridge_inference)", c(
#'   "anova", "confint", "cooks.distance", "hatvalues", "rstandard", "rstudent", "vcov"
#' ))
refuse_ridge_inference <- function(...) {
  refuse("unsupported", c(
    "A ridge fit has no standard errors, tests or leverages.",
    i = "For intervals, give normal priors to {.fn fit_bayes}."
  ))
}
