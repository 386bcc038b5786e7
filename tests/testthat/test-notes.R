allow_partial_matching(environment())

# It gives one message and one warning.
call <- "compare_fits(log(brain) ~ mass, exact = brain ~ poly(mass, 6), data = hominins)"

test_that("what holds for several models is said once, and names them", {
  exact <- list(a = y ~ I(2 * y), b = y ~ x, c = y ~ I(3 * y))
  warnings <- capture_warnings(compared <- compare_fits(exact, data = small))
  expect_length(warnings, 1)
  expect_match(warnings, "^`a` and `c`: The model is saturated")
  expect_true(warnings %in% attr(compared, "about")$notes)
  messages <- capture_messages(compare_fits(a = y ~ x, b = y ~ z, data = small, by = "dic"))
  expect_identical(messages, "`a` and `b`: Fitted by `fit_bayes()`, with its default priors.\n")
})

test_that("a chunk shows a message or warning once, whether or not it prints the result", {
  skip_if_not_installed("knitr")
  chunks <- sprintf(c("%s", "x <- %s\nx", "print(%s)", "x <- %s", "%s$aic", "x <- capture.output(%s)"), call)
  for (chunk in chunks) {
    page <- gsub("##", "", knit_chunks(chunk))
    for (phrase in c("the Jacobian", "is saturated")) expect_identical(times_in(page, phrase), 1L, chunk)
  }
  hidden <- knit_chunks(call, options = "results = 'hide'")
  expect_match(hidden, "## Warning: `exact`")
  expect_lte(max(nchar(grep("^##", strsplit(hidden, "\n")[[1]], value = TRUE))), 75)
  expect_match(knit_chunks(paste0("message('Theirs.')\n", call)), "## Theirs.")
})
