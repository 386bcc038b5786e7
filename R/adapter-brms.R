# brms, which supplies its own log likelihoods. `weights()` in its response multiplies them.

#' @export
as_model.brmsfit <- function(x, ...) {
  rlang::check_installed("brms")
  basis <- or_null(brms_basis(x, x$data)) %||%
    list(unchecked = paste("brmsfit", toString(or_null(x$family$family))))
  model_of(x, "occam_model_brms", basis, NA_real_, c("dic", "loo"), bayesian = TRUE, data = x$data)
}

#' @export
fit_label.brmsfit <- function(x) {
  fit_label(x$formula$formula)
}

# It stops at a response that it can't describe: a censored one, or several.
brms_basis <- function(x, data) {
  formula <- x$formula$formula
  response <- formula[[2L]]
  additions <- list()
  if (is_call_to(response, "|")) {
    calls <- variable_expressions(stats::terms(stats::as.formula(call("~", response[[3L]]))))
    additions <- stats::setNames(lapply(calls, `[[`, 2L), sub("^resp_", "", vapply(calls, function_name, "")))
    stopifnot(names(additions) %in% c("trials", "weights", "trunc", "se", "rate", "thres"))
    response <- response[[2L]]
  }
  kind <- brms_response(stats::family(x))
  if (!is.null(additions$trials)) response <- bquote(cbind(.(response), .(additions$trials) - .(response)))
  formula[[2L]] <- response
  flat <- stats::as.formula(call("~", response, 1), environment(formula))
  extras <- lapply(
    additions[intersect("weights", names(additions))], rlang::new_quosure, environment(formula)
  )
  frame <- read_frame(flat, data, extras)
  model <- list(
    likelihood = likelihood_of(NULL, kind),
    fields = list(foreign = TRUE, formula = formula, focus = if (NROW(x$ranef) > 0L) "conditional")
  )
  regression_basis(model, add_response(frame_observations(frame), frame, kind), NULL)
}

brms_response <- function(family) {
  name <- family$family
  stopifnot(!name %in% c("zero_one_inflated_beta", "cox", "custom", "mixture", "multinomial", "dirichlet"))
  if (name %in% c("cumulative", "sratio", "cratio", "acat", "categorical")) {
    "category"
  } else if (grepl("^bernoulli$|(^|beta_|inflated_)binomial$", name)) {
    "proportion"
  } else if (family$type == "int") {
    "count"
  } else if (grepl("^(hurdle|zero_inflated)_", name)) {
    "mass at zero"
  } else {
    "real"
  }
}

#' @export
model_draws.occam_model_brms <- function(model, newdata = NULL, ...) {
  x <- model$fit
  basis <- if (is.null(newdata) || !is.null(model$basis$unchecked)) model$basis else brms_basis(x, newdata)
  log_lik <- function(...) {
    values <- stan_log_lik(brms::log_lik(x, newdata = newdata, ...))
    if (is.null(basis$unweighted)) {
      values
    } else {
      values[, !row.names(newdata %||% x$data) %in% basis$unweighted, drop = FALSE]
    }
  }
  values <- log_lik()
  list(
    log_lik = values, chains = equal_chains(nrow(values), brms::nchains(x)), basis = basis,
    at_mean = function() drop(log_lik(point_estimate = "mean"))
  )
}

#' @export
model_held_out.occam_model_brms <- function(model, runs, groups) {
  decline("Can't refit a model from brms.", "Use LOO, or pass the result of `brms::kfold()`.")
}
