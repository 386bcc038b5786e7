test_that("the default comparison is in one piece at 80 columns", {
  expect_one_piece <- function(x) {
    lines <- printed(x)
    expect_lte(max(nchar(lines)), 80)
    expect_length(grep("^model .* delta +se_delta +weight", lines), 1)
    expect_length(grep("^model  ", lines), 1)
  }
  withr::local_seed(1)
  expect_one_piece(compare_fits(brain ~ 1, brain ~ mass, data = hominins))
  expect_one_piece(quietly(compare_fits(lapply(1:6, raw_polynomial), data = hominins)))
  for (by in c("dic", "waic")) {
    expect_one_piece(quietly(compare_fits(mpg ~ wt, mpg ~ wt * hp + qsec + drat, data = mtcars, by = by)))
  }
  large <- data.frame(x = rnorm(1e5), z = rnorm(1e5))
  expect_one_piece(compare_fits(I(100 * x + z) ~ x, I(100 * x + z) ~ 1, data = large))
  skip_if_not_installed("lme4")
  allow_partial_matching()
  mixed <- compare_fits(
    Reaction ~ Days + (1 | Subject), Reaction ~ Days + (Days | Subject), data = lme4::sleepstudy
  )
  expect_one_piece(mixed)
  expect_match(printed(mixed), "^~ Days [+] [(]Days [|] Subject[)] ", all = FALSE)
})

test_that("a printout says what it leaves out, and a wide console leaves out nothing", {
  compared <- quietly(compare_fits(lapply(c(1, 6), raw_polynomial), data = hominins))
  text <- gsub(" +", " ", paste(printed(compared), collapse = " "))
  expect_match(text, "Not shown: `log_bf` and `post_prob`.", fixed = TRUE)
  expect_match(text, paste0("`~ ... + I(mass^6)` is `", sub("brain ", "", compared$model[2])), fixed = TRUE)
  expect_match(text, "- `~ ... + I(mass^6)`: The model is saturated", fixed = TRUE)
  wide <- withr::with_options(list(width = 200), capture.output(compared))
  expect_identical(strsplit(wide[3], " +")[[1]], names(compared))
  expect_true(all(startsWith(wide[4:5], compared$model)))
})

test_that("only a weight that is exactly 0 or 1 prints so", {
  d <- data.frame(x = 1:900, y = 1:900 + 0:1)
  weights <- function(...) report(quietly(compare_fits(..., data = d)))$table$weight
  expect_identical(weights(y ~ x, y ~ 1), c(">0.999", "<0.001"))
  expect_identical(weights(y ~ x, y ~ I(2 * y)), c("1", "0"))
})

test_that("an ANOVA is in one piece at 80 columns, and loses only what it must", {
  header <- function(x) grep("^effect ", printed(x), value = TRUE)
  desks <- bf_anova(score ~ layout + Error(subject), desk_layouts)
  expect_match(printed(desks), "^Not shown: `error term`", all = FALSE)
  expect_match(header(bf_anova(yield ~ N * P * K + Error(block), npk)), "SS .* N .*BF10")
  withr::local_seed(1)
  d <- random_response(expand.grid(congruency = 1:3, presentation = 1:2, participant = 1:12))
  d$instruction <- as.integer(d$participant) > 6
  mixed <- bf_anova(1000 * y ~ instruction * congruency * presentation + Error(participant), d)
  for (x in list(desks, mixed, bf_anova(uptake ~ Type * Treatment * conc + Error(Plant / conc), CO2))) {
    expect_length(header(x), 1)
    expect_match(header(x), "df1 +df2 +F +p .*BF10 BIC +BF10 JZS")
    expect_lte(max(nchar(printed(x))), 80)
  }
  narrow <- withr::with_options(list(width = 68), capture.output(mixed))
  parts <- grep("^effect ", narrow, value = TRUE)
  expect_match(parts[1], "^effect +F +p +BF10 BIC +BF10 JZS$")
  expect_match(paste(parts[-1], collapse = ""), "SS error.*df2.*error term.*epsilon")
})
