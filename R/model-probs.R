#' Posterior probabilities of models
#'
#' Each model's probability is in proportion to its prior probability times its marginal likelihood. That is
#' `exp(-BIC / 2)`, or for fits from [fit_bayes()] the same of their [evidence][score_evidence()]. It
#' assumes that one of the models is true.
#'
#' @param x A result of [compare_fits()] that has BICs or evidence, a result of [bf_compare()] or
#'   [bf_anova()], a list of formulas or fits, or a numeric vector of BICs.
#' @param prior A number of 0 or more for each model, in any units, or `NULL` for equal priors or a Bayes
#'   factor's own `prior_odds`. Names are matched to the models'. A comparison that has reordered its models
#'   needs them.
#' @param ... With a list of models, arguments for [compare_fits()], such as `data`.
#' @return A data frame of class `occam_model_probs`, in the order of `x`, with `model`, `bic`,
#'   `log_bf` (against the lowest BIC), `prior` and `post_prob`. For Bayesian fits `evidence` takes the place
#'   of `bic`, and `mcse` and `prob_mcse` are the Monte Carlo errors of it and of `post_prob`. One Bayes
#'   factor that has JZS beside it also gives `post_prob_jzs`.
#'
#'   For an ANOVA the rows are all the models that respect marginality, from the null to the full one. The
#'   columns are `model`, `bic`, `prior`, and by the ANOVA's first method `log_bf10` and `bf10` (against the
#'   null) and `post_prob`. Its other method adds columns such as `post_prob_jzs`. The best 20 are printed.
#' @examples
#' model_probs(bf_anova(breaks ~ wool * tension, warpbreaks))
#'
#' models <- compare_fits(flat = brain ~ 1, linear = brain ~ mass, data = hominins)
#' model_probs(models, prior = c(flat = 0.8, linear = 0.2))
#'
#' model_probs(c(null = 50.28, effect = 43.99))
#' @export
model_probs <- function(x, prior = NULL, ...) {
  if (is.data.frame(prior)) refuse("argument", "Give the data frame by name, as {.arg data}.")
  if (rlang::is_bare_list(x)) {
    models <- gather_models(list(x), list(NULL))
    x <- compare_fits(models, ..., criteria = marginal_criterion(models))
    order <- match(names(models), x$model)
  } else {
    check_dots_empty(...)
    if (is_whole_anova(x)) {
      return(anova_model_probs(x, prior))
    }
    order <- NULL
  }
  about <- attr(x, "about")
  marginals <- model_marginals(x)
  scores <- take_rows(marginals$scores, order)
  if (inherits(x, "occam_bayes_factor")) prior <- prior %||% c(1, x$prior_odds)
  prior <- model_prior(prior, names(scores), about$given %||% names(scores))
  post_prob <- core_normalise(log(prior) - scores / 2)
  if (anyNA(post_prob)) {
    refuse("argument", "No model has both a finite {criterion_label(marginals$by)} and a prior above 0.")
  }
  errors <- take_rows(marginals$errors, order)
  columns <- list(
    model = names(scores), score = scores, mcse = errors,
    log_bf = log_bayes_factor(min(scores, na.rm = TRUE), scores), prior = prior, post_prob = post_prob,
    prob_mcse = if (!is.null(errors)) probability_errors(post_prob, errors / 2)
  )
  names(columns)[2L] <- marginals$by
  if (inherits(x, "occam_bayes_factor") && !is.na(x[["log_bf10_jzs"]] %||% NA)) {
    columns$post_prob_jzs <- core_normalise(log(prior) + c(0, x$log_bf10_jzs))
  }
  notes <- sub(search_shares, "These are shares of the listed models, not of all", about$notes, fixed = TRUE)
  new_table(Filter(length, columns), "occam_model_probs", list(by = marginals$by, notes = notes))
}

# Each model's -2 log marginal likelihood: the named `scores`, what they are found `by`, and any Monte Carlo
# `errors`.
model_marginals <- function(x) {
  about <- attr(x, "about")
  if (inherits(x, "occam_bayes_factor") && nrow(x) == 1L) {
    by <- x$method
    if (is.null(x[[paste0(by, 0L)]])) refuse("argument", "Set {.arg prior_odds} where this factor was made.")
    scores <- stats::setNames(unlist(x[paste0(by, 0:1)]), about$models %||% c("H0", "H1"))
    errors <- about$marginal_errors
  } else if (inherits(x, "occam_comparison") && is_intact(x)) {
    by <- about$marginal %||% refuse("argument", c(
      "These models do not all have a BIC, or all their evidence.",
      i = "Compare them with {.code by = \"bic\"}, or Bayesian fits with {.code by = \"evidence\"}."
    ))
    scores <- stats::setNames(x[[by]], x$model)
    errors <- about$marginal_errors[x$model]
  } else {
    return(given_marginals(x))
  }
  list(by = by, scores = scores, errors = if (by == "evidence") errors)
}

# From a vector of BICs, or some rows of a comparison.
given_marginals <- function(x) {
  by <- if (is.data.frame(x) && "model" %in% names(x)) intersect(c("bic", "evidence", "jzs"), names(x))
  if (length(by) == 1L) x <- stats::setNames(x[[by]], x$model) else by <- "bic"
  if (!is.numeric(x) || length(x) == 0L) {
    wanted <- "a comparison with BICs or evidence, one Bayes factor, a list of models or a vector of BICs"
    refuse_argument("x", wanted, x)
  }
  names <- fill_names(rlang::names2(x), "model")
  # -Inf is the BIC that stats gives to a saturated model.
  list(by = by, scores = stats::setNames(replace(as.double(x), x %in% -Inf, NA), number_repeats(names)))
}

# To first order, from independent `errors` in the log marginal likelihoods.
probability_errors <- function(probs, errors) {
  vapply(seq_along(probs), function(k) {
    slopes <- probs[k] * ((seq_along(probs) == k) - probs)
    sqrt(sum((slopes * errors)[slopes != 0]^2))
  }, 0)
}

model_prior <- function(prior, models, given_order) {
  prior <- prior %||% rep(1, length(models))
  valid <- is.numeric(prior) && length(prior) == length(models) && all(is.finite(prior))
  if (!valid || any(prior < 0) || sum(prior) == 0) {
    wanted <- paste(count_of(length(models), "number"), "of 0 or more, not all 0")
    refuse_argument("prior", wanted, prior)
  }
  ambiguous <- is.null(names(prior)) && any(prior[match(models, given_order)] != prior)
  if (ambiguous || !setequal(names(prior) %||% models, models)) {
    refuse("argument", c(
      "{.arg prior} must be named after the models: {.val {models}}.",
      x = if (ambiguous) "The comparison has changed their order, so positions are ambiguous."
    ))
  }
  if (!is.null(names(prior))) prior <- prior[match(models, names(prior))]
  prior / sum(prior)
}

#' @export
report.occam_model_probs <- function(x) {
  about <- attr(x, "about")
  possible <- x$prior > 0 & is.finite(x[[about$by]])
  posterior <- function(p) format_probability(p, exact = !possible | sum(possible) == 1L)
  table <- format_columns(x, list(
    prior = function(p) format_probability(p, exact = TRUE),
    post_prob = posterior, post_prob_jzs = posterior,
    prob_mcse = function(error) format_probability(error, exact = TRUE)
  ))
  heading <- paste("Posterior probabilities of the models, by the", factor_methods[[about$by]]$label)
  exact <- if (!is.null(x[["post_prob_jzs"]])) "`post_prob_jzs` is by the exact JZS factor."
  new_report(heading, table, notes = c(about$notes, exact))
}
