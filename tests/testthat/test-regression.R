# Every adapter, by family, weights and offset, against a likelihood that is written out here and maximised by
# brute force. The packages of one row fit the same model, so they must tie with it and with each other.
skip_on_cran()
needs(
  "future.apply", "glmmTMB", "lme4", "MASS", "mgcv", "nlme", "nnet", "ordinal", "pscl", "survival", "VGAM"
)

d <- adapter_data()
mixing <- function(y, zero, log_density) log(zero * (y == 0) + (1 - zero) * exp(log_density))
hurdling <- function(y, zero, log_density) ifelse(y == 0, log(zero), log1p(-zero) + log_density)
ordinal <- function(cdf) {
  function(y, eta, a) {
    cuts <- c(-Inf, 0, exp(a), Inf)
    log(cdf(cuts[y + 1] - eta) - cdf(cuts[y] - eta))
  }
}

# `density(y, eta, a)` has `extra` further parameters in `a`. The fitters lack formula, data and weights.
family_case <- function(response, extra, density, ..., mixed = FALSE, precisions = FALSE, tolerance = 2e-3) {
  list(
    response = response, extra = extra, density = density, fitters = eval(substitute(alist(...))),
    mixed = mixed,
    precisions = precisions, tolerance = if (mixed && !precisions) max(tolerance, 0.02) else tolerance,
    y = as.double(d[[all.vars(response)[1]]])
  )
}
normal <- function(y, eta, a, w = 1) dnorm(y, eta, exp(a) / sqrt(w), log = TRUE)
gamma_density <- function(y, eta, a) dgamma(y, exp(a), exp(a - eta), log = TRUE)
poisson_density <- function(y, eta, a) dpois(y, exp(eta), log = TRUE)
nbinom <- function(y, eta, a) dnbinom(y, exp(a), mu = exp(eta), log = TRUE)
logistic <- function(y, eta, a) dbinom(y, 6, plogis(eta), log = TRUE)
probit <- function(y, eta, a) dbinom(y, 6, pnorm(eta), log = TRUE)
trials <- quote(cbind(hits, 6 - hits))
times <- quote(survival::Surv(positive, event))

