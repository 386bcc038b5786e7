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
    levels <- widths <- integer(length(variables))
    for (i in seq_along(variables)) {
      levels[i] <- length(attr(variables[[i]], "levels"))
      widths[i] <- max(levels[i], dim(variables[[i]])[2L], 1L, na.rm = TRUE)
    }
    # Without an intercept, the first factor keeps all its levels.
    if (!intercept) pattern[utils::head(which(pattern > 0L & levels > 0L), 1L)] <- 2L
    if (prod(widths, length(pattern)) > max_columns) check_width(pattern, widths, levels, call)
    labels <- dimnames(pattern)[[1L]]
    for (j in seq_len(dim(pattern)[2L])) {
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
  members <- seq_along(codes)[codes > 0L]
  codings <- vector("list", length(members))
  columns <- NULL
  for (k in seq_along(members)) {
    x <- variables[[members[k]]]
    if (inherits(x, "factor")) {
      x <- codings[[k]] <- factor_coding(x, codes[members[k]] == 1L, labels[members[k]], call)
    }
    own <- labels[members[k]]
    if (is.matrix(x) && (ncol(x) > 1L || !is.null(codings[[k]]))) {
      own <- paste0(own, colnames(x) %||% seq_len(ncol(x)))
    }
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

check_width <- function(pattern, sizes, levels, call) {
  widths <- apply((sizes - (levels > 0L & pattern == 1L))^(pattern > 0L), 2L, prod)
  if (sum(widths) > max_columns) {
    refuse("too_large", c(
      "The model has {format_count(sum(widths))} columns; the limit is {format_count(max_columns)}.",
      x = "{.var {names(which.max(widths))}} alone makes {format_count(max(widths))}.",
      i = "Check that no identifier or number is being used as a factor."
    ), call)
  }
}

model_columns <- function(design) {
  core_model_matrix(design, runtime("Reading"))
}

column_moments <- function(design) {
  core_column_moments(design, runtime("Reading"))
}

design_matrix <- function(design) {
  size <- as.double(length(design$ids)) * length(design_columns(design))
  check_memory(size, "The model matrix", "Fits and scores do not need it.", NULL)
  x <- model_columns(design)
  dimnames(x) <- list(design$ids, design_columns(design))
  x
}

# A design of another package's fit may use only some of its formula's columns.
design_columns <- function(design) {
  take_rows(design$columns, design$selected)
}
