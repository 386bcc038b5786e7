needs("future.apply")

# A package of the user's own, which sees only the exports.
outside <- new.env(parent = as.environment("package:occam"))
local(envir = outside, {
  fit_laplace <- function(data) {
    centre <- stats::median(data$dist)
    structure(
      list(centre = centre, scale = base::mean(abs(data$dist - centre)), data = data), class = "laplace_fit"
    )
  }
  basis_of <- function(data) new_basis(data$dist, "density", row.names(data))
  deviances <- function(fit, y) 2 * (log(2 * fit$scale) + abs(y - fit$centre) / fit$scale)
  .S3method("as_model", "laplace_fit", function(x, ...) {
    new_model(x, "laplace", basis_of(x$data), 2, data = x$data)
  })
  .S3method("model_deviance", "laplace", function(model, newdata = NULL, ...) {
    rows <- if (is.null(newdata)) model$data else newdata
    list(pointwise = deviances(model$fit, rows$dist), mean = model$fit$centre, basis = basis_of(rows))
  })
  .S3method("model_refit", "laplace", function(model, data, ...) fit_laplace(data))

  .S3method("as_model", "rate_draws", function(x, ...) {
    new_model(x, "rates", basis_of(x$data), 1, bayesian = TRUE)
  })
  .S3method("model_draws", "rates", function(model, newdata = NULL, ...) {
    if (!is.null(newdata)) decline("No {new} rows.", "Use LOO.")
    y <- model$fit$data$dist
    list(
      log_lik = outer(model$fit$rates, y, function(rate, y) stats::dexp(y, rate, log = TRUE)),
      at_mean = function() stats::dexp(y, mean(model$fit$rates), log = TRUE)
    )
  })
})

test_that("a class from outside is scored, checked and compared through the protocol alone", {
  fit <- outside$fit_laplace(cars)
  deviances <- outside$deviances(fit, cars$dist)
  folds <- rep(1:5, 10)
  held_out <- unsplit(lapply(1:5, function(k) {
    outside$deviances(outside$fit_laplace(cars[folds != k, ]), cars$dist[folds == k])
  }), folds)

  normal <- lm(dist ~ 1, cars[50:1, ])
  table <- compare_fits(fit, normal, criteria = c("aic", "bic", "kfold"), by = "aic", folds = folds)
  own <- table[table$model == "fit", ]
  expect_close(c(own$aic, own$bic, own$kfold), c(sum(deviances) + c(4, 2 * log(50)), sum(held_out)))
  expect_close(table$se_delta[2], sqrt(50) * sd(deviances - rev(score_deviance(normal)$pointwise)))
  expect_close(score_deviance(fit, cars[1:3, ])$pointwise, deviances[1:3])
  expect_close(score_loo(fit, groups = folds)$pointwise, tapply(held_out, folds, sum))
  expect_close(bf_compare(normal, fit)$log_bf10, (BIC(normal) - own$bic) / 2)

  expect_refusal(compare_fits(fit, lm(dist ~ 1, cars[-2, ])), "rows", "row 2")
  expect_refusal(compare_fits(fit, glm(dist ~ 1, poisson, cars)), "measure")
  expect_refusal(score_waic(fit), "argument")
})

test_that("so is one that has draws, and what it declines is said in its own words", {
  rates <- withr::with_seed(1, rgamma(4000, 50, sum(cars$dist)))
  fit <- structure(list(rates = rates, data = cars), class = "rate_draws")
  rest <- sum(cars$dist) - cars$dist
  exact <- -2 * sum(log(49) + 49 * log(rest) - 50 * log(sum(cars$dist)))
  table <- compare_fits(fit, lm(dist ~ 1, cars), criteria = c("loo", "dic", "aic"))
  expect_close(table$loo[table$model == "fit"], exact, 1e-3)
  expect_identical(is.na(c(table$dic, table$aic)), c(table$model != "fit", table$model == "fit"))
  expect_refusal(score_deviance(fit, cars), "unsupported", "No [{]new[}] rows")
})

test_that("answers that break the protocol are refused", {
  .S3method("model_deviance", "short", function(model, ...) list(pointwise = 1))
  expect_refusal(score_aic(new_model(NULL, "short", new_basis(1:3, "density"), 1)), "protocol")
  expect_refusal(new_model(NULL, "short", list(), 1), "argument")
  expect_refusal(new_basis(1:3, "mass"), "argument")
  expect_refusal(new_basis(1:3, "density", ids = 1:2), "length")
})
