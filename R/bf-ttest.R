#' Bayes factor for a t test
#'
#' Tests one mean, the mean difference of pairs, or the difference between the means of two groups. `bf10` is
#' the exact JZS factor of Rouder et al. (2009), which is the default of BayesFactor and JASP.
#'
#' @section The model:
#' The scores are normal, and two groups have one variance, as in Student's test and unlike the default of
#' [t.test()]. Under H0 the mean or difference is `mu`. Under H1 its distance from `mu` in standard
#' deviations, Cohen's d, has a Cauchy prior. For pairs, that is the standard deviation of their differences.
#' The interval for d comes from the noncentral t, and is two-sided even if the test is not.
#'
#' @section Formulas:
#' | Design | Formula |
#' |---|---|
#' | One sample | `y ~ 1` |
#' | Two groups | `y ~ group` |
#' | Pairs, with a row for each score | `y ~ time + Error(subject)` |
#' | Pairs, with a row for each subject | `cbind(post, pre) ~ 1`, or `post - pre ~ 1` |
#'
#' Long data are paired by subject, and never by the order of the rows. They are read as by [bf_anova()]:
#' a subject's rows in one condition are averaged, and a subject who lacks a condition is left out.
#'
#' @section Direction:
#' The difference is `x - y`, or the first level of the factor minus the second, as in [t.test()]. The result
#' names it. `alternative = "greater"` says that under H1 it exceeds `mu`.
#'
#' @param x A vector of numbers, or a formula.
#' @param y A second vector of numbers. After a formula, the data.
#' @param paired Whether `x` and `y` are pairs, in order. A pair with a missing value is left out.
#' @param mu The mean or difference under H0, a number.
#' @param alternative `"two.sided"`, or for a one-sided H1, `"greater"` or `"less"`.
#' @param scale The scale of the Cauchy prior, a positive number. Under H1, d is as likely to be beyond it as
#'   within it.
#' @param prior_odds The prior odds of H1 to H0, a positive number.
#' @param data A data frame, for a formula.
#' @return A [Bayes factor table][occam_bayes_factor] of one row. It also has the `estimate` of the mean or
#'   difference, `t`, its degrees of freedom `df2`, `p`, and d as `effect_size`. A two-sided test has the
#'   BIC's factor too, as `bf10_bic`. A sequential plot adds the rows or subjects in the order of the data,
#'   and takes two unpaired vectors in step with each other.
#' @references
#' Rouder, J. N., Speckman, P. L., Sun, D., Morey, R. D. and Iverson, G. (2009). Bayesian t tests for
#' accepting and rejecting the null hypothesis. *Psychonomic Bulletin & Review*, 16, 225-237.
#' @seealso [bf_from_t()] for a published t, and [simulate_stopping()] to plan a study.
#' @examples
#' bf_ttest(len ~ supp, ToothGrowth)
#' bf_ttest(extra ~ group + Error(ID), sleep, alternative = "less")
#' bf_ttest(women$height, mu = 63)
#' @export
bf_ttest <- function(x, y = NULL, paired = FALSE, mu = 0, alternative = c("two.sided", "greater", "less"),
                     scale = sqrt(2) / 2, prior_odds = 1, data = NULL) {
  if (missing(x)) refuse("argument", "{.arg x} is needed.")
  check_flag(paired)
  check_number(mu, "a finite number", function(x) abs(x) < 1e100)
  alternative <- check_choice(alternative, alternatives)
  check_scale(scale)
  check_positive(prior_odds)
  sample <- if (inherits(x, "formula")) {
    formula_sample(x, formula_data(y, data), if (!missing(paired)) paired)
  } else {
    check_no_data(data)
    # A misspelt column is NULL, and must not turn the test into that of one sample.
    if (is.null(y) && is_call_to(substitute(y), c("$", "[["))) refuse_argument("y", "a vector", y)
    labels <- c(argument_label(substitute(x), "x"), argument_label(substitute(y), "y"))
    vector_sample(x, y, labels, paired)
  }
  analysis <- structure(
    c(sample[!names(sample) %in% c("design", "notes")], list(
      units = length(sample$values), mu = mu, alternative = alternative, scale = scale
    )),
    class = "occam_ttest"
  )
  test <- sample_t(analysis, analysis$units)
  check_sample_t(test, analysis)
  columns <- c(
    list(effect = sample$effect, n = as.double(analysis$units), estimate = test$estimate),
    t_test_columns(test$t, test$df, alternative), cohens_d(test$t, test$df, test$information)
  )
  two_sided <- alternative == "two.sided"
  if (two_sided) columns <- with_f_test(c(columns, list(k0 = analysis$units - test$df - 1)))
  about <- list(
    design = c(sample$design, describe_hypotheses(sample$quantity, test$estimate, mu, alternative)),
    notes = sample$notes
  )
  new_bayes_factor(
    columns, c("jzs", if (two_sided) "bic"), prior_odds, c(about, about_t_factor(analysis)),
    list(jzs = log_t_factor(test, scale, alternative))
  )
}

