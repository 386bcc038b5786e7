#' Results in documents
#'
#' In R Markdown or an `.Rnw` file, the name of a result is enough to typeset it. No chunk option is needed.
#'
#' | Output | A result becomes |
#' |---|---|
#' | HTML, Markdown, PowerPoint | Markdown, with a pipe table |
#' | PDF, beamer, `.Rnw` | LaTeX, with the table scaled down if it is wider than the line |
#' | Word | A Word table, in smaller type if it is wider than the page |
#' | knitr's other formats, such as `.Rhtml` | The console's text |
#'
#' A table stays in one piece. To fit 80 columns a comparison leaves out `log_bf` and `post_prob`, and then
#' shortens long model names, with a key below. The data frame itself is whole: `knitr::kable()` shows it all.
#' `print()` gives the console's text in any document.
#'
#' Inline code typesets the sentences that `format()` gives for a [Bayes factor table][occam_bayes_factor],
#' with italics, subscripts and Greek letters. So it does for one of them, as in `format(x)["wool"]`.
#'
#' Progress bars are not shown, and the text of [plots][occam-plots] grows with `fig.width`.
#'
#' @section Messages, warnings and notes:
#' What occam says while it works is kept as a note on the result. If a chunk prints the result, it shows the
#' note and not the message or warning.
#' @name occam-documents
NULL

#' @exportS3Method knitr::knit_print
knit_print.occam_result <- function(x, ...) {
  if (inherits(x, "occam_table") && !is_intact(x)) {
    return(knitr::knit_print(as.data.frame(x), ...))
  }
  knit_blocks(x, function(markup) report_blocks(report(x), markup))
}

#' @exportS3Method knitr::knit_print
knit_print.occam_fit <- knit_print.occam_result

#' @exportS3Method knitr::knit_print
knit_print.occam_steps <- function(x, ...) {
  knit_blocks(x, function(markup) steps_blocks(x, markup))
}

knit_blocks <- function(x, blocks) {
  markup <- document_markup()
  if (is.null(markup)) {
    return(knitr::normal_print(x))
  }
  knitr::asis_output(paste0("\n\n", markup$finish(paste(blocks(markup), collapse = "\n\n")), "\n\n"))
}

# A markup is a list of functions that write a `heading`, a paragraph of `lines`, `bullets`, a `table` and
# aligned `equations`, and that `finish` the whole; and for running text in its `language`, that write `code`,
# `escape` the rest and put it `inline`. Pandoc's own tables can't shrink, so on paper their numbers would
# collide or break.
document_markup <- function() {
  format <- knitr::opts_knit$get("out.format") %||% "markdown"
  if (format %in% c("latex", "sweave", "listings")) {
    latex_markup()
  } else if (!format %in% c("markdown", "jekyll")) {
    NULL
  } else if (knitr::is_latex_output()) {
    utils::modifyList(latex_markup(), list(
      finish = function(text) raw_block(latex_markup()$finish(text), "latex"),
      inline = function(text) paste0("`", text, "`{=latex}")
    ))
  } else if (knitr::pandoc_to("docx")) {
    word_markup()
  } else if (knitr::pandoc_to(c("html", "html4", "html5", "slidy", "revealjs"))) {
    replace(markdown_markup(), "table", list(table_html))
  } else {
    markdown_markup()
  }
}

report_blocks <- function(report, markup) {
  mark_printed(report$notes)
  # Beyond 100 characters a page would need type of under 7 points.
  report <- drop_minor_columns(fit_report(report, 80L), 100L)
  c(
    markup$heading(report$heading),
    if (!is.null(report$table)) markup$table(report$table, report$labels),
    if (length(report$key) > 0L) markup$lines(report$key),
    if (length(report$findings) > 0L) markup$lines(report$findings),
    if (length(report$notes) > 0L) markup$bullets(report$notes),
    if (!is.null(report$more)) report_blocks(report$more, markup)
  )
}

# Names between backticks become `code`, and everything else is escaped.
inline_text <- function(text, code, escape) {
  text <- gsub("[\r\n]+", " ", text)
  vapply(strsplit(paste0(text, rep_len(" ", length(text))), "`", fixed = TRUE), function(parts) {
    named <- seq_along(parts) %% 2L == 0L & length(parts) %% 2L == 1L & nzchar(parts)
    trimws(paste(ifelse(named, code(parts), escape(parts)), collapse = ""))
  }, "")
}

# Replaces each character that is a name of `escapes`.
escape_characters <- function(text, escapes) {
  vapply(strsplit(gsub("[\r\n]+", " ", text), ""), function(characters) {
    special <- characters %in% names(escapes)
    paste(replace(characters, special, escapes[characters[special]]), collapse = "")
  }, "")
}
