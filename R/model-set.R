# The models that a comparison was given: named, fitted, and scored on one footing.

# Spreads out lists of models, and names each as it was written or else by its formula.
gather_models <- function(values, expressions, call) {
  models <- list()
  for (i in seq_along(values)) {
    if (rlang::is_bare_list(values[[i]])) {
      models <- c(models, values[[i]])
    } else {
      name <- rlang::names2(values)[i]
      if (!nzchar(name) && is.name(expressions[[i]])) name <- as.character(expressions[[i]])
      models <- c(models, stats::setNames(values[i], name))
    }
  }
  if (length(models) == 0L) refuse("argument", "There are no models to compare.", call)
  names <- rlang::names2(models)
  for (i in seq_along(models)) {
    check_is_model(models[[i]], names[i], call)
    if (!nzchar(names[i])) names[i] <- model_label(models[[i]]) %||% paste("model", i)
  }
  stats::setNames(models, number_repeats(names))
}

# A name that is used twice gets the place of each model among those given.
number_repeats <- function(names) {
  repeated <- names %in% names[duplicated(names)]
  replace(names, repeated, paste0(names, " #", seq_along(names))[repeated])
}

check_is_model <- function(x, name, call) {
  if (!is.object(x) || is.data.frame(x) || inherits(x, "family")) {
    refuse("argument", c(
      "{if (nzchar(name)) backtick(name) else 'Each model'} must be a formula, a fit or a score,
       not {.obj_type_friendly {x}}.",
      i = "Give {.arg data}, {.arg family} and the other arguments by their full names."
    ), call)
  }
}

model_label <- function(x) {
  if (inherits(x, "occam_score")) {
    basis_label(x$basis)
  } else if (inherits(x, "occam_bayes")) {
    basis_label(bayes_basis(x, x$design))
  } else {
    or_null(deparse1(stats::formula(if (inherits(x, "brmsfit")) x$formula$formula else x)))
  }
}

# Fits the formulas to the rows that they share. Gives `notes`, and the `fits`, of which the
# Bayesian ones are posteriors.
fit_models <- function(models, data, family, extras, call, bayesian = FALSE) {
  formulas <- vapply(models, inherits, NA, "formula")
  if (!any(formulas)) check_no_model_arguments(data, family, extras, call)
  family <- as_family(family, call)
  frames <- lapply(models[formulas], read_frame, data, extras, call)
  shared <- share_rows(frames)
  models[formulas] <- shared$frames
  progress <- runtime("Fitting models")$report
  for (k in seq_along(models)) {
    models[[k]] <- naming_model(
      names(models)[k],
      fit_model(models[[k]], formulas[k], family, bayesian, call)
    )
    if (k %% 10L == 0L) progress(k / length(models))
  }
  list(fits = models, notes = shared$note)
}

fit_model <- function(x, is_frame, family, bayesian, call) {
  if (is_frame) {
    design <- detach_design(new_design(x, family, call))
    x <- if (bayesian) default_bayes_fit(design, family, call) else fit_design(design, family, call)
  }
  if (is_bayesian(x)) {
    structure(own_posterior(x, NULL, call), class = "occam_posterior")
  } else if (inherits(x, "occam_score")) {
    x
  } else {
    as_fit(x, call = call)
  }
}

share_rows <- function(frames) {
  dropped <- lapply(unname(frames), `[[`, "dropped")
  sizes <- vapply(frames, `[[`, 0L, "source_rows")
  if (all(lengths(dropped) == 0L) || any(sizes != sizes[1L])) {
    return(list(frames = frames))
  }
  all <- lapply(c(rows = "rows", ids = "ids", variables = "variables"), function(field) {
    unlist(lapply(dropped, `[[`, field))
  })
  first <- which(!duplicated(all$rows))
  all <- lapply(all, `[`, first[order(all$rows[first])])
  alike <- all(vapply(dropped, function(own) setequal(own$rows, all$rows), NA))
  for (k in seq_along(frames)) {
    rows <- frames[[k]]$rows %||% seq_len(sizes[1L])
    frames[[k]]$rows <- rows[!rows %in% all$rows]
    frames[[k]]$dropped <- all
  }
  note <- if (alike) {
    dropped_note(all)
  } else {
    announce(
      "shared_rows", "Fitted every formula to the ", count_of(length(frames[[1L]]$rows), "shared row"),
      ", leaving out ", describe_dropped(all$ids, all), "."
    )
  }
  list(frames = frames, note = note)
}

# Evaluates `code`, and starts its warnings and messages with the name of the model.
naming_model <- function(name, code) {
  named <- function(condition) {
    condition$message <- paste0(backtick(name), ": ", condition$message)
    condition
  }
  seen <- character()
  withCallingHandlers(
    code,
    occam_warning = function(condition) {
      if (!condition$message %in% seen) warning(named(condition))
      seen <<- c(seen, condition$message)
      invokeRestart("muffleWarning")
    },
    occam_message = function(condition) {
      message(named(condition))
      invokeRestart("muffleMessage")
    }
  )
}

