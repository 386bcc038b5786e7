#' Models written as an alist()
#'
#' [fit_bayes()] takes a model in the form of `rethinking::quap()`: one likelihood, and any number of
#' definitions and priors, in any order. Hierarchical priors are not supported. A model may have up to
#' 2,000 parameters.
#'
#' @section Lines:
#' * The likelihood and the priors have a `~` and one distribution. `c(a, b) ~` gives several parameters
#'   the same prior.
#' * A definition is `mu <- a + b * x`, or has `logit()`, `probit()`, `cloglog()`, `log()`, `exp()` or
#'   `identity()` on its left. [predict()][predict.occam_bayes] gives the value of any definition.
#' * A parameter has a prior or a `start`. With only a `start` it is flat. One that stands as a
#'   standard deviation or a probability is kept in that range.
#' * Data may pass through any R function. Parameters may pass through arithmetic, `exp`, `expm1`,
#'   `log`, `log1p`, `log2`, `log10`, `sqrt`, `abs`, `sin`, `cos`, `tan`, `atan`, `tanh`, `gamma`,
#'   `lgamma`, `pnorm`, `plogis` (or `inv_logit`, `logistic`), `qlogis` (or `logit`), `pmin` and `pmax`,
#'   the branches of `ifelse()`, and the density of any distribution below, as in
#'   `q <- 1 - dbinom(0, s, p)` or `dnorm(x, m, s, log = TRUE)`.
#'
#' @section Distributions:
#' These are `dnorm`, `dlnorm`, `dexp`, `dunif`, `dcauchy`, `dt`, `dgamma`, `dbeta`, `dbinom`, `dpois` and
#' `dnbinom`, and rethinking's `dbern(prob)`, `dstudent(nu, mu, sigma)`, `dgamma2(mu, scale)`,
#' `dbeta2(prob, theta)` and `dgampois`. Arguments that are given by position must all be given.
#'
#' `dgampois` has two meanings in rethinking, so its second argument must be named:
#'
#' | Written | Variance | As in |
#' |---|---|---|
#' | `dgampois(mu, scale = s)` | `mu * (1 + s)` | `quap()` |
#' | `dgampois(mu, phi = s)` | `mu + mu^2 / s` | `ulam()` |
#'
#' @section Indexes:
#' `a[group]` has an element for each level, or each whole number from 1, and its prior has the same
#' index: `a[group] ~ dnorm(0, 1)`. A prior may also be for some elements, as in `a[1]`, `a[2:3]` or
#' `a["low"]`. It has no index where there is no one column to name: for `X %*% b`, which has an element
#' for each column, for `b[1] * x + b[2] * z`, and for `a[home] - a[away]`. A message names any element that
#' no row informs.
#'
#' `as.data.frame(fit)` has the columns `a[1]`, `a[2]` and so on. Its `$a` is a matrix of them, with the
#' levels as column names, so a contrast is one subtraction.
#'
#' @section Constants and the workspace:
#' A constant is a number, a definition such as `s <- 2`, or an element of `data`. In a data frame it is a
#' column of one value. Priors may use any of these.
#'
#' If `data` is given, whatever has a value for each row must be in it. A name that has no prior is looked up
#' in the workspace only
#' * where it centres or scales a column, as in `b * (x - xbar) / s`;
#' * where no parameter could stand, as in `x > limit`, `poly(x, degree)` or a binomial `size`;
#' * in a prior.
#'
#' A message and the printed fit name all that was taken from there. Anywhere else, the name is refused
#' as a parameter whose prior was forgotten.
#'
#' @section Slips that are refused:
#' | Slip | Example | What is accepted |
#' |---|---|---|
#' | A distribution in a definition | `b <- dnorm(0, 1)` | `dnorm(x = 0, 1)` |
#' | A function for a distribution | `sigma ~ exp(1)` | `sigma <- exp(1)` |
#' | Arguments out of order, by their names | `dnorm(sigma, mu)` | `dnorm(mean = sigma, sd = mu)` |
#' | No link, with priors that suit one | `p <- a + b * x`, `a ~ dnorm(0, 1)` | `identity(p) <-` |
#' | A link twice, or turned round | `logit(p) <- inv_logit(a)` | `identity(p) <-` |
#' | The response as its own predictor | `mu <- a + b * log(y)` | A column of its own |
#' | One number for all the rows | `max(x, 0)`, `x > 0 && z > 0` | `pmax()`, `&` |
#' | A formula's notation | `x:z` | `x * z` |
#' | A vector that would be recycled | `x * c(1, 2)` | `rep()` |
#' | An index of codes, most of them unused | `a[year]` | `a[factor(year)]` |
#'
#' @examples
#' fit <- fit_bayes(
#'   alist(
#'     breaks ~ dgampois(lambda, phi = phi),
#'     log(lambda) <- a[tension],
#'     a[tension] ~ dnorm(3, 1),
#'     phi ~ dexp(0.1)
#'   ),
#'   data = warpbreaks
#' )
#' draws <- as.data.frame(fit)
#' quantile(draws$a[, "H"] - draws$a[, "L"])
#' @name occam-alist
NULL
