skip_if_not_installed("rmarkdown")
skip_if_not(rmarkdown::pandoc_available(), "pandoc is not installed")
allow_partial_matching(environment())

knit_to <- function(format, results) {
  source <- withr::local_tempfile(fileext = ".Rmd", .local_envir = parent.frame())
  chunk <- c("```{r, echo = FALSE}", sprintf("results[[%d]]", seq_along(results)), "```")
  writeLines(c("---", "title: Results", "---", chunk), source)
  rmarkdown::render(source, format, quiet = TRUE, output_file = tempfile())
}

test_that("every result knits as a table or as text, and never as console output", {
  html <- readLines(knit_to(rmarkdown::html_fragment(), every_result()))
  expect_false(any(grepl("<pre", html)))
  expect_gte(sum(grepl("<table", html)), 18)
})

test_that("users' names stay text in HTML and LaTeX", {
  name <- "a|b <i>_x_ $5 & 50% \\y [z](w) *"
  models <- setNames(list(y ~ x, log(y) ~ z), c(name, "1. `two"))
  results <- list(
    quietly(compare_fits(models, data = small)),
    bf_from_bic(setNames(1:2, c(name, "- b")), 5)
  )
  html <- paste(readLines(knit_to(rmarkdown::html_fragment(), results)), collapse = " ")
  expect_match(html, "a|b &lt;i&gt;_x_ $5 &amp; 50% \\y [z](w) *", fixed = TRUE)
  expect_no_match(html, "<i>|<em>|<a |<ol")
  latex <- paste(readLines(knit_to(rmarkdown::latex_fragment(), results)), collapse = " ")
  expect_match(latex, "\\_x\\_ \\$5 \\& 50\\% \\textbackslash{}y", fixed = TRUE)
})

test_that("the template is installed, and knits to Word", {
  skip_on_cran()
  path <- withr::local_tempfile(fileext = ".Rmd")
  rmarkdown::draft(path, "model-comparison", "occam", edit = FALSE)
  word <- rmarkdown::render(path, "word_document", quiet = TRUE, envir = new.env())
  body <- paste(readLines(unzip(word, "word/document.xml", exdir = tempdir()), warn = FALSE), collapse = "")
  expect_match(body, "<w:tbl>.*<m:oMath")
})

wide_anova <- function() bf_anova(uptake ~ Type * conc + Error(Plant / conc), CO2)

pandoc_reads <- function(path, to = "html") {
  output <- withr::local_tempfile()
  rmarkdown::pandoc_convert(path, to, output = output, options = c("--wrap=none", "--mathjax"))
  paste(readLines(output), collapse = "\n")
}

test_that("text straight after a chunk is a paragraph of its own", {
  results <- c(every_result(), list(show_steps(score_aic(y ~ x, small))))
  path <- withr::local_tempfile(fileext = ".md")
  for (to in c("html", "docx", "latex")) {
    writeLines(knit_chunks(sprintf("results[[%d]]", seq_along(results)), to), path)
    expect_identical(times_in(pandoc_reads(path), "<p>After.</p>"), length(results))
  }
})

test_that("Word gets a wide table in one piece, in legible type and with users' names as text", {
  effects <- wide_anova()
  named <- bf_from_bic(c("<a> & b" = 1, c = 2), 5)
  html <- pandoc_reads(knit_to("word_document", list(effects, named)))
  expect_identical(times_in(html, "<table"), 2L)
  cells <- regmatches(html, gregexpr("(?<=>)[^>\n]*(?=</t[dh]>)", html, perl = TRUE))[[1]]
  table <- report(effects)$table
  table[["error term"]] <- NULL
  expect_match(html, "Not shown: <code>error term</code>.", fixed = TRUE)
  expected <- c(names(table), t(table))
  expect_identical(cells[seq_along(expected)], gsub(">", "&gt;", gsub("<", "&lt;", expected)))
  expect_true("&lt;a&gt; &amp; b" %in% cells)
  size <- as.double(sub(".*<w:sz w:val=\"([0-9]+)\".*", "\\1", table_word(table, 1)))
  expect_true(size >= 14 && size < 24)
})

test_that("LaTeX gets a wide table whole, and a long one in boxes that a page can hold", {
  effects <- wide_anova()
  expect_identical(times_in(knit_chunks("effects", "latex"), "\\begin{tabular}"), 1L)
  fit <- fit_ml(weight ~ factor(Chick, ordered = FALSE), ChickWeight)
  path <- withr::local_tempfile(fileext = ".tex")
  writeLines(gsub("\\\\noindent\\\\resizebox[^\n]*", "{", table_latex(report(fit)$table, 1)), path)
  html <- pandoc_reads(path)
  expect_identical(times_in(html, "<table"), 2L)
  expect_identical(times_in(html, "factor(Chick"), length(coef(fit)) - 1L)
})

test_that("an .Rnw file gets LaTeX, and formats that we can't write get the console's text", {
  effects <- bf_anova(score ~ treatment, treatments)
  knit <- function(start, end) {
    knitr::knit(text = c(start, "effects", "show_steps(effects)", end), quiet = TRUE)
  }
  latex <- knit("<<echo = FALSE>>=", "@")
  expect_match(latex, "textbf[{]Bayes factor.*begin[{]tabular.*\\\\item.*begin[{]array")
  expect_no_match(latex, "[*][*]|```|<!--|[$][$]")
  html <- knit("<!--begin.rcode echo = FALSE", "end.rcode-->")
  expect_match(html, "<pre.*## treatment +32.67.*## +BF01 = ")
  expect_no_match(html, "**", fixed = TRUE)
})

test_that("every result compiles with LaTeX alone, within the margins", {
  skip_on_cran()
  skip_if(!nzchar(Sys.which("pdflatex")), "LaTeX is not installed")
  name <- "[a]|b <i>_x_ & 50% \\y *{#}^~\""
  results <- c(every_result(), list(
    wide_anova(), show_steps(bf_from_t(2, 71, 73, method = "pearson")),
    quietly(compare_fits(setNames(list(y ~ x, raw = y ~ I(2 * y)), c("* b", name)), data = small))
  ))
  withr::local_dir(withr::local_tempdir())
  body <- unlist(lapply(results, function(x) {
    before <- knitr::opts_knit$get()
    on.exit(knitr::opts_knit$restore(before))
    knitr::opts_knit$set(out.format = "latex")
    knitr::knit_print(x)
  }))
  preamble <- "\\documentclass{article}\\usepackage{graphicx}\\begin{document}"
  writeLines(c(preamble, body, "\\end{document}"), "a.tex")
  log <- system2("pdflatex", c("-interaction=nonstopmode", "a.tex"), stdout = TRUE, stderr = FALSE)
  expect_identical(grep("^!|^Overfull", log, value = TRUE), character())
  expect_true(file.exists("a.pdf"))
})

test_that("a knitted page has no progress bar", {
  withr::local_options(cli.progress_show_after = 0)
  job <- function() for (share in 1:3 / 4) runtime("Simulating")$report(share)
  expect_match(toString(capture_messages(job())), "Simulating")
  expect_no_match(knit_chunks("job()"), "Simulating")
})
