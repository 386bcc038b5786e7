diagnosed <- function(chains) {
  unlist(core_diagnose(matrix(chains), rep(nrow(chains), ncol(chains)), runtime("")))
}

autoregression <- function(draws, chains, correlation) {
  replicate(chains, as.vector(stats::filter(rnorm(draws), correlation, "recursive")))
}

test_that("R-hat and the effective sample sizes are the posterior package's", {
  skip_if_not_installed("posterior")
  allow_partial_matching()
  withr::local_seed(1)
  for (case in 1:60) {
    chains <- autoregression(sample(c(6, 7, 13, 50, 101, 1000), 1), sample(4, 1), runif(1, -0.6, 0.99))
    chains <- switch(case %% 4 + 1, chains, round(chains, 1), exp(3 * chains), (chains + 1) * col(chains))
    expected <- suppressWarnings(
      c(posterior::rhat(chains), posterior::ess_bulk(chains), posterior::ess_tail(chains))
    )
    expect_close(diagnosed(chains), expected, info = case)
  }
})

test_that("R-hat sees chains that differ in place or in spread, even with no variance", {
  withr::local_seed(2)
  chains <- matrix(rcauchy(4000), 1000)
  expect_lt(diagnosed(chains)[["rhat"]], 1.01)
  expect_gt(diagnosed(chains + 2 * (col(chains) == 1))[["rhat"]], 1.05)
  expect_gt(diagnosed(chains * (1 + 3 * (col(chains) == 1)))[["rhat"]], 1.05)
  expect_close(mean(replicate(10, diagnosed(autoregression(4000, 4, 0.8))[["ess"]])), 16000 * 0.2 / 1.8, 0.1)
  expect_true(all(is.na(diagnosed(matrix(1, 100, 4)))))
})

test_that("a summary has the diagnostics of the chains that were really run", {
  skip_if_not_installed("posterior")
  allow_partial_matching()
  withr::local_seed(3)
  fits <- list(fit_bayes(dist ~ speed, cars), fit_bayes(am ~ wt, mtcars, binomial, draws = 1000))
  expect_identical(lapply(fits, `[[`, "chains"), list(4000L, rep(250L, 4)))
  for (fit in fits) {
    expected <- posterior::summarise_draws(posterior::as_draws(fit), "rhat", "ess_bulk", "ess_tail")
    expected <- as.double(unlist(lapply(expected[-1], unclass)))
    expect_close(unlist(summary(fit)[c("rhat", "ess", "ess_tail")]), expected)
    expect_identical(fit$ess, summary(fit)$ess)
  }
})

test_that("`pars` names elements, vectors, levels and terms, in its own order", {
  fit <- fit_class("mu a", mu <- a[f] + a2 * z + b * x, c(a[f], a2) ~ dnorm(0, 5))
  terms <- function(pars, of = fit) summary(of, pars = pars)$term
  expect_identical(terms(c("sigma", "a")), c("sigma", "a[1]", "a[2]", "a[3]"))
  expect_identical(terms(c("a[high]", "a[ 1 ]", "a[3]")), c("a[3]", "a[1]"))
  draws <- as.matrix(fit)[, "a[2]"]
  expect_close(
    unlist(summary(fit, 0.5, "a[2]")[2:6]),
    c(coef(fit)[["a[2]"]], mean(draws), sd(draws), quantile(draws, c(0.25, 0.75)))
  )
  expect_identical(tidy(fit, pars = "a2")$estimate, summary(fit, pars = "a2")$mean)
  expect_identical(confint(fit, "a"), confint(fit)[c("a[1]", "a[2]", "a[3]"), ])
  expect_identical(confint(fit, -1), confint(fit)[-1, ])
  formula <- withr::with_seed(1, fit_bayes(y ~ f + cut(x, 2), class_data, draws = 20))
  expect_identical(terms(c("f", "Intercept"), formula), c("fmid", "fhigh", "(Intercept)"))
  expect_identical(class(as.data.frame(formula)), "data.frame")

  expect_refusal(terms("sigam"), "argument", "Did you mean `sigma`")
  expect_refusal(terms("a[4]"), "argument", "elements are `a\\[1\\]`")
  expect_refusal(terms("{nothing}"), "argument", "[{]nothing[}].*`a2`")
  for (pars in list(1, NA_character_, character())) expect_refusal(terms(pars), "argument", "vector")
  expect_refusal(confint(fit, 9), "argument", "1 to 6")
})

test_that("`digits` changes the printout and not the values", {
  fit <- withr::with_seed(1, fit_bayes(dist ~ speed, cars))
  expect_match(printed_text(summary(fit, digits = 2)), "speed 3.9 3.9 0.4[0-9] ")
  expect_identical(summary(fit, digits = 2)$mean, summary(fit)$mean)
  for (digits in list(0, 1.5, 16, "2")) expect_refusal(summary(fit, digits = digits), "argument", "digits")
})

test_that("group effects are shown only if they are asked for, and means stand in for a mode", {
  fit <- fit_awkward_groups()
  draws <- as.matrix(fit)
  expect_identical(summary(fit)$term, colnames(draws)[1:6])
  expect_identical(rownames(confint(fit)), tidy(fit)$term)
  expect_false("mode" %in% names(summary(fit)))
  hint <- "Not shown: 8 group effects. See `summary(fit, pars = \"r_g\")`."
  for (x in list(fit, summary(fit))) {
    expect_match(printed_text(x), hint, fixed = TRUE)
    expect_match(printed_text(x), "(pmax(x, 0) | g) Groups: g, 4 ", fixed = TRUE)
  }
  expect_match(printed(fit), "^term +prior +mean +sd$", all = FALSE)
  expect_identical(report(fit)$table$sd, format_digits(unname(apply(draws[, 1:6], 2, sd))))
  expect_close(summary(fit, pars = "r_g")$mean, colMeans(draws[, 7:14]))
  expect_identical(summary(fit, pars = "r_g[,Intercept]")$term, colnames(draws)[7:10])
  expect_identical(summary(fit, pars = "r_g[a,b,]")$term, colnames(draws)[c(7, 11)])
  expect_refusal(logLik(fit), "unsupported", "no mode")
  expect_identical(glance(fit)$logLik, NA_real_)
})

test_that("the diagnostics are those of what is reported, and not of what was sampled", {
  needs("posterior")
  fit <- fit_awkward_groups()
  chains <- as.array(fit)
  expect_close(summary(fit, pars = "r_g")$ess, apply(chains[, , 7:14], 3, posterior::ess_bulk))
  expect_close(glance(fit)$max.rhat, max(apply(chains[, , 1:6], 3, posterior::rhat)))
})
