test_that("numbers read as text are refused, with the column and the first such value", {
  text <- with_value(small, "z", 3, "3,5")
  for (data in list(text, transform(text, z = factor(z)))) {
    expect_refusal(fit_ml(z ~ x, data), "text", "`z`.*\"3,5\"")
    expect_refusal(fit_ml(y ~ z, data), "text", "`z`.*\"3,5\"")
  }
  expect_refusal(fit_ml(y ~ log(z), text), "text", "3,5")
  expect_refusal(fit_ml(y ~ z, with_value(small, "z", 2, "n/a")), "text", "n/a")
  repeated <- data.frame(y = 1:120, dose = paste0(1:12, ",5"), site = as.character(1:12))
  expect_refusal(fit_ml(y ~ dose, repeated), "text", "1,5")
  expect_length(coef(fit_ml(y ~ factor(dose), repeated)), 12)
  expect_length(coef(fit_ml(y ~ site, repeated)), 12)
  expect_length(coef(fit_ml(brain ~ species, hominins)), 7)
})

test_that("one bad cell does not turn a measurement into a factor", {
  d <- data.frame(x = rep(21:60, 3), y = 1:120)
  for (cell in c("#DIV/0!", "unknown")) {
    expect_refusal(fit_ml(y ~ x, with_value(d, "x", 5, cell)), "text", cell)
  }
  counts <- data.frame(s = factor(c("3", "7,0")), f = c(7, 3))
  expect_refusal(fit_ml(cbind(s, f) ~ 1, counts, binomial), "text", "7,0")
})

test_that("a row of units is named by its cell, even if the row is left out", {
  d <- read.csv(text = c("g,y", ",-", paste0(c("a", "b"), ",", 1:12)))
  expect_refusal(fit_ml(y ~ g, d), "text", 'such as "-"')
  expect_refusal(bf_anova(y ~ g, d), "text", 'such as "-"')
  expect_refusal(bf_anova(sin(1:13) ~ g, d, ~y), "text", 'such as "-"')
})
