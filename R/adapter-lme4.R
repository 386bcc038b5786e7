# lme4, and lmerTest's and afex's fits by it. The weights of lmer() are precisions, and those of glmer()
# are as in glm().

#' @export
as_model.merMod <- function(x, ...) {
  if (!class(x)[1L] %in% c("lmerMod", "lmerModLmerTest", "glmerMod")) {
    if (lme4::isREML(x)) refuse("reml", "Fit this model by maximum likelihood, not REML.")
    return(unchecked_model(x))
  }
  if (lme4::isREML(x)) {
    return(ml_model(lme4::refitML(x)))
  }
  family <- stats::family(x)
  likelihood <- glm_likelihood(family)
  nodes <- quadrature_nodes(x)
  check_glmer(x, likelihood, nodes)
  link <- link_means[[family$link]]
  effects <- lme4_effects(x)
  if (is.null(likelihood) || is.null(link) || is.null(effects)) {
    return(unchecked_model(x, if (nodes > 1L) "with nAGQ > 1"))
  }
  likelihood$gaussian <- lme4::isLMM(x)
  # glmer.nb() leaves a call of glmer() with its estimate, and logLik() counts a size that was only given.
  estimated <- !is.null(attr(x, "nevals"))
  constants <- list(
    mean = link, dispersion = bquote((.(stats::sigma(x)) * stretch)^2),
    size = if (estimated) bquote(.(likelihood$size) * stretch) else likelihood$size
  )
  values <- function(rows) c(constants, list(eta = effects$predictor(rows, lme4::fixef(x))))
  regression_model(
    x, stats::model.frame(x), likelihood, values, effects, lme4_converged(x),
    df = attr(stats::logLik(x), "df") - (!is.null(likelihood$size) && !estimated),
    differs = if (nodes > 1L) "leaves out a constant or has too few nodes",
    class = if (lme4::isLMM(x)) "occam_model_lmer", call = lme4_call(x, estimated)
  )
}

quadrature_nodes <- function(x) {
  if (lme4::isGLMM(x)) lme4::getME(x, "devcomp")$dims[["nAGQ"]] else 1L
}

lme4_call <- function(x, size_estimated) {
  call <- stats::getCall(x)
  if (size_estimated) {
    call[[1L]] <- quote(lme4::glmer.nb)
    call$family <- NULL
  }
  call
}

#' @export
as_model.mixed <- function(x, ...) {
  as_model(x$full_model)
}

check_glmer <- function(x, likelihood, nodes) {
  if (lme4::isGLMM(x) && "dispersion" %in% all.vars(likelihood$density)) {
    refuse_likelihood(
      x, "with a family that has a dispersion, glmer() does not maximise the likelihood",
      "Fit it with `glmmTMB::glmmTMB()`, or pass its formula with `data` and `family`."
    )
  }
  if (nodes == 0L) {
    refuse_likelihood(x, "with nAGQ = 0 it does not maximise the likelihood", "Use `nAGQ = 1`.")
  }
}

lme4_effects <- function(x) {
  covariances <- lme4::VarCorr(x)
  parameters <- choose(vapply(covariances, nrow, 0) + 1, 2)
  others <- length(lme4::fixef(x)) + (lme4::isLMM(x) || is_negative_binomial(stats::family(x)))
  # A structure such as cs() has fewer, which are put down to the widest term.
  spared <- sum(parameters) + others - attr(stats::logLik(x), "df")
  parameters[which.max(parameters)] <- max(parameters) - spared
  terms <- sparse_terms(lme4::getME(x, "Zt"), lme4::getME(x, "flist"), covariances, parameters)
  fixed <- lme4::getME(x, "X")
  predictor <- function(rows, coefficients) {
    linear_predictor(rows, stats::terms(x), coefficients, attr(fixed, "contrasts"))
  }
  if (!is.null(terms)) group_effects(terms, formula_slopes(stats::formula(x)), fixed, predictor)
}

# lme4's own test of the gradient gives many false alarms, so an alarm is put to a Newton step.
lme4_converged <- function(x) {
  about <- x@optinfo
  alarmed <- about$conv$opt != 0 || any(about$conv$lme4$code < 0)
  !alarmed || is_near_maximum(about$derivs$gradient / 2, or_null(solve(about$derivs$Hessian / 2)))
}

# Whether a Newton step would lower the deviance by too little to change a comparison.
is_near_maximum <- function(gradient, covariance) {
  length(covariance) > 0L && isTRUE(abs(sum(gradient * (covariance %*% gradient))) < 0.05)
}

#' @export
model_held_out.occam_model_lmer <- function(model, runs, groups) {
  parts <- if (!model$effects$structured) {
    core_mixed_folds(refit_problem(model), run_splits(runs), groups, runtime("Refitting"))
  }
  # lme4 copes with a fold that loses a column.
  if (is.null(parts) || any(lengths(parts) == 0L)) NextMethod() else gather_runs(runs, parts)
}
