for (peer in c("MASS", "rstanarm", "bridgesampling")) {
  if (!has(peer)) stop("These benchmarks need the ", peer, " package.")
}

table_heading("Marginal likelihoods")

# rstanarm puts the intercept's prior at the mean predictors, which are 0 here.
births <- data.frame(low = MASS::birthwt$low, scale(MASS::birthwt[c("age", "lwt", "smoke", "ht", "ui")]))
ours <- function() {
  fit <- fit_bayes(low ~ ., births, binomial(), alist(Intercept ~ dnorm(0, 5), . ~ dnorm(0, 2.5)))
  score <- score_evidence(fit)
  stopifnot(score$mcse / 2 < 0.02)
  -score$estimate / 2
}
theirs <- function() {
  fit <- rstanarm::stan_glm(
    low ~ ., binomial(), births, prior = rstanarm::normal(0, 2.5), prior_intercept = rstanarm::normal(0, 5),
    refresh = 0, diagnostic_file = file.path(tempdir(), "chain.csv")
  )
  bridgesampling::bridge_sampler(fit, silent = TRUE)$logml
}
race("Logistic fit and evidence, 189 x 6", ours, "`stan_glm()`, `bridge_sampler()`", theirs, 30, 3e-4)
