# Reports as Markdown, which pandoc turns into HTML, LaTeX or Word.

#' @exportS3Method knitr::knit_print
knit_print.occam_result <- function(x, ...) {
  if (inherits(x, "occam_table") && !is_intact(x)) {
    return(knitr::knit_print(as.data.frame(x), ...))
  }
  as_is(report_markdown(report(x)))
}

#' @exportS3Method knitr::knit_print
knit_print.occam_fit <- knit_print.occam_result

#' @exportS3Method knitr::knit_print
knit_print.occam_steps <- function(x, ...) {
  as_is(format(x, latex = TRUE))
}

as_is <- function(lines) {
  knitr::asis_output(paste(c("", lines, "", ""), collapse = "\n"))
}

report_markdown <- function(report) {
  heading <- inline_markdown(report$heading)
  heading[1L] <- paste0("**", heading[1L], "**")
  lines <- function(text) if (length(text) > 0L) paste(text, collapse = "\\\n")
  blocks <- c(
    lines(heading),
    vapply(table_pages(report$table, report$fold, 95L), table_markdown, "", report$labels),
    lines(inline_markdown(report$findings)),
    if (length(report$notes) > 0L) paste("-", inline_markdown(report$notes), collapse = "\n"),
    if (!is.null(report$more)) report_markdown(report$more)
  )
  paste(blocks, collapse = "\n\n")
}

# Pandoc shares out the page's width by the lengths of the rules under the names.
table_markdown <- function(table, labels) {
  row <- function(cells) paste0("| ", do.call(paste, c(unname(cells), sep = " | ")), " |")
  rules <- strrep("-", pmin(column_widths(table), 40L) + 2L)
  rules <- ifelse(seq_along(table) <= labels, paste0(":", rules), paste0(rules, ":"))
  lines <- c(
    row(as.list(escape_markdown(names(table)))),
    row(as.list(rules)),
    row(lapply(table, escape_markdown))
  )
  paste(lines, collapse = "\n")
}

# Names between backticks become code, and everything else is escaped.
inline_markdown <- function(text) {
  vapply(strsplit(paste0(text, rep_len(" ", length(text))), "`", fixed = TRUE), function(parts) {
    code <- seq_along(parts) %% 2L == 0L & length(parts) %% 2L == 1L & nzchar(parts)
    trimws(paste(ifelse(code, backtick(gsub("[\r\n]+", " ", parts)), escape_markdown(parts)), collapse = ""))
  }, "")
}

# Pandoc takes any punctuation after a backslash literally. Brackets become entities instead, since
# R Markdown reads an escaped one as the start of maths.
escape_markdown <- function(text) {
  text <- gsub(
    "([\\\\`*_{}<>#$%&~^|@\"']|-(?=-)|^[-+:](?= ))", "\\\\\\1", gsub("[\r\n]+", " ", text), perl = TRUE
  )
  text <- sub("^([0-9]+|[[:alpha:]])([.)] )", "\\1\\\\\\2", text)
  gsub("]", "&#93;", gsub("[", "&#91;", text, fixed = TRUE), fixed = TRUE)
}
