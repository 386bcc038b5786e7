# The formula of each hint, named by its reading.
hinted <- function(formula, data) {
  withr::local_options(cli.condition_width = Inf)
  lines <- strsplit(conditionMessage(expect_refusal(bf_anova(formula, data), "subject_ids")), "\n")[[1L]]
  lines <- grep("If .*Error[(]", lines, value = TRUE)
  errors <- lapply(regmatches(lines, regexpr("Error[(].*[)]", lines)), str2lang)
  names(errors) <- regmatches(lines, regexpr("one subject|reused|split plot", lines))
  lapply(errors, with_error, x = formula)
}

test_that("each hint works, and the split plot's keeps the strata that were written", {
  withr::local_seed(1)
  d <- random_response(expand.grid(r = 1:3, a = 1:2, b = 1:3, c = 1:2, e = 1:2))
  formulas <- c(
    y ~ a * b * c * e + Error(r / a), y ~ a * b * c * e + Error(r / a / b),
    y ~ a * b * c * e + Error(r / (a * b)), y ~ a * b * c * e + Error(r / (a + b)),
    y ~ a * b * c * e + Error(r / a / b / c), y ~ b * c * e + Error(r / a)
  )
  for (formula in formulas) {
    hints <- hinted(formula, d)
    expect_named(hints, c("one subject", "reused", "split plot"))
    for (hint in hints[1:2]) expect_as_aov(hint, d)
    expect_as_aov(formula, d, found = bf_anova(hints[["split plot"]], d))
  }
})

test_that("the hints for oats and Oxide give aov()'s tests", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("nlme")
  oats <- stats::setNames(MASS::oats, c("the/block", "V", "N", "Y"))
  found <- bf_anova(hinted(Y ~ N * V + Error(`the/block` / V), oats)[["split plot"]], oats)
  expect_digits(found$f[match(c("N", "V"), found$effect)], c("37.68565", "1.48534"))
  expect_refusal(
    bf_anova(Y ~ N * V + Error(B / V), MASS::oats), "subject_ids", "Y ~ B [+] N [*] V [+] Error[(]B:V[)]"
  )
  textbook <- bf_anova(Y ~ B + N * V + Error(B:V), MASS::oats)
  expect_close(textbook$f[match(found$effect, textbook$effect)], found$f)

  formula <- Thickness ~ Source * Site + Error(Lot / Wafer)
  hints <- hinted(formula, nlme::Oxide)
  for (hint in hints) expect_as_aov(hint, nlme::Oxide)
  expect_as_aov(formula, nlme::Oxide, found = bf_anova(hints[["split plot"]], nlme::Oxide))
})

test_that("a reading that the data do not allow is not offered", {
  d <- transform(expand.grid(time = 1:2, group = 1:2, id = 1), y = sin(1:4))
  expect_length(hinted(y ~ group * time + Error(id / time), d), 0L)
  expect_refusal(bf_anova(y ~ group * time + Error(id / time), d), "subject_ids", "Check the labels")
})
