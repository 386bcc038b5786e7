#' Compare every subset of a model's terms
#'
#' Scores all the models that can be made from a formula's terms. A factor is one term, and an
#' interaction comes only with its margins. Each model has a weight in proportion to
#' `exp(-score / 2)`, which for BIC is its posterior probability when all start equal.
#'
#' @details
#' A term's inclusion probability is the total weight of the models that have it. Its Bayes factor is
#' the change from its prior odds, which are not even if it has margins or is one.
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
#'   * `inclusion`, a data frame of each `term`, its probability `prob` and its log Bayes factor
#'     `log_bf`;
#'   * `count`, the number of models.
#' @seealso [predict.occam_subsets()] to average the models.
#' @examples
#' search <- compare_subsets(mpg ~ wt * am + hp + qsec + drat, mtcars)
#' search
#' predict(search, mtcars[1:3, ])
#' @export
compare_subsets <- function(formula, data = NULL, family = gaussian(), by = "bic", keep = NULL,
                            best = 10, weights = NULL, offset = NULL, subset = NULL) {
  call <- environment()
  by <- check_choice(by, c("bic", "aic", "aicc"), call)
  check_count(best, call)
  family <- as_family(if (!missing(family)) family, call)
  extras <- given_extras(rlang::enquo(weights), rlang::enquo(offset), rlang::enquo(subset))
  design <- detach_design(read_design(if (!missing(formula)) formula, data, family, extras, NULL, call))
  space <- subset_space(design, keep, call)
  n <- sample_size(design, family)
  ranks <- 0:length(design$columns) + has_dispersion(family)
  space$penalties <- vapply(ranks, core_penalty, 0, criterion = by, n = n)
  check_search_size(space, design, family, best, call)

  searched <- replace(design, "selected", list(space$columns))
  wanted <- if (is_least_squares(family)) best else max(best, 4096L)
  found <- core_subsets(searched, family, space, wanted, runtime("Searching"))
  if (length(found$weights) == 0L) {
    refuse("criterion", "No subset has a finite {criterion_labels[[by]]}.", call)
  }
  result <- list(
    models = best_subsets(found, space, design, family, by, best, call),
    inclusion = inclusion_table(found$inclusion, space), count = found$count, by = by,
    average = list(
      design = searched, family = family, coefficients = found$coefficients,
      weights = if (is_least_squares(family)) 1 else found$weights
    ),
    notes = c(dropped_note(design$dropped), if (found$unscored > 0) {
      paste0(
        "Gave no weight to ",
        count_of(found$unscored, "model"),
        " that saturated or did not converge."
      )
    })
  )
  structure(result, class = c("occam_subsets", "occam_result"))
}

# The search as the core reads it, with the terms' `labels`, which are `free`, and their `columns`.
subset_space <- function(design, keep, call) {
  labels <- attr(design$terms, "term.labels")
  if (length(labels) == 0L) refuse("formula", "The formula has no terms to choose from.", call)
  pattern <- attr(design$terms, "factors") > 0L
  # inside[i, j] if all of term i's variables are in term j.
  inside <- crossprod(pattern, !pattern) == 0L
  kept <- rowSums(inside[, kept_terms(keep, pattern, call), drop = FALSE]) > 0L
  check_codings_hold(design, pattern, kept, call)
  free <- which(!kept, useNames = FALSE)
  free <- free[order(colSums(pattern)[free])]
  if (length(free) > 62L) refuse_search(paste0("up to 2^", length(free)), length(free), call)
  columns <- lapply(free, function(term) which(design$assign == term))
  fixed <- which(!design$assign %in% free)
  list(
    labels = labels,
    free = free,
    columns = c(fixed, unlist(columns)),
    fixed_columns = length(fixed),
    widths = lengths(columns),
    margins = lapply(seq_along(free), function(t) {
      which(inside[free[seq_len(t - 1L)], free[t]], useNames = FALSE)
    })
  )
}

kept_terms <- function(keep, pattern, call) {
  if (inherits(keep, "formula")) keep <- or_null(attr(stats::terms(keep), "term.labels")) %||% keep
  if (!is.null(keep) && !is.character(keep)) {
    refuse_argument("keep", "term labels, or a formula", keep, call)
  }
  key <- function(labels) {
    vapply(
      strsplit(plain_names(labels), ":", fixed = TRUE),
      function(x) paste(sort(x), collapse = ":"),
      ""
    )
  }
  found <- if (length(keep) > 0L) match(key(keep), key(colnames(pattern))) else integer()
  if (anyNA(found)) {
    refuse("argument", c(
      "{.arg keep} has {.var {keep[is.na(found)]}}, which the formula lacks.",
      i = "Its terms are {.var {colnames(pattern)}}."
    ), call)
  }
  found
}

