# LOO from posterior draws, by Pareto-smoothed importance sampling.

psis_score <- function(model, how) {
  refit <- how$refit %||% "auto"
  draws <- scored_draws(model, how)
  if (refit != "none" && !is.null(draws$from_posterior)) draws <- draws$from_posterior(draws)
  # A refit makes up for a group's own parameters, but a hierarchy would need one for every group.
  draws <- scored_groups(draws, how, must_integrate = refit != "all" && is_conditional(model))
  if (refit == "all" && is.null(draws$refit)) {
    refuse("argument", "{.code refit = \"all\"} needs a fit from {.fn fit_bayes}.")
  }
  if (!is.null(model$fixed_rows)) decline(model$fixed_rows[1L], model$fixed_rows[2L])
  most_k <- most_pareto_k(sum(draws$chains))
  can_refit <- !is.null(draws$refit) && refit != "none"
  efficiencies <- unit_efficiencies(draws, how$r_eff)
  result <- if (can_refit) {
    # k is itself an estimate, so refits start well below the limit.
    least <- if (identical(draws$sampler, "direct")) exact_refit_efficiency else refit_efficiency
    pass <- function(draws, rows = NULL, ...) {
      # An integral costs as little as an exact refit.
      wanted <- if (can_integrate(draws)) exact_refit_efficiency else least
      predictive_pass(draws, "loo", take_rows(efficiencies, rows), most_k - 0.2, wanted, ...)
    }
    if (refit == "all") {
      pass(draws, NULL, seq_along(draws$ids))
    } else {
      with_integrals(pass(draws, NULL, c(peak_shifting_units(draws, -1), lone_rows(draws))), draws, pass)
    }
  } else {
    # Above 0.5 the ratios have no variance from which to judge the error.
    predictive_pass(draws, "loo", efficiencies, min(most_k, 0.5))
  }

  flagged <- which(result$pareto_k > most_k)
  refitted <- if (refit == "all") {
    seq_along(draws$ids)
  } else if (can_refit && length(flagged) <= max_refits) {
    sort(utils::head(result$doubtful[order(-result$pareto_k[result$doubtful])], max_refits))
  }
  result <- with_refits(result, draws, refitted)
  draws_score(
    "loo", model, draws, result, psis_cautions(draws, result, setdiff(flagged, refitted), most_k),
    p_loo = sum(result$pointwise - result$fitted) / 2, pareto_k = result$pareto_k, most_k = most_k,
    method = "psis", refitted = draws$ids[refitted], integrated = draws$ids[result$integrated]
  )
}

most_pareto_k <- function(draws) {
  min(1 - 1 / log10(draws), 0.7)
}

psis_cautions <- function(draws, result, unrepaired, most_k) {
  pointwise <- result$pointwise
  c(
    if (isTRUE(result$unmixed)) unmixed_caution(),
    if (length(unrepaired) > 0L) {
      caution(
        "pareto_k", "The Pareto k of ", name_units(draws, unrepaired), " is over ", format_fixed(most_k),
        ", so LOO is unreliable and probably too low."
      )
    },
    if (anyNA(pointwise)) {
      caution(
        "improper", "Without ", name_units(draws, is.na(pointwise), name_each_row),
        ", the posterior is improper, so LOO is NA."
      )
    }
  )
}

unit_efficiencies <- function(draws, r_eff) {
  r_eff <- r_eff %||% draws$efficiency %||% 1
  if (!is.numeric(r_eff) || !length(r_eff) %in% c(1L, length(draws$ids)) ||
    !all(is.finite(r_eff) & r_eff > 0)) {
    refuse_argument("r_eff", "a positive number, or one for each observation", r_eff)
  }
  rep_len(as.double(r_eff), length(draws$ids))
}

psis_findings <- function(x) {
  unit <- if (x$grouped) "group" else "row"
  refits <- if (length(x$refitted) > 0L) paste0("; refitted without ", name_each_row(x$refitted, unit))
  c(draws_findings(x), if (length(x$refitted) == length(x$pareto_k)) {
    paste0("From a refit without each ", unit, ".")
  } else {
    paste0("By importance sampling, with a largest Pareto k of ", format_fixed(max(x$pareto_k)), refits, ".")
  }, if (length(x$integrated) > 0L) {
    paste0("For ", count_of(length(x$integrated), "row"), ", the group's effects were integrated out.")
  })
}
