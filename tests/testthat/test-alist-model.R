# The tape's log likelihood and gradient, against a plain R function and its differences.
expect_tape <- function(lines, data, theta, reference) {
  model <- alist_model(lines, data, as.list(theta), NULL, globalenv())
  steps <- bind_steps(model$program, model$design)
  tape <- list(tape = steps, rows = nrow(data), result = model$program$result)
  at <- unlist(theta)
  total <- function(at) sum(eval(reference, c(data, relist(at, theta))))
  slopes <- vapply(seq_along(at), function(j) {
    step <- replace(0 * at, j, 1e-6)
    (total(at + step) - total(at - step)) / 2e-6
  }, 0)
  info <- deparse1(lines[[1]])
  expect_close(core_log_lik_gradient(tape, at, runtime("")), c(total(at), slopes), 1e-6, info)
  expect_close(point_log_lik(tape, at), eval(reference, c(data, theta)), 1e-10, info)
}

tape_data <- withr::with_seed(1, data.frame(
  x = runif(300, 0.2, 0.9), u = runif(300, 0.1, 0.9), k = rbinom(300, 6, 0.3), g = sample(3, 300, TRUE)
))

test_that("every operation has the right value and derivative", {
  inner <- quote((a * x + b / 4))
  unary <- setdiff(
    names(tape_functions),
    c(setdiff(binary_functions, c("+", "-")), "inv_logit", "logistic", "logit")
  )
  means <- c(
    lapply(unary, function(name) call(name, inner)),
    lapply(binary_functions, function(name) call(name, quote(a * x), quote(b * g / 2))),
    alist(abs(a * x - b), (a * x + b)^2, a^x * 2^b, (0 * x)^a + sqrt(b * (x > 0.5)))
  )
  for (mean in means) {
    expect_tape(
      list(bquote(u ~ dnorm(.(mean), 1))), tape_data, list(a = 0.7, b = 0.4),
      bquote(dnorm(u, .(mean), log = TRUE))
    )
  }
})

test_that("every distribution has the right density and derivatives", {
  pairs <- alist(
    u ~ dnorm(a * x, b), dnorm(u, a * x, b, TRUE),
    u ~ dlnorm(a * x, b), dlnorm(u, a * x, b, TRUE),
    u ~ dexp(a * x + b), dexp(u, a * x + b, TRUE),
    u ~ dcauchy(a * x, b), dcauchy(u, a * x, b, TRUE),
    u ~ dt(a + b * x), dt(u, a + b * x, log = TRUE),
    u ~ dstudent(3 * a, x * b, b), dt((u - x * b) / b, 3 * a, log = TRUE) - log(b),
    u ~ dgamma(a * x, b), dgamma(u, a * x, b, log = TRUE),
    u ~ dgamma(scale = b, shape = a), dgamma(u, a, scale = b, log = TRUE),
    u ~ dgamma2(a * x, b), dgamma(u, a * x / b, scale = b, log = TRUE),
    u ~ dbeta(a * x, b), dbeta(u, a * x, b, log = TRUE),
    u ~ dbeta2(a * x, b), dbeta(u, a * x * b, (1 - a * x) * b, log = TRUE),
    k ~ dbinom(6, a * b * x), dbinom(k, 6, a * b * x, TRUE),
    k > 1 ~ dbern(inv_logit(a - b * x)), dbinom(k > 1, 1, plogis(a - b * x), TRUE),
    k ~ dpois(a + b * x), dpois(k, a + b * x, TRUE),
    k ~ dnbinom(a, b * x), dnbinom(k, a, b * x, log = TRUE),
    k ~ dnbinom(size = a, mu = b * x), dnbinom(k, a, mu = b * x, log = TRUE),
    k ~ dgampois(a * x, scale = b), dnbinom(k, a * x / b, 1 / (1 + b), log = TRUE),
    k ~ dgampois(a * x, phi = b), dnbinom(k, b, mu = a * x, log = TRUE),
    u ~ dlogis(a * x, b), dlogis(u, a * x, b, TRUE),
    u ~ dlaplace(a * x, b), dexp(abs(u - a * x), 1 / b, TRUE) - log(2),
    u ~ dweibull(a * x, b), dweibull(u, a * x, b, TRUE),
    u ~ dchisq(a + b * x), dchisq(u, a + b * x, log = TRUE),
    u ~ inv_gamma(a * x, b), a * x * log(b) - lgamma(a * x) - (a * x + 1) * log(u) - b / u,
    k ~ dbetabinom(6, a * x, b),
    lchoose(6, k) + lbeta(k + a * x * b, 6 - k + (1 - a * x) * b) - lbeta(a * x * b, (1 - a * x) * b),
    k ~ beta_binomial(6, a * x, b), lchoose(6, k) + lbeta(k + a * x, 6 - k + b) - lbeta(a * x, b),
    k ~ dzipois(a * x, b), log(a * x * (k == 0) + (1 - a * x) * dpois(k, b)),
    k ~ dzibinom(a * x, 6, b), log(a * x * (k == 0) + (1 - a * x) * dbinom(k, 6, b)),
    k ~ binomial_logit(6, a - b * x), dbinom(k, 6, plogis(a - b * x), TRUE),
    k > 1 ~ bernoulli_logit(a - b * x), dbinom(k > 1, 1, plogis(a - b * x), TRUE),
    k ~ poisson_log(a - b * x), dpois(k, exp(a - b * x), TRUE),
    k ~ neg_binomial_2(a * x, b), dnbinom(k, b, mu = a * x, log = TRUE),
    k ~ neg_binomial_2_log(a * x, b), dnbinom(k, b, mu = exp(a * x), log = TRUE),
    u ~ student_t(3 * a, x * b, b), dt((u - x * b) / b, 3 * a, log = TRUE) - log(b),
    u ~ gamma(a * x, b), dgamma(u, a * x, b, log = TRUE),
    u ~ logistic(a * x, b), dlogis(u, a * x, b, TRUE),
    g ~ dordlogit(a * x, c(-b, b)), log(plogis(c(-b, b, Inf)[g] - a * x) - plogis(c(-Inf, -b, b)[g] - a * x)),
    g ~ categorical_logit(c(0, a * x, b)), (g == 2) * a * x + (g == 3) * b - log(1 + exp(a * x) + exp(b)),
    g ~ dcategorical(softmax(0, a * x, b)), (g == 2) * a * x + (g == 3) * b - log(1 + exp(a * x) + exp(b))
  )
  for (i in seq(1, length(pairs), 2)) {
    expect_tape(pairs[i], tape_data, list(a = 0.7, b = 0.4), pairs[[i + 1]])
  }
  expect_tape(alist(u ~ dunif(a, b)), tape_data, list(a = -1, b = 2), quote(dunif(u, a, b, TRUE)))
})