#' @export
refactor.occam_ttest <- function(analysis, scale = analysis$scale, count = analysis$units) {
  stats::setNames(log_t_factor(sample_t(analysis, count), scale, analysis$alternative), analysis$effect)
}

describe_hypotheses <- function(quantity, estimate, null, alternative) {
  relation <- c(two.sided = "is not", greater = "is greater than", less = "is less than")[[alternative]]
  paste0(
    quantity, " is ", format_digits(estimate), " in the sample. H1 says that it ", relation, " ",
    format(null, digits = 15L), "."
  )
}

# The test of the first `count` values. Its `t` is NA if they are too few, or constant.
sample_t <- function(analysis, count) {
  rows <- if (count < analysis$units) seq_len(count)
  # Subtracting one of the values keeps the digits of data like 1e12 + 0.4.
  origin <- analysis$values[1L]
  values <- take_rows(analysis$values, rows) - origin
  groups <- take_rows(analysis$groups, rows) %||% rep(1L, count)
  weights <- if (is.null(analysis$groups)) 1 else c(1, -1)
  cells <- core_group_means(values, groups, length(weights))
  df <- count - length(weights)
  squares <- sum((values - cells$means[groups])^2)
  information <- 1 / sum(1 / cells$counts)
  difference <- sum(weights * cells$means)
  origin <- origin * sum(weights)
  defined <- df > 0 && information > 0 && squares > count * (16 * .Machine$double.eps * analysis$magnitude)^2
  list(
    t = if (defined) (origin - analysis$mu + difference) * sqrt(information * df / squares) else NA_real_,
    df = as.double(df), information = information, estimate = origin + difference
  )
}

check_sample_t <- function(test, analysis) {
  if (test$df < 1) {
    refuse("no_error_df", c(
      "Can't estimate a variance from {count_of(analysis$units, analysis$unit)}.",
      i = "This t test needs at least {analysis$units - test$df + 1}."
    ))
  }
  if (is.na(test$t)) {
    refuse("no_error_variance", c(
      "The error variance of {.var {analysis$effect}} is 0, so t and the Bayes factor are not defined.",
      i = "Check that the scores are not constant, or a copy of the groups or of each other."
    ))
  }
}

# A sample holds the `values` in the user's order, with their `groups` (1 or 2) if there are two; the
# `magnitude` of the scores behind them; the noun for a `unit`; and words for the result.
one_sample <- function(values, label, notes) {
  list(
    values = values, magnitude = max(abs(range(values))), unit = "observation", effect = label, notes = notes,
    design = paste("One-sample t test of", count_of(length(values), "observation")),
    quantity = paste("The mean of", backtick(label))
  )
}

paired_sample <- function(pairs, labels, notes) {
  list(
    values = unname(pairs[, 1L] - pairs[, 2L]), magnitude = max(abs(range(pairs))), unit = "pair",
    effect = paste(labels, collapse = " - "), notes = notes,
    design = paste("Paired t test of", count_of(nrow(pairs), "pair")), quantity = mean_difference(labels)
  )
}

two_samples <- function(values, groups, labels, notes, unit = "observation") {
  sizes <- format_count(tabulate(groups, 2L))
  list(
    values = values, groups = groups, magnitude = max(abs(range(values))), unit = unit,
    effect = paste(labels, collapse = " - "), notes = notes, quantity = mean_difference(labels),
    design = paste0("Two-sample t test of ", enumerate(sizes), " ", unit, "s, with one variance")
  )
}

mean_difference <- function(labels) {
  paste("The mean of", backtick(labels[1L]), "minus that of", backtick(labels[2L]))
}

vector_sample <- function(x, y, labels, paired) {
  if (paired) {
    frame <- vectors_frame(list(x = x, y = y))
    return(paired_sample(frame_numbers(frame), labels, dropped_note(frame$dropped)))
  }
  frames <- c(list(vectors_frame(list(x = x))), if (!is.null(y)) list(vectors_frame(list(y = y))))
  values <- lapply(frames, function(frame) c(frame_numbers(frame)))
  notes <- unlist(lapply(frames, function(frame) dropped_note(frame$dropped)))
  if (is.null(y)) {
    return(one_sample(values[[1L]], labels[1L], notes))
  }
  if (length(x) == length(y)) check_not_group_codes(values, labels)
  sizes <- lengths(values)
  in_step <- order((sequence(sizes) - 1) / rep(sizes, sizes))
  two_samples(unlist(values)[in_step], rep(1:2, sizes)[in_step], labels, notes)
}

