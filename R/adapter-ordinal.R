# ordinal. Weights are copies.

#' @export
as_model.clm <- function(x, ...) {
  values <- function(rows) {
    part <- function(terms, coefficients, contrasts) {
      linear_predictor(rows, terms, coefficients, contrasts, FALSE)
    }
    thresholds <- if (is.null(x$nom.terms)) {
      drop(x$Theta)
    } else {
      parts <- lapply(asplit(x$alpha.mat, 2L), function(alpha) part(x$nom.terms, c(alpha), x$nom.contrasts))
      do.call(cbind, parts) %*% t(x$tJac)
    }
    sign <- if (identical(x$control$sign.location, "positive")) -1 else 1
    scale <- if (is.null(x$S.terms)) 1 else exp(part(x$S.terms, x$zeta, x$S.contrasts))
    c(
      category_bounds(rows, x$y.levels, thresholds),
      list(eta = part(x$terms, sign * x$beta, x$contrasts), scale = scale)
    )
  }
  regression_model(
    x, x$model %||% stats::model.frame(x), cumulative_likelihood(x$link), values,
    converged = all(x$convergence$code >= 0),
    differs = if (x$link == "cauchit") "cuts off the Cauchy's tails"
  )
}

# Its own frame lacks the variables of the group effects.
#' @export
as_model.clmm <- function(x, ...) {
  formula <- stats::formula(x)
  frame <- frame_from_call(x, without_bars(formula))
  covariances <- lapply(x$ST, tcrossprod)
  # It keeps no Z for a lone intercept.
  zt <- x[["Zt"]] %||% Matrix::fac2sparse(x$gfList[[1L]])
  terms <- sparse_terms(
    zt, x$gfList, covariances, choose(vapply(covariances, nrow, 0) + 1, 2), by_level = FALSE
  )
  # The thresholds are so many intercepts.
  fixed <- fixed_columns(x, frame)[, c(rep("(Intercept)", length(x$alpha)), names(x$beta)), drop = FALSE]
  predictor <- function(rows, coefficients) linear_predictor(rows, x$terms, coefficients, x$contrasts)
  values <- function(rows) {
    c(
      category_bounds(rows, x$y.levels, drop(x$Theta)),
      list(eta = predictor(rows, x$beta), scale = quote(stretch))
    )
  }
  effects <- group_effects(terms, formula_slopes(formula), fixed, predictor)
  converged <- x$optRes$convergence == 0 || is_near_maximum(x$gradient, or_null(solve(x$Hessian)))
  regression_model(x, frame, cumulative_likelihood(x$link), values, effects, converged)
}
