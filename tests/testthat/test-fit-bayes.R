test_that("the Howell models have their modes on every seed, and their DICs, in both syntaxes", {
  d <- howell_adults()
  means <- alist(b0 + b1 * weight, b0 + b1 * weight + b2 * age, b0 + b1 * weight + b2 * weight^2)
  modes <- list(
    c("114.00305", ".9023041", "5.071897"), c("113.16264", ".9082347", ".01394327", "5.066909"),
    c("118.55089", ".6973654", ".002261837", "5.073502")
  )
  deviances <- c("2142.027961", "2141.335265", "2142.250834")
  dics <- list(sampled = c(2148.037, 2149.355, 2149.826), quadratic = c(2148.058, 2149.372, 2149.846))
  priors <- alist(Intercept ~ dnorm(150, 50), . ~ dnorm(0, 1), sigma ~ dunif(0, 50))
  for (k in 1:3) {
    lines <- c(
      alist(height ~ dnorm(mu, sigma), b0 ~ dnorm(150, 50), b1 ~ dnorm(0, 1)),
      call("<-", quote(mu), means[[k]]),
      if (k > 1) alist(b2 ~ dnorm(0, 1)),
      alist(sigma ~ dunif(0, 50))
    )
    for (posterior in names(dics)) {
      fits <- lapply(1:200, function(seed) {
        withr::local_seed(seed)
        if (seed %% 2 == 0) {
          fit_bayes(lines, d, posterior = posterior, draws = 1000)
        } else {
          fit_bayes(howell_formulas[[k]], d, priors = priors, posterior = posterior, draws = 1000)
        }
      })
      expect_digits(vapply(fits, coef, coef(fits[[1]])), rep(modes[[k]], 200))
      expect_digits(score_deviance(fits[[1]])$estimate, deviances[k])
      scores <- vapply(fits, function(fit) unlist(score_dic(fit)[c("estimate", "mcse")]), c(0, 0))
      expect_lt(abs(mean(scores[1, ]) - dics[[posterior]][k]), 4 * sd(scores[1, ]) / sqrt(200))
      expect_close(mean(scores[2, ]) / sd(scores[1, ]), 1, 0.15)
    }
  }
})

test_that("the mode and its covariance are those of the posterior on the parameters' own scale", {
  fit <- fit_bayes(vague_line, small)
  expect_digits(coef(fit), c("-2.570596", "2.404610", "2.139481"))
  log_posterior <- function(p) {
    sum(dnorm(small$y, p[1] + p[2] * small$x, p[3], TRUE), dnorm(p[1:2], 0, 100, TRUE))
  }
  expect_close(vcov(fit), solve(-optimHess(coef(fit), log_posterior)), 1e-5)

  for (lines in list(
    alist(p ~ dbeta(2, 2), k ~ dbinom(10, p)),
    alist(3 ~ dbinom(10, p), p ~ dbeta(2, 2))
  )) {
    fit <- fit_bayes(lines, list(k = 3))
    expect_close(c(coef(fit), vcov(fit)), c(1 / 3, 1 / (4 * 9 + 8 * 9 / 4)))
    expect_digits(logLik(fit), "-1.346601")
  }
})

test_that("flat priors give the maximum-likelihood fit for every family and link", {
  withr::local_seed(1)
  for (family in all_families()) {
    d <- with_response(mixed_data(300, 1), family)
    fit <- fit_bayes(y ~ b + f, d, family, "flat", "quadratic", 500, weights = w, offset = off)
    ml <- fit_ml(y ~ b + f, d, family, weights = w, offset = off)
    expect_close(coef(fit)[1:4], coef(ml), 1e-7)
    log_lik <- function(p) {
      mu <- family$linkinv(drop(model.matrix(ml) %*% p[1:4]) + d$off)
      -sum(reference_deviance(d$y, mu, d$w, family, if (family$family == "Gamma") 1 / p[5] else p[5]^2)) /
        2
    }
    expect_close(logLik(fit), log_lik(coef(fit)))
    steps <- list(ndeps = sqrt(diag(vcov(fit))) / 100)
    expect_close(solve(vcov(fit)), -optimHess(coef(fit), log_lik, control = steps), 1e-4)
  }
})

