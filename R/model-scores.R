# Scores the models of a comparison, on one footing.

# Gives `scores`, a list by model of lists by criterion, `notes`, and the models' `bases` and `orders`.
# `how` holds the `predictive` of LOO, and for k-fold the `folds` settings and the `data`.
score_models <- function(fits, criteria, by, how) {
  names <- names(fits)
  bases <- lapply(fits, function(x) .subset2(x, "basis") %||% fit_basis(x))
  footing <- common_footing(bases, names)
  plan <- if (any(criteria == "kfold") && !all(vapply(fits, inherits, NA, "occam_score"))) {
    design <- (fits[[1L]][["fit"]] %||% fits[[1L]])[["design"]]
    plan_folds(how$folds, bases[[1L]]$ids, design, how$data)
  }
  criteria <- c(by, criteria[criteria != by])
  notes <- footing$notes
  scores <- for_each_model(names, "Scoring models", function(k) {
    order <- footing$orders[[k]]
    if (!is.null(plan)) how$plan <- take_rows(plan, if (!is.null(order)) order(order))
    own <- model_scores(fits[[k]], bases[[k]], criteria, how)
    if (is.null(own[[by]])) refuse_criterion(names[k], by)
    said <- NULL
    for (score in own) said <- c(said, .subset2(score, "notes"))
    if (length(said) > 0L) notes <<- c(notes, sprintf("`%s`: %s", names[k], unique(said)))
    jacobian <- footing$jacobians[[k]]
    if (is.null(order) && is.null(jacobian)) own else lapply(own, move_score, order, jacobian, plan)
  })
  ranked <- lapply(scores, .subset2, by)
  check_same_size(ranked)
  if (by == "kfold") check_same_folds(ranked)
  list(scores = scores, notes = notes, bases = bases, orders = footing$orders)
}

check_same_folds <- function(scores) {
  grouping <- function(fold) match(stats::na.omit(fold), stats::na.omit(fold))
  groupings <- lapply(scores, function(score) apply(score$folds, 2L, grouping))
  other <- which(!vapply(groupings, identical, NA, groupings[[1L]]))
  if (length(other) > 0L) {
    refuse_pair("folds", names(scores)[c(1L, other[1L])], "they were scored on different folds", c(
      i = "Pass the fits with {.code by = \"kfold\"}, or give both the same {.arg folds}."
    ))
  }
}

# Those of the criteria that the model has. Only the first is sure to have pointwise values.
model_scores <- function(x, basis, criteria, how) {
  if (inherits(x, "occam_score")) {
    return(stats::setNames(list(x), x$criterion)[x$criterion %in% criteria])
  }
  bayesian <- inherits(x, "occam_posterior")
  left_out <- if (!bayesian && any(criteria == "loo")) leave_rows_out(x, how$predictive, "auto")
  in_sample <- if (!bayesian) left_out$in_sample %||% likelihood(x)
  scores <- list()
  for (criterion in criteria) {
    scores[[criterion]] <- if (bayesian) {
      switch(criterion,
        deviance = bayes_deviance(x, FALSE, NULL),
        dic = posterior_dic(x),
        waic = waic_score(x),
        loo = psis_score(x, "auto", NULL),
        kfold = kfold_score(x$fit %||% check_not_stan(x), how$plan)
      )
    } else {
      switch(criterion,
        deviance = , aic = , aicc = , bic = criterion_score(criterion, x, in_sample, basis),
        loo = loo_score(x, left_out, basis),
        kfold = kfold_score(x, how$plan)
      )
    }
    in_sample$pointwise <- NULL
  }
  scores
}

refuse_criterion <- function(name, criterion) {
  refuse("criterion", c(
    "{.var {name}} has no {criterion_labels[[criterion]]}.",
    i = "AIC and BIC are for maximum-likelihood fits, DIC and WAIC for Bayesian ones, and LOO for both.",
    i = "Scores must all be of one kind."
  ))
}

# Puts a score's rows in the first model's order, and adds the Jacobian of each.
move_score <- function(score, order, jacobian, plan) {
  if (!is.null(plan) && !is.null(score$tested)) {
    # The footing is of all the rows, and a validation set is only some.
    tested <- !is.na(plan[, 1L])
    order <- if (!is.null(order)) rank(order[tested])
    jacobian <- jacobian[tested]
  }
  score["pointwise"] <- list(take_rows(score$pointwise, order))
  if (!is.null(score[["folds"]])) score$folds <- take_rows(take_rows(score$folds, score$tested), order)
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
check_same_size <- function(scores) {
  sizes <- vapply(scores, .subset2, 0, "n")
  sizes <- sizes[!is.na(sizes)]
  other <- which(abs(sizes - sizes[1L]) > 1e-8 * sizes[1L])
  if (length(other) > 0L) {
    refuse_pair("rows", names(sizes)[c(1L, other[1L])], "they have different sample sizes", c(
      x = "These are {sizes[1]} and {sizes[other[1]]}.",
      i = "Fit both to the same rows, with the same weights."
    ))
  }
}
