# The group effects of a mixed model, as the core reads them.

covariance_structures <- c(
  "us", "diag", "homdiag", "cs", "homcs", "ar1", "hetar1", "ou", "exp", "gau", "mat", "toep", "rr"
)

# A formula's terms such as `x | g`, without any structure around them.
group_terms <- function(formula) {
  if (!any(all.names(formula) %in% c("|", "||"))) {
    return(NULL)
  }
  variables <- variable_expressions(or_null(stats::terms(formula, allowDotAsName = TRUE)))
  bare <- lapply(variables, function(x) if (is_call_to(x, covariance_structures)) x[[2L]] else x)
  bars <- Filter(function(x) is_call_to(x, c("|", "||")), bare)
  if (length(bars) > 0L) bars
}

# The same variables, as ordinary terms.
without_bars <- function(x) {
  if (is_call_to(x, covariance_structures) && is_call_to(x[[2L]], c("|", "||"))) x <- x[[2L]]
  if (is_call_to(x, c("|", "||"))) {
    return(call("+", call("(", x[[2L]]), call("(", x[[3L]])))
  }
  if (is_call_to(x, c("~", "+", "-", "("))) for (k in seq_along(x)[-1L]) x[[k]] <- without_bars(x[[k]])
  x
}

# Each of the `terms` has its factor's `name` and `codes`, its `columns`, their `covariance` and its number of
# `parameters`. `slopes` are the expressions that make those columns. `fixed` is the fixed effects' matrix,
# and `predictor(rows, coefficients)` their predictor.
group_effects <- function(terms, slopes, fixed, predictor = NULL) {
  terms <- unlist(lapply(terms, independent_terms), recursive = FALSE)
  names <- vapply(terms, `[[`, "", "name")
  factors <- lapply(split(terms, factor(names, unique(names))), function(same) {
    part <- function(field) lapply(same, `[[`, field)
    term <- rep(seq_along(same), vapply(part("columns"), ncol, 0L))
    covariance <- matrix(0, length(term), length(term))
    for (k in seq_along(same)) covariance[term == k, term == k] <- same[[k]]$covariance
    list(
      name = same[[1L]]$name, codes = as_codes(same[[1L]]$codes),
      columns = do.call(cbind, part("columns")) + 0,
      covariance = covariance, terms = term, parameters = sum(unlist(part("parameters")))
    )
  })
  list(
    factors = unname(factors), slopes = slopes, fixed = as.matrix(fixed) + 0, predictor = predictor,
    structured = !all(vapply(terms, is_unstructured, NA))
  )
}

is_unstructured <- function(term) {
  term$parameters == choose(ncol(term$columns) + 1, 2)
}

# A diagonal term is several. An unstructured one gets orthonormal columns, in which the search for its
# covariance does not depend on the origin or units of its slopes.
independent_terms <- function(term) {
  width <- ncol(term$columns)
  if (width > 1L && term$parameters == width && all(term$covariance[lower.tri(term$covariance)] == 0)) {
    return(unlist(recursive = FALSE, lapply(seq_len(width), function(j) {
      part <- list(
        columns = term$columns[, j, drop = FALSE], covariance = term$covariance[j, j, drop = FALSE],
        parameters = 1
      )
      independent_terms(replace(term, names(part), part))
    })))
  }
  decomposition <- qr(term$columns / sqrt(nrow(term$columns)), 1e-11)
  if (is_unstructured(term) && decomposition$rank == width) {
    term$columns <- qr.Q(decomposition) * sqrt(nrow(term$columns))
    term$covariance <- qr.R(decomposition) %*% term$covariance %*% t(qr.R(decomposition))
  }
  list(term)
}

# The terms of a fit that keeps Z', with a block of rows for each term. Within a block, effects stand level by
# level, or else column by column. `factors` is a list like lme4's `flist`. NULL if Z' has anything else.
sparse_terms <- function(zt, factors, covariances, parameters, by_level = TRUE) {
  groups <- as.list(factors)[attr(factors, "assign")]
  widths <- vapply(covariances, nrow, 0L)
  sizes <- widths * vapply(groups, nlevels, 0L)
  terms <- lapply(seq_along(groups), function(k) {
    level <- as.integer(groups[[k]]) - 1L
    columns <- vapply(seq_len(widths[k]) - 1L, function(j) {
      place <- if (by_level) level * widths[k] + j else j * nlevels(groups[[k]]) + level
      zt[cbind(sum(sizes[seq_len(k - 1L)]) + place + 1L, seq_along(level))]
    }, double(length(level)))
    list(
      name = names(groups)[k], codes = level, columns = columns, parameters = parameters[k],
      covariance = covariances[[k]][, , drop = FALSE]
    )
  })
  if (same_values(sum(abs(zt)), sum(abs(unlist(lapply(terms, `[[`, "columns")))))) terms
}

fixed_columns <- function(x, frame) {
  term_matrix(stats::delete.response(x$terms), frame, frame, x$contrasts)
}

formula_slopes <- function(formula) {
  lapply(group_terms(formula), `[[`, 2L)
}

# The factors of new rows. Their columns are found as combinations of one coding of all the slopes, so it does
# not matter which contrasts or structure the fit had.
new_effects <- function(effects, rows) {
  if (is.null(effects)) {
    return(NULL)
  }
  labels <- unlist(
    lapply(effects$slopes, function(x) attr(stats::terms(stats::as.formula(call("~", x))), "term.labels"))
  )
  terms <- stats::terms(stats::reformulate(c("1", labels)))
  fitted <- term_matrix(terms, rows$fitted, rows$fitted)
  new <- term_matrix(terms, rows$frame, rows$fitted)
  lapply(effects$factors, function(factor) {
    both <- carry_over(factor$columns, fitted, rbind(fitted, new))
    if (!isTRUE(all.equal(both[seq_len(nrow(fitted)), ], drop(factor$columns), check.attributes = FALSE))) {
      decline(
        "Can't compute this model's group effects for new rows.", "Make its slopes columns of the data."
      )
    }
    factor$codes <- as_codes(group_labels(factor$name, rows$frame))
    replace(factor, "columns", list(both[-seq_len(nrow(fitted)), , drop = FALSE]))
  })
}

# `name` is a variable of the frame, or a crossing such as "a:(b:c)".
group_labels <- function(name, frame) {
  if (name %in% names(frame)) {
    return(frame[[name]])
  }
  variables <- variable_names(stats::terms(stats::reformulate(name)))
  do.call(paste, unname(lapply(frame[variables], as_codes)))
}

# For BIC, the number of groups behind each parameter that they limit.
group_counts <- function(effects, rows) {
  factors <- likelihood_rows(list(values = list(), effects = effects$factors), rows)$effects
  # A smooth is written as the effects of a single group.
  factors <- Filter(function(factor) any(factor$codes != factor$codes[1L]), factors)
  if (length(factors) == 0L) {
    return(NULL)
  }
  levels <- vapply(factors, function(factor) length(unique(factor$codes)), 0)
  by_column <- core_column_groups(factors, take_rows(effects$fixed, rows))
  c(rep(levels, vapply(factors, `[[`, 0, "parameters")), by_column[is.finite(by_column)])
}
