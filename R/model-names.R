# Names of models and terms, fitted to tables and plots. Most are code, which is cut only between terms.

text_width <- function(text) {
  nchar(text, "width")
}

# Splits at the matches of `pattern` that are outside all brackets and backticks.
split_outside <- function(text, pattern) {
  characters <- strsplit(text, "")[[1L]]
  quoted <- cumsum(characters == "`") %% 2L == 1L
  steps <- (characters %in% c("(", "[", "{")) - (characters %in% c(")", "]", "}"))
  outside <- cumsum(steps * !quoted) <= 0L & !quoted
  cuts <- intersect(gregexpr(pattern, text, perl = TRUE)[[1L]], which(outside))
  substring(text, c(1L, cuts + 1L), c(cuts - 1L, nchar(text)))
}

# The spaces after a statement, and before a term.
statement_breaks <- "(?<=;) "
term_breaks <- " (?=[-+] )|(?<=~) "

# What comes before the tilde, if every name is a formula with the same.
shared_response <- function(names) {
  responses <- unique(sub(" ~ .*", "", names))
  if (length(responses) == 1L && all(grepl(" ~ ", names, fixed = TRUE) & !grepl(";", names, fixed = TRUE))) {
    responses
  }
}

# At most `width` wide, as in "y ~ ... + z", and all different. Those that can't be cut are numbered.
short_names <- function(names, width, numbers = seq_along(names)) {
  long <- text_width(names) > width
  short <- replace(names, long, NA)
  # Models of a series differ in their last terms, so as few of those are kept as tell them apart.
  parts <- lapply(names, split_outside, term_breaks)
  for (count in seq_len(max(lengths(parts)))) {
    open <- which(is.na(short) & lengths(parts) > count + 1L & !grepl(";", names, fixed = TRUE))
    tried <- vapply(parts[open], elide_terms, "", count)
    good <- text_width(tried) <= width & !tried %in% c(short, tried[duplicated(tried)])
    short[open[good]] <- tried[good]
  }
  numbered <- is.na(short)
  short[numbered] <- paste("model", numbers[numbered])
  # A user may have taken such a name.
  taken <- numbered & short %in% short[!numbered]
  replace(short, taken, paste0(short[taken], "'"))
}

elide_terms <- function(parts, count) {
  gap <- if (endsWith(parts[1L], "~")) "..." else "+ ..."
  paste(c(parts[1L], gap, utils::tail(parts, count)), collapse = " ")
}

# Breaks lines between statements, then between terms, or in prose between words.
wrap_labels <- function(labels, width) {
  wrap <- function(text) {
    terms <- split_outside(text, term_breaks)
    fill_lines(if (length(terms) > 1L) terms else split_outside(text, " "), width)
  }
  vapply(labels, function(label) {
    lines <- if (text_width(label) > width) unlist(lapply(split_outside(label, statement_breaks), wrap))
    if (length(lines) > 3L) lines <- c(lines[1L], paste(lines[2L], "..."), lines[length(lines)])
    paste(lines %||% label, collapse = "\n")
  }, "", USE.NAMES = FALSE)
}

fill_lines <- function(parts, width) {
  lines <- parts[1L]
  for (part in parts[-1L]) {
    last <- length(lines)
    joined <- paste(lines[last], part)
    if (text_width(joined) <= width) lines[last] <- joined else lines[last + 1L] <- part
  }
  lines
}

# For a plot, formulas lose R's wrappers, and the response if it goes without saying.
readable_names <- function(names, response = TRUE) {
  vapply(names, function(name) {
    formula <- if (grepl("~", name, fixed = TRUE) && !grepl("#", name, fixed = TRUE)) or_null(str2lang(name))
    if (!is_call_to(formula, "~") || length(formula) != 3L) {
      return(readable_terms(name))
    }
    terms <- sub("^[+] ", "", split_outside(deparse1(formula[[3L]], backtick = TRUE), " (?=[+] )"))
    if (length(terms) > 1L) terms <- terms[terms != "1"]
    right <- paste(name_polynomials(readable_terms(terms)), collapse = " + ")
    right <- switch(right, "1" = "intercept only", "." = "all predictors", right)
    if (response) paste(readable_terms(deparse1(formula[[2L]])), "~", right) else right
  }, "", USE.NAMES = FALSE)
}

readable_terms <- function(terms) {
  terms <- gsub("\\bI[(]([[:alnum:]._]+\\^[0-9.]+)[)]", "\\1", terms)
  polynomial <- "^poly[(]([[:alnum:]._]+), (?:degree = )?([0-9]+)L?(?:, raw = T(?:RUE)?)?[)]$"
  sub(polynomial, "\\1 (degree \\2)", terms, perl = TRUE)
}

# x + x^2 + x^3 becomes "x (degree 3)".
name_polynomials <- function(terms) {
  for (x in terms) {
    powers <- paste0(x, "^", seq_along(terms) + 1L)
    degree <- which.min(powers %in% terms)
    if (degree > 1L) {
      terms <- replace(terms, terms == x, sprintf("%s (degree %d)", x, degree))
      terms <- setdiff(terms, powers[seq_len(degree - 1L)])
    }
  }
  terms
}