test_that("the course's flat-prior hominin fits reach the maximum likelihood", {
  deviances <- c("94.92499", "94.26553", "91.66948", "87.85016", "68.16384")
  for (degree in 1:5) {
    slopes <- paste0("b", 1:degree)
    mean <- str2lang(paste("mu <- a +", paste0(slopes, " * mass^", 1:degree, collapse = " + ")))
    start <- c(a = 700, setNames(double(degree), slopes), sigma = 300)
    # abs() takes the second model off the linear path.
    for (line in alist(brain ~ dnorm(mu, sigma), brain ~ dnorm(mu, abs(sigma)))) {
      fit <- quietly(fit_bayes(c(line, mean), hominins, start = start, posterior = "quadratic"))
      expect_digits(-2 * logLik(fit), deviances[degree])
    }
  }
})

test_that("direct draws have the exact posterior's moments", {
  withr::local_seed(1)
  fit <- fit_bayes(y ~ x, small, priors = "flat", draws = 1e5)
  expect_identical(fit$sampler, "direct")
  expect_close(mean(as.matrix(fit)[, "sigma"]), 3.2189, 0.005)
  # RSS / sigma^2 is chi-squared, and a coefficient is t, each on 5 degrees of freedom.
  ml <- lm(y ~ x, small)
  expect_gt(ks.test(deviance(ml) / as.matrix(fit)[, 3]^2, pchisq, 5)$p.value, 0.001)
  slopes <- (as.matrix(fit)[, 2] - coef(ml)[2]) / sqrt(vcov(ml)[2, 2] * 6 / 5)
  expect_gt(ks.test(slopes, pt, 5)$p.value, 0.001)

  # Here the prior contradicts the data, and sigma has a long tail.
  lines <- alist(y ~ dnorm(mu, sigma), mu ~ dnorm(-5, 3), sigma ~ dcauchy(0, 1))
  grid <- expand.grid(mu = seq(-22, 18, 0.1), sigma = seq(0.1, 150, 0.1))
  density <- with(grid, dnorm(mu, -5, 3, TRUE) + dcauchy(sigma, log = TRUE) - 8 * log(sigma) -
    (7 * var(small$y) + 8 * (mu - mean(small$y))^2) / (2 * sigma^2))
  fit <- fit_bayes(lines, small, draws = 20000)
  for (sampled in list(fit, with_sampler(fit, "proposals"), with_sampler(fit, "nuts"))) {
    expect_moments(sampled, grid_moments(grid, density))
  }
})

test_that("both Markov samplers have the exact moments of skewed and nonlinear posteriors", {
  withr::local_seed(2)
  counts <- fit_bayes(alist(k ~ dpois(rate), rate ~ dgamma(1.5, 1)), list(k = c(0, 1, 0)))

  cars <- mtcars[1:14, ]
  logistic <- fit_bayes(am ~ I(wt - 3), cars, binomial, alist(c(Intercept, `I(wt - 3)`) ~ dnorm(0, 5)))
  grid <- expand.grid(a = seq(-15, 8, 0.1), b = seq(-28, 6, 0.1))
  eta <- grid$a + outer(grid$b, cars$wt - 3)
  density <- drop(eta %*% cars$am) - rowSums(log1p(exp(eta))) - rowSums(grid^2) / 50

  curve <- fit_bayes(alist(y ~ dnorm(a * x^b, 3), a ~ dexp(1), b ~ dunif(0, 3)), small)
  fine <- expand.grid(a = seq(0.001, 6, 0.002), b = seq(0.005, 3, 0.01))
  fits <- fine$a * outer(fine$b, small$x, function(b, x) x^b)
  curved <- -rowSums(sweep(fits, 2, small$y)^2) / 18 - fine$a

  for (sampler in c("proposals", "nuts")) {
    expect_moments(with_sampler(counts, sampler), c(2.5 / 4, 2.5 * 3.5 / 16))
    expect_moments(with_sampler(logistic, sampler), grid_moments(grid, density))
  }
  expect_moments(with_sampler(curve, "nuts"), grid_moments(fine, curved))
  expect_moments(curve, grid_moments(fine, curved))
  expect_identical(c(counts$sampler, logistic$sampler), c("proposals", "proposals"))
})

