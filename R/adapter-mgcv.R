# mgcv. The likelihood is at the penalised estimates, and the degrees of freedom are effective ones.

#' @export
as_model.gam <- function(x, ...) {
  if (is.null(x[["aic"]])) {
    refuse_likelihood(
      x, "it is only the smooth part of a mixed model",
      "Pass the whole `gamm()` fit, or the `mer` of a `gamm4()` fit."
    )
  }
  likelihood <- if (class(x)[1L] %in% c("gam", "bam")) gam_likelihood(x)
  random <- any(vapply(x$smooth, inherits, NA, c("random.effect", "fs.interaction")))
  if (is.null(likelihood)) {
    model <- unchecked_model(x)
    if (random) model$basis$focus <- "conditional"
    return(model)
  }
  values <- function(rows) {
    eta <- if (is.null(rows$data)) x$linear.predictors else gam_predictor(x, rows)
    c(likelihood$constants, list(eta = eta, mean = x$family$linkinv(as.double(eta))))
  }
  # It forgets where its call was made, and so what the names in it mean.
  call <- x$call
  call[c("formula", "family")] <- list(x$formula, x$family)
  regression_model(
    x, x$model, likelihood, values, converged = !isFALSE(x$converged),
    basis = if (random) list(focus = "conditional"),
    differs = if ("dispersion" %in% all.vars(likelihood$density)) other_dispersion, call = call
  )
}

#' @export
as_model.gamm <- function(x, ...) {
  model <- as_model(x$lme)
  model$basis$label <- fit_label(x)
  model
}

# mgcv writes a family's estimates into its name.
gam_likelihood <- function(x) {
  family <- x$family
  name <- sub("[(].*", "", family$family)
  theta <- or_null(family$getTheta(TRUE)) %||% or_null(family$getTheta()) %||% environment(family$aic)$p
  likelihood <- switch(name,
    "Negative Binomial" = likelihood_of(~ negative_binomial(y, size, mean), "count"),
    "Beta regression" = likelihood_of(~ beta(y, mean * size, (1 - mean) * size), "positive"),
    "Scaled t" = likelihood_of(~ student_t(y, size, mean, scale), "real"),
    Tweedie = likelihood_of(~ tweedie(y, mean, dispersion, size), "mass at zero"),
    glm_likelihood(family)
  )
  if (!is.null(likelihood)) {
    dispersion <- if (name == "Tweedie") x$scale else best_dispersion(x, likelihood)
    size <- theta[1L] %||% environment(family$variance)$.Theta
    c(
      likelihood,
      list(constants = list(dispersion = dispersion, size = size, scale = if (length(theta) > 1L) theta[2L]))
    )
  }
}

# Its predict() ignores an `offset` argument, and gives a new level of a smooth no effect.
gam_predictor <- function(x, rows) {
  predictors <- rows$frame[setdiff(names(rows$frame), names(rows$fitted)[1L])]
  seen <- do.call(
    stats::complete.cases,
    c(list(seq_len(nrow(predictors))), unname(with_fitted_levels(predictors, rows$fitted)))
  )
  eta <- rep(NA_real_, length(seen))
  if (any(seen)) eta[seen] <- stats::predict(x, droplevels(rows$data[seen, , drop = FALSE]))
  eta + (rows$frame[["(offset)"]] %||% 0)
}

#' @export
fit_label.gamm <- function(x) {
  fit_label(x$gam)
}
