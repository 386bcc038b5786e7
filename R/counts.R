# Reads a two-way table of counts, from whatever form it has.

# Gives the matrix of `counts`, with `notes` and `remarks`; and, if the data have a row for each case, the
# position of each in `cells`.
read_counts <- function(x) {
  if (is.data.frame(x)) {
    return(data_frame_counts(x))
  }
  if (inherits(x, "ftable")) x <- as.table(x)
  if (!is.array(x) || !is.numeric(x)) {
    wanted <- "a table such as `table(a, b)`, a matrix of counts, a data frame or a formula"
    refuse_argument("x", wanted, x)
  }
  if (length(dim(x)) != 2L) {
    refuse("argument", c(
      "{.arg x} has {length(dim(x))} dimension{?s}, and must have two.",
      i = if (length(dim(x)) > 2L) "To add up the others, use {.code margin.table(x, c(1, 2))}.",
      i = if (length(dim(x)) < 2L) "Cross two variables, as in {.code table(a, b)}."
    ))
  }
  counts <- matrix(as.double(x), nrow(x), ncol(x), dimnames = dimnames(x))
  if (is.table(x)) {
    return(labelled_counts(counts))
  }
  if (ncol(x) == 2L && nrow(x) > 10L && all(apply(counts, 2L, looks_coded))) {
    refuse("argument", c(
      "{.arg x} looks like a row for each case, and not like counts.",
      i = "Cross its columns with {.code table(x[, 1], x[, 2])}; or, if they are counts, use {.fn as.table}."
    ))
  }
  typed_counts(counts)
}

# table() counts blank labels, which are missing values.
labelled_counts <- function(counts) {
  kept <- lapply(1:2, function(k) !label_keys(dimnames(counts)[[k]] %||% seq_len(dim(counts)[k])) %in% "")
  table <- matrix_counts(counts[kept[[1L]], kept[[2L]], drop = FALSE])
  blank <- sum(counts) - sum(counts[kept[[1L]], kept[[2L]]])
  table$notes <- c(table$notes, if (isTRUE(blank > 0)) {
    paste("Left out", count_of(blank, "case"), "with a blank label.")
  })
  table
}

formula_counts <- function(formula, data) {
  tabled <- inherits(data, "table")
  if (tabled) data <- as.data.frame(data)
  variables <- formula_variables(formula, data)
  weighted <- length(variables) == 3L && length(formula) == 3L
  if (tabled && length(variables) == 2L && !"Freq" %in% all.vars(formula)) {
    variables <- c(quote(Freq), variables)
    weighted <- TRUE
  }
  if (length(variables) != 2L + weighted) {
    refuse("formula", c(
      "A table needs two variables.",
      i = "Write {.code ~ a + b} for a row for each case, or {.code n ~ a + b} for a column of counts."
    ))
  }
  frame <- variables_frame(variables, data, environment(formula))
  counts <- if (!weighted) count_columns(data)
  if (length(counts) > 0L && !anyDuplicated(as.data.frame(data)[names(data) != counts[1L]])) {
    refuse("formula", c(
      "{.var {counts[1L]}} looks like a column of counts.",
      i = "Write it to the left of two variables, as in {.code {counts[1L]} ~ a + b}.",
      i = "If each row is one case, leave that column out of the data."
    ))
  }
  frame_counts(frame, weighted)
}

count_names <- c("freq", "frequency", "count", "counts")

# Known by their place beside crossed categories, or by such names as as.data.frame() and dplyr give them.
count_columns <- function(data) {
  if (is_tabulation(data)) {
    return(names(Filter(is.numeric, as.list(data))))
  }
  named <- names(data)[tolower(names(data)) %in% c("n", count_names)]
  if (is.data.frame(data)) named[vapply(.subset(data, named), is.numeric, NA)]
}

