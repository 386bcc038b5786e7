allow_partial_matching(environment())
results <- every_result()

test_that("every plot draws without a warning", {
  withr::local_pdf(NULL)
  plotless <- c("evidence", "forecast", "ml_summary", "ridge_summary", "bayes_summary")
  for (name in setdiff(names(results), plotless)) expect_silent(print(plot(results[[name]])))
  for (name in plotless) expect_refusal(plot(results[[name]]), "unsupported")
  expect_s3_class(ggplot2::autoplot(results$bayes, "curve"), "ggplot")
  saturated <- quietly(compare_fits(lapply(5:6, raw_polynomial), data = hominins, by = "loo"))
  for (type in c("scores", "curves")) expect_silent(print(plot(saturated, type)))
})

test_that("curves are the predictions, with 89% bands and each model's R2", {
  fit <- lm(mpg ~ poly(wt, 2) + factor(am), mtcars)
  plot <- plot(compare_fits(fit, mpg ~ wt, data = mtcars), type = "curves")
  band <- drawn(plot, "GeomRibbon")
  band <- band[band$PANEL == 1, ]
  line <- drawn(plot, "GeomLine")
  expected <- predict(
    fit, data.frame(wt = band$x, am = rep(0:1, each = 200)), interval = "confidence", level = 0.89
  )
  expect_close(cbind(line$y[line$PANEL == 1], band$ymin, band$ymax), expected)
  expect_match(levels(plot$data$panel)[1], sprintf("= %.2f$", summary(fit)$r.squared))
  expect_close(drawn(plot, "GeomPoint")$y, rep(mtcars$mpg, 2))
  by_level <- drawn(plot(fit_ml(breaks ~ tension, warpbreaks, poisson)), "GeomPoint", 2)
  expect_close(by_level$y, as.vector(tapply(warpbreaks$breaks, warpbreaks$tension, mean)))
})

test_that("scores and probabilities are drawn where they are", {
  compared <- results$compared
  expect_close(drawn(plot(compared), "GeomPoint")$x, c(compared$deviance, compared$aic, compared$aic[2]))
  bars <- drawn(plot(compared), "GeomLinerange")
  expect_close((bars$xmax - bars$x)[c(1, 3)], c(results$aic$se, compared$se_delta[2]))
  expect_close(drawn(plot(results$subsets), "GeomCol")$x, sort(results$subsets$inclusion$prob, TRUE))
  expect_close(drawn(plot(results$loo), "GeomPoint")$y, c(results$loo$pointwise, results$loo$pareto_k))
  expect_close(drawn(plot(results$dic), "GeomVline")$xintercept, c(results$dic$dhat, results$dic$dbar))
  expect_close(sum(drawn(plot(results$dic), "GeomBar")$count), 500)
})

test_that("paths, posteriors and simulations are drawn from their results", {
  path <- plot(results$ridge)
  expect_close(drawn(path, "GeomVline")$xintercept[1], log10(results$ridge$lambda))
  expect_close(min(drawn(path, "GeomLine", 3)$y), min(results$ridge$path$loo))
  shaded <- drawn(plot(results$bayes), "GeomRibbon")
  expect_close(as.vector(tapply(shaded$x, shaded$PANEL, max)), summary(results$bayes)$upper, 0.01)

  simulated <- results$overfitting
  bars <- drawn(plot(simulated), "GeomLinerange")
  expect_close(sort(bars$ymax), sort((simulated$mean + simulated$sd)[simulated$measure != "aic"]))
  expect_close(drawn(plot(simulated), "GeomLine")$y, simulated$mean[simulated$measure == "aic"])
  expect_close(sort(drawn(plot(results$priors), "GeomPoint")$y), sort(results$priors$mean))
  expect_close(
    drawn(plot(results$p_values), "GeomRect")$ymax[1] * 0.05,
    mean(results$p_values$p[1:200] < 0.05)
  )
  expect_close(drawn(plot(results$stopping), "GeomLine")$y, results$stopping$for_h1)
  expect_close(drawn(plot(results$curve), "GeomLine")$y, results$curve$divergence)
})

test_that("curves treat factor(x) as categories, and are not drawn against exposure", {
  means <- drawn(plot(fit_ml(mpg ~ factor(cyl), mtcars)), "GeomPoint", 2)$y
  expect_close(means, as.vector(tapply(mtcars$mpg, mtcars$cyl, mean)))
  d <- data.frame(k = c(1, 4, 6, 18), n = c(10, 12, 11, 20), x = 1:4)
  expect_identical(plot(fit_ml(k ~ offset(log(n)) + x, d, poisson))$labels$x, "x")
  lines <- alist(k ~ dbinom(n, p), logit(p) <- a + b * x, c(a, b) ~ dnorm(0, 3))
  expect_identical(plot(withr::with_seed(1, fit_bayes(lines, d)), type = "curve")$labels$x, "x")
})

test_that("some rows of a simulation can be plotted", {
  both <- withr::with_seed(1, simulate_overfitting(c(20, 30), replicates = 10))
  expect_identical(unique(plot(subset(both, n == 20))$data$n), both$n[1])
})

