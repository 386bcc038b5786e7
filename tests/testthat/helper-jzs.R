# A term's columns in the long data: orthonormal contrasts for fixed factors, indicators for subjects, and
# centred covariates.
jzs_columns <- function(term, data, subjects = "id") {
  parts <- lapply(strsplit(term, ":", fixed = TRUE)[[1L]], function(name) {
    x <- data[[name]]
    if (!is.factor(x)) {
      return(cbind(x - mean(x)))
    }
    (if (name == subjects) diag(nlevels(x)) else contr.poly(nlevels(x)))[x, , drop = FALSE]
  })
  Reduce(function(a, b) do.call(cbind, lapply(seq_len(ncol(b)), function(j) a * b[, j])), parts)
}

# The log marginal likelihood from the covariance of all the rows, on a product grid over each log(g).
jzs_by_grid <- function(terms, data, scales = c(fixed = 0.5, random = 1, covariates = sqrt(2) / 4),
                        step = 0.8) {
  n <- nrow(data)
  basis <- qr.Q(qr(matrix(1, n)), complete = TRUE)[, -1L]
  y <- crossprod(basis, data$y)
  kinds <- vapply(strsplit(terms, ":", fixed = TRUE), function(names) {
    if (!all(vapply(data[names], is.factor, NA))) "covariates" else if ("id" %in% names) "random" else "fixed"
  }, "")
  columns <- lapply(terms, function(term) crossprod(basis, jzs_columns(term, data)))
  shared <- kinds == "covariates"
  columns <- c(columns[!shared], if (any(shared)) list(sqrt(n) * qr.Q(qr(do.call(cbind, columns[shared])))))
  r <- scales[c(kinds[!shared], if (any(shared)) "covariates")]
  if (length(r) == 0L) {
    return(-(n - 1) / 2 * log(sum(y^2)))
  }
  kernels <- vapply(columns, function(x) c(tcrossprod(x)), numeric((n - 1)^2))
  g <- exp(t(expand.grid(lapply(r, function(r) seq(log(r^2) - 4.4, 13, step)))))
  logs <- apply(g, 2L, function(g) {
    root <- chol.default(diag(n - 1) + c(kernels %*% g))
    -sum(log(diag(root))) - (n - 1) / 2 * log(sum(backsolve(root, y, transpose = TRUE)^2))
  }) + colSums(log(step * r / sqrt(2 * pi * g)) - r^2 / (2 * g))
  max(logs) + log(sum(exp(logs - max(logs))))
}

# The log factor of each of the `effects` against the full model without it.
jzs_effects_by_grid <- function(effects, data, subjects = NULL, ...) {
  full <- jzs_by_grid(c(effects, subjects), data, ...)
  full - vapply(seq_along(effects), function(j) jzs_by_grid(c(effects[-j], subjects), data, ...), 0)
}

# Subjects in cells of the `between` factors, whose numbers are `sizes`, with every cell of the `within` ones.
jzs_study <- function(between, within = NULL, sizes = 4, effect = 0.5) {
  groups <- expand.grid(c(lapply(between, gl, 1), list(one = 1)))
  subjects <- groups[rep(seq_len(nrow(groups)), rep_len(sizes, nrow(groups))), , drop = FALSE]
  subjects$id <- gl(nrow(subjects), 1)
  subjects$x <- rnorm(nrow(subjects), rowSums(data.matrix(subjects[names(between)])) / 2)
  d <- merge(subjects, expand.grid(c(lapply(within, gl, 1), list(one = 1))))
  shifts <- lapply(d[c(names(between), names(within), "id")], function(x) rnorm(nlevels(x), 0, effect)[x])
  d$y <- rnorm(nrow(d), Reduce(`+`, shifts) + effect * d$x)
  d[names(d) != "one"]
}
