#' Teach occam a new class of fit
#'
#' Every score and comparison reads a fit through these generics. Write an `as_model()` method for your
#' class, and then methods for whatever your model can answer. [occam-adapters] lists the classes that
#' have one already.
#'
#' | Generic | Returns | Gives |
#' |---|---|---|
#' | `as_model()` | A `new_model()` | The checks of [compare_fits()] |
#' | `model_deviance()` | A list of `pointwise`, each row's deviance | Deviance, AIC, AICc, BIC |
#' | `model_draws()` | A list of `log_lik`, a matrix of draws by rows | WAIC, LOO |
#' | `model_refit()` | A fit of the same class, to `data` | K-fold |
#'
#' @details
#' Given `newdata`, `model_deviance()` and `model_draws()` score those rows, and add their `basis` to the
#' list. A method that can't must `decline()`. K-fold needs new rows as well as refits. By default
#' `model_refit()` runs the fit's [call][getCall()] again.
#'
#' `model_deviance()` may add each row's predicted `mean`, for squared errors. If the likelihood is not a
#' sum over rows, it gives the total `deviance` in place of `pointwise`.
#'
#' `model_draws()` may add the lengths of its `chains`, which stand one after another, and for DIC
#' `at_mean`, a function that returns each row's log likelihood at the posterior mean. DIC has a Monte Carlo
#' error if it also adds `mean_influence`, a function that returns each draw's product with the gradient of
#' the log likelihood there.
#'
#' Likelihoods keep all their constants, and are of the response as `new_basis()` has it.
#'
#' @param x,fit A fitted model.
#' @param model A result of `as_model()`, which holds the `fit`, `basis` and `df`.
#' @param newdata A data frame, or `NULL` for the fitted rows.
#' @param data A data frame: for `model_refit()` the training rows, and for `new_model()` the one that was
#'   fitted, if the fit's call does not name it.
#' @param class A string, the class on which your methods dispatch.
#' @param basis A result of `new_basis()`.
#' @param df The number of estimated parameters.
#' @param bayesian `TRUE` for a model that has `model_draws()`.
#' @param response A number or a category for each row.
#' @param measure A string: whether the likelihood of a row is a `"density"` or a `"probability"`.
#' @param ids The rows' names in their data frame.
#' @param copies How many times each row's log likelihood counts, or `NULL` for once.
#' @param focus For a model with group effects, a string: whether its likelihood is `"conditional"` on
#'   them or `"marginal"`.
#' @param clusters If rows are independent only between some clusters, each row's cluster. `pointwise` may
#'   then share a cluster's deviance among its rows in any way.
#' @param reason,advice Strings: what the model can't do, and a way out.
#' @param ... For `new_model()`, more fields to keep. Otherwise unused.
#' @return `new_model()` returns a list of class `occam_model`, and `new_basis()` a list. `decline()`
#'   raises an error, which a comparison shows as `NA` unless it ranks by that criterion.
#' @examples
#' fit_rate <- function(data) {
#'   structure(list(rate = 1 / mean(data$dist), data = data), class = "rate_fit")
#' }
#' rate_basis <- function(data) new_basis(data$dist, "density", row.names(data))
#'
#' .S3method("as_model", "rate_fit", function(x, ...) {
#'   new_model(x, "rate_model", rate_basis(x$data), df = 1, data = x$data)
#' })
#' .S3method("model_deviance", "rate_model", function(model, newdata = NULL, ...) {
#'   rows <- if (is.null(newdata)) model$data else newdata
#'   list(pointwise = -2 * dexp(rows$dist, model$fit$rate, log = TRUE), basis = rate_basis(rows))
#' })
#' .S3method("model_refit", "rate_model", function(model, data, ...) fit_rate(data))
#'
#' compare_fits(exponential = fit_rate(cars), normal = lm(dist ~ 1, cars))
#' @name occam-protocol
NULL

#' @rdname occam-protocol
#' @export
as_model <- function(x, ...) {
  UseMethod("as_model")
}

#' @export
as_model.occam_model <- function(x, ...) {
  x
}

