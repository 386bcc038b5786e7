# What our own fits say of the rows that each fold leaves out.

# For each row of the model's design: the held-out `pointwise` deviance and predicted `mean`. Also
# each fold's `statuses`. `folds` is NA for a row that is never left out.
held_out <- function(model, folds, data) {
  UseMethod("held_out")
}

#' @export
held_out.occam_ml <- function(model, folds, data) {
  core_folds(model, folds)
}

core_folds <- function(fit, folds) {
  core_k_fold(fit$design, fit$family, fit$ridge, can_refit_grid(fit), folds, runtime("Cross-validating"))
}

#' @export
held_out.occam_bayes <- function(model, folds, data) {
  if (identical(model$program$distribution, "uniform")) refuse_uniform()
  check_memory(
    max(folds, na.rm = TRUE) * 3 * length(model$draws), "The draws of so many folds", "Use fewer."
  )
  refits <- core_fold_draws(
    model_likelihood(model, model$design), model$priors, model$peaks, model$sampler == "quadratic",
    nrow(model$draws), folds, new_seed(), runtime("Cross-validating")
  )
  result <- list(pointwise = rep(NA_real_, length(folds)), mean = rep(NA_real_, length(folds)))
  members <- split(seq_along(folds), folds)
  for (k in which(lengths(lapply(refits, `[[`, "draws")) > 0L)) {
    test <- design_rows(model$design, members[[k]])
    draws <- refits[[k]]$draws
    source <- list(likelihood = model_likelihood(model, test), draws = draws)
    scores <- core_predictive(source, "test", double(), Inf, nrow(draws), runtime("Scoring draws"))
    means <- lapply(row_chunks(test, nrow(draws)), function(part) {
      colMeans(draw_rows(model, part, draws, "response"))
    })
    trials <- if (!is.null(model$program)) scored_design(model, test)$weights
    result$pointwise[members[[k]]] <- scores$pointwise
    result$mean[members[[k]]] <- unlist(means) / (trials %||% 1)
  }
  result$statuses <- vapply(refits, function(refit) {
    if (length(refit$draws) == 0L) "failed" else if (refit$converged) "converged" else "unmixed"
  }, "")
  result
}
