# Wide data, with a column for each within-subject cell.

# Stacks the columns of a wide response, and crosses every effect with the within factors.
lengthen_study <- function(study, ids, within) {
  if (!is.null(study$subject)) {
    refuse("formula", "Wide data have a row for each subject, so they take no {.code Error()}.")
  }
  within <- wide_levels(within, colnames(study$y), ncol(study$y), names(study$variables))
  cells <- rev(expand.grid(lapply(rev(within), as.character), KEEP.OUT.ATTRS = FALSE))
  rows <- seq_len(nrow(study$y))
  study$variables <- c(lapply(study$variables, rep, nrow(cells)), lapply(cells, rep, each = length(rows)))
  study$subject <- quick_factor(rep(rows, nrow(cells)), rows)
  levels(study$subject) <- make.unique(as.character(ids))
  study$subject_name <- "subject"
  study$declared <- names(within)
  study$y <- as.vector(study$y)

  between <- cbind(matrix(FALSE, nrow(study$effects), 1L), study$effects)
  crossings <- t(as.matrix(expand.grid(lapply(within, function(x) c(FALSE, TRUE)))))
  study$effects <- rbind(
    between[, rep(seq_len(ncol(between)), ncol(crossings)), drop = FALSE],
    crossings[, rep(seq_len(ncol(crossings)), each = ncol(between)), drop = FALSE]
  )[, -1L, drop = FALSE]
  study
}

# A named list of the levels of each within factor. The last changes fastest along the columns.
wide_levels <- function(within, columns, count, taken) {
  if (is.null(within)) {
    stem <- unique(sub("[^[:alpha:]]*[0-9]+$", "", columns))
    named <- length(stem) == 1L && nzchar(stem) && !stem %in% taken
    within <- if (named) stem else make.unique(c(taken, "condition"))[length(taken) + 1L]
  }
  if (rlang::is_string(within)) within <- stats::setNames(list(count), within)
  levels <- lapply(within, function(x) {
    if (rlang::is_scalar_integerish(x, finite = TRUE) && x %in% 2:count) seq_len(x) else unique(x)
  })
  valid <- rlang::is_dictionaryish(levels) &&
    !any(names(levels) %in% taken) &&
    all(lengths(levels) > 1L)
  if (!valid || prod(lengths(levels)) != count) {
    refuse("argument", c(
      "{.arg within} must give new names to factors whose levels multiply to {count} columns.",
      i = "For six columns it could be {.code c(hand = 2, task = 3)}."
    ))
  }
  levels
}
