allow_partial_matching(environment())
one <- withr::with_seed(1, fit_bayes(mpg ~ wt, mtcars, draws = 200))
two <- withr::with_seed(1, fit_bayes(mpg ~ wt + hp, mtcars, draws = 200))

test_that("intervals are the draws' means and quantiles, from the top down", {
  plot <- plot(two, "intervals", pars = c("hp", "wt"), level = 0.5)
  draws <- as.matrix(two)[, c("hp", "wt")]
  bars <- drawn(plot, "GeomLinerange")
  expect_close(rbind(bars$xmin, bars$xmax), apply(draws, 2, quantile, c(0.25, 0.75)))
  expect_close(drawn(plot, "GeomPoint")$x, colMeans(draws))
  expect_gt(bars$y[1], bars$y[2])
})

test_that("several fits stand side by side under their names, with what parameters they have", {
  plots <- list(
    plot(one, two, pars = c("hp", "wt")), plot(one, list(two = two), pars = c("hp", "wt")),
    plot(one = (one), two = (two), pars = c("hp", "wt")),
    plot(compare_fits(one, two), "intervals", pars = c("hp", "wt"))
  )
  for (plot in plots) {
    expect_identical(paste(plot$data$model, plot$data$term), c("two hp", "one wt", "two wt"))
    expect_close(plot$data$mean[2:3], c(mean(one$draws[, "wt"]), mean(two$draws[, "wt"])))
    expect_length(unique(drawn(plot, "GeomPoint")$shape), 2)
  }
  expect_refusal(plot(one, two, pars = "hpp"), "argument", "Did you mean `hp`")
  expect_refusal(plot(one, two, type = "trace"), "argument", "intervals")
  expect_refusal(plot(one, lm(mpg ~ wt, mtcars)), "unsupported", "fit_bayes")
  expect_refusal(plot(one, rep(list(two), 7)), "too_large")
})

test_that("many intervals go in columns, and very many in order", {
  withr::local_seed(1)
  withr::local_pdf(NULL)
  fit <- function(levels) {
    d <- data.frame(g = paste("A school with a very long name, number", seq_len(levels)), y = rnorm(levels))
    quietly(fit_bayes(alist(y ~ dnorm(a[g], 1), a[g] ~ dnorm(0, 1)), d, draws = 50))
  }
  fifty <- plot(fit(50), "intervals")
  expect_identical(tabulate(fifty$data$column), c(17L, 17L, 16L))
  labels <- fifty$scales$get_scales("y")$labels
  expect_true(all(nchar(labels) <= 14) && !anyDuplicated(labels))
  expect_silent(print(fifty))
  hundred <- plot(fit(100), "intervals")$data
  expect_identical(order(hundred$y), order(hundred$mean))
})

test_that("levels that look like other elements' numbers do not replace them", {
  lines <- alist(mpg ~ dnorm(a[factor(am)], 5), a[factor(am)] ~ dnorm(20, 9))
  fit <- withr::with_seed(1, quietly(fit_bayes(lines, mtcars, draws = 20)))
  expect_identical(plot(fit, "intervals")$data$term, c("a[1]", "a[2]"))
})
