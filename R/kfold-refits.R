# Cross-validation by refits in R, of other packages' models and users' own. They run on the user's
# future::plan().

function_model <- function(data, fit, log_lik) {
  if (!is.data.frame(data)) {
    refuse_argument("x", "a data frame, when `fit` and `log_lik` are given", data)
  }
  if (!is.function(fit)) refuse_argument("fit", "a function", fit)
  if (!is.function(log_lik)) refuse_argument("log_lik", "a function", log_lik)
  model <- list(data = data, design = list(ids = attr(data, "row.names")), fit = fit, log_lik = log_lik)
  structure(model, class = "occam_function")
}

#' @export
held_out.occam_function <- function(model, folds, data) {
  refit_folds(model$data, folds, function_fold, fit = model$fit, log_lik = model$log_lik)
}

function_fold <- function(train, test, fit, log_lik) {
  values <- log_lik(fit(train), test)
  if (!is.numeric(values) || length(values) != nrow(test)) {
    stop("`log_lik` must return a number for each row.")
  }
  list(pointwise = -2 * as.double(values), mean = NA_real_)
}

#' @export
held_out.occam_foreign <- function(model, folds, data) {
  if (!inherits(model$model, "lmerMod") && is.null(foreign_density(model))) {
    refuse("unsupported", c(
      "Can't score new rows under this {.cls {class(model$model)[1]}}.",
      i = "Give {.arg fit} and {.arg log_lik} functions."
    ))
  }
  data <- as.data.frame(data %||% recover_data(model$model))
  by_row <- row_arguments(model$model, data)
  data[paste0(".", names(by_row), recycle0 = TRUE)] <- by_row
  data <- data[match(model$design$ids, attr(data, "row.names")), , drop = FALSE]
  recipe <- or_null(refit_recipe(model$model, data, names(by_row)))
  summarise <- function(fit) as.double(c(stats::logLik(fit), stats::na.omit(stats::fitted(fit))))
  if (!same_values(summarise(model$model), or_null(summarise(run_recipe(recipe, data))), 1e-5)) {
    refuse("changed_data", c(
      "Can't get this {.cls {class(model$model)[1]}} again from its call and its data.",
      i = "Pass its data frame as {.arg data}, with every variable that it uses."
    ))
  }
  # A bare call would be evaluated on its way to a worker.
  refit_folds(data, folds, foreign_fold, recipe = as.list(recipe))
}

# The weights and offset, which become columns so that they are split with the rows.
row_arguments <- function(model, data) {
  arguments <- as.list(stats::getCall(model))
  values <- lapply(
    arguments[intersect(c("weights", "offset"), names(arguments))],
    function(expression) {
      or_null(eval(expression, data, environment(stats::formula(model)) %||% globalenv()))
    }
  )
  Filter(function(x) is.numeric(x) && length(x) == nrow(data), values)
}

# A fit's call with everything but the data filled in, so that it runs in another process.
refit_recipe <- function(model, data, columns) {
  formula <- stats::formula(model)
  env <- environment(formula) %||% globalenv()
  recipe <- stats::getCall(model)
  recipe$data <- recipe$subset <- NULL
  for (name in columns) recipe[[name]] <- as.name(paste0(".", name))
  by_row <- names(recipe) %in% columns
  environment(formula) <- slim_environment(outside_values(list(formula), env, names(data)), env)
  recipe[[2L]] <- formula
  for (k in setdiff(which(!by_row), 2L)) {
    # glm.nb() records its link as a bare name, and reads it so.
    if (!identical(names(recipe)[k], "link")) recipe[k] <- list(recipe_value(recipe[[k]], model, env))
  }
  recipe
}

# The package that made a model need not be attached.
recipe_value <- function(expression, model, env) {
  home <- environment(utils::getS3method("logLik", Find(function(class) {
    !is.null(utils::getS3method("logLik", class, optional = TRUE))
  }, .class2(model))))
  or_null(eval(expression, env)) %||% eval(expression, home)
}

run_recipe <- function(recipe, data) {
  env <- rlang::env(environment(recipe[[2L]]), .training = data)
  environment(recipe[[2L]]) <- env
  recipe$data <- quote(.training)
  suppressMessages(eval(recipe, env))
}

foreign_fold <- function(train, test, recipe) {
  fit <- wrap_foreign(run_recipe(as.call(recipe), train))
  result <- list(pointwise = rep(NA_real_, nrow(test)), mean = rep(NA_real_, nrow(test)))
  seen <- has_seen_levels(fit$model, train, test)
  if (any(seen)) {
    test <- test[seen, , drop = FALSE]
    scored <- if (inherits(fit$model, "lmerMod")) {
      mixed_model_predictive(fit, train, test)
    } else {
      new_rows_deviance(fit, test, "ml")
    }
    result$pointwise[seen] <- scored$pointwise
    result$mean[seen] <- scored$mean
  }
  result
}

# A mixed model can predict a new group, but no model can predict a new level of a fixed effect.
has_seen_levels <- function(model, train, test) {
  formula <- stats::formula(model)
  if (inherits(model, "merMod")) formula <- stats::formula(model, fixed.only = TRUE)
  variables <- variable_expressions(or_null(stats::terms(formula[-2L])))
  seen <- lapply(c(lapply(all.vars(formula[[3L]]), as.name), variables), function(expression) {
    values <- function(data) or_null(suppressWarnings(eval(expression, data, environment(formula))))
    known <- values(train)
    if (length(known) == nrow(train) && (is.factor(known) || is.character(known))) {
      values(test) %in% known
    }
  })
  Reduce(`&`, Filter(length, seen), rep(TRUE, nrow(test)))
}

# `score(train, test, ...)` gives the `pointwise` deviance and the `mean` of the test rows.
refit_folds <- function(data, folds, score, ...) {
  rlang::check_installed("future.apply", "to refit models from other packages.")
  members <- split(seq_along(folds), folds)
  parts <- future.apply::future_lapply(members, score_fold, data, score, ..., future.seed = TRUE)
  result <- list(
    pointwise = rep(NA_real_, length(folds)),
    mean = rep(NA_real_, length(folds)),
    statuses = "converged"
  )
  for (k in seq_along(members)) {
    error <- parts[[k]]$error
    if (!is.null(error)) {
      refuse("refit", "Fold {k} could not be fitted and scored.", parent = error)
    }
    result$pointwise[members[[k]]] <- parts[[k]]$pointwise
    result$mean[members[[k]]] <- parts[[k]]$mean
  }
  result
}

score_fold <- function(rows, data, score, ...) {
  tryCatch(
    score(data[-rows, , drop = FALSE], data[rows, , drop = FALSE], ...),
    error = function(error) list(error = simpleError(conditionMessage(error)))
  )
}
