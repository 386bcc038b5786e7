#' Blank and look-alike labels
#'
#' How occam reads text and factors as levels: in formulas, ANOVAs, `groups`, `strata`, `folds` and new
#' data.
#'
#' @section Blank labels:
#' A label that is empty, or only white space, is a missing value. To keep such rows, give them a label, as
#' in `ifelse(trimws(g) == "", "none", g)`. Such an expression sees the text as it is, and so does
#' `g == "yes"`.
#'
#' @section Labels that look alike:
#' Labels that differ only in case, in white space or in how an accent is encoded stay different levels, and
#' a message of class `occam_message_look_alikes` names them. Genotypes such as `"AA"`, `"Aa"` and `"aa"`
#' get no message.
#'
#' `"NA"` with white space round it, which [read.csv()] leaves as text, also stays a level. It gets a message
#' of class `occam_message_padded_na`.
#'
#' @section Finished fits:
#' The levels of a fit from another package, such as [lm()], stand as they were fitted, even a blank one.
#'
#' @examples
#' d <- data.frame(y = c(1, 2, 4, 3, 6, 8, 7), g = c("a", "a", "a ", "", "b", "b", "b"))
#' nobs(fit_ml(y ~ g, d))
#' @name occam-labels
NULL

# Makes the blank labels of text or a factor missing, and names those that look alike. Anything else is
# returned as it is.
clean_labels <- function(x, name) {
  if (!is.character(x) && !is.factor(x)) {
    return(x)
  }
  labels <- if (is.factor(x)) levels(x) else unique(as.vector(x))
  plain <- is_plain_label(labels)
  if (all(plain) && !differ_in_case(labels)) {
    return(x)
  }
  keys <- label_keys(labels, plain)
  x <- drop_labels(x, labels[keys %in% ""])
  used <- if (is.factor(x)) levels(x)[tabulate(x, nlevels(x)) > 0L] else labels
  if (anyDuplicated(keys, c("", NA))) announce_look_alikes(used, name)
  padded <- labels[!plain & keys %in% "na"]
  announce_padded_na(intersect(padded[grepl("NA", padded, fixed = TRUE)], used), name)
  x
}

# The same for new rows, where the `fitted` labels stand: a finished fit may have a blank one.
clean_new_labels <- function(x, name, fitted) {
  if (!is.factor(x) || all(levels(x) %in% fitted)) {
    return(x)
  }
  unseen <- setdiff(levels(x), fitted)
  x <- drop_labels(x, unseen[label_keys(unseen) %in% ""])
  unseen <- setdiff(levels(x)[tabulate(x, nlevels(x)) > 0L], fitted)
  announce_look_alikes(c(fitted[label_keys(fitted) %in% label_keys(unseen)], unseen), name)
  x
}

# interaction() hides a blank inside a longer label.
without_blank_parts <- function(x, expression, data, env) {
  for (part in if (is_call_to(expression, "interaction")) as.list(expression)[-1L]) {
    labels <- eval(part, data, env)
    if (length(labels) == length(x)) x[is.na(clean_labels(labels, deparse1(part)))] <- NA
  }
  x
}

# Visible ASCII, with single spaces between words.
is_plain_label <- function(labels) {
  is.na(labels) | grepl("^[!-~]++(?: [!-~]++)*+\\z", labels, perl = TRUE, useBytes = TRUE)
}

# Of plain labels. Thousands of IDs seldom have letters of both cases, and tolower() is slow.
differ_in_case <- function(labels) {
  has <- function(letters) any(grepl(letters, labels, perl = TRUE, useBytes = TRUE))
  has("[A-Z]") && has("[a-z]") && anyDuplicated(tolower(labels)) > 0L
}

# Labels that differ only in case, white space or the encoding of an accent share a key. A blank's is "".
label_keys <- function(labels, plain = is_plain_label(labels)) {
  keys <- as.character(labels)
  keys[plain] <- tolower(keys[plain])
  if (!all(plain)) {
    text <- utf8::utf8_normalize(readable_text(keys[!plain]), map_case = TRUE, remove_ignorable = TRUE)
    keys[!plain] <- trimws(gsub("[\\h\\v]+", " ", text, perl = TRUE))
  }
  keys
}

# UTF-8, with any bytes that are not text written out.
readable_text <- function(x) {
  known <- Encoding(x) == "latin1" | !validUTF8(x)
  x[known] <- enc2utf8(x[known])
  iconv(x, "UTF-8", "UTF-8", sub = "byte")
}

drop_labels <- function(x, labels) {
  if (length(labels) == 0L) {
    return(x)
  }
  if (!is.factor(x)) {
    return(replace(x, x %in% labels, NA))
  }
  keep_levels(x, !levels(x) %in% labels)
}

# The values of the other levels become missing.
keep_levels <- function(x, kept) {
  codes <- match(seq_along(kept), which(kept))[x]
  structure(codes, levels = levels(x)[kept], class = class(x), from_text = attr(x, "from_text"))
}

announce_look_alikes <- function(labels, name) {
  keys <- label_keys(labels)
  # Case tells genotypes apart, as in "AA", "Aa" and "aaBb".
  genotype <- grepl("^(([a-z])/?\\2 ?)+$", keys, perl = TRUE)
  keys[genotype] <- gsub("[^A-Za-z/]", "", readable_text(labels[genotype]), perl = TRUE)
  shared <- duplicated(keys, c("", NA))
  if (!any(shared)) {
    return(invisible())
  }
  sets <- split(labels, factor(keys, unique(keys[shared])))
  shown <- vapply(utils::head(sets, 5L), function(set) enumerate(quote_labels(set)), "")
  if (length(sets) > 5L) shown <- c(shown, count_of(length(sets) - 5L, "more set"))
  text <- paste0(
    backtick(name), " has labels that look alike, and are taken as different: ",
    paste(shown, collapse = "; "), ". If they mean the same, recode them."
  )
  announce_once("look_alikes", text)
}

announce_padded_na <- function(labels, name) {
  if (length(labels) > 0L) {
    announce_once("padded_na", paste0(
      backtick(name), " has ", enumerate(quote_labels(labels)), " as a level, and not as a missing value. ",
      "If it is one, make it NA, or read the file with `strip.white = TRUE`."
    ))
  }
}

# Each model of a comparison reads the same column, so the user's call remembers what has been said.
announce_once <- function(cause, text) {
  entry <- entry_frame()
  if (!text %in% entry$.announced) entry$.announced <- c(entry$.announced, announce(cause, text))
  invisible()
}

# Combining accents and unusual spaces are written as escapes, so that the difference shows.
quote_labels <- function(labels) {
  vapply(strsplit(readable_text(labels), ""), function(characters) {
    hidden <- grepl("[\\p{M}\\p{Z}\\p{C}]", characters, perl = TRUE) & characters != " "
    characters[hidden] <- sprintf("\\u%04x", vapply(characters[hidden], utf8ToInt, 0L))
    paste0("\"", paste(characters, collapse = ""), "\"")
  }, "")
}
