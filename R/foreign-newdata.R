# The deviance of new rows under another package's fit.

#' @export
new_rows_deviance.occam_foreign <- function(fit, newdata, sigma) {
  check_data(newdata)
  if (inherits(fit$model, "lmerMod")) {
    return(mixed_model_deviance(fit, newdata))
  }
  density <- foreign_density(fit)
  if (is.null(density)) {
    refuse("unsupported", c(
      "Can't score new rows under this {.cls {class(fit$model)[1]}}.",
      x = "Its likelihood is not one of independent rows from a family that occam knows."
    ))
  }
  design <- foreign_new_design(fit, newdata)
  means <- foreign_prediction(fit$model, newdata, design, type = "response")
  pointwise <- deviance_at_means(design, fit$family, means, density$dispersion)
  list(design = design, pointwise = take_rows(pointwise, counted_rows(design)), mean = means)
}

# The response and weights of the rows that have all the model's variables.
foreign_new_design <- function(fit, newdata) {
  formula <- stats::formula(fit$model)
  check_no_summary(formula)
  check_offset_predicted(fit$model)
  inputs <- setdiff(all.vars(formula[[3L]]), names(or_null(stats::coef(fit$model))))
  fitted <- list(terms = formula, source_rows = length(fit$design$ids))
  weights <- stats::getCall(fit$model)$weights
  check_new_names(c(formula[[2L]], lapply(inputs, as.name), weights), fitted, newdata)

  columns <- lapply(intersect(all.vars(formula[[3L]]), names(newdata)), as.name)
  formula[[3L]] <- join_terms(c(1, columns))
  extras <- if (!is.null(weights)) list(weights = rlang::new_quosure(weights, environment(formula)))
  frame <- read_frame(formula, newdata, extras)
  design <- frame_observations(frame)
  if (length(design$ids) == 0L) refuse_no_rows(frame)
  add_response(design, frame, fit$family, fit$design$response_levels)
}

check_offset_predicted <- function(model) {
  if (!is.null(stats::getCall(model)$offset) && !class(model)[1L] %in% c("glm", "negbin")) {
    refuse("unsupported", c(
      "This model's {.fn predict} ignores its {.arg offset} argument.",
      i = "Write the offset in the formula, with {.fn offset}."
    ))
  }
}

complete_newdata <- function(newdata, design) {
  as.data.frame(newdata)[design$rows %||% TRUE, , drop = FALSE]
}

foreign_prediction <- function(model, newdata, design, ...) {
  means <- withCallingHandlers(
    as.double(stats::predict(model, newdata = complete_newdata(newdata, design), ...)),
    error = function(error) refuse("predict", "Can't predict {.arg newdata}.", parent = error)
  )
  if (length(means) != length(design$ids)) {
    refuse("predict", "The model's {.fn predict} did not give one mean for each new row.")
  }
  means
}

# With A = Lambda' Z' W^(1/2), the `loadings`, the rows' weighted `residuals` from their fixed
# `means` have covariance sigma^2 (I + A'A).
mixed_model_rows <- function(fit, data) {
  design <- foreign_new_design(fit, data)
  means <- foreign_prediction(fit$model, data, design, re.form = NA)
  roots <- sqrt(design$weights %||% rep(1, length(means)))
  loadings <- new_random_effects(fit$model, complete_newdata(data, design)) %*%
    Matrix::Diagonal(x = roots)
  list(
    design = design,
    means = means,
    roots = roots,
    loadings = loadings,
    residuals = roots * (design$response - means)
  )
}

effects_precision <- function(loadings) {
  Matrix::tcrossprod(loadings) + Matrix::Diagonal(nrow(loadings))
}

# The marginal likelihood, as in logLik(): the new rows' groups are new draws of the random effects.
mixed_model_deviance <- function(fit, newdata) {
  rows <- mixed_model_rows(fit, newdata)
  precision <- effects_precision(rows$loadings)
  projected <- rows$loadings %*% rows$residuals
  variance <- stats::sigma(fit$model)^2
  independent <- sum(deviance_at_means(rows$design, fit$family, rows$means, variance))
  shared <- sum(projected * Matrix::solve(precision, projected)) / variance
  log_determinant <- as.numeric(Matrix::determinant(precision)$modulus)
  list(design = rows$design, deviance = independent - shared + log_determinant)
}

# Each test row's density given the training rows.
mixed_model_predictive <- function(fit, train, test) {
  rows <- mixed_model_rows(fit, rbind(train, test))
  new <- nrow(train) + seq_len(nrow(test))
  known <- rows$loadings[, -new, drop = FALSE]
  solved <- Matrix::solve(effects_precision(known), rows$loadings[, new, drop = FALSE])
  means <- rows$means[new] +
    as.vector(Matrix::crossprod(solved, known %*% rows$residuals[-new])) / rows$roots[new]
  spread <- 1 + Matrix::colSums(solved * rows$loadings[, new, drop = FALSE])
  observed <- list(response = rows$design$response[new], weights = rows$roots[new]^2 / spread)
  list(pointwise = deviance_at_means(observed, fit$family, means, stats::sigma(fit$model)^2), mean = means)
}

# Lambda' Z' for new rows. lme4 orders the terms by their numbers of levels, which may have changed.
new_random_effects <- function(model, newdata) {
  for (name in intersect(names(newdata), names(stats::model.frame(model)))) {
    fitted <- stats::model.frame(model)[[name]]
    if (is.factor(fitted) && all(newdata[[name]] %in% levels(fitted))) {
      newdata[[name]] <- factor(newdata[[name]], levels(fitted), ordered = is.ordered(fitted))
    }
  }
  formula <- stats::formula(model)
  # Later versions of lme4 warn that these have moved to a package which earlier ones lack.
  frame <- stats::model.frame(suppressWarnings(lme4::subbars(formula)), newdata)
  terms <- suppressWarnings(lme4::mkReTrms(lme4::findbars(formula), frame, drop.unused.levels = FALSE))
  keys <- function(columns) paste(names(columns), lapply(columns, paste, collapse = " "))
  order <- match(keys(terms$cnms), keys(lme4::getME(model, "cnms")))
  if (anyNA(order)) refuse("predict", "{.arg newdata} does not give the fitted random effects.")
  sizes <- choose(lengths(lme4::getME(model, "cnms")) + 1, 2)
  theta <- unlist(split(lme4::getME(model, "theta"), rep(seq_along(sizes), sizes))[order])
  factor <- terms$Lambdat
  factor@x <- unname(theta[terms$Lind])
  factor %*% terms$Zt
}
