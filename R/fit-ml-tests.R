# Tests of terms and hypotheses by other packages' generics. Their default methods take the dispersion as
# known, which makes p too small where it is estimated.

default_test <- function(fit) {
  if (has_dispersion(fit$family)) "F" else "Chisq"
}

# nolint start: object_name.

#' @exportS3Method car::Anova
Anova.occam_ml <- function(mod, type = "II", test.statistic = NULL, ...) {
  type <- check_choice(as.character(type), c("II", "III", "2", "3"), "type")
  test <- test.statistic %||% default_test(mod)
  test <- check_choice(test, c("F", "LR", "Chisq", "Wald"), "test.statistic")
  # Wald tests, as from another covariance, need no refits.
  if (...length() > 0L || (!is.null(test.statistic) && test %in% c("Chisq", "Wald"))) {
    unknown <- setdiff(rlang::names2(list(...)), c("vcov.", "vcov", "singular.ok", "error.df"))
    if (length(unknown) > 0L) refuse_dots(unknown)
    if (test == "LR") refuse("argument", "A likelihood-ratio test takes no other arguments.")
    wald <- if (test == "F") "F" else "Chisq"
    return(utils::getS3method("Anova", "default", envir = asNamespace("car"))(mod, type, wald, ...))
  }
  term_tests(mod, if (type %in% c("II", "2")) "II" else "III", test == "F")
}

#' @exportS3Method car::linearHypothesis
linearHypothesis.occam_ml <- function(model, hypothesis.matrix, rhs = NULL, test = NULL, ...) {
  if ("white.adjust" %in% ...names()) refuse("argument", "Give a robust covariance as {.arg vcov.}.")
  default <- utils::getS3method("linearHypothesis", "default", envir = asNamespace("car"))
  default(model, hypothesis.matrix, rhs, test %||% default_test(model), ...)
}

#' @exportS3Method lmtest::coeftest
coeftest.occam_ml <- function(x, vcov. = NULL, df = NULL, ...) {
  lmtest::coeftest.default(x, vcov., df %||% wald_df(x), ...)
}

#' @exportS3Method lmtest::coefci
coefci.occam_ml <- function(x, parm = NULL, level = 0.95, vcov. = NULL, df = NULL, ...) {
  lmtest::coefci.default(x, parm, level, vcov., df %||% wald_df(x), ...)
}

# nolint end

#' @exportS3Method lmtest::waldtest
waldtest.occam_ml <- function(object, ..., test = NULL) { # nolint: object_name.
  lmtest::waldtest.default(object, ..., test = test %||% default_test(object))
}

# Type II tests a term without those that contain it, and type III with all the others.
term_tests <- function(fit, type, f_test) {
  design <- fit$design
  labels <- c("(Intercept)", attr(design$terms, "term.labels"))
  terms <- setdiff(design$assign, if (type == "II") 0L)
  if (length(terms) == 0L) refuse("formula", "The formula has no terms to test.")
  if (type == "III" && anyNA(fit$coefficients)) {
    refuse("argument", c(
      "Type III tests are not defined with aliased coefficients.",
      i = "Use {.code type = \"II\"}."
    ))
  }
  changes <- vapply(terms, function(term) {
    above <- if (type == "II") setdiff(which(terms_inside(attr(design$terms, "factors"))[term, ]), term)
    with <- if (length(above) > 0L) columns_fit(fit, which(!design$assign %in% above)) else fit
    without <- columns_fit(fit, which(!design$assign %in% c(term, above)))
    c(max(stats::deviance(without) - stats::deviance(with), 0), with$rank - without$rank)
  }, c(0, 0))
  df <- changes[2L, ]
  chisq <- replace(changes[1L, ] / pearson_dispersion(fit), df == 0, NA)
  rows <- labels[terms + 1L]
  table <- if (f_test) {
    left <- stats::df.residual(fit)
    data.frame(
      `Sum Sq` = c(changes[1L, ], left * pearson_dispersion(fit)), Df = c(df, left),
      `F value` = c(chisq / df, NA), `Pr(>F)` = c(stats::pf(chisq / df, df, left, lower.tail = FALSE), NA),
      row.names = c(rows, "Residuals"), check.names = FALSE
    )
  } else {
    data.frame(
      `LR Chisq` = chisq, Df = df, `Pr(>Chisq)` = stats::pchisq(chisq, df, lower.tail = FALSE),
      row.names = rows, check.names = FALSE
    )
  }
  title <- if (is_least_squares(fit$family)) "Anova Table" else "Analysis of Deviance Table"
  heading <- c(paste0(title, " (Type ", type, " tests)\n"), paste("Response:", deparse1(design$terms[[2L]])))
  structure(table, heading = heading, class = c("anova", "data.frame"))
}

#' @importFrom stats drop1
#' @export
drop1.occam_ml <- function(object, scope, test = "none", ...) {
  single_term_tests("drop1", object, if (!missing(scope)) list(scope), test, ...)
}

#' @importFrom stats add1
#' @export
add1.occam_ml <- function(object, scope, test = "none", ...) {
  single_term_tests("add1", object, if (!missing(scope)) list(scope), test, ...)
}

# step() marks the fit that it starts from with a `formula`, and the one that it returns with an `anova`.
#' @importFrom stats update
#' @export
update.occam_ml <- function(object, ...) {
  if ("formula" %in% names(object) && !"anova" %in% names(object)) object <- on_own_rows(object)
  NextMethod()
}

# Refits would otherwise take back the rows that only a dropped term lacks.
on_own_rows <- function(fit) {
  if (!is.null(fit$design$dropped)) fit$call$subset <- fit$design$rows
  fit
}

refit_terms <- function(fit, change) {
  eval(stats::update(fit, change, evaluate = FALSE), environment(stats::formula(fit)))
}

check_added_rows <- function(fit, scope) {
  if (is.character(scope)) scope <- stats::reformulate(c(".", scope))
  dropped <- or_null(suppressWarnings(refit_terms(fit, scope)))$design$dropped
  if (!is.null(dropped)) {
    refuse("missing", c(
      "The terms to add can't use {describe_dropped(dropped$ids, dropped)}.",
      i = "Fit the first model to the rows that every term has, as with {.code data = na.omit(data)}."
    ))
  }
}

# The table of the default method, which has no F test.
single_term_tests <- function(generic, fit, scope, test, ...) {
  test <- check_choice(test, c("none", "Chisq", "LRT", if (has_dispersion(fit$family)) "F"))
  own <- if (test %in% c("Chisq", "LRT")) "Chisq" else "none"
  fit <- on_own_rows(fit)
  dropping <- generic == "drop1"
  table <- withCallingHandlers(
    do.call(utils::getS3method(generic, "default"), c(list(fit), scope, test = own, list(...))),
    simpleError = function(error) if (!dropping && length(scope) > 0L) check_added_rows(fit, scope[[1L]])
  )
  if (test != "F") {
    return(table)
  }
  tests <- vapply(rownames(table)[-1L], function(term) {
    other <- refit_terms(fit, stats::as.formula(paste("~ .", if (dropping) "-" else "+", term)))
    larger <- if (dropping) fit else other
    df <- abs(fit$rank - other$rank)
    left <- stats::df.residual(larger)
    gain <- abs(stats::deviance(fit) - stats::deviance(other))
    statistic <- if (df > 0) gain / df / (stats::deviance(larger) / left) else NA_real_
    c(statistic, stats::pf(statistic, df, left, lower.tail = FALSE))
  }, c(0, 0))
  table[c("F value", "Pr(>F)")] <- list(c(NA, tests[1L, ]), c(NA, tests[2L, ]))
  table
}