#' @rdname occam-protocol
#' @export
new_model <- function(fit, class, basis, df, bayesian = FALSE, data = NULL, ...) {
  if (!rlang::is_string(class)) refuse_argument("class", "a string", class)
  if (!is.list(basis) || is.null(basis$response)) refuse_argument("basis", "a result of new_basis()", basis)
  check_number(df, "a number of 0 or more, or NA", function(x) is.na(x) || x >= 0)
  check_flag(bayesian)
  check_data(data)
  criteria <- c(if (bayesian) "loo" else "aic", "kfold")
  model_of(fit, class, basis, df, criteria, bayesian = bayesian, data = data, ...)
}

# `criteria` are those that may rank the model by default, best first. Other fields that scores read:
#   notes         to print with every score
#   failure       why the model has no score at all
#   design        by which its rows are found in a data frame
#   group_counts  the N of each parameter that BIC counts by groups
model_of <- function(fit, class, basis, df, criteria = c("aic", "kfold"), ..., bayesian = FALSE) {
  model <- list(fit = fit, basis = basis, df = df, criteria = criteria, bayesian = bayesian, ...)
  class(model) <- c(class, "occam_model")
  model
}

#' @rdname occam-protocol
#' @export
model_deviance <- function(model, newdata = NULL, ...) {
  UseMethod("model_deviance")
}

#' @export
model_deviance.default <- function(model, newdata = NULL, ...) {
  decline("This model has no likelihood at one set of estimates.", "Use `score_waic()` or `score_loo()`.")
}

#' @rdname occam-protocol
#' @export
model_draws <- function(model, newdata = NULL, ...) {
  UseMethod("model_draws")
}

#' @export
model_draws.default <- function(model, newdata = NULL, ...) {
  refuse_no_draws()
}

#' @rdname occam-protocol
#' @export
model_refit <- function(model, data, ...) {
  UseMethod("model_refit")
}

#' @rdname occam-protocol
#' @export
decline <- function(reason, advice = NULL) {
  if (!rlang::is_string(reason)) refuse_argument("reason", "a string", reason)
  refuse_as_declined("unsupported", c("{reason}", i = if (!is.null(advice)) "{advice}"))
}

# The generics below have general defaults, and faster methods for some models.

# Each row's mean response, by name.
model_mean <- function(model, newdata = NULL, ...) {
  UseMethod("model_mean")
}

# The score that leaves out one row at a time, for a model that has no draws.
model_loo <- function(model, how) {
  UseMethod("model_loo")
}

# For each of the `runs` of a plan, its rows' held-out `pointwise` deviance and `mean`, and the folds'
# `statuses`. With `groups`, the rows of a group share its joint deviance.
model_held_out <- function(model, runs, groups) {
  UseMethod("model_held_out")
}

# The same of the rows `test`, for a model that has been refitted to `train`.
model_predictive <- function(model, train, test, groups) {
  UseMethod("model_predictive")
}

# The log marginal likelihood, as `log_evidence`, with its Monte Carlo `error`, its `method` and `notes`.
model_evidence <- function(model) {
  UseMethod("model_evidence")
}

# What a score's `x`, `data`, `family` and dots stand for.
read_model <- function(x, data = NULL, family = NULL, ..., bayesian = FALSE) {
  if (missing(x)) x <- NULL
  extras <- model_extras(...)
  if (inherits(x, "formula")) {
    family <- as_family(family)
    return(formula_model(formula_frame(x, data, extras), family, bayesian))
  }
  model <- as_model(x)
  check_no_model_arguments(data, family, extras)
  model
}

# The data frame that a model was fitted to; or failing that, one that is `rebuilt` of its own rows.
model_data <- function(model) {
  design <- model$design
  data <- model[["data"]] %||% recover_data(model$original %||% model$fit)
  # The name in its call may now stand for something else altogether.
  if (is.null(design$terms) || any(all.vars(design$terms) %in% names(data))) {
    return(data)
  }
  structure(design_data(design), rebuilt = TRUE)
}
