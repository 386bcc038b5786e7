test_that("every family, link, weighting, offset and formula agrees with glm()", {
  allow_partial_matching()
  formulas <- list(y ~ 1, y ~ a + f, y ~ 0 + f + b:l, y ~ poly(a, 2) + s * o)
  grid <- expand.grid(formula = seq_along(formulas), weighted = 0:1, offset = 0:1)
  for (family in all_families()) {
    d <- with_response(mixed_data(400, 1), family)
    for (row in split(grid, seq_len(nrow(grid)))) {
      formula <- formulas[[row$formula]]
      environment(formula) <- environment()
      copies <- if (row$weighted) d$w
      shift <- if (row$offset) d$off
      info <- paste(family$family, family$link, toString(row))
      start <- converged_glm(model.matrix(formula, d), d$y, family, copies, shift)$coefficients
      theirs <- suppressWarnings(glm(formula, family, d, copies, start = start, offset = shift))
      ours <- fit_ml(formula, d, family, weights = copies, offset = shift)
      expect_equal(coef(ours), coef(theirs), tolerance = 1e-8, info = info)
      expect_close(
        c(vcov(ours) / sqrt(tcrossprod(diag(vcov(theirs)))), AIC(ours) / AIC(theirs)),
        c(cov2cor(vcov(theirs)), 1), info = info
      )
      expect_close(fitted(ours), fitted(theirs), info = info)
    }
  }
})

test_that("least squares agrees with lm() across block and chunk edges", {
  for (n in c(12, 31, 32, 33, 255, 256, 257, 2049, 9000)) {
    d <- with_response(mixed_data(n, n), gaussian())
    ours <- fit_ml(y ~ a * b + i + f + offset(off), d, weights = w)
    theirs <- lm(y ~ a * b + i + f + offset(off), d, weights = w)
    expect_close(coef(ours), coef(theirs), 1e-10)
    expect_close(vcov(ours), vcov(theirs), 1e-10)
    expect_close(logLik(ours), logLik(theirs), 1e-12)
  }
})

test_that("wide models, and models with no columns, agree with lm()", {
  withr::local_seed(1)
  for (p in c(3:6, 70)) {
    x <- matrix(rnorm(300 * p), 300)
    y <- rnorm(300)
    expect_equal(coef(fit_ml(y ~ x)), coef(lm(y ~ x)), tolerance = 1e-10)
  }
  expect_equal(is.na(coef(fit_ml(y[1:9] ~ x[1:9, ]))), is.na(coef(lm(y[1:9] ~ x[1:9, ]))))
  expect_close(AIC(fit_ml(y ~ 0 + offset(x), small)), AIC(lm(y ~ 0 + offset(x), small)))
  expect_close(AIC(fit_ml(y ~ 0, small, poisson)), AIC(glm(y ~ 0, poisson, small)))
})

test_that("the NIST regressions have their certified digits", {
  problems <- c(
    lapply(c(Norris = 1, Pontius = 2, Filip = 10, Wampler3 = 5, Wampler4 = 5, Wampler5 = 5),
           raw_polynomial, "y", "x"),
    list(Longley = y ~ ., NoInt1 = y ~ 0 + x, NoInt2 = y ~ 0 + x),
    sapply(c("SiRstv", "AtmWtAg", paste0("SmLs0", 1:9)), function(name) y ~ factor(group))
  )
  for (set in core_instruction_sets()) {
    for (name in names(problems)) {
      digits <- switch(name, Filip = 7, SmLs07 = , SmLs08 = , SmLs09 = 4, 9)
      fit <- with_instruction_set(set, fit_ml(problems[[name]], nist_data(name)))
      found <- c(deviance(fit), summary(fit)$fstatistic[["value"]])
      certified <- c(nist_value(name, "rss"), nist_value(name, "F"))
      expect_lt(max(abs(found / certified - 1)), 10^-digits, label = paste(name, set))
    }
  }
  for (name in c("Wampler1", "Wampler2")) {
    expect_identical(deviance(fit_ml(raw_polynomial(5, "y", "x"), nist_data(name))), 0)
  }
})

test_that("aliased columns count for nothing, whatever the scale of what they depend on", {
  fit <- fit_ml(y ~ x + I(2 * x), small)
  expect_identical(unname(is.na(coef(fit))), c(FALSE, FALSE, TRUE))
  expect_digits(AIC(fit), "40.87203")

  d <- with_response(mixed_data(50000, 2), poisson())
  d$start <- 1.7e9 + 1e3 * d$b
  d$end <- d$start + d$a
  d$zero <- 0
  d$same <- 0.1
  for (family in list(gaussian(), poisson())) {
    fit <- fit_ml(y ~ zero + start + end + a + same + f + I(f == "p"), d, family)
    expect_named(which(is.na(coef(fit))), c("zero", "a", "same", "I(f == \"p\")TRUE"))
  }
  copies <- matrix(d$a, 50000, 30)
  expect_close(AIC(fit_ml(d$y ~ copies + d$b)), AIC(lm(y ~ a + b, d)))
})

