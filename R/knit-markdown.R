# Reports as Markdown, for pandoc.

markdown_markup <- function() {
  inline <- function(text) inline_text(text, backtick, escape_markdown)
  join <- function(lines) paste(lines, collapse = "\\\n")
  list(
    language = "markdown", code = backtick, escape = escape_markdown, inline = identity,
    heading = function(text) join(c(paste0("**", inline(text[1L]), "**"), inline(text[-1L]))),
    lines = function(text) join(inline(text)),
    bullets = function(text) paste("-", inline(text), collapse = "\n"),
    table = table_markdown,
    equations = function(left, right) {
      paste0("$$\\begin{aligned}\n", paste0(left, "&= ", right, collapse = " \\\\\n"), "\n\\end{aligned}$$")
    },
    # knitr drops blank lines at the end of a chunk, so the next line would continue our last block.
    finish = function(text) paste0(text, "\n\n<!-- -->")
  )
}

# What pandoc passes on untouched.
raw_block <- function(text, language) {
  paste0("```{=", language, "}\n", text, "\n```")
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

# R Markdown's theme would stretch the table across the page, and set every title to the left.
table_html <- function(table, labels) {
  style <- paste(
    "<style>.occam table { width: auto; margin-left: 0 } .occam col { width: auto !important }",
    ".occam th[align=right] { text-align: right }</style>"
  )
  paste(style, "<div class=\"occam\">", table_markdown(table, labels), "</div>", sep = "\n\n")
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
