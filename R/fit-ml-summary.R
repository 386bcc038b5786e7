#' Summarise a maximum-likelihood fit
#'
#' @param object A fit from [fit_ml()].
#' @param ... Must be empty.
#' @return A list of class `occam_ml_summary`, named as [summary.lm()] names it:
#'   * `coefficients`, a matrix of estimates, standard errors and Wald tests;
#'   * `r.squared`, which for a GLM is the share of the null model's [deviance()] that is explained;
#'   * `adj.r.squared` and `fstatistic`, for a linear model;
#'   * `sigma`, `dispersion` and `df.residual`;
#'   * `deviance` (-2 times the log likelihood), `aic` and `bic`.
#' @examples
#' linear <- summary(fit_ml(brain ~ mass, hominins))
#' linear
#' linear$r.squared
#' @export
summary.occam_ml <- function(object, ...) {
  check_dots_empty(...)
  scores <- fit_criteria(object)
  result <- list(
    heading = fit_heading(object),
    coefficients = coefficient_table(object),
    shown = shown_coefficients(object)[object$estimated],
    aliased = is.na(object$coefficients),
    sigma = stats::sigma(object),
    dispersion = pearson_dispersion(object),
    df.residual = stats::df.residual(object),
    deviance = scores$aic$deviance,
    aic = scores$aic$estimate,
    bic = scores$bic$estimate,
    notes = fit_notes(object)
  )
  explained <- if (is_least_squares(object$family)) {
    variance_explained(object)
  } else {
    list(r.squared = r_squared(object))
  }
  structure(c(result, explained), class = c("occam_ml_summary", "occam_result"))
}

# A saturated fit says so in its notes.
fit_criteria <- function(fit) {
  suppressWarnings(model_scores(as_model(fit), c("aic", "bic")), classes = "occam_warning_saturated")
}

r_squared <- function(fit) {
  if (is_least_squares(fit$family) && is.null(fit$ridge)) {
    return(variance_explained(fit)$r.squared)
  }
  1 - stats::deviance(fit) / stats::deviance(leading_terms_fit(0L, fit))
}

coefficient_table <- function(fit) {
  estimate <- fit$coefficients[fit$estimated]
  se <- sqrt(diag(stats::vcov(fit)))[fit$estimated]
  p <- if (wald_df(fit) > 0) 2 * stats::pt(-abs(estimate / se), wald_df(fit)) else se
  table <- cbind(estimate, se, estimate / se, p)
  letter <- if (has_dispersion(fit$family)) "t" else "z"
  colnames(table) <- c("Estimate", "Std. Error", paste(letter, "value"), sprintf("Pr(>|%s|)", letter))
  table
}

# The explained sum of squares comes from the decomposition, so a small one keeps its digits.
variance_explained <- function(fit) {
  intercept <- attr(fit$design$terms, "intercept")
  effects <- fit$core$triangle %*% fit$core$coefficients
  explained <- sum(effects[seq_along(effects) > intercept]^2)
  effect_df <- fit$rank - intercept
  residual_df <- stats::df.residual(fit)
  r_squared <- if (effect_df > 0) explained / (explained + fit$core$loss) else 0
  f <- explained / effect_df / (fit$core$loss / residual_df)
  list(
    r.squared = r_squared,
    adj.r.squared = 1 - (1 - r_squared) * (effect_df + residual_df) / residual_df,
    fstatistic = if (effect_df > 0) c(value = f, numdf = effect_df, dendf = residual_df)
  )
}

fit_heading <- function(fit) {
  size <- count_of(stats::nobs(fit), "row")
  c(paste0(describe_family(fit$family), ", fitted to ", size), deparse1(stats::formula(fit)))
}

fit_notes <- function(fit) {
  aliased <- names(which(is.na(fit$coefficients)))
  c(
    dropped_note(fit$design$dropped),
    if (length(aliased) > 0L) {
      paste0("Not estimated, being aliased with earlier terms: ", enumerate(backtick(aliased)), ".")
    },
    if (is_exact(fit)) saturation_note,
    fit$notes
  )
}

#' @export
report.occam_ml <- function(x) {
  table <- data.frame(term = names(x$coefficients), estimate = format_digits(shown_coefficients(x)))
  new_report(fit_heading(x), table, notes = fit_notes(x))
}

# A coefficient is rounding error if its column moves the prediction by next to nothing.
shown_coefficients <- function(fit) {
  values <- fit$coefficients
  if (!any(abs(values) < 1e-9 * max(abs(values), 1, na.rm = TRUE), na.rm = TRUE)) {
    return(values)
  }
  spread <- if (is_least_squares(fit$family)) diff(range(fit$design$response)) else 1
  sds <- column_sds(fit$design)
  drop_noise(values, spread / replace(sds, sds == 0, 1))
}

#' @export
report.occam_ml_summary <- function(x) {
  values <- x$coefficients
  values[which(x$shown == 0 & values[, 2L] == 0), 3:4] <- NA
  table <- data.frame(
    term = as.character(rownames(values)),
    estimate = format_digits(x$shown),
    se = format_digits(values[, 2L]),
    statistic = format_fixed(values[, 3L]),
    p = format_p_value(values[, 4L])
  )
  names(table)[4L] <- substr(colnames(values)[3L], 1L, 1L)
  explained <- if (is.null(x$adj.r.squared)) {
    sprintf("R2 %s (share of deviance explained)", format_fixed(x$r.squared, 3L))
  } else {
    sprintf(
      "R2 %s (adjusted %s), sigma %s on %s df", format_fixed(x$r.squared, 3L),
      format_fixed(x$adj.r.squared, 3L), format_digits(x$sigma), format_count(x$df.residual)
    )
  }
  scores <- paste(c("Deviance", "AIC", "BIC"), format_fixed(c(x$deviance, x$aic, x$bic)))
  new_report(x$heading, table, c(explained, toString(scores)), x$notes)
}
