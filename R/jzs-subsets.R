# A search by JZS. The core's tree takes covariates. Models with factors are integrated one by one.

max_factorial_models <- 2^14

# The `regression`, `scales` and `prior` of a search.
jzs_search <- function(design, family, scale) {
  obstacle <- jzs_obstacle(design, family)
  if (!is.null(obstacle)) refuse_jzs_search(obstacle)
  regression <- jzs_regression(design)
  if (diff(range(regression$response - (regression$offset %||% 0))) == 0) {
    refuse("criterion", "The response is constant, so no model has anything to explain.")
  }
  scales <- jzs_scales(scale, regression)
  list(regression = regression, scales = scales, prior = describe_jzs_prior(scales, regression))
}

refuse_jzs_search <- function(reason) {
  refuse("undefined", c("{reason}", i = "Use {.code by = \"bic\"}."))
}

# As core_subsets() gives, but for coefficients; with the best models' `log_bf`, and the largest `error`.
factorial_subsets <- function(jzs, space, best) {
  count <- core_count_subsets(space)
  if (count > max_factorial_models) {
    refuse("too_large", c(
      "The terms make {format_count(count)} models; with factors, the limit for JZS is
       {format_count(max_factorial_models)}.",
      i = "Use fewer terms, fix some with {.arg keep}, or use {.code by = \"bic\"}."
    ))
  }
  chosen <- marginal_subsets(space$margins)
  models <- matrix(TRUE, length(space$labels), count)
  models[space$free, ] <- chosen
  found <- submodel_factors(jzs$regression, fit_core(jzs$regression), models, jzs$scales)
  if (!is.null(found$undefined)) refuse_jzs_search(found$undefined)
  inclusion <- vapply(seq_along(space$free), function(t) {
    has <- chosen[t, ]
    c(log_total(found$log_bf[has]), log_total(found$log_bf[!has]), sum(has), sum(!has))
  }, double(4L))
  order <- utils::head(order(-found$log_bf), best)
  list(
    chosen = chosen[, order, drop = FALSE], weights = core_normalise(found$log_bf)[order],
    inclusion = t(inclusion), count = count, unscored = 0, log_bf = found$log_bf[order],
    error = max(found$error)
  )
}

# The comparison of the best `models`. Only a search with factors gives their `log_bf`.
jzs_comparison <- function(models, log_bf, scales, note, weights) {
  cores <- lapply(models, function(model) model$fit$core)
  average <- list(models = models, unsupported = TRUE)
  if (is.null(log_bf)) {
    factors <- lapply(cores, covariates_factor, scales)
    log_bf <- vapply(factors, `[[`, 0, "log_bf")
    average <- list(models = models, shrinkages = vapply(factors, `[[`, 0, "shrinkage"))
  }
  names(log_bf) <- names(models)
  scores <- lapply(models, model_scores, "deviance")
  origin <- intercept_bic(scores[[1L]]$deviance$estimate, cores[[1L]])
  for (k in seq_along(models)) {
    scores[[k]]$jzs <- new_score("jzs", models[[k]], NULL, origin - 2 * log_bf[[k]])
  }
  table <- new_comparison(scores, c("deviance", "jzs"), "jzs", note, weights, average)
  table$log_bf10 <- unname(log_bf[table$model])
  attr(table, "about")$columns <- names(table)
  table
}

# A model whose slopes are their posterior means. Its line still passes through the means of the data.
shrunk_model <- function(model, shrinkage) {
  core <- model$fit$core
  mean <- sum(core$triangle[1L, ] * core$coefficients) / core$triangle[1L, 1L]
  core$coefficients <- shrinkage * core$coefficients
  core$coefficients[1L] <- core$coefficients[1L] + (1 - shrinkage) * mean
  model$fit$core <- core
  model
}

refuse_factorial_average <- function() {
  refuse("unsupported", c(
    "Can't average predictions under the JZS prior when the models have factors.",
    i = "Search with {.code by = \"bic\"} to predict."
  ))
}
