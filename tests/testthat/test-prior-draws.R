prior_of <- function(...) withr::with_seed(1, quietly(fit_bayes(..., posterior = "prior")))

expect_drawn_from <- function(x, cdf, ...) {
  testthat::expect_gt(suppressWarnings(ks.test(x, cdf, ...))$p.value, 0.001)
}

test_that("each parameter has its prior, cut to its bounds", {
  draws <- as.data.frame(prior_of(alist(
    y ~ dnorm(mu, sigma), mu <- a[f] + b * x + c * z + d * g, a[f] ~ dnorm(2, 3), b ~ dlnorm(0, 1),
    c ~ dbeta(2, 5), d ~ dunif(-1, 4), sigma ~ dcauchy(0, 2)
  ), class_data))
  expect_drawn_from(c(draws$a), pnorm, 2, 3)
  expect_drawn_from(draws$b, plnorm)
  expect_drawn_from(draws$c, pbeta, 2, 5)
  expect_drawn_from(draws$d, punif, -1, 4)
  expect_drawn_from(draws$sigma, function(q) 2 * pcauchy(q, 0, 2) - 1)
  correlations <- cor(draws, method = "spearman")
  expect_lt(max(abs(correlations[upper.tri(correlations)])), 0.06)
})

test_that("a bound far in either tail keeps its digits", {
  p <- c(0.001, 0.3, 0.999)
  above <- truncated_quantiles(new_prior("normal", c(-50, 1), "", c(0, Inf)), p)
  expect_close(pnorm(-50 - above, log.p = TRUE) - pnorm(-50, log.p = TRUE), log1p(-p))
  below <- truncated_quantiles(new_prior("normal", c(40, 1), "", c(0, 1)), p)
  expect_close(pnorm(below - 40, log.p = TRUE) - pnorm(-39, log.p = TRUE), log(p))
})

test_that("the default priors are the g-prior that the help states, given any that are named", {
  width <- 2.5 * sd(mtcars$mpg)
  x <- model.matrix(~ wt + hp, mtcars)
  centred <- scale(x, scale = FALSE)
  precision <- (tcrossprod(colMeans(x)) + crossprod(centred) / 31) / width^2
  draws <- as.matrix(prior_of(mpg ~ wt + hp, mtcars, draws = 20000))
  expect_drawn_from(mahalanobis(draws[, 1:3], c(mean(mtcars$mpg), 0, 0), precision, TRUE), pchisq, 3)
  expect_drawn_from(draws[, 4], pexp, 1 / sd(mtcars$mpg))

  draws <- as.matrix(prior_of(mpg ~ wt + hp, mtcars, priors = alist(hp ~ dunif(1, 2))))
  expect_drawn_from(draws[, "hp"], punif, 1, 2)
  expect_drawn_from(draws[, 1:3] %*% colMeans(x), pnorm, mean(mtcars$mpg), width)
  slope <- cov(mtcars$wt, mtcars$hp) / var(mtcars$wt)
  expect_drawn_from(draws[, "wt"] + slope * draws[, "hp"], pnorm, 0, width / sd(mtcars$wt))
})

test_that("a prior is cut to where the model is defined, but not by the response", {
  counts <- data.frame(y = c(1, 3), x = c(-1, 1))
  fit <- prior_of(y ~ x, counts, poisson("identity"), alist(c(Intercept, x) ~ dnorm(0, 1)))
  # The wedge in which both means are positive holds a quarter of the prior.
  expect_drawn_from(atan2(as.matrix(fit)[, 2], as.matrix(fit)[, 1]), punif, -pi / 4, pi / 4)
  expect_match(printed_text(fit), "cut to the 2[456]% of their mass")
  expect_identical(names(attributes(as.matrix(fit))), c("dim", "dimnames"))
  grouped <- prior_of(carb ~ wt + (1 | cyl), mtcars, poisson("identity"), draws = 200)
  expect_gte(min(predict(grouped, summary = FALSE)), 0)
  hopeless <- alist(Intercept ~ dnorm(-9, 1), x ~ dnorm(0, 1))
  expect_refusal(prior_of(y ~ x, counts, poisson("identity"), hopeless), "prior", "nearly all")
  expect_drawn_from(as.matrix(prior_of(alist(y ~ dunif(0, top), top ~ dexp(1)), counts)), pexp)
})

test_that("flat priors are refused by name, unless they have two bounds", {
  expect_refusal(prior_of(dist ~ speed, cars, priors = "reference"), "improper", "`speed`, and `sigma`")
  lines <- alist(dist ~ dnorm(m, s), s ~ dexp(1))
  expect_refusal(prior_of(lines, cars, start = list(m = 1)), "improper", "`m` has a flat one.*m ~ dnorm")
  expect_drawn_from(as.matrix(prior_of(alist(am ~ dbern(p)), mtcars, start = list(p = 0.5))), punif)
})

test_that("prior draws say what they are, and feed predict() and simulate()", {
  priors <- alist(Intercept ~ dnorm(10, 4), speed ~ dnorm(1, 0.3), sigma ~ dunif(11.99, 12.01))
  fit <- prior_of(dist ~ speed, cars, priors = priors)
  for (x in list(fit, summary(fit))) expect_match(printed_text(x), "^Prior of .* draws from the prior alone")
  at_ten <- data.frame(speed = 10)
  expect_drawn_from(predict(fit, at_ten, summary = FALSE), pnorm, 20, 5)
  expect_drawn_from(unlist(simulate(fit, 2000, seed = 1, newdata = at_ten)), pnorm, 20, 13)
  expect_refusal(logLik(fit), "unsupported", "from the prior")
  expect_refusal(plot(fit, "deviance"), "declined", "prior alone")
})

test_that("priors that use parameters are drawn after them, in whatever order they are written", {
  draws <- as.data.frame(prior_of(alist(x ~ dnorm(w, exp(v)), w ~ dlogis(v, 1), v ~ dnorm(0, 3))))
  expect_drawn_from(draws$v, pnorm, 0, 3)
  expect_drawn_from(draws$w - draws$v, plogis)
  expect_drawn_from((draws$x - draws$w) / exp(draws$v), pnorm)
})

test_that("a formula's group effects have their prior, given their SDs and correlation", {
  priors <- alist(sd ~ dexp(2), cor ~ dlkjcorr(3))
  draws <- as.data.frame(prior_of(y ~ x + (x | f), class_data, priors = priors))
  expect_drawn_from(c(draws$sd_f), pexp, 2)
  r <- draws$cor_f[, 1, 2]
  expect_drawn_from((r + 1) / 2, pbeta, 3, 3)
  scores <- draws$r_f[, "mid", ] / draws$sd_f
  expect_drawn_from((scores[, 2] - r * scores[, 1]) / sqrt(1 - r^2), pnorm)
})
