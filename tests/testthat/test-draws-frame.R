test_that("the draws of a vector parameter are a matrix, and still a column for each element", {
  fit <- fit_class("mu a", mu <- a[f] + a2 * z + b[1] * x + b[2] * x^2, c(a[f], a2) ~ dnorm(0, 5))
  draws <- as.data.frame(fit)
  expect_identical(as.matrix(draws), as.matrix(fit))
  expect_identical(draws$`a[2]`, as.matrix(fit)[, "a[2]"])
  expect_identical(draws[["sigma"]], as.matrix(fit)[, "sigma"])
  expect_identical(draws[[2, 1]], as.matrix(fit)[[2, 1]])
  expect_identical(draws$a, `colnames<-`(as.matrix(fit)[, c("a[1]", "a[2]", "a[3]")], levels(class_data$f)))
  expect_identical(draws[["a"]], draws$a)
  expect_identical(draws[1:5, ]$a, draws$a[1:5, ])
  expect_identical(draws[c("b[2]", "b[1]")]$b, draws$b)
  expect_identical(with(draws, a[, "high"] - a[, "low"] + b[, 2]), draws$`a[3]` - draws$`a[1]` + draws$`b[2]`)
  expect_null(draws$nothing)
  draws$a <- 1
  expect_identical(draws$a, rep(1, 20))
  expect_identical(class(as.data.frame(fit_class(""))), "data.frame")
})

test_that("group effects and correlations are arrays, whatever their labels hold", {
  fit <- fit_awkward_groups()
  draws <- as.data.frame(fit)
  labels <- list(NULL, awkward_levels, awkward_columns)
  effects <- paste0("r_g[", awkward_levels, ",", rep(awkward_columns, each = 4), "]")
  expect_identical(draws$r_g, array(as.matrix(fit)[, effects], c(200, 4, 2), labels))
  expect_identical(draws$sd_g[, "pmax(x, 0)"], draws$`sd_g[pmax(x, 0)]`)
  r <- draws$`cor_g[Intercept,pmax(x, 0)]`[5]
  expect_identical(draws$cor_g[5, , ], matrix(c(1, r, r, 1), 2, dimnames = labels[c(3, 3)]))
  expect_identical(subset(draws, x > 2)$r_g, draws$r_g[draws$x > 2, , , drop = FALSE])
  expect_identical(as.data.frame(fit, pars = "r_g[,Intercept]")$r_g, draws$r_g[, , 1, drop = FALSE])
  corners <- as.data.frame(fit, pars = effects[c(1, 6)])$r_g
  expect_identical(c(is.na(corners[1, , ])), c(FALSE, TRUE, TRUE, FALSE))

  apart <- as.data.frame(fit_awkward_groups(y ~ x + (1 | g) + (0 + x + z | g), posterior = "prior"))
  r <- apart$`cor_g[x,z]`[1]
  expect_identical(c(apart$cor_g[1, , ]), c(1, 0, 0, 0, 1, r, 0, r, 1))
})

test_that("a matrix in an alist() is an array, with the levels that index its rows", {
  lines <- alist(y ~ dnorm(mu, 1), mu <- a[f, h], matrix[3, 2]:a ~ dnorm(0, 1))
  fit <- withr::with_seed(1, quietly(fit_bayes(lines, class_data, draws = 20)))
  draws <- as.data.frame(fit)
  expect_identical(dim(draws$a), c(20L, 3L, 2L))
  expect_identical(draws$a[, "high", 1], draws$`a[3,1]`)
  expect_identical(summary(fit, pars = "a[mid, ]")$term, c("a[2,1]", "a[2,2]"))
})
