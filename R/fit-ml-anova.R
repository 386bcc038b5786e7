#' @rdname occam_ml-methods
#' @export
anova.occam_ml <- function(object, ..., test = NULL) {
  test <- test %||% default_test(object)
  test <- check_choice(test, c("F", "Chisq", "LRT"), "test")
  if (...length() == 0L) {
    labels <- attr(object$design$terms, "term.labels")
    fits <- c(lapply(seq_along(labels) - 1L, leading_terms_fit, fit = object), list(object))
    return(anova_table(fits, c("NULL", labels), "Terms added in order", test))
  }
  models <- lapply(list(object, ...), read_model)
  fits <- lapply(models, `[[`, "fit")
  if (!all(
    vapply(fits, function(fit) inherits(fit, "occam_ml") && identical(fit$family, object$family), NA)
  )) {
    refuse("argument", c(
      "{.fn anova} needs nested fits of one family.",
      i = "Use {.fn compare_fits} for other models."
    ))
  }
  if (any(vapply(fits, inherits, NA, "occam_ridge"))) refuse_ridge_inference()
  formulas <- vapply(fits, function(fit) deparse1(stats::formula(fit)), "")
  footing <- common_footing(lapply(models, `[[`, "basis"), formulas)
  if (!is.null(footing$jacobians)) refuse("response", "{.fn anova} needs one response.")
  anova_table(fits, seq_along(fits), paste0("Model ", seq_along(fits), ": ", formulas), test)
}

# The fit of the intercept and the first `count` terms.
leading_terms_fit <- function(count, fit) {
  columns_fit(fit, intersect(which(fit$design$assign <= count), fit$estimated))
}

columns_fit <- function(fit, columns) {
  design <- replace(fit$design, "selected", list(columns))
  suppressWarnings(fit_design(design, fit$family), classes = "occam_warning")
}

anova_table <- function(fits, labels, heading, test) {
  residual_df <- vapply(fits, stats::df.residual, 0)
  deviances <- vapply(fits, stats::deviance, 0)
  table <- data.frame(
    residual_df, deviances, c(NA, -diff(residual_df)), c(NA, -diff(deviances)),
    row.names = labels
  )
  names(table) <- c("Resid. Df", "Resid. Dev", "Df", "Deviance")
  largest <- fits[[which.min(residual_df)]]
  table <- stats::stat.anova(
    table,
    test = test,
    scale = pearson_dispersion(largest), df.scale = wald_df(largest), n = stats::nobs(largest)
  )
  heading <- c("Analysis of Deviance Table\n", heading)
  structure(table, heading = heading, class = c("anova", "data.frame"))
}
