#' Average models' predictions by their weights
#'
#' Each model predicts its mean response, and these are averaged by the `weight` column of a
#' comparison, or over the models of a subsets search.
#'
#' A search is averaged over all its models. The exception is a GLM search of more than about 200,000,
#' which keeps that many, and warns if they hold under 99% of the weight. By JZS each model's slopes are
#' their posterior means, which are least squares times `E[g N / (1 + g N)]`. With factors, JZS gives
#' no predictions.
#'
#' @param object A result of [compare_fits()] whose models have the same response, or of
#'   [compare_subsets()].
#' @param newdata A data frame, or `NULL` for the fitted rows. A comparison leaves out those of weight 0.
#' @param type Only `"response"`, since models may differ in their links.
#' @param ... Must be empty.
#' @return A named numeric vector.
#' @examples
#' models <- compare_fits(brain ~ 1, brain ~ mass, data = hominins, stacking = TRUE)
#' predict(models, data.frame(mass = c(40, 58)))
#' @export
predict.occam_comparison <- function(object, newdata = NULL, type = "response", ...) {
  check_choice(type, "response")
  check_dots_empty(...)
  average <- attr(object, "about")$average
  if (is.null(average) || !is_intact(object) || anyNA(object$weight)) {
    refuse("unsupported", c(
      "Can't average these models.",
      i = "They must be fits that predict a mean, and none may transform or recode another's response."
    ))
  }
  if (isTRUE(average$unsupported)) refuse_factorial_average()
  used <- object$weight > 0
  models <- object$model[used]
  weights <- proportions(object$weight[used])
  Reduce(`+`, for_each_model(models, "Predicting", function(k) {
    model <- average$models[[models[k]]]
    if (!is.null(average$shrinkages)) model <- shrunk_model(model, average$shrinkages[[models[k]]])
    means <- model_mean(model, newdata)
    if (is.null(newdata)) {
      means <- take_rows(take_rows(means, counted_rows(model$design)), average$orders[[models[k]]])
    }
    weights[k] * means
  }))
}

# What predict() needs of a comparison's models, or NULL if their means can't be averaged.
averaging_parts <- function(models, orders) {
  first <- models[[1L]]$basis$response
  for (k in seq_along(models)) {
    model <- unclass(models[[k]])
    if (!isTRUE(model$averages) || !same_values(first, take_rows(model$basis$response, orders[[k]]))) {
      return(NULL)
    }
  }
  names(orders) <- names(models)
  list(models = models, orders = orders)
}

#' @rdname predict.occam_comparison
#' @export
predict.occam_subsets <- function(object, newdata = NULL, type = "response", ...) {
  check_choice(type, "response")
  check_dots_empty(...)
  average <- object$average
  if (is.null(average$coefficients)) refuse_factorial_average()
  if (sum(average$weights) < 0.99) {
    caution(
      "averaging", "The models averaged hold only ", round(100 * sum(average$weights)), "% of the weight."
    )
  }
  design <- if (is.null(newdata)) average$design else design_for(average$design, newdata)
  coefficients <- t(average$coefficients)
  parts <- row_chunks(design, length(average$weights) + nrow(average$coefficients))
  means <- lapply(parts, function(part) {
    proportions(average$weights) %*%
      core_predict_draws(fixed_likelihood(part, average$family), coefficients, TRUE, runtime("Predicting"))
  })
  pad_rows(unlist(means), design)
}

# Models with no score for some row take no part.
stacking_weights <- function(scores) {
  usable <- vapply(scores, function(score) !is.null(score$pointwise) && !anyNA(score$pointwise), NA)
  deviances <- do.call(cbind, lapply(scores[usable], `[[`, "pointwise"))
  if (!any(usable) || !all(rowSums(is.finite(deviances)) > 0L)) {
    refuse("criterion", "Can't stack the models: some row has no finite score under any of them.")
  }
  stats::setNames(
    replace(double(length(scores)), usable, core_stacking(deviances, runtime("Stacking"))),
    names(scores)
  )
}
