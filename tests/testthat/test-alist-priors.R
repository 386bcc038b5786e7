test_that("a prior's constants may be in the data or in definitions", {
  fits <- list(
    fit_class("a", a ~ dnorm(m0, s0), data = c(class_data, m0 = 3, s0 = 0.1)),
    fit_class("a", a ~ dnorm(m0, s0 / 2), data = transform(class_data, m0 = 3, s0 = 0.2)),
    fit_class("a", a ~ dnorm(sum(trials) / 200, 0.1)),
    fit_class("a", a ~ dnorm(m0, s0), m0 <- 3, s0 <- m0 / 30),
    fit_class("a", a ~ dnorm(sd, mean), sd <- 3, mean <- 0.1)
  )
  for (fit in fits) {
    expect_mode(fit, sum(dnorm(y, p[3] + p[1] * x, p[2], TRUE)) - 50 * (p[3] - 3)^2 - p[1]^2 / 2 - p[2])
  }
  constants <- list(m0 = 4:6, s0 = 0.1)
  each <- fit_class("mu a b", mu <- a[g], a[g] ~ dnorm(m0, s0), data = c(class_data, constants))
  expect_mode(each, sum(dnorm(y, p[-1][g], p[1], TRUE), dnorm(p[-1], 4:6, 0.1, TRUE)) - p[1])
  expect_refusal(fit_class("a", a ~ dnorm(x, 1)), "model", "finite number")
})
