hair <- margin.table(HairEyeColor, c(1, 3))

test_that("hair by sex gives the published factors", {
  found <- vapply(c("none", "total", "columns"), function(fixed) bf_table(hair, fixed)$bf10, 0)
  expect_digits(found, c(".7063663", ".2926380", ".1357732"))
  expect_digits(bf_table(t(hair), "rows")$bf10, ".1357732")
  expect_match(attr(bf_table(hair, "columns"), "about")$design, "each column (`Sex`) fixed", fixed = TRUE)
})

test_that("random tables agree with chisq.test() and BayesFactor", {
  skip_if_not_installed("BayesFactor")
  withr::local_seed(1)
  types <- c(total = "jointMulti", rows = "indepMulti", columns = "indepMulti", none = "poisson")
  for (mean in c(3, 40, 1e6)) for (fixed in names(types)) {
    dim <- sample(2:5, 2)
    counts <- matrix(rpois(prod(dim), mean), dim[1])
    scale <- runif(1, 1, 4)
    found <- bf_table(counts, fixed, scale)
    margin <- switch(fixed, rows = "rows", columns = "cols")
    expected <- peer_log_factor(BayesFactor::contingencyTableBF(counts, types[[fixed]], margin, scale))
    expect_lt(abs(found$log_bf10 - expected), 1e-6)
    test <- suppressWarnings(chisq.test(counts, correct = FALSE))
    expect_close(unlist(found[c("chisq", "df1", "p")]), unlist(test[1:3]))
  }
})

test_that("two groups of fixed size have the factor of two beta-binomials", {
  expected <- lbeta(8, 4) + lbeta(1, 13) - lbeta(8, 16)
  expect_close(bf_table(rbind(c(7, 3), c(0, 12)), "rows")$log_bf10, expected)
})

test_that("every form of the same counts gives the same factor", {
  cells <- as.data.frame(hair)
  cases <- cells[rep(1:8, cells$Freq), 1:2]
  coded <- data.frame(lapply(cases, as.integer))
  wide <- data.frame(hair = rownames(hair), male = hair[, 1], female = hair[, 2], row.names = NULL)
  forms <- list(
    unclass(hair), xtabs(Freq ~ ., cells), ftable(hair), addmargins(hair), rbind(hair, Grey = 0), cells,
    cases, coded, rbind(cases, NA), wide, wide[-1], as.data.frame.matrix(addmargins(hair)),
    transform(cases, Hair = factor(Hair, c("Grey", levels(Hair))), Sex = Sex == "Male"),
    setNames(cells, c("{a}", "b c", "people")), data.frame(lapply(cells, as.integer)),
    ~ cases$Hair + cases$Sex
  )
  expect_digits(vapply(forms, function(x) bf_table(x, fixed = "columns")$bf10, 0), rep(".1357732", 16))
  expect_digits(bf_table(~ Hair + Sex, cases)$bf10, ".2926380")
  expect_digits(bf_table(Freq ~ Hair + Sex, "none", data = HairEyeColor)$bf10, ".7063663")
  expect_digits(bf_table(Freq ~ Hair + Sex, cells, fixed = "columns")$bf10, ".1357732")
  expect_close(bf_table(mtcars[c("cyl", "am")])$bf10, bf_table(table(mtcars$cyl, mtcars$am))$bf10)
  expect_match(attr(bf_table(addmargins(hair)), "about")$remarks, "\"Sum\", which is the sum")

  skip_if_not_installed("haven")
  spss <- tibble::tibble(a = haven::labelled(coded$Hair, c(black = 1L)), b = as.character(cases$Sex))
  expect_digits(bf_table(spss)$bf10, ".2926380")
})

