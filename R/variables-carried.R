# Expressions whose value in one row depends on the other rows, such as x - mean(x). New rows must be
# transformed as the fitted ones were, or be refused.

# The call that gives new rows their values of a variable.
prediction_call <- function(expression, value, data, env) {
  expression <- fix_summaries(expression, data, env)
  # What a basis such as poly() learnt from the data is in its attributes.
  if (is.null(attributes(value))) expression else stats::makepredictcall(value, expression)
}

summary_functions <- c(
  "mean", "weighted.mean", "median", "sd", "var", "mad", "IQR", "quantile", "min", "max", "sum", "scale"
)

# Writes the fitted rows' value in place of a summary such as mean(x), so that new rows are
# transformed as the fitted ones were.
fix_summaries <- function(x, data, env) {
  if (!is.call(x) || !any(all.names(x) %in% summary_functions)) {
    return(x)
  }
  if (!is_call_to(x, summary_functions)) {
    x[-1L] <- lapply(as.list(x)[-1L], fix_summaries, data, env)
    return(x)
  }
  value <- or_null(eval(x, data, env))
  if (is.null(value)) {
    x
  } else if (is_call_to(x, "scale")) {
    x <- match.call(scale, x)
    x$x <- fix_summaries(x$x, data, env)
    stats::makepredictcall(value, x)
  } else {
    value
  }
}

# The first summary that is still to be computed from the data, or NULL.
find_summary <- function(x) {
  if (!is.call(x)) {
    return(NULL)
  }
  fixed <- is_call_to(x, "scale") && (is.numeric(x$center) || is.numeric(x$scale))
  if (is_call_to(x, summary_functions) && !fixed && length(all.vars(x)) > 0L) {
    return(x)
  }
  Find(Negate(is.null), lapply(as.list(x)[-1L], find_summary))
}

check_no_summary <- function(expression) {
  found <- find_summary(expression)
  if (!is.null(found)) {
    refuse("unsupported", c(
      "Can't carry {.code {deparse1(found)}} over to new rows, where its value would change.",
      i = "Fit the model with {.fn fit_ml}, or compute that column before fitting."
    ))
  }
}

# An expression such as rank(x) or standardize(x) gives a row a value that depends on the other rows.
# Computing it again for a few of the fitted rows shows that.
check_row_by_row <- function(design, predvars) {
  expressions <- Filter(is.call, as.list(predvars)[-1L])
  if (length(expressions) == 0L || is.null(design$frame)) {
    return(invisible())
  }
  rows <- utils::tail(design$rows %||% seq_len(design$source_rows), 3L)
  columns <- lapply(c(design$raw, design$frame), function(x) take_rows(x, rows))
  fitted <- as.list(attr(design$terms, "predvars"))[-1L]
  for (expression in expressions) {
    again <- or_null(suppressWarnings(eval(
      expression, lapply(columns, as_new_column), environment(design$terms)
    )))
    before <- take_rows(design$frame[[Position(function(x) identical(x, expression), fitted)]], rows)
    plain <- function(x) if (is.factor(x) || is.character(x)) as.character(x) else as.double(unclass(x))
    if (NROW(again) == length(rows) && !isTRUE(all.equal(plain(again), plain(before)))) {
      refuse("unsupported", c(
        "Can't carry {.code {deparse1(expression)}} over to new rows.",
        x = "Its value depends on the other rows, or on something that has since changed.",
        i = "Compute that column before fitting."
      ))
    }
  }
}

# New data seldom have all of a factor's levels.
as_new_column <- function(x) {
  if (is.factor(x) && !is.ordered(x)) droplevels(x) else x
}
