#' Models written as an alist()
#'
#' [fit_bayes()] takes a model in the form of `rethinking::quap()` or `ulam()`: likelihoods, definitions and
#' priors, in any order. Nothing is compiled. A model may have up to 2,000 parameters, and 100,000 group
#' effects besides.
#'
#' @section Lines:
#' * A likelihood or a prior has a `~` and one distribution. `c(a, b) ~` gives several parameters the same
#'   prior. A line holds for every row, so `x[i]` is `x`.
#' * A definition is `mu <- a + b * x`, or has `logit()`, `probit()`, `cloglog()`, `log()`, `exp()` or
#'   `identity()` on its left. `<<-` is the same. [predict()][predict.occam_bayes] gives the value of any
#'   definition, and `transpars>`, `gq>` or `save>` before one puts it among the draws.
#' * A parameter has a prior or a `start`. With only a `start` it is flat. One that stands as a standard
#'   deviation or a probability is kept in that range, and `constraints = list(b = "lower=0,upper=2")` bounds
#'   any other. A prior that is cut is renormalised.
#' * Data may pass through any R function. Parameters may pass through arithmetic, `exp`, `expm1`,
#'   `log`, `log1p`, `log2`, `log10`, `sqrt`, `abs`, `sin`, `cos`, `tan`, `atan`, `tanh`, `gamma`,
#'   `lgamma`, `pnorm`, `plogis` (or `inv_logit`, `logistic`), `qlogis` (or `logit`), `pmin` and `pmax`,
#'   the branches of `ifelse()`, and a density under its name in R or rethinking, as in
#'   `q <- 1 - dbinom(0, s, p)` or `dnorm(x, m, s, log = TRUE)`.
#'
#' @section Distributions:
#' Arguments that are given by position must all be given. Stan's names take Stan's arguments.
#'
#' | In R or rethinking | In Stan |
#' |---|---|
#' | `dnorm`, `dhalfnorm`, `dlnorm` | `normal`, `std_normal`, `half_normal`, `lognormal` |
#' | `dt`, `dstudent(nu, mu, sigma)`, `dcauchy` | `student_t`, `cauchy`, `half_cauchy` |
#' | `dlogis`, `dlaplace`, `dunif` | `logistic`, `double_exponential`, `uniform` |
#' | `dexp`, `dgamma`, `dgamma2(mu, scale)` | `exponential`, `gamma`, `inv_gamma` |
#' | `dchisq`, `dweibull` | `chi_square`, `weibull` |
#' | `dbeta`, `dbeta2(prob, theta)` | `beta`, `beta_proportion` |
#' | `dbern(prob)`, `dbinom` | `bernoulli`, `binomial`, and each with `_logit` |
#' | `dbetabinom(size, prob, theta)` | `beta_binomial(size, alpha, beta)` |
#' | `dpois`, `dnbinom`, `dgampois` | `poisson`, `neg_binomial_2`, and each with `_log` |
#' | `dzipois(prob, lambda)`, `dzibinom(p_zero, size, prob)` | |
#' | `dordlogit(phi, cutpoints)` | `ordered_logistic` |
#' | `dcategorical(softmax(0, s2, s3))` | `categorical`, `categorical_logit` |
#' | `ddirichlet(alpha)`, `dlkjcorr(eta)` | `dirichlet`, `lkj_corr`, `lkj_corr_cholesky` |
#' | `dmvnorm`, `dmvnorm2(Mu, sigma, Rho)`, `dmvnormNC` | `multi_normal`, `multi_normal_cholesky` |
#'
#' `multi_normal(mu, Rho, sigma)` is `dmvnorm2()`. Either may have up to 10 variables. Categories are a factor
#' or numbers from 1, and their predicted mean is that of those numbers.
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
#' @section Vectors and matrices:
#' A line may declare its left side: `real:`, `vector[K]:`, `matrix[N, K]:`, `ordered[K]:`,
#' `positive_ordered[K]:`, `simplex[K]:`, `corr_matrix[K]:` or `cholesky_factor_corr[K]:`. A size is a number,
#' or a column that stands for the number of its levels. Cutpoints, a Dirichlet vector and the arguments of a
#' multivariate normal need no declaration. A `vector[N]:` that is used without an index has an element for
#' each fitted row, and so none for `newdata`.
#'
#' They may pass through indexes, the functions above, and `c`, `append_row`, `rep_vector`, `to_vector`,
#' `sum`, `mean`, `cumulative_sum`, `softmax`, `t`, `%*%`, `diag_pre_multiply`, `quad_form_diag`,
#' `multiply_lower_tri_self_transpose`, `Chol_to_Corr` and `compose_noncentered`. In `sum(v[1:k])`, each row
#' may have its own `k`.
#'
#' @section Hierarchies:
#' A prior's arguments may be parameters, other groups' effects, and data that have one value in each level:
#'
#' ```
#' a[class] ~ normal(u[school] + b * class_size, sigma)
#' c(a, b)[cafe] ~ multi_normal(c(a_bar, b_bar), Rho, sigma)
#' vector[4]:alpha[actor] ~ multi_normal(0, Rho, sigma)
#' ```
#'
#' Such a model has no mode, so `coef()` gives posterior means. Its normal and Student t vectors are group
#' effects, which the sampler non-centres as far as suits each. Writing `z[g] * sigma` or
#' `compose_noncentered()` yourself gives the same fit, and such a `sigma` is positive. Any other hand-made
#' form is sampled as written, and has no DIC or WAIC by group. To predict a new group, make the index a
#' factor with a level that no row has. The arguments of a uniform, Dirichlet or LKJ prior must be numbers.
#'
#' @section Several likelihoods, or none:
#' Where outcomes share their rows, as in `c(y1, y2) ~ multi_normal()` or in a line for each, a row's
#' likelihood is their joint one. An outcome may predict another. `predict()` and `simulate()` give the first,
#' or the one that `outcome` names, from the observed values of its predictors.
#'
#' An outcome with another number of rows informs the parameters, but only the rows of the first are scored
#' and predicted, and there is no evidence. A model compares only with those that have the same outcomes.
#'
#' With no likelihood, the draws are from the prior.
#'
#' @section Constants and the workspace:
#' A constant is a number, a definition such as `s <- 2`, or an element of `data`. In a data frame it is a
#' column of one value. Priors may use any of these.
#'
#' If `data` is given, whatever has a value for each row must be in it. A name that has no prior is looked up
#' in the workspace only
#' * where it centres or scales a column, as in `b * (x - xbar) / s`;
#' * where no parameter could stand, as in `x > limit`, `poly(x, degree)` or a binomial `size`;
#' * in a prior that has no parameters.
#'
#' A message and the printed fit name all that was taken from there. Anywhere else, the name is refused
#' as a parameter whose prior was forgotten.
#'
#' @section What is refused:
#' Gaussian-process kernels and other covariances between rows, `custom()`, a likelihood for some rows
#' (`y | x == 1 ~`) and imputation are not supported. Nor are these slips:
#'
#' | Slip | Example | What is accepted |
#' |---|---|---|
#' | A distribution in a definition | `b <- dnorm(0, 1)` | `dnorm(x = 0, 1)` |
#' | A function for a distribution | `sigma ~ exp(1)` | `sigma <- exp(1)` |
#' | Arguments out of order, by their names | `dnorm(sigma, mu)` | `dnorm(mean = sigma, sd = mu)` |
#' | No link, with priors that suit one | `p <- a + b * x`, `a ~ dnorm(0, 1)` | `identity(p) <-` |
#' | A link twice, or turned round | `logit(p) <- inv_logit(a)` | `identity(p) <-` |
#' | A probability for a shape | `beta_binomial(n, p, theta)` | `dbetabinom()` |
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
#'
#' fit_bayes(
#'   alist(
#'     weight ~ normal(mu, sigma),
#'     mu <- a[Chick] + b[Chick] * Time,
#'     c(a, b)[Chick] ~ multi_normal(c(a_bar, b_bar), Rho, tau),
#'     a_bar ~ normal(40, 20),
#'     b_bar ~ normal(0, 10),
#'     c(sigma, tau) ~ exponential(0.1),
#'     Rho ~ lkj_corr(2),
#'     gq > day_21 <- a_bar + 21 * b_bar
#'   ),
#'   data = ChickWeight
#' )
#' @name occam-alist
NULL
