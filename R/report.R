# Every result prints through a report, which holds its words and its formatted numbers.

report <- function(x) {
  UseMethod("report")
}

# `table` is a data frame of text whose first `labels` columns are names, not numbers. If it is too
# wide for the console, it is broken before the column named `fold`. A report may be
# continued by another, in its element `more`.
new_report <- function(heading, table = NULL, findings = NULL, notes = NULL, labels = 1L,
                       fold = NULL) {
  list(heading = heading, table = table, findings = findings, notes = notes, labels = labels, fold = fold)
}

#' @export
print.occam_result <- function(x, ...) {
  print_report(report(x))
  invisible(x)
}

#' @export
print.occam_fit <- print.occam_result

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

# Formats each column with the function of its name, or else by its type.
format_columns <- function(x, formats) {
  x <- as.data.frame(x)
  for (name in names(x)) {
    fallback <- if (is.double(x[[name]])) format_fixed else as.character
    x[[name]] <- (formats[[name]] %||% fallback)(x[[name]])
  }
  x
}