test_that("a density in a definition is R's, and 0 outside its support", {
  densities <- alist(
    dbinom(0, g, a * x), dbinom(k, 3, b), dbinom(k / 2 - 1, size = g, prob = b), dpois(k - 1, a + x),
    dnbinom(k, a, mu = b), dnbinom(2, a, b), dnorm(x, a, b), dnorm(a * x), dnorm(sd = b, a, x = x),
    dcauchy(x, a, b), dt(x - b, 3 * a), dexp(x = x - b, a), dexp(k - 1, a), dgamma(x - b, 3 * a, scale = b),
    dlnorm(k - 1, a, b), dlnorm(x - b, a, 1), dbeta(2 * a * x, 3, 9 * b), dunif(x, b, a), dunif(a, 0, x)
  )
  for (density in densities) {
    expect_tape(
      list(quote(u ~ dnorm(a - q, b)), call("<-", quote(q), density)), tape_data, list(a = 0.7, b = 0.4),
      bquote(dnorm(u, a - suppressWarnings(.(density)), b, TRUE))
    )
  }
  logs <- c(alist(dnorm(40 * x, a, b, TRUE), dexp(x, a, TRUE)), str2lang("dpois(k, a * b, log = T)"))
  for (density in logs) {
    expect_tape(
      list(bquote(u ~ dnorm(.(density), b))), tape_data, list(a = 0.7, b = 0.4),
      bquote(dnorm(u, .(density), b, TRUE))
    )
  }
  refused <- function(mean, pattern) {
    lines <- list(bquote(u ~ dnorm(.(mean), 1)))
    expect_refusal(fit_bayes(lines, tape_data, start = list(a = 1)), "model", pattern)
  }
  refused(quote(dpois(a, 2)), "must be data")
  refused(quote(dbinom(0, x, a)), "whole")
  refused(quote(dt(x, a, 1)), "`log` is `TRUE` or `FALSE`")
})

test_that("the chance of any success in `s` trials is fitted, with its parameter kept in range", {
  withr::local_seed(1)
  d <- data.frame(s = rep(1:5, 8))
  d$y <- rbinom(40, 1, 1 - 0.7^d$s)
  fit <- fit_bayes(alist(y ~ dbern(q), q <- 1 - dbinom(0, s, p), p ~ dnorm(0, 1)), d, draws = 20000)
  grid <- data.frame(p = seq(0.0005, 1, 0.001))
  density <- vapply(grid$p, function(p) sum(dbinom(d$y, 1, 1 - (1 - p)^d$s, TRUE)) - p^2 / 2, 0)
  expect_moments(fit, grid_moments(grid, density))
  expect_close(predict(fit, list(s = 2), "q"), mean(1 - (1 - as.matrix(fit))^2))
})

