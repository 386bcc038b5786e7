# Fits from other packages, read through logLik() and the other generics of stats.

wrap_foreign <- function(x) {
  family <- foreign_family(x)
  if (!is.null(family)) check_has_likelihood(family$family)
  notes <- NULL
  if (uses_reml(x)) {
    x <- refit_by_ml(x)
    notes <- announce("reml", "Refitted by maximum likelihood, since REML likelihoods of different ",
                      "fixed effects can't be compared.")
  }
  fit <- list(model = x, family = family, log_lik = foreign_log_lik(x), notes = notes)
  fit$measure <- foreign_measure(x, family)
  fit$design <- foreign_observations(x, family)
  structure(fit, class = "occam_foreign")
}

foreign_log_lik <- function(x) {
  log_lik <- tryCatch(if (isS4(x)) stats4::logLik(x) else stats::logLik(x), error = identity)
  if (length(log_lik) != 1L || is.na(log_lik) || is.null(attr(log_lik, "df"))) {
    refuse("no_likelihood", c(
      "Can't get a log likelihood from this {.cls {class(x)[1]}}.",
      i = "Pass a formula, or a fit whose {.fn logLik} gives one number and its degrees of freedom."
    ), parent = if (inherits(log_lik, "error")) log_lik)
  }
  log_lik
}

# With the identity link, since the other package supplies the means. NULL if it is not known.
foreign_family <- function(x) {
  if (inherits(x, c("nls", "gls", "lme"))) {
    return(as_family(NULL))
  }
  family <- or_null(stats::family(x))
  if (!is.list(family) || !rlang::is_string(family$family)) {
    return(NULL)
  }
  if (!startsWith(family$family, "Negative Binomial")) {
    # mgcv writes estimated parameters into the name.
    return(list(family = sub("[(].*", "", family$family), link = "identity"))
  }
  size <- if (is.null(family$getTheta)) environment(family$variance)$.Theta else family$getTheta(TRUE)
  list(family = "negative binomial", link = "identity", size = size)
}

has_core_density <- function(family) {
  isTRUE(family$family %in% c(names(family_links), "negative binomial"))
}

# A name for a likelihood that compares only with others of that name, or NULL to go by the family.
foreign_measure <- function(x, family) {
  if (inherits(x, "glmerMod") && lme4::getME(x, "devcomp")$dims[["nAGQ"]] > 1L) {
    # lme4 then leaves a constant out.
    paste(family$family, "glmer with nAGQ > 1")
  } else if (inherits(x, "coxph")) {
    strata <- grep("^(survival::)?strata[(]", variable_names(stats::terms(x)), value = TRUE)
    paste(c("coxph", x$method, sort(strata)), collapse = " ")
  }
}

uses_reml <- function(x) {
  if (inherits(x, "merMod")) {
    return(lme4::isREML(x))
  }
  (inherits(x, c("gls", "lme")) && x$method == "REML") ||
    (inherits(x, "glmmTMB") && isTRUE(x$modelInfo$REML))
}

refit_by_ml <- function(x) {
  if (inherits(x, "merMod")) {
    return(lme4::refitML(x))
  }
  # The call's arguments may have changed since, so it must first give the same fit again.
  again <- stats::getCall(x)
  formula <- stats::formula(x)
  again[[switch(class(x)[1L], gls = "model", lme = "fixed", "formula")]] <- formula
  if (!inherits(x, "glmmTMB")) {
    again[[1L]] <- call("::", quote(nlme), as.name(class(x)[1L]))
    again$data <- x[["data"]] %||% again$data
  }
  run <- function(again) or_null(eval(again, environment(formula) %||% globalenv()))
  repeated <- or_null(as.numeric(stats::logLik(run(again))))
  if (inherits(x, "glmmTMB")) again$REML <- FALSE else again$method <- "ML"
  refit <- if (same_values(as.numeric(stats::logLik(x)), repeated, 1e-7)) run(again)
  if (is.null(refit)) {
    refuse("reml", c(
      "This model was fitted by REML, and can't be refitted from its data.",
      i = "Fit it by maximum likelihood."
    ))
  }
  refit
}

