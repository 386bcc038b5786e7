allow_partial_matching(environment())
by_level <- withr::with_seed(1, quietly(fit_bayes(
  alist(breaks ~ dpois(lambda), log(lambda) <- a[tension], a[tension] ~ dnorm(3, 1)), warpbreaks, draws = 1000
)))

test_that("a trace is each chain's draws in order, under the names of their levels", {
  plot <- plot(by_level, "trace", pars = c("a[3]", "a[L]"))
  lines <- drawn(plot, "GeomLine")
  expect_identical(levels(plot$data$term), c("a[H]", "a[L]"))
  expect_close(lines$y[lines$PANEL == 1 & lines$group == 3], as.matrix(by_level)[501:750, "a[3]"])
  expect_length(unique(lines$linetype), 4)
})

test_that("panels leave out group effects and constants, and say how many there are", {
  titles <- levels(plot(fit_awkward_groups())$data$term)
  expect_identical(titles[5:6], c("sd_g[pmax(x, 0)]", "cor_g\n[Intercept,pmax(x, 0)]"))
  expect_length(titles, 6)
  withr::local_seed(1)
  prior <- quietly(fit_bayes(alist(corr_matrix[3]:Rho ~ dlkjcorr(2)), draws = 200))
  expect_match(plot(prior)$labels$caption, "6 of 9")
  expect_refusal(plot(prior, "trace", pars = "Rho[2,2]"), "unsupported", "constant")
  expect_refusal(plot(prior, "predictive"), "unsupported", "no likelihood")
})

test_that("a multilevel curve is of a typical group, unless it runs along the groups", {
  fit <- fit_awkward_groups()
  means <- colMeans(as.matrix(fit))
  curve <- plot(fit, "curve")
  expect_close(curve$data$fit, means[[1]] + means[[2]] * curve$data$x)
  expect_match(curve$labels$caption, "typical")
  line <- plot(fit, "lines", draws = 1)$data
  expect_close(line$fit, as.matrix(fit)[1, 1] + as.matrix(fit)[1, 2] * line$x)
  x <- sort(class_data$x)[30]
  groups <- means[[1]] + means[[2]] * x + means[7:10] + means[11:14] * max(x, 0)
  expect_close(plot(fit, "curve", against = g)$data$fit, groups)
})

test_that("lines are the means under single draws, and are a prior's default", {
  withr::local_seed(1)
  prior <- fit_bayes(dist ~ speed, cars, posterior = "prior", draws = 20)
  lines <- drawn(plot(prior), "GeomLine")
  expect_identical(range(lines$x), range(cars$speed))
  expect_close(lines$y, rowSums(as.matrix(prior)[lines$group, 1:2] * cbind(1, lines$x)))
  expect_match(plot(prior)$labels$caption, "20 draws from the prior")
  expect_identical(max(drawn(plot(prior, against = speed, draws = 3), "GeomLine")$group), 3L)
  expect_identical(plot(prior, pars = "speed")$labels$y, "Prior density")
  expect_identical(plot(fit_bayes(dist ~ 1, cars, posterior = "prior"))$labels$y, "Prior density")
})

test_that("an argument that a plot would ignore is refused", {
  expect_refusal(plot(by_level, "curve", pars = "a"), "argument", "intervals")
  expect_refusal(plot(by_level, draws = 5), "argument", "predictive")
  expect_refusal(plot(by_level, "lines", draws = 0), "argument", "whole number")
})

test_that("every kind draws without a warning", {
  withr::local_pdf(NULL)
  withr::local_seed(1)
  prior <- fit_bayes(breaks ~ wool + tension, warpbreaks, Gamma("log"), posterior = "prior", draws = 100)
  for (type in setdiff(names(bayes_plot_arguments), "deviance")) {
    for (fit in list(by_level, prior)) expect_silent(print(plot(fit, type)))
  }
})
