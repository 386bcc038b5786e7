# The columns of each term, coded and named as model.matrix() does it. A term is the product of its
# variables, and a factor's coding is a matrix with a row for each level.

max_columns <- 10000

# The cells of the terms' table of variables by terms, term after term: each one's variable as one of
# the `members` of the `predictors`, and whether it takes `contrasts` or else keeps all its levels.
term_cells <- function(terms) {
  factors <- attr(terms, "factors")
  rows <- length(attr(terms, "variables")) - 1L
  cells <- seq_along(factors)[factors > 0L]
  variables <- (cells - 1L) %% rows + 1L
  predictors <- seq_len(rows)[match(seq_len(rows), variables, 0L) > 0L]
  list(
    predictors = predictors, labels = dimnames(factors)[[1L]][predictors],
    members = match(variables, predictors), contrasts = factors[cells] == 1L,
    orders = attr(terms, "order"), terms = attr(terms, "term.labels"), intercept = attr(terms, "intercept")
  )
}

# The cells of each term.
cells_by_term <- function(cells, values) {
  stats::setNames(split(values, rep.int(seq_along(cells$orders), cells$orders)), cells$terms)
}

term_products <- function(cells, variables) {
  members <- cells$members
  intercept <- cells$intercept
  levels <- widths <- integer(length(variables))
  for (i in seq_along(variables)) {
    levels[i] <- length(attr(variables[[i]], "levels"))
    widths[i] <- max(levels[i], dim(variables[[i]])[2L], 1L, na.rm = TRUE)
  }
  contrasts <- cells$contrasts & levels[members] > 0L
  # Without an intercept, the first factor keeps all its levels.
  if (intercept == 0L) contrasts[utils::head(which(levels[members] > 0L), 1L)] <- FALSE
  if (prod(widths[members], length(members)) > max_columns) {
    check_width(vapply(cells_by_term(cells, widths[members] - contrasts), prod, 0))
  }

  columns <- c(if (intercept == 1L) list("(Intercept)"), cells$terms, list())
  products <- rep.int(list(list(variables = integer(), codings = list())), length(columns))
  last <- 0L
  for (j in seq_along(cells$orders)) {
    own <- last + seq_len(cells$orders[j])
    last <- last + cells$orders[j]
    if (all(levels[members[own]] == 0L & widths[members[own]] == 1L)) {
      products[[j + intercept]] <- list(variables = members[own], codings = vector("list", length(own)))
    } else {
      product <- term_product(members[own], contrasts[own], variables, cells$labels)
      products[[j + intercept]] <- product[c("variables", "codings")]
      columns[[j + intercept]] <- product$columns
    }
  }
  list(
    products = products, columns = as.character(unlist(columns)),
    assign = rep.int(seq_along(columns) - intercept, lengths(columns))
  )
}

term_product <- function(members, contrasts, variables, labels) {
  codings <- vector("list", length(members))
  columns <- NULL
  for (k in seq_along(members)) {
    x <- variables[[members[k]]]
    own <- labels[members[k]]
    if (inherits(x, "factor")) x <- codings[[k]] <- factor_coding(x, contrasts[k], own)
    width <- dim(x)[2L]
    if (is.matrix(x) && (width > 1L || !is.null(codings[[k]]))) {
      own <- paste0(own, dimnames(x)[[2L]] %||% seq_len(width))
    }
    columns <- if (k == 1L) own else paste(columns, rep(own, each = length(columns)), sep = ":")
  }
  list(variables = members, codings = codings, columns = columns)
}

factor_coding <- function(x, contrast, label) {
  coding <- withCallingHandlers(
    stats::contrasts(x, contrasts = contrast),
    error = function(error) {
      refuse("variable", "Can't make contrasts for {.var {label}}.", parent = error)
    }
  )
  storage.mode(coding) <- "double"
  coding
}

# `widths` are the terms' numbers of columns, by name.
check_width <- function(widths) {
  if (sum(widths) > max_columns) {
    refuse("too_large", c(
      "The model has {format_count(sum(widths))} columns; the limit is {format_count(max_columns)}.",
      x = "{.var {names(which.max(widths))}} alone makes {format_count(max(widths))}.",
      i = "Check that no identifier or number is being used as a factor."
    ))
  }
}

# Variables of moderate size can have a product that is not.
check_product_sizes <- function(cells, design, magnitudes) {
  if (isTRUE(all(abs(log10(magnitudes)) * max(cells$orders) < 100))) {
    return(invisible())
  }
  magnitudes <- core_magnitudes(lapply(design$variables, take_rows, design$rows), runtime("Reading"))
  logs <- vapply(cells_by_term(cells, log10(magnitudes[cells$members])), sum, 0)
  for (term in cells$terms[is.finite(logs) & abs(logs) >= 100]) {
    refuse_magnitude(term, format_exp(logs[[term]] * log(10), 2L))
  }
}

model_columns <- function(design) {
  core_model_matrix(design, runtime("Reading"))
}

column_sds <- function(design) {
  core_column_sds(design, runtime("Reading"))
}

design_matrix <- function(design) {
  size <- as.double(length(design$ids)) * length(design_columns(design))
  check_memory(size, "The model matrix", "Fits and scores do not need it.")
  x <- model_columns(design)
  dimnames(x) <- list(design$ids, design_columns(design))
  x
}

# A design of another package's fit may use only some of its formula's columns.
design_columns <- function(design) {
  take_rows(design$columns, design$selected)
}
