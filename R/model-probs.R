#' Posterior probabilities of models
#'
#' Each model's probability is in proportion to its prior probability times `exp(-BIC / 2)`. It
#' assumes that one of the models is true.
#'
#' @param x A result of [compare_fits()] that has BICs, a result of [bf_compare()], a list of
#'   formulas or fits, or a numeric vector of BICs.
#' @param prior A number of 0 or more for each model, in any units, or `NULL` for equal priors.
#'   Names are matched to the models'. A comparison that has reordered its models needs them.
#' @param ... With a list of models, arguments for [compare_fits()], such as `data`.
#' @return A data frame of class `occam_model_probs`, in the order of `x`, with `model`, `bic`,
#'   `log_bf` (against the lowest BIC), `prior` and `post_prob`.
#' @examples
#' models <- compare_fits(flat = brain ~ 1, linear = brain ~ mass, data = hominins)
#' model_probs(models, prior = c(flat = 0.8, linear = 0.2))
#'
#' model_probs(c(null = 50.28, effect = 43.99))
#' @export
model_probs <- function(x, prior = NULL, ...) {
  if (is.data.frame(prior)) refuse("argument", "Give the data frame by name, as {.arg data}.")
  if (rlang::is_bare_list(x)) {
    x <- compare_fits(x, ..., criteria = "bic")
    about <- attr(x, "about")
    bics <- stats::setNames(x$bic, x$model)[about$given]
  } else {
    check_dots_empty(...)
    about <- attr(x, "about")
    bics <- model_bics(x)
  }
  prior <- model_prior(prior, names(bics), about$given %||% names(bics))
  post_prob <- core_normalise(log(prior) - bics / 2)
  if (anyNA(post_prob)) {
    refuse("argument", "No model has both a finite BIC and a prior above 0.")
  }
  columns <- list(
    model = names(bics), bic = bics, log_bf = log_bayes_factor(min(bics, na.rm = TRUE), bics),
    prior = prior, post_prob = post_prob
  )
  new_table(columns, "occam_model_probs", list(notes = about$notes))
}

model_bics <- function(x) {
  if (inherits(x, "occam_bayes_factor") && nrow(x) == 1L) {
    if (x$method != "bic") refuse("argument", "Set {.arg prior_odds} where this factor was made.")
    return(stats::setNames(c(x$bic0, x$bic1), attr(x, "about")$models %||% c("H0", "H1")))
  }
  if (is.data.frame(x) && all(c("model", "bic") %in% names(x))) x <- stats::setNames(x$bic, x$model)
  if (!is.numeric(x) || length(x) == 0L) {
    wanted <- "a comparison with BICs, one Bayes factor, a list of models or a vector of BICs"
    refuse_argument("x", wanted, x)
  }
  names <- fill_names(rlang::names2(x), "model")
  # -Inf is the BIC that stats gives to a saturated model.
  stats::setNames(replace(as.double(x), x %in% -Inf, NA), number_repeats(names))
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
  possible <- x$prior > 0 & is.finite(x$bic)
  table <- format_columns(x, list(
    prior = function(p) format_probability(p, exact = TRUE),
    post_prob = function(p) format_probability(p, exact = !possible | sum(possible) == 1L)
  ))
  heading <- "Posterior probabilities of the models, by the BIC approximation"
  new_report(heading, table, notes = attr(x, "about")$notes)
}
