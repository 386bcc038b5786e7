test_that("data as users bring it give what a clean data frame gives", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  skip_if_not_installed("haven")
  clean <- transform(small, g = factor(rep(c("a", "b"), 4)))
  formula <- y ~ poly(x, 2) + g
  expected <- AIC(lm(formula, clean))
  groups <- tibble::as_tibble(list(g = unique(clean$g), .rows = split(1:8, clean$g)))
  blank <- data.frame(x = NA, y = NA, z = NA, g = "")
  spss <- haven::labelled_spss(c(clean$y, 99), c(refused = 99), na_values = 99)
  variants <- list(
    tibble::as_tibble(clean),
    tibble::new_tibble(clean, groups = groups, class = "grouped_df"),
    data.table::as.data.table(clean),
    as.list(clean),
    transform(clean, x = haven::labelled(x, c(low = 1L)), y = haven::labelled(y, c(top = 20))),
    transform(clean[c(1:8, 4), ], y = spss),
    transform(clean, y = as.integer(y), g = g == "a"),
    transform(clean, g = as.character(g)),
    transform(clean, g = factor(g, c("unused", "a", "b"))),
    transform(clean, x = as.Date("2020-01-01") + x),
    rbind(blank, clean, blank)
  )
  for (data in variants) expect_close(score_aic(formula, data)$estimate, expected)

  expect_close(with(clean, AIC(fit_ml(y ~ poly(x, 2) + g))), expected)
  dated <- transform(small, x = as.POSIXct("2020-01-01", "UTC") + x)
  expect_digits(AIC(fit_ml(y ~ x, dated)), "40.87203")
  odd <- setNames(small, c("body mass {kg}", "gr\u00f6\u00dfe", "z"))
  skip_if_not(l10n_info()$`UTF-8`)
  expect_equal(coef(fit_ml(formula(odd[c(2, 1)]), odd)), coef(lm(formula(odd[c(2, 1)]), odd)))
})

test_that("a fit does not change when a data.table is changed in place", {
  skip_if_not_installed("data.table")
  table <- data.table::as.data.table(small)
  fit <- fit_ml(y ~ z, table)
  data.table::set(table, 1L, "z", 100)
  expect_close(fitted(fit), fitted(lm(y ~ z, small)))
})

test_that("tables are data too", {
  expect_close(AIC(fit_ml(Freq ~ Class, Titanic, poisson)), AIC(glm(Freq ~ Class, poisson, Titanic)))
})

test_that("weights may name a column that is also a caller's missing argument", {
  wrapper <- function(x) fit_ml(y ~ z, small, weights = x)
  expect_close(coef(wrapper()), coef(lm(y ~ z, small, weights = x)))
})

test_that("variables are named as model.frame() names them", {
  formula <- y ~ ifelse(x > 1, x, NA_real_) + c(a = 1L, b = 5L)[1 + (z > 2)]
  expect_named(model.frame(fit_ml(formula, small)), names(model.frame(formula, small)))
  expect_refusal(fit_ml(y ~ `log(x)` + log(x), cbind(small, "log(x)" = small$z)), "formula", "Rename")
})
