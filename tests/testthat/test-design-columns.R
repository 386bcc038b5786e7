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

test_that("an interaction too large or too small to square is refused by name", {
  for (size in c(1e80, 1e-80)) {
    d <- transform(small, x = x * size, z = c(NA, z[-1]) * size)
    expect_refusal(fit_ml(y ~ x * z, d), "magnitude", "x:z")
    expect_close(AIC(fit_ml(y ~ x + z, d)), AIC(lm(y ~ x + z, small[-1, ])))
  }
})
