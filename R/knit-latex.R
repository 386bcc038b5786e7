# Reports as LaTeX. An .Rnw file has its own preamble, so this needs only graphicx, which knitr loads.

latex_markup <- function() {
  code <- function(text) paste0("\\texttt{", escape_latex(text), "}")
  list(
    inline = function(text) inline_text(text, code, escape_latex),
    bold = function(text) paste0("\\textbf{", text, "}"),
    lines = function(text) {
      paste0("\\smallskip{\\raggedright\\noindent ", paste(text, collapse = "\\newline\n"), "\\par}")
    },
    bullets = function(text) {
      paste(c("\\begin{itemize}\\raggedright", paste("\\item", text), "\\end{itemize}"), collapse = "\n")
    },
    table = table_latex,
    equations = equations_latex,
    end = "\\medskip"
  )
}

# A box can't break across pages, so a long table is several, whose columns are kept alike by hidden rows.
table_latex <- function(table, labels) {
  cells <- lapply(table, escape_latex)
  numeric <- seq_along(table) > labels
  cells[numeric] <- lapply(cells[numeric], sub, pattern = "^-", replacement = "$-$")
  rows <- paste(do.call(paste, c(unname(cells), sep = " & ")), "\\\\")
  header <- escape_latex(names(table))
  if (length(rows) > latex_rows) {
    widest <- mapply(function(text, cell) cell[which.max(text_width(text))], table, cells)
    header <- sprintf("\\shortstack[%s]{\\hphantom{%s}\\\\\\strut %s}", c("l", "r")[numeric + 1L], widest, header)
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

# A box that shrinks if it is wider than the line, and stays on the page of the heading above it.
within_line <- function(lines) {
  paste(c(
    "\\par\\nopagebreak\\smallskip\\noindent",
    "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%", lines, "}\\par\\smallskip"
  ), collapse = "\n")
}

# A bracket or star at the start of a row or item would be read as an option.
latex_escapes <- c(
  "\\" = "\\textbackslash{}", "{" = "\\{", "}" = "\\}", "$" = "\\$", "&" = "\\&", "#" = "\\#", "%" = "\\%",
  "_" = "\\_", "^" = "\\textasciicircum{}", "~" = "$\\sim$", "<" = "\\textless{}", ">" = "\\textgreater{}",
  "|" = "\\textbar{}", "[" = "{[}", "]" = "{]}", "*" = "{*}", "`" = "\\textasciigrave{}", "\"" = "\\texttt{\"}"
)

escape_latex <- function(text) {
  gsub("-(?=-)", "-{}", escape_characters(text, latex_escapes), perl = TRUE)
}
