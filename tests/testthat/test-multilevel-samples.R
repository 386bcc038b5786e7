test_that("varying intercepts have the posterior, evidence and LOO of quadrature", {
  d <- grouped_rows()
  # Groups of all successes, of one row, and with no variance between them.
  d$b[d$g == 1] <- 1
  cases <- list(
    list(y = d$b, g = d$g, family = binomial, density = function(y, eta) dbinom(y, 1, plogis(eta))),
    list(y = d$k[1:12], g = 1:12, family = poisson, density = function(y, eta) dpois(y, exp(eta))),
    list(y = d$item %% 3, g = d$g, family = poisson, density = function(y, eta) dpois(y, exp(eta)))
  )
  for (case in cases) {
    truth <- intercepts_truth(case$y, case$g, case$density)
    rows <- data.frame(case[c("y", "g")])
    fit <- seeded_fit(y ~ (1 | g), rows, case$family, priors = intercept_priors)
    expect_means(fit, setNames(truth$means, c("(Intercept)", "sd_g[Intercept]")))
    expect_score(score_evidence(fit), truth$evidence)
    withr::local_seed(1)
    expect_score(score_loo(fit, groups = g), sum(truth$by_group))
    firsts <- match(paste(rows$y, rows$g), paste(rows$y, rows$g))
    expect_score(score_loo(fit), sum(sapply(unique(firsts), truth$by_row)[match(firsts, unique(firsts))]))
  }
})

test_that("Gaussian models with weights and offsets have the posterior of dense algebra", {
  d <- transform(grouped_rows(6, 4), w = rep(c(1, 4, 0.5), 8))
  priors <- alist(Intercept ~ dnorm(0, 2), c(sigma, sd) ~ dexp(1))
  axis <- exp(seq(-5, 2.5, 0.25))
  same <- function(g) outer(g, g, "==")
  truth <- function(...) {
    parts <- list(diag(1 / d$w), ...)
    grid <- as.matrix(expand.grid(c(list(exp(seq(-1.5, 1.5, 0.15))), rep(list(axis), ...length()))))
    joint <- apply(grid, 1, function(sds) {
      log_mvn(d$y - d$x, 4 + Reduce(`+`, Map(`*`, sds^2, parts))) + sum(log(sds) - sds)
    }) + log(0.15 * 0.25^...length())
    list(means = colSums(grid * exp(joint - log_sum(joint))), evidence = -2 * log_sum(joint))
  }
  check <- function(formula, truth, names, collapsed) {
    fit <- seeded_fit(formula, d, weights = w, priors = priors)
    expect_identical(fit$collapsed, collapsed)
    expect_means(fit, setNames(truth$means, c("sigma", names)), 0.005)
    expect_lt(abs(score_evidence(fit)$estimate - truth$evidence), 0.15)
  }
  check(y ~ offset(x) + (1 | g), truth(same(d$g)), "sd_g[Intercept]", TRUE)
  check(
    y ~ offset(x) + (x || g), truth(same(d$g), same(d$g) * outer(d$x, d$x)),
    c("sd_g[Intercept]", "sd_g[x]"), TRUE
  )
  check(
    y ~ offset(x) + (1 | g) + (1 | inner), truth(same(d$g), same(d$inner)),
    c("sd_g[Intercept]", "sd_inner[Intercept]"), TRUE
  )
  check(
    y ~ offset(x) + (0 + x | g) + (1 | inner), truth(same(d$g) * outer(d$x, d$x), same(d$inner)),
    c("sd_g[x]", "sd_inner[Intercept]"), FALSE
  )
  check(
    y ~ offset(x) + (1 | g) + (1 | item), truth(same(d$g), same(d$item)),
    c("sd_g[Intercept]", "sd_item[Intercept]"), FALSE
  )
})

