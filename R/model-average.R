#' Average models' predictions by their weights
#'
#' Each model predicts its mean response, and these are averaged by the `weight` column of a
#' comparison, or over the models of a subsets search.
#'
#' A linear search is averaged over all its models. A GLM search is averaged over its best 4,096, with
#' a warning if they hold under 99% of the weight.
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
  call <- environment()
  check_choice(type, "response", call)
  check_dots_empty(call, ...)
  average <- attr(object, "about")$average
  if (is.null(average) || !is_intact(object) || anyNA(object$weight)) {
    refuse("unsupported", c(
      "Can't average these models.",
      i = "They must be fits, not scores, and none may transform or recode the response of another."
    ), call)
  }
  used <- object$weight > 0
  predictions <- Map(function(name, weight) {
    fit <- average$fits[[name]]
    means <- naming_model(name, predicted_means(fit, newdata, call))
    if (is.null(newdata)) {
      means <- take_rows(take_rows(means, counted_rows(fit$design)), average$orders[[name]])
    }
    weight * means
  }, object$model[used], proportions(object$weight[used]))
  Reduce(`+`, predictions)
}

predicted_means <- function(fit, newdata, call) {
  if (inherits(fit, "occam_foreign")) {
    check_no_summary(stats::formula(fit$model), call)
    check_offset_predicted(fit$model, call)
    if (is.null(newdata)) {
      return(stats::setNames(as.double(stats::na.omit(stats::fitted(fit$model))), fit$design$ids))
    }
    return(foreign_prediction(
      fit$model,
      newdata,
      list(ids = attr(newdata, "row.names")),
      call,
      type = "response"
    ))
  }
  fit$na.action <- NULL
  stats::predict(fit, newdata, type = "response")
}

# What predict() needs of a comparison's models, or NULL if their means can't be averaged.
averaging_parts <- function(fits, bases, orders) {
  fits <- lapply(fits, function(x) if (inherits(x, "occam_posterior")) x$fit else x)
  usable <- function(k) {
    counts <- identical(fits[[k]]$program$distribution, "binomial") && !is.null(bases[[k]]$copies)
    inherits(fits[[k]], c("occam_ml", "occam_bayes", "occam_foreign")) && !counts &&
      same_values(bases[[1L]]$response, take_rows(bases[[k]]$response, orders[[k]]))
  }
  if (all(vapply(seq_along(fits), usable, NA))) {
    list(fits = fits, orders = stats::setNames(orders, names(fits)))
  }
}

#' @rdname predict.occam_comparison
#' @export
predict.occam_subsets <- function(object, newdata = NULL, type = "response", ...) {
  call <- environment()
  check_choice(type, "response", call)
  check_dots_empty(call, ...)
  average <- object$average
  if (sum(average$weights) < 0.99) {
    caution(
      "averaging",
      "The models averaged hold only ",
      round(100 * sum(average$weights)),
      "% of the weight."
    )
  }
  design <- if (is.null(newdata)) average$design else design_for(average$design, newdata, call)
  link <- stats::make.link(average$family$link)
  means <- lapply(
    row_chunks(design, length(average$weights) + nrow(average$coefficients)),
    function(part) {
      eta <- model_columns(part) %*% average$coefficients + (part$offset %||% 0)
      through_link(link$linkinv, eta) %*% proportions(average$weights)
    }
  )
  spread_rows(do.call(rbind, means), design)[, 1L]
}

# Models with no score for some row take no part.
stacking_weights <- function(scores, call) {
  usable <- vapply(scores, function(score) !is.null(score$pointwise) && !anyNA(score$pointwise), NA)
  deviances <- do.call(cbind, lapply(scores[usable], `[[`, "pointwise"))
  if (!any(usable) || !all(rowSums(is.finite(deviances)) > 0L)) {
    refuse("criterion", "Can't stack the models: some row has no finite score under any of them.", call)
  }
  stats::setNames(
    replace(double(length(scores)), usable, core_stacking(deviances, runtime("Stacking"))),
    names(scores)
  )
}
