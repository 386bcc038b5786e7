# Reduces a study to one row for each subject.

# Gives `cells`, a matrix of subjects by within-subject cells; `between`, each subject's values of
# the other variables; the number of `levels` of each within factor; and `notes`.
summarise_subjects <- function(study) {
  # Subtracting one of the values keeps the digits of data like 1e12 + 0.4.
  y <- study$y - study$y[1L]
  if (is.null(study$subject)) {
    return(list(cells = matrix(y), between = study$variables, levels = integer()))
  }
  subject <- as.integer(study$subject)
  first_rows <- integer(nlevels(study$subject))
  first_rows[rev(subject)] <- rev(seq_along(subject))
  within <- within_factors(study, subject, first_rows)
  factors <- study$variables[within$names]
  levels <- vapply(factors, nlevels, 0L)
  check_no_empty_cell(factors)

  # Setting aside the subjects with too few rows keeps the table no larger than the data.
  candidates <- which(tabulate(subject, length(first_rows)) >= prod(levels))
  place <- match(seq_along(first_rows), candidates)[subject] +
    length(candidates) * (cell_codes(factors) - 1L)
  rows <- if (anyNA(place)) which(!is.na(place))
  table <- core_group_means(take_rows(y, rows), take_rows(place, rows), length(candidates) * prod(levels))
  counts <- matrix(table$counts, ncol = prod(levels))
  complete <- rowSums(counts == 0) == 0
  kept <- candidates[complete]
  notes <- c(within$note, incomplete_note(study, kept), averaging_note(counts[complete, ]))
  list(
    cells = matrix(table$means, ncol = prod(levels))[complete, , drop = FALSE],
    between = lapply(study$variables[!names(study$variables) %in% within$names], `[`, first_rows[kept]),
    levels = levels, notes = notes
  )
}

# Numbers the combinations of some factors, the first varying fastest.
cell_codes <- function(factors) {
  code <- 1L
  size <- 1L
  for (x in factors) {
    code <- code + size * (as.integer(x) - 1L)
    size <- size * nlevels(x)
  }
  code
}

# Gives the `names` of the factors that change within subjects, and a `note` if they were found.
within_factors <- function(study, subject, first_rows) {
  changing <- lapply(study$variables, function(x) {
    x <- unclass(x)
    unique(subject[x != x[first_rows][subject]])
  })
  share <- lengths(changing) / length(first_rows)
  within <- study$declared %||% setdiff(names(which(share > 0.5)), study$covariates)
  for (name in setdiff(names(which(share > 0)), within)) {
    refuse_changing(name, study, levels(study$subject)[changing[[name]][1L]])
  }
  for (name in within[share[within] == 0]) {
    refuse("design", c(
      "{.var {name}} is within subjects in {.code Error()}, but no subject has two of its levels.",
      i = "Take it out of {.code Error()}, or check {.var {study$subject_name}}."
    ))
  }
  note <- if (is.null(study$declared)) {
    found <- if (length(within) > 0L) enumerate(backtick(within), Inf) else "no factor"
    paste0("Found ", found, " to vary within ", backtick(study$subject_name), ".")
  }
  list(names = intersect(names(study$variables), within), note = note)
}

refuse_changing <- function(name, study, id) {
  subject <- study$subject_name
  if (name %in% study$covariates) {
    refuse("design", c(
      "The covariate {.var {name}} changes within {subject} {.val {id}}.",
      i = "A covariate must have one value for each subject."
    ))
  }
  error_term <- function(subject, within) {
    crossed <- paste(within, collapse = " * ")
    if (length(within) > 1L) crossed <- paste0("(", crossed, ")")
    paste0("Error(", subject, if (length(within) > 0L) " / ", crossed, ")")
  }
  ways_out <- c(
    error_term(subject, c(study$declared, name)),
    error_term(paste0(name, ":", subject), study$declared)
  )
  refuse("subject_ids", c(
    "{.var {subject}} {.val {id}} appears under more than one level of {.var {name}}.",
    i = "If that is one subject, measured at each level, write {.code {ways_out[1]}}.",
    i = "If IDs are reused for different subjects, make them unique with {.code {ways_out[2]}}."
  ))
}

check_no_empty_cell <- function(factors) {
  if (length(factors) == 0L) {
    return(invisible())
  }
  levels <- vapply(factors, nlevels, 0L)
  rows <- length(factors[[1L]])
  # With more cells than rows, the first few factors already leave one empty.
  factors <- factors[seq_len(min(length(levels), sum(cumprod(as.double(levels)) <= rows) + 1L))]
  levels <- levels[seq_along(factors)]
  codes <- suppressWarnings(cell_codes(factors))
  empty <- which(tabulate(codes, min(prod(levels), rows + 1)) == 0L)
  if (length(empty) > 0L) {
    cell <- mapply(function(x, i) levels(x)[i], factors, arrayInd(empty[1L], levels))
    described <- enumerate(sprintf("`%s` = \"%s\"", names(factors), cell), Inf)
    refuse("empty_cell", c(
      "The cell with {described} is empty.",
      i = "Leave out or merge a level, or leave out the interaction."
    ))
  }
}

incomplete_note <- function(study, kept) {
  if (length(kept) == 0L) {
    refuse("design", c(
      "No {.var {study$subject_name}} has data in every within-subject cell.",
      i = "Check the IDs. For incomplete designs, compare mixed models with {.fn bf_compare}."
    ))
  }
  lacking <- levels(study$subject)[-kept]
  if (length(lacking) > 0L) {
    announce(
      "incomplete_subjects", "Left out ", count_of(length(lacking), "subject"),
      " without data in every cell: ", enumerate(dQuote(lacking, FALSE), 10L), "."
    )
  }
}

averaging_note <- function(counts) {
  if (max(counts) > 1) {
    trials <- paste(format_count(unique(range(counts))), collapse = " to ")
    announce("averaged", "Averaged the ", trials, " rows in each cell of each subject.")
  }
}