cases <- list(
  family_case(
    quote(real), 1, normal, lm(), glm(), mgcv::gam(), mgcv::gam(method = "REML"), mgcv::bam(),
    precisions = TRUE
  ),
  family_case(quote(real), 1, normal, glmmTMB::glmmTMB(), VGAM::vglm(family = VGAM::uninormal(zero = 2))),
  family_case(
    quote(heavy), 2, function(y, eta, a) dt((y - eta) / exp(a[1]), exp(a[2]), log = TRUE) - a[1],
    glmmTMB::glmmTMB(family = glmmTMB::t_family())
  ),
  family_case(quote(real), 1, normal, lme4::lmer(), mixed = TRUE, precisions = TRUE),
  family_case(quote(real), 1, normal, glmmTMB::glmmTMB(REML = TRUE), mixed = TRUE),
  family_case(
    quote(positive), 1, gamma_density, mgcv::gam(family = Gamma("log")),
    glmmTMB::glmmTMB(family = Gamma("log"))
  ),
  family_case(quote(positive), 1, gamma_density, glmmTMB::glmmTMB(family = Gamma("log")), mixed = TRUE),
  family_case(
    quote(positive), 1, function(y, eta, a) (a - log(2 * pi * y^3) - exp(a) * (y / exp(eta) - 1)^2 / y) / 2,
    glm(family = inverse.gaussian("log"), maxit = 100), mgcv::gam(family = inverse.gaussian("log"))
  ),
  family_case(
    quote(share), 1, function(y, eta, a) dbeta(y, exp(a) * plogis(eta), exp(a) * plogis(-eta), log = TRUE),
    glmmTMB::glmmTMB(family = glmmTMB::beta_family()), mgcv::gam(family = mgcv::betar(), method = "ML"),
    tolerance = 0.05
  ),
  family_case(
    quote(semicontinuous), 2, function(y, eta, a) hurdling(y, plogis(a[2]), gamma_density(y, eta, a[1])),
    glmmTMB::glmmTMB(family = glmmTMB::ziGamma("log"), ziformula = ~1)
  ),
  family_case(
    quote(semicontinuous), 2,
    function(y, eta, a) mgcv::ldTweedie(y, exp(eta), 1.05 + 0.9 * plogis(a[2]), exp(a[1]))[, 1],
    glmmTMB::glmmTMB(family = glmmTMB::tweedie())
  ),
  family_case(
    quote(count), 0, poisson_density, glm(family = poisson), mgcv::gam(family = poisson),
    glmmTMB::glmmTMB(family = poisson), VGAM::vglm(family = VGAM::poissonff)
  ),
  family_case(
    quote(count), 0, poisson_density, lme4::glmer(family = poisson), lme4::glmer(family = poisson, nAGQ = 9),
    glmmTMB::glmmTMB(family = poisson), mixed = TRUE
  ),
  family_case(
    quote(count), 1, nbinom, MASS::glm.nb(), glmmTMB::glmmTMB(family = glmmTMB::nbinom2),
    mgcv::gam(family = mgcv::nb(), method = "ML"), tolerance = 0.05
  ),
  family_case(quote(count), 1, nbinom, glmmTMB::glmmTMB(family = glmmTMB::nbinom2), mixed = TRUE),
  family_case(
    quote(count), 1, function(y, eta, a) dnbinom(y, exp(eta - a), mu = exp(eta), log = TRUE),
    glmmTMB::glmmTMB(family = glmmTMB::nbinom1)
  ),
  family_case(
    quote(count), 1, function(y, eta, a) VGAM::dgenpois1(y, exp(eta), 1 + exp(a), log = TRUE),
    glmmTMB::glmmTMB(family = glmmTMB::genpois)
  ),
  family_case(
    quote(inflated), 1, function(y, eta, a) mixing(y, plogis(a), poisson_density(y, eta)),
    pscl::zeroinfl(), glmmTMB::glmmTMB(family = poisson, ziformula = ~1)
  ),
  family_case(
    quote(inflated), 2, function(y, eta, a) mixing(y, plogis(a[2]), nbinom(y, eta, a[1])),
    pscl::zeroinfl(dist = "negbin"),
    glmmTMB::glmmTMB(family = glmmTMB::nbinom2, ziformula = ~1),
    tolerance = 0.05
  ),
  family_case(
    quote(inflated), 1, function(y, eta, a) mixing(y, plogis(a), poisson_density(y, eta)),
    glmmTMB::glmmTMB(family = poisson, ziformula = ~1), mixed = TRUE
  ),
  family_case(
    quote(inflated), 2,
    function(y, eta, a) hurdling(y, plogis(a[2]), nbinom(y, eta, a[1]) - log1p(-exp(nbinom(0, eta, a[1])))),
    pscl::hurdle(dist = "negbin"), pscl::hurdle(dist = "negbin", zero.dist = "poisson"),
    glmmTMB::glmmTMB(family = glmmTMB::truncated_nbinom2, ziformula = ~1)
  ),
  family_case(
    trials, 0, logistic, glm(family = binomial), mgcv::gam(family = binomial),
    glmmTMB::glmmTMB(family = binomial)
  ),
  family_case(
    trials, 0, probit, lme4::glmer(family = binomial("probit")),
    glmmTMB::glmmTMB(family = binomial("probit")),
    mixed = TRUE
  ),
  family_case(
    trials, 1, function(y, eta, a) VGAM::dbetabinom(y, 6, plogis(eta), plogis(-a), log = TRUE),
    glmmTMB::glmmTMB(family = glmmTMB::betabinomial)
  ),
  family_case(quote(rating), 1, ordinal(plogis), MASS::polr(), ordinal::clm()),
  family_case(
    quote(rating), 1, ordinal(function(z) -expm1(-exp(z))), MASS::polr(method = "cloglog"),
    ordinal::clm(link = "cloglog")
  ),
  family_case(quote(rating), 1, ordinal(pnorm), ordinal::clmm(link = "probit"), mixed = TRUE),
  family_case(
    times, 1,
    function(y, eta, a) {
      ifelse(d$event, dweibull(y, exp(a), exp(eta), TRUE), pweibull(y, exp(a), exp(eta), FALSE, TRUE))
    },
    survival::survreg()
  ),
  family_case(
    times, 1,
    function(y, eta, a) ifelse(d$event, dlnorm(y, eta, exp(a), TRUE), plnorm(y, eta, exp(a), FALSE, TRUE)),
    survival::survreg(dist = "lognormal")
  )
)

