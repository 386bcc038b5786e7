#' Predict from a Bayesian fit
#'
#' `predict()` summarises the posterior of each row's mean, or of a new observation there.
#' `simulate()` draws whole sets of new observations, each from one posterior draw.
#'
#' @param object A fit from [fit_bayes()].
#' @param newdata A data frame, or for an `alist()` model also a list; or `NULL` for the fitted rows.
#' @param type A string: `"response"` for the mean, `"link"` for a formula's linear predictor, or the
#'   name of a definition in an `alist()` model.
#' @param interval A string: `"none"`, `"confidence"` (or `"credible"`) for the mean, or
#'   `"prediction"` for a new observation.
#' @param level The probability inside the interval, a number between 0 and 1.
#' @param summary `FALSE` to get the draws themselves.
#' @param outcome For an `alist()` model of several outcomes, the name of one; by default the first.
#' @param re.form For a formula with group terms, which effects to use, as in lme4: `NULL` for all, `NA` or
#'   `~0` for none, which gives the typical group, or some terms such as `~(1 | g)`. For `predict()`,
#'   `newdata` needs only the columns of those that are used. `simulate()` draws the others afresh for each
#'   set.
#' @param allow.new.levels `TRUE` to predict for groups that were not fitted. Each gets effects that are drawn
#'   from the population of groups, so its interval is wider than that of the typical group.
#' @param nsim How many sets of observations to simulate.
#' @param seed A number for [set.seed()], or `NULL`. The generator's state is restored afterwards.
#' @param ... Must be empty.
#' @return `predict()` returns the posterior means as a named vector, or with an interval a matrix
#'   with the columns `fit`, `lwr` and `upr`. With `summary = FALSE` it is a matrix of draws by rows.
#'   `simulate()` returns a data frame with a column for each set.
#'
#'   As in [fit_ml()], a formula's binomial response is a proportion. Its trials, like other
#'   weights, are read from `newdata` when new observations are drawn.
#' @examples
#' fit <- fit_bayes(dist ~ speed, cars)
#' speeds <- data.frame(speed = c(10, 20))
#' predict(fit, speeds, interval = "confidence")
#' predict(fit, speeds, interval = "prediction")
#' simulate(fit, 3, newdata = speeds)
#' @export
# nolint start: object_name.
predict.occam_bayes <- function(object, newdata = NULL, type = "response",
                                interval = c("none", "confidence", "prediction"), level = 0.89,
                                summary = TRUE, outcome = NULL, ..., re.form = NULL,
                                allow.new.levels = FALSE) {
  check_dots_empty(...)
  types <- c("response", if (is.null(object$program)) "link" else names(object$program$definitions))
  type <- check_choice(type, types)
  if (identical(interval, "credible")) interval <- "confidence"
  interval <- check_choice(interval, c("none", "confidence", "prediction"))
  check_level(level)
  check_flag(summary)
  new <- interval == "prediction"
  if (new && type != "response") {
    refuse("argument", "New observations need {.code type = \"response\"}.")
  }

  object <- predicted_part(object, type, outcome)
  design <- grouped_design(object, newdata, new, re.form, allow.new.levels)
  object <- with_levels_of(object, design)
  if (!summary) {
    values <- draw_rows(object, design, object$draws, if (new) "new" else type)
    return(t(pad_rows(t(values), design)))
  }
  parts <- lapply(row_chunks(design, nrow(object$draws)), function(part) {
    means <- draw_rows(object, part, object$draws, type)
    limits <- if (interval != "none") {
      summarise_columns(if (new) draw_rows(object, part, object$draws, "new") else means, level)
    }
    cbind(fit = colMeans(means), lwr = limits$lower, upr = limits$upper)
  })
  values <- do.call(rbind, parts)
  pad_rows(if (interval == "none") values[, 1L] else values, design)
}

#' @rdname predict.occam_bayes
#' @export
simulate.occam_bayes <- function(object, nsim = 1, seed = NULL, newdata = NULL, outcome = NULL, ...,
                                 re.form = NULL, allow.new.levels = FALSE) {
  check_dots_empty(...)
  check_count(nsim)
  object <- predicted_part(object, "new", outcome)
  if (!is.null(seed)) local_seed(seed)
  redrawn <- redrawn_groups(object, re.form)
  design <- grouped_design(object, newdata, TRUE, NULL, allow.new.levels, redrawn)
  object <- with_levels_of(object, design)
  check_memory(nsim * ncol(object$draws), "So many simulations", "Ask for fewer.")
  chosen <- sample.int(nrow(object$draws), nsim, replace = nsim > nrow(object$draws))
  draws <- object$draws[chosen, , drop = FALSE]
  for (block in object$priors$effects[which(redrawn)]) draws <- draw_effects(block, draws)
  values <- t(draw_rows(object, design, draws, "new"))
  colnames(values) <- paste0("sim_", seq_len(nsim))
  as.data.frame(pad_rows(values, design))
}
# nolint end

prediction_design <- function(fit, newdata, with_weights) {
  if (is.null(newdata)) {
    return(fit$design)
  }
  # A cbind() response holds its own trials.
  counts <- with_weights && NCOL(fit$design$frame[[1L]]) == 2L
  design_for(fit$design, newdata, if (counts) "proportion", weights = with_weights)
}

# A matrix of draws by rows. `what` is "response", "link", "new", or a definition.
draw_rows <- function(fit, design, draws, what) {
  rows <- length(design$ids)
  check_memory(nrow(draws) * as.double(rows), "A draw of every row", "Use fewer rows or draws.")
  values <- if (rows == 0L) {
    double()
  } else if (is.null(fit$program)) {
    formula_draws(fit, design, draws, what)
  } else {
    program_draws(fit$program, design, draws, what)
  }
  storage.mode(values) <- "double"
  attributes(values) <- list(dim = c(nrow(draws), rows))
  values
}

formula_draws <- function(fit, design, draws, what) {
  likelihood <- formula_likelihood(design, fit$family)
  means <- core_predict_draws(likelihood, draws, what != "link", runtime("Predicting"))
  if (what != "new") {
    return(means)
  }
  dispersions <- draws[, likelihood$scale]^fit_distribution(fit)$glm$power
  weights <- design$trials %||% design$weights
  random_responses(
    fit$family, means, dispersions, if (is.null(weights)) 1 else rep(weights, each = nrow(draws))
  )
}
