# Saves small fits of the installed package, with the answers that they give, as the test fixture of
# its format. Run it once for each format, from the repository's root.
library(occam)
source("tests/testthat/helper-saved-fits.R")

set.seed(1)
cut_off <- 3
mtcars$gears <- factor(mtcars$gear)
small_bayes <- function(...) suppressWarnings(fit_bayes(..., draws = 200))
fits <- list(
  linear = fit_ml(mpg ~ poly(wt, 2) + gears + I(drat > cut_off), mtcars, weights = carb),
  missing = fit_ml(Ozone ~ Wind + I(2 * Wind), airquality[1:40, ], Gamma("log"), na.action = na.exclude),
  counts = fit_ml(cbind(carb, 8 - carb) ~ wt, mtcars, binomial("probit")),
  rates = fit_ml(carb ~ wt + offset(log(hp)), mtcars, poisson()),
  ridge = fit_ridge(mpg ~ wt + hp + gears, mtcars, lambda = c(0.1, 1, 10)),
  logistic_ridge = fit_ridge(am ~ wt + hp, mtcars, 1, binomial()),
  bayes = small_bayes(mpg ~ wt, mtcars),
  quadratic = small_bayes(am ~ wt, mtcars, binomial(), posterior = "quadratic"),
  gamma_lines = small_bayes(
    alist(mpg ~ dgamma2(mu, s), log(mu) <- a[gears] + b * wt, a[gears] ~ dnorm(3, 1), b ~ dnorm(0, 1),
          s ~ dexp(1)),
    mtcars
  ),
  binomial_lines = small_bayes(
    alist(carb ~ dbinom(8, p), logit(p) <- a + b * wt, c(a, b) ~ dnorm(0, 2)), mtcars
  ),
  slopes = small_bayes(mpg ~ wt + (wt | gears), mtcars),
  pooled_lines = small_bayes(
    alist(carb ~ dpois(exp(a + z[gears] * s)), a ~ dnorm(1, 1), z[gears] ~ dnorm(0, 1), s ~ dexp(1)), mtcars
  )
)
path <- sprintf("tests/testthat/fixtures/format-%d.rds", fits$linear$format)
if (file.exists(path)) stop(path, " holds what users have saved, and must not change.", call. = FALSE)
saveRDS(list(fits = fits, answers = lapply(fits, saved_fit_answers)), path, compress = "xz")
