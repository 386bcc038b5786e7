test_that("predictions and intervals agree with predict.lm()", {
  allow_partial_matching()
  d <- with_response(mixed_data(80, 1), gaussian())
  new <- with_value(mixed_data(6, 2), "a", 3, NA)
  formula <- y ~ poly(b, 2) + splines::ns(a, 3) + scale(i) + f * l + s + o + offset(off)
  ours <- fit_ml(formula, d, weights = w)
  theirs <- lm(formula, d, weights = w)
  for (interval in c("none", "confidence", "prediction")) {
    expect_equal(
      predict(ours, new, interval = interval, level = 0.89, se.fit = TRUE),
      predict(theirs, new, interval = interval, level = 0.89, se.fit = TRUE, weights = ~w)
    )
  }
  expect_equal(predict(ours, interval = "confidence"), predict(theirs, interval = "confidence"))
  expect_equal(predict(ours, new[2, ]), predict(theirs, new)[2])
})

test_that("a GLM predicts on either scale, with limits inside the mean's range", {
  ours <- fit_ml(am ~ wt, mtcars, binomial, offset = hp / 100)
  theirs <- glm(am ~ wt, binomial, mtcars, offset = hp / 100, start = coef(ours))
  new <- data.frame(wt = c(1, 3, 6), hp = c(50, 100, 200))
  for (type in c("link", "response")) {
    expect_close(predict(ours, new, type, se.fit = TRUE)[1:2], predict(theirs, new, type, TRUE)[1:2])
  }
  link <- predict(theirs, new, se.fit = TRUE)
  expect_close(
    predict(ours, new, "response", "confidence"),
    plogis(link$fit + outer(link$se.fit, qnorm(c(0.5, 0.025, 0.975))))
  )
  expect_refusal(predict(ours, new, interval = "prediction"), "argument")
})

test_that("the saturated hominin curve predicts a negative brain", {
  expect_digits(predict(fit_ml(raw_polynomial(6), hominins), data.frame(mass = 58)), "-228.917")
})

test_that("an aliased fit predicts only what its rows determine", {
  fit <- fit_ml(y ~ x + double, transform(small, double = 2 * x))
  new <- data.frame(x = c(3, 3, 1e9), double = c(6, 7, 2e9))
  predicted <- expect_caution(predict(fit, new), "inestimable", "row 2:")
  expect_close(predicted, predict(lm(y ~ x, small), new) * c(1, NA, 1))
})

test_that("new data that do not fit the model are refused", {
  fit <- fit_ml(breaks ~ tension, warpbreaks)
  expect_refusal(predict(fit, data.frame(tension = c("L", "X"))), "new_level", "row 2")
  expect_refusal(predict(fit, data = warpbreaks), "argument", "`data`")

  x <- small$x
  y <- small$y
  expect_refusal(predict(fit_ml(y ~ x), data.frame(z = 1:8)), "unknown_name", "`x`")
  expect_refusal(predict(fit_ml(small$y ~ small$x), small), "unknown_name", "`small`")
  expect_refusal(predict(fit_ml(y ~ x), data.frame(x = "a")), "variable")
  expect_refusal(predict(fit_ml(y ~ x), data.frame(x = Inf)), "infinite")
  expect_length(predict(fit_ml(y ~ x), data.frame(x = double())), 0)
})
