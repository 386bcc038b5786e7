# What a saved fit must still give. None of it depends on random numbers.
saved_fit_answers <- function(fit) {
  newdata <- data.frame(
    mpg = c(20, 15), wt = c(2.5, 4), hp = c(100, 200), drat = c(3.5, 2.9), gears = c("4", "3"), carb = 2:3,
    am = 1:0, Ozone = c(20, 40), Wind = c(8, 12)
  )
  has_mode <- !identical(fit[["mode"]], "none")
  answers <- list(
    coefficients = coef(fit), fitted = fitted(fit), residuals = residuals(fit), rows = nobs(fit),
    predicted = predict(fit, newdata), log_lik = if (has_mode) as.numeric(logLik(fit)), tidy = tidy(fit),
    test = score_deviance(fit, newdata)$pointwise, printed = capture.output(print(fit))
  )
  scores <- if (is.null(fit$draws)) list(score_aic, score_loo) else list(score_dic, score_waic)
  c(answers, list(scores = lapply(scores, function(score) score(fit)$pointwise)))
}
