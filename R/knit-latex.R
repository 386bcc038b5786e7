# Reports as LaTeX. An .Rnw file has its own preamble, so this needs only graphicx, which knitr loads.

latex_markup <- function() {
  code <- function(text) paste0("\\texttt{", escape_latex(text), "}")
  inline <- function(text) inline_text(text, code, escape_latex)
  join <- function(lines) paste0("\\noindent ", paste(lines, collapse = "\\newline\n"), "\\par")
  list(
    language = "latex", code = code, escape = escape_latex, inline = identity,
    heading = function(text) {
      lines <- c(paste0("\\textbf{", inline(text[1L]), "}"), inline(text[-1L]))
      paste0("{\\interlinepenalty=10000 ", join(lines), "}\\nopagebreak")
    },
    lines = function(text) join(inline(text)),
    bullets = function(text) {
      items <- paste("\\item", inline(text))
      paste(c("\\begin{itemize}\\setlength{\\itemsep}{0pt}", items, "\\end{itemize}"), collapse = "\n")
    },
    table = table_latex,
    equations = equations_latex,
    # Code has no hyphens, so justified lines would gape. knitr greys its output, and slides are small.
    finish = function(text) {
      start <- "\\par\\smallskip\\begingroup\\normalcolor\\raggedright\\frenchspacing\\parskip=4pt"
      paste(c(start, if (is_beamer()) "\\footnotesize", text, "\\par\\endgroup\\medskip"), collapse = "\n")
    }
  )
}

# A box can't break across pages, so a long table is several, whose columns are kept alike by hidden text.
table_latex <- function(table, labels) {
  cells <- lapply(table, escape_latex)
  numeric <- seq_along(table) > labels
  cells[numeric] <- lapply(cells[numeric], gsub, pattern = "(^|[] []\\}?)-", replacement = "\\1$-$")
  rows <- paste(do.call(paste, c(unname(cells), sep = " & ")), "\\\\")
  header <- escape_latex(names(table))
  if (length(rows) > latex_rows) {
    widest <- escape_latex(vapply(Map(c, names(table), table), function(x) x[which.max(text_width(x))], ""))
    padded <- ifelse(numeric, "\\hphantom{%2$s}\\llap{%1$s}", "\\rlap{%s}\\hphantom{%s}")
    header <- sprintf(padded, header, widest)
  }
  boxes <- vapply(split(rows, (seq_along(rows) - 1L) %/% latex_rows), function(rows) {
    within_line(c(
      "\\renewcommand{\\arraystretch}{1.15}%",
      paste0("\\begin{tabular}{", paste(ifelse(numeric, "r", "l"), collapse = ""), "}"),
      "\\hline", paste(paste(header, collapse = " & "), "\\\\"), "\\hline", rows, "\\hline", "\\end{tabular}%"
    ))
  }, "")
  paste(boxes, collapse = "\n")
}

latex_rows <- 30L

equations_latex <- function(left, right) {
  rows <- paste0(left, "& ", right, collapse = " \\\\[2pt]\n")
  within_line(c("$\\begin{array}{r@{{}={}}l}", rows, "\\end{array}$%"))
}

# A box that shrinks if it is wider than the line, or too tall for a slide.
within_line <- function(lines) {
  at_most <- function(size, limit) sprintf("{\\ifdim%s>%s%s\\else%s\\fi}", size, limit, limit, size)
  if (is_beamer()) {
    lines <- c(paste0("\\resizebox*{!}", at_most("\\totalheight", "0.7\\textheight"), "{%"), lines, "}%")
  }
  start <- paste0("\\noindent\\resizebox", at_most("\\width", "\\linewidth"), "{!}{%")
  paste(c(start, lines, "}\\par\\smallskip"), collapse = "\n")
}

is_beamer <- function() {
  knitr::pandoc_to("beamer")
}

# A bracket or star at the start of a row or item would be read as an option.
latex_escapes <- c(
  "\\" = "\\textbackslash{}", "{" = "\\{", "}" = "\\}", "$" = "\\$", "&" = "\\&", "#" = "\\#", "%" = "\\%",
  "_" = "\\_", "^" = "\\textasciicircum{}", "~" = "$\\sim$", "<" = "\\textless{}", ">" = "\\textgreater{}",
  "|" = "\\textbar{}", "[" = "{[}", "]" = "{]}", "*" = "{*}", "`" = "\\textasciigrave{}",
  "\"" = "\\texttt{\"}"
)

escape_latex <- function(text) {
  gsub("-(?=-)", "-{}", escape_characters(text, latex_escapes), perl = TRUE)
}
