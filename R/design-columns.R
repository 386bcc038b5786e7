# The columns of each term, coded and named as model.matrix() does it. A term is the product of its
# variables, and a factor's coding is a matrix with a row for each level.

max_columns <- 10000

# `predictors` gives the place of each of `variables` among the terms' variables.
term_products <- function(terms, predictors, variables, call) {
  intercept <- attr(terms, "intercept") == 1L
  products <- if (intercept) list(list(variables = integer(), codings = list())) else list()
  columns <- if (intercept) list("(Intercept)") else list()
  if (length(variables) > 0L) {
    pattern <- attr(terms, "factors")[predictors, , drop = FALSE]
    levels <- lengths(lapply(variables, attr, "levels"), use.names = FALSE)
    # Without an intercept, the first factor keeps all its levels.
    if (!intercept) pattern[utils::head(which(pattern > 0L & levels > 0L), 1L)] <- 2L
    check_width(pattern, variables, levels, call)
    labels <- rownames(pattern)
    dimnames(pattern) <- NULL
    for (j in seq_len(ncol(pattern))) {
      product <- term_product(pattern[, j], variables, labels, call)
      products[[j + intercept]] <- product[c("variables", "codings")]
      columns[[j + intercept]] <- product$columns
    }
  }
  list(
    products = products,
    columns = as.character(unlist(columns)),
    assign = rep.int(seq_along(columns) - intercept, lengths(columns))
  )
}

# `codes` is 1 for a variable that takes contrasts, 2 for one that keeps all its levels, or 0.
term_product <- function(codes, variables, labels, call) {
  members <- which(codes > 0L)
  codings <- vector("list", length(members))
  columns <- NULL
  for (k in seq_along(members)) {
    x <- variables[[members[k]]]
    if (inherits(x, "factor")) {
      x <- codings[[k]] <- factor_coding(x, codes[members[k]] == 1L, labels[members[k]], call)
    }
    own <- paste0(labels[members[k]], column_suffixes(x, coded = !is.null(codings[[k]])))
    columns <- if (k == 1L) own else paste(columns, rep(own, each = length(columns)), sep = ":")
  }
  list(variables = members, codings = codings, columns = columns)
}

factor_coding <- function(x, contrast, label, call) {
  coding <- withCallingHandlers(
    stats::contrasts(x, contrasts = contrast),
    error = function(error) {
      refuse("variable", "Can't make contrasts for {.var {label}}.", call, parent = error)
    }
  )
  storage.mode(coding) <- "double"
  coding
}

column_suffixes <- function(x, coded) {
  if (is.matrix(x) && (coded || ncol(x) > 1L)) colnames(x) %||% seq_len(ncol(x)) else ""
}

check_width <- function(pattern, variables, levels, call) {
  sizes <- pmax.int(levels, vapply(variables, NCOL, 1L, USE.NAMES = FALSE))
  if (prod(sizes) * ncol(pattern) <= max_columns) {
    return(invisible())
  }
  widths <- apply((sizes - (levels > 0L & pattern == 1L))^(pattern > 0L), 2L, prod)
  if (sum(widths) > max_columns) {
    refuse("too_large", c(
      "The model has {format_count(sum(widths))} columns; the limit is {format_count(max_columns)}.",
      x = "{.var {names(which.max(widths))}} alone makes {format_count(max(widths))}.",
      i = "Check that no identifier or number is being used as a factor."
    ), call)
  }
}

design_matrix <- function(design) {
  x <- core_model_matrix(design)
  dimnames(x) <- list(design$ids, design_columns(design))
  x
}

# A design of another package's fit may use only some of its formula's columns.
design_columns <- function(design) {
  take_rows(design$columns, design$selected)
}
