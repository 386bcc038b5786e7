# Finds a fit's rows in a data frame that may have been sorted or changed since.

# The data frame that a fit's call names, if it can still be found.
recover_data <- function(x) {
  data <- or_null(eval(stats::getCall(x)$data, formula_home(x)))
  if (is.list(data)) data
}

# Where a fit was made. mgcv and nlme forget that, so the user's frame is tried too.
formula_home <- function(x) {
  formula <- fitted_formula(x)
  home <- environment(formula) %||% globalenv()
  found <- function(env) sum(all.vars(formula) %in% names(or_null(eval(stats::getCall(x)$data, env))))
  if (identical(home, globalenv()) && found(user_frame()) > found(home)) user_frame() else home
}

fitted_formula <- function(x) {
  or_null(if (is.list(x) && !is.null(x[["design"]])) x$design$terms else stats::formula(x)) %||%
    or_null(stats::as.formula(eval(stats::getCall(x)[[2L]], user_frame())))
}

# The position in `data` of each of the design's rows, or NULL. Row names alone can't be trusted,
# since sorting a tibble renumbers them.
fitted_positions <- function(design, data) {
  candidates <- list(
    match(design$ids, attr(data, "row.names")),
    if (nrow(data) == length(design$ids)) seq_along(design$ids),
    if (identical(nrow(data), design$source_rows)) design$rows
  )
  Find(function(rows) length(rows) > 0L && !anyNA(rows) && rows_agree(design, data, rows), candidates)
}

rows_agree <- function(design, data, rows) {
  agrees <- function(expression, own) {
    theirs <- if (!is.matrix(own) && all(all.vars(expression) %in% names(data))) {
      or_null(suppressWarnings(unlabel(eval(expression, data, environment(design$terms)))[rows]))
    }
    own <- take_rows(own, design$rows)
    if (is.numeric(own) && is.numeric(theirs)) {
      same_values(as.double(own), as.double(theirs))
    } else {
      !is.factor(own) || !is.factor(theirs) || identical(trimws(own), trimws(theirs))
    }
  }
  expressions <- variable_expressions(design$terms)
  all(as.logical(Map(agrees, expressions, design$frame[seq_along(expressions)])))
}

# What another package's fit does not keep: why rows were dropped, and the variables inside a
# transformed response. Its data may be gone or changed, so whoever uses these checks them.
recover_sources <- function(x, formula, ids) {
  omitted <- names(or_null(stats::na.action(x)))
  if (is.name(formula[[2L]]) && is.null(omitted)) {
    return(list(origin = list(expression = formula[[2L]])))
  }
  data <- recover_data(x)
  position <- function(ids) {
    if (is.data.frame(data)) match(ids, attr(data, "row.names")) else strtoi(ids, 10L)
  }
  origin <- response_origin(formula, data)
  origin$rows <- position(ids)
  lacking <- rep(NA_character_, length(omitted))
  for (name in rev(intersect(all.vars(formula), names(data)))) {
    lacking[!stats::complete.cases(take_rows(data[[name]], position(omitted)))] <- name
  }
  if (is.integer(ids)) omitted <- strtoi(omitted, 10L)
  list(origin = origin, dropped = if (length(omitted) > 0L) list(ids = omitted, variables = lacking))
}