test_that("what is not a two-way table of counts is refused", {
  expect_refusal(bf_table(HairEyeColor), "argument", "margin.table")
  expect_refusal(bf_table(table(mtcars$am)), "argument", "two variables")
  expect_refusal(bf_table(1:4), "argument")
  expect_refusal(bf_table(prop.table(hair)), "values", "proportions")
  expect_refusal(bf_table(matrix(c(1, NA, 2, 3), 2)), "values")
  expect_refusal(bf_table(-hair), "values")
  expect_refusal(bf_table(rbind(c(5, 0), c(7, 0))), "one_level")
  expect_refusal(bf_table(matrix(0, 2, 2)), "one_level")
  expect_refusal(bf_table(~ Hair + Sex, as.data.frame(HairEyeColor)), "formula", "Freq ~ a \\+ b")
  expect_refusal(bf_table(~cyl, mtcars), "formula")
  expect_refusal(bf_table(~ mpg + am, mtcars), "design", "measurement")
  expect_refusal(bf_table(cars), "argument", "Can't tell")
  expect_refusal(bf_table(mtcars[1:8, c("cyl", "am")]), "argument", "Can't tell")
  doses <- data.frame(dose = 1:3, yes = c(4, 9, 12), no = c(16, 11, 8))
  expect_refusal(bf_table(doses), "argument", "as.matrix")
  expect_identical(bf_table(as.matrix(doses[-1]))$n, 60)
  expect_refusal(bf_table(~ a + b, setNames(as.data.frame(hair), c("a", "b", "people"))), "formula", "people")
  expect_refusal(bf_table(Freq ~ Hair, hair), "formula")
  expect_refusal(bf_table(hair, scale = 0.5), "argument", "scale")
  expect_refusal(bf_table(hair, "both"), "argument", "fixed")
})

test_that("totals, outcomes and cases are not taken for counts", {
  trial <- data.frame(arm = c("drug", "placebo"), cured = c(11, 10), n = c(20, 20))
  expect_refusal(bf_table(trial), "argument", "total - successes")
  expect_refusal(bf_table(setNames(trial, c("arm", "cured", "total"))), "argument", "totals")
  expect_refusal(bf_table(transform(trial, arm = 1:2)), "argument", "totals")
  expect_refusal(bf_table(rbind(cured = c(11, 10), Total = 20)), "argument", "totals")
  right <- bf_table(cbind(c(11, 10), c(9, 10)))$bf10
  expect_close(bf_table(transform(trial, ill = n - cured))$bf10, right)
  expect_close(bf_table(cbind(Y = c(9, 10), N = c(11, 10)))$bf10, right)
  cells <- data.frame(arm = c(1, 2, 1, 2), cured = c(1, 1, 0, 0), n = c(11, 10, 9, 12))
  expect_close(bf_table(cells)$bf10, bf_table(matrix(cells$n, 2))$bf10)
  expect_close(bf_table(data.frame(arm = c("a", "b"), Y = c(9, 10), N = c(11, 10)))$bf10, right)
  winds <- as.table(rbind(N = c(10, 8), NE = c(3, 4), NW = c(7, 4)))
  expect_identical(bf_table(winds)$n, 36)
  expect_identical(bf_table(unclass(table(c(1, 1, NA, NA), c(1, 2, 1, 2), useNA = "ifany")))$n, 4)
  expect_refusal(bf_table(data.frame(a = c("x", "y"), b = I(diag(2)))), "argument", "vectors")
  expect_refusal(bf_table(am ~ cyl + vs, mtcars), "formula", "outcome")
  expect_refusal(bf_table(cbind(mtcars$cyl, mtcars$am)), "argument", "each case")
  expect_refusal(bf_table(mtcars$cyl, mtcars$am), "argument", "table\\(a, b\\)")
  expect_digits(bf_table(~ Hair + Sex, HairEyeColor)$bf10, ".2926380")

  pivot <- read.csv(text = "Row Labels,yes,no,Grand Total\na,11,9,20\nb,10,10,20\nGrand Total,21,19,40")
  expect_close(bf_table(pivot)$bf10, right)
  expect_close(bf_table(rbind(a = c(11, 9), b = c(10, 10), " All" = c(21, 19)))$bf10, right)
  expect_warning(bf_table(unname(unclass(addmargins(hair)))), class = "occam_warning_margins")

  cars <- transform(mtcars, am = replace(as.character(am), 1:3, ""))
  found <- bf_table(table(cars$cyl, cars$am))
  expect_close(found$bf10, bf_table(~ cyl + am, mtcars[-(1:3), ])$bf10)
  expect_match(format(found), "Left out 3 cases with a blank label")
})

test_that("a table can be redone under another scale, or on its first cases", {
  analysis <- analysis_of(bf_table(~ cyl + am, mtcars))
  expect_close(refactor(analysis, 3, 12), bf_table(~ cyl + am, mtcars[1:12, ], scale = 3)$log_bf10)
  expect_identical(unname(refactor(analysis, 0.5)), NA_real_)
  expect_null(analysis_of(bf_table(hair))$units)
})
