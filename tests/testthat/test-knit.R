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
  expect_match(latex, "\\_x\\_ \\$5 \\& 50\\% \\textbackslash y", fixed = TRUE)
})

test_that("the template is installed, and knits to Word", {
  skip_on_cran()
  path <- withr::local_tempfile(fileext = ".Rmd")
  rmarkdown::draft(path, "model-comparison", "occam", edit = FALSE)
  word <- rmarkdown::render(path, "word_document", quiet = TRUE, envir = new.env())
  body <- paste(readLines(unzip(word, "word/document.xml", exdir = tempdir()), warn = FALSE), collapse = "")
  expect_match(body, "<w:tbl>.*<m:oMath")
})
