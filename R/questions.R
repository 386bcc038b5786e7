# A model with group effects can predict a new row of a known group, or a whole new group. Its scores say which.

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
      "This predicts a new row of a known group, given that group's effects.",
      if (isTRUE(model$native)) " To predict a new group, give `groups`."
    )
  } else {
    "This predicts a whole new group, whose own effects are unknown."
  }
}

# `integrated` are the positions of the effects that were integrated out.
group_question <- function(priors, integrated) {
  names <- vapply(priors$effects, function(block) {
    block$name %||% sub("[[].*", "", names(priors$parameters)[block$first])
  }, "")
  own <- seq_along(names) %in% findInterval(integrated, vapply(priors$effects, `[[`, 0, "first"))
  paste0(
    "This predicts a whole new group",
    if (any(own)) paste(", with the effects of", enumerate(backtick(names[own])), "integrated out"),
    if (!all(own)) paste(", given the effects of", enumerate(backtick(names[!own])), "that it shares with others"),
    "."
  )
}
