# Which of a Bayesian fit's reported terms, such as `a[1]` or `r_g[low,x]`, are elements of one parameter.

# The parameter that each term is an element of, or else the term. A coefficient's brackets are a level's.
term_parameters <- function(fit, terms) {
  elements <- endsWith(terms, "]") & !terms %in% fit$design$columns
  replace(terms, elements, sub("[[].*", "", terms[elements]))
}

# For each vector or matrix parameter, an array of the names of its elements. One that is NA has no draws, but
# may have a value in the array's `constants`.
parameter_arrays <- function(fit) {
  if (is.null(fit$program)) {
    return(do.call(c, lapply(unname(fit$design$groups), group_arrays)))
  }
  terms <- reported_terms(fit)$term
  owners <- term_parameters(fit, terms)
  elements <- split(terms[owners != terms], in_order(owners[owners != terms]))
  Map(numbered_array, names(elements), elements, list(fit))
}

group_arrays <- function(group) {
  columns <- plain_names(group$columns)
  width <- length(columns)
  names <- covariance_names(group, seq_len(width))
  correlations <- matrix(NA_character_, width, width, dimnames = list(columns, columns))
  correlations[lower.tri(correlations)] <- names$correlations
  correlations[upper.tri(correlations)] <- t(correlations)[upper.tri(correlations)]
  # The columns of different terms are uncorrelated.
  correlations[outer(group$terms, group$terms, `!=`)] <- NA
  stats::setNames(nm = paste0(c("sd_", "cor_", "r_"), group$name), list(
    array(names$sds, width, list(columns)), structure(correlations, constants = diag(width)),
    matrix(effect_names(group), ncol = width, dimnames = list(level_labels(group), columns))
  ))
}

numbered_array <- function(name, terms, fit) {
  inside <- substr(terms, nchar(name) + 2L, nchar(terms) - 1L)
  numbers <- do.call(rbind, lapply(strsplit(inside, ",", fixed = TRUE), as.integer))
  sizes <- apply(numbers, 2L, max)
  # A matrix is sampled as its columns or as its rows.
  vectors <- if (length(sizes) == 1L) name else paste0(name, c("[,1]", "[1,]"))
  labels <- lapply(seq_along(sizes), function(k) {
    levels <- index_labels(fit, vectors[k])
    if (length(levels) == sizes[k]) levels else seq_len(sizes[k])
  })
  replace(array(NA_character_, sizes, labels), numbers, terms)
}

# The levels that index a vector in an alist(), or NULL.
index_labels <- function(fit, name) {
  indexed <- function(step) step$kind == "parameter" && step$name == name && !is.null(step$input)
  step <- Find(indexed, fit$program$steps, right = TRUE)
  if (!is.null(step)) levels(fit$design$variables[[step$input]])
}

# Each element's name with its labels, as `a[low]`; or with the dimension `open` left blank, as `r_g[,x]`.
labelled_elements <- function(name, elements, open = NULL) {
  labels <- expand.grid(dimnames(elements), stringsAsFactors = FALSE)
  labels[open] <- ""
  paste0(name, "[", do.call(paste, c(unname(labels), sep = ",")), "]")
}

# The terms, with levels in place of an alist()'s numbers, unless a level could be taken for another's number.
labelled_terms <- function(fit, terms) {
  arrays <- if (!is.null(fit$program)) parameter_arrays(fit)
  labels <- unlist(use.names = FALSE, Map(function(name, elements) {
    labels <- labelled_elements(name, elements)
    if (any(labels %in% elements)) elements else labels
  }, names(arrays), arrays))
  places <- match(terms, unlist(arrays, use.names = FALSE))
  replace(terms, !is.na(places), labels[places[!is.na(places)]])
}

# The terms that `pars` names, in its order. The default leaves out any group effects, unless they are all.
choose_terms <- function(fit, pars, effects = FALSE, arg = "pars") {
  reported <- reported_terms(fit)
  if (is.null(pars)) {
    return(reported$term[effects | !reported$effect | all(reported$effect)])
  }
  if (!is.character(pars) || length(pars) == 0L || anyNA(pars)) {
    refuse_argument(arg, "a character vector of parameters' names", pars)
  }
  aliases <- term_aliases(fit, reported$term)
  loosely <- function(names) gsub(" *([][,]) *", "\\1", plain_names(names))
  loose <- if (!all(pars %in% aliases$name)) loosely(aliases$name)
  unique(unlist(lapply(pars, function(name) {
    found <- if (name %in% aliases$name) aliases$name == name else loose == loosely(name)
    if (!any(found)) refuse_unknown_term(name, list(fit))
    # Where a name has two meanings, the first kind wins.
    aliases$term[found & aliases$kind == aliases$kind[which.max(found)]]
  })))
}

# Each `name` that stands for a `term`: its own, its parameter's or formula term's, or its row's or column's.
term_aliases <- function(fit, terms) {
  design <- fit$design
  arrays <- parameter_arrays(fit)
  kinds <- list(list(terms, terms), list(term_parameters(fit, terms), terms))
  if (is.null(fit$program)) {
    labels <- c(NA, attr(design$terms, "term.labels"))[design$assign + 1L]
    kinds <- c(kinds, list(list(labels, design$columns)))
  }
  for (name in names(arrays)) {
    elements <- arrays[[name]]
    for (open in c(list(NULL), if (is.matrix(elements)) 1:2)) {
      kinds <- c(kinds, list(list(labelled_elements(name, elements, open), c(elements))))
    }
  }
  names <- lapply(kinds, `[[`, 1L)
  stats::na.omit(list2DF(list(
    name = unlist(names), term = unlist(lapply(kinds, `[[`, 2L)), kind = rep(seq_along(kinds), lengths(names))
  )))
}

refuse_unknown_term <- function(name, fits) {
  terms <- lapply(fits, function(fit) reported_terms(fit)$term)
  owners <- unlist(Map(term_parameters, fits, terms), use.names = FALSE)
  terms <- unlist(terms, use.names = FALSE)
  near <- suggest_name(name, unique(c(owners, terms)))
  siblings <- unique(terms[owners != terms & owners == sub("[[].*", "", name)])
  refuse(c("parameter", "argument"), c(
    "There is no parameter {.var {name}}.",
    i = if (length(siblings) > 0L) {
      "Its elements are {enumerate(backtick(siblings), 3L)}."
    } else if (!is.null(near)) {
      "Did you mean {.var {near}}?"
    } else {
      "The parameters are {enumerate(backtick(unique(owners)), 10L)}."
    }
  ))
}
