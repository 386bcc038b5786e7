#' Draws of a Bayesian fit
#'
#' `as.matrix()` gives a matrix of draws by parameters, `as.array()` an array of iterations by chains by
#' parameters, and `as.data.frame()` a data frame with a column for each.
#'
#' @section Vectors and matrices:
#' The data frame has the columns `a[1]`, `a[2]` and so on, and its `$a` is a matrix of them all, with any
#' levels as column names. So a contrast is one subtraction. A matrix parameter, such as `$Rho` or the group
#' effects `$r_Subject`, is an array whose first dimension is the draws. `[[` and `with()` give the same.
#'
#' @section Other packages:
#' | Package | What takes a fit |
#' |---|---|
#' | posterior, coda | `as_draws()` and its relatives; `as.mcmc()` |
#' | loo | `loo()`, `waic()` |
#' | bayesplot | The `mcmc_*()` plots of draws; `rhat()` and `neff_ratio()`, with `pars`; `pp_check()` |
#' | rstantools | `posterior_predict()`, `posterior_epred()`, `posterior_linpred()`, `log_lik()` |
#'
#' `pp_check(fit, type = "dens_overlay", ndraws = 50, ...)` passes the response and `ndraws` simulations of it
#' to the function `ppc_<type>()`. rstantools' generics take `newdata`, and give a matrix of draws by rows. As
#' in [predict()][predict.occam_bayes], a formula's binomial response is a proportion.
#'
#' @param x A fit from [fit_bayes()].
#' @param pars A character vector of parameters, as in [summary()][occam_bayes-methods]. The default is all,
#'   with any group effects.
#' @param ... Ignored.
#' @return A matrix, an array or a data frame. In the array, chains are cut to the length of the shortest.
#' @examples
#' fit <- fit_bayes(
#'   alist(breaks ~ dpois(lambda), log(lambda) <- a[tension], a[tension] ~ dnorm(3, 1)),
#'   data = warpbreaks
#' )
#' dim(as.array(fit))
#' draws <- as.data.frame(fit)
#' quantile(draws$a[, "H"] - draws$a[, "L"])
#' @name occam_bayes-draws
NULL

#' @rdname occam_bayes-draws
#' @export
as.matrix.occam_bayes <- function(x, ..., pars = NULL) {
  reported_draws(x, choose_terms(x, pars, effects = TRUE))
}

#' @rdname occam_bayes-draws
#' @export
as.array.occam_bayes <- function(x, ..., pars = NULL) {
  draws <- as.matrix(x, pars = pars)
  iterations <- min(x$chains)
  array(
    draws[sequence(x$chains) <= iterations, ], c(iterations, length(x$chains), ncol(draws)),
    list(iteration = NULL, chain = seq_along(x$chains), parameter = colnames(draws))
  )
}

#' @rdname occam_bayes-draws
#' @export
as.data.frame.occam_bayes <- function(x, ..., pars = NULL) {
  draws_frame(x, choose_terms(x, pars, effects = TRUE))
}
