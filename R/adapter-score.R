# Finished scores.

#' @export
as_model.occam_score <- function(x, ...) {
  model_of(x, "occam_model_score", x$basis, x$df, x$criterion, finished = x)
}

#' @export
fit_label.occam_score <- function(x) {
  basis_label(x$basis)
}
