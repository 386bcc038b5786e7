# Each kind of hierarchy against JAGS, with the same priors.
needs("rjags", "coda")

# `names` are ours, named by JAGS's.
expect_jags <- function(fit, code, data, names, inits = list()) {
  inits <- c(inits, .RNG.name = "base::Mersenne-Twister", .RNG.seed = 1)
  model <- silently(rjags::jags.model(textConnection(paste("model {", code, "}")), data, inits, quiet = TRUE))
  update(model, 500, progress.bar = "none")
  theirs <- rjags::coda.samples(model, unique(sub("[[].*", "", names(names))), 8000, progress.bar = "none")
  theirs <- theirs[[1]][, names(names)]
  sds <- apply(theirs, 2, sd)
  expect_means(fit, setNames(colMeans(theirs), names), sds / sqrt(coda::effectiveSize(theirs)))
  expect_lt(max(abs(log(apply(as.matrix(fit)[, names], 2, sd) / sds))), 0.25)
}

d <- grouped_rows()
rows <- c(d[c("g", "x", "item")], list(inner = match(d$inner, unique(d$inner))))
priors <- alist(c(Intercept, x) ~ dnorm(0, 1), sd ~ dexp(1))
globals <- "b[1] ~ dnorm(0, 1); b[2] ~ dnorm(0, 1); s[1] ~ dexp(1); s[2] ~ dexp(1);"
coefficients <- c("b[1]" = "(Intercept)", "b[2]" = "x")

test_that("correlated slopes agree, for a Gaussian and a Gamma response", {
  slopes <- paste(globals, "
    rho ~ dunif(-1, 1); scale ~ dexp(0.2)
    for (j in 1:8) {
      u[j] ~ dnorm(b[1], s[1]^-2)
      v[j] ~ dnorm(b[2] + rho * s[2] / s[1] * (u[j] - b[1]), 1 / (s[2]^2 * (1 - rho^2)))
    }
    for (i in 1:48) { eta[i] <- u[g[i]] + v[g[i]] * x[i] }
  ")
  names <- c(coefficients, "s[1]" = "sd_g[Intercept]", "s[2]" = "sd_g[x]", rho = "cor_g[Intercept,x]")
  expect_jags(
    seeded_fit(y ~ x + (x | g), d, priors = c(priors, sigma ~ dexp(0.2))),
    paste(slopes, "for (i in 1:48) { y[i] ~ dnorm(eta[i], scale^-2) }"), c(rows, d["y"]),
    c(names, scale = "sigma")
  )
  expect_jags(
    seeded_fit(exp(y) ~ x + (x | g), d, Gamma("log"), priors = c(priors, shape ~ dexp(0.2))),
    paste(slopes, "for (i in 1:48) { y[i] ~ dgamma(scale, scale / exp(eta[i])) }"),
    c(rows, list(y = exp(d$y))), c(names, scale = "shape")
  )
})

test_that("crossed and nested factors agree", {
  two <- function(second, line) {
    paste(
      globals, "for (j in 1:16) { u[j] ~ dnorm(0, 1); v[j] ~ dnorm(0, 1) }",
      "for (i in 1:48) { eta[i] <- b[1] + b[2] * x[i] + s[1] * u[g[i]] + s[2] * v[", second, "[i]];",
      line, "}"
    )
  }
  names <- c(coefficients, "s[1]" = "sd_g[Intercept]")
  expect_jags(
    seeded_fit(b ~ x + (1 | g) + (1 | item), d, binomial, priors = priors),
    two("item", "y[i] ~ dbern(ilogit(eta[i]))"), c(rows, list(y = d$b)),
    c(names, "s[2]" = "sd_item[Intercept]")
  )
  expect_jags(
    seeded_fit(k ~ x + (1 | g / inner), d, poisson, priors = priors),
    two("inner", "y[i] ~ dpois(exp(eta[i]))"), c(rows, list(y = d$k)),
    c(names, "s[2]" = "sd_inner:g[Intercept]")
  )
})

test_that("ordered, beta-binomial and zero-inflated hierarchies agree", {
  lines <- alist(eta <- u[g] + b * x, u[g] ~ normal(0, s), b ~ normal(0, 1), s ~ exponential(1))
  shared <- "b ~ dnorm(0, 1); s ~ dexp(1); for (j in 1:8) { z[j] ~ dnorm(0, 1); u[j] <- s * z[j] }
             for (i in 1:48) { eta[i] <- u[g[i]] + b * x[i] }"
  check <- function(y, ours, theirs, names, ...) {
    data <- c(rows[c("g", "x")], list(y = y))
    names <- c("b", "s", "u[3]", names)
    fit <- seeded_fit(c(ours, lines), data)
    expect_jags(fit, paste(shared, theirs), c(data, list(ones = rep(1, 48))), setNames(nm = names), ...)
  }
  check(
    findInterval(d$y, c(-0.5, 1)) + 1, alist(y ~ dordlogit(eta, cuts), cuts ~ normal(0, 1.5)),
    "for (k in 1:2) { raw[k] ~ dnorm(0, 1.5^-2) }
     cuts <- sort(raw)
     for (i in 1:48) {
       p[i, 1] <- ilogit(cuts[1] - eta[i]); p[i, 3] <- ilogit(eta[i] - cuts[2])
       p[i, 2] <- 1 - p[i, 1] - p[i, 3]; y[i] ~ dcat(p[i, ])
     }", c("cuts[1]", "cuts[2]"), list(raw = c(-1, 1))
  )
  check(
    pmin(d$k, 6), alist(y ~ dbetabinom(6, inv_logit(eta), theta), theta ~ gamma(8, 1)),
    "theta ~ dgamma(8, 1)
     for (i in 1:48) {
       a[i] <- ilogit(eta[i]) * theta; c[i] <- theta - a[i]
       ones[i] ~ dbern(exp(loggam(y[i] + a[i]) - loggam(a[i]) + loggam(6 - y[i] + c[i]) - loggam(c[i]) +
         loggam(theta) - loggam(6 + theta)))
     }", "theta"
  )
  check(
    d$k * (d$item > 1), alist(y ~ dzipois(p, exp(eta)), p ~ beta(2, 2)),
    "p ~ dbeta(2, 2); for (i in 1:48) { on[i] ~ dbern(1 - p); y[i] ~ dpois(on[i] * exp(eta[i])) }", "p",
    list(on = rep(1, 48))
  )
})
