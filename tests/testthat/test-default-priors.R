test_that("default priors follow the data's units, and tame separation", {
  withr::local_seed(1)
  plain <- coef(fit_bayes(dist ~ speed, cars))
  moved <- coef(fit_bayes(I(1000 * dist + 5e4) ~ I(speed / 10 + 2000), cars))
  expect_close(moved[2:3], plain[2:3] * c(1e4, 1e3))
  expect_close(plain[1:2], coef(lm(dist ~ speed, cars)), 0.01)
  expect_true(expect_silent(fit_bayes(y > 6 ~ x, small, binomial))$converged)
})


# Minus twice the log density of a fit's normal priors at some coefficients.
prior_deviance <- function(fit, coefficients) {
  priors <- fit$priors
  arguments <- vapply(priors$parameters[priors$combined], `[[`, c(0, 0), "arguments")
  sum(((priors$combinations[, seq_along(coefficients)] %*% coefficients - arguments[1, ]) / arguments[2, ])^2)
}

test_that("the default prior is the documented density of the linear predictor", {
  withr::local_seed(1)
  for (formula in c(mpg ~ wt * factor(cyl), mpg ~ 0 + factor(cyl) + wt, mpg ~ 0 + wt + hp)) {
    fit <- fit_bayes(formula, mtcars)
    x <- model.matrix(formula, mtcars)
    variance <- var(mtcars$mpg) + mean(lm.fit(x, rep(mean(mtcars$mpg), 32))$residuals^2)
    documented <- function(b) ((mean(x %*% b) - mean(mtcars$mpg))^2 + var(drop(x %*% b))) / (2.5^2 * variance)
    points <- replicate(2, rnorm(ncol(x)), simplify = FALSE)
    expect_close(diff(vapply(points, prior_deviance, 0, fit = fit)), diff(vapply(points, documented, 0)))
  }
  sds <- 2.5 * sd(mtcars$mpg) * sqrt(diag(solve(cov(mtcars[c("wt", "hp")]))))
  labels <- vapply(fit_bayes(mpg ~ wt + hp, mtcars)$priors$parameters[2:3], `[[`, "", "label")
  expect_close(labels, paste0("dnorm(0, ", signif(sds, 3), "), default"))
})

test_that("calendar years keep their curve and their interaction", {
  withr::local_seed(1)
  census <- data.frame(year = seq(1790, 1970, 10), people = as.vector(uspop))
  for (formula in c(people ~ year + I(year^2), people ~ poly(year, 2))) {
    expect_close(score_dic(fit_bayes(formula, census))$estimate, 98.1, 0.003)
  }
  d <- data.frame(year = 2000:2019, g = gl(2, 20))
  d$y <- ifelse(d$g == 1, 1, -1) * (d$year - 2010) + rnorm(40)
  expect_close(coef(fit_bayes(y ~ g * year, d))[1:4], coef(lm(y ~ g * year, d)), 1e-3)
})

test_that("predictions and scores do not depend on how the predictors are coded", {
  withr::local_seed(2)
  for (family in all_families()) {
    d <- with_response(mixed_data(120, 1), family)
    d$year <- runif(1, -3000, 3000) + runif(1, 1, 20) * d$a
    d$scaled <- d$b * 10^runif(1, -6, 6)
    fit <- function(formula, ...) quietly(fit_bayes(formula, d, family, weights = w, offset = off, ...))
    fits <- list(
      fit(y ~ poly(a, 2) + f * b),
      fit(y ~ year + I(year^2) + f * scaled, contrasts = list(f = "contr.sum")),
      fit(y ~ 0 + f / I(b + 2000) + I(a - 3 * b) + I(a^2) + I(2 * a^2))
    )
    # The mode is exact, and the rest are within Monte Carlo error.
    expect_close(vapply(fits[-1], logLik, 0), rep(logLik(fits[[1]]), 2), 1e-6, family$link)
    scores <- vapply(fits, function(fit) unlist(score_waic(fit)[c("estimate", "mcse")]), c(0, 0))
    expect_lt(diff(range(scores[1, ])), 7 * max(scores[2, ]))
    means <- vapply(fits, predict, double(120), d, type = "link")
    sds <- apply(predict(fits[[1]], d, type = "link", summary = FALSE), 2, sd)
    expect_lt(max(abs(means[, -1] - means[, 1]) / sds), 0.2)
  }
})

