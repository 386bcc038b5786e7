# An ANOVA is a list of error strata, which are independent. Each holds
#   name      its error term
#   n         its number of independent scores, which is the N of its Bayes factors
#   contrasts how many of those each subject gives; 1 if they are not contrasts among a subject's cells
#   k         its number of coefficients, with the grand mean
#   ss_error, df_error, epsilon
#   effects   the `effect`, `ss` and `df` of those that are tested in it

# Gives the `strata`, lines that describe the `design`, `notes` that qualify the results, and `remarks`
# on how the data were read. `departures` names what was done that aov() does not do. A design of subjects
# by cells also has the `layout` and `model` that jzs_design() takes.
analyse_study <- function(study, type) {
  subjects <- if (!study$blocked) summarise_subjects(study)
  analysis <- if (is.null(subjects)) analyse_blocks(study, type) else analyse_subjects(study, subjects, type)
  testable <- has_error_df(analysis$strata)
  if (!any(testable)) refuse_no_error_df(analysis$size, analysis$between)
  untested <- unlist(lapply(analysis$strata[!testable], function(stratum) {
    announce(
      "untested", "Can't test ", enumerate(backtick(stratum$effects$effect)), ", since ",
      backtick(stratum$name), " has no degrees of freedom left for error."
    )
  }))
  noise <- length(study$y) * (16 * .Machine$double.eps * max(abs(range(study$y))))^2
  list(
    strata = lapply(analysis$strata[testable], without_noise, noise),
    design = c(
      paste0("ANOVA of ", analysis$size, ", with type ", strrep("I", type), " sums of squares"),
      analysis$design, describe_variables("Covariates, centred", study$variables[study$covariates]),
      if (length(study$offsets) > 0L) paste("Subtracted from the response:", toString(study$offsets))
    ),
    notes = unname(c(analysis$notes, untested)), remarks = analysis$remarks,
    departures = c(names(analysis$notes), if (isTRUE(analysis$unpooled)) "strata"),
    layout = analysis$layout, model = analysis$model
  )
}

describe_variables <- function(title, variables) {
  levels <- vapply(variables, nlevels, 0L)
  shown <- paste0(names(variables), ifelse(levels > 0L, paste0(" (", format_count(levels), " levels)"), ""))
  if (length(variables) > 0L) paste0(title, ": ", toString(shown))
}

has_error_df <- function(strata) {
  vapply(strata, `[[`, 0, "df_error") > 0
}

refuse_no_error_df <- function(size, variables) {
  refuse("no_error_df", c(
    "No degrees of freedom are left for error.",
    x = "The model uses up its {size}{if (length(variables) > 0) ' on'} {.var {variables}}.",
    i = "Leave out an interaction, or use {.code Error(subject)} for repeated measures."
  ))
}

# `noise` is the most that rounding error could add to a sum of squares.
without_noise <- function(stratum, noise) {
  if (stratum$ss_error <= noise) {
    refuse("no_error_variance", c(
      "The error sum of squares is 0 for {.var {stratum$name}}, so F and the Bayes factor are not defined.",
      i = "Check that the response is not constant, a copy of a factor, or centred within each subject."
    ))
  }
  stratum$effects$ss[stratum$effects$ss <= min(noise, 1e-20 * stratum$ss_error)] <- 0
  stratum
}

# Type III tests an effect given all the others, and type II given those that do not contain it.
plan_tests <- function(effects, tested, type) {
  lapply(tested, function(j) {
    contains <- colSums(effects[, j] & !effects) == 0L
    list(effect = j, given = if (type == 3L) seq_along(contains)[-j] else which(!contains))
  })
}

# The `groups` of the rows of `scores` are their profiles, or else units over which they are `averaged`.
stratum_squares <- function(terms, products, scores, groups, tests, averaged = FALSE) {
  squares <- core_stratum(terms, products, scores, groups, averaged, tests, runtime("ANOVA"))
  if (is.null(squares)) {
    refuse("too_large", c(
      "The model's {format_count(sum(term_widths(terms)))} columns are too many, as its factors are crossed.",
      i = "Check that no identifier or number is being used as a factor."
    ))
  }
  squares
}

# Gives the `positions` of the interactions that earlier terms explain wholly, with `notes`. These are left
# out, as aov() does. Any other confounding is refused.
confounded_terms <- function(model) {
  scores <- matrix(0, length(model$profiles))
  ranks_given <- function(effects, given) {
    tests <- Map(function(effect, given) list(effect = effect, given = given), effects, given)
    stratum_squares(model$terms, model$products, scores, model$profiles, tests)$ranks
  }
  all <- seq_along(model$terms)
  ranks <- ranks_given(all, lapply(all - 1L, seq_len))
  positions <- which(ranks < term_widths(model$terms))
  labels <- backtick(effect_labels(model$effects))
  notes <- vapply(positions, function(j) {
    earlier <- seq_len(j - 1L)
    freed <- ranks_given(rep(j, j - 1L), lapply(earlier, function(k) earlier[-k])) > ranks[j]
    partners <- if (any(freed[-1L])) enumerate(labels[earlier][-1L][freed[-1L]]) else "the terms before it"
    if (ranks[j] > 0 || sum(model$effects[, j]) == 1L) {
      refuse("design", c(
        "{labels[j]} is confounded with {partners}.",
        i = "Leave one of them out. Blocks go in {.code Error(block)}, and a nested factor is written
             {.code outer / inner}."
      ))
    }
    paste0("Left out ", labels[j], ", which can't be told from ", partners, ".")
  }, "")
  list(positions = positions, notes = unlist(lapply(notes, announce, cause = "confounded")))
}

# A list of columns with a value for each effect.
strata_table <- function(strata) {
  do.call(Map, c(list(c), lapply(strata, function(stratum) {
    effects <- stratum$effects
    each <- function(x) rep(x, length(effects$effect))
    list(
      effect = effects$effect, n = each(stratum$n), df1 = effects$df, df2 = each(stratum$df_error),
      ss_effect = effects$ss, ss_error = each(stratum$ss_error), k0 = stratum$k - effects$df,
      error_term = each(stratum$name), epsilon = each(stratum$epsilon),
      f = (effects$ss / effects$df) / (stratum$ss_error / stratum$df_error)
    )
  })))
}
