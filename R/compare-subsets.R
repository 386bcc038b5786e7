#' Compare every subset of a model's terms
#'
#' Scores all the models that can be made from a formula's terms. A factor is one term, and an
#' interaction comes only with its margins. Each model has a weight in proportion to
#' `exp(-score / 2)`, which for BIC and JZS is its posterior probability when all start equal.
#'
#' @details
#' A term's inclusion weight is the total weight of the models that have it. By BIC or JZS that is a
#' posterior probability, and the term's Bayes factor is the change from its prior odds, which are not even if
#' it has margins or is one. AIC and AICc give no Bayes factor. Their evidence ratio is the mean Akaike weight
#' of the models with the term, over that of the models without it.
#'
#' All the models use the rows that are complete for the full formula. A linear search may have up to
#' 2^35 models, and takes under a minute for 30 terms. A GLM search with `n` rows and `p` columns may
#' have up to `1e13 / (n * (p + 10)^2)`.
#'
#' @section JZS:
#' `by = "jzs"` gives the exact factors of a linear model with an intercept, under the priors that
#' [bf_compare()] describes. The table of models gains `log_bf10`, the log factor against the intercept alone.
#' Its score `jzs` is the intercept model's BIC less twice that.
#'
#' With only covariates the factors have seven digits, and the limit is as for BIC. A model that fits
#' perfectly gets no weight. [predict()][predict.occam_subsets()] shrinks each model's slopes to their
#' posterior means.
#'
#' With factors the limit is 16,384 models, each within 0.5%, and there are no predictions. The largest model
#' must have no empty cell, aliased term or unequal weights, and must leave some error.
#'
#' @inheritParams fit_ml
#' @inheritParams bf_compare
#' @param formula The largest model, as for [fit_ml()].
#' @param by The criterion, a string: `"bic"`, `"jzs"`, `"aic"` or `"aicc"`.
#' @param keep Terms that are in every model: their labels, or a formula such as `~ age`.
#' @param best How many of the best models to list, a whole number.
#' @return A list of class `occam_subsets`:
#'   * `models`, a [comparison][compare_fits()] of the best ones, with their weights among all;
#'   * `inclusion`, a data frame of each `term`, its inclusion weight `prob`, and its log Bayes factor
#'     `log_bf` or, by AIC or AICc, its `log_evidence_ratio`;
#'   * `count`, the number of models, and by JZS a description of the `prior`.
#' @seealso [predict.occam_subsets()] to average the models.
#' @examples
#' search <- compare_subsets(mpg ~ wt * am + hp + qsec + drat, mtcars)
#' search
#' predict(search, mtcars[1:3, ])
#'
#' compare_subsets(rating ~ ., attitude, by = "jzs", best = 5)
#' @export
compare_subsets <- function(formula, data = NULL, family = gaussian(), by = "bic", keep = NULL,
                            best = 10, weights = NULL, offset = NULL, subset = NULL, scale = NULL) {
  by <- check_choice(by, c("bic", "jzs", "aic", "aicc"))
  if (!is.null(scale) && by != "jzs") refuse("argument", "{.arg scale} needs {.code by = \"jzs\"}.")
  check_count(best)
  family <- as_family(if (!missing(family)) family)
  extras <- given_extras()
  design <- detach_design(read_design(if (!missing(formula)) formula, data, family, extras, NULL))
  jzs <- if (by == "jzs") jzs_search(design, family, scale)
  space <- subset_space(design, keep)
  space$penalties <- if (is.null(jzs)) rank_penalties(design, family, by) else double()
  space$jzs_scale <- jzs$scales[["covariates"]]
  check_search_size(space, design, family, best)

  searched <- replace(design, "selected", list(space$columns))
  wanted <- if (is_least_squares(family)) best else max(best, averaged_models(design))
  found <- if (isTRUE(jzs$regression$has_factors)) {
    factorial_subsets(jzs, space, best)
  } else {
    core_subsets(searched, family, space, wanted, runtime("Searching"))
  }
  if (length(found$weights) == 0L) {
    refuse("criterion", "No subset has a finite {criterion_label(by)} score.")
  }
  result <- list(
    models = best_subsets(found, space, design, family, by, best, jzs$scales),
    inclusion = inclusion_table(found$inclusion, space, by), count = found$count, by = by,
    average = c(list(design = searched, family = family), averaged_subsets(found, family)),
    notes = c(dropped_note(design$dropped), jzs_error_caution(found$error), if (found$unscored > 0) {
      paste0("Gave no weight to ", count_of(found$unscored, "model"), " that saturated or did not converge.")
    })
  )
  result$prior <- jzs$prior
  structure(result, class = c("occam_subsets", "occam_result"))
}

