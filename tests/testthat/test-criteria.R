test_that("an unknown criterion gets no penalty", {
  expect_error(core_penalty("hqc", 2, 10), "no criterion called hqc")
  expect_refusal(compare_fits(y ~ x, data = small, by = "hqc"), "argument")
})

test_that("a small sample is pointed only to criteria that work", {
  notes <- function(table) toString(attr(table, "about")$notes)
  expect_match(notes(compare_fits(raw_polynomial(4), data = hominins)), "\"aicc\"` or `by = \"loo\"")
  expect_no_match(notes(compare_subsets(raw_polynomial(5), hominins)$models), "loo")
})
