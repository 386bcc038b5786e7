# Scores compare only if they are likelihoods of the same data. This puts their bases on one
# footing, or refuses.

footing_fields <- c("measure", "ids", "response", "copies", "trials")

# Gives `orders`, which put each model's rows in the first one's order (NULL if they are already);
# `jacobians`, the deviance to add to each row in that order (NULL if none is needed); and `notes`.
common_footing <- function(bases, names) {
  known <- seq_along(bases)[lengths(lapply(bases, .subset2, "response")) > 0L]
  footing <- list(orders = vector("list", length(bases)))
  if (length(known) < length(bases)) {
    unknown <- enumerate(backtick(setdiff(names, names[known])))
    # Whoever writes a log likelihood knows that the package can't see its data.
    signal <- if (any(lengths(bases) == 0L)) announce else caution
    footing$notes <- signal("unchecked", "Can't check that the data are the same for ", unknown, ".")
  }
  for (k in known[-1L]) {
    if (identical(bases[[k]][footing_fields], bases[[known[1L]]][footing_fields])) next
    pair <- list(first = bases[[known[1L]]], second = bases[[k]], names = names[c(known[1L], k)])
    check_same_measure(pair)
    footing$orders[k] <- list(align_rows(pair))
    pair$second <- bases[[k]] <- basis_rows(bases[[k]], footing$orders[[k]])
    check_same_copies(pair)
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

check_same_measure <- function(pair) {
  measures <- c(pair$first$measure, pair$second$measure)
  if (measures[1L] == measures[2L]) {
    return(invisible())
  }
  if (all(measures %in% c("density", "probability"))) {
    refuse_pair("measure", pair$names, "one gives a density and the other a probability", c(
      x = "A density changes with the units of the response, so it has no common scale with them.",
      i = "Compare continuous families with each other, and discrete families with each other."
    ))
  }
  refuse_pair("measure", pair$names, "their likelihoods may be of different kinds", c(
    x = "They are {.val {measures[1]}} and {.val {measures[2]}}.",
    i = "Compare each with models of its own kind."
  ))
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
  shared <- length(intersect(pair$first$ids, pair$second$ids))
  refuse_pair("rows", pair$names, "they were fitted to different rows", c(
    x = if (!is.null(first_lacks)) "{.var {first}} lacks {first_lacks}.",
    x = if (!is.null(second_lacks)) "{.var {second}} lacks {second_lacks}.",
    i = if (shared > 0L && !is.null(pair$first$label %||% pair$second$label)) {
      "Fit both to the {shared} shared row{?s}."
    } else if (shared > 0L) {
      "Pass the formulas with {.code data =} to fit both to the {shared} shared row{?s}."
    } else {
      "Fit both to the same data frame."
    }
  ))
}

check_same_copies <- function(pair) {
  copies <- function(basis) basis$copies %||% rep(1, length(basis$ids))
  trials <- function(basis) basis$trials %||% copies(basis)
  agree <- function(part) same_values(part(pair$first), part(pair$second))
  weighted <- !is.null(pair$first$copies) || !is.null(pair$second$copies)
  if (weighted && !(agree(copies) && agree(trials))) {
    refuse_pair("weights", pair$names, "their weights count the rows differently", c(
      x = "They stand for {format_count(sum(copies(pair$first)))} and
           {format_count(sum(copies(pair$second)))} observations.",
      i = "Give both the same weights and numbers of trials."
    ))
  }
}

# Swapping success and failure changes no probability.
same_response <- function(first, second) {
  same_values(first$response, second$response) ||
    ((first$symmetric || second$symmetric) && same_values(first$response, 1 - second$response))
}
