skip_if_not_installed("knitr")
allow_partial_matching(environment())

knit_inline <- function(code, to = "html", envir = parent.frame()) {
  before <- knitr::opts_knit$get()
  withr::defer(knitr::opts_knit$restore(before))
  knitr::opts_knit$set(rmarkdown.pandoc.to = to)
  knitr::knit(text = paste0("`r ", code, "`"), quiet = TRUE, envir = envir)
}

x <- bf_from_t(c("*H1* 5%" = -30, b = 0.1), n1 = 40)

test_that("inline sentences are typeset, and users' names stay text", {
  for (code in c("format(x)", "format(x)[1]", "format(x)[['*H1* 5%']]", "rev(format(x))[2]")) {
    text <- knit_inline(code)
    expect_match(text, "For \\*H1\\* 5\\%, *t*(39) = &minus;30.00, *p* \\< .001, *d* = ", fixed = TRUE)
    expect_match(text, "*H*~1~, BF~10~ = 1.71 &times; 10^25^", fixed = TRUE)
    expect_identical(grepl("For b", text), code == "format(x)")
  }
  latex <- knit_inline("format(x)['b']", "latex")
  expect_match(latex, "^`For b, \\\\textit[{]t[}].*textsubscript.*`[{]=latex[}]$")
  rnw <- knitr::knit(text = c("<<echo = FALSE>>=", "@", "\\Sexpr{format(x)[1]}"), quiet = TRUE)
  expect_match(rnw, "For {*}H1{*} 5\\%, \\textit{t}(39) = $-$30.00", fixed = TRUE)
})

test_that("a sentence that was edited keeps its edit", {
  expect_match(knit_inline("sub('For b', 'In *b*', format(x)[2])"), "^In \\\\[*]b\\\\[*], t[(]39")
})

test_that("sentences are plain text in the console and in a chunk", {
  expect_identical(attributes(format(x)), list(names = x$effect))
  plain <- format(x)
  for (code in c("%s", "%s['b']", "print(%s)", "writeLines(%s)", "data.frame(text = %s)", "paste(%s)")) {
    expect_identical(knit_chunks(sprintf(code, "format(x)")), knit_chunks(sprintf(code, "plain")))
  }
})
