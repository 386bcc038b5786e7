for (peer in c("lme4", "mlmRev", "posterior", "rstanarm")) {
  if (!has(peer)) stop("These benchmarks need the ", peer, " package.")
}

# The least bulk ESS of any parameter or effect, in an array of iterations by chains by parameters.
least_ess <- function(draws) min(apply(draws, 3L, posterior::ess_bulk), na.rm = TRUE)

# Each run of ours has its own seed, and the median counts. The coefficients' means must agree.
race_draws <- function(job, ours, theirs, target) {
  runs <- replicate(5L, {
    seconds <- system.time(fit <- ours())[["elapsed"]]
    means <- colMeans(as.matrix(fit))[seq_along(theirs$means)]
    stopifnot(fit$converged, abs(means - theirs$means) < 0.25 * theirs$sds)
    c(seconds, least_ess(as.array(fit)) / seconds)
  })
  rate <- stats::median(runs[2L, ])
  describe <- function(rate, seconds) {
    paste0(format(signif(rate, 2), big.mark = ",", scientific = FALSE), " (", format_seconds(seconds), ")")
  }
  ratio <- rate / theirs$rate
  table_row(
    job, describe(rate, stats::median(runs[1L, ])), describe(theirs$rate, theirs$seconds),
    paste0(format(signif(ratio, 2), big.mark = ","), "x"), paste0(target, "x", if (ratio < target) ", missed")
  )
}

race_model <- function(job, formula, data, family, target, lines) {
  seconds <- system.time(
    fit <- rstanarm::stan_glmer(formula, data, family, refresh = 0, cores = 2, seed = 1)
  )[["elapsed"]]
  fixed <- as.matrix(fit)[, names(lme4::fixef(fit))]
  theirs <- list(
    seconds = seconds, rate = least_ess(as.array(fit)) / seconds, means = colMeans(fixed),
    sds = apply(fixed, 2L, stats::sd)
  )
  race_draws(job, function() fit_bayes(formula, data, family), theirs, target)
  race_draws("The same as an `alist()`", function() fit_bayes(lines, data), theirs, 10)
}

table_heading("Multilevel models", c("Effective draws a second", "occam", "rstanarm", "Ratio", "Target"))

race_model(
  "`sleepstudy`, correlated slopes", Reaction ~ Days + (Days | Subject), lme4::sleepstudy, gaussian(), 200,
  alist(
    Reaction ~ normal(u[Subject] + v[Subject] * Days, sigma), a ~ normal(300, 140), b ~ normal(0, 50),
    c(u, v)[Subject] ~ multi_normal(c(a, b), Rho, tau), tau ~ exponential(0.02), Rho ~ lkj_corr(1),
    sigma ~ exponential(0.02)
  )
)
race_model(
  "`Exam`, correlated slopes", normexam ~ standLRT + sex + (standLRT | school), mlmRev::Exam, gaussian(),
  1000,
  alist(
    normexam ~ normal(u[school] + v[school] * standLRT + m * (sex == "M"), sigma),
    c(a, b, m) ~ normal(0, 2.5),
    c(u, v)[school] ~ multi_normal(c(a, b), Rho, tau), tau ~ exponential(1), Rho ~ lkj_corr(1),
    sigma ~ exponential(1)
  )
)
race_model(
  "`Contraception`, logistic", use ~ age + I(age^2) + urban + livch + (1 | district), mlmRev::Contraception,
  binomial(), 30,
  alist(
    use ~ bernoulli(p),
    logit(p) <- u[district] + b1 * age + b2 * age^2 + b3 * (urban == "Y") + k1 * (livch == "1") +
      k2 * (livch == "2") + k3 * (livch == "3+"),
    c(a, b1, b2, b3, k1, k2, k3) ~ normal(0, 2.5), u[district] ~ normal(a, tau), tau ~ exponential(1)
  )
)

trials <- expand.grid(subject = 1:60, item = 1:40)
trials$x <- (trials$subject + trials$item) %% 2 - 0.5
trials$y <- with(trials, rbinom(2400, 1, plogis(0.5 + 0.6 * x + rnorm(60)[subject] + 0.7 * rnorm(40)[item])))
race_model(
  "60 subjects by 40 items, logistic", y ~ x + (1 | subject) + (1 | item), trials, binomial(), 10,
  alist(
    y ~ bernoulli(p), logit(p) <- a + b * x + z[subject] * s + w[item] * t, c(a, b) ~ normal(0, 2.5),
    z[subject] ~ normal(0, 1), w[item] ~ normal(0, 1), c(s, t) ~ exponential(1)
  )
)

table_heading("Multilevel growth", c("Job", "Time", "With ten times the groups", "Extra memory then"))

grouped_data <- function(groups, size, family) {
  data <- regression_data(groups * size, 2L)
  data$g <- sample.int(groups, nrow(data), replace = TRUE)
  data$y <- data$y + rnorm(groups)[data$g] + 0.3 * rnorm(groups)[data$g] * data$x1
  if (family == "binomial") data$y <- as.integer(data$y > 0)
  data
}
grow <- function(job, f, groups, size, family = "gaussian") {
  seconds <- function(data) format_seconds(system.time(f(data))[["elapsed"]])
  large <- grouped_data(10 * groups, size, family)
  memory <- paste(round(extra_megabytes(f, large)), "MB")
  table_row(job, seconds(grouped_data(groups, size, family)), seconds(large), memory)
}
grow("Gaussian slopes, 1,000 groups of 100", function(d) fit_bayes(y ~ x1 + x2 + (x1 | g), d), 1000, 100)
grow(
  "Gaussian intercepts and LOO by group, 1,000 groups of 100",
  function(d) score_loo(fit_bayes(y ~ x1 + x2 + (1 | g), d), d, groups = g), 1000, 100
)
grow(
  "Logistic intercepts, 200 groups of 20", function(d) fit_bayes(y ~ x1 + x2 + (1 | g), d, binomial()),
  200, 20, "binomial"
)
