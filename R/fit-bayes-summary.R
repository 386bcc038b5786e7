#' Summaries of a Bayesian fit
#'
#' `summary()` gives each parameter's mean, standard deviation and central interval, with
#' its rank-normalised R-hat and its bulk and tail effective sample sizes, as the posterior package
#' computes them. [coef()] and `vcov()` give the mode and the inverse Hessian, and `logLik()` is taken at the
#' mode. For the draws themselves, see [occam_bayes-draws].
#'
#' A hierarchical model has no mode, and nor do draws from the prior. Then `coef()` and `vcov()` are the mean
#' and covariance of the draws, the printout shows means and standard deviations, and `logLik()` is refused.
#'
#' @section Choosing parameters:
#' Summaries and plots leave out group effects unless `pars` names them. Each of its strings is one of:
#'
#' | Names | Examples |
#' |---|---|
#' | One quantity | `"sigma"`, `"Intercept"`, `"a[2]"`, `"Rho[1,2]"`, `"r_Subject[308,Days]"` |
#' | An element, by its level | `"a[low]"` |
#' | A whole vector or matrix | `"a"`, `"sd_Subject"`, `"r_Subject"` |
#' | A row or column of a matrix | `"r_Subject[308,]"`, `"r_Subject[,Days]"` |
#' | The coefficients of a formula's term | `"tension"` |
#'
#' @param object A fit from [fit_bayes()].
#' @param level The probability inside the interval, a number between 0 and 1.
#' @param pars A character vector of the parameters to show, in order, or `NULL` for all but group effects.
#' @param digits How many significant digits to print, a whole number from 1 to 15.
#' @param parm As `pars`, or the parameters' numbers.
#' @param ... Must be empty.
#' @return `summary()` returns a data frame of class `occam_bayes_summary`, with the columns `term`,
#'   `mode` (if there is one), `mean`, `sd`, `lower`, `upper`, `rhat`, `ess` (bulk) and `ess_tail`.
#' @examples
#' fit <- fit_bayes(breaks ~ wool + tension, warpbreaks)
#' summary(fit, level = 0.95)
#' summary(fit, pars = c("tension", "sigma"), digits = 2)
#' @name occam_bayes-methods
NULL

#' @rdname occam_bayes-methods
#' @export
summary.occam_bayes <- function(object, level = 0.89, pars = NULL, digits = 4, ...) {
  check_dots_empty(...)
  check_level(level)
  check_number(digits, "a whole number from 1 to 15", function(x) x %in% 1:15)
  terms <- choose_terms(object, pars)
  draws <- reported_draws(object, terms)
  diagnostics <- lapply(draw_diagnostics(object, draws), replace, !apply(draws, 2L, is_varying), NA)
  columns <- c(
    list(term = terms), if (has_mode(object)) list(mode = object$coefficients[terms]),
    summarise_columns(draws, level), diagnostics
  )
  new_table(columns, "occam_bayes_summary", list(
    heading = bayes_heading(object), level = level, digits = as.integer(digits),
    hidden = if (is.null(pars)) hidden_effects(object, terms), notes = bayes_notes(object)
  ))
}

# A fit holds those of what was sampled, unless its draws are independent and need none.
draw_diagnostics <- function(fit, draws = fit$draws) {
  names <- c("rhat", "ess", "ess_tail")
  if (fit$sampler %in% c("quadratic", "prior")) {
    count <- rep(as.double(nrow(draws)), ncol(draws))
    return(list(rhat = count * NA, ess = count, ess_tail = count))
  }
  stored <- if (identical(draws, fit$draws)) unclass(fit)[intersect(names, names(fit))]
  stored <- stored[lengths(stored) == ncol(draws)]
  if (length(stored) == length(names)) {
    return(stored)
  }
  replace(core_diagnose(draws, fit$chains, runtime("Diagnosing")), names(stored), stored)
}

# Of the terms that are shown and are not constant. Format 1 has no `ess_tail`.
worst_diagnostics <- function(fit) {
  each <- if (is.null(.subset2(fit, "reported"))) {
    list(rhat = fit$rhat, ess = fit$ess, ess_tail = .subset2(fit, "ess_tail"))
  } else {
    draws <- reported_draws(fit, choose_terms(fit, NULL))
    varies <- apply(draws, 2L, is_varying)
    draw_diagnostics(fit, draws[, varies | !any(varies), drop = FALSE])
  }
  list(rhat = max(each$rhat), ess = min(each$ess), ess_tail = min(each$ess_tail, Inf, na.rm = TRUE))
}

# A correlation matrix's diagonal differs from 1 only by rounding error.
is_varying <- function(x) {
  isTRUE(diff(range(x)) > 1e-14 * max(abs(x)))
}

