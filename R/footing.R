# Scores compare only if they are likelihoods of the same data. This puts their bases on one
# footing, or refuses.

footing_fields <- c("censoring", "binomial", "ids", "response", "copies", "trials", "other_outcomes")

# Gives `orders`, which put each model's rows in the first one's order (NULL if they are already);
# `jacobians`, the deviance to add to each row in that order (NULL if none is needed); and `notes`.
common_footing <- function(bases, names) {
  known <- seq_along(bases)[lengths(lapply(bases, .subset2, "response")) > 0L]
  footing <- list(orders = vector("list", length(bases)))
  footing$notes <- c(unchecked_notes(bases, names, known), joint_outcomes_note(bases[known], names[known]))
  check_same_measure(bases, names)
  bases[known] <- as_counts_if_needed(bases[known])
  for (k in known[-1L]) {
    if (identical(bases[[k]][footing_fields], bases[[known[1L]]][footing_fields])) next
    pair <- list(first = bases[[known[1L]]], second = bases[[k]], names = names[c(known[1L], k)])
    footing$orders[k] <- list(align_rows(pair))
    pair$second <- bases[[k]] <- basis_rows(bases[[k]], footing$orders[[k]])
    check_same_copies(pair)
    check_same_censoring(pair)
    check_same_other_outcomes(pair)
  }
  scale <- common_scale(bases[known], names[known])
  if (!is.null(scale)) {
    footing$jacobians <- replace(vector("list", length(bases)), known, scale$jacobians)
    footing$notes <- c(footing$notes, scale$note)
  }
  footing
}

refuse_pair <- function(cause, names, reason, details, .envir = parent.frame()) {
  env <- rlang::env(.envir, first = names[1L], second = names[2L])
  heading <- paste0("Can't compare {.var {first}} and {.var {second}}: ", reason, ".")
  refuse(cause, c(heading, details), .envir = env)
}

# A class without an adapter compares only with itself.
unchecked_notes <- function(bases, names, known) {
  kinds <- lapply(bases, .subset2, "unchecked")
  first <- match(TRUE, lengths(kinds) > 0L)
  if (is.na(first)) {
    # Whoever writes a log likelihood knows that the package can't see its data.
    return(if (length(known) < length(bases)) {
      announce(
        "unchecked", "Can't check that the data are the same for ",
        enumerate(backtick(names[setdiff(seq_along(names), known)])), "."
      )
    })
  }
  other <- match(FALSE, vapply(kinds, identical, NA, kinds[[first]]))
  if (!is.na(other)) {
    refuse_pair("measure", names[c(first, other)], "their likelihoods may be of different kinds", c(
      x = "occam can't check the likelihood of {.var {first}}, a {.val {unlist(kinds)[1]}} fit.",
      i = "Compare it with fits of its own class and family, or see {.code ?\"occam-adapters\"}."
    ))
  }
  if (length(bases) > 1L) {
    caution(
      "unchecked", "Can't check the likelihoods of ", kinds[[first]],
      " fits, so this comparison is unchecked."
    )
  }
}

outcome_labels <- function(basis) {
  c(response_label(basis), names(basis$other_measures), names(basis$other_samples))
}

# A model of several outcomes compares only with others of the same ones.
joint_outcomes_note <- function(bases, names) {
  others <- lapply(bases, function(basis) c(basis$other_measures, basis$other_samples))
  if (all(lengths(others) == 0L)) {
    return(NULL)
  }
  other <- match(FALSE, vapply(others, identical, NA, others[[1L]]))
  if (!is.na(other)) {
    labels <- lapply(bases[c(1L, other)], outcome_labels)
    refuse_pair("response", names[c(1L, other)], "their likelihoods are of different outcomes", c(
      x = "One is of {.var {labels[[1]]}}, and the other of {.var {labels[[2]]}}.",
      i = "Give both the same outcomes and data, with the same one first. Each must be continuous in both,
           or in neither."
    ))
  }
  given <- names(bases[[1L]]$other_samples)
  paste0(
    "Scores are of ", enumerate(backtick(setdiff(outcome_labels(bases[[1L]]), given))),
    if (length(given) > 0L) paste(", given", enumerate(backtick(given))) else " together", "."
  )
}