# Gives `scores`, a list by model of lists by criterion, `notes`, and what `average`s the models.
# `how` holds the `predictive` of LOO, and for k-fold the `folds` settings and the `data`.
score_models <- function(fits, criteria, by, how, call) {
  bases <- lapply(fits, function(x) x[["basis"]] %||% fit_basis(x))
  footing <- common_footing(bases, names(fits), call)
  refitted <- "kfold" %in% criteria && !all(vapply(fits, inherits, NA, "occam_score"))
  plan <- if (refitted) {
    design <- (fits[[1L]][["fit"]] %||% fits[[1L]])[["design"]]
    plan_folds(how$folds, bases[[1L]]$ids, design, how$data, call)
  }
  scores <- fits
  notes <- footing$notes
  for (k in seq_along(fits)) {
    name <- names(fits)[k]
    how$plan <- if (refitted) {
      take_rows(plan, if (!is.null(footing$orders[[k]])) order(footing$orders[[k]]))
    }
    own <- naming_model(name, model_scores(fits[[k]], bases[[k]], union(by, criteria), how, call))
    if (is.null(own[[by]])) refuse_criterion(name, by, call)
    check_not_optimistic(own[[by]], name, call)
    if (refitted && !is.null(own$kfold$tested)) own$kfold <- spread_tested(own$kfold)
    scores[[k]] <- lapply(own, move_score, footing$orders[[k]], footing$jacobians[[k]])
    notes <- c(notes, sprintf("`%s`: %s", name, unique(unlist(lapply(own, `[[`, "notes")))))
  }
  ranked <- lapply(scores, `[[`, by)
  check_same_size(ranked, call)
  if (by == "kfold") check_same_folds(ranked, call)
  list(scores = scores, notes = notes, average = averaging_parts(fits, bases, footing$orders))
}

check_not_optimistic <- function(score, name, call) {
  if (isTRUE(score$optimistic)) {
    refuse("optimistic", c(
      "Can't rank {.var {name}} by LOO, which also chose its lambda.",
      i = "Use {.code by = \"kfold\"}, which tunes lambda again in each fold."
    ), call)
  }
}

# A score of a validation set, with a place for every row so that it can be aligned.
spread_tested <- function(score) {
  score$pointwise <- replace(rep(NA_real_, nrow(score$folds)), score$tested, score$pointwise)
  score$spread <- TRUE
  score
}

check_same_folds <- function(scores, call) {
  groupings <- lapply(scores, function(score) apply(score$folds, 2L, function(fold) match(fold, fold)))
  other <- which(!vapply(groupings, identical, NA, groupings[[1L]]))
  if (length(other) > 0L) {
    refuse_pair("folds", names(scores)[c(1L, other[1L])], "they were scored on different folds", c(
      i = "Pass the fits with {.code by = \"kfold\"}, or give both the same {.arg folds}."
    ), call)
  }
}

# Those of the criteria that the model has.
model_scores <- function(x, basis, criteria, how, call) {
  score <- if (inherits(x, "occam_score")) {
    function(criterion) if (x$criterion == criterion) x
  } else if (inherits(x, "occam_posterior")) {
    function(criterion) {
      switch(criterion,
        deviance = bayes_deviance(x, FALSE, NULL, call),
        dic = posterior_dic(x, call),
        waic = waic_score(x, call),
        loo = psis_score(x, "auto", NULL, call),
        kfold = kfold_score(x$fit %||% check_not_stan(x, call), how$plan, call)
      )
    }
  } else {
    in_sample <- likelihood(x)
    function(criterion) {
      switch(criterion,
        deviance = , aic = , aicc = , bic = criterion_score(criterion, x, in_sample, basis),
        loo = loo_score(x, how$predictive, "auto", call, in_sample),
        kfold = kfold_score(x, how$plan, call)
      )
    }
  }
  scores <- lapply(stats::setNames(nm = criteria), score)
  scores[lengths(scores) > 0L]
}

refuse_criterion <- function(name, criterion, call) {
  refuse(
    "criterion",
    c(
      "{.var {name}} has no {criterion_labels[[criterion]]}.",
      i = "AIC and BIC are for maximum-likelihood fits, DIC and WAIC for Bayesian ones, and LOO for both.",
      i = "Scores must all be of one kind."
    ),
    call
  )
}

move_score <- function(score, order, jacobian) {
  score["pointwise"] <- list(take_rows(score$pointwise, order))
  if (!is.null(score[["folds"]])) {
    score$folds <- take_rows(
      if (isTRUE(score$spread)) score$folds else take_rows(score$folds, score$tested),
      order
    )
  }
  if (isTRUE(score$spread)) {
    tested <- !is.na(score$folds[, 1L])
    score$pointwise <- score$pointwise[tested]
    jacobian <- jacobian[tested]
  }
  if (!is.null(jacobian)) {
    score$estimate <- score$estimate + sum(jacobian)
    if (!is.null(score[["deviance"]])) score$deviance <- score$deviance + sum(jacobian)
    if (!is.null(score$pointwise)) {
      score$pointwise <- score$pointwise + jacobian
      score$se <- nan_as_na(core_total(score$pointwise)[2L])
    }
  }
  score
}

# The last line of defence, for models that do not give their rows.
check_same_size <- function(scores, call) {
  sizes <- vapply(scores, `[[`, 0, "n")
  sizes <- sizes[!is.na(sizes)]
  other <- which(abs(sizes - sizes[1L]) > 1e-8 * sizes[1L])
  if (length(other) > 0L) {
    refuse_pair("rows", names(sizes)[c(1L, other[1L])], "they have different sample sizes", c(
      x = "These are {sizes[1]} and {sizes[other[1]]}.",
      i = "Fit both to the same rows, with the same weights."
    ), call)
  }
}