# Scores beside their groups' codes are not two samples.
check_not_group_codes <- function(values, labels) {
  are_codes <- function(x) all(x %in% 0:2) && length(unique(x)) == 2L
  coded <- vapply(values, are_codes, NA)
  if (sum(coded) == 1L && length(unique(values[[which(!coded)]])) > 4L) {
    refuse("argument", c(
      "{.var {labels[coded]}} has only two values, and looks like the groups of {.var {labels[!coded]}}.",
      i = "Write {.code bf_ttest(scores ~ groups)}.",
      i = "If both are scores, write {.code bf_ttest(values ~ ind, stack(list(x = x, y = y)))}."
    ))
  }
}

# `paired` is NULL unless the user gave it, and then must agree with the formula.
formula_sample <- function(formula, data, paired) {
  if (length(formula) != 3L) refuse_t_formula()
  sample <- if (identical(formula[[3L]], 1)) {
    columns_sample(formula[[2L]], data, environment(formula))
  } else {
    sample <- study_sample(read_study(formula, data, NULL, NULL, NULL, FALSE))
    replace(sample, "design", paste0(sample$design, "; the response is ", backtick(deparse1(formula[[2L]]))))
  }
  if (isTRUE(paired) && sample$unit != "pair") {
    refuse("formula", c(
      "The formula does not say which scores are pairs.",
      i = "Name the subjects, as in {.code y ~ time + Error(subject)}.",
      i = "With a row for each subject, write {.code cbind(post, pre) ~ 1}."
    ))
  }
  if (isFALSE(paired) && sample$unit == "pair") {
    refuse("formula", c(
      "The formula pairs the scores, but {.arg paired} is FALSE.",
      i = "Leave out {.arg paired}; or for independent groups, write {.code y ~ group}."
    ))
  }
  sample
}

refuse_t_formula <- function() {
  refuse("formula", c(
    "A t test needs one response and at most one factor.",
    i = "Write {.code y ~ 1}, {.code y ~ group}, {.code y ~ time + Error(subject)} or
         {.code cbind(post, pre) ~ 1}.",
    i = "For more factors, use {.fn bf_anova}."
  ))
}

columns_sample <- function(response, data, env) {
  columns <- if (is_call_to(response, c("cbind", "Pair"))) as.list(response)[-1L] else list(response)
  frame <- variables_frame(unname(columns), data, env)
  values <- frame_numbers(frame)
  labels <- names(frame$variables)
  if (ncol(values) > 2L || ncol(values) < length(columns)) refuse_t_formula()
  if (ncol(values) > length(labels)) labels <- paste0(labels, "[, ", 1:2, "]")
  notes <- dropped_note(frame$dropped)
  if (ncol(values) == 1L) one_sample(c(values), labels, notes) else paired_sample(values, labels, notes)
}

study_sample <- function(study) {
  if (length(study$variables) != 1L || study$blocked) refuse_t_formula()
  name <- names(study$variables)
  levels <- levels(study$variables[[1L]])
  if (length(levels) != 2L) {
    refuse("design", c(
      "{.var {name}} has {length(levels)} levels, and a t test compares two.",
      x = "They are {enumerate(dQuote(levels, FALSE))}.",
      i = "Keep the rows of two, or use {.fn bf_anova} and then {.fn bf_contrasts}.",
      i = "For two columns of paired scores, write {.code cbind(post, pre) ~ 1}."
    ))
  }
  labels <- if (any(grepl("^([-0-9.]|TRUE$)", levels))) paste(name, levels) else levels
  if (is.null(study$subject)) {
    return(two_samples(study$y, as.integer(study$variables[[1L]]), labels, study$notes))
  }
  study$subject <- quick_factor(as.character(study$subject))
  subjects <- summarise_subjects(study)
  if (is.null(subjects)) {
    refuse("no_error_df", c(
      "Fewer than two subjects have both levels of {.var {name}}.",
      i = "Check {.var {study$subject_name}}. For independent groups, leave out {.code Error()}."
    ))
  }
  notes <- unname(c(study$notes, subjects$notes))
  sample <- if (ncol(subjects$cells) == 2L) {
    paired_sample(subjects$cells, labels, notes)
  } else {
    two_samples(c(subjects$cells), as.integer(subjects$between[[1L]]), labels, notes, "subject")
  }
  sample$magnitude <- max(abs(range(study$y)))
  sample
}
