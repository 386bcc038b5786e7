# The N of BIC and AICc. A basis says by which rule it `counts`.

size_phrases <- c(
  rows = "", trials = " trials", copies = " copies", total = ", the total count",
  events = " events", given = ", as given"
)

size_rule <- function(design, response, copies) {
  if (!is.null(copies) && any(copies != 1 & copies != 0)) {
    if (response == "proportion") "trials" else "copies"
  } else if (response == "count" && is_contingency_table(design)) {
    "total"
  } else {
    "rows"
  }
}

sample_size <- function(basis) {
  if (is.null(basis$response)) {
    return(basis$size %||% NA_real_)
  }
  switch(basis$counts,
    rows = length(basis$ids) - sum(basis$given),
    total = sum(basis$response),
    events = sum((basis$copies %||% 1) * ((basis$censoring %||% (0 * basis$response)) == 0)),
    sum(basis$copies)
  )
}

# Any other rule knows more of the data than a count of rows does. `n` is the user's own.
shared_size <- function(bases, n = NULL) {
  if (!is.null(n)) {
    check_number(n, "a number of at least 1", function(x) x >= 1 && is.finite(x))
    return(list(n = n, counts = "given"))
  }
  special <- bases[vapply(bases, function(basis) (basis$counts %||% "rows") != "rows", NA)]
  if (length(special) > 0L) {
    sizes <- vapply(special, sample_size, 0)
    list(n = max(sizes), counts = special[[which.max(sizes)]]$counts)
  }
}

describe_size <- function(n, counts, symbol = "n") {
  if (!is.na(n)) paste0(symbol, " = ", format_size(n), size_phrases[counts %||% "rows"])
}

# N is what BIC and AICc count. Any other score is a sum over rows, however many trials or copies they hold.
describe_scored <- function(score) {
  held <- switch(score$counts %||% "rows", trials = "trials", copies = "copies", total = "counts in all")
  rows <- length(score$basis$ids)
  if (is.null(held) || rows == 0L || criterion_is(score$criterion, "sized")) {
    return(describe_size(score$n, score$counts))
  }
  paste0(count_of(rows, "row"), ", with ", format_size(score$n), " ", held)
}

format_size <- function(n) {
  if (is_whole(n)) format_count(n) else format_df(n)
}

# A count for each cell of a crossing of factors is a summary of that many observations (Raftery, 1995).
is_contingency_table <- function(design) {
  if (any(design$offset != 0) || !any(design$response > 0)) {
    return(FALSE)
  }
  isTRUE(design$tabulated) || is_crossing(lapply(Filter(is_category, design$frame), take_rows, design$rows))
}

# As as.data.frame() makes of a table. Its models need not use every factor.
is_tabulation <- function(data) {
  # Most data are ruled out by a glance at their first columns.
  if (!is.data.frame(data) || length(data) < 3L ||
    is.numeric(.subset2(data, 1L)) && is.numeric(.subset2(data, 2L))) {
    return(FALSE)
  }
  counts <- .subset(data, !vapply(data, is_category, NA))
  length(counts) == 1L && is.numeric(counts[[1L]]) && all(is_whole(utils::head(counts[[1L]]))) %in% TRUE &&
    is_crossing(Filter(is_category, as.list(data)))
}

is_category <- function(x) {
  (is.factor(x) || is.character(x) || is.logical(x)) && !is.matrix(x)
}

is_crossing <- function(factors) {
  most_cells <- prod(vapply(factors, function(x) if (is.factor(x)) nlevels(x) else Inf, 0))
  if (length(factors) < 2L || most_cells < length(factors[[1L]])) {
    return(FALSE)
  }
  sizes <- vapply(factors, function(x) length(unique(x)), 0)
  sum(sizes > 1) >= 2L && prod(sizes) == length(factors[[1L]]) && !anyDuplicated(list2DF(factors))
}

# The size that the models share, or else the model's own.
scored_size <- function(model, how) {
  if (is.null(how$size)) how$size <- list(n = sample_size(model$basis), counts = model$basis$counts)
  how$size
}
