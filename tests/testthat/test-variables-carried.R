test_that("new rows are computed as the fitted ones were, or refused", {
  withr::local_seed(1)
  fit <- function(mean) {
    quietly(fit_bayes(c(bquote(dist ~ dnorm(.(mean), 15)), alist(b ~ dnorm(0, 50))), cars))
  }
  spline <- fit(quote(splines::bs(speed, df = 4) %*% b))
  expect_close(predict(spline, cars[1:10, ]), predict(spline)[1:10])
  xbar <- 15
  centred <- expect_announcement(
    fit_bayes(alist(dist ~ dnorm(b * (speed - xbar), 15), b ~ dnorm(0, 9)), cars),
    "borrowed"
  )
  xbar <- 0
  expect_close(predict(centred, cars[1:3, ]), predict(centred)[1:3])
  standardize <- function(x) as.numeric(scale(x))
  for (mean in alist(b * standardize(speed), b * rank(speed))) {
    expect_refusal(predict(fit(mean), cars[1:9, ]), "unsupported")
  }
  expect_refusal(fit(quote(b * T)), "unknown_name") # nolint: T_and_F_symbol.
})
