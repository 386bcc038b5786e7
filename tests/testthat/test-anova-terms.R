test_that("nested factors have aov()'s tests, with labels reused or unique", {
  allow_partial_matching()
  for (seed in 1:5) {
    withr::local_seed(seed)
    d <- random_response(expand.grid(Map(seq_len, c(a = seed + 1, b = sample(2:5, 1), c = 3, trial = 2))))
    d$unique <- factor(sample(nlevels(d$a) * nlevels(d$b))[interaction(d$a, d$b)])
    formulas <- c(
      y ~ a / b, y ~ a / unique, y ~ a + unique %in% a, y ~ b %in% a + a, y ~ a / unique / c,
      y ~ (a / unique) * c, y ~ a / (b * c), y ~ (a * b) / c, y ~ c + a / b
    )
    for (formula in formulas) expect_as_aov(formula, d)
    expect_as_aov(y ~ a / unique, d, found = bf_anova(aov(y ~ a / unique, d)))
    expect_as_aov(y ~ a / b * c + Error(a:b:trial / c), d)
    # Without balance, each term of a hierarchy is still tested given those above it.
    uneven <- droplevels(d[d$unique != 1, ][-(1:2), ])
    expect_as_aov(y ~ a / unique, uneven, type = 2)
    expect_as_aov(y ~ a / b / c, uneven, type = 2)
  }
})

test_that("type III compares the unweighted means of the nested levels", {
  withr::local_seed(1)
  b <- rep(1:9000, sample(2:3, 9000, TRUE))
  d <- random_response(data.frame(a = sort(sample(40, 9000, TRUE))[b], b = b))
  outer <- d$a[match(levels(d$b), d$b)]
  means <- tapply(tapply(d$y, d$b, mean), outer, mean)
  weights <- table(outer)^2 / tapply(1 / table(d$b), outer, sum)
  found <- bf_anova(y ~ a / b, d)
  expect_close(found$ss_effect[1], sum(weights * (means - weighted.mean(means, weights))^2))
  expect_close(found$ss_effect[2], sum((ave(d$y, d$b) - ave(d$y, d$a))^2))
  expect_identical(found$df1, c(39, 8960))
})

test_that("a one-way ANOVA may have more levels than a regression has columns", {
  withr::local_seed(2)
  d <- random_response(data.frame(g = rep(1:15000, sample(2:4, 15000, TRUE))))
  expect_close(bf_anova(y ~ g, d)$f, oneway.test(y ~ g, d, var.equal = TRUE)$statistic)
})

test_that("unbalanced random designs with covariates have lm()'s tests", {
  for (seed in 1:5) {
    withr::local_seed(seed)
    d <- expand.grid(a = seq_len(seed + 2), b = 1:5, c = 1:2)
    d <- random_response(d[rep(seq_len(nrow(d)), sample(3, nrow(d), TRUE)), ])
    d$year <- 2000 + sample(20, nrow(d), TRUE)
    d$x <- d$year - mean(d$year)
    fit <- lm(y ~ a * b + c * x, d, contrasts = lapply(d[1:3], function(x) "contr.sum"))
    expect_close(bf_anova(y ~ a * b + c * year, d, ~year)$f, drop1(fit, ~., test = "F")$`F value`[-1])
    expected <- anova(lm(y ~ poly(year, 3), d), lm(y ~ poly(year, 3) + a, d))$F[2]
    expect_close(bf_anova(y ~ a, d, ~ year + I(year^2) + I(year^3))$f[1], expected, 1e-7)
  }
})

test_that("faults of nesting are refused, with advice that works", {
  withr::local_seed(3)
  d <- random_response(transform(expand.grid(a = 1:3, b = 1:2, c = 1:2, trial = 1:2), class = 2 * a + b))
  expect_refusal(bf_anova(y ~ a + class, d), "design", "`class` is confounded with `a`.*outer / inner")
  expect_refusal(bf_anova(y ~ a * class, d), "empty_cell", "outer / inner")
  expect_refusal(bf_anova(y ~ class / a, d), "one_level", "outer factor first")
  expect_refusal(bf_anova(y ~ a + b + a:b:c, d), "formula", "without")
  expect_refusal(
    bf_anova(y ~ a / class * c, d[d$class != 3 | d$c != 2, ]), "empty_cell", "`class` = \"3\" and `c` = \"2\""
  )
  expect_output(print(bf_anova(y ~ a / b, d)), "`Error(a:b)`", fixed = TRUE)
  expect_as_aov(y ~ a + Error(a:b), d, found = quietly(bf_anova(y ~ a + Error(a:b), d)))
})

test_that("an effect that is only rounding error is 0", {
  d <- data.frame(g = gl(3, 3), y = c(0.1, 0.2, 0.7, 0.7, 0.1, 0.2, 0.3, 0.3, 0.4))
  expect_identical(bf_anova(y ~ g, d)$ss_effect, 0)
})

test_that("nested slopes stay nested", {
  skip_if_not_installed("MASS")
  allow_partial_matching()
  d <- MASS::whiteside
  found <- expect_announcement(bf_anova(aov(Gas ~ Insul / Temp, d)), "fit_differs", "`Insul` has")
  expect_identical(found$effect, c("Insul", "Insul:Temp"))
  expect_digits(unlist(found[2, c("df1", "df2", "f")]), c("2", "52", "226.40"))
  expect_as_aov(Gas ~ Insul / Temp, d, ~Temp, type = 2)
  for (formula in c(Gas ~ Insul:Temp, Gas ~ Temp / Insul)) {
    expect_refusal(bf_anova(formula, d, ~Temp), "formula", "without")
    expect_refusal(bf_anova(aov(formula, d)), "formula", "without")
  }

  withr::local_seed(1)
  d <- random_response(transform(expand.grid(time = 1:3, id = 1:16), g = id %% 2))
  d$x <- rnorm(16)[d$id]
  expect_as_aov(y ~ g / x + time + Error(id / time), d, ~x, type = 2)
  expect_as_aov(y ~ g / x * time + Error(id / time), d, ~x, type = 2)
})

test_that("covariates may multiply each other, be constant in a cell, or outnumber its rows", {
  for (seed in 1:5) {
    withr::local_seed(seed)
    d <- random_response(data.frame(a = rep(1:12, c(1, 2, sample(8, 10, TRUE))), b = 1))
    d$b <- factor(rep_len(1:2, nrow(d)))
    d[c("x", "z")] <- scale(cbind(rnorm(nrow(d)), rnorm(nrow(d)) * (as.integer(d$a) > 4)), scale = FALSE)
    fit <- lm(y ~ a + b * x + x * z, d, contrasts = list(a = "contr.sum", b = "contr.sum"))
    expect_close(bf_anova(formula(fit), d, ~ x + z)$f, drop1(fit, ~., test = "F")$`F value`[-1])
  }
})