# If `weighted`, the first variable is a count.
frame_counts <- function(frame, weighted) {
  variables <- frame$variables[1:2 + weighted]
  factors <- Map(table_factor, variables, names(variables), list(frame$rows))
  levels <- lapply(factors, levels)
  check_memory(8 * prod(lengths(levels)), "This table", "Check that no identifier is used as a category.")
  cells <- cell_codes(factors)
  counts <- array(0, unname(lengths(levels)), levels)
  notes <- dropped_note(frame$dropped)
  if (weighted) {
    weights <- anova_response(frame, 1L)
    if (is.matrix(weights)) refuse_argument(names(frame$variables)[1L], "one column of counts", weights)
    check_cell_counts(weights)
    if (setequal(weights, 0:1) && anyDuplicated(cells)) {
      refuse("formula", c(
        "{.var {names(frame$variables)[1L]}} is all 0 or 1, and looks like an outcome and not like counts.",
        i = "A table has two variables, as in {.code ~ a + b}. For several predictors, use {.fn bf_compare}
             with {.code family = binomial()}."
      ))
    }
    counts[unique(cells)] <- rowsum(weights, cells, reorder = FALSE)
    table <- matrix_counts(counts)
    table$notes <- c(notes, table$notes)
    return(table)
  }
  counts[] <- tabulate(cells, length(counts))
  check_table_size(counts)
  list(counts = counts, cells = cells, notes = notes)
}

table_factor <- function(x, name, rows) {
  if (NCOL(x) != 1L) refuse_argument(name, "one column of categories", x)
  x <- take_rows(x, rows)
  if (is.factor(x)) {
    check_not_numbers_as_text(x, name)
    return(drop_unused_levels(x, NULL))
  }
  x <- quick_factor(x, sort(unique(x)))
  if (nlevels(x) > 10L && any(tabulate(x) == 1L)) {
    refuse("design", c(
      "{.var {name}} has {nlevels(x)} values, and looks like a measurement and not a category.",
      i = "Use {.fn bf_correlation} or {.fn bf_ttest}; or, if they are categories, wrap it in {.fn factor}."
    ))
  }
  x
}

data_frame_counts <- function(x) {
  if (nrow(x) == 0L) refuse("no_rows", "The data have no rows.")
  columns <- as.list(x)
  if (any(lengths(columns) != nrow(x))) refuse_argument("x", "a data frame whose columns are vectors", x)
  labels <- vapply(columns, function(column) !is.numeric(column) || inherits(column, "haven_labelled"), NA)
  count <- match(count_columns(x), names(x))
  if (has_row_for_each_cell(columns, count)) {
    table <- frame_counts(vectors_frame(c(columns[count], columns[-count])), TRUE)
    table$remarks <- c(paste0("Took ", backtick(names(x)[count]), " as the counts."), table$remarks)
    return(table)
  }
  coded <- vapply(columns, looks_coded, NA)
  if (length(columns) == 2L && length(count) == 0L && (any(labels) || (all(coded) && nrow(x) > 10L))) {
    return(frame_counts(vectors_frame(columns), FALSE))
  }
  check_no_totals(columns[!labels])
  wide_counts(x, labels, any(coded))
}

# Two columns of labels, which repeat, and the one at `count`.
has_row_for_each_cell <- function(columns, count) {
  length(columns) == 3L && length(count) == 1L && all(vapply(columns[-count], anyDuplicated, 0L) > 0L)
}

# Codes repeat, and counts seldom do.
looks_coded <- function(x) {
  values <- length(unique(x))
  values > 1L && values <= length(x) / 2
}

# With three columns of numbers and no row names, the first could be the rows' labels.
wide_counts <- function(x, labels, coded) {
  has_row_labels <- if (any(labels)) labels[1L] && !anyDuplicated(x[[1L]]) else .row_names_info(x) > 0L
  if (coded || any(labels[-1L]) || nrow(x) > 10L || !(has_row_labels || length(x) == 2L)) {
    refuse("argument", c(
      "Can't tell which columns of {.arg x} hold categories, and which hold counts.",
      i = "Name them: {.code bf_table(~ a + b, x)} for a row for each case, or
           {.code bf_table(n ~ a + b, x)}.",
      i = "If it is a table already, pass its columns of counts through {.fn as.matrix}."
    ))
  }
  rows <- if (labels[1L]) as.character(unlabel(x[[1L]])) else row.names(x)
  counts <- matrix(as.double(unlist(.subset(x, !labels))), nrow(x), dimnames = list(rows, names(x)[!labels]))
  table <- typed_counts(counts)
  table$remarks <- c(paste0("Took ", enumerate(backtick(colnames(counts))), " as counts."), table$remarks)
  table
}

