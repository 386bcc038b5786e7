# Selecting and counting rows. NULL stands for all of them.

take_rows <- function(x, rows) {
  if (is.null(rows)) x else if (is.matrix(x)) x[rows, , drop = FALSE] else x[rows]
}

# A design of some of its rows.
design_rows <- function(design, rows) {
  if (is.null(rows)) {
    return(design)
  }
  design$rows <- take_rows(design$rows %||% seq_along(design$ids), rows)
  for (field in c("ids", "response", "weights", "trials", "offset", "censoring")) {
    design[field] <- list(design[[field]][rows])
  }
  design
}

# The rows that count: those of positive weight.
counted_rows <- function(design) {
  weights <- design$weights
  if (!is.null(weights) && min(weights) == 0) which(weights > 0)
}

row_count <- function(design) {
  length(counted_rows(design) %||% design$ids)
}

# Puts back the rows of new data that had missing values, and names them all.
pad_rows <- function(values, design) {
  ids <- design$all_ids %||% design$ids
  if (length(ids) > NROW(values)) values <- take_rows(values, match(seq_along(ids), design$rows))
  if (is.matrix(values)) rownames(values) <- ids else names(values) <- ids
  values
}

# Designs of few enough rows that their draws take little memory.
row_chunks <- function(design, draws) {
  count <- length(design$ids)
  size <- max(1, 2^21 %/% draws)
  lapply(seq(0, max(count - 1, 0), by = size), function(before) {
    design_rows(design, before + seq_len(min(size, count - before)))
  })
}

# Numbers labels from 1, in order of appearance.
as_codes <- function(labels) {
  match(labels, unique(labels))
}
