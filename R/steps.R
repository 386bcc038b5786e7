# Worked calculations. An equation is written once, as text, and its LaTeX is derived from that.
# Equations hold only our symbols and numbers; users' names stay in the titles, outside the maths.

# Each section has a `title`, a list of `equations` and a `conclusion`.
new_steps <- function(sections) {
  structure(sections, class = "occam_steps")
}

# The sides of: name = formula = formula with its values = result.
equation <- function(name, formula, values, result) {
  filled <- formula
  symbols <- gregexpr("[[:alpha:]][[:alnum:]]*", formula)
  regmatches(filled, symbols) <- lapply(regmatches(formula, symbols), vapply, function(symbol) {
    if (is.null(values[[symbol]])) {
      return(symbol)
    }
    text <- format_step(values[[symbol]])
    if (grepl("^-|e", text)) paste0("(", text, ")") else text
  }, "")
  c(name, formula, filled, format_step(result))
}

format_step <- function(x) {
  if (is.character(x)) {
    return(x)
  }
  text <- if (isTRUE(abs(x) >= 10)) format_fixed(x, 3L) else format_digits(x, 5L)
  sub("[.]0*$|([.][0-9]*[1-9])0+$", "\\1", text)
}

#' @export
format.occam_steps <- function(x, latex = FALSE, ...) {
  check_flag(latex)
  if (latex) {
    return(strsplit(paste(steps_blocks(x, markdown_markup()), collapse = "\n\n"), "\n", fixed = TRUE)[[1L]])
  }
  utils::head(unlist(lapply(x, section_text)), -1L)
}

#' @export
print.occam_steps <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

section_text <- function(section) {
  indent <- max(nchar(vapply(section$equations, `[`, "", 1L)))
  lines <- lapply(section$equations, function(sides) {
    rows <- equation_rows(sides, getOption("width") - indent - 5L)
    paste(" ", formatC(c(sides[1L], character(length(rows) - 1L)), width = indent), "=", rows)
  })
  c(section$title, "", unlist(lines), "", strwrap(section$conclusion, getOption("width")), "")
}

steps_blocks <- function(steps, markup) {
  unlist(lapply(steps, function(section) {
    rows <- lapply(section$equations, function(sides) as_latex(equation_rows(sides, 70L)))
    left <- Map(function(sides, rows) {
      c(paste0(as_latex(sides[1L]), " "), character(length(rows) - 1L))
    }, section$equations, rows)
    c(
      markup$heading(section$title), markup$equations(unlist(left), unlist(rows)),
      markup$lines(section$conclusion)
    )
  }))
}

# The right-hand sides, on one row if they fit.
equation_rows <- function(sides, width) {
  joined <- paste(sides[-1L], collapse = " = ")
  if (nchar(joined) <= width) joined else sides[-1L]
}

latex_rules <- c(
  "([0-9])e[+]?(-?)0*([0-9]+)" = "\\1 \\\\times 10^{\\2\\3}",
  "\\^([(].*[)])(?= =|$)" = "^{\\1}",
  "\\bBF([-+]0|0[-+]|incl|excl)" = "\\\\mathrm{BF}_{\\\\mathrm{\\1}}",
  "\\b(SS|BIC|BF|df)([0-9]+|effect|error)\\b" = "\\\\mathrm{\\1}_{\\\\mathrm{\\2}}",
  "integral[(](.*?), (g|delta|rho|theta)[)]" = "\\\\int \\1 \\\\, d \\2",
  "\\b([DEHMk])([01])\\b" = "\\1_\\2",
  "\\b(AICc|AIC|BIC|DIC|NA|odds|data|mean)\\b(?![}])" = "\\\\mathrm{\\1}",
  "\\b(ln|exp|max|Gamma|delta|rho|theta)\\b" = "\\\\\\1",
  "\\bD(bar|hat)\\b" = "\\\\\\1{D}",
  "\\bdBIC\\b" = "\\\\Delta\\\\mathrm{BIC}",
  "\\bpD\\b" = "p_D",
  "\\blogL\\b" = "\\\\ln L",
  "\\bInf\\b" = "\\\\infty",
  " [*] " = " \\\\times ",
  " [|] " = " \\\\mid "
)

as_latex <- function(text) {
  for (pattern in names(latex_rules)) text <- gsub(pattern, latex_rules[[pattern]], text, perl = TRUE)
  text
}