# Counts that were not tallied from labels may hold the groups' sizes.
typed_counts <- function(counts) {
  table <- matrix_counts(counts, are_size_names)
  for (side in 1:2) check_no_totals(asplit(table$counts, side))
  table
}

matrix_counts <- function(counts, are_margins = are_total_names) {
  check_cell_counts(counts)
  counts <- round(counts)
  rows <- counted_lines(counts, "row", are_margins)
  columns <- counted_lines(t(counts), "column", are_margins)
  counts <- counts[rows$kept, columns$kept, drop = FALSE]
  check_table_size(counts)
  list(counts = counts, remarks = c(rows$remarks, columns$remarks), notes = margins_caution(counts))
}

are_total_names <- function(names) {
  grepl("^\\W*(grand|row|column)?\\W*(sum|totals?)\\W*$", names, ignore.case = TRUE, useBytes = TRUE)
}

# Beside other single letters, "N" is a category such as "no".
are_size_names <- function(names) {
  sizes <- c(count_names, "trials", if (sum(nchar(names, "bytes") %in% 1L) == 1L) "n")
  are_total_names(names) | label_keys(names) %in% sizes
}

# Successes beside their totals are not two outcomes. `lines` is a named list of rows or columns.
check_no_totals <- function(lines) {
  for (k in which(are_size_names(names(lines)) & length(lines) > 1L)) {
    bounded <- vapply(lines[-k], function(line) isTRUE(all(line <= lines[[k]])), NA)
    if (any(bounded) && !isTRUE(all(lines[[k]] == Reduce(`+`, lines[-k])))) {
      refuse("argument", c(
        "{.var {names(lines)[k]}} looks like totals that include {.var {names(which(bounded))}}.",
        i = "Give the count of each outcome, as in {.code bf_table(cbind(successes, total - successes))}.",
        i = "If it is an outcome, pass the counts through {.fn as.table}."
      ))
    }
  }
}

# Under other names they can't be told from counts that happen to add up.
margins_caution <- function(counts) {
  last_is_sum <- function(x) nrow(x) > 2L && all(2 * x[nrow(x), ] == colSums(x))
  if (last_is_sum(counts) && last_is_sum(t(counts))) {
    caution("margins", "The last row and column are sums of the others. If they are totals, leave them out.")
  }
}

# Which rows are `kept`, being neither empty nor the sum of the others.
counted_lines <- function(counts, noun, are_margins) {
  names <- rownames(counts) %||% as.character(seq_len(nrow(counts)))
  empty <- rowSums(counts) == 0
  margin <- (are_margins(names) | label_keys(names) %in% "all") & !empty
  margin[margin] <- colSums(2 * t(counts[margin, , drop = FALSE]) != colSums(counts)) == 0
  left_out <- function(lines, reason) {
    if (any(lines)) paste0("Left out ", name_rows(dQuote(names[lines], FALSE), noun), ", ", reason, ".")
  }
  list(
    kept = !empty & !margin,
    remarks = c(left_out(empty, "with no cases"), left_out(margin, "which is the sum of the others"))
  )
}

check_cell_counts <- function(counts) {
  bad <- !is.finite(counts) | counts < 0 | counts > 2^53 | !is_whole(counts)
  if (any(bad)) {
    refuse("values", c(
      "Counts must be whole numbers of 0 or more, not {.val {counts[bad][1L]}}.",
      i = "Give the numbers of cases, and not proportions or percentages. An empty cell is 0."
    ))
  }
}

check_table_size <- function(counts) {
  if (min(dim(counts)) < 2L) {
    refuse("one_level", c(
      "The cases fill {nrow(counts)} row{?s} and {ncol(counts)} column{?s}, so no association can be tested.",
      i = "Each variable needs cases in at least two categories."
    ))
  }
}