# Each unit's deviance at the maximum.
true_deviances <- function(case, weighted, offset) {
  w <- if (weighted) d$w else 1
  deviances <- function(theta) {
    a <- theta[2 + seq_len(case$extra)]
    rows <- function(shift) {
      eta <- theta[1] + theta[2] * d$x + offset * d$off + shift
      y <- rep_len(case$y, length(eta))
      if (case$precisions) case$density(y, eta, a, w) else w * case$density(y, eta, a)
    }
    -2 * if (case$mixed) integrate_intercept(rows, exp(theta[length(theta)]), d$g) else rows(0)
  }
  start <- c(0.5, 0.3, double(case$extra), if (case$mixed) -0.5)
  deviances(silently(nlminb(start, function(theta) sum(deviances(theta))))$par)
}

fit_case <- function(case, fitter, weighted, offset, data = d) {
  terms <- c("x", if (offset) "offset(off)", if (case$mixed) "(1 | g)")
  formula <- reformulate(terms, case$response, env = list2env(list(data = data), parent = globalenv()))
  if (startsWith(deparse(fitter[[1]]), "pscl")) formula[[3]] <- call("|", formula[[3]], 1)
  if (identical(fitter[[1]], quote(VGAM::vglm)) && offset) {
    return(NULL) # Its offset applies to every parameter.
  }
  call <- as.call(
    c(fitter[[1]], formula, data = quote(data), weights = if (weighted) quote(w), as.list(fitter)[-1])
  )
  silently(eval(call, environment(formula)))
}

expect_true_likelihood <- function(case, weighted, offset) {
  truth <- true_deviances(case, weighted, offset)
  for (fitter in case$fitters) {
    fit <- fit_case(case, fitter, weighted, offset)
    if (is.null(fit)) next
    info <- paste(deparse1(fitter), "weighted:", weighted, "offset:", offset)
    score <- expect_untouched(fit, quietly(score_deviance(fit)))
    expect_lt(abs(sum(score$pointwise) - sum(truth)), case$tolerance, label = info)
    expect_close(score$pointwise, truth, 0.03, info)
    expect_close(score$df, 2 + case$extra + case$mixed, 1e-6, info)
    if (!inherits(fit, "vglm")) {
      expect_close(quietly(score_deviance(fit, d))$pointwise, score$pointwise, 1e-7, info)
    }
  }
}

expect_tie <- function(case) {
  fits <- lapply(case$fitters, fit_case, case = case, weighted = TRUE, offset = TRUE)
  fits <- Filter(Negate(is.null), fits)
  criteria <- c("aic", "bic", "kfold")
  table <- expect_untouched(
    fits[[length(fits)]],
    silently(compare_fits(fits, data = d, criteria = criteria, by = "aic", folds = rep(1:2, 60)))
  )
  ranges <- vapply(table[criteria], function(x) diff(range(x)), 0)
  expect_true(all(ranges < c(1, 1, 40) * case$tolerance), info = toString(ranges))
  expect_true(all(is.finite(table$se_delta)))
}

# Every model of the same rows moves by the same Jacobian, so no ranking changes.
expect_unit_free <- function(case, variable) {
  scaled <- replace(d, variable, list(10 * d[[variable]]))
  has_density <- case$y != 0 & (d$event == 1 | !identical(case$response, times))
  jacobian <- 2 * log(10) * sum(has_density * if (case$precisions) 1 else d$w)
  for (fitter in case$fitters) {
    aic <- function(data) quietly(score_aic(fit_case(case, fitter, TRUE, FALSE, data)))$estimate
    expect_close(aic(scaled) - aic(d), jacobian, 1e-5)
  }
}

for (case in cases) {
  fitters <- toString(vapply(case$fitters, deparse1, ""))
  test_that(paste(deparse(case$response), if (case$mixed) "in groups", "by", fitters), {
    for (weighted in c(FALSE, TRUE)) for (offset in c(FALSE, TRUE)) {
      expect_true_likelihood(case, weighted, offset)
    }
    expect_tie(case)
    variable <- all.vars(case$response)[1]
    if (variable %in% c("real", "heavy", "positive", "semicontinuous")) expect_unit_free(case, variable)
  })
}
