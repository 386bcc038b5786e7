# The terms of an ANOVA, crossed or nested, as the core reads them. `effects` is a logical matrix of
# variables by effects.

effect_keys <- function(effects) {
  vapply(seq_len(ncol(effects)), function(j) paste(which(effects[, j]), collapse = " "), "")
}

effect_labels <- function(effects) {
  vapply(seq_len(ncol(effects)), function(j) paste(rownames(effects)[effects[, j]], collapse = ":"), "")
}

# `[a, b]` says whether b is nested in a, as in `a / b`: b never appears without the factor a.
nesting <- function(effects, covariates) {
  together <- tcrossprod(effects)
  nests <- together == rep(diag(together), each = nrow(together))
  nests & !t(nests) & !rownames(effects) %in% covariates
}

# Each interaction must have its margins, but for those that nesting rules out.
check_margins <- function(effects, nests) {
  keys <- c("", effect_keys(effects))
  for (name in rownames(effects)) {
    margins <- effects & rownames(effects) != name
    lacking <- which(!effect_keys(margins) %in% keys & colSums(effects & nests[name, ]) == 0L)[1L]
    if (!is.na(lacking)) {
      refuse("formula", c(
        "The formula has {.var {effect_labels(effects)[lacking]}} without
         {.var {effect_labels(margins)[lacking]}}.",
        i = "Cross the factors with {.code *}, or nest them with {.code /}.",
        i = "To compare two models, use {.fn bf_compare}."
      ))
    }
  }
}

# Rows with the same levels share a profile. Gives each row's; the `terms` of the `effects`, with a row for
# each profile; and the `products` of covariates that they hold. The first effect is empty: it is the mean.
anova_model <- function(variables, count, effects, study, shared = TRUE) {
  for (name in intersect(study$coded, names(variables))) check_not_measured(variables[[name]], name)
  variables <- variables[rownames(effects)]
  measured <- !vapply(variables, is.factor, NA)
  slopes <- covariate_products(variables[measured], effects[measured, , drop = FALSE], count)
  profiles <- if (shared) cross_codes(variables[!measured], count) else seq_len(count)
  rows <- if (shared) which(!duplicated(profiles))
  count <- max(profiles)
  variables <- lapply(variables, take_rows, rows)
  nests <- study$nests[names(variables), names(variables), drop = FALSE]
  factors <- Filter(is.factor, variables)
  places <- Map(function(x, name) places_in_nest(x, variables[nests[, name]]), factors, names(factors))
  entries <- pmax(ceiling(log2(vapply(variables, nlevels, 0L))), 1)
  check_memory(4 * count * sum(exp(log(entries) %*% effects)), "This ANOVA", "Leave out some interactions.")
  terms <- lapply(seq_len(ncol(effects)), function(j) {
    anova_term(rownames(effects)[effects[, j]], variables, places, nests, count, slopes$of_effect[j])
  })
  list(profiles = profiles, terms = terms, products = slopes$products, effects = effects)
}

# A matrix of the different `products`, and the column `of_effect`, which is 0 if it has no covariate.
covariate_products <- function(covariates, effects, count) {
  covariates <- lapply(covariates, unit_covariate)
  keys <- effect_keys(effects)
  heads <- which(!duplicated(keys) & nzchar(keys))
  products <- vapply(heads, function(j) Reduce(`*`, covariates[effects[, j]]), numeric(count))
  list(products = matrix(products, count), of_effect = match(keys, keys[heads], 0L))
}

unit_covariate <- function(x) {
  x <- as.double(x) - mean(as.double(x))
  if (any(x != 0)) x / max(abs(x)) else x
}

# Numbers the combinations that occur of some vectors of labels, in order of appearance.
cross_codes <- function(columns, count = length(columns[[1L]])) {
  codes <- rep(1, count)
  for (x in columns) {
    x <- if (is.factor(x)) as.integer(x) else as_codes(x)
    if (max(codes) > count) codes <- as_codes(codes)
    codes <- (codes - 1) * max(x) + x
  }
  as_codes(codes)
}

