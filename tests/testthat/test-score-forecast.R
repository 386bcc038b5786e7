test_that("the two forecasters get the course's scores, however the rain is coded", {
  rain <- forecasts$rain
  for (outcome in list(rain, as.integer(rain), factor(rain, labels = c("sun", "rain")))) {
    scores <- score_forecast(forecasts$forecaster, outcome)
    expect_close(unlist(scores[-1]), c(0.58, 0.0016384, log(0.0016384), -2 * log(0.0016384), 7 * 0.36 / 10))
  }
  by_class <- cbind(rain = forecasts$forecaster, sun = 1 - forecasts$forecaster)
  expect_close(score_forecast(by_class, ifelse(rain, "rain", "sun")), scores)
  expect_close(unlist(score_forecast(forecasts$newcomer, rain)[-1]), c(0.7, 0, -Inf, Inf, 0.3))
  expect_snapshot(scores)
})

test_that("several classes are matched by name, and bad forecasts are refused", {
  prob <- rbind(c(a = 0.2, b = 0.5, c = 0.3), c(0.1, 0.1, 0.8), NA)
  scores <- score_forecast(prob, factor(c("b", "a", "a"), c("c", "b", "a")))
  expect_close(unlist(scores[c("n", "joint_likelihood", "brier")]), c(2, 0.05, (0.38 + 1.46) / 2))
  expect_refusal(score_forecast(prob, c("b", "d", "a")), "argument", "\"d\"")
  expect_refusal(score_forecast(c(0.2, 0.9), c("rain", "sun")), "argument")
  expect_refusal(score_forecast(c(20, 90), 0:1), "probabilities")
  expect_refusal(score_forecast(c(0.2, 0.9), c(0, 1, 1)), "argument")
})

test_that("the event is never guessed", {
  outcome <- factor(c("yes", "no"), c("yes", "no"))
  expect_close(score_forecast(data.frame(yes = c(0.9, 0.1)), outcome)$hit_rate, 0.9)
  expect_close(score_forecast(cbind(c(0.1, 0.9), c(0.9, 0.1)), c(TRUE, FALSE))$hit_rate, 0.9)
  expect_refusal(score_forecast(cbind(no = c(0.1, 0.2), yes = c(0.9, 0.8)), c(1, 1)), "argument")
})
