# Sentences for a paper. They are plain text, which inline code in a document typesets.

# Only the `statements` are our own words, with symbols to typeset. The rest holds users' names.
new_sentences <- function(effects, statements, note) {
  text <- stats::setNames(write_sentences(effects, statements, note), effects)
  if (!is_knitting()) {
    return(text)
  }
  parts <- list(text = text, effects = effects, statements = statements, note = note)
  structure(text, parts = parts, class = c("occam_sentences", "character"))
}

write_sentences <- function(effects, statements, note) {
  paste0("For ", effects, ", ", statements, if (nzchar(note)) " ", note)
}

plain_sentences <- function(x) {
  structure(unclass(x), parts = NULL)
}

#' @export
`[.occam_sentences` <- function(x, ...) {
  structure(plain_sentences(x)[...], parts = attr(x, "parts"), class = class(x))
}

#' @export
`[[.occam_sentences` <- function(x, ...) {
  structure(plain_sentences(x)[[...]], parts = attr(x, "parts"), class = class(x))
}

#' @export
print.occam_sentences <- function(x, ...) {
  print(plain_sentences(x), ...)
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.occam_sentences <- function(x, ..., inline = FALSE) {
  markup <- if (inline) document_markup()
  if (is.null(markup)) {
    return(knitr::knit_print(plain_sentences(x), ..., inline = inline))
  }
  parts <- attr(x, "parts")
  typeset <- function(text) typeset_symbols(markup$escape(text), markup$language)
  sentences <- write_sentences(
    markup$escape(parts$effects), inline_text(parts$statements, markup$code, typeset),
    inline_text(parts$note, markup$code, markup$escape)
  )
  # sub() and the like keep the class of a sentence that they have changed.
  known <- match(x, parts$text)
  text <- ifelse(is.na(known), markup$escape(plain_sentences(x)), sentences[known])
  knitr::asis_output(markup$inline(paste(text, collapse = " ")))
}

# A pattern in escaped text, and what it becomes in Markdown and in LaTeX. Greek letters stay upright.
symbol_rules <- list(
  c("(?<![-\\w])([FtP])(?=[(])", "*\\1*", "\\\\textit{\\1}"),
  c("(?<![-\\w])([pdrVN])(?= (=|\\\\))", "*\\1*", "\\\\textit{\\1}"),
  c("(\\bp(?=-value)|(?<= on )d\\b)", "*\\1*", "\\\\textit{\\1}"),
  c("\\bH([01])\\b", "*H*~\\1~", "\\\\textit{H}\\\\textsubscript{\\1}"),
  c("\\bBF(0?)-(0?)", "BF~\\1&minus;\\2~", "BF\\\\textsubscript{\\1$-$\\2}"),
  c("\\bBF(10|01|[+]0|0[+]|incl|excl)", "BF~\\1~", "BF\\\\textsubscript{\\1}"),
  c("partial eta squared", "&eta;~p~^2^", "$\\\\eta_\\\\mathrm{p}^2$"),
  c("chi-squared", "&chi;^2^", "$\\\\chi^2$"),
  c("epsilon(?= =)", "&epsilon;", "$\\\\varepsilon$"),
  c("(\\d)e[+]0*(\\d+)", "\\1 &times; 10^\\2^", "\\1 $\\\\times$ 10\\\\textsuperscript{\\2}"),
  c("(\\d)e-0*(\\d+)", "\\1 &times; 10^&minus;\\2^", "\\1 $\\\\times$ 10\\\\textsuperscript{$-$\\2}"),
  c("(?<=[ ;}])-(?=[.\\d]|Inf)", "&minus;", "$-$"),
  c("\\bInf\\b", "&infin;", "$\\\\infty$")
)

typeset_symbols <- function(text, language) {
  column <- 1L + match(language, c("markdown", "latex"))
  for (rule in symbol_rules) text <- gsub(rule[1L], rule[column], text, perl = TRUE)
  text
}
