# Recognises a column of numbers that was read as text, such as "3,5".

# Categories may be written as numbers, so with `categories_allowed` this needs more evidence: a
# level for nearly every row, or many levels that are not all whole numbers. `x` may be a part of a
# `column`, whose fault lies in a row that was left out.
check_not_numbers_as_text <- function(x, name, categories_allowed = TRUE, column = x) {
  if (!is.character(x) && !is.factor(x)) {
    return(invisible())
  }
  values <- if (is.factor(x)) levels(x) else unique(x[!is.na(x)])
  if (categories_allowed && length(values) < min(10, max(3, 0.75 * length(x)))) {
    return(invisible())
  }
  text <- trimmed_text(values)
  numeric <- grepl(number_pattern, text, perl = TRUE)
  unreadable <- is_unreadable(text)
  suspect <- if (!categories_allowed) {
    mean(numeric) >= 0.5
  } else {
    looks_measured(x, text, numeric, unreadable)
  }
  if (!isTRUE(suspect)) {
    return(invisible())
  }
  cells <- c(as.character(unique(x[!is.na(x)])), levels(column))
  first <- c(cells[is_unreadable(trimmed_text(cells))], cells[cells %in% values[numeric]])[1L]
  refuse("text", c(
    "{.var {name}} holds numbers that were read as text, such as {.val {first}}.",
    i = "Make it numeric. {.fn read.csv} takes {.code dec = \",\"} and {.arg na.strings}.",
    i = if (categories_allowed) "If its values are categories, wrap it in {.fn factor}."
  ))
}

trimmed_text <- function(values) {
  trimws(iconv(enc2utf8(values), "UTF-8", "UTF-8", sub = "?"), whitespace = "[\\h\\v]")
}

is_unreadable <- function(text) {
  is.na(suppressWarnings(as.numeric(text))) & nzchar(text)
}

# Digits with any marks of grouping, sign, currency or percent.
number_pattern <- paste0(
  "^[<>(']?\\h*[-+\u2212]?\\p{Sc}?\\h*-?[.,]?[0-9][0-9.,'\u2019\\h]*",
  "([eE][-+]?[0-9]+)?\\h*[-%)\\p{Sc}]?$"
)

looks_measured <- function(x, text, numeric, unreadable) {
  if (is.null(attr(x, "from_text")) && !any(unreadable)) {
    return(FALSE)
  }
  if (length(text) >= 0.75 * length(x)) {
    return(mean(numeric) >= 0.5)
  }
  # Codes may be whole numbers, with a last category such as "10+".
  mean(numeric) >= 0.8 && !all(grepl("^([0-9]*|[0-9]+ ?([+]|or .*))$", text))
}
