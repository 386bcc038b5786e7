# Cross-validation by refits in R, of other packages' models and users' own. They run on the user's
# future::plan().

#' @export
model_held_out.default <- function(model, runs, groups) {
  check_new_groups(model, groups)
  data <- training_data(model)
  # A model that can't score new rows says so before any refit.
  declined <- if (!model$bayesian) tryCatch(suppressWarnings(model_deviance(model, data)), error = identity)
  if (inherits(declined, "occam_error_declined")) rlang::cnd_signal(declined)
  model$recipe <- or_null(refit_recipe(model, data))
  again <- or_null(refitted_model(model, data))
  if (!same_values(fingerprint(model), or_null(fingerprint(again)), 1e-5)) {
    refuse("changed_data", c(
      "Can't get this {.cls {class(model$fit)[1]}} again from its call and its data.",
      i = "Pass its data frame as {.arg data}, with every variable that it uses.",
      i = "If its call names a loop's variable, which has moved on, make the fits with {.fn lapply}."
    ))
  }
  refit_splits(data, runs, groups, refitted_fold, model = model)
}

# The model's rows, in order. Weights and offsets become columns, so that they are split with them.
training_data <- function(model) {
  data <- as.data.frame(model_data(model))
  arguments <- as.list(refit_call(model))
  for (name in intersect(c("weights", "offset"), names(arguments))) {
    values <- or_null(eval(arguments[[name]], data, formula_home(model$fit)))
    if (is.numeric(values) && length(values) == nrow(data)) data[[paste0(".", name)]] <- values
  }
  data <- data[match(ids_in_data(model, data), attr(data, "row.names")), , drop = FALSE]
  # A fit's own record of them outlives the names in its call.
  kept <- if (!is.null(model$design$frame)) {
    design_frame(design_rows(model$design, counted_rows(model$design)))
  }
  for (name in intersect(names(model$design$extras), names(arguments))) {
    data[[paste0(".", name)]] <- kept[[paste0("(", name, ")")]]
  }
  data
}

fingerprint <- function(model) {
  if (model$bayesian) mean(model_draws(model)$log_lik) else total_deviance(model_deviance(model))
}

refit_call <- function(model) {
  model$call %||% or_null(stats::getCall(model$fit))
}

# A fit's call, as a list, with everything but the data filled in so that it runs in another process.
refit_recipe <- function(model, data) {
  env <- formula_home(model$fit)
  recipe <- as.list(refit_call(model))
  recipe$data <- recipe$subset <- NULL
  # A name may since have been given to another formula, and a dot would take in more columns.
  written <- is_call_to(recipe[[2L]], "~") && !"." %in% all.names(recipe[[2L]])
  formula <- if (written) eval(recipe[[2L]], env) else stats::formula(model$fit)
  environment(formula) <- slim_environment(outside_values(list(formula), env, names(data)), env)
  by_row <- paste0(".", names(recipe)) %in% names(data)
  recipe[by_row] <- lapply(paste0(".", names(recipe)[by_row], recycle0 = TRUE), as.name)
  # glm.nb() records its link as a bare name, and reads it so.
  for (k in setdiff(which(!by_row & !(names(recipe) == "link" & vapply(recipe, is.name, NA))), 2L)) {
    value <- or_null(eval(recipe[[k]], env)) %||% or_null(eval(recipe[[k]], user_frame()))
    recipe[k] <- list(value %||% eval(recipe[[k]], package_home(model$fit)))
  }
  replace(recipe, 2L, list(formula))
}

# The package that made a fit need not be attached.
package_home <- function(fit) {
  methods <- lapply(.class2(fit), utils::getS3method, f = "logLik", optional = TRUE)
  environment(Find(Negate(is.null), methods))
}

#' @export
model_refit.default <- function(model, data, ...) {
  recipe <- model$recipe %||% refit_recipe(model, data)
  env <- rlang::env(environment(recipe[[2L]]), .training = data)
  environment(recipe[[2L]]) <- env
  recipe$data <- quote(.training)
  # mgcv's families keep their estimates in an environment, which is the user's fit's too.
  if (!is.null(recipe$family)) recipe$family <- unserialize(serialize(recipe$family, NULL))
  utils::capture.output(fit <- eval(as.call(recipe), env))
  fit
}

refitted_model <- function(model, data) {
  suppressMessages(as_model(model_refit(model, data)))
}

refitted_fold <- function(train, test, groups, model) {
  refit <- refitted_model(model, train)
  if (!is.null(refit$basis$unchecked)) {
    return(list(status = "failed"))
  }
  scored <- model_predictive(refit, train, test, groups)
  c(
    scored[intersect(c("pointwise", "mean", "mcse"), names(scored))],
    list(status = c(scored[["status"]], if (!is.null(refit$failure)) "unconverged"))
  )
}

#' @export
model_predictive.default <- function(model, train, test, groups) {
  if (!is.null(model$basis$clusters) && is.null(groups)) {
    decline("This model scores only whole clusters of new rows.", "Give `groups`.")
  }
  if (model$bayesian) {
    return(fold_deviance(scored_draws(model, list(newdata = test)), groups))
  }
  scored <- checked_deviance(model, test)
  list(pointwise = scored$pointwise, mean = scored[["mean"]])
}

# `score(train, test, groups, ...)` gives the `pointwise` deviance and the `mean` of the test rows.
refit_splits <- function(data, runs, groups, score, ...) {
  rlang::check_installed("future.apply", "to refit models from other packages.")
  splits <- run_splits(runs)
  seeds <- sample.int(.Machine$integer.max, length(splits))
  tasks <- Map(function(split, seed) c(split, seed = seed), splits, seeds)
  parts <- if (future::nbrOfWorkers() > 1L) {
    future.apply::future_lapply(tasks, score_split, data, groups, score, ..., future.seed = NULL)
  } else {
    progress <- runtime("Refitting")$report
    lapply(seq_along(tasks), function(k) {
      progress((k - 1) / length(tasks))
      score_split(tasks[[k]], data, groups, score, ...)
    })
  }
  failed <- Position(function(part) !is.null(part$error), parts)
  if (!is.na(failed)) {
    refuse("refit", "Fold {failed} could not be fitted and scored.", parent = parts[[failed]]$error)
  }
  gather_runs(runs, parts)
}

score_split <- function(split, data, groups, score, ...) {
  local_seed(split$seed)
  train <- data[split$train %||% -split$test, , drop = FALSE]
  tryCatch(
    score(train, data[split$test, , drop = FALSE], groups[split$test], ...),
    error = function(error) list(error = simpleError(conditionMessage(error)))
  )
}

# A REML likelihood changes with the units of the fixed effects. `call` is the fit's, made runnable, and
# `changes` turn it to maximum likelihood. Its arguments may have changed since, so it must first give the
# same fit again.
refit_by_ml <- function(fit, call, changes) {
  run <- function(call) or_null(eval(call, formula_home(fit)))
  repeated <- same_values(as.numeric(stats::logLik(fit)), or_null(as.numeric(stats::logLik(run(call)))), 1e-7)
  call[names(changes)] <- changes
  refit <- if (repeated) run(call)
  if (is.null(refit)) {
    refuse("reml", c(
      "This model was fitted by REML, and can't be refitted from its data.",
      i = "Fit it by maximum likelihood."
    ))
  }
  ml_model(refit)
}

ml_model <- function(refit) {
  model <- as_model(refit)
  note <- announce(
    "reml", "Refitted by maximum likelihood, since REML likelihoods of different fixed effects ",
    "can't be compared."
  )
  replace(model, "notes", list(c(note, model$notes)))
}
