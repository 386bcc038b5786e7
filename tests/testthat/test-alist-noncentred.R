test_that("standard scores times a scale are sampled as that product", {
  model <- class_model(
    y ~ normal(a + s * x * u[g] + (v[h] * exp(k)) * s, 1), c(u[g], v[h], a, k) ~ normal(0, 1), s ~ dexp(1),
    gq > vector[g]:slope <<- u * s, gq > first <<- u[1] + 1
  )
  expect_densities(
    model, dnorm(y, a + s * x * u[g] + v[h] * exp(k) * s, log = TRUE),
    c(dnorm(u, log = TRUE) - log(s), dnorm(v, log = TRUE) - log(s) - k)
  )
  expect_length(model$likelihood$effects, 2)
  point <- some_point(model)
  values <- reported_at(model, point)
  expect_close(values$slope, point[, c("u[1]", "u[2]", "u[3]")])
  expect_close(with(values, c(slope, first)), with(values, c(u * s, u[1] + 1)))
})

test_that("scores with no one positive scale are left as they are", {
  means <- alist(u[g] * k + s + k, u[g] * s + u[g] * k, (u[g] + k) * s)
  for (mean in means) {
    model <- do.call(
      class_model, c(bquote(y ~ normal(.(mean), 1)), alist(c(u[g], k) ~ normal(0, 1), s ~ dexp(1)))
    )
    expect_null(model$priors$hierarchical)
  }
  # In a hierarchy they are effects all the same.
  model <- class_model(y ~ normal(u[g] * k + a[h], 1), c(u[g], k) ~ normal(0, 1), a[h] ~ normal(k, 1))
  expect_densities(
    model, dnorm(y, u[g] * k + a[h], log = TRUE), c(dnorm(u, log = TRUE), dnorm(a, k, log = TRUE))
  )
})

test_that("scales may vary by level or divide, scores may be Student t, and a free sign is folded", {
  d <- transform(grouped_rows(), kind = g %% 2 + 1)
  pairs <- list(
    list(alist(mu <- z[g] * s[kind], z[g] ~ dnorm(0, 1)), quote(dnorm(0, s[kind])), quote(s[kind] ~ dexp(1))),
    list(alist(mu <- z[g] * exp(s * kind), z[g] ~ dnorm(0, 1)), quote(dnorm(0, exp(s * kind))),
         s ~ dnorm(0, 1)),
    list(alist(mu <- z[g] / sqrt(s), z[g] ~ dnorm(0, 1)), quote(dnorm(0, 1 / sqrt(s))), s ~ dgamma(2, 1)),
    list(alist(mu <- s * z[g], z[g] ~ dstudent(3, 0, 1)), quote(dstudent(3, 0, s)), s ~ dexp(1)),
    list(alist(mu <- s * z[g], z[g] ~ dnorm(0, 1)), quote(dnorm(0, s)), s ~ dcauchy(0, 1))
  )
  for (pair in pairs) {
    rest <- list(quote(y ~ dnorm(mu, 1)), pair[[3]])
    written <- seeded_fit(c(rest, pair[[1]]), d)
    centred <- seeded_fit(c(rest, quote(mu <- u[g]), bquote(u[g] ~ .(pair[[2]]))), d)
    expect_close(predict(written), predict(centred), 0.03)
    by_group <- sapply(list(written, centred), function(fit) score_waic(fit, d, groups = g)$estimate)
    expect_lt(abs(diff(by_group)), 0.5)
  }
  draws <- as.data.frame(seeded_fit(c(quote(y ~ dnorm(mu, 1)), pairs[[1]][[1]], pairs[[1]][[3]]), d))
  expect_close(colMeans(draws$z * draws$s[, c(2, 1, 2, 1, 2, 1, 2, 1)]), tapply(d$y, d$g, mean), 0.3)
})

test_that("the quadratic approximation is of the scores as they are written", {
  fit <- fit_class("mu a b sigma y", y ~ dnorm(u[g] * s, 2), u[g] ~ dnorm(0, 1), s ~ dexp(1))
  expect_mode(fit, sum(dnorm(y, p[g] * p[4], 2, TRUE)) - sum(p[1:3]^2) / 2 - p[4])
})

test_that("compose_noncentered() is Stan's product, and of standard scores is a block of effects", {
  rest <- alist(
    y ~ normal(u[g, h], 1), transpars > matrix[g, 2]:u <- compose_noncentered(s, L, Z),
    s ~ exponential(1), L ~ lkj_corr_cholesky(2)
  )
  standard <- do.call(class_model, c(rest, quote(matrix[2, g]:Z ~ normal(0, 1))))
  expect_densities(standard, dnorm(y, u[cbind(g, h)], log = TRUE), log_mvnorm(u, c(0, 0), tcrossprod(s * L)))
  expect_length(standard$likelihood$effects, 1)
  heavy <- do.call(class_model, c(rest, quote(matrix[2, g]:Z ~ student_t(3, 0, 1))))
  expect_densities(heavy, dnorm(y, u[cbind(g, h)], log = TRUE))
  for (model in list(standard, heavy)) {
    with(reported_at(model, some_point(model)), expect_close(u, t(diag(s) %*% L %*% Z)))
  }
})
