# Results of loo(), waic() and kfold(). They hold each row's expected log predictive density, and no data.
# loo's Monte Carlo errors are by row, and do not add up, since the rows share their draws.

#' @export
as_model.loo <- function(x, ...) {
  criterion <- Find(
    function(name) paste0("elpd_", name) %in% colnames(x$pointwise), c("loo", "waic", "kfold")
  )
  if (is.null(criterion) || inherits(x, "psis_loo_ss")) {
    refuse("argument", c(
      "This {.cls {class(x)[1]}} does not score every row.",
      i = "Pass a result of {.fn loo::loo}."
    ))
  }
  column <- function(prefix) as.data.frame(x$pointwise)[[paste0(prefix, criterion)]]
  pointwise <- -2 * column("elpd_")
  penalty <- 2 * sum(column("p_") %||% NA)
  most_k <- most_pareto_k(attr(x, "dims")[1L] %||% Inf)
  flagged <- which(x$diagnostics$pareto_k > most_k)
  # rstanarm records whether the response was discrete.
  measure <- c("density", "probability")[attr(x, "discrete") + 1L]
  basis <- list(size = length(pointwise), measure = if (length(measure) == 1L) measure)
  as_model(new_score(
    criterion, list(basis = basis, df = NA_real_), pointwise, penalty = penalty,
    notes = psis_cautions(list(ids = seq_along(pointwise)), NULL, flagged, most_k),
    deviance = sum(pointwise) - penalty, draws = attr(x, "dims")[1L]
  ))
}