# The columns are built once. R codes a factor by what else is in the model, so its coding holds in
# every subset only if it rests on the term's own margins, or on a term that is always in.
check_codings_hold <- function(design, pattern, kept, call) {
  is_factor <- plain_names(rownames(pattern)) %in%
    plain_names(names(Filter(is.factor, design$variables)))
  if (!any(is_factor)) {
    return(invisible())
  }
  contrasted <- attr(design$terms, "factors") == 1L & is_factor
  keys <- c("", effect_keys(pattern))
  holds <- vapply(which(is_factor), function(i) {
    all(effect_keys(pattern & seq_along(is_factor) != i)[contrasted[i, ]] %in% keys)
  }, NA)
  with_factor <- which(colSums(pattern & is_factor) > 0L)
  shifting <- attr(design$terms, "intercept") == 0L &&
    length(with_factor) > 1L &&
    !kept[with_factor[1L]]
  if (!all(holds) || shifting) {
    refuse("formula", c(
      "The coding of this formula's factors would change from one subset to another.",
      i = "Give it an intercept, and give each interaction its margins with {.code *}."
    ), call)
  }
}

check_search_size <- function(space, design, family, best, call) {
  count <- core_count_subsets(space)
  limit <- if (is_least_squares(family)) {
    2^35
  } else {
    1e13 / (length(design$ids) * (length(design$columns) + 10)^2)
  }
  if (count > limit) refuse_search(format_count(count), length(space$free), call, limit)
  check_memory(
    min(best, count) * (length(design$ids) + 1000),
    "Listing so many models",
    "Lower `best`.",
    call
  )
}

refuse_search <- function(count, terms, call, limit = 2^35) {
  refuse("too_large", c(
    "The {terms} terms make {count} models; the limit here is {format_count(floor(limit))}.",
    i = "Use fewer terms, fix some with {.arg keep}, or shrink them all with {.fn fit_ridge}."
  ), call)
}

best_subsets <- function(found, space, design, family, by, best, call) {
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
  fits <- stats::setNames(vector("list", length(shown)), names)
  scores <- fits
  for (k in shown) {
    design$selected <- which(!design$assign %in% left_out[[k]])
    fits[[k]] <- naming_model(names[k], fit_design(design, family, call))
    in_sample <- likelihood(fits[[k]])
    scores[[k]] <- lapply(
      stats::setNames(nm = c("deviance", by)),
      criterion_score,
      fits[[k]],
      in_sample,
      list()
    )
  }
  weights <- stats::setNames(found$weights[shown], names)
  note <- if (found$count > length(shown)) {
    paste("The weights are shares of all", count_of(found$count, "model"))
  }
  table <- new_comparison(scores, c("deviance", by), by, if (!is.null(note)) paste0(note, "."), weights)
  if (by == "bic") table$post_prob <- table$weight
  attr(table, "about")$average <- list(fits = fits)
  table
}

inclusion_table <- function(sums, space) {
  log_odds <- sums[, 1L] - sums[, 2L]
  prob <- replace(rep(1, length(space$labels)), space$free, stats::plogis(log_odds))
  log_bf <- replace(
    rep(NA_real_, length(space$labels)),
    space$free,
    log_odds - log(sums[, 3L] / sums[, 4L])
  )
  list2DF(list(term = space$labels, prob = prob, log_bf = log_bf))
}

#' @export
report.occam_subsets <- function(x) {
  models <- report(x$models)
  models$heading <- paste0(
    "The best ", nrow(x$models), " of ", count_of(x$count, "model"), " by ", criterion_labels[[x$by]],
    " (n = ", format_count(attr(x$models, "about")$n), ")"
  )
  models$table <- models$table[c("model", "df", x$by, "delta", "weight")]
  inclusion <- format_columns(x$inclusion, list(prob = format_probability))
  inclusion$bf <- ifelse(is.na(x$inclusion$log_bf), "always in", format_exp(x$inclusion$log_bf))
  models$more <- new_report("Inclusion of each term", inclusion, notes = c(x$notes, models$notes))
  models$notes <- NULL
  models
}