summarise_columns <- function(values, level) {
  summary <- core_summarise_columns(values, level, runtime("Summarising"))
  list(mean = summary[, 1L], sd = summary[, 2L], lower = summary[, 3L], upper = summary[, 4L])
}

sampler_labels <- c(
  direct = "independent draws from the posterior",
  proposals = "draws from the posterior, by Metropolis-Hastings",
  nuts = "draws from the posterior, by the no-U-turn sampler",
  quadratic = "draws from the quadratic approximation",
  prior = "independent draws from the prior alone"
)

is_prior_fit <- function(fit) {
  identical(.subset2(fit, "sampler"), "prior")
}

# What the draws are of.
drawn_from <- function(fit) {
  if (is_prior_fit(fit)) "prior" else "posterior"
}

bayes_heading <- function(fit) {
  lines <- if (is.null(fit$program)) list(stats::formula(fit)) else fit$program$lines
  kind <- sub("^Binomial", "binomial", if (is.null(fit$program)) describe_family(fit$family) else "model")
  c(
    if (is_prior_fit(fit)) {
      paste0("Prior of a Bayesian ", kind, ", not fitted to any data")
    } else {
      paste0("Bayesian ", kind, ", fitted to ", count_of(stats::nobs(fit), "row"))
    },
    vapply(lines, deparse1, ""),
    if (inherits(fit, "occam_multilevel")) describe_groups(group_sizes(fit)),
    paste(format_count(nrow(fit$draws)), sampler_labels[[fit$sampler]]),
    if (isTRUE(.subset2(fit, "collapsed"))) "Group effects integrated out for sampling, then drawn exactly"
  )
}

describe_groups <- function(sizes) {
  paste("Groups:", paste0(names(sizes), ", ", format_count(sizes), collapse = "; "))
}

bayes_notes <- function(fit) {
  c(dropped_note(fit$design$dropped), fit$model_notes, fit$notes)
}

# How to see the terms that are not `shown`.
hidden_effects <- function(fit, shown) {
  hidden <- setdiff(reported_terms(fit)$term, shown)
  if (length(hidden) > 0L) {
    call <- paste0("summary(fit, pars = ", deparse1(unique(term_parameters(fit, hidden))), ")")
    paste0("Not shown: ", count_of(length(hidden), "group effect"), ". See ", backtick(call), ".")
  }
}

#' @export
report.occam_bayes_summary <- function(x) {
  about <- attr(x, "about")
  if (!is.null(x[["mode"]])) x$mode <- drop_noise(x$mode, x$sd)
  formats <- rep(list(function(x) format_digits(x, about$digits %||% 4L)), 5L)
  names(formats) <- c("mode", "mean", "sd", "lower", "upper")
  whole <- function(x) format_count(round(x))
  formats <- c(formats, rhat = function(x) format_fixed(x, 3L), ess = whole, ess_tail = whole)
  table <- format_columns(x[!names(x) %in% "rhat" | !all(is.na(x$rhat))], formats)
  limits <- names(table) %in% c("lower", "upper")
  names(table)[limits] <- paste0(50 + c(lower = -50, upper = 50)[names(table)[limits]] * about$level, "%")
  new_report(about$heading, table, about$hidden, about$notes)
}

#' @export
report.occam_bayes <- function(x) {
  reported <- reported_terms(x)
  terms <- choose_terms(x, NULL)
  draws <- reported_draws(x, terms)
  sds <- apply(draws, 2L, stats::sd)
  estimates <- if (has_mode(x)) {
    list(mode = drop_noise(x$coefficients[terms], sds))
  } else {
    list(mean = colMeans(draws), sd = sds)
  }
  priors <- reported$prior[match(terms, reported$term)]
  # Beside a mean and an SD there is no room to spell this out.
  place <- " at the mean predictors"
  starred <- !has_mode(x) & grepl(place, priors, fixed = TRUE)
  priors[starred] <- sub(place, "*", priors[starred], fixed = TRUE)
  table <- data.frame(term = terms, prior = priors, lapply(estimates, format_digits))
  mixing <- if (length(x$chains) > 1L) {
    worst <- worst_diagnostics(x)
    sprintf(
      "Largest R-hat %s; least effective sample size %s.",
      format_fixed(worst$rhat, 3L), format_count(round(min(worst$ess, worst$ess_tail, na.rm = TRUE)))
    )
  }
  key <- if (any(starred)) paste0("* That prior applies", place, ".")
  findings <- c(key, hidden_effects(x, terms), mixing)
  notes <- c(x$priors$notes, bayes_notes(x))
  new_report(bayes_heading(x), table, findings, notes, labels = 2L, fold = "mean")
}