check_same_other_outcomes <- function(pair) {
  for (name in names(pair$first$other_measures)) {
    if (!same_values(pair$first$other_outcomes[, name], pair$second$other_outcomes[, name])) {
      refuse_pair("response", pair$names, "their responses differ", c(
        x = "{.var {name}} has different values in each.", i = "Fit both to the same data frame."
      ))
    }
  }
}

# Beside a model of counts, a binomial response is its successes.
as_counts_if_needed <- function(bases) {
  binomial <- vapply(bases, function(basis) basis$binomial && !is.null(basis$copies), NA)
  counts <- if (any(binomial)) Find(function(basis) !basis$binomial && !basis$categorical, bases)
  for (k in if (!is.null(counts)) which(binomial)) {
    basis <- bases[[k]]
    if (is.null(basis$trials) && !is.null(counts$copies) && all(basis$response %in% 0:1)) next
    trials <- basis$trials %||% basis$copies
    basis[c("response", "copies", "trials")] <- list(
      round(basis$response * trials), basis$copies / trials, trials
    )
    bases[[k]] <- replace(basis, "binomial", FALSE)
  }
  bases
}

check_same_measure <- function(bases, names) {
  pair <- match(c("density", "probability"), lapply(bases, .subset2, "measure"))
  if (!anyNA(pair)) {
    refuse_pair("measure", names[sort(pair)], "one gives a density and the other a probability", c(
      x = "A density changes with the units of the response, so it has no common scale with them.",
      i = "Compare continuous families with each other, and discrete families with each other."
    ))
  }
}

check_same_censoring <- function(pair) {
  censoring <- function(basis) basis$censoring %||% double(length(basis$ids))
  differs <- censoring(pair$first) != censoring(pair$second)
  if (any(differs)) {
    refuse_pair("measure", pair$names, "they differ in which rows have a density", c(
      x = "A censored value or a mass at zero has a probability, and they disagree on
           {name_rows(pair$first$ids[differs])}.",
      i = "Compare models that censor the same rows, or that all have a mass at zero."
    ))
  }
}

# Whether the models' own likelihoods are of the same things. If that is `needed`, they must be.
check_same_focus <- function(bases, names, needed) {
  focus <- lapply(bases, .subset2, "focus")
  partial <- lapply(bases, .subset2, "partial")
  pair <- match(c("conditional", "marginal"), focus)
  details <- c(
    x = "That of {.var {first}} is given its group effects, and that of {.var {second}} integrates them out.",
    i = "Use {.code by = \"kfold\"}, or fit both with {.code (1 | group)} terms."
  )
  if (anyNA(pair)) {
    pair <- c(1L, match(FALSE, vapply(partial, identical, NA, partial[[1L]])))
    given <- vapply(partial[pair], function(x) x[1L] %||% "nothing", "")
    advice <- unlist(lapply(partial[pair], `[`, 2L))[1L]
    details <- c(x = "The first is conditional on {given[1]}, and the second on {given[2]}.", i = "{advice}")
  }
  if (!anyNA(pair) && needed) {
    refuse_pair("measure", names[pair], "their likelihoods are of different things", details)
  }
  anyNA(pair)
}

align_rows <- function(pair) {
  first <- pair$first
  second <- pair$second
  if (identical(first$ids, second$ids)) {
    return(align_by_response(pair))
  }
  order <- match(first$ids, second$ids)
  if (length(first$ids) == length(second$ids) && !anyNA(order) && !anyDuplicated(order)) {
    pair$second <- basis_rows(second, order)
    return(take_rows(order, align_by_response(pair)))
  }
  if (!is_renumbered(first, second)) refuse_rows(pair)
  NULL
}

