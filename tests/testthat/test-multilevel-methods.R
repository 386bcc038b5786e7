test_that("effects and predictions have lme4's shapes and, with many groups, its values", {
  needs("lme4")
  d <- transform(grouped_rows(60, 10), x = x + 3)
  fit <- seeded_fit(y ~ x + (x | g) + (1 | item), d)
  theirs <- suppressMessages(lme4::lmer(y ~ x + (x | g) + (1 | item), d))
  expect_equal(lme4::fixef(fit), lme4::fixef(theirs), tolerance = 0.02)
  expect_equal(coef(fit)$g, coef(theirs)$g, tolerance = 0.03)
  expect_named(lme4::ranef(fit), c("g", "item"))
  expect_close(vcov(fit), as.matrix(vcov(theirs)), 0.15)
  expect_close(lme4::VarCorr(fit)$g, lme4::VarCorr(theirs)$g[, ], 0.1)
  ours <- as.data.frame(lme4::ranef(fit))
  expect_named(ours, names(as.data.frame(lme4::ranef(theirs))))
  expect_close(ours$condsd[1:120], apply(as.matrix(fit, pars = "r_g"), 2, sd))
  new <- data.frame(x = c(1, 5), g = c(7, 2), item = 1)
  for (terms in list(NULL, NA, ~0, ~ (x | g), ~ (1 | g))) {
    expect_equal(predict(fit, new, re.form = terms), predict(theirs, new, re.form = terms), tolerance = 0.05)
  }
  expect_identical(predict(fit, new["x"], re.form = NA), predict(fit, new, re.form = NA))
  expect_identical(deparse1(formula(fit)), "y ~ x + (x | g) + (1 | item)")
})

test_that("a new group's effects come from the population, and its rows share them", {
  fit <- seeded_fit(y ~ x + (x | g), transform(grouped_rows(), x = x + 3))
  new <- data.frame(x = c(0, 1, 0, 0), g = c("new", "new", "other", "2"))
  expect_refusal(predict(fit, new), "new_level", "allow.new.levels")
  withr::local_seed(1)
  means <- predict(fit, new, summary = FALSE, allow.new.levels = TRUE)
  effects <- means - predict(fit, new, summary = FALSE, re.form = NA)
  draws <- as.data.frame(fit)
  expect_close(effects[, 4], draws$r_g[, "2", "Intercept"])
  standard <- cbind(effects[, 1], effects[, 2] - effects[, 1], effects[, 3]) / draws$sd_g[, c(1, 2, 1)]
  expect_close(apply(standard, 2, sd), rep(1, 3), 0.04)
  expect_lt(max(abs(cor(standard)[1, 2:3] - c(mean(draws$`cor_g[Intercept,x]`), 0))), 0.06)
  expect_refusal(predict(fit, new, re.form = ~ (1 | x)), "argument", "lacks")
  expect_refusal(predict(fit, new, re.form = ~x), "argument", "re.form")
  expect_identical(dim(simulate(fit, 2, newdata = new, allow.new.levels = TRUE)), c(4L, 2L))
})

test_that("a saved multilevel fit gives the same answers", {
  fit <- seeded_fit(k ~ x + (x | g), grouped_rows(), poisson)
  path <- withr::local_tempfile()
  saveRDS(fit, path)
  expect_identical(score_waic(readRDS(path), groups = g)$estimate, score_waic(fit, groups = g)$estimate)
})
