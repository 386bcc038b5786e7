# The marginal means of some factors of an ANOVA, from a regression of the subjects' cells on the
# between-subject terms.

# Gives a matrix of the `means`, with a row for each combination of the between-subject `factors` and a column
# for each of the within-subject ones. `labels` names them, in the order of `factors`, beside the `group` and
# `cell` of each. Their covariance is the product of tcrossprod(group_root) and crossprod(error_root).
marginal_means <- function(study, factors) {
  subjects <- if (!study$blocked) suppressMessages(summarise_subjects(study), "occam_message")
  if (is.null(subjects)) {
    refuse("design", c(
      "Contrasts need independent rows, or subjects who each have every within-subject cell.",
      i = "If every treatment varies within the blocks, make them a term, as in {.code y ~ block + a * b}.",
      i = "For a split plot or nested units, analyse the mean of each unit, or use a mixed model."
    ))
  }
  within <- factors[factors %in% names(subjects$levels)]
  between <- setdiff(factors, within)
  grid <- expand.grid(lapply(subjects$levels, function(count) gl(count, 1L)))
  cell <- rep_len(cell_codes(grid[within]), ncol(subjects$cells))
  scores <- subjects$cells %*% (outer(cell, seq_len(max(cell)), "==") * max(cell) / length(cell))
  fit <- regress_scores(scores, subjects$between, between_terms(study, subjects, factors), study, between)

  group <- rep(seq_len(nrow(fit$means)), ncol(scores))
  cell <- match(seq_len(ncol(scores)), cell)[rep(seq_len(ncol(scores)), each = nrow(fit$means))]
  levels <- c(lapply(fit$levels, `[`, group), lapply(rlang::set_names(within), function(name) {
    structure(as.integer(grid[[name]])[cell], levels = levels(study$variables[[name]]), class = "factor")
  }))[factors]
  order <- do.call(order, unname(rev(levels)))
  c(fit, list(
    labels = do.call(paste, c(unname(levels), sep = ":"))[order], group = group[order],
    cell = as_codes(cell)[order], subjects = as.double(nrow(scores)),
    noise = (16 * .Machine$double.eps * max(abs(range(study$y))))^2,
    notes = unname(c(study$notes, subjects$notes))
  ))
}

# A logical matrix of the between-subject variables by their terms, of which the first is the mean. Contrasts
# that are wholly within subjects keep to the terms of their own stratum.
between_terms <- function(study, subjects, factors) {
  effects <- stratified_effects(study, names(subjects$levels))
  is_within <- rownames(effects) %in% names(subjects$levels)
  if (all(factors %in% names(subjects$levels))) {
    others <- (effects != (rownames(effects) %in% factors))[is_within, , drop = FALSE]
    effects <- effects[, colSums(others) == 0L, drop = FALSE]
  }
  terms <- cbind(matrix(FALSE, sum(!is_within), 1L), effects[!is_within, , drop = FALSE])
  terms[, !duplicated(effect_keys(terms)), drop = FALSE]
}

# With contrasts that sum to 0 and centred covariates, the marginal means of `factors` have only the terms
# that lie within them.
regress_scores <- function(scores, variables, terms, study, factors) {
  model <- anova_model(variables, nrow(scores), terms, study)
  widths <- term_widths(model$terms)
  # Without covariates, the subjects of a profile can be fitted by their mean.
  units <- if (ncol(model$products) == 0L) model$profiles else seq_len(nrow(scores))
  heads <- first_rows_of(units)
  if (length(heads) * sum(widths)^2 > 4e9) {
    refuse("too_large", c(
      "The model's {format_count(sum(widths))} columns are too many for contrasts.",
      i = "Run the ANOVA on the levels that you need to compare."
    ))
  }
  x <- do.call(cbind, lapply(model$terms, function(term) {
    columns <- sum_coded_columns(term)[model$profiles[heads], , drop = FALSE]
    if (term$product > 0L) columns * model$products[, term$product] else columns
  }))
  roots <- sqrt(tabulate(units))
  qr <- qr(roots * x, tol = 1e-9)
  kept <- qr$pivot[seq_len(qr$rank)]
  coefficients <- qr.coef(qr, rowsum(scores, units) / roots)[kept, , drop = FALSE]
  residuals <- scores - (x[, kept, drop = FALSE] %*% coefficients)[units, , drop = FALSE]

  groups <- first_rows_of(cross_codes(variables[factors], nrow(scores)))
  marginal <- rep(colSums(terms & !rownames(terms) %in% factors) == 0L, widths)
  check_estimable(all(which(marginal) %in% kept), nrow(scores) - qr$rank, factors)
  rows <- x[units[groups], kept, drop = FALSE] * rep(marginal[kept], each = length(groups))
  error <- qr(residuals, LAPACK = TRUE)
  df <- as.double(nrow(scores) - qr$rank)
  list(
    means = rows %*% coefficients, levels = lapply(variables[factors], `[`, groups), df = df,
    group_root = t(backsolve(qr.R(qr), t(rows), qr$rank, transpose = TRUE)),
    error_root = qr.R(error)[, order(error$pivot), drop = FALSE] / sqrt(df)
  )
}

check_estimable <- function(estimable, df, factors) {
  if (!estimable) {
    refuse("design", c(
      "The means of {.var {paste(factors, collapse = ':')}} are confounded with other terms.",
      i = "Compare the levels of an effect that has no confounded part."
    ))
  }
  if (df < 1) {
    refuse("no_error_df", c(
      "No degrees of freedom are left for the error of these contrasts.", i = "Leave out an interaction."
    ))
  }
}

# The columns of a term of anova_model(), with a row for each profile.
sum_coded_columns <- function(term) {
  x <- matrix(0, length(term$first), term$width)
  widths <- Reduce(`*`, lapply(term$factors, function(factor) factor$counts - 1L), rep(1L, nrow(x)))
  for (rows in split(which(widths > 0L), term$first[widths > 0L])) {
    columns <- matrix(1, length(rows))
    for (factor in term$factors) {
      contrasts <- stats::contr.sum(factor$counts[rows[1L]])[factor$levels[rows], , drop = FALSE]
      columns <- columns[, rep(seq_len(ncol(columns)), each = ncol(contrasts)), drop = FALSE] *
        contrasts[, rep(seq_len(ncol(contrasts)), ncol(columns)), drop = FALSE]
    }
    x[rows, term$first[rows[1L]] - 1L + seq_len(ncol(columns))] <- columns
  }
  x
}
