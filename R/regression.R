# What adapters share: a model whose rows are independent given any group effects. Its density is an
# expression in the core's distributions, in the response `y`, the linear predictor `eta`, and other values.

# `density` is a one-sided formula. `response` is its kind, and `weights` what they mean.
# The mean response is `mean`, unless it is `expected`.
likelihood_of <- function(density, response, weights = "copies") {
  list(density = density[[2L]], response = response, weights = weights)
}

# `frame` is the fit's model frame, and `likelihood` is as above; without a density, the claim is taken on
# trust. `values(rows)` gives what the density names, as numbers or expressions, for `rows`: a list of their
# `frame`, the `fitted` frame, and for new rows their `data`.
#
# The rows' deviances must add up to the `claimed` log likelihood, unless `differs` says why they need not.
# An adapter may bring its own `pointwise` deviances, and more fields for the `basis` and the model.
regression_model <- function(fit, frame, likelihood, values = NULL, effects = NULL, converged = TRUE,
                             claimed = claimed_log_lik(fit), df = attr(claimed, "df"), differs = NULL,
                             pointwise = NULL, basis = NULL, class = NULL, notes = NULL, ...) {
  design <- adopt_observations(fit, frame, likelihood$response)
  expected <- if (!likelihood$response %in% c("category", "censored")) likelihood$expected %||% quote(mean)
  model <- model_of(
    fit, c(class, "occam_model_regression"), NULL, df,
    design = design, likelihood = likelihood, values = values, effects = effects, expected = expected,
    fields = c(basis, list(foreign = TRUE, formula = or_null(stats::formula(fit)))), notes = notes,
    averages = !is.null(expected), ...
  )
  model$basis <- regression_basis(model, design, effects$factors)
  if (!is.null(effects)) model$group_counts <- group_counts(effects, counted_rows(design))
  claim <- -2 * as.numeric(claimed)
  if (is.null(likelihood$density)) {
    pointwise <- take_rows(pointwise, counted_rows(design))
    model$in_sample <- if (same_values(claim, sum(pointwise), 1e-6)) {
      list(pointwise = pointwise)
    } else {
      list(deviance = claim)
    }
    return(with_convergence(model, converged))
  }
  model$in_sample <- or_null(likelihood_deviance(row_likelihood(model, design)))
  if (!isTRUE(converged) && (!isTRUE(likelihood$gaussian) || is.na(claim))) {
    return(with_convergence(model, converged))
  }
  if (!bears_out(model, claim, differs)) {
    note <- "Its rows do not add up to its `logLik()`, perhaps because its data have changed."
    return(unchecked_model(fit, notes = c(notes, note)))
  }
  settle_likelihood(model, claim, differs, converged)
}

regression_basis <- function(model, design, factors) {
  kind <- model$likelihood$response
  measure <- if (kind %in% c("count", "proportion", "category")) "probability" else "density"
  fields <- model$fields
  if (length(factors) > 0L) {
    fields$focus <- "marginal"
    fields$clusters <- fields$clusters %||% core_clusters(lapply(factors, `[[`, "codes"))
  }
  do.call(design_basis, c(list(design, measure, kind, model$likelihood$weights), fields), quote = TRUE)
}

# The `density`, `values` and `effects` of the rows of `design` that count, as the core reads them.
row_likelihood <- function(model, design, newdata = NULL) {
  rows <- model_rows(model, design, newdata)
  likelihood <- list(
    density = call("*", quote(copies), model$likelihood$density),
    values = c(row_parameters(model, rows), observed_values(design, model$likelihood$weights)),
    effects = if (is.null(newdata)) model$effects$factors else new_effects(model$effects, rows),
    gaussian = isTRUE(model$likelihood$gaussian)
  )
  likelihood_rows(likelihood, counted_rows(design))
}

model_rows <- function(model, design, newdata) {
  list(
    frame = design_frame(design), fitted = design_frame(model$design),
    data = if (!is.null(newdata)) as.data.frame(newdata)[design$rows %||% TRUE, , drop = FALSE]
  )
}

row_parameters <- function(model, rows) {
  lapply(moved_values(model, model$values(rows), rows), function(x) if (is.language(x)) x else as.double(x))
}

