chain <- alist(y ~ dnorm(b * x, 1), x ~ dnorm(m, 2), hit ~ dbern(plogis(k * y)), c(b, m, k) ~ dnorm(0, 1))

test_that("a row's likelihood is the joint one of its outcomes", {
  expect_densities(
    do.call(class_model, chain),
    dnorm(y, b * x, log = TRUE) + dnorm(x, m, 2, TRUE) + dbinom(hit, 1, plogis(k * y), TRUE)
  )
  model <- class_model(wins ~ dbinom(trials, p), f ~ dordlogit(p * x, k), p ~ dbeta(1, 1), k ~ dnorm(0, 1))
  chances <- function(k, eta, f) plogis(c(k, Inf)[f] - eta) - plogis(c(-Inf, k)[f] - eta)
  expect_densities(
    model, dbinom(wins, 10, p, TRUE) + log(chances(k, p * x, f)), dnorm(k, log = TRUE) + log(2) / 2
  )
})

test_that("the scores of separate outcomes add up", {
  withr::local_seed(1)
  d <- class_data[1:20, ]
  both <- expect_announcement(fit_bayes(c(chain[1:2], alist(c(b, m) ~ dnorm(0, 1))), d), "outcomes", "`y` and `x`")
  # Each is a normal model with a known variance.
  log_marginal <- function(rows) {
    with(d[rows, ], log_mvnorm(y, 0 * y, diag(length(y)) + outer(x, x)) + log_mvnorm(x, 0 * x, 4 * diag(length(x)) + 1))
  }
  expect_evidence(both, -2 * log_marginal(1:20))
  left_out <- -2 * (log_marginal(1:20) - vapply(1:20, function(i) log_marginal(-i), 0))
  expect_close(score_loo(both)$pointwise, left_out, 0.005)
  expect_close(score_kfold(both, 20)$pointwise, left_out, 0.005)
  expect_close(score_deviance(both, class_data[1:20, ])$estimate, score_deviance(both, d[20:1, ])$estimate, 0.002)
})

test_that("each outcome is predicted from the columns that it needs", {
  withr::local_seed(1)
  fit <- quietly(fit_bayes(chain, class_data))
  draws <- as.data.frame(fit)
  expect_close(predict(fit, list(x = 2)), 2 * mean(draws$b))
  expect_close(predict(fit, list(y = 1), outcome = "hit"), mean(plogis(draws$k)))
  expect_setequal(unlist(simulate(fit, 5, outcome = "hit")), 0:1)
  expect_refusal(predict(fit, list(x = 1), outcome = "hit"), "unknown_name", "`y`")
  expect_refusal(predict(fit, outcome = "z"), "argument")
  expect_refusal(score_deviance(fit, class_data[c("x", "y")]), "unknown_name", "`hit`")
  expect_refusal(score_deviance(fit, transform(class_data, hit = 2)), "response", "`hit`")
})

test_that("a multivariate normal likelihood is the usual one, and predicts its margins", {
  withr::local_seed(1)
  lines <- alist(
    c(y, z, x) ~ multi_normal(c(a + b * male, 0, a), Rho, s), c(a, b) ~ normal(0, 1), Rho ~ lkj_corr(2), s ~ dexp(1)
  )
  model <- do.call(class_model, lines)
  expect_densities(model, log_mvnorm(cbind(y - a - b * male, z, x - a), double(3), Rho * outer(s, s)))
  fit <- quietly(fit_bayes(lines, class_data))
  new <- unlist(simulate(fit, 200, outcome = "x"))
  expect_close(c(mean(new) + 1, sd(new)), c(coef(fit)[["a"]] + 1, coef(fit)[["s[3]"]]), 0.08)
})

test_that("a model compares only with those of the same outcomes", {
  withr::local_seed(1)
  fit <- function(lines, data = class_data) quietly(fit_bayes(c(lines, chain[4]), data, draws = 400))
  all <- fit(chain[1:3])
  compare <- function(other) quietly(compare_fits(all, other, by = "waic"))
  alone <- quietly(fit_bayes(y ~ x, class_data, draws = 400))
  expect_refusal(compare(alone), "response", "different outcomes.*`y`, `hit`, and `x`")
  expect_refusal(quietly(compare_fits(alone, all, by = "waic")), "response", "different outcomes")
  expect_refusal(quietly(bf_compare(all, alone)), "response", "different outcomes")
  expect_refusal(compare(fit(chain[c(2, 1, 3)])), "response", "same one first")
  expect_refusal(compare(fit(chain[1:3], transform(class_data, x = -x))), "response", "`x` has different values")
  same <- compare(fit(chain[c(1, 3, 2)], class_data[60:1, ]))
  expect_lt(max(same$se_delta), 0.5)
  expect_output(print(same), "`y`, `hit` and `x` together")
})

test_that("lines that give no joint distribution are refused", {
  refused <- function(cause, pattern, ...) expect_refusal(fit_class("", ...), cause, pattern)
  refused("model", "circle", x ~ dnorm(a * y, 1))
  refused("model", "two distributions", y ~ dnorm(a, 1))
  refused("model", "circle|two distributions", log(y^2) ~ dnorm(a, 1))
  refused("length", "Stack", w ~ dnorm(a, 1), data = c(class_data, list(w = 1:3)))
  expect_refusal(fit_class("mu", mu <- a + b * z[g], z[g] ~ dnorm(a, 1)), "model", "column of the data")
})

test_that("a model with no likelihood gives draws from its prior", {
  withr::local_seed(1)
  x <- "a variable of the workspace"
  funnels <- list(
    alist(v ~ normal(0, 1), x ~ normal(0, exp(v))),
    alist(v ~ normal(0, 1), z ~ normal(0, 1), gq > real[1]:x <<- z * exp(v))
  )
  for (lines in funnels) {
    fit <- expect_announcement(fit_bayes(lines, list(N = 1)), "no_likelihood")
    expect_gt(with(as.data.frame(fit), ks.test(x / exp(v), pnorm)$p.value), 0.01)
    expect_refusal(predict(fit), "unsupported", "no likelihood")
    expect_refusal(score_waic(fit), "unsupported", "no likelihood")
  }
  lines <- alist(a[g] ~ normal(m, 1), m ~ normal(0, 3))
  expect_close(var(as.matrix(quietly(fit_bayes(lines, class_data["g"])))), 9 + diag(c(1, 1, 1, 0)), 0.05)
  expect_refusal(fit_class("y", yy ~ dnorm(mu, sigma)), "unknown_name", "`yy`")
})
