expect_departure <- function(fit, pattern, ...) {
  expect_match(attr(quietly(bf_anova(fit, ...)), "about")$notes, pattern, all = FALSE)
  suppressMessages(expect_announcement(bf_anova(fit, ...), "fit_differs", pattern))
}

test_that("an F that is not the fit's is given beside it, with the reason", {
  skip_if_not_installed("nlme")
  allow_partial_matching()
  expect_departure(
    aov(score ~ Machine + Error(Worker), nlme::Machines),
    "F.2, 10. = 20.58 here and F.2, 46. = 87.80 there[.] aov.. counts the rows of a cell as independent"
  )
  expect_departure(aov(breaks ~ wool * tension, warpbreaks[-1, ]), "`wool` has.*given those before it")
  expect_departure(lm(mpg ~ cyl, mtcars), "F.1, 30. = 79.56 there.*slope for `cyl`")
  weight <- mtcars$wt
  expect_departure(aov(mpg ~ factor(am), mtcars), "lacks `weight`", covariates = ~weight)
  expect_departure(aov(cbind(mpg, qsec) ~ factor(am), mtcars), "each column")
  expect_departure(aov(breaks ~ C(tension, contr.poly, 1), warpbreaks), "other contrasts")
  d <- transform(desk_layouts, base = sin(1:12), id = as.integer(subject))
  expect_departure(aov(score ~ layout + Error(subject), d[-5, ]), "lack a cell")
  expect_departure(aov(score ~ layout + Error(id / layout), d), "slope for `id`")
  expect_departure(aov(score ~ layout + offset(base) + Error(subject), d), "ignores an offset")
})

test_that("a fit gets that message exactly when its summary() has another F", {
  allow_partial_matching()
  formulas <- c(
    y ~ a * b, y ~ b / a, y ~ a + x, y ~ x + a, y ~ a * b + Error(id), y ~ a * b + Error(id / (a * b)),
    y ~ b:a + a + b + Error(id / a / b), y ~ a + Error(id), y ~ a + Error(id / a)
  )
  withr::local_seed(1)
  d <- transform(random_response(expand.grid(a = 1:3, b = 1:2, id = 1:5)), x = rnorm(30))
  for (data in list(d, d[-1, ])) {
    for (formula in formulas) {
      found <- quietly(bf_anova(suppressWarnings(aov(formula, data))))
      same <- isTRUE(all.equal(sort(found$f), sort(aov_tests(formula, data)$f)))
      expect_identical(any(grepl("F differs", attr(found, "about")$notes)), !same, info = deparse1(formula))
    }
  }
})

test_that("an afex fit says when another type changes its F", {
  skip_if_not_installed("afex")
  allow_partial_matching()
  d <- cbind(warpbreaks, id = 1:54)[-1, ]
  fit <- suppressMessages(afex::aov_ez("id", "breaks", d, c("wool", "tension")))
  expect_silent(bf_anova(fit))
  expect_departure(fit, "another type", type = 2)
})
