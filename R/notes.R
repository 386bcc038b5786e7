# A message or warning is also kept as a note on the result, and the reader of a knitted page should meet it
# once. Nothing of a chunk is shown until its end, so the condition can give way to the note.

# The notes that the page has shown since each was last raised.
page <- list2env(list(notes = character()))

is_knitting <- function() {
  isTRUE(getOption("knitr.in.progress"))
}

# Signals one of our messages or warnings.
raise <- function(condition) {
  page$notes <- page$notes[!endsWith(page$notes, trimws(condition$message, "right"))]
  if (inherits(condition, "warning")) warning(condition) else message(condition)
}

mark_printed <- function(notes) {
  if (is_knitting()) page$notes <- union(page$notes, notes)
}

# knitr calls this when the chunk has run, with neighbouring conditions merged into one. It does not wrap
# them, so a long one would run off the page.
#' @exportS3Method knitr::sew
sew.occam_message <- function(x, options = list(), ...) {
  texts <- trimws(x$message, "right")
  if (!identical(options$results, "hide")) {
    texts <- texts[!vapply(texts, function(text) any(endsWith(page$notes, text)), NA)]
  }
  if (length(texts) == 0L) {
    return("")
  }
  width <- if (is_beamer()) 44L else 60L
  lines <- strwrap(unlist(strsplit(texts, "\n", fixed = TRUE)), width)
  x$message <- paste(lines, collapse = "\n")
  class(x) <- class(x)[!startsWith(class(x), "occam_")]
  knitr::sew(x, options, ...)
}

#' @exportS3Method knitr::sew
sew.occam_warning <- sew.occam_message
