test_that("eight schools has its exact posterior, however it is written", {
  withr::local_seed(1)
  hyperpriors <- alist(mu ~ normal(0, 5), tau ~ half_cauchy(0, 5))
  forms <- list(
    alist(y ~ normal(theta[school], s), theta[school] ~ normal(mu, tau)),
    alist(y ~ normal(theta, s), vector[J]:theta ~ normal(mu, tau)),
    alist(y ~ normal(mu + z[school] * tau, s), z[school] ~ normal(0, 1)),
    alist(y ~ normal(theta, s), transpars > vector[J]:theta <<- mu + tau * z, vector[J]:z ~ std_normal())
  )
  for (lines in forms) {
    fit <- expect_silent(fit_bayes(c(lines, hyperpriors), schools, draws = 20000))
    expect_identical(fit$divergences, 0)
    means <- summary(fit, pars = c("mu", "tau"))
    expect_lt(max(abs(means$mean - c(4.3968, 3.5977)) / (means$sd / sqrt(means$ess))), 4)
    dic <- score_dic(fit)
    expect_lt(abs(dic$estimate - 61.859), 4 * dic$mcse)
    expect_evidence(fit, 62.6227)
  }
})

test_that("normal and Student t vectors are blocks of effects, and a GLM keeps the linear path", {
  model <- class_model(
    wins ~ dbinom(10, p), logit(p) <- a[f] + b[h] * x + k * z, a[f] ~ dnorm(m, s),
    b[h] ~ dstudent(nu, 0, 2 * s),
    c(m, k) ~ dnorm(0, 1), c(s, nu) ~ dexp(1)
  )
  expect_densities(
    model, dbinom(wins, 10, plogis(a[f] + b[h] * x + k * z), TRUE),
    c(dnorm(a, m, s, TRUE), dt(b / (2 * s), nu, log = TRUE) - log(2 * s))
  )
  expect_identical(names(model$priors$parameters)[1:5], c("m", "k", "s", "nu", "a[1]"))
  expect_identical(
    lapply(model$likelihood$effects, `[[`, "codes"), list(as.integer(class_data$f), class_data$h)
  )
})

test_that("a prior's data may have a value for each row or for each level, and groups may nest", {
  d <- transform(class_data, room = letters[7 - (g + 3 * male)])
  d <- c(d, list(size = c(2, 3, 5, 7, 11, 13)[factor(d$room)], wealth = c(0.5, 2)))
  model <- class_model(
    y ~ dnorm(a[room], 1), a[room] ~ dnorm(m, s), m <- u[male + 1] + b * size,
    vector[2]:u ~ dnorm(b * wealth, s),
    b ~ dnorm(0, 1), s ~ dexp(1), data = d
  )
  expect_densities(
    model, dnorm(y, a[factor(room)], log = TRUE),
    c(dnorm(a, u[rep(2:1, each = 3)] + b * c(2, 3, 5, 7, 11, 13), s, TRUE), dnorm(u, b * wealth, s, TRUE)), d
  )
  expect_identical(vapply(model$priors$effects, `[[`, 0L, "rows"), c(2L, 6L))
})

test_that("multivariate effects have one density in each of their forms", {
  rest <- alist(c(a0, b0) ~ normal(0, 1), s ~ exponential(1), Rho ~ lkj_corr(2))
  priors <- alist(
    c(a, b)[f] ~ multi_normal(c(a0, b0), Rho, s), c(a[f], b[f]) ~ dmvnorm2(c(a0, b0), s, Rho),
    c(a, b)[f] ~ multi_normal(c(a0, b0), quad_form_diag(Rho, s))
  )
  for (prior in priors) {
    model <- do.call(class_model, c(quote(y ~ normal(a[f] + b[f] * x, 1)), prior, rest))
    expect_densities(
      model, dnorm(y, a[f] + b[f] * x, log = TRUE), log_mvnorm(cbind(a, b), c(a0, b0), Rho * outer(s, s))
    )
    expect_close(model$likelihood$effects[[1]]$columns, cbind(1, class_data$x))
  }
  model <- class_model(
    y ~ normal(A[h, g], 1), vector[3]:A[h] ~ multi_normal_cholesky(m, diag_pre_multiply(s, L)),
    m ~ normal(0, 1), s ~ normal(0, 1), L ~ lkj_corr_cholesky(2)
  )
  expect_densities(model, dnorm(y, A[cbind(h, g)], log = TRUE), log_mvnorm(A, m, tcrossprod(s * L)))
  expect_identical(model$priors$parameters[["s[3]"]]$lower, 0)
})

