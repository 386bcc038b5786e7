# Checks of the arguments of public functions.

refuse_argument <- function(arg, wanted, x) {
  shown <- if (is.atomic(x) && length(x) == 1L && !is.object(x)) {
    "{.val {x}}"
  } else {
    "{.obj_type_friendly {x}}"
  }
  refuse("argument", paste0("{.arg {arg}} must be {wanted}, not ", shown, "."))
}

check_flag <- function(x, arg = deparse(substitute(x))) {
  if (!rlang::is_bool(x)) refuse_argument(arg, "TRUE or FALSE", x)
}

check_number <- function(x, wanted, valid, arg = deparse(substitute(x))) {
  if (!(is.numeric(x) && length(x) == 1L && isTRUE(valid(x)))) refuse_argument(arg, wanted, x)
}

check_numbers <- function(x, wanted, valid, arg = deparse(substitute(x))) {
  if (!(is.numeric(x) && length(x) > 0L && isTRUE(all(valid(x))))) refuse_argument(arg, wanted, x)
}

check_positive <- function(x, arg = deparse(substitute(x))) {
  check_number(x, "a positive number", function(x) x > 1e-100 && x < 1e100, arg)
}

check_count <- function(x, least = 1, arg = deparse(substitute(x))) {
  valid <- function(x) x >= least && x <= .Machine$integer.max && x == round(x)
  check_number(x, paste("a whole number of at least", least), valid, arg)
}

check_level <- function(x, arg = deparse(substitute(x))) {
  check_number(x, "a number between 0 and 1", function(x) x > 0 && x < 1, arg)
}

# Like match.arg(), the untouched default gives the first choice.
check_choice <- function(x, choices, arg = deparse(substitute(x))) {
  if (identical(x, choices)) {
    return(choices[1L])
  }
  if (is.character(x) && length(x) == 1L && x %in% choices) {
    return(x[[1L]])
  }
  chosen <- if (rlang::is_string(x)) choices[pmatch(tolower(x), tolower(choices))] else NA
  if (is.na(chosen)) refuse_argument(arg, paste("one of", toString(dQuote(choices, FALSE))), x)
  chosen
}

check_choices <- function(x, choices, arg = deparse(substitute(x))) {
  if (!is.character(x) || length(x) == 0L) refuse_argument(arg, "a character vector", x)
  unique(vapply(x, check_choice, "", choices, arg, USE.NAMES = FALSE))
}

check_data <- function(x, arg = deparse(substitute(x))) {
  if (!(inherits(x, "data.frame") || is.null(x) || is.environment(x) || (is.list(x) && !is.object(x)))) {
    refuse_argument(arg, "a data frame", x)
  }
}

check_dots_empty <- function(...) {
  if (...length() > 0L) refuse_dots(...names())
}

refuse_dots <- function(names) {
  names <- names[nzchar(names)]
  if (length(names) == 0L) refuse("argument", "There are too many unnamed arguments.")
  known <- setdiff(names(formals(rlang::frame_fn(entry_frame()))), "...")[-1L]
  refuse("argument", c(
    "{.arg {names}} {?is not an argument/are not arguments} here.",
    i = if (length(known) > 0L) "You can give {.or {.arg {known}}}."
  ))
}

# Refuses the rows where `bad` holds. `problem` and `remedy` are plain text.
check_rows <- function(bad, problem, remedy, design, cause = "values") {
  if (any(bad)) {
    refuse(cause, c("{problem} in {name_rows(design$ids[bad])}.", i = "{remedy}"))
  }
}

model_extras <- function(...) {
  if (...length() == 0L) {
    return(NULL)
  }
  extras <- rlang::enquos(...)
  unknown <- !names(extras) %in% c("weights", "offset", "subset")
  if (any(unknown)) refuse_dots(names(extras)[unknown])
  extras
}

check_no_model_arguments <- function(data, family, extras) {
  given <- c(if (!is.null(data)) "data", if (!is.null(family)) "family", names(extras))
  if (length(given) > 0L) {
    refuse("argument", c(
      "{.arg {given}} can only be used with a formula.",
      i = "A fitted model already has its own."
    ))
  }
}
