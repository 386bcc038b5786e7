# `message` is a cli template. Users' text goes in through `{}`, and so is never read as markup.
refuse <- function(cause, message, ..., call = entry_frame(), .envir = parent.frame()) {
  class <- c(paste0("occam_error_", cause), "occam_error")
  cli::cli_abort(message, ..., class = class, call = call, .envir = .envir)
}

# The frame of the function that the user called, which an error names. In `print(fit_ml(...))` that is
# the later of two, since the user's own frame evaluates the argument.
entry_frame <- function() {
  frames <- sys.frames()
  callers <- sys.parents()
  entry <- NULL
  inside <- logical(length(frames))
  for (i in seq_along(frames)) {
    home <- parent.env(frames[[i]])
    ours <- identical(home, environment(refuse))
    nested <- any(inside[callers[i]], vapply(frames[inside], identical, NA, home))
    if (ours && !nested) entry <- frames[[i]]
    inside[i] <- ours || nested
  }
  entry
}

# A model can't give this score, though it may give others.
refuse_as_declined <- function(cause, message, .envir = parent.frame()) {
  refuse(c(cause, "declined"), message, .envir = .envir)
}

# The core's bindings call this.
refuse_damaged <- function(lacking) {
  message <- c("This object is damaged: it should hold {lacking}.", i = "Fit the model again.")
  refuse("damaged", message, call = NULL)
}

# These two take plain text and return it, so that a result can keep it as a note.
caution <- function(cause, ...) {
  text <- paste0(...)
  class <- c(paste0("occam_warning_", cause), "occam_warning", "warning")
  raise(rlang::cnd(class, message = text))
  text
}

announce <- function(cause, ...) {
  text <- paste0(...)
  class <- c(paste0("occam_message_", cause), "occam_message", "message")
  raise(rlang::cnd(class, message = paste0(text, "\n")))
  text
}

backtick <- function(x) {
  paste0("`", x, "`")
}

# "a", "a and b", "a, b and c", or the first few and how many more.
enumerate <- function(x, most = 5L) {
  if (length(x) > most + 1L) {
    x <- c(x[seq_len(most)], paste(format_count(length(x) - most), "more"))
  }
  last <- length(x)
  if (last <= 1L) paste(x, collapse = "") else paste(toString(x[-last]), "and", x[last])
}

plural <- function(n, noun) {
  if (n == 1) noun else paste0(noun, "s")
}

# "1 row", "1,000 rows"
count_of <- function(n, noun) {
  paste(format_count(n), plural(n, noun))
}

# "row 8", "rows 1 and 8"
name_rows <- function(ids, noun = "row") {
  paste(plural(length(ids), noun), enumerate(ids))
}

# A hint for a name that is probably a misspelling of one of `known`, or NULL.
suggest_name <- function(name, known) {
  distance <- drop(utils::adist(name, known, ignore.case = TRUE))
  if (length(known) > 0L && min(distance) <= min(2, nchar(name) - 1)) known[which.min(distance)]
}

or_null <- function(expression) {
  tryCatch(expression, error = function(error) NULL)
}

name_each_row <- function(ids, noun = "row") {
  paste0(if (length(ids) > 1L) "any one of ", name_rows(ids, noun))
}

user_frame <- function() {
  do.call(parent.frame, list(), envir = entry_frame())
}