test_that("columns that index different variables of one block share its levels", {
  d <- data.frame(y = 1:4, from = c("c", "b", "c", "b"), to = c("a", "c", "b", "a"))
  model <- class_model(
    y ~ normal(u[from, 1] + u[to, 2], 1), vector[2]:u[3] ~ multi_normal(0, R, s), R ~ lkj_corr(2),
    s ~ dexp(1), data = d
  )
  expect_match(model$notes, "`u` are \\[1\\] b, \\[2\\] c and \\[3\\] a", all = FALSE)
  expect_densities(
    model, dnorm(y, u[c(2, 1, 2, 1), 1] + u[c(3, 2, 1, 3), 2], log = TRUE),
    log_mvnorm(u, c(0, 0), R * outer(s, s)), d
  )
})

test_that("a block's variables may be picked by columns other than its index", {
  model <- class_model(y ~ normal(a[g] + b[4 - g], 1), c(a, b)[g] ~ multi_normal(0, diag(2)))
  expect_densities(model, dnorm(y, a[g] + b[4 - g], log = TRUE), dnorm(c(a, b), log = TRUE))
})

test_that("other priors with parameters are factors, each renormalised where it is cut", {
  hyperpriors <- alist(m ~ dexp(1), s ~ dexp(1))
  cases <- alist(
    dgamma2(m, s), dgamma(v, m / s, scale = s, log = TRUE),
    dnorm(m, s), dnorm(v, m, s, TRUE) - pnorm(m / s, log.p = TRUE),
    dcauchy(m, s), dcauchy(v, m, s, TRUE) - pcauchy(0, m, s, FALSE, TRUE),
    dstudent(m, 0, s), dt(v / s, m, log = TRUE) + log(2 / s)
  )
  for (k in seq(1, length(cases), 2)) {
    model <- do.call(class_model, c(quote(y ~ dnorm(0, v[g])), bquote(v[g] ~ .(cases[[k]])), hyperpriors))
    eval(bquote(expect_densities(model, dnorm(y, 0, v[g], TRUE), .(cases[[k + 1]]))))
  }
  cases <- alist(
    dlnorm(m, s), dlnorm(v, m, s, TRUE) - log(plnorm(0.9, m, s) - plnorm(0.1, m, s)),
    dexp(m * s), dexp(v, m * s, TRUE) - log(pexp(0.9, m * s) - pexp(0.1, m * s))
  )
  for (k in seq(1, length(cases), 2)) {
    lines <- c(quote(y ~ dnorm(v, 1)), bquote(v ~ .(cases[[k]])), hyperpriors)
    model <- do.call(class_model, c(lines, list(constraints = list(v = "lower=0.1,upper=0.9"))))
    eval(bquote(expect_densities(model, dnorm(y, v, log = TRUE), .(cases[[k + 1]]))))
  }
})

test_that("a gamma mixture of Poisson rates has the negative binomial's posterior and evidence", {
  withr::local_seed(1)
  d <- list(k = rate_counts, g = 1:4)
  fit <- fit_bayes(alist(k ~ dpois(r[g]), r[g] ~ dgamma(3, b), b ~ dexp(1)), d, draws = 8000)
  density <- function(b) prod(dnbinom(rate_counts, 3, b / (1 + b))) * dexp(b)
  evidence <- integral_evidence(density, 0, 50)
  expect_evidence(fit, evidence)
  mean <- exp((evidence - integral_evidence(function(b) b * density(b), 0, 50)) / 2)
  expect_close(coef(fit)[["b"]], mean, 0.03)
  prior <- as.data.frame(
    fit_bayes(alist(k ~ dpois(r[g]), r[g] ~ dgamma(3, b), b ~ dexp(1)), d, posterior = "prior")
  )
  expect_gt(ks.test(prior$r * prior$b, pgamma, 3)$p.value, 0.01)
})