# Tibbles and filter() give the same rows new names. The responses show it, if they keep the same
# order, and vary enough among the renamed rows that a shift by a row would have been seen.
is_renumbered <- function(first, second) {
  if (length(first$ids) != length(second$ids)) {
    return(FALSE)
  }
  renamed <- first$response[first$ids != second$ids]
  sum(diff(renamed) != 0) >= 3L &&
    (same_response(first, second) || identical(order(first$response), order(second$response)))
}

# Tibbles renumber their rows, so the same numbers may stand for the same rows in another order.
align_by_response <- function(pair) {
  first <- pair$first
  second <- pair$second
  reordered <- !same_response(first, second) &&
    identical(first$origin$expression, second$origin$expression) &&
    same_values(sort(first$response), sort(second$response))
  if (!reordered) {
    return(NULL)
  }
  if (anyDuplicated(first$response)) {
    refuse_pair("rows", pair$names, "their rows are in different orders", c(
      x = "The rows have no names by which to match them.",
      i = "Fit both to the same data frame."
    ))
  }
  order(second$response)[rank(first$response)]
}

refuse_rows <- function(pair) {
  lacks <- function(basis, other) {
    ids <- setdiff(other$ids, basis$ids)
    if (length(ids) == 0L) {
      return(NULL)
    }
    text <- describe_dropped(ids, basis$dropped)
    if (all(ids %in% basis$unweighted)) paste0(text, ", where its weight is 0") else text
  }
  first_lacks <- lacks(pair$first, pair$second)
  second_lacks <- lacks(pair$second, pair$first)
  observations <- function(basis) sum(basis$copies %||% length(basis$ids))
  tabulated <- length(pair$first$ids) != length(pair$second$ids) &&
    observations(pair$first) == observations(pair$second)
  if (tabulated) first_lacks <- second_lacks <- NULL
  shared <- length(intersect(pair$first$ids, pair$second$ids))
  refuse_pair("rows", pair$names, "they were fitted to different rows", c(
    x = if (!is.null(first_lacks)) "{.var {first}} lacks {first_lacks}.",
    x = if (!is.null(second_lacks)) "{.var {second}} lacks {second_lacks}.",
    i = if (tabulated) {
      "One has as counts what the other has row by row. Fit both to the data in one of these forms."
    } else if (shared == 0L) {
      "Fit both to the same data frame."
    } else if (is.null(
      pair$first$label %||% pair$second$label %||% pair$first$foreign %||% pair$second$foreign
    )) {
      "Pass the formulas with {.code data =} to fit both to the {shared} shared row{?s}."
    } else {
      "Fit both to the {shared} shared row{?s}."
    }
  ))
}

check_same_copies <- function(pair) {
  if (is.null(pair$first$copies) && is.null(pair$second$copies)) {
    return(invisible())
  }
  copies <- function(basis) basis$copies %||% rep(1, length(basis$ids))
  trials <- function(basis) basis$trials %||% copies(basis)
  agree <- function(part) same_values(part(pair$first), part(pair$second))
  # A model of plain counts has no trials to agree with.
  plain <- function(basis) !basis$binomial && is.null(basis$trials)
  if (!agree(copies) || !(plain(pair$first) || plain(pair$second) || agree(trials))) {
    precisions <- Find(function(basis) basis$weighted && is.null(basis$copies), pair[c("first", "second")])
    refuse_pair("weights", pair$names, "their weights count the rows differently", c(
      x = "They stand for {format_count(sum(copies(pair$first)))} and
           {format_count(sum(copies(pair$second)))} observations.",
      x = if (!is.null(precisions)) "In one, weights are precisions. In the other they are copies of a row.",
      i = if (is.null(precisions)) {
        "Give both the same weights and numbers of trials."
      } else {
        "For copies, repeat the rows and drop the weights. For precisions, use {.fn lm} or lme4 for both."
      }
    ))
  }
}

# Swapping success and failure changes no probability, and nor does renaming categories.
same_response <- function(first, second) {
  same_values(first$response, second$response) ||
    ((first$binomial || second$binomial) && same_values(first$response, 1 - second$response)) ||
    ((first$categorical || second$categorical) &&
      identical(as_codes(first$response), as_codes(second$response)))
}
