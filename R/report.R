# Every result prints through a report, which holds its words and its formatted numbers.

report <- function(x) {
  UseMethod("report")
}

# `table` is a data frame of text whose first `labels` columns are names, not numbers. If it is too
# wide for the console, it is broken before the column named `fold`. A report may be
# continued by another, in its element `more`.
new_report <- function(heading, table = NULL, findings = NULL, notes = NULL, labels = 1L,
                       fold = NULL) {
  list(
    heading = heading, table = table, findings = findings, notes = notes,
    labels = labels, fold = fold
  )
}

#' @export
print.occam_result <- function(x, ...) {
  print_report(report(x))
  invisible(x)
}

print_report <- function(report) {
  wrap <- function(text, ...) strwrap(text, min(getOption("width"), 100L), ...)
  pages <- table_pages(report$table, report$fold, getOption("width"))
  parts <- c(
    list(wrap(report$heading, exdent = 2L)),
    lapply(pages, table_lines, report$labels),
    list(
      wrap(report$findings, exdent = 2L),
      unlist(lapply(report$notes, wrap, initial = "- ", prefix = "  "))
    )
  )
  parts <- parts[lengths(parts) > 0L]
  writeLines(paste(vapply(parts, paste, "", collapse = "\n"), collapse = "\n\n"))
  if (!is.null(report$more)) {
    cat("\n")
    print_report(report$more)
  }
}

column_widths <- function(table) {
  vapply(seq_along(table), function(j) max(nchar(c(names(table)[j], table[[j]]), "width")), 0L)
}

# A table that is too wide continues below, with its first column repeated.
table_pages <- function(table, fold, width) {
  if (NROW(table) == 0L || length(table) == 0L) {
    return(list())
  }
  widths <- column_widths(table) + 2L
  fits <- function(columns) sum(widths[columns]) - 2L <= width
  folds <- names(table) %in% fold & !fits(TRUE)
  pages <- list(1L)
  for (j in seq_along(table)[-1L]) {
    last <- length(pages)
    if (j == 2L || (fits(c(pages[[last]], j)) && !folds[j])) {
      pages[[last]] <- c(pages[[last]], j)
    } else {
      pages[[last + 1L]] <- c(1L, j)
    }
  }
  lapply(pages, function(columns) table[columns])
}

table_lines <- function(table, labels) {
  columns <- Map(function(text, width, left) {
    padding <- strrep(" ", width - nchar(text, "width"))
    if (left) paste0(text, padding) else paste0(padding, text)
  }, Map(c, names(table), table), column_widths(table), seq_along(table) <= labels)
  do.call(paste, c(unname(columns), sep = "  "))
}

# A result that is a data frame. `about` holds what its report needs beyond the columns.
new_table <- function(columns, class, about) {
  structure(
    lapply(columns, unname),
    row.names = .set_row_names(length(columns[[1L]])),
    about = c(about, list(columns = names(columns), most_rows = length(columns[[1L]]))),
    class = c(class, "occam_table", "occam_result", "data.frame")
  )
}

# dplyr and rbind() keep a table's class while changing what it holds.
is_intact <- function(x) {
  about <- attr(x, "about")
  identical(names(x), about$columns) && nrow(x) %in% seq_len(about$most_rows)
}

#' @export
print.occam_table <- function(x, ...) {
  if (is_intact(x)) print_report(report(x)) else print(as.data.frame(x), ...)
  invisible(x)
}

# A part of a result is a plain data frame, since the result's words may not hold of it.
#' @export
`[.occam_table` <- function(x, ...) {
  as.data.frame(x)[...]
}

#' @export
as.data.frame.occam_table <- function(x, ...) {
  structure(x, about = NULL, class = "data.frame")
}

# Formats each column with the function of its name, or else by its type.
format_columns <- function(x, formats) {
  x <- as.data.frame(x)
  for (name in names(x)) {
    fallback <- if (is.double(x[[name]])) format_fixed else as.character
    x[[name]] <- (formats[[name]] %||% fallback)(x[[name]])
  }
  x
}
