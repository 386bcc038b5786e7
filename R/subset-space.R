# The models that a search may make from a formula's terms.

# The search as the core reads it, with the terms' `labels`, which are `free`, and their `columns`.
subset_space <- function(design, keep) {
  labels <- attr(design$terms, "term.labels")
  if (length(labels) == 0L) refuse("formula", "The formula has no terms to choose from.")
  pattern <- attr(design$terms, "factors") > 0L
  inside <- terms_inside(pattern)
  kept <- rowSums(inside[, kept_terms(keep, pattern), drop = FALSE]) > 0L
  check_codings_hold(design, pattern, kept)
  free <- which(!kept, useNames = FALSE)
  free <- free[order(colSums(pattern)[free])]
  if (length(free) > 62L) refuse_search(paste0("up to 2^", length(free)), length(free))
  columns <- lapply(free, function(term) which(design$assign == term))
  fixed <- which(!design$assign %in% free)
  list(
    labels = labels,
    free = free,
    columns = c(fixed, unlist(columns)),
    fixed_columns = length(fixed),
    widths = lengths(columns),
    margins = lapply(seq_along(free), function(t) {
      which(inside[free[seq_len(t - 1L)], free[t]], useNames = FALSE)
    })
  )
}

# Element [i, j] is TRUE if all of term i's variables are in term j. `pattern` is variables by terms.
terms_inside <- function(pattern) {
  crossprod(pattern, !pattern) == 0L
}

# The subsets in which each term has its `margins`, as a logical matrix of terms by subsets; the first is
# empty. Terms join in an `order` that puts margins first. NULL if there are over `most`.
marginal_subsets <- function(margins, order = seq_along(margins), most = Inf) {
  subsets <- matrix(FALSE, length(margins), 1L)
  for (term in order) {
    grown <- subsets[, colSums(!subsets[margins[[term]], , drop = FALSE]) == 0L, drop = FALSE]
    grown[term, ] <- TRUE
    subsets <- cbind(subsets, grown)
    if (ncol(subsets) > most) {
      return(NULL)
    }
  }
  subsets
}

kept_terms <- function(keep, pattern) {
  if (inherits(keep, "formula")) keep <- or_null(attr(stats::terms(keep), "term.labels")) %||% keep
  if (!is.null(keep) && !is.character(keep)) {
    refuse_argument("keep", "term labels, or a formula", keep)
  }
  key <- function(labels) {
    vapply(strsplit(plain_names(labels), ":", fixed = TRUE), function(x) paste(sort(x), collapse = ":"), "")
  }
  found <- if (length(keep) > 0L) match(key(keep), key(colnames(pattern))) else integer()
  if (anyNA(found)) {
    refuse("argument", c(
      "{.arg keep} has {.var {keep[is.na(found)]}}, which the formula lacks.",
      i = "Its terms are {.var {colnames(pattern)}}."
    ))
  }
  found
}

# The columns are built once. R codes a factor by what else is in the model, so its coding holds in
# every subset only if it rests on the term's own margins, or on a term that is always in.
check_codings_hold <- function(design, pattern, kept) {
  is_factor <- plain_names(rownames(pattern)) %in%
    plain_names(names(Filter(is.factor, design$variables)))
  if (!any(is_factor)) {
    return(invisible())
  }
  contrasted <- attr(design$terms, "factors") == 1L & is_factor
  keys <- c("", effect_keys(pattern))
  holds <- vapply(which(is_factor), function(i) {
    all(effect_keys(pattern & seq_along(is_factor) != i)[contrasted[i, ]] %in% keys)
  }, NA)
  with_factor <- which(colSums(pattern & is_factor) > 0L)
  shifting <- attr(design$terms, "intercept") == 0L &&
    length(with_factor) > 1L &&
    !kept[with_factor[1L]]
  if (!all(holds) || shifting) {
    refuse("formula", c(
      "The coding of this formula's factors would change from one subset to another.",
      i = "Give it an intercept, and give each interaction its margins with {.code *}."
    ))
  }
}

check_search_size <- function(space, design, family, best) {
  count <- core_count_subsets(space)
  limit <- if (is_least_squares(family)) {
    2^35
  } else {
    1e13 / (length(design$ids) * (length(design$columns) + 10)^2)
  }
  if (count > limit) refuse_search(format_count(count), length(space$free), limit)
  triangles <- if (is_least_squares(family)) 2 * (length(space$free) + 2) else 0
  check_memory(triangles * length(design$columns)^2, "This search", "Use fewer terms or levels.")
  check_memory(min(best, count) * (length(design$ids) + 1000), "Listing so many models", "Lower `best`.")
}

refuse_search <- function(count, terms, limit = 2^35) {
  refuse("too_large", c(
    "The {terms} terms make {count} models; the limit here is {format_count(floor(limit))}.",
    i = "Use fewer terms, fix some with {.arg keep}, or shrink them all with {.fn fit_ridge}."
  ))
}
