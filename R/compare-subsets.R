#' Compare every subset of a model's terms
#'
#' Scores all the models that can be made from a formula's terms. A factor is one term, and an
#' interaction comes only with its margins. Each model has a weight in proportion to
#' `exp(-score / 2)`, which for BIC is its posterior probability when all start equal.
#'
#' @details
#' A term's inclusion weight is the total weight of the models that have it. By BIC that is a posterior
#' probability, and the term's Bayes factor is the change from its prior odds, which are not even if it has
#' margins or is one. AIC and AICc give no Bayes factor. Their evidence ratio is the mean Akaike weight of
#' the models with the term, over that of the models without it.
#'
#' All the models use the rows that are complete for the full formula. A linear search may have up to
#' 2^35 models, and takes under a minute for 30 terms. A GLM search with `n` rows and `p` columns may
#' have up to `1e13 / (n * (p + 10)^2)`.
#'
#' @inheritParams fit_ml
#' @param formula The largest model, as for [fit_ml()].
#' @param by The criterion, a string: `"bic"`, `"aic"` or `"aicc"`.
#' @param keep Terms that are in every model: their labels, or a formula such as `~ age`.
#' @param best How many of the best models to list, a whole number.
#' @return A list of class `occam_subsets`:
#'   * `models`, a [comparison][compare_fits()] of the best ones, with their weights among all;
#'   * `inclusion`, a data frame of each `term`, its inclusion weight `prob`, and its log Bayes factor
#'     `log_bf` or, by AIC or AICc, its `log_evidence_ratio`;
#'   * `count`, the number of models.
#' @seealso [predict.occam_subsets()] to average the models.
#' @examples
#' search <- compare_subsets(mpg ~ wt * am + hp + qsec + drat, mtcars)
#' search
#' predict(search, mtcars[1:3, ])
#' @export
compare_subsets <- function(formula, data = NULL, family = gaussian(), by = "bic", keep = NULL,
                            best = 10, weights = NULL, offset = NULL, subset = NULL) {
  by <- check_choice(by, c("bic", "aic", "aicc"))
  check_count(best)
  family <- as_family(if (!missing(family)) family)
  extras <- given_extras()
  design <- detach_design(read_design(if (!missing(formula)) formula, data, family, extras, NULL))
  space <- subset_space(design, keep)
  n <- sample_size(fit_basis(list(family = family), design))
  ranks <- 0:length(design$columns) + has_dispersion(family)
  space$penalties <- vapply(ranks, core_penalty, 0, criterion = by, n = n)
  check_search_size(space, design, family, best)

  searched <- replace(design, "selected", list(space$columns))
  wanted <- if (is_least_squares(family)) best else max(best, averaged_models(design))
  found <- core_subsets(searched, family, space, wanted, runtime("Searching"))
  if (length(found$weights) == 0L) {
    refuse("criterion", "No subset has a finite {criterion_label(by)}.")
  }
  result <- list(
    models = best_subsets(found, space, design, family, by, best),
    inclusion = inclusion_table(found$inclusion, space, by), count = found$count, by = by,
    average = c(list(design = searched, family = family), averaged_subsets(found, family)),
    notes = c(dropped_note(design$dropped), if (found$unscored > 0) {
      paste0("Gave no weight to ", count_of(found$unscored, "model"), " that saturated or did not converge.")
    })
  )
  structure(result, class = c("occam_subsets", "occam_result"))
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

best_subsets <- function(found, space, design, family, by, best) {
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
  scores <- lapply(models, model_scores, c(by, "deviance"))
  weights <- stats::setNames(found$weights[shown], names)
  note <- if (found$count > length(shown)) {
    paste0("The weights are shares of all ", count_of(found$count, "model"), ".")
  }
  table <- new_comparison(scores, c("deviance", by), by, note, weights, list(models = models))
  if (by == "bic") table$post_prob <- table$weight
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
  if (by == "bic") "bf" else "evidence_ratio"
}

#' @export
report.occam_subsets <- function(x) {
  models <- report(x$models)
  models$heading <- paste0(
    "The best ", nrow(x$models), " of ", count_of(x$count, "model"), " by ", criterion_label(x$by),
    " (", do.call(describe_size, attr(x$models, "about")[c("n", "counts")]), ")"
  )
  models$table <- models$table[c("model", "df", x$by, "delta", "weight")]
  logs <- x$inclusion[[3L]]
  formats <- list(prob = function(p) format_probability(p, exact = is.na(logs)))
  inclusion <- format_columns(x$inclusion, formats)
  inclusion[[ratio_name(x$by)]] <- ifelse(is.na(logs), "always in", format_exp(logs))
  heading <- paste0("Inclusion of each term", if (x$by != "bic") ", by its models' Akaike weights")
  models$more <- new_report(heading, inclusion, notes = c(x$notes, models$notes))
  models$notes <- NULL
  models
}