rank_penalties <- function(design, family, by) {
  n <- sample_size(fit_basis(list(family = family), design))
  vapply(0:length(design$columns) + has_dispersion(family), core_penalty, 0, criterion = by, n = n)
}

# A GLM's means are not linear in its coefficients, so averaging needs each model's own.
averaged_models <- function(design) {
  2^23 %/% (length(design$columns) + 16)
}

averaged_subsets <- function(found, family) {
  if (is_least_squares(family)) {
    return(list(coefficients = found$coefficients, weights = 1))
  }
  needed <- rev(cumsum(rev(found$weights))) > 1e-9
  list(coefficients = found$coefficients[, needed, drop = FALSE], weights = found$weights[needed])
}

search_shares <- "The weights are shares of all"

best_subsets <- function(found, space, design, family, by, best, scales) {
  shown <- seq_len(min(best, length(found$weights)))
  left_out <- lapply(shown, function(k) space$free[!found$chosen[, k]])
  names <- vapply(left_out, function(terms) {
    labels <- space$labels[!seq_along(space$labels) %in% terms]
    if (length(labels) > 0L) {
      paste(labels, collapse = " + ")
    } else {
      as.character(attr(design$terms, "intercept"))
    }
  }, "")
  models <- for_each_model(names, "Fitting models", function(k) {
    as_model(fit_design(replace(design, "selected", list(which(!design$assign %in% left_out[[k]]))), family))
  })
  weights <- stats::setNames(found$weights[shown], names)
  note <- if (found$count > length(shown)) {
    paste0(search_shares, " ", count_of(found$count, "model"), ".")
  }
  table <- if (by == "jzs") {
    jzs_comparison(models, found$log_bf, scales, note, weights)
  } else {
    scores <- lapply(models, model_scores, c(by, "deviance"))
    new_comparison(scores, c("deviance", by), by, note, weights, list(models = models))
  }
  if (criterion_is(by, "marginal")) table$post_prob <- table$weight
  table
}

inclusion_table <- function(sums, space, by) {
  log_odds <- sums[, 1L] - sums[, 2L]
  prob <- replace(rep(1, length(space$labels)), space$free, stats::plogis(log_odds))
  change <- replace(rep(NA_real_, length(space$labels)), space$free, log_odds - log(sums[, 3L] / sums[, 4L]))
  columns <- list(space$labels, prob, change)
  list2DF(stats::setNames(columns, c("term", "prob", paste0("log_", ratio_name(by)))))
}

ratio_name <- function(by) {
  if (criterion_is(by, "marginal")) "bf" else "evidence_ratio"
}

#' @export
report.occam_subsets <- function(x) {
  models <- report(x$models)
  models$heading <- paste0(
    "The best ", nrow(x$models), " of ", count_of(x$count, "model"), " by ", criterion_label(x$by),
    " (", do.call(describe_size, attr(x$models, "about")[c("n", "counts")]), ")"
  )
  if (x$by == "jzs") {
    models$table[["BF10"]] <- format_exp(x$models$log_bf10)
    models$findings <- paste0("BF10 is against the intercept alone, with ", x$prior, ".")
  }
  models$table <- models$table[c("model", "df", if (x$by == "jzs") "BF10" else c(x$by, "delta"), "weight")]
  logs <- x$inclusion[[3L]]
  formats <- list(prob = function(p) format_probability(p, exact = is.na(logs)))
  inclusion <- format_columns(x$inclusion, formats)
  inclusion[[ratio_name(x$by)]] <- ifelse(is.na(logs), "always in", format_exp(logs))
  heading <- paste0("Inclusion of each term", if (ratio_name(x$by) != "bf") ", by its models' Akaike weights")
  models$more <- new_report(heading, inclusion, notes = c(x$notes, models$notes))
  models$notes <- NULL
  models
}
