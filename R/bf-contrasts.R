#' Bayes factors for contrasts
#'
#' Follows up an effect of [bf_anova()] with comparisons of all pairs of its levels, or with planned
#' contrasts. `bf10` is the exact JZS factor of each contrast's t, so two groups give the factor of
#' [bf_ttest()].
#'
#' @section The contrasts:
#' A contrast is of the model's marginal means, which weight the levels of other factors equally and hold
#' covariates at their means. A contrast between subjects has the model's error. One within subjects has the
#' error of the subjects' own scores on that contrast, and so does not assume sphericity. These are the t
#' tests that emmeans gives for afex's multivariate model.
#'
#' The prior is on Cohen's d: the contrast, scaled to be a difference between two weighted means, over the
#' standard deviation of its error. So multiplying the weights by a positive number changes only the
#' `estimate` and its `se`.
#'
#' In a mixed design, two cells may differ in both a between-subject and a within-subject factor. The error
#' of such a contrast mixes two variances, so its t and its factor are approximate, and the result says so.
#'
#' Designs with blocks or plots in `Error()` are refused.
#'
#' @section Many comparisons:
#' The more comparisons, the more likely is a large factor by chance. As in Westfall, Johnson and Utts (1997),
#' the prior odds of each are lowered, so that the prior probability `P` that all the null hypotheses hold
#' stays at `1 / (1 + prior_odds)`. Each null then has probability `P^(2 / m)` for the pairs of `m` levels,
#' and `P^(1 / k)` for `k` planned contrasts. This changes `p_h0` and `p_h1`. It changes neither `bf10`, nor
#' `p`, nor the interval for d.
#'
#' JASP's post hoc tests have the same prior odds. But each of them is a t test of just the scores at two
#' levels, which ignores the other groups, factors and covariates. Their factors therefore differ from these,
#' except for two groups alone or for one within-subject factor alone.
#'
#' @param anova A result of [bf_anova()].
#' @param effect The name of an effect of factors, such as `"tension"` or `"wool:tension"`, or a formula such
#'   as `~ tension`. It can be left out if there is only one.
#' @param weights `NULL`, for all pairs. Or weights that sum to 0: a vector; a matrix with a column for each
#'   contrast, such as `contr.poly(3)`, or a row for each; or a named list of vectors. There is a weight for
#'   each level, in order. For an interaction there is one for each cell, with the first factor of `effect`
#'   changing fastest. Named weights are matched to the levels, or to cells such as `"A:L"`,
#'   and the rest are 0.
#' @param prior_odds The prior odds that any of the contrasts is not 0, a positive number.
#' @param correct Whether to correct the prior odds for the number of contrasts. If not, each has
#'   `prior_odds`.
#' @inheritParams bf_ttest
#' @return A [Bayes factor table][occam_bayes_factor] with a row for each contrast. It also has its
#'   `estimate`, `se`, `t`, degrees of freedom `df2` and `p`, and d as `effect_size`.
#' @references
#' Westfall, P. H., Johnson, W. O. and Utts, J. M. (1997). A Bayesian perspective on the Bonferroni
#' adjustment. *Biometrika*, 84, 419-427.
#' @examples
#' effects <- bf_anova(breaks ~ wool * tension, warpbreaks)
#' bf_contrasts(effects, "tension")
#' bf_contrasts(effects, "tension", list(low = c(2, -1, -1), rest = c(M = 1, H = -1)))
#' bf_contrasts(effects, "wool:tension", c("A:L" = 1, "B:L" = -1))
#' @export
bf_contrasts <- function(anova, effect = NULL, weights = NULL, scale = sqrt(2) / 2, prior_odds = 1,
                         correct = TRUE) {
  study <- if (!missing(anova) && inherits(anova, "occam_bayes_factor")) attr(anova, "about")$analysis$study
  if (is.null(study)) refuse_argument("anova", "a result of bf_anova()", if (!missing(anova)) anova)
  check_scale(scale)
  check_positive(prior_odds)
  check_flag(correct)
  factors <- contrast_factors(effect, anova$effect, study)
  means <- marginal_means(study, factors)
  labels <- means$labels
  contrasts <- if (is.null(weights)) pairwise_contrasts(labels) else planned_contrasts(weights, labels)
  tests <- contrast_tests(contrasts, means)
  analysis <- t_statistics(names(contrasts), tests$t, tests$df, tests$information, scale)
  columns <- c(
    list(effect = names(contrasts), n = rep(means$subjects, length(contrasts))), tests[c("estimate", "se")],
    t_test_columns(tests$t, tests$df), cohens_d(tests$t, tests$df, tests$information)
  )
  # Each null's probability is this root of the probability of them all.
  root <- if (!correct) 1 else if (is.null(weights)) length(labels) / 2 else length(contrasts)
  about <- list(
    design = paste(
      if (is.null(weights)) "Pairwise comparisons" else plural(length(contrasts), "Planned contrast"),
      "of the marginal means of", backtick(paste(factors, collapse = ":"))
    ),
    notes = c(means$notes, mixed_error_note(names(contrasts)[tests$mixed]), if (root > 1) {
      paste0("The prior odds are corrected for ", length(contrasts), " comparisons, and nothing else is.")
    })
  )
  odds <- if (root > 1) expm1(log1p(prior_odds) / root) else prior_odds
  logs <- list(jzs = log_t_factor(tests, scale))
  new_bayes_factor(columns, "jzs", odds, c(about, about_t_factor(analysis)), logs)
}