# The response, weights and rows of a fit, in the form of a design. NULL if it does not give them.
foreign_observations <- function(x, family) {
  columns <- if (!inherits(x, c("nls", "gls", "lme"))) or_null(stats::model.frame(x))
  if (is.data.frame(columns) && length(columns) > 0L) {
    y <- columns[[1L]]
    weights <- if (inherits(x, "multinom")) x$weights else columns[["(weights)"]]
    ids <- attr(columns, "row.names")
  } else {
    y <- or_null(stats::fitted(x) + stats::residuals(x, type = "response"))
    if (!is.numeric(y) || length(y) == 0L) {
      return(NULL)
    }
    y <- y[!is.na(y)]
    weights <- if (inherits(x, "nls")) x$weights
    ids <- foreign_row_ids(x, length(y))
  }
  design <- list(ids = ids, weights = if (!is.null(weights)) as.double(weights))
  if (has_core_density(family)) {
    frame <- list(variables = list(response = clean_variable(y, "response")), magnitudes = 1)
    design <- add_response(design, frame, family)
  } else {
    design$response <- as.double(unclass(y))
    design$categorical <- is.factor(y)
  }
  c(design, or_null(recover_sources(x, ids)))
}

# These fits have no model frame, and the names of their residuals are groups or nothing.
foreign_row_ids <- function(x, size) {
  omitted <- stats::na.action(x)
  data <- recover_data(x)
  ids <- seq_len(size + length(omitted))
  if (is.data.frame(data) && nrow(data) == length(ids)) ids <- attr(data, "row.names")
  if (is.null(omitted)) ids else ids[-omitted]
}

#' @export
likelihood.occam_foreign <- function(fit) {
  deviance <- -2 * as.numeric(fit$log_lik)
  design <- fit$design
  n <- if (is.null(design) || is.null(fit$family)) {
    attr(fit$log_lik, "nobs") %||% or_null(stats::nobs(fit$model)) %||% NA
  } else {
    sample_size(design, fit$family)
  }
  pointwise <- take_rows(foreign_density(fit)$pointwise, counted_rows(design))
  list(
    deviance = deviance, pointwise = pointwise,
    se = if (is.null(pointwise)) NA_real_ else core_total(pointwise)[2L],
    df = attr(fit$log_lik, "df"), n = n
  )
}

# The dispersion and each row's deviance, where the rows are independent given their fitted means.
# The test of that is whether they add up to the model's own likelihood. Otherwise NULL.
foreign_density <- function(fit) {
  design <- fit$design
  means <- or_null(as.double(stats::na.omit(stats::fitted(fit$model))))
  if (!has_core_density(fit$family) || is.null(design) || length(means) != length(design$ids)) {
    return(NULL)
  }
  for (dispersion in foreign_dispersions(fit, means)) {
    pointwise <- deviance_at_means(design, fit$family, means, dispersion)
    if (same_values(sum(pointwise), -2 * as.numeric(fit$log_lik), 1e-7)) {
      return(list(dispersion = dispersion, pointwise = pointwise))
    }
  }
}

# Packages differ in the dispersion at which they take the likelihood.
foreign_dispersions <- function(fit, means) {
  if (!has_dispersion(fit$family)) {
    return(1)
  }
  weights <- fit$design$weights %||% rep(1, length(means))
  loss <- sum(stats_family(fit$family)$dev.resids(fit$design$response, means, weights))
  copies <- if (fit$family$family == "gaussian") sum(weights > 0) else sum(weights)
  c(loss / copies, if (inherits(fit$model, "gam")) c(fit$model$scale, fit$model$reml.scale))
}

deviance_at_means <- function(design, family, means, dispersion) {
  observations <- list(
    source_rows = length(means), variables = list(), products = list(), offset = means,
    response = design$response, weights = design$weights, trials = design$trials
  )
  core_deviance_at(observations, family, dispersion, runtime("Scoring"))
}
