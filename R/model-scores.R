# Scores the models of a comparison, on one footing.

# Gives `scores`, a list by model of lists by criterion, `notes`, and the footing's `orders` and `jacobians`.
# `settings` are as for the first model.
score_models <- function(models, criteria, by, settings) {
  names <- names(models)
  bases <- lapply(models, .subset2, "basis")
  footing <- common_footing(bases, names)
  if (any(lengths(lapply(bases, .subset2, "foreign")) > 0L)) models <- lapply(models, at_best_dispersion)
  settings$size <- shared_size(bases, settings$n)
  notes <- footing$notes
  criteria <- c(by, criteria[criteria != by])
  if (!check_same_focus(bases, names, criterion_is(by, "likelihood"))) {
    criteria <- criteria[!vapply(criteria, criterion_is, NA, "likelihood")]
    notes <- c(notes, "The models' own likelihoods are of different things, so they are not shown.")
  }
  remarks <- list()
  scores <- for_each_model(names, "Scoring models", function(k) {
    order <- footing$orders[[k]]
    how <- settings
    if (!is.null(order)) {
      how[c("plan", "groups")] <- list(reorder_plan(how$plan, order), reorder_groups(how$groups, order))
    }
    own <- model_scores(models[[k]], criteria, how)
    said <- c(attr(own, "declined"), nesting_note(.subset2(own, "loo")))
    for (score in own) said <- c(said, .subset2(score, "notes"))
    if (length(said) > 0L) remarks[[names[k]]] <<- unique(said)
    jacobian <- footing$jacobians[[k]]
    if (is.null(order) && is.null(jacobian)) {
      own
    } else {
      lapply(own, move_score, order, jacobian, length(bases[[k]]$ids))
    }
  })
  ranked <- lapply(scores, .subset2, by)
  ranked <- ranked[lengths(lapply(ranked, .subset2, "failed")) == 0L]
  if (any(lengths(lapply(bases, .subset2, "response")) == 0L)) check_same_size(vapply(bases, sample_size, 0))
  if (criterion_is(by, "sized")) check_same_size(vapply(ranked, .subset2, 0, "n"))
  check_same_scheme(ranked)
  notes <- c(notes, merge_remarks(remarks))
  scores <- share_units(scores, by)
  list(scores = scores, notes = notes, orders = footing$orders, jacobians = footing$jacobians)
}

nesting_note <- function(score) {
  if (identical(.subset2(score, "method"), "nested") || isTRUE(.subset2(score, "tuned_by_tenths"))) {
    paste(
      "LOO is nested: lambda is chosen again without the rows to be predicted. The least LOO in the fit's",
      "plot is not, and so tends to be too low."
    )
  }
}

# Each remark once, after the models that it is about.
merge_remarks <- function(remarks) {
  said <- unlist(remarks, use.names = FALSE)
  models <- rep(names(remarks), lengths(remarks))
  vapply(
    unique(said), function(text) paste0(enumerate(backtick(models[said == text])), ": ", text), "",
    USE.NAMES = FALSE
  )
}

# Finished scores may have been made in different ways.
check_same_scheme <- function(scores) {
  differing <- function(scores, f) {
    values <- lapply(scores, f)
    other <- which(!vapply(values, identical, NA, values[[1L]]))
    if (length(other) > 0L) names(scores)[c(1L, other[1L])]
  }
  grouped <- unlist(lapply(scores, .subset2, "grouped"))
  pair <- if (any(grouped)) {
    differing(scores, function(score) if (isTRUE(score$grouped)) as_codes(score$units))
  }
  if (!is.null(pair)) {
    refuse_pair(
      "groups", pair, "they predict different units", c(i = "Give both the same {.arg groups}, or none.")
    )
  }
  has <- function(field) lengths(lapply(scores, .subset2, field)) > 0L
  folded <- scores[has("folds") | has("splits")]
  grouping <- function(fold) as_codes(stats::na.omit(fold))
  pair <- if (length(folded) > 1L) differing(folded, function(x) x$splits %||% apply(x$folds, 2L, grouping))
  if (!is.null(pair)) {
    refuse_pair("folds", pair, "they were scored on different folds", c(
      i = "Pass the fits with {.code by = \"kfold\"}, or give both the same {.arg folds}."
    ))
  }
}

# Puts a score's rows in the first model's order, and adds the Jacobian of each. The footing has `rows`.
move_score <- function(score, order, jacobian, rows) {
  tested <- score$tested
  if (!is.null(score[["folds"]])) score$folds <- take_rows(score$folds, tested)
  if (!is.null(tested) && length(tested) < rows) {
    # A validation set is only some of them.
    places <- match(order %||% seq_len(rows), tested)
    order <- places[!is.na(places)]
    jacobian <- jacobian[!is.na(places)]
  }
  if (!is.null(score[["folds"]])) score$folds <- take_rows(score$folds, order)
  shares <- take_rows(row_shares(score$pointwise, score$units), order)
  if (!is.null(jacobian)) {
    score$estimate <- score$estimate + sum(jacobian)
    for (name in intersect(c("deviance", "dbar"), names(score))) {
      score[[name]] <- score[[name]] + sum(jacobian)
    }
    if (!is.null(shares)) shares <- shares + jacobian
  }
  with_shares(score, shares, take_rows(score$units, order))
}

# Differences are taken by units that are independent under every model.
share_units <- function(scores, by) {
  ranked <- lapply(unname(scores), .subset2, by)
  usable <- which(lengths(lapply(ranked, .subset2, "pointwise")) > 0L)
  units <- do.call(common_units, lapply(ranked[usable], .subset2, "units"))
  for (k in if (!is.null(units)) usable) {
    score <- scores[[k]][[by]]
    scores[[k]][[by]] <- with_shares(score, row_shares(score$pointwise, score$units), units)
  }
  scores
}

check_same_size <- function(sizes) {
  sizes <- sizes[!is.na(sizes)]
  other <- which(abs(sizes - sizes[1L]) > 1e-8 * sizes[1L])
  if (length(other) > 0L) {
    refuse_pair("rows", names(sizes)[c(1L, other[1L])], "they have different sample sizes", c(
      x = "These are {sizes[1]} and {sizes[other[1]]}.",
      i = "Pass fits of the same rows with the same weights, and not their scores."
    ))
  }
}