test_that("a posterior with two peaks is sampled in proportion", {
  withr::local_seed(3)
  fit <- expect_caution(fit_bayes(alist(y ~ dnorm(a^2, 1), a ~ dnorm(1, 3)), small), "modes")
  grid <- data.frame(a = seq(-4, 4, 0.001))
  expect_moments(
    fit,
    grid_moments(grid, dnorm(grid$a, 1, 3, TRUE) + dnorm(grid$a^2, 8.25, sqrt(1 / 8), TRUE))
  )
})

test_that("nonlinear models find their mode from vague priors", {
  withr::local_seed(4)
  lines <- alist(mu <- top / (1 + exp((middle - age) / width)), circumference ~ dnorm(mu, sigma))
  priors <- alist(c(top, middle, width) ~ dunif(0, 5000), sigma ~ dunif(0, 500))
  expected <- coef(nls(circumference ~ SSlogis(age, top, middle, width), Orange))
  expect_close(
    coef(quietly(fit_bayes(c(lines, priors), Orange, posterior = "quadratic")))[1:3],
    expected,
    1e-5
  )

  lines <- alist(dist ~ dnorm(a * exp(b * speed), sigma), c(a, b) ~ dnorm(0, 1e4), sigma ~ dunif(0, 500))
  expected <- coef(fit_ml(dist ~ speed, cars, gaussian("log")))
  expect_close(
    coef(quietly(fit_bayes(lines, cars, posterior = "quadratic")))[1:2], c(exp(expected[1]), expected[2]),
    1e-6
  )
})

test_that("draws depend on the seed and not on the threads", {
  models <- list(
    function() fit_bayes(dist ~ speed, cars, draws = 10000),
    function() fit_bayes(am ~ wt, mtcars[rep(1:32, 9), ], binomial),
    function() with_sampler(fit_bayes(dist ~ speed, cars), "nuts", 400)
  )
  for (model in models) {
    run <- function(threads, seed) {
      withr::with_options(list(occam.threads = threads), withr::with_seed(seed, {
        fit <- model()
        list(fit$draws, if (nrow(fit$draws) > 400) score_loo(fit)[c("pointwise", "mcse")])
      }))
    }
    expect_identical(run(1, 1), run(2, 1))
    expect_false(identical(run(2, 1), run(2, 2)))
  }
})

test_that("a fit prints its priors, and gives its draws to other packages", {
  withr::local_seed(1)
  fit <- fit_bayes(dist ~ speed, cars, priors = alist(speed ~ dnorm(0, 10)))
  expect_snapshot(fit)
  limits <- t(apply(as.matrix(fit), 2, quantile, c(0.055, 0.945)))
  expect_close(as.matrix(summary(fit)[c("lower", "upper")]), limits)
  expect_output(print(summary(fit)), "5.5% +94.5% +rhat +ess")

  skip_if_not_installed("posterior")
  skip_if_not_installed("coda")
  allow_partial_matching()
  fit <- fit_bayes(am ~ wt, mtcars, binomial)
  draws <- posterior::as_draws_array(fit)
  expect_identical(dim(draws), c(1000L, 4L, 2L))
  expect_close(as.matrix(coda::as.mcmc(fit)), as.matrix(fit))
})
