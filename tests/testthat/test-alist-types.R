test_that("cutpoints are in order, and their prior is that of sorted values", {
  withr::local_seed(1)
  counts <- c(3, 6, 2)
  d <- list(k = rep(1:3, counts))
  fit <- fit_bayes(alist(k ~ dordlogit(0, cut), cut ~ dnorm(0, 1.5)), d, draws = 8000)
  grid <- subset(expand.grid(a = seq(-6, 6, 0.02), b = seq(-5.99, 6, 0.02)), a < b)
  chances <- with(grid, cbind(plogis(a), plogis(b) - plogis(a), plogis(-b)))
  density <- drop(log(chances) %*% counts) + rowSums(dnorm(as.matrix(grid), 0, 1.5, TRUE)) + log(2)
  expect_moments(fit, grid_moments(grid, density))
  evidence <- -2 * log(sum(exp(density)) * 0.02^2)
  expect_evidence(fit, evidence)
  expect_close(coef(fit), unlist(grid[which.max(density), ]), 0.02)

  named <- fit_bayes(alist(k ~ dordlogit(0, c(a, b)), c(a, b) ~ dnorm(0, 1.5)), d)
  expect_close(list(coef(named), vcov(named)), list(coef(fit), vcov(fit)), 1e-4)
  expect_evidence(named, evidence)

  listed <- fit_bayes(alist(k ~ dordlogit(0, v), v[1] ~ dnorm(0, 1.5), v[2] ~ dnorm(0, 1.5)), d, draws = 100)
  expect_close(coef(listed), coef(fit), 1e-4)
  expect_refusal(fit_bayes(alist(k ~ dordlogit(0, v), v ~ dnorm(c(0, 1), 1)), d), "model", "share one prior")

  prior <- as.matrix(fit_bayes(alist(k ~ dordlogit(0, cut), cut ~ dnorm(0, 1.5)), d, posterior = "prior"))
  expect_close(colMeans(prior), c(-1.5, 1.5) / sqrt(pi), 0.07)
})

test_that("an ordered logit with flat priors is MASS::polr()'s", {
  skip_if_not_installed("MASS")
  withr::local_seed(1)
  d <- transform(class_data, rank = cut(y + 2 * z, 4))
  theirs <- MASS::polr(rank ~ x, d, Hess = TRUE)
  ours <- quietly(fit_bayes(alist(rank ~ dordlogit(b * x, k)), d, start = list(b = 0, k = 1:3)))
  expect_close(coef(ours), c(coef(theirs), theirs$zeta), 1e-4)
  expect_close(vcov(ours), vcov(theirs), 1e-3)
  expect_close(logLik(ours), logLik(theirs), 1e-6)
  expect_close(score_waic(ours)$estimate, AIC(theirs), 0.01)
  expect_close(predict(ours), fitted(theirs) %*% 1:4, 0.02)
  expect_setequal(unlist(simulate(ours, 20)), 1:4)
})

test_that("a response that is not of ordered categories is refused", {
  refused <- function(response, pattern, cutpoints = quote(k)) {
    lines <- list(
      call("~", substitute(response), quote(dordlogit(0, k))), call("~", cutpoints, quote(dnorm(0, 1)))
    )
    expect_refusal(fit_bayes(lines, class_data), "response", pattern)
  }
  refused(hit, "numbered from 1")
  refused(y, "numbered from 1")
  refused(as.character(f), "no order")
  refused(g, "outside", quote(ordered[1]:k))
})

test_that("an ordered vector may have bounds", {
  model <- class_model(y ~ normal(m[g], 1), positive_ordered[3]:m ~ normal(1, 2))
  expect_densities(
    model, dnorm(y, m[g], log = TRUE), dnorm(m, 1, 2, TRUE) - pnorm(0.5, log.p = TRUE) + log(6) / 3
  )
  model <- class_model(y ~ normal(m[g], 1), ordered[3]:m ~ uniform(0, 4))
  expect_densities(model, dnorm(y, m[g], log = TRUE), log(6 / 4^3))
  expect_identical(log_conditionals(model, t(c(2, 1, 1.5))), -Inf)
})

test_that("a Dirichlet prior is conjugate to categories", {
  withr::local_seed(1)
  alpha <- c(2, 1, 4)
  counts <- c(5, 2, 3)
  fit <- fit_bayes(alist(k ~ categorical(p), p ~ dirichlet(alpha)), list(k = rep(1:3, counts), alpha = alpha))
  shapes <- alpha + counts
  expect_moments(fit, c(shapes / 17, shapes * (shapes + 1) / (17 * 18)))
  log_beta <- function(x) sum(lgamma(x)) - lgamma(sum(x))
  expect_evidence(fit, -2 * (log_beta(shapes) - log_beta(alpha)))
  expect_refusal(
    class_model(g ~ categorical(p), simplex[3]:p ~ dirichlet(1:2)), "model", "3 positive numbers"
  )
})

test_that("every correlation of an LKJ matrix has its beta distribution", {
  withr::local_seed(1)
  lines <- alist(
    corr_matrix[4]:R ~ lkj_corr(2), cholesky_factor_corr[4]:L ~ lkj_corr_cholesky(2),
    gq > cors <<- Chol_to_Corr(L)
  )
  draws <- as.data.frame(quietly(fit_bayes(lines, draws = 20000)))
  for (cells in list(draws$R, draws$cors)) {
    expect_close(apply(cells^2, 2:3, mean), 1 / 7 + diag(4) * 6 / 7, 0.02)
  }
  expect_close(draws$cors[1, , ], tcrossprod(draws$L[1, , ]))
  expect_refusal(fit_bayes(alist(R ~ lkj_corr(2))), "model", "corr_matrix\\[3\\]:R")
})

test_that("a multivariate normal prior without an index keeps the model's mode", {
  covariance <- matrix(c(1, 0.6, 0.6, 2), 2)
  d <- c(class_data, list(S = covariance))
  fits <- list(
    fit_class("a b", c(a, b) ~ dmvnorm(c(3, 0), S), data = d),
    fit_class("mu a b", mu <- v[1] + v[2] * x, vector[2]:v ~ multi_normal(c(3, 0), S), data = d)
  )
  for (fit in fits) {
    expect_mode(
      fit, sum(dnorm(y, p[2] + p[3] * x, p[1], TRUE)) + log_mvnorm(p[2:3], c(3, 0), covariance) - p[1]
    )
  }
})