observed_values <- function(design, weights) {
  y <- design$response
  given <- design$weights %||% 1
  binary <- !is.matrix(design$frame[[1L]]) && all(y == 0 | y == 1)
  trials <- if (weights == "trials" && !binary) design$trials %||% given else 1
  list(
    y = if (weights == "trials") round(y * trials) else y, trials = trials,
    precisions = if (weights == "precisions") given else 1,
    copies = if (weights == "precisions") 1 else given / trials
  )
}

likelihood_rows <- function(likelihood, rows) {
  by_row <- vapply(
    likelihood$values, function(x) is.double(x) && length(x) == length(likelihood$values$eta), NA
  )
  likelihood$values[by_row] <- lapply(likelihood$values[by_row], take_rows, rows)
  likelihood$effects <- lapply(likelihood$effects, function(factor) {
    replace(factor, c("codes", "columns"), lapply(factor[c("codes", "columns")], take_rows, rows))
  })
  likelihood
}

# A row that the fit can't predict, such as one of a new level, has a missing value.
predictable_rows <- function(likelihood) {
  parts <- c(Filter(is.double, likelihood$values), lapply(likelihood$effects, function(x) rowSums(x$columns)))
  !Reduce(`|`, lapply(Filter(length, parts), is.na))
}

# `f` of the rows that can be predicted, whose `pointwise` and `mean` are then padded. NaN is a response or a
# mean out of range.
on_predictable <- function(likelihood, f, rows = seq_along(likelihood$values$eta)) {
  usable <- predictable_rows(likelihood)
  result <- if (any(usable[rows])) f(likelihood_rows(likelihood, which(usable)), usable)
  places <- match(rows, rows[usable[rows]])
  if (length(likelihood$effects) == 0L) result$pointwise[is.nan(result$pointwise)] <- Inf
  result[c("pointwise", "mean")] <- list(as.double(result$pointwise)[places], as.double(result$mean)[places])
  result
}

likelihood_deviance <- function(likelihood) {
  on_predictable(likelihood, function(usable, ...) {
    if (length(usable$effects) > 0L) {
      core_integrate_effects(usable, runtime("Integrating"))
    } else {
      list(pointwise = -2 * evaluate(usable$density, usable$values))
    }
  })
}

evaluate <- function(expression, values) {
  if (is.null(expression)) NA_real_ else core_evaluate(expression, values, runtime("Scoring"))
}

# `expression` with other expressions in place of some names.
rewrite <- function(expression, ...) {
  do.call(substitute, list(expression, list(...)))
}

new_rows_design <- function(model, newdata) {
  if (is.null(model$likelihood$density)) decline_new_rows(model)
  design_for(model$design, newdata, model$likelihood$response)
}

#' @export
model_deviance.occam_model_regression <- function(model, newdata = NULL, ...) {
  if (is.null(newdata)) {
    return(model$in_sample)
  }
  design <- new_rows_design(model, newdata)
  likelihood <- row_likelihood(model, design, newdata)
  list(
    pointwise = likelihood_deviance(likelihood)$pointwise, mean = evaluate(model$expected, likelihood$values),
    basis = regression_basis(model, design, likelihood$effects)
  )
}

#' @export
model_predictive.occam_model_regression <- function(model, train, test, groups) {
  if (is.null(model$effects)) {
    return(NextMethod())
  }
  both <- rbind(train, test)
  likelihood <- row_likelihood(model, new_rows_design(model, both), both)
  held <- nrow(train) + seq_len(nrow(test))
  on_predictable(likelihood, rows = held, function(usable, kept) {
    trained <- sum(kept[-held])
    predicted <- core_predict_held_out(usable, trained, groups[kept[held]], runtime("Integrating"))
    values <- likelihood_rows(usable, -seq_len(trained))$values
    list(
      pointwise = predicted$pointwise,
      mean = evaluate(model$expected, replace(values, "eta", predicted["mean"]))
    )
  })
}

#' @export
model_mean.occam_model_regression <- function(model, newdata = NULL, ...) {
  if (!is.null(model$effects)) {
    return(NextMethod(allow.new.levels = TRUE))
  }
  if (is.null(model$values) || is.null(newdata)) {
    return(NextMethod())
  }
  design <- design_for(model$design, newdata)
  pad_rows(evaluate(model$expected, row_parameters(model, model_rows(model, design, newdata))), design)
}
