test_that("vectors are built, indexed and summed as R would", {
  model <- class_model(
    y ~ normal(mu, 1), mu <- b * sum(steps[1:g]) + (a + 2 * v)[g] + c(a, 0)[h] + mean(v[2:3]) + rep_vector(b, 2)[h],
    vector[3]:steps <<- append_row(0, shares), simplex[2]:shares ~ dirichlet(c(2, 3)),
    vector[3]:v ~ normal(0, 1), c(a, b) ~ normal(0, 1)
  )
  expect_densities(
    model, dnorm(y, b * cumsum(c(0, shares))[g] + (a + 2 * v)[g] + c(a, 0)[h] + mean(v[2:3]) + b, log = TRUE)
  )
  model <- class_model(y ~ normal(cbind(x, z) %*% w + (m[g] * x)[60:1], 1), w ~ dirichlet(c(1, 1)), m[g] ~ dexp(1))
  expect_densities(model, dnorm(y, w[1] * x + w[2] * z + rev(m[g] * x), log = TRUE))
})

test_that("a matrix takes two indexes, each a number or a column", {
  model <- class_model(y ~ normal(A[f, h] + B[h, g] * x + t(B)[1, 2], 1), matrix[f, 2]:A ~ dexp(1),
                       matrix[2, 3]:B ~ normal(0, 1))
  expect_densities(model, dnorm(y, A[cbind(f, h)] + B[cbind(h, g)] * x + B[2, 1], log = TRUE))
})

test_that("what has no meaning for an array is refused", {
  refused <- function(mean, pattern) {
    lines <- list(bquote(y ~ normal(.(substitute(mean)) + a + v[1] + A[1, 1], 1)))
    priors <- alist(a ~ normal(0, 1), vector[2]:v ~ normal(0, 1), matrix[2, 2]:A ~ normal(0, 1))
    expect_refusal(fit_bayes(c(lines, priors), class_data), "model", pattern)
  }
  refused(A[h], "two indexes")
  refused(A, "is a matrix")
  refused(A[3, 1], "no such element")
  refused(A[g, 1], "as if it had 3")
  refused(c(a, 0)[g], "among 2 elements, and has values up to 3")
  refused(c(a, 0)[f], "has 3 levels")
  refused(c(a, 0)[male], "whole numbers from 1")
  refused((v + c(a, 0, 1))[h], "vectors of 2 and 3")
  refused((A * v)[h, 1], "combines a matrix")
  refused((2 * a)[h], "no index")
  refused(sum(A), "vectors of known length")
})

test_that("new data can't pick an element that is not there", {
  fit <- fit_class("mu", mu <- a + b * sum(v[1:g]), simplex[3]:v ~ dirichlet(2))
  expect_close(predict(fit, list(g = 3)), mean(rowSums(as.matrix(fit)[, c("a", "b")])))
  expect_refusal(predict(fit, list(g = 4)), "new_level")
})
