#' Effects of a multilevel fit
#'
#' For a formula with group terms, these give what they give for an lme4 fit, with posterior means in place
#' of estimates. `fixef()`, `ranef()` and `VarCorr()` are the generics of nlme, which lme4 also exports:
#' attach either, or write `nlme::ranef(fit)`.
#'
#' @param object,x A fit from [fit_bayes()] whose formula has group terms.
#' @param sigma Unused.
#' @param row.names,optional Unused.
#' @param ... Must be empty.
#' @return
#' * `fixef()`: a named vector of the coefficients, whose posterior covariance is `vcov()`.
#' * `ranef()`: a data frame of levels by effects for each grouping factor. `as.data.frame()` of it has a row
#'   for each effect, with its posterior mean `condval` and standard deviation `condsd`.
#' * `coef()`: the same data frames with the coefficients added, which gives each group's own line.
#' * `VarCorr()`: each factor's mean covariance matrix, with the means of its standard deviations and
#'   correlations as the attributes `stddev` and `correlation`. `as.data.frame()` of it has a row for each.
#' @examples
#' fit <- fit_bayes(weight ~ Time + (Time | Chick), ChickWeight)
#' head(coef(fit)$Chick)
#' if (requireNamespace("nlme")) head(as.data.frame(nlme::ranef(fit)))
#' @name occam_multilevel-methods
NULL

#' @rdname occam_multilevel-methods
#' @export
coef.occam_multilevel <- function(object, ...) {
  fixed <- fixef.occam_multilevel(object, ...)
  lapply(ranef.occam_multilevel(object), function(effects) {
    names <- union(names(fixed), names(effects))
    values <- matrix(0, nrow(effects), length(names), dimnames = list(row.names(effects), names))
    values[, names(fixed)] <- rep(fixed, each = nrow(effects))
    values[, names(effects)] <- values[, names(effects)] + as.matrix(effects)
    as.data.frame(values)
  })
}

#' @rdname occam_multilevel-methods
#' @exportS3Method nlme::fixef
fixef.occam_multilevel <- function(object, ...) {
  check_dots_empty(...)
  object$coefficients[object$design$columns]
}

#' @rdname occam_multilevel-methods
#' @export
vcov.occam_multilevel <- function(object, ...) {
  check_dots_empty(...)
  object$covariance[object$design$columns, object$design$columns, drop = FALSE]
}

#' @rdname occam_multilevel-methods
#' @exportS3Method nlme::ranef
ranef.occam_multilevel <- function(object, ...) {
  check_dots_empty(...)
  effects <- lapply(rev(object$design$groups), function(group) {
    places <- effect_places(group)
    size <- length(group$columns)
    moments <- vapply(seq_len(nrow(places)), function(level) {
      draws <- tcrossprod(object$draws[, places[level, ], drop = FALSE], group$basis)
      c(colMeans(draws), stats::cov(draws))
    }, double(size + size^2))
    means <- t(moments[seq_len(size), , drop = FALSE])
    dimnames(means) <- list(level_labels(group), group$columns)
    structure(as.data.frame(means), postVar = array(moments[-seq_len(size), ], c(size, size, nrow(places))))
  })
  structure(effects, class = "occam_ranef")
}

#' @export
print.occam_ranef <- function(x, ...) {
  print(unclass(x), ...)
  invisible(x)
}

#' @rdname occam_multilevel-methods
#' @export
as.data.frame.occam_ranef <- function(x, row.names = NULL, optional = FALSE, ...) {
  do.call(rbind, unname(Map(function(name, effects) {
    variances <- lapply(seq_along(effects), function(j) attr(effects, "postVar")[j, j, ])
    data.frame(
      grpvar = name, term = rep(names(effects), each = nrow(effects)), grp = row.names(effects),
      condval = unlist(effects, use.names = FALSE), condsd = sqrt(unlist(variances))
    )
  }, names(x), x)))
}

#' @rdname occam_multilevel-methods
#' @exportS3Method nlme::VarCorr
VarCorr.occam_multilevel <- function(x, sigma = 1, ...) {
  check_dots_empty(...)
  matrices <- lapply(rev(x$design$groups), function(group) {
    covariance <- covariance_draws(group, x$draws)
    own <- stats::setNames(seq_along(group$columns), group$columns)
    mean_of <- function(f) outer(own, own, Vectorize(function(i, j) mean(f(i, j))))
    structure(
      mean_of(covariance), stddev = vapply(own, function(i) mean(sqrt(covariance(i, i))), 0),
      correlation = mean_of(function(i, j) covariance(i, j) / sqrt(covariance(i, i) * covariance(j, j)))
    )
  })
  noise <- if (has_precisions(x$family)) x$draws[, "sigma"]
  structure(matrices, noise = if (!is.null(noise)) c(mean(noise^2), mean(noise)), class = "occam_varcorr")
}

#' @rdname occam_multilevel-methods
#' @export
as.data.frame.occam_varcorr <- function(x, row.names = NULL, optional = FALSE, ...) {
  parts <- Map(function(name, covariance) {
    pairs <- which(lower.tri(covariance) & covariance != 0, arr.ind = TRUE)
    cells <- rbind(which(diag(nrow(covariance)) == 1, arr.ind = TRUE), pairs)
    own <- cells[, 1L] == cells[, 2L]
    columns <- rownames(covariance)
    data.frame(
      grp = name, var1 = columns[cells[, 2L]], var2 = replace(columns[cells[, 1L]], own, NA),
      vcov = covariance[cells], sdcor = c(attr(covariance, "stddev"), attr(covariance, "correlation")[pairs])
    )
  }, names(x), x)
  noise <- attr(x, "noise")
  residual <- if (!is.null(noise)) list("Residual", NA, NA, noise[1L], noise[2L])
  `row.names<-`(do.call(rbind, c(unname(parts), list(residual))), NULL)
}

#' @export
print.occam_varcorr <- function(x, ...) {
  print(as.data.frame(x), row.names = FALSE, na.print = "", digits = 4L)
  invisible(x)
}

#' @export
formula.occam_multilevel <- function(x, ...) {
  stats::as.formula(x$design$mixed, environment(x$design$terms))
}
