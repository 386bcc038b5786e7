# What the scores of posterior draws share.

# What a Bayesian score's `x`, `data`, `draws`, `family` and dots stand for.
read_posterior <- function(x, data, draws, family, ..., labelled = FALSE) {
  if (missing(x)) x <- NULL
  if (!inherits(x, "formula")) {
    return(with_draws(read_model(x, NULL, family, ...), data, draws, labelled))
  }
  # A family may stand third, as in every other score.
  if (is.null(draws) || (is.null(family) && is_family_like(draws))) {
    return(read_model(x, data, family %||% draws, ..., bayesian = TRUE))
  }
  family <- as_family(family)
  user_draws_model(read_design(x, data, family, model_extras(...), NULL), family, draws)
}

# A fit has its own data, so its draws may come second; unless they are where its rows are `labelled`.
with_draws <- function(model, data, draws, labelled) {
  if (model$bayesian || !is.null(model$finished)) {
    check_no_model_arguments(if (!labelled) data, NULL, if (!is.null(draws)) list(draws = draws))
    return(model)
  }
  if (is.null(model$linear) || is.null(draws %||% data)) refuse_no_draws()
  check_no_model_arguments(if (!is.null(draws)) data, NULL, NULL)
  user_draws_model(model$design, model$fit$family, draws %||% data)
}

refuse_no_draws <- function() {
  refuse_as_declined(c("criterion", "argument"), c(
    "This score needs posterior draws and their model.",
    i = "Give a Bayesian fit, or a formula with {.arg data} and {.arg draws}."
  ))
}

# A model's draws, fetched once for all its scores. Our own `log_lik` is not a matrix but a likelihood and
# its draws, which come with their `efficiency` and a way to `refit`.
scored_draws <- function(model, how, pointwise = TRUE) {
  check_new_groups(model, how$groups)
  draws <- how$draws <- how$draws %||% model_draws(model, how$newdata)
  if (is.null(how$newdata)) draws$basis <- model$basis
  if (pointwise && is.null(draws$log_lik)) refuse_parameter_draws()
  if (is.numeric(draws$log_lik)) {
    size <- dim(draws$log_lik)
    rows <- size[length(size)]
    if (length(size) < 2L || is.null(draws$basis) || rows != length(draws$basis$ids %||% seq_len(rows))) {
      refuse(
        "protocol", "{.fn model_draws} must give a column for each row, and the {.var basis} of any new rows."
      )
    }
    if (length(draws$log_lik) < 2L * rows || rows == 0L) {
      refuse("draws", "The log likelihoods must have at least two draws and one observation.")
    }
    if (!is.double(draws$log_lik)) storage.mode(draws$log_lik) <- "double"
    draws$chains <- as.integer(draws$chains %||% rep(size[1L], prod(size[-c(1L, length(size))])))
  }
  draws$ids <- draws$basis$ids %||% seq_len(utils::tail(c(0L, dim(draws$log_lik)), 1L))
  draws
}

# The draws of the groups' log likelihoods, which all of a model's scores share.
scored_groups <- function(draws, how, must_integrate = TRUE) {
  grouped <- how$grouped_draws %||% group_draws(draws, how$groups, must_integrate)
  if (must_integrate && !is.null(grouped$integrated)) how$grouped_draws <- grouped
  grouped
}

# Independent rows' log likelihoods add up to their group's. A group's own effects are integrated out. Where
# the draws never saw the group, or a refit follows, that is only the better way.
group_draws <- function(draws, groups, must_integrate) {
  if (is.null(groups)) {
    return(draws)
  }
  check_memory(sum(draws$chains) * as.double(max(groups)), "The draws of so many groups", "Use fewer draws.")
  draws$units <- as.vector(groups)
  draws$ids <- attr(groups, "labels") %||% seq_len(max(groups))
  marginal <- if (!is.null(draws$by_group)) draws$by_group(draws$units)
  if (must_integrate) check_integrated(draws, marginal)
  draws[c("integrated", "question")] <- list(marginal$parameters, marginal$question)
  draws$log_lik <- marginal$log_lik %||%
    core_source_matrix(draws$log_lik, draws$units, runtime("Scoring draws"))
  draws
}

check_integrated <- function(draws, marginal) {
  advice <- "Use `score_kfold()` or `by = \"kfold\"` with the same `groups`, which refits without them."
  if (!is.null(draws$by_group) && is.null(marginal)) {
    decline(paste(
      "Can't integrate out the effects of these groups: within a group they are crossed or too many, or",
      "too far from normal."
    ), advice)
  }
  own <- if (!is.null(draws$own_parameters)) draws$own_parameters(draws$units)
  left <- names(own)[!own %in% marginal$parameters]
  if (length(left) > 0L) {
    decline(paste0(
      "A new group would have its own ", enumerate(backtick(left), 3L), ", which can't be integrated out. ",
      "Only effects with a normal or Student t population can."
    ), advice)
  }
}

name_units <- function(draws, which, name = name_rows) {
  name(draws$ids[which], if (is.null(draws$units)) "row" else "group")
}

# One pass over the units. `criterion` is "waic", "loo" or "test". The result's Monte Carlo error leaves out
# the `doubtful` units: those that are set aside, or whose weights have too high a Pareto k or too low an
# effective share of the draws.
predictive_pass <- function(draws, criterion, efficiencies = double(), most_k = Inf, least_efficiency = 0,
                            set_aside = integer()) {
  doubts <- list(most_k = most_k, least_efficiency = least_efficiency, set_aside = set_aside)
  result <- core_predictive(
    draws$log_lik, criterion, efficiencies, doubts, draws$chains, runtime("Scoring draws")
  )
  if (anyNA(result$pointwise)) {
    units <- name_units(draws, is.na(result$pointwise))
    refuse("draws", c(
      "The log likelihood of {units} is missing or infinite in some draws.",
      i = "Check that the draws are from this model."
    ))
  }
  result
}

draws_score <- function(criterion, model, draws, result, notes = NULL, ...) {
  deviance <- sum(result$fitted)
  penalty <- if (criterion %in% c("waic", "loo")) nan_as_na(sum(result$pointwise) - deviance) else 0
  notes <- c(notes, draws$question %||% question_note(model, draws$units, criterion))
  new_score(
    criterion, model, row_shares(result$pointwise, draws$units), NULL, penalty,
    draws$basis, notes, nan_as_na(result$mcse), draws$units,
    grouped = !is.null(draws$units), deviance = deviance, draws = sum(draws$chains), ...
  )
}

draws_findings <- function(x) {
  c(
    if (x$criterion %in% c("waic", "loo") && is.finite(x$penalty)) {
      sprintf(
        "In sample (-2 lppd) %s, plus a penalty of %s for %s effective parameters.",
        format_fixed(x$deviance), format_fixed(x$penalty), format_fixed(x$penalty / 2)
      )
    },
    paste0(monte_carlo_finding(x$mcse, x$draws), ".")
  )
}

monte_carlo_finding <- function(mcse, draws) {
  paste0("Monte Carlo error ", format_error(mcse), ", from ", count_of(draws, "draw"))
}
