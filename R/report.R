# Every result prints through a report, which holds its words and its formatted numbers.

report <- function(x) {
  UseMethod("report")
}

# `table` is a data frame of text whose first `labels` columns are names, not numbers. Where it is too wide
# it loses its `optional` columns, in that order; then the names in a column `model` are shortened; and
# at last the console breaks it before the column named `fold`. `numbers` are the models' places as they
# were given. A report may be continued by another, in its element `more`.
#
# Then the `minor` columns go, in that order; later in a document, which can scale a table. If that is not
# enough they are all shown, in the console after the columns that must stay `together`.
new_report <- function(heading, table = NULL, findings = NULL, notes = NULL, labels = 1L,
                       fold = NULL, optional = NULL, numbers = NULL, minor = NULL, together = NULL) {
  list(
    heading = heading, table = table, findings = findings, notes = notes, labels = labels, fold = fold,
    optional = optional, numbers = numbers, minor = minor, together = together
  )
}

#' @export
print.occam_result <- function(x, ...) {
  print_report(report(x))
  invisible(x)
}

#' @export
print.occam_fit <- print.occam_result

print_report <- function(report) {
  width <- getOption("width")
  # knitr starts each line with "## ".
  if (is_knitting()) width <- width - 3L
  # knitr's own sink leads to the page, and a further one does not.
  if (sink.number() == 1L) mark_printed(report$notes)
  report <- drop_minor_columns(fit_report(report, width), width)
  wrap <- function(text, ...) wrap_text(text, min(width, 100L), ...)
  parts <- c(
    list(wrap(report$heading)),
    lapply(table_pages(report, width), table_lines, report$labels, width),
    list(wrap(report$key), wrap(report$findings), wrap(report$notes, "- "))
  )
  parts <- parts[lengths(parts) > 0L]
  writeLines(paste(vapply(parts, paste, "", collapse = "\n"), collapse = "\n\n"))
  if (!is.null(report$more)) {
    cat("\n")
    print_report(report$more)
  }
}

# Later lines are indented. Short code, and the likes of "n = 7", stay on one line.
wrap_text <- function(texts, width, initial = "", indent = "  ") {
  unlist(lapply(texts, function(text) {
    text <- paste0(initial, gsub("[\r\n]+", " ", text))
    if (text_width(text) <= width) {
      return(text)
    }
    whole <- "`[^`]{1,40}`|`| = |P[(]H1 [|] data[)]( [<>] )?|[(]\\w+: "
    words <- strsplit(text, paste0("(?:", whole, ")(*SKIP)(*FAIL)| +"), perl = TRUE)[[1L]]
    lines <- fill_lines(words, width - nchar(indent))
    paste0(c("", rep(indent, length(lines) - 1L)), lines)
  }))
}

column_widths <- function(table) {
  vapply(seq_along(table), function(j) max(text_width(c(names(table)[j], table[[j]]))), 0L)
}

table_width <- function(table, gap = 2L) {
  sum(column_widths(table) + gap) - gap
}

# Narrows the table towards `width`, and adds a `key` to what it has lost.
fit_report <- function(report, width) {
  if (NROW(report$table) == 0L || length(report$table) == 0L) {
    return(replace(report, "table", list(NULL)))
  }
  hidden <- columns_to_drop(report$table, report$optional, width, 2L)
  report$table[hidden] <- NULL
  if (!is.null(report$table[["model"]])) report <- shorten_models(report, width)
  note_hidden(report, hidden)
}

drop_minor_columns <- function(report, width) {
  hidden <- columns_to_drop(report$table, report$minor, width, 1L)
  kept <- report$table[!names(report$table) %in% hidden]
  if (length(hidden) == 0L || table_width(kept, 1L) > width) {
    return(report)
  }
  note_hidden(replace(report, "table", list(kept)), hidden)
}

# As many of the `candidates` as must go for the table to fit, or else all of them.
columns_to_drop <- function(table, candidates, width, gap) {
  hidden <- character()
  for (name in intersect(candidates, names(table))) {
    if (table_width(table[!names(table) %in% hidden], gap) <= width) break
    hidden <- c(hidden, name)
  }
  hidden
}

note_hidden <- function(report, hidden) {
  if (length(hidden) > 0L) {
    report$key <- c(report$key, paste0("Not shown: ", enumerate(backtick(hidden)), "."))
  }
  report
}

# Names give way to the numbers, but not to nothing.
shorten_models <- function(report, width) {
  names <- report$table$model
  room <- max(width - table_width(report$table[names(report$table) != "model"], 1L) - 1L, 12L)
  if (all(text_width(names) <= room)) {
    return(report)
  }
  response <- shared_response(names)
  kept <- if (is.null(response)) names else substring(names, nchar(response) + 2L)
  short <- short_names(kept, room, report$numbers %||% seq_along(names))
  report$table$model <- short
  report$key <- c(
    sprintf("The response is `%s`.", response), sprintf("`%s` is `%s`.", short, kept)[short != kept]
  )
  for (k in seq_along(names)) {
    report$notes <- gsub(backtick(names[k]), backtick(short[k]), report$notes, fixed = TRUE)
  }
  report
}

# A table that is too wide continues below, with its first column repeated.
table_pages <- function(report, width) {
  table <- report$table
  if (is.null(table) || table_width(table, 1L) <= width) {
    return(if (!is.null(table)) list(table))
  }
  pages <- list(c(1L, which(names(table) %in% report$together)))
  for (j in setdiff(seq_along(table), pages[[1L]])) {
    last <- length(pages)
    fits <- table_width(table[c(pages[[last]], j)]) <= width && !names(table)[j] %in% report$fold
    if (fits || length(pages[[last]]) == 1L) {
      pages[[last]] <- c(pages[[last]], j)
    } else {
      pages[[last + 1L]] <- c(1L, j)
    }
  }
  lapply(pages, function(columns) table[columns])
}

table_lines <- function(table, labels, width) {
  columns <- Map(function(text, width, left) {
    padding <- strrep(" ", width - text_width(text))
    if (left) paste0(text, padding) else paste0(padding, text)
  }, Map(c, names(table), table), column_widths(table), seq_along(table) <= labels)
  do.call(paste, c(unname(columns), sep = if (table_width(table) <= width) "  " else " "))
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
