for (peer in c("MCMCpack", "loo", "rstanarm")) {
  if (!has(peer)) stop("These benchmarks need the ", peer, " package.")
}

# The Howell adults if they are at hand, and otherwise simulated people like them.
adults <- function(path = file.path(Sys.getenv("OCCAM_REFERENCE_DATA"), "Howell1.csv")) {
  if (!file.exists(path)) {
    weight <- rnorm(352, 45, 6.5)
    return(data.frame(weight, height = rnorm(352, 114 + 0.9 * weight, 5)))
  }
  people <- read.csv(path, sep = ";")
  people[people$age >= 18, ]
}

gibbs_dic <- function(formula, data, count, ...) {
  draws <- MCMCpack::MCMCregress(formula, data, mcmc = count, ...)
  x <- model.matrix(formula, data)
  y <- data[[all.vars(formula)[1]]]
  deviance <- function(draws) {
    variance <- draws[, "sigma2"]
    colSums((y - tcrossprod(x, draws[, colnames(x), drop = FALSE]))^2) /
      variance +
      nrow(x) * log(2 * pi * variance)
  }
  2 * mean(deviance(draws)) - deviance(t(colMeans(draws)))
}

quiet <- function(code) suppressWarnings(suppressMessages(code))

table_heading("Bayesian fits")
d <- adults()
peer <- function() gibbs_dic(height ~ weight, d, 10000, b0 = c(150, 0), B0 = c(1 / 2500, 1))
priors <- alist(Intercept ~ dnorm(150, 50), weight ~ dnorm(0, 1), sigma ~ dunif(0, 50))
lines <- alist(
  height ~ dnorm(mu, sigma), mu <- b0 + b1 * weight,
  b0 ~ dnorm(150, 50), b1 ~ dnorm(0, 1), sigma ~ dunif(0, 50)
)
by_formula <- function() {
  score_dic(fit_bayes(height ~ weight, d, priors = priors, draws = 10000))$estimate
}
by_lines <- function() score_dic(fit_bayes(lines, d, draws = 10000))$estimate
race(
  "Howell fit and DIC, 10,000 draws, formula", by_formula, "`MCMCregress()`, vectorised DIC", peer, 10,
  1e-3
)
race("The same, `alist()`", by_lines, "`MCMCregress()`, vectorised DIC", peer, 10, 1e-3)
wide <- regression_data(20000, 30)
race(
  "Gaussian fit and DIC, 20,000 x 30", function() score_dic(fit_bayes(y ~ ., wide))$estimate,
  "`MCMCregress()`, vectorised DIC", function() gibbs_dic(y ~ ., wide, 4000), 2, 1e-3
)

race_stan <- function(job, formula, data, family, target = 2) {
  ours <- function() {
    fit <- fit_bayes(formula, data, family)
    stopifnot(min(fit$ess) >= 1000)
    score_loo(fit)$estimate
  }
  theirs <- function() {
    fit <- rstanarm::stan_glm(formula, family, data, cores = 2, refresh = 0)
    quiet(loo::loo(fit, cores = 2))$estimates["looic", 1]
  }
  race(job, ours, "`stan_glm()`, `loo()`", theirs, target, 2e-3)
}
race_stan("Logistic fit and LOO, 5,000 x 10", y ~ ., regression_data(5000, 10, "binomial"), binomial(), 50)
d <- transform(regression_data(600, 3, "poisson"), f = gl(20, 30))
race_stan("Poisson fit and LOO, 600 rows, 20 levels", y ~ ., d, poisson())

table_heading("Scores of a log-likelihood matrix")
race_matrix <- function(draws, rows, targets = c(2, 2)) {
  log_lik <- dnorm(matrix(rep(rnorm(rows), each = draws), draws), rnorm(draws, 0, 0.05), log = TRUE)
  shape <- paste(prettyNum(c(draws, rows), big.mark = ","), collapse = " x ")
  race(
    paste("PSIS-LOO,", shape),
    function() quiet(score_loo(log_lik))$estimate,
    "`loo::loo()`, two cores",
    function() quiet(loo::loo(log_lik, r_eff = rep(1, rows), cores = 2))$estimates["looic", 1],
    targets[1]
  )
  race(
    paste("WAIC,", shape), function() score_waic(log_lik)$estimate,
    "`loo::waic()`", function() quiet(loo::waic(log_lik))$estimates["waic", 1], targets[2]
  )
}
race_matrix(4000, 5000, c(30, 5))
race_matrix(1000, 100)
