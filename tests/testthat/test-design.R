test_that("random formulas give model.matrix()'s columns, and the fits of lm() and glm()", {
  allow_partial_matching()
  withr::local_seed(1)
  pool <- c("a", "i", "l", "f", "o", "s", "I(b^2)", "poly(b, 2)", "m", "factor(w)", "`odd name`")
  for (trial in 1:150) {
    d <- mixed_data(120, trial)
    d$m <- matrix(rnorm(240), 120, dimnames = list(NULL, if (trial %% 2 == 0) c("u", "v")))
    d$`odd name` <- sample(c("x", "y z"), 120, TRUE)
    d$y <- rnorm(120)
    for (column in sample(c("y", "a", "i", "l", "f", "s"), trial %% 3)) d[[column]][trial %% 99] <- NA
    term <- function() paste(sample(pool, sample(3, 1)), collapse = sample(c(":", "*", "/"), 1))
    formula <- reformulate(replicate(sample(3, 1), term()), "y", intercept = trial %% 4 > 0)
    keep <- if (trial %% 5 == 0) d$o != 2
    coding <- list(c("contr.treatment", "contr.poly"), c("contr.sum", "contr.helmert"))
    withr::local_options(contrasts = coding[[1 + (trial %% 7 == 0)]])

    ours <- fit_ml(formula, d, subset = keep)
    theirs <- lm(formula, d, subset = keep)
    expect_equal(
      model.matrix(ours), structure(model.matrix(theirs), contrasts = NULL),
      info = deparse1(formula)
    )
    expect_close(fitted(ours), fitted(theirs), 1e-7, info = deparse1(formula))
    # Large counts have no zeros, which could separate.
    d$y <- round(40 + 6 * d$y)
    theirs <- glm(formula, poisson, d, subset = keep, control = list(epsilon = 1e-10))
    expect_close(AIC(fit_ml(formula, d, poisson, subset = keep)), AIC(theirs), 1e-7, deparse1(formula))
  }
})

test_that("dots, subsets and contrasts work as in lm()", {
  allow_partial_matching()
  same <- function(...) expect_equal(coef(fit_ml(...)), coef(lm(...)))
  same(y ~ .^2, small)
  same(brain ~ . - species, hominins)
  same(breaks ~ tension, warpbreaks, contrasts = list(tension = "contr.sum"))
  same(breaks ~ tension, warpbreaks, contrasts = list(tension = cbind(linear = -1:1)))
  same(breaks ~ C(tension, helmert), warpbreaks)
  expect_equal(coef(fit_ml(y ~ x, small, subset = c(1, 1, 3, 8))), coef(lm(y ~ x, small[c(1, 1, 3, 8), ])))
  expect_equal(coef(fit_ml(y ~ x, small, subset = z > 1)), coef(lm(y ~ x, small, z > 1)))
})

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

test_that("empty rows do not add a category to a response read as text", {
  d <- data.frame(x = c(1:8, NA), y = c(c("no", "yes")[c(1, 1, 2, 1, 2, 1, 2, 2)], ""))
  expect_digits(AIC(fit_ml(y ~ x, d, binomial)), "12.44958")
})

test_that("a fit does not change when a data.table is changed in place", {
  skip_if_not_installed("data.table")
  table <- data.table::as.data.table(small)
  fit <- fit_ml(y ~ z, table)
  data.table::set(table, 1L, "z", 100)
  expect_close(fitted(fit), fitted(lm(y ~ z, small)))
})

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

test_that("bad data and formulas are refused by name", {
  expect_refusal(fit_ml(y ~ log(z), small), "infinite", "`log\\(z\\)` is infinite in row 2")
  expect_refusal(fit_ml(y ~ x, with_value(small, "y", 4, -Inf)), "infinite", "`y`.*row 4")
  expect_silent(fit_ml(y ~ log(z), small, subset = z > 0))
  expect_refusal(fit_ml(y ~ I(x * 1e200), small), "magnitude")
  expect_refusal(fit_ml(y ~ I(x * 1e-200), small), "magnitude")
  expect_refusal(fit_ml(y ~ x, small[0, ]), "no_rows")
  expect_refusal(fit_ml(y ~ x, with_value(small, "x", 1:8, NA)), "no_rows", "`x`")
  expect_refusal(fit_ml(y ~ x, small, subset = x > 8), "no_rows", "subset")
  expect_refusal(fit_ml(y ~ x, small, subset = 9), "argument", "subset")
  expect_refusal(fit_ml(brain ~ masss, hominins), "unknown_name", "Did you mean `mass`")
  expect_refusal(fit_ml(brain ~ time, hominins), "unknown_name", "`time`")
  expect_refusal(fit_ml(y ~ `{stop("no")}`, small), "unknown_name", "\\{stop")
  expect_refusal(fit_ml(y ~ x + I(1:3), small), "length")
  expect_refusal(fit_ml(y ~ g, transform(small, g = "a")), "one_level")
  expect_refusal(fit_ml(y ~ I(as.list(x)), small), "variable")
  expect_refusal(fit_ml(y ~ x + (1 | z), small), "formula", "lmer")
  expect_refusal(fit_ml(y ~ x + y, small), "formula")
  expect_refusal(fit_ml(~x, small), "argument")
  expect_refusal(fit_ml(y ~ x, as.matrix(small)), "argument", "data frame")
  expect_refusal(fit_ml(y ~ factor(y + 0), data.frame(y = 1:20000)), "too_large", "19,999")
})

test_that("one bad cell does not turn a measurement into a factor", {
  d <- data.frame(x = rep(21:60, 3), y = 1:120)
  for (cell in c("#DIV/0!", "unknown")) {
    expect_refusal(fit_ml(y ~ x, with_value(d, "x", 5, cell)), "text", cell)
  }
  counts <- data.frame(s = factor(c("3", "7,0")), f = c(7, 3))
  expect_refusal(fit_ml(cbind(s, f) ~ 1, counts, binomial), "text", "7,0")
})

test_that("tables are data too", {
  expect_close(AIC(fit_ml(Freq ~ Class, Titanic, poisson)), AIC(glm(Freq ~ Class, poisson, Titanic)))
})

test_that("an interaction too large or too small to square is refused by name", {
  for (size in c(1e80, 1e-80)) {
    d <- transform(small, x = x * size, z = c(NA, z[-1]) * size)
    expect_refusal(fit_ml(y ~ x * z, d), "magnitude", "x:z")
    expect_close(AIC(fit_ml(y ~ x + z, d)), AIC(lm(y ~ x + z, small[-1, ])))
  }
})

test_that("a fit keeps a local function that shares its name with a column", {
  fit <- local({
    z <- function(x) x^2
    fit_ml(y ~ z(x) + z, small)
  })
  expect_close(predict(fit, small), fitted(lm(y ~ I(x^2) + z, small)))
})

test_that("a fit keeps the variables inside a function that its formula computes", {
  capped <- function(cap) fit_ml(y ~ (function(u) pmin(u, cap))(x), small)
  expect_close(predict(capped(4), small), fitted(lm(y ~ pmin(x, 4), small)))
  powers <- lapply(1:2, function(j) fit_ml(y ~ list(sqrt, log)[[j]](x), small))
  expect_close(predict(powers[[2]], small), fitted(lm(y ~ log(x), small)))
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
