# glmmTMB. Its weights multiply the log likelihood in every family. `phi` is the exponential of the dispersion
# model's predictor, and `shape` is the family's further parameter.

glmmtmb_likelihoods <- function() {
  list(
    gaussian = likelihood_of(~ normal(y, mean, exp(power * log_phi) * stretch), "real"),
    t = likelihood_of(~ student_t(y, shape, mean, phi), "real"),
    Gamma = likelihood_of(~ gamma(y, phi, phi / mean), "positive"),
    lognormal = likelihood_of(
      ~ lognormal(y, log(mean) - log1p((phi / mean)^2) / 2, sqrt(log1p((phi / mean)^2))), "positive"
    ),
    beta = likelihood_of(~ beta(y, mean * phi, (1 - mean) * phi), "positive"),
    tweedie = likelihood_of(~ tweedie(y, mean, phi, shape), "mass at zero"),
    binomial = likelihood_of(~ binomial(y, trials, mean), "proportion", "trials"),
    betabinomial = likelihood_of(~ beta_binomial(y, trials, mean, phi), "proportion", "trials"),
    poisson = likelihood_of(~ poisson(y, mean), "count"),
    nbinom1 = likelihood_of(~ negative_binomial(y, mean / phi, mean), "count"),
    nbinom2 = likelihood_of(~ negative_binomial(y, phi, mean), "count"),
    genpois = likelihood_of(~ generalised_poisson(y, mean / sqrt(phi), 1 - 1 / sqrt(phi)), "count"),
    compois = likelihood_of(NULL, "count")
  )
}

#' @export
as_model.glmmTMB <- function(x, ...) {
  about <- x$modelInfo
  if (isTRUE(about$REML)) {
    call <- x$call
    call[[1L]] <- quote(glmmTMB::glmmTMB)
    return(refit_by_ml(x, call, list(REML = FALSE)))
  }
  if (length(about$priors) > 0L) {
    refuse_likelihood(x, "its priors move it off the maximum", "Fit it without `priors`.")
  }
  likelihood <- glmmtmb_likelihood(x)
  if (is.null(likelihood)) {
    return(unchecked_model(x))
  }
  effects <- glmmtmb_effects(x)
  if (!glmmtmb_has_rows(about, effects)) likelihood$density <- NULL
  laplace <- all(is.null(likelihood$density), any(lengths(about$reStruc) > 0L), !likelihood$gaussian)
  # Earlier versions model the Gaussian's variance, and later ones its SD.
  for (power in c(0.5, if (about$family$family == "gaussian") 1)) {
    model <- regression_model(
      x, x$frame, likelihood, glmmtmb_values(x, power), effects, glmmtmb_converged(x), stats::logLik(x),
      basis = if (length(about$reStruc$ziReStruc) > 0L) list(focus = "marginal"),
      notes = if (laplace) "Its group effects are integrated out only by Laplace's approximation."
    )
    if (is.null(model$basis$unchecked)) break
  }
  model
}

# The core integrates a few effects for each group, on one predictor, and needs a dispersion above 0.
glmmtmb_has_rows <- function(about, effects) {
  !is.null(link_means[[about$family$link]]) && all(lengths(about$reStruc[-1L]) == 0L) &&
    all(vapply(effects$factors, function(factor) ncol(factor$columns) <= 50L, NA)) &&
    !identical(about$allForm$dispformula[[2L]], 0)
}

# It gives no likelihood where its Hessian is not positive definite.
glmmtmb_converged <- function(x) {
  stopped <- x$fit$convergence != 0 && !is_near_maximum(x$sdr$gradient.fixed, x$sdr$cov.fixed)
  if (stopped || is.na(stats::logLik(x))) "See `glmmTMB::diagnose()`, and simplify it." else TRUE
}

glmmtmb_likelihood <- function(x) {
  family <- x$modelInfo$family
  name <- sub("^truncated_", "", family$family)
  likelihood <- glmmtmb_likelihoods()[[name]]
  inflated <- length(glmmTMB::fixef(x)$zi) > 0L
  if (inflated && identical(likelihood$response, "real")) {
    refuse_likelihood(
      x, "it adds a probability of zero to a density, so its score changes with the response's units",
      "For a positive response with zeros, use `ziGamma()` or `tweedie()`."
    )
  }
  if (!is.null(likelihood$density)) {
    truncated <- name != family$family
    if (truncated) likelihood <- without_zeros(likelihood)
    if (inflated && likelihood$response == "positive") {
      # The density is ignored at zero, but must be finite there.
      likelihood$density <- rewrite(likelihood$density, y = quote(y + (y == 0) / 2))
      likelihood <- with_zeros(replace(likelihood, "response", "mass at zero"), "hurdle")
    } else if (inflated) {
      likelihood <- with_zeros(likelihood, "zero_inflated")
    }
  }
  if (!is.null(likelihood)) c(likelihood, gaussian = name == "gaussian" && family$link == "identity")
}

# Its `offset` argument is written into the formula too.
glmmtmb_predictor <- function(x, part) {
  matrix <- grep(c(cond = "^X$", zi = "^Xzi$", disp = "^Xd(isp)?$")[[part]], names(x$obj$env$data))
  contrasts <- attr(x$obj$env$data[[matrix]], "contrasts") %||% x$modelInfo$contrasts
  function(rows, coefficients = glmmTMB::fixef(x)[[part]]) {
    if (part != "cond" && length(coefficients) == 0L) {
      return(0)
    }
    linear_predictor(rows, x$modelInfo$terms[[part]]$fixed, coefficients, contrasts, FALSE)
  }
}

glmmtmb_values <- function(x, power) {
  constants <- list(
    mean = link_means[[x$modelInfo$family$link]], power = power, phi = quote(exp(log_phi) * stretch),
    zero = quote(plogis(logit_zero)), shape = glmmTMB::family_params(x)
  )
  parts <- c(eta = "cond", log_phi = "disp", logit_zero = "zi")
  function(rows) c(constants, lapply(parts, function(part) glmmtmb_predictor(x, part)(rows)))
}

glmmtmb_effects <- function(x) {
  factors <- x$modelInfo$reTrms$cond$flist
  if (length(factors) == 0L) {
    return(NULL)
  }
  parameters <- vapply(x$modelInfo$reStruc$condReStruc, `[[`, 0, "blockNumTheta")
  terms <- sparse_terms(Matrix::t(glmmTMB::getME(x, "Z")), factors, glmmTMB::VarCorr(x)$cond, parameters)
  group_effects(
    terms, formula_slopes(x$modelInfo$allForm$formula), glmmTMB::getME(x, "X"),
    if (is.null(x$modelInfo$map)) glmmtmb_predictor(x, "cond")
  )
}