test_that("exact LOO is invariant too, with aliased columns and with more columns than rows", {
  withr::local_seed(3)
  loo <- function(formula, data) score_loo(quietly(fit_bayes(formula, data)), refit = "all")$pointwise
  expected <- loo(brain ~ poly(mass, 4), hominins)
  expect_close(loo(raw_polynomial(4), hominins), expected, 1e-5)
  aliased <- update(raw_polynomial(4), . ~ . + I(mass - 3) + I(0 * mass + 7))
  expect_close(loo(aliased, hominins), expected, 1e-5)

  wide <- data.frame(y = rnorm(12), matrix(rnorm(360), 12))
  moved <- data.frame(y = wide$y, t(t(wide[-1]) * 10^runif(30, -3, 3)) + 100)
  expect_close(loo(y ~ ., moved), loo(y ~ ., wide), 1e-5)
  fit <- expect_caution(fit_bayes(y ~ ., moved), "boundary", "`sigma`")
  expect_close(cbind(1, as.matrix(moved[-1])) %*% coef(fit)[1:31], wide$y, 1e-5)
  expect_output(print(fit), "pass through every row")
  new <- rnorm(30)
  at_mode <- function(data, shift, scale) {
    data[-1] <- t(t(data[-1]) * scale + shift)
    fit <- fit_bayes(y ~ ., data, priors = alist(sigma ~ dlnorm(0, 0.1)))
    sum(coef(fit)[1:31] * c(1, new * scale + shift))
  }
  expect_close(at_mode(wide, 1:30 * 10, 2^(1:30 %% 5)), at_mode(wide, 0, 1), 1e-6)
})

test_that("defaults mix with named priors, and stay invariant", {
  withr::local_seed(4)
  d <- transform(mtcars, later = wt + 2000, more = hp + 1e4)
  tight <- fit_bayes(mpg ~ wt * factor(am) + hp, d, priors = alist(hp ~ dnorm(0.1, 0.01)))
  moved <- fit_bayes(mpg ~ later * factor(am) + more, d, priors = alist(more ~ dnorm(0.1, 0.01)))
  expect_close(coef(moved)[c(2, 4:6)], coef(tight)[c(2, 4:6)], 1e-7)
  expect_gt(coef(tight)[["hp"]], 0.05)

  # A prior on the intercept leaves those of the slopes as they were.
  slopes <- function(...) fit_bayes(mpg ~ wt + hp, d, ...)$priors$parameters[2:3]
  expect_equal(slopes(priors = alist(Intercept ~ dnorm(30, 10))), slopes())
})

test_that("a table with weights has the default priors of its rows written out", {
  withr::local_seed(5)
  d <- transform(small, w = c(30, 1, 2, 5, 1, 0, 4, 2), high = c(0, 0, 1, 0, 1, 0, 1, 1))
  long <- d[rep(1:8, d$w), ]
  for (family in list(poisson(), poisson("identity"), Gamma("log"), Gamma(), binomial(), binomial("log"))) {
    formula <- if (family$family == "binomial") high ~ x + z else y ~ x + z
    priors <- function(data, ...) quietly(fit_bayes(formula, data, family, ..., draws = 2))$priors
    expect_equal(priors(d, weights = w), priors(long), info = family$link)
  }
})

test_that("the defaults leave well-determined estimates alone, on any link and scale", {
  withr::local_seed(6)
  steep <- data.frame(x = rexp(1500)^3)
  steep$y <- rbinom(1500, 1, plogis(-3 + 30 * steep$x))
  rare <- data.frame(old = c(FALSE, TRUE), cases = c(280, 250), births = c(316000, 40000))
  cases <- list(
    list(y ~ x, steep, binomial()),
    list(cbind(cases, births - cases) ~ old, rare, binomial("cauchit")),
    list(area ~ large, data.frame(area = islands, large = islands > 100), Gamma()),
    list(brain ~ I(body > 5), MASS::Animals, Gamma()),
    list(brain ~ log(body), MASS::mammals, Gamma("log")),
    list(level ~ 0 + year, data.frame(level = as.vector(LakeHuron), year = 1:98), gaussian())
  )
  for (case in cases) {
    fits <- lapply(list(NULL, "flat"), function(priors) fit_bayes(case[[1]], case[[2]], case[[3]], priors))
    errors <- lapply(fits, function(fit) sqrt(diag(vcov(fit))))
    expect_lt(max(abs(coef(fits[[1]]) - coef(fits[[2]])) / errors[[2]]), 0.5, label = deparse(case[[1]]))
    expect_close(errors[[1]] / errors[[2]], rep(1, length(errors[[1]])), 0.1)
  }
})
