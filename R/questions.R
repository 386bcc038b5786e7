# A model with group effects can predict a new row of a known group, or a whole new group. Its scores say
# which.

is_conditional <- function(model) {
  identical(model$basis$focus, "conditional")
}

question_note <- function(model, groups, criterion) {
  if (!is_conditional(model) || !isTRUE(model$bayesian)) {
    NULL
  } else if (criterion == "test") {
    "Each row is predicted alone: given its group's effects if that was fitted, and otherwise as a new group."
  } else if (is.null(groups)) {
    paste0(
      "Predictions are of a new row of a known group, ",
      if (criterion == "kfold") "unless its fold holds the whole group." else "given that group's effects.",
      if (isTRUE(model$native)) " To predict a new group, give `groups`."
    )
  } else {
    "Predictions are of a whole new group, whose own effects are unknown."
  }
}

# `integrated` are the positions of the effects that were integrated out, and `shared` those of the blocks
# with others that rows read.
group_question <- function(priors, integrated, shared) {
  names <- lapply(priors$effects, function(block) {
    firsts <- block$first + block$rows * (seq_along(block$means) - 1L)
    block$name %||% sub("[[].*", "", names(priors$parameters)[firsts])
  })
  named <- function(blocks) enumerate(backtick(unique(unlist(names[blocks]))))
  own <- seq_along(names) %in% findInterval(integrated, vapply(priors$effects, `[[`, 0, "first"))
  own[shared] <- FALSE
  paste0(
    "Predictions are of a whole new group",
    if (any(own)) paste(", with the effects of", named(own), "integrated out"),
    if (length(shared) > 0L) paste(", given the shared effects of", named(shared)),
    "."
  )
}

# Only our own fits can integrate out the effects that their likelihood is given.
check_new_groups <- function(model, groups) {
  if (is.null(groups) || !is_conditional(model) || isTRUE(model$native)) {
    return(invisible())
  }
  decline(
    "This likelihood is conditional on the effects of the fitted groups, so it can't predict a new group.",
    "Leave out `groups`, or fit the model with `fit_bayes()`, lme4 or glmmTMB."
  )
}
