test_that("the default prior of a term is the same however its columns are coded", {
  d <- transform(grouped_rows(), f = factor(item %% 3), year = 2000 + 10 * x)
  # Under the prior, how one group's predictors differ between some rows.
  spreads <- function(formula, data = d) {
    fit <- seeded_fit(formula, data, posterior = "prior", draws = 20000)
    rows <- data[data$g == 1, ][1:3, ]
    eta <- predict(fit, rows, summary = FALSE) - predict(fit, rows, summary = FALSE, re.form = NA)
    apply(abs(cbind(eta, eta[, 1] - eta[, 2], eta[, 2] - eta[, 3])), 2, quantile, c(0.25, 0.75))
  }
  expect_close(spreads(y ~ (year + I(year^2) | g)), spreads(y ~ (poly(x, 2) | g)), 0.03)
  expect_close(spreads(y ~ (0 + f | g)), spreads(y ~ (f | g)), 0.03)
  expect_close(spreads(y ~ (f | g), transform(d, f = relevel(f, "2"))), spreads(y ~ (f | g)), 0.03)
  expect_close(spreads(y ~ (f + x | g)), spreads(y ~ (x + f | g)), 0.03)
})

test_that("shifts and units change no score", {
  d <- grouped_rows()
  moved <- transform(d, x = 2000 + 1e-3 * x, y = 1e6 * y)
  first <- score_evidence(seeded_fit(y ~ x + (x | g), d))
  second <- score_evidence(seeded_fit(y ~ x + (x | g), moved))
  expect_lt(abs(second$estimate - first$estimate - 96 * log(1e6)), 6 * first$mcse)
})

test_that("the printed defaults are the priors that are sampled", {
  d <- transform(grouped_rows(), x = 3 * (x - mean(x)))
  fit <- seeded_fit(y ~ x + (x | g), d, posterior = "prior", draws = 20000)
  draws <- as.matrix(fit, pars = c("sd_g", "cor_g"))
  rates <- c(1, sqrt(mean(d$x^2))) / sd(d$y)
  expect_gt(ks.test(draws[, 1], "pexp", rates[1])$p.value, 0.001)
  expect_gt(ks.test(draws[, 2], "pexp", rates[2])$p.value, 0.001)
  expect_gt(ks.test(draws[, 3], "punif", -1, 1)$p.value, 0.001)
  expect_identical(reported_terms(fit)$prior[5], paste0("dexp(", signif(rates[2], 3), "), default"))
})

test_that("the narrowest name gives a prior", {
  priors <- alist(sd ~ dexp(2), sd_g[x] ~ dnorm(0, 0.1), cor_g ~ dlkjcorr(3), c(x, sd_item) ~ dnorm(0, 5))
  fit <- seeded_fit(
    y ~ x + (x + I(x^2) | g) + (1 | item), grouped_rows(), priors = priors, posterior = "prior", draws = 20000
  )
  expected <- c(
    "sd_g[Intercept]" = 0.5, "sd_g[x]" = 0.1 * sqrt(2 / pi), "sd_item[Intercept]" = 5 * sqrt(2 / pi), x = 0
  )
  expect_means(fit, expected)
  # Each correlation of an LKJ matrix has variance 1 / (2 eta + size - 1).
  expect_close(apply(as.matrix(fit, pars = "cor_g"), 2, var), rep(1 / 8, 3), 0.03)
  refused <- function(line, ...) {
    expect_refusal(fit_bayes(y ~ (x | g), grouped_rows(), priors = line), "model", ...)
  }
  refused(sd_h ~ dexp(1), "no `sd_h`")
  refused(cor ~ dunif(-1, 1), "dlkjcorr")
  refused(alist(sd ~ dexp(1), sd ~ dexp(2)), "same parameters")
})