test_that("ifelse() is R's, whatever its test and the order of its arguments", {
  for (mean in alist(ifelse(k, a, b * x), ifelse(no = a, yes = b, test = k > 1))) {
    expect_tape(
      list(bquote(u ~ dnorm(.(mean), 1))), tape_data, list(a = 0.7, b = 0.4),
      bquote(dnorm(u, .(mean), log = TRUE))
    )
  }
})

test_that("links, indexes and matrices work, and probabilities keep their tails", {
  lefts <- alist(logit(p), probit(p), cloglog(p), log(p))
  for (k in 1:4) {
    inverse <- make.link(as.character(lefts[[k]][[1]]))$linkinv
    lines <- list(quote(k ~ dbinom(6, p)), call("<-", lefts[[k]], quote(a[g] - b * x)))
    expect_tape(
      lines, tape_data, list(a = c(-1, -2, -0.5), b = 0.3),
      bquote(dbinom(k, 6, .(inverse)(a[g] - b * x), TRUE))
    )
  }
  expect_tape(
    alist(k > 1 ~ dbern(p), logit(p) <- a * x), tape_data, list(a = 2000),
    quote(plogis(ifelse(k > 1, a, -a) * x, log.p = TRUE))
  )
  expect_tape(
    alist(u ~ dnorm(cbind(1, x) %*% b, s[g] + b[2])), tape_data, list(b = c(0.2, 0.5), s = 1:3 / 2),
    quote(dnorm(u, b[1] + b[2] * x, s[g] + b[2], TRUE))
  )
})

test_that("data may be a list, be found outside it, or have missing values", {
  expected <- coef(fit_bayes(vague_line, small))
  expect_close(
    coef(fit_bayes(rev(vague_line), c(as.list(small), extra = list(1:3))))[c("a", "b", "sigma")],
    expected
  )
  expect_close(coef(fit_bayes(vague_line, list2env(small))), expected)
  x <- small$x
  y <- small$y
  a <- "a parameter's name may be in use"
  expect_close(coef(expect_announcement(fit_bayes(vague_line), "borrowed", "`y` and `x`")), expected)
  expect_close(coef(fit_bayes(vague_line, rbind(small, NA))), expected)
})

test_that("a response of categories or of two columns is refused with the line to write", {
  expect_refusal(fit_class("y", f ~ dnorm(mu, sigma)), "response", "dbern")
  expect_refusal(fit_class("y sigma", cbind(wins, 10 - wins) ~ dbinom(10, plogis(mu))), "response", "trials")
  expect_identical(
    coef(fit_class("y sigma", factor(hit) ~ dbern(plogis(mu)))),
    coef(fit_class("y sigma", hit ~ dbern(plogis(mu))))
  )
})

test_that("the idioms of the course work", {
  withr::local_seed(1)
  globe <- fit_bayes(alist(W ~ dbinom(N, p), p ~ dunif(0, 1)), list(W = 6, N = 9), draws = 20000)
  expect_close(predict(globe, list(N = 100)), 100 * 7 / 11, 0.01)
  expect_close(
    score_deviance(globe, list(W = 6, N = 20))$estimate,
    -2 * (lchoose(20, 6) + lbeta(13, 18) - lbeta(7, 4)), 0.01
  )
  expect_close(predict(globe, list(other = 1:2)), rep(9 * 7 / 11, 2), 0.01)

  games <- data.frame(home = c("A", "B", "C"), away = c("B", "D", "D"), y = c(2, 4, 2))
  league <- fit_bayes(alist(y ~ dnorm(a[home] - a[away], 0.01), a ~ dnorm(0, 10)), games)
  expect_close(coef(league), c(3, 1, -1, -3), 1e-4)

  steps <- fit_bayes(
    alist(y ~ dlnorm(mu, 1), exp(mu) <- ifelse(x > 4, a, b), c(a, b) ~ dunif(0, 99)),
    small
  )
  expect_close(log(coef(steps)), rev(tapply(log(small$y), small$x > 4, mean)))
  counts <- fit_bayes(alist(y ~ dbinom(z + 20, p), logit(p) <- a * x, a ~ dnorm(0, 1)), small)
  expect_close(predict(counts, list(x = 0), "p"), 0.5)
})

test_that("counts with no overdispersion put the negative binomial's mode on its boundary", {
  lines <- alist(y ~ dgampois(l, scale = phi), log(l) <- a + b * x, c(a, b) ~ dnorm(0, 1), phi ~ dexp(1))
  for (seed in 1:4) {
    withr::local_seed(seed)
    d <- data.frame(x = rnorm(50))
    d$y <- rbinom(50, 8, plogis(0.3 * d$x))
    fit <- expect_caution(fit_bayes(lines, d), "boundary", "`phi`")
    expect_close(coef(fit), c(coef(fit_bayes(c(alist(y ~ dpois(l)), lines[2:3]), d)), 0), 1e-6)
  }
})
