# The formula and data behind a finished ANOVA, as a list of arguments for read_study().

afex_arguments <- function(fit) {
  data <- fit$data$long
  within <- lapply(names(attr(fit, "within")), as.name)
  between <- stats::delete.response(stats::terms(fit$lm))
  covariates <- names(Filter(is.numeric, data[all.vars(between)]))
  # The covariates are crossed with the within factors too, as they were in the fit.
  effects <- if (length(attr(between, "term.labels")) > 0L) call("(", stats::formula(between)[[2L]])
  effects <- join_terms(c(effects, within), "*")
  if (length(within) > 0L) {
    crossed <- call("(", join_terms(within, "*"))
    effects <- bquote(.(effects) + Error(.(as.name(attr(fit, "id"))) / .(crossed)))
  }
  formula <- stats::as.formula(call("~", as.name(attr(fit, "dv")), effects), baseenv())
  list(
    formula = formula, data = data, covariates = covariates,
    type = if (attr(fit, "type") %in% c("2", "II")) 2L else 3L
  )
}

aov_arguments <- function(fit, data, covariates, call) {
  original <- attr(fit, "call") %||% fit$call
  if (!is.null(original$weights) || !is.null(original$offset)) {
    refuse("unsupported", c(
      "Can't use an ANOVA with weights or an offset.",
      i = "Compare its models with {.fn bf_compare}."
    ), call)
  }
  formula <- stats::formula(stats::terms(fit))
  arguments <- if (inherits(fit, "aovlist")) {
    stratified_arguments(fit, formula, original, data, call)
  } else {
    check_no_model_arguments(data, NULL, NULL, call)
    frame_arguments(fitted_model_frame(fit, call), stats::terms(fit))
  }
  if (is.null(covariates)) covariates <- fitted_covariates(arguments$formula, arguments$data)
  c(arguments, list(covariates = covariates))
}

# A model frame's columns are named by their expressions, so the formula must use those as names.
frame_arguments <- function(frame, terms) {
  expressions <- as.list(attr(terms, "variables"))[-1L]
  as_names <- function(x) {
    position <- match(list(x), expressions)
    if (!is.na(position) && identical(x, expressions[[position]])) {
      return(as.name(names(frame)[position]))
    }
    if (is.call(x)) x[-1L] <- lapply(as.list(x)[-1L], as_names)
    x
  }
  list(formula = as_names(stats::formula(terms)), data = frame)
}

# aov() with Error() keeps no data, so they are read again and checked against its rotated response.
stratified_arguments <- function(fit, formula, original, data, call) {
  env <- environment(formula)
  data <- data %||% or_null(eval(original$data, env))
  extras <- if (!is.null(original$subset)) list(subset = rlang::new_quosure(original$subset, env))
  unchanged <- function() {
    variables <- stats::reformulate(backtick(all.vars(formula[[3L]])), formula[[2L]], env = env)
    frame <- read_frame(variables, data, extras, call)
    rotated <- qr.qty(attr(fit, "error.qr"), as.double(take_rows(frame$variables[[1L]], frame$rows)))
    stored <- unlist(lapply(fit, function(stratum) stratum$fitted.values + stratum$residuals))
    same_values(sort(unname(stored)), sort(rotated), 1e-8)
  }
  if (!isTRUE(or_null(unchanged()))) {
    refuse("changed_data", c(
      "This fit did not keep its data, and they have since changed or gone.",
      i = "Pass the formula and the data instead."
    ), call)
  }
  list(formula = formula, data = data, extras = extras)
}

# aov() fitted a slope to every number. One with few values is a factor that was never declared.
fitted_covariates <- function(formula, data) {
  terms <- stats::terms(formula, specials = "Error")
  variables <- as.list(attr(terms, "variables"))[-c(1L, 2L, attr(terms, "specials")$Error + 1L)]
  measured <- Filter(function(variable) {
    x <- eval(variable, data, environment(formula))
    is.numeric(x) && length(unique(x)) > 10L
  }, variables)
  if (length(measured) > 0L) stats::as.formula(call("~", join_terms(measured)))
}
