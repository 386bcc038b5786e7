test_that("what the workspace holds does not stand in for a parameter whose prior was forgotten", {
  forgot <- function(code, name) expect_refusal(code, "outside", paste0("`", name, "` has no prior"))
  for (b in list(class_data$z, 2, 1:2, TRUE, list(1))) forgot(fit_class("b", workspace = list(b = b)), "b")
  forgot(fit_class("a", workspace = list(a = 1)), "a")
  forgot(fit_class("sigma", workspace = list(sigma = 1)), "sigma")
  forgot(fit_class("b", workspace = c(class_data, b = 2), data = NULL), "b")
  forgot(fit_class("mu a", mu <- a[g] + b * x, workspace = list(a = 1:3)), "a")
  forgot(fit_class("mu b", mu <- a + cbind(x, z) %*% w, workspace = list(w = 1:2)), "w")
  forgot(fit_class("mu b", mu <- a + w[1] * x, workspace = list(w = 1:2)), "w")
  forgot(fit_class("mu b", mu <- a * exp(-x / tau), workspace = list(tau = 2)), "tau")
  forgot(fit_class("mu", mu <- a + b * pmax(x - knot, 0), workspace = list(knot = 0)), "knot")
  forgot(fit_class("mu", mu <- a + b * time^power, workspace = list(power = 2)), "power")
  forgot(fit_class("mu", mu <- a * time^b / k, workspace = list(k = 2)), "k")
  forgot(fit_class("mu b", mu <- a + pi * x), "pi")
  forgot(fit_class("mu b", mu <- a + precip * x), "precip")
  for (name in c("T", "c", "beta", "t", "gamma")) {
    line <- bquote(mu <- a + .(as.name(name)) * x)
    expect_refusal(do.call(fit_class, list("mu b", line)), "unknown_name", paste0("`", name, "` is not data"))
  }
})

test_that("a constant is a line of the model or a part of the data", {
  expect_refusal(fit_class("b", workspace = list(b = 2)), "outside", "add the line `b <- 2`")
  fits <- list(
    fit_class("b", b <- 2), fit_class("b", data = c(class_data, b = 2)),
    fit_class("b", data = transform(class_data, b = 2)),
    fit_class("mu b", mu <- a + b[h] * x, data = c(class_data, list(b = c(2, 2))))
  )
  for (fit in fits) expect_mode(fit, sum(dnorm(y, p[1] + 2 * x, p[2], TRUE)) - p[1]^2 / 50 - p[2])
})

test_that("a value for each row comes from the data that were given", {
  outside <- function(code, name) expect_refusal(code, "outside", paste0("`", name, "` is in the workspace"))
  outside(fit_class("mu", mu <- a + b * scale(w), workspace = list(w = class_data$x)), "w")
  outside(fit_class("mu", mu <- a + b * (w > 0), workspace = list(w = class_data$x)), "w")
  outside(fit_class("y", w ~ dnorm(mu, sigma), workspace = list(w = class_data$y)), "w")
  outside(fit_class("mu", mu <- a + b * d$x, workspace = list(d = class_data[60:1, ])), "d")
  outside(fit_class("y sigma", wins ~ dbinom(n, plogis(mu)), workspace = list(n = rep(10, 60))), "n")
  same <- expect_silent(fit_class("mu", mu <- a + b * d$x, workspace = list(d = class_data)))
  expect_identical(coef(same), coef(fit_class("")))
})

test_that("the constants that may come from the workspace are named, in a message and in the printout", {
  took <- function(code, pattern) {
    fit <- expect_announcement(code, "borrowed", pattern)
    expect_output(print(fit), pattern)
    fit
  }
  fit <- took(
    fit_class("mu", mu <- a + b * (x - xbar) / s, workspace = list(xbar = 1, s = 2)), "`xbar` = 1 and `s` = 2"
  )
  expect_mode(fit, sum(dnorm(y, p[1] + p[2] * (x - 1) / 2, p[3], TRUE)) - p[1]^2 / 50 - p[2]^2 / 2 - p[3])
  took(fit_class("mu", mu <- a + b * (f == level), workspace = list(level = "low")), "`level` = low")
  took(fit_class("mu", mu <- a + splines::bs(x, knots = k) %*% b, workspace = list(k = c(-1, 1))), "`k`")
  took(fit_class("mu", mu <- a + b * (x - mean(d$w)), workspace = list(d = list(w = 1:60))), "`d`")
  took(fit_class("a", a ~ dnorm(m0, 1), workspace = list(m0 = 3)), "`m0` = 3")
  took(fit_class("y sigma", wins ~ dbinom(n, plogis(mu)), workspace = list(n = 10)), "`n` = 10")
  expect_silent(fit_class("mu", mu <- a + sin(2 * pi * x) + pi * x^2 * b))
  expect_silent(do.call(fit_class, list("mu", str2lang("mu <- a + b * (x - mean(x, na.rm = T))"))))
})

test_that("what R would recycle, or can't take as numbers, is refused", {
  expect_refusal(fit_class("mu", mu <- a + b * (x * c(1, 2))), "length", "2 values")
  expect_refusal(fit_class("mu", mu <- a + b * (f == c("low", "mid"))), "length", "2 values")
  expect_refusal(fit_class("mu", mu <- a + b * (x - w), data = c(class_data, list(w = 1:3))), "length", "`w`")
  expect_refusal(fit_class("mu", mu <- a + b(x - 1)), "model", "To multiply")
  expect_refusal(fit_class("mu", mu <- a + b * f), "model", "`f` holds categories")
  expect_refusal(fit_class("mu", mu <- a + b * (f - 1)), "model", "`f` holds categories")
  expect_refusal(fit_class("y", tiem ~ dnorm(mu, sigma)), "unknown_name", "Did you mean `time`")
})

test_that("the response is not its own predictor, though its past and its parts may be", {
  for (mean in alist(b * y, b * (y - mean(y)), b * scale(y), b * x * (y > 0), b * abs(y) / x)) {
    expect_refusal(do.call(fit_class, list("mu", bquote(mu <- a + .(mean)))), "model", "also a predictor")
  }
  expect_refusal(fit_class("y mu", log(time) ~ dnorm(a + b * time, sigma)), "model", "also a predictor")
  expect_refusal(fit_class("y sigma", wins ~ dbinom(wins, plogis(mu))), "model", "also a predictor")
  expect_identical(nobs(fit_class("mu", mu <- a + b * c(NA, y[-60]))), 59L)
  expect_identical(nobs(fit_class("y", y - x ~ dnorm(mu, sigma))), 60L)
  globe <- fit_bayes(alist(W ~ dbinom(W + L, p), p ~ dunif(0, 1)), list(W = 6, L = 3))
  expect_close(coef(globe), 6 / 9)
})
