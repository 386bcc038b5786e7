# A message or warning is also kept as a note on the result, and the reader should meet it once. In the
# console the condition has been shown by the time of printing, so the note gives way. In a knitted chunk
# nothing is shown until the end, so the condition gives way.

# `said` holds what the console has shown during this command, and `printed` the notes in a knitted page.
heard <- list2env(list(said = character(), printed = character()))

is_knitting <- function() {
  isTRUE(getOption("knitr.in.progress"))
}

# Signals one of our messages or warnings.
raise <- function(condition) {
  text <- trimws(condition$message, "right")
  heard$printed <- heard$printed[!endsWith(heard$printed, text)]
  heard$said <- heard$said[heard$said != text]
  if (inherits(condition, "warning")) warning(condition) else message(condition)
  if (reaches_console(condition)) {
    heard$said <- c(heard$said, text)
    if (!"occam" %in% getTaskCallbackNames()) addTaskCallback(forget_said, name = "occam")
  }
}

# Only a calling handler can muffle a condition and go on.
reaches_console <- function(condition) {
  for (frame in rev(seq_len(sys.nframe()))) {
    if (identical(sys.function(frame), withCallingHandlers)) {
      return(FALSE)
    }
  }
  sink.number("message") == 2L && (inherits(condition, "message") || getOption("warn") >= 0L)
}

# Runs once, when the command is over.
forget_said <- function(...) {
  heard$said <- character()
  FALSE
}

# The notes to print as text. What goes to a file or a string has them all.
unsaid_notes <- function(notes) {
  if (sink.number() > 0L) {
    # knitr's own sink leads to the page.
    if (sink.number() == 1L) mark_printed(notes)
    return(notes)
  }
  said <- heard$said
  heard$said <- setdiff(said, notes)
  # R only counts its warnings when there are more than ten.
  if (length(said) > 10L) notes else notes[!notes %in% said]
}

mark_printed <- function(notes) {
  if (is_knitting()) heard$printed <- union(heard$printed, notes)
}

# knitr calls this when the chunk has run, with neighbouring conditions merged into one. It does not wrap
# them, so a long one would run off the page.
#' @exportS3Method knitr::sew
sew.occam_message <- function(x, options = list(), ...) {
  texts <- trimws(x$message, "right")
  if (!identical(options$results, "hide")) {
    texts <- texts[!vapply(texts, function(text) any(endsWith(heard$printed, text)), NA)]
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