# A nested factor's levels are numbered afresh in each nest, so its labels may be reused or unique.
places_in_nest <- function(x, outer) {
  if (length(outer) == 0L) {
    return(list(levels = as.integer(x), counts = rep(nlevels(x), length(x))))
  }
  nest <- cross_codes(outer)
  cell <- cross_codes(list(nest, x))
  owners <- nest[!duplicated(cell)]
  counts <- tabulate(owners)
  list(levels = replace(owners, order(owners), sequence(counts))[cell], counts = counts[nest])
}

# In each of its nests, a term has the products of its other factors' contrasts and its covariates.
anova_term <- function(members, variables, places, nests, count, product) {
  outer <- rownames(nests)[rowSums(nests[, members, drop = FALSE]) > 0L]
  contrasted <- setdiff(intersect(members, names(places)), outer)
  if (length(outer) == 0L) {
    check_no_empty_cell(variables[contrasted])
  } else {
    check_full_nests(variables, outer, places[contrasted], nests)
  }
  term <- new_term(cross_codes(variables[outer], count), places[contrasted], product)
  if (term$width == 0L) {
    refuse("one_level", c(
      "{.var {contrasted}} has only one level in each {.var {paste(outer, collapse = ':')}}.",
      i = "Write the outer factor first, as in {.code school / class}."
    ))
  }
  term
}

# With only its `nest`, a term has a column that indicates each.
new_term <- function(nest, factors = list(), product = 0L) {
  heads <- !duplicated(nest)
  widths <- Reduce(`*`, lapply(factors, function(x) x$counts[heads] - 1L), rep(1L, sum(heads)))
  list(
    factors = factors, product = product, width = sum(widths),
    first = (cumsum(widths) - widths + 1L)[nest]
  )
}

term_widths <- function(terms) {
  vapply(terms, `[[`, 0L, "width")
}

# Codes repeat. Many values, some of them seen once, are a measurement.
check_not_measured <- function(x, name) {
  if (nlevels(x) > 10L && any(tabulate(x) == 1L)) {
    refuse("design", c(
      "{.var {name}} has {nlevels(x)} values, and looks like a measurement and not a factor.",
      i = "For a slope, use {.code covariates = ~ {name}}. For a factor, write {.code factor({name})}."
    ))
  }
}

check_no_empty_cell <- function(factors) {
  if (length(factors) == 0L) {
    return(invisible())
  }
  levels <- vapply(factors, nlevels, 0L)
  rows <- length(factors[[1L]])
  # With more cells than rows, the first few factors already leave one empty.
  factors <- factors[seq_len(min(length(levels), sum(cumprod(as.double(levels)) <= rows) + 1L))]
  levels <- levels[seq_along(factors)]
  codes <- suppressWarnings(cell_codes(factors))
  empty <- which(tabulate(codes, min(prod(levels), rows + 1)) == 0L)
  if (length(empty) > 0L) {
    cell <- mapply(function(x, i) levels(x)[i], factors, arrayInd(empty[1L], levels))
    described <- enumerate(sprintf("`%s` = \"%s\"", names(factors), cell), Inf)
    refuse("empty_cell", c(
      "The cell with {described} is empty.",
      i = "Leave out or merge a level, or leave out the interaction.",
      i = if (length(factors) > 1L) "If one factor is nested in another, write {.code outer / inner}."
    ))
  }
}

# In each nest, the factors whose `places` are given must be fully crossed.
check_full_nests <- function(variables, outer, places, nests) {
  nest <- cross_codes(variables[outer])
  cells <- cross_codes(c(list(nest), variables[names(places)]))
  needed <- Reduce(`*`, lapply(places, `[[`, "counts"), 1)
  row <- which(tabulate(nest[!duplicated(cells)])[nest] < needed)[1L]
  if (!is.na(row)) {
    beside <- function(names) Reduce(`&`, lapply(variables[names], function(x) x == x[row]), TRUE)
    check_no_empty_cell(lapply(rlang::set_names(c(outer, names(places))), function(name) {
      x <- variables[[name]]
      factor(x[nest == nest[row]], unique(x[beside(if (name %in% outer) outer else nests[, name])]))
    }))
  }
}