test_that("separation is named and never called converged", {
  d <- data.frame(x = 1:8, y = rep(0:1, each = 4))
  for (link in c("logit", "probit", "cloglog", "cauchit")) {
    fit <- expect_caution(fit_ml(y ~ x, d, binomial(link)), "separation", "`x`")
    expect_false(fit$converged)
    expect_lt(abs(logLik(fit)), 1e-6)
  }

  # One level is all zeros, and the limit is the fit to the others.
  for (family in list(binomial(), binomial("probit"), poisson())) {
    d <- with_response(mixed_data(3000, 3), family)
    d$y[d$f == "r"] <- 0
    fit <- expect_caution(fit_ml(y ~ a + f, d, family), "separation", "of `fr` grow")
    expect_close(logLik(fit), logLik(glm(y ~ a + f, family, d[d$f != "r", ])))
  }
})

test_that("a row that is merely far out is not taken for separation", {
  for (far in c(50, 1e3, 1e6)) {
    d <- data.frame(x = c(1:8, far), y = c(0, 0, 1, 0, 1, 0, 1, 1, 1))
    fit <- expect_silent(fit_ml(y ~ x, d, binomial))
    expect_close(coef(fit), coef(glm(y ~ x, binomial, d[1:8, ])), 1e-6)
  }
})

test_that("separation is found exactly when a threshold splits the responses", {
  withr::local_seed(4)
  for (trial in 1:200) {
    x <- sample(6, 7, TRUE) * 10^sample(-3:3, 1)
    y <- c(0, 1, rbinom(5, 1, 0.5))
    split <- max(x[y == 0]) <= min(x[y == 1]) || max(x[y == 1]) <= min(x[y == 0])
    expect_identical(quietly(fit_ml(y ~ x, family = binomial))$converged, !split)
  }
})

test_that("a maximum on the boundary of the mean's range is found, and said to be there", {
  d <- data.frame(x = 0:7, y = c(0, 0, 0, 1, 2, 5, 4, 9))
  fit <- expect_caution(fit_ml(y ~ x, d, poisson("identity")), "boundary")
  expect_close(coef(fit), c(0, sum(d$y) / sum(d$x)), 1e-6)

  d$y <- c(0, 0, 1, 0, 1, 1, 1, 1)
  fit <- expect_caution(fit_ml(y ~ x, d, binomial("log")), "boundary")
  along <- function(slope) sum(dbinom(d$y, 1, exp(slope * (d$x - 7)), log = TRUE))
  expect_close(logLik(fit), optimise(along, c(0, 2), maximum = TRUE, tol = 1e-10)$objective, 1e-6)
})

test_that("fits start without help, and keep their digits, on awkward responses", {
  d <- data.frame(x = 1:8, y = c(-0.3, 0, 0.4, 0.6, 2, 3.5, 8, 15))
  theirs <- nls(y ~ exp(a + b * x), d, list(a = -2, b = 0.6), control = list(tol = 1e-7))
  expect_close(coef(fit_ml(y ~ x, d, gaussian("log"))), coef(theirs), 1e-7)

  withr::local_seed(5)
  d$y <- rpois(8, 1e12 * d$x)
  fit <- fit_ml(y ~ log(x), d, poisson)
  expect_close(logLik(fit), sum(dpois(d$y, fitted(fit), log = TRUE)))

  d <- data.frame(y = rgamma(200, shape = 0.1))
  expect_close(AIC(fit_ml(y ~ 1, d, Gamma("log"))), AIC(glm(y ~ 1, Gamma, d)))
})

test_that("small models with bounded links reach the constrained maximum", {
  withr::local_seed(6)
  families <- list(poisson("sqrt"), poisson("identity"), binomial("identity"), binomial("log"))
  for (family in rep(families, 15)) {
    d <- data.frame(x = rnorm(12), z = runif(12))
    d$y <- if (family$family == "poisson") rpois(12, exp(d$x)) else rbinom(12, 1, plogis(d$x))
    x <- model.matrix(y ~ x + z, d)
    deviance <- function(beta) {
      sum(reference_deviance(d$y, family$linkinv(drop(x %*% beta)), 1, family))
    }
    limits <- switch(paste(family$family, family$link),
      "binomial identity" = list(rbind(x, -x), rep(c(0, -1), each = 12)),
      "binomial log" = list(-x, 0),
      list(x, 0)
    )
    best <- constrOptim(c(family$linkfun(0.5), 0, 0), deviance, NULL, limits[[1]], limits[[2]])
    fit <- quietly(fit_ml(y ~ x + z, d, family))
    expect_lte(deviance(coef(fit)), best$value + 1e-7)
  }
})

test_that("binomial weights that are not counts are queried", {
  expect_caution(fit_ml(am ~ wt, mtcars, binomial, weights = rep(1 / 32, 32)), "weights", "1 trials")
})