test_that("integrated effects are drawn from their exact conditional distribution", {
  d <- grouped_rows()
  draws <- as.data.frame(seeded_fit(y ~ x + (x | g), d))
  z <- cbind(1, d$x)[d$g == 3, ]
  deviates <- vapply(seq_len(1000), function(s) {
    sds <- draws$sd_g[s, ]
    prior <- outer(sds, sds) * (diag(2) + draws$`cor_g[Intercept,x]`[s] * (1 - diag(2)))
    precision <- solve(prior) + crossprod(z) / draws$sigma[s]^2
    residuals <- d$y[d$g == 3] - z %*% c(draws$`(Intercept)`[s], draws$x[s])
    chol(precision) %*% (draws$r_g[s, "3", ] - solve(precision, crossprod(z, residuals) / draws$sigma[s]^2))
  }, double(2))
  expect_gt(ks.test(deviates, "pnorm")$p.value, 0.001)
  expect_lt(abs(cor(deviates[1, ], deviates[2, ])), 0.12)
})

test_that("Gaussian groups of one row share out the variance, and say so", {
  d <- grouped_rows(40, 1)
  priors <- alist(c(sigma, sd) ~ dexp(1))
  fit <- expect_announcement(seeded_fit(y ~ (1 | g), d, priors = priors), "lone_rows", "`g` is one row")
  draws <- as.matrix(fit, pars = c("sigma", "sd_g"))
  expect_lt(abs(mean(draws[, 1] > draws[, 2]) - 0.5), 0.05)
  expect_close(median(sqrt(rowSums(draws^2))), sd(d$y), 0.03)
})

test_that("awkward scales and strong data mix at the first try", {
  d <- transform(grouped_rows(10, 10), year = 2000 + round(3 * x))
  withr::local_seed(2)
  d$many <- rpois(100, exp(7 + 0.1 * d$x + 0.5 * rnorm(10)[d$g]))
  d$sharp <- 5 * rnorm(10)[d$g] + 3 * rnorm(10)[d$item] + 0.3 * rnorm(100)
  for (fit in list(
    seeded_fit(many ~ year + I(year^2) + (year | g), d, poisson),
    seeded_fit(I(sharp * 1e-9) ~ I(x * 1e8) + (I(x * 1e8) || g) + (1 | item), d)
  )) {
    expect_true(fit$converged)
    expect_gt(min(fit$ess), 800)
  }
})

test_that("draws do not depend on the number of threads, and may be few", {
  fit <- function(formula, threads, ...) {
    withr::local_options(occam.threads = threads)
    as.matrix(seeded_fit(formula, grouped_rows(), draws = 100, ...))
  }
  expect_identical(fit(y ~ (x | g), 1), fit(y ~ (x | g), 3))
  crossed <- fit(k ~ (1 | g) + (1 | item), 1, family = poisson)
  expect_identical(crossed, fit(k ~ (1 | g) + (1 | item), 3, family = poisson))
  expect_identical(dim(crossed), c(100L, 17L))
})

test_that("the arguments of Stan's samplers are refused with what to do", {
  expect_refusal(fit_bayes(dist ~ speed, cars, chains = 4, log_lik = TRUE), "argument", "Leave them out")
  expect_refusal(fit_bayes(dist ~ speed, cars, colour = 1), "argument", "`colour`")
})

test_that("heavy-tailed effects that the data bound on one side have the posterior of quadrature", {
  d <- data.frame(g = 1:6, y = c(5, 5, 3, 1, 4, 2))
  fit <- seeded_fit(alist(y ~ dbinom(5, inv_logit(a[g])), a[g] ~ dcauchy(m, 1), m ~ dnorm(0, 1)), d)
  m <- seq(-5, 5, 0.05)
  chances <- plogis(outer(m, qcauchy(ppoints(4000)), "+"))
  groups <- sapply(d$y, function(y) rowMeans(dbinom(y, 5, chances)))
  joint <- apply(groups, 1, prod) * dnorm(m) * 0.05
  expect_true(fit$converged)
  expect_means(fit, c(m = sum(m * joint) / sum(joint)))
  expect_score(score_evidence(fit), -2 * log(sum(joint)))
  expect_lt(abs(score_loo(fit)$estimate - 2 * sum(log(colSums(joint / groups) / sum(joint)))), 0.15)
})