test_that("a hierarchical prior is renormalised where the likelihood is undefined", {
  withr::local_seed(1)
  lines <- alist(k ~ dpois(r), identity(r) <- a + 1, a ~ dnorm(m, 1), m ~ dnorm(0, 1))
  density <- function(a) dpois(6, a + 1) * dnorm(a, 0, sqrt(2)) / pnorm(1 / sqrt(2))
  expect_evidence(fit_bayes(lines, list(k = 6)), integral_evidence(density, -1, 20))
})

test_that("a hierarchy that is not a distribution is refused", {
  refused <- function(cause, pattern, ...) {
    expect_refusal(fit_class("mu a", mu <- a[g] + b * x, ..., workspace = list(a_bar = 1)), cause, pattern)
  }
  refused("model", "circle", a[g] ~ dnorm(m, 1), m ~ dnorm(a[1], 1))
  refused("model", "out of range", a[g] ~ dnorm(0, sigma + b))
  refused("model", "out of range", a[g] ~ dnorm(log(b), 1))
  refused("model", "uniform prior must be numbers", a[g] ~ dunif(0, sigma))
  refused("model", "`z` varies within the levels of `g`", a[g] ~ dnorm(b * z, 1))
  refused("outside", "`a_bar` has no prior", a[g] ~ dnorm(a_bar, sigma))
  refused("unknown_name", "`tau`", a[g] ~ dnorm(b, tau))
  refused("model", "index is `h`", a[h] ~ dnorm(b, 1))
  refused("length", "vector\\[60\\]", a[g] ~ dnorm(m, 1), m ~ dnorm(b * x, 1))
  pair <- quote(c(a, b)[g] ~ multi_normal(0, diag(2)))
  expect_refusal(
    do.call(class_model, c(quote(y ~ dnorm(a[g] + b * x, 1)), pair)), "model", "gives `b` an index"
  )
  expect_refusal(do.call(class_model, c(quote(y ~ dnorm(a[g], 1)), pair)), "model", "does not use `b`")
  refused("quadratic", "no mode", a[g] ~ dnorm(0, sigma))
  expect_refusal(
    class_model(y ~ dnorm(0, v), v ~ dstudent(3, m, 1), m ~ dnorm(0, 1)), "model", "can't be cut"
  )
})

test_that("group effects do not count towards the limit on parameters, and have their own", {
  lines <- alist(y ~ dnorm(a[g], 1), a[g] ~ dnorm(0, s), s ~ dexp(1))
  d <- list(y = double(1e5), g = as.double(1:1e5))
  model <- do.call(class_model, c(lines, list(data = d)))
  expect_identical(model$likelihood$effects[[1]]$codes, 1:1e5)
  expect_refusal(
    class_model(y ~ dnorm(a[g] + b[g], 1), c(a[g], b[g]) ~ dnorm(0, s), s ~ dexp(1), data = d), "too_large",
    "100,000"
  )
  expect_refusal(
    class_model(y ~ dnorm(a[g], 1), a[g] ~ dnorm(0, 1), data = lapply(d, head, 2001)), "too_large"
  )
})

test_that("a level that no row has stands for a new group", {
  withr::local_seed(1)
  d <- transform(class_data, f = factor(f, c(levels(f), "new")))
  lines <- alist(y ~ dnorm(a[f], 2), a[f] ~ dnorm(m, s), m ~ dnorm(0, 5), s ~ dexp(1))
  fit <- expect_announcement(fit_bayes(lines, d), "unused", "`a\\[4\\]`")
  new <- predict(fit, list(f = "new"), summary = FALSE)
  expect_gt(with(as.data.frame(fit), ks.test((new - m) / s, pnorm)$p.value), 0.01)
  expect_refusal(predict(fit, list(f = "other")), "new_level")
})

test_that("a vector with an element for each row serves the fitted rows only", {
  withr::local_seed(1)
  lines <- alist(y ~ dnorm(truth, 1), vector[60]:truth ~ dnorm(mu, 0.5), mu <- b * x[i], b ~ dnorm(0, 5))
  fit <- expect_announcement(fit_bayes(lines, class_data, subset = 11:60), "unused", "truth")
  expect_close(predict(fit), coef(fit)[11:60])
  expect_close(predict(fit, list(x = rep(2, 70)), "mu"), rep(2 * coef(fit)[["b"]], 70))
  expect_refusal(predict(fit, class_data), "new_level", "`truth`.*`type`")
  expect_refusal(score_deviance(fit, class_data), "new_level", "`truth`")
})
