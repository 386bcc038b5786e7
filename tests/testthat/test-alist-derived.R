test_that("saved definitions are reported with their draws, mode and covariance", {
  plain <- fit_class("")
  fit <- fit_class("mu", save > mu <- a + b * x, gq > root <<- -a / b, gq > ends <<- a + b * c(-1, 1))
  draws <- as.data.frame(fit)
  expect_close(draws$root, -draws$a / draws$b)
  expect_close(draws$mu, predict(plain, summary = FALSE))
  expect_close(draws$ends, draws$a + outer(draws$b, c(-1, 1)))
  at <- as.list(coef(plain))
  expect_close(coef(fit)[["root"]], -at$a / at$b)
  slopes <- c(-1 / at$b, at$a / at$b^2, 0)
  expect_close(vcov(fit)["root", "root"], slopes %*% vcov(plain) %*% slopes, 1e-6)
  expect_close(logLik(fit), logLik(plain))
  expect_identical(attr(logLik(fit), "df"), attr(logLik(plain), "df"))
})

test_that("a parameter that only a saved definition uses is drawn from its prior", {
  withr::local_seed(1)
  fit <- fit_bayes(alist(y ~ dnorm(m, 1), m ~ dnorm(0, 1), e ~ dnorm(0, 3), gq > new <<- m + e), list(y = 2))
  expect_close(apply(as.matrix(fit), 2, sd), sqrt(c(0.5, 9, 9.5)), 0.04)
})

test_that("a saved definition that is undefined or unknown is refused", {
  expect_refusal(fit_class("", gq > r <<- log(-sigma)), "model", "`r` is undefined")
  expect_refusal(fit_class("", gq > r <<- a + bb), "unknown_name", "`bb`")
  expect_refusal(fit_class("", gq > r <<- a + old, workspace = list(old = 2)), "outside", "`old`")
})