test_that("an offset gives rates, and the caption names what is held fixed", {
  d <- data.frame(k = c(1, 4, 6, 18), n = c(10, 12, 11, 20), g = gl(2, 2))
  for (fit in list(fit_ml(k ~ g + offset(log(n)), d, poisson), fit_ml(k ~ g, d, poisson, offset = log(n)))) {
    expect_close(drawn(plot(fit), "GeomPoint")$y, d$k / d$n)
    expect_close(drawn(plot(fit), "GeomPoint", 2)$y, c(5 / 22, 24 / 31))
  }
  held <- plot(fit_ml(mpg ~ wt + hp + am + factor(cyl), mtcars), against = hp)
  expect_match(held$labels$caption, "wt = 3.2. and cyl = 8")
})

test_that("each fit's curves are of its own columns", {
  labelled <- lm(mpg ~ wt + cyl, transform(mtcars, cyl = factor(cyl)))
  numbered <- lm(mpg ~ wt + cyl, mtcars)
  lines <- plot(compare_fits(labelled, numbered), "curves")$data
  own <- lines[startsWith(as.character(lines$panel), "numbered"), ]
  expect_close(own$fit, predict(numbered, data.frame(wt = own$x, cyl = as.double(paste(own$group)))))
  rescaled <- lm(mpg ~ wt + cyl, transform(mtcars, cyl = cyl / 100))
  expect_refusal(plot(compare_fits(numbered, rescaled), "curves"), "unsupported", "cyl")
  gaps <- transform(mtcars, am = addNA(factor(am, 1)))
  expect_false(anyNA(drawn(plot(fit_ml(mpg ~ wt + am, gaps)), "GeomPoint")$shape))
  expect_match(plot(fit_ml(am ~ wt + offset(qsec / 10), mtcars, binomial))$labels$caption, "qsec = ")
})

test_that("the plotted gap is the penalty that the score reports", {
  fit <- withr::with_seed(1, fit_bayes(log(dist) ~ speed, cars, draws = 1000))
  plain <- withr::with_seed(1, fit_bayes(dist ~ speed, cars, draws = 1000))
  log_lik <- with(as.data.frame(fit$draws), vapply(seq_len(50), function(i) {
    dnorm(log(cars$dist[i]), `(Intercept)` + speed * cars$speed[i], sigma, log = TRUE) - log(cars$dist[i])
  }, sigma))
  lppd <- -2 * sum(log(colMeans(exp(log_lik))))
  starts <- c(waic = lppd, loo = lppd, dic = -2 * sum(colMeans(log_lik)))
  for (by in names(starts)) {
    compared <- quietly(withr::with_seed(1, compare_fits(fit, plain, by = by)))
    row <- match("fit", compared$model)
    points <- drawn(plot(compared), "GeomPoint")$x[row + c(0, 2)]
    expect_close(points, c(starts[[by]], compared[[by]][row]))
    expect_close(diff(points), compared$penalty[row])
    expect_close(diff(points), get(paste0("score_", by))(fit)$penalty, 0.02)
    expect_close(compared$deviance[-row], score_deviance(plain)$estimate)
    expect_match(levels(plot(compared)$data$kind)[1], if (by == "dic") "Dbar" else "lppd")
    expect_false("deviance" %in% names(report(compared)$table))
  }
  asked <- compare_fits(fit = plain, criteria = c("deviance", "waic"))
  expect_identical(names(report(asked)$table)[3:7], c("deviance", "waic", "mcse", "se", "penalty"))
})

test_that("the sixth polynomial is seen to go negative", {
  plot <- plot(quietly(compare_fits(lapply(1:6, raw_polynomial), data = hominins)), "curves")
  lowest <- min(predict(lm(brain ~ poly(mass, 6), hominins), data.frame(mass = plot$data$x)))
  expect_lt(lowest, -228)
  expect_lte(plot$coordinates$limits$y[1], lowest + 1e-3)
  expect_identical(unique(drawn(plot, "GeomHline")$yintercept), 0)
  expect_identical(sub("\n.*", "", levels(plot$data$panel))[c(1, 6)], c("mass", "mass (degree 6)"))
})

test_that("a tuned ridge fit's plot and table say why their LOO differs", {
  expect_match(plot(results$ridge)$labels$caption, "nested")
  expect_match(attr(compare_fits(results$ridge), "about")$notes, "LOO is nested", all = FALSE)
  expect_null(Find(nzchar, attr(compare_fits(fit_ridge(mpg ~ wt, mtcars, 1)), "about")$notes))
})

test_that("legends and captions fit a slide", {
  withr::local_pdf(NULL, width = 8, height = 4.5)
  long <- setNames(mtcars, c("mpg", paste0("a_rather_long_name_for_", names(mtcars)[-1])))
  shown <- results[c("compared", "loo", "dic", "anova", "priors", "stopping")]
  shown$ridge <- fit_ridge(mpg ~ ., long)
  for (result in shown) {
    table <- ggplot2::ggplotGrob(plot(result))
    inches <- function(width) grid::convertWidth(sum(width), "in", valueOnly = TRUE)
    parts <- table$grobs[grepl("^guide-box|^caption", table$layout$name)]
    for (part in parts) expect_lt(inches(grid::grobWidth(c(part$children, list(part))[[1]])), 7.6)
    expect_lt(inches(table$widths), 5)
  }
})
