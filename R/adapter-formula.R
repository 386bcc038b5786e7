# Formulas, which are fitted on their way to being scored.

#' @export
as_model.formula <- function(x, data = NULL, family = NULL, ...) {
  read_model(x, data, family, ...)
}

# The frame of a mixed formula holds its grouping factors and slopes as plain variables.
formula_frame <- function(formula, data, extras) {
  if (is.null(group_terms(formula))) {
    return(read_frame(formula, data, extras))
  }
  check_bars_added(formula)
  c(read_frame(without_bars(formula), data, extras), list(mixed = formula))
}

formula_criteria <- function(formula, by) {
  bayesian <- criterion_is(by, "bayesian")
  c(if (bayesian) "dic" else "aic", if (bayesian || is.null(group_terms(formula))) "loo", "kfold")
}

# With `detach`, the model is fit to be kept.
formula_model <- function(frame, family, bayesian, detach = FALSE) {
  if (!is.null(frame$mixed) && !bayesian) {
    return(as_model(fit_mixed(frame, family)))
  }
  design <- frame_design(frame, family)
  if (detach) design <- detach_design(design)
  if (bayesian) default_bayes_model(design, family) else as_model(fit_design(design, family))
}

# lme4's likelihood is right only for a linear model or a family without a dispersion.
fit_mixed <- function(frame, family) {
  design <- frame_observations(frame)
  if (length(design$ids) == 0L) refuse_no_rows(frame)
  add_response(design, frame, family_row(family)$response)
  fitter <- if (is_least_squares(family)) {
    quote(lme4::lmer(REML = FALSE))
  } else if (has_dispersion(family)) {
    quote(glmmTMB::glmmTMB())
  } else {
    quote(lme4::glmer())
  }
  if (!is_least_squares(family) && has_precisions(family) && !is.null(design$weights)) {
    refuse("weights", c(
      "Can't fit precision weights with this link and group effects.",
      i = "Drop {.arg weights}."
    ))
  }
  rlang::check_installed(as.character(fitter[[1L]][[2L]]), "to fit group effects.")
  data <- design_data(design)
  formula <- frame$mixed
  environment(formula) <- rlang::env(environment(formula), .data = data)
  extras <- Map(function(name, expression) {
    values <- take_rows(frame$variables[[paste0("(", name, ")")]], frame$rows)
    if (identical(or_null(eval(expression, data, environment(formula))), values)) expression else values
  }, names(frame$extras), frame$extras)
  arguments <- c(list(formula = formula, data = quote(.data)), extras, as.list(fitter)[-1L])
  if (!is_least_squares(family)) arguments$family <- stats_family(family)
  withCallingHandlers(
    eval(as.call(c(fitter[[1L]], arguments)), environment(formula)),
    # The adapter judges convergence for itself, and climbs on from estimates that fall short.
    warning = function(warning) {
      if (is_call_to(conditionCall(warning), "checkConv")) invokeRestart("muffleWarning")
    },
    error = function(error) {
      advice <- "Check the grouping factors, and give the slopes moderate units."
      refuse("formula", c("Can't fit the group effects.", i = advice), parent = error)
    }
  )
}
