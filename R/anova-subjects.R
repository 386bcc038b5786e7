# Reduces a study to one row for each subject.

# Gives `cells`, a matrix of subjects by within-subject cells; `between`, each subject's values of
# the other variables; the number of `levels` of each within factor; each subject's `first_rows`; `notes` and
# `remarks`. Gives NULL unless the within factors are crossed with each other and with the subjects.
summarise_subjects <- function(study) {
  # Subtracting one of the values keeps the digits of data like 1e12 + 0.4.
  y <- study$y - study$y[1L]
  if (is.null(study$subject)) {
    return(list(cells = matrix(y), between = study$variables, levels = integer()))
  }
  subject <- as.integer(study$subject)
  first_rows <- first_rows_of(subject)
  within <- within_factors(study, changing_units(study$variables, subject, first_rows))
  factors <- study$variables[within$names]
  levels <- vapply(factors, nlevels, 0L)
  if (has_nesting(within$names, study$nests) || prod(levels) > length(y)) {
    return(NULL)
  }

  # Setting aside the subjects with too few rows keeps the table no larger than the data.
  candidates <- which(tabulate(subject, length(first_rows)) >= prod(levels))
  place <- replace(rep(NA_integer_, length(first_rows)), candidates, seq_along(candidates))[subject] +
    length(candidates) * (cell_codes(factors) - 1L)
  rows <- if (anyNA(place)) which(!is.na(place))
  table <- core_group_means(take_rows(y, rows), take_rows(place, rows), length(candidates) * prod(levels))
  counts <- matrix(table$counts, ncol = prod(levels))
  complete <- rowSums(counts == 0) == 0
  kept <- candidates[complete]
  if (length(kept) < min(2L, length(first_rows))) {
    return(NULL)
  }
  notes <- c(
    incomplete = incomplete_note(study, kept), averaged = averaging_note(counts[complete, ], "subject")
  )
  list(
    cells = matrix(table$means, ncol = prod(levels))[complete, , drop = FALSE],
    between = lapply(study$variables[!names(study$variables) %in% within$names], `[`, first_rows[kept]),
    levels = levels, first_rows = first_rows[kept], notes = notes, remarks = within$note
  )
}

has_nesting <- function(names, nests) {
  any((nests | t(nests))[rownames(nests) %in% names, ])
}

first_rows_of <- function(codes) {
  backwards <- seq.int(length(codes), 1L)
  replace(integer(max(codes)), codes[backwards], backwards)
}

# For each variable, the units in which it has more than one value.
changing_units <- function(variables, units, first_rows = first_rows_of(units)) {
  first_rows <- first_rows[units]
  lapply(variables, function(x) {
    x <- unclass(x)
    unique(units[x != x[first_rows]])
  })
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
within_factors <- function(study, changing) {
  share <- lengths(changing) / nlevels(study$subject)
  within <- study$declared %||% setdiff(names(which(share > 0.5)), study$covariates)
  stray <- setdiff(names(which(share > 0)), within)
  if (length(stray) > 0L) {
    refuse_changing(stray, study, levels(study$subject)[changing[[stray[1L]]][1L]], within)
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

incomplete_note <- function(study, kept) {
  lacking <- levels(study$subject)[-kept]
  if (length(lacking) > 0L) {
    announce(
      "incomplete_subjects", "Left out ", count_of(length(lacking), "subject"),
      " without data in every cell: ", enumerate(dQuote(lacking, FALSE), 10L), "."
    )
  }
}

averaging_note <- function(counts, unit) {
  if (max(counts) > 1) {
    trials <- paste(format_count(unique(range(counts))), collapse = " to ")
    announce("averaged", "Averaged the ", trials, " rows in each cell of each ", unit, ".")
  }
}
