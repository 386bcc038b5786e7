# A result that is a data frame. `about` holds what its report needs beyond the columns.
new_table <- function(columns, class, about) {
  rows <- length(columns[[1L]])
  columns <- unclass(columns)
  for (j in seq_along(columns)) if (!is.null(names(columns[[j]]))) names(columns[[j]]) <- NULL
  attributes(columns) <- list(
    names = names(columns), row.names = .set_row_names(rows),
    about = c(about, list(columns = names(columns), most_rows = rows)),
    class = c(class, "occam_table", "occam_result", "data.frame")
  )
  columns
}

# dplyr and rbind() keep a table's class while changing what it holds.
is_intact <- function(x) {
  about <- attr(x, "about")
  identical(names(x), about$columns) && nrow(x) %in% seq_len(about$most_rows)
}

#' @export
print.occam_table <- function(x, ...) {
  if (is_intact(x)) print_report(report(x)) else print(as.data.frame(x), ...)
  invisible(x)
}

# A part of a result is a plain data frame, since the result's words may not hold of it; but not if
# its rows each stand alone.
#' @export
`[.occam_table` <- function(x, ...) {
  part <- as.data.frame(x)[...]
  whole_rows <- is.data.frame(part) && identical(names(part), names(x)) && nrow(part) > 0L
  if (whole_rows && inherits(x, c("occam_bayes_factor", "occam_overfitting"))) {
    structure(part, about = attr(x, "about"), class = class(x))
  } else {
    part
  }
}

#' @export
as.data.frame.occam_table <- function(x, ...) {
  structure(x, about = NULL, class = "data.frame")
}