mixed_error_note <- function(labels) {
  if (length(labels) > 0L) {
    paste0(
      "The test is approximate for ", enumerate(backtick(labels), 2L),
      ", where groups are compared on different within-subject scores."
    )
  }
}

# The names of the effect's factors, in the user's order.
contrast_factors <- function(effect, tested, study) {
  names <- rownames(study$effects)
  measured <- names[!vapply(study$variables[names], is.factor, NA)]
  effects <- study$effects[, colSums(study$effects[measured, , drop = FALSE]) == 0L, drop = FALSE]
  effects <- effects[, effect_labels(effects) %in% tested, drop = FALSE]
  labels <- effect_labels(effects)
  if (is.null(effect) && length(labels) == 1L) effect <- labels
  if (rlang::is_formula(effect, lhs = FALSE)) effect <- variable_names(anova_terms(effect, NULL))
  parts <- if (rlang::is_string(effect) && effect %in% labels) {
    names[effects[, match(effect, labels)]]
  } else if (is.character(effect)) {
    unique(trimws(unlist(strsplit(effect, "[:*]"))))
  }
  if (!all(parts %in% names) || !any(colSums(effects != (names %in% parts)) == 0L)) {
    refuse("argument", c(
      "{.arg effect} must name one of the ANOVA's effects of factors.",
      i = if (length(labels) > 0L) "It can be {.or {.val {labels}}}." else "This ANOVA has only slopes."
    ))
  }
  parts
}

# A contrast lists its `cells` and their `weights`.
pairwise_contrasts <- function(labels) {
  count <- length(labels)
  if (count > 300L) {
    refuse("too_large", c(
      "{count} levels have {format_count(choose(count, 2))} pairs; the limit is 300 levels.",
      i = "Give the {.arg weights} of the contrasts that you need."
    ))
  }
  first <- rep(seq_len(count - 1L), (count - 1L):1)
  second <- first + sequence((count - 1L):1)
  contrasts <- Map(function(...) list(cells = c(...), weights = c(1, -1)), first, second)
  stats::setNames(contrasts, paste(labels[first], "-", labels[second]))
}

planned_contrasts <- function(weights, labels) {
  if (is.matrix(weights)) weights <- matrix_contrasts(weights, labels)
  if (!is.list(weights) || length(weights) == 0L) weights <- list(weights)
  names <- fill_names(rlang::names2(weights), "contrast")
  contrasts <- Map(read_contrast, weights, names, list(labels))
  pairs <- !nzchar(rlang::names2(weights)) & vapply(contrasts, function(x) length(x$cells) == 2L, NA)
  name_pair <- function(x) paste(labels[x$cells[order(-x$weights)]], collapse = " - ")
  names[pairs] <- vapply(contrasts[pairs], name_pair, "")
  stats::setNames(contrasts, make.unique(names, " "))
}

