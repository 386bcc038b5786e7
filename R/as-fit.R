# Whatever users pass as a model becomes one of our fits, or a wrapper around another package's.

as_fit <- function(x, data = NULL, family = NULL, ...) {
  if (missing(x) || !is.object(x) || inherits(x, c("data.frame", "occam_result"))) {
    refuse_argument("x", "a formula or a fitted model", if (!missing(x)) x)
  }
  extras <- model_extras(...)
  if (inherits(x, "formula")) {
    family <- as_family(family)
    return(fit_design(read_design(x, data, family, extras, NULL), family))
  }
  if (is_bayesian(x)) {
    refuse("criterion", c(
      "AIC and BIC need the maximum of the likelihood, which a Bayesian fit does not have.",
      i = "Use {.fn score_dic}, {.fn score_waic} or {.fn score_loo}, or fit it with {.fn fit_ml}."
    ))
  }
  check_no_model_arguments(data, family, extras)
  if (inherits(x, "occam_ml")) {
    check_format(x)
  } else if (is_plain_glm(x)) {
    family <- as_family(x[["family"]])
    fit_design(adopt_design(x, family), family)
  } else {
    wrap_foreign(x)
  }
}

model_extras <- function(...) {
  if (...length() == 0L) {
    return(NULL)
  }
  extras <- rlang::enquos(...)
  unknown <- !names(extras) %in% c("weights", "offset", "subset")
  if (any(unknown)) refuse_dots(names(extras)[unknown])
  extras
}

check_no_model_arguments <- function(data, family, extras) {
  given <- c(if (!is.null(data)) "data", if (!is.null(family)) "family", names(extras))
  if (length(given) > 0L) {
    refuse("argument", c(
      "{.arg {given}} can only be used with a formula.",
      i = "A fitted model already has its own."
    ))
  }
}

# Classes that merely inherit from these, such as gam or rlm, are estimated in other ways.
is_plain_glm <- function(x) {
  class(x)[1L] %in% c("lm", "glm", "aov") &&
    (!inherits(x, "glm") || (identical(x$method, "glm.fit") && is_core_family(x$family)))
}

# The design of an lm or glm, with only the columns that it estimated.
adopt_design <- function(x, family) {
  columns <- fitted_model_frame(x)
  terms <- stats::terms(x)
  variables <- .subset(columns, TRUE)
  own <- variable_names(terms)
  names(variables)[seq_along(own)] <- own
  for (i in seq_along(variables)) {
    if (!is.double(variables[[i]]) || is.object(variables[[i]])) {
      variables[[i]] <- clean_variable(variables[[i]], names(variables)[i])
    }
  }
  frame <- new_frame(terms, variables, columns)
  frame$data_names <- NULL
  frame$trusted <- TRUE
  frame$extras <- as.list(x$call)[names(x$call) %in% c("weights", "offset")]
  if (nlevels(variables[[1L]]) > 2L) frame$variables[[1L]] <- as.integer(variables[[1L]]) > 1L
  frame <- drop_missing(frame)
  if (!all(all.vars(terms) %in% names(variables))) {
    data <- recover_data(x)
    fitted <- list(ids = frame$ids, terms = terms, frame = frame$variables)
    rows <- if (is.data.frame(data)) fitted_positions(fitted, data)
    if (!is.null(rows)) {
      frame$raw <- lapply(as.list(data)[intersect(all.vars(terms), names(data))], take_rows, rows)
    }
  }

  design <- new_design(frame, family, x$contrasts)
  if (anyNA(x$coefficients)) design$selected <- unname(which(!is.na(x$coefficients)))
  c(design[!names(design) %in% c("origin", "dropped")], recover_sources(x, design$ids))
}

# A fit made with `model = FALSE` reads its data again, and they may have changed since.
fitted_model_frame <- function(x) {
  if (!is.null(x$model)) {
    return(x$model)
  }
  unchanged <- function() {
    kept <- !is.na(x$coefficients)
    eta <- stats::model.matrix(x)[, kept, drop = FALSE] %*% x$coefficients[kept] + (x$offset %||% 0)
    y <- stats::model.response(stats::model.frame(x))
    means <- x$fitted.values
    residuals <- x$residuals * stats::family(x)$mu.eta(drop(eta))
    same_values(eta, x$linear.predictors %||% means, 1e-6) &&
      (!is.numeric(y) || is.matrix(y) || same_values(y, means + residuals, 1e-6))
  }
  if (!isTRUE(tryCatch(unchanged(), error = function(error) FALSE))) {
    refuse("changed_data", c(
      "This fit did not keep its data, and they have since changed or gone.",
      i = "Fit it again with {.code model = TRUE}."
    ))
  }
  stats::model.frame(x)
}
