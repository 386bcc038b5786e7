allow_partial_matching(environment())

test_that("a curve through columns made from x is that of the formula that makes them", {
  withr::local_seed(1)
  d <- data.frame(x = runif(60, -2, 3), w = rnorm(60), g = rep(0:1, 30))
  d$y <- d$x^2 + d$x * d$g + rnorm(60)
  made <- alist(x^2, (x - 1)^3, exp(x), x * w, x * g, w^2, round(x^2, 3), sin(x), log(x + 3))
  for (expression in made) {
    d$z <- eval(expression, d)
    ours <- plot(fit_ml(y ~ x + w + g + z, d))
    grid <- data.frame(x = ours$data$x, w = sort(d$w)[30], g = as.double(paste(ours$data$group)))
    grid$z <- eval(expression, grid)
    expect_close(ours$data$fit, predict(lm(y ~ x + w + g + z, d), grid), 2e-3, deparse(expression))
    expect_match(ours$labels$caption, "variables:\\sz")
  }
})

test_that("seven rows are enough, in any order of terms, models or rows", {
  d <- transform(hominins, x = c(scale(mass)))
  d <- transform(d, x2 = x^2, x3 = x^3, x6 = x^6)
  truth <- function(formula, curve) predict(lm(formula, d), data.frame(x = curve$x))
  curve <- plot(fit_ml(brain ~ x2 + x + x3 + x6, d))$data
  expect_close(curve$fit, truth(brain ~ x + I(x^2) + I(x^3) + I(x^6), curve))
  curves <- plot(compare_fits(a = lm(brain ~ x, d), b = lm(brain ~ x2, d[7:1, ])), "curves")$data
  curve <- curves[startsWith(paste(curves$panel), "b"), ]
  expect_close(curve$fit, truth(brain ~ I(x^2), curve))
  lines <- alist(brain ~ dnorm(mu, 250), mu <- a + b * x + c * x2, c(a, b, c) ~ dnorm(0, 1e5))
  curve <- plot(withr::with_seed(1, fit_bayes(lines, d)), "curve")$data
  expect_close(curve$fit, truth(brain ~ x + I(x^2), curve), 0.02)
})

test_that("columns that are only correlated are held fixed", {
  withr::local_seed(1)
  for (n in c(4, 5, 7, 10, 20, 100)) {
    for (trial in 1:5) {
      x <- rnorm(n)
      expect_length(derived_columns(list(x = x, z = x + rnorm(n, sd = 0.2), w = rnorm(n)), "x"), 0)
    }
  }
  for (data in list(mtcars, swiss, trees)) expect_length(derived_columns(as.list(data), names(data)[1]), 0)
})