# The levels run along the side that has their names, or else their number, or else sums of 0.
matrix_contrasts <- function(weights, labels) {
  if (!is.numeric(weights)) refuse_argument("weights", "numbers", weights)
  are_labels <- function(names) !is.null(names) && all(names %in% labels)
  named <- c(are_labels(rownames(weights)), are_labels(colnames(weights)))
  fits <- if (any(named)) named else dim(weights) == length(labels)
  if (all(fits)) fits <- vapply(2:1, function(k) all(apply(weights, k, sums_to_zero)), NA)
  if (sum(fits) != 1L) {
    refuse("weights", c(
      "Can't tell the contrasts in a {nrow(weights)} x {ncol(weights)} matrix of {.arg weights}.",
      i = "Give a list of vectors that sum to 0, each with a weight for {.val {labels}}."
    ))
  }
  if (fits[2L]) weights <- t(weights)
  names <- if (any(named)) rownames(weights)
  columns <- lapply(seq_len(ncol(weights)), function(j) stats::setNames(weights[, j], names))
  stats::setNames(columns, colnames(weights))
}

sums_to_zero <- function(weights) {
  isTRUE(abs(sum(weights)) <= 1e-8 * sum(abs(weights)))
}

read_contrast <- function(weights, name, labels) {
  check_numbers(weights, "finite numbers", is.finite)
  cells <- if (is.null(names(weights))) seq_along(weights) else match(names(weights), labels)
  if (anyNA(cells) || anyDuplicated(cells) || (is.null(names(weights)) && length(cells) != length(labels))) {
    refuse("weights", c(
      "The weights of {.var {name}} do not match the {length(labels)} means.",
      i = "Give one for each of {.val {labels}}, in that order or by those names."
    ))
  }
  if (!sums_to_zero(weights) || all(weights == 0)) {
    refuse("weights", c(
      "The weights of {.var {name}} must sum to 0, and not all be 0.",
      i = "To set one mean against three, write {.code c(3, -1, -1, -1)} or {.code c(1, -1/3, -1/3, -1/3)}."
    ))
  }
  list(cells = cells[weights != 0], weights = as.double(weights[weights != 0]))
}

contrast_tests <- function(contrasts, means) {
  tests <- vapply(contrasts, test_contrast, double(5L), means, USE.NAMES = FALSE)
  constant <- names(contrasts)[tests[4L, ] == 1]
  if (length(constant) > 0L) {
    refuse("no_error_variance", c(
      "The error variance of {.var {constant}} is 0, so t and the Bayes factor are not defined.",
      i = "Give the {.arg weights} of the other contrasts."
    ))
  }
  list(
    estimate = tests[1L, ], se = tests[2L, ], t = tests[1L, ] / tests[2L, ], df = rep(means$df, ncol(tests)),
    information = tests[3L, ], mixed = tests[5L, ] == 1
  )
}

# Gives the estimate, its standard error and information, and whether its scores are constant or mixed.
test_contrast <- function(contrast, means) {
  size <- max(abs(contrast$weights))
  groups <- unique(means$group[contrast$cells])
  # Each row weights the within-subject cells of a group.
  weights <- matrix(0, length(groups), ncol(means$means))
  places <- cbind(match(means$group[contrast$cells], groups), means$cell[contrast$cells])
  weights[places] <- contrast$weights / size
  covariance <- tcrossprod(means$group_root[groups, , drop = FALSE])
  errors <- tcrossprod(means$error_root, weights)
  shares <- group_shares(weights)
  c(
    size * sum(weights * means$means[groups, , drop = FALSE]),
    size * sqrt(sum(covariance * crossprod(errors))),
    1 / sum(covariance * tcrossprod(shares)), sum(errors^2) <= means$noise * sum(abs(weights))^2,
    max(abs(weights - tcrossprod(shares, crossprod(weights, shares)) / sum(shares^2))) > 1e-8
  )
}

# When every group is weighted on the same score, the contrast is a weighted mean of the groups' mean scores,
# or a difference between two such means. These are its weights.
group_shares <- function(weights) {
  sizes <- rowSums(abs(weights))
  direction <- rowSums(weights)
  if (all(abs(direction) <= 1e-8 * sizes)) direction <- c(weights %*% weights[which.max(sizes), ])
  negative <- direction < -1e-8 * sizes
  ifelse(negative, -sizes, sizes) / max(sum(sizes[negative]), sum(sizes[!negative]))
}
