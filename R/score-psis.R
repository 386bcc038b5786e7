# LOO from posterior draws, by Pareto-smoothed importance sampling.

max_refits <- 500L

psis_score <- function(posterior, refit, r_eff) {
  if (refit == "all" && is.null(posterior$fit)) {
    refuse("argument", "{.code refit = \"all\"} needs a fit from {.fn fit_bayes}.")
  }
  efficiencies <- row_efficiencies(posterior, r_eff)
  most_k <- min(1 - 1 / log10(sum(posterior$chains)), 0.7)
  if (identical(posterior$fit$program$distribution, "uniform")) refuse_uniform()
  can_refit <- !is.null(posterior$fit) && refit != "none"
  # k is itself an estimate, so where refits are possible they start well below the limit.
  trusted_k <- if (refit == "all") -Inf else if (can_refit) most_k - 0.2 else most_k
  result <- predictive_pass(posterior, "loo", efficiencies, trusted_k)

  flagged <- which(result$pareto_k > most_k)
  refitted <- if (refit == "all") {
    seq_along(result$ids)
  } else if (can_refit && length(flagged) <= max_refits) {
    which(result$pareto_k > trusted_k & rank(-result$pareto_k) <= max_refits)
  }
  if (length(refitted) > 0L) result <- refit_flagged(result, posterior, refitted)
  unrepaired <- result$ids[setdiff(flagged, refitted)]
  notes <- c(
    if (length(unrepaired) > 0L) {
      caution(
        "pareto_k", "The Pareto k of ", name_rows(unrepaired), " is over ", format_fixed(most_k),
        ", so LOO is unreliable and probably too low."
      )
    },
    if (anyNA(result$pointwise)) {
      caution(
        "improper", "Without ", name_each_row(result$ids[is.na(result$pointwise)]),
        ", the posterior is improper, so LOO is NA."
      )
    }
  )
  draws_score(
    "loo", result, posterior, notes,
    p_loo = sum(result$pointwise - result$fitted) / 2, pareto_k = result$pareto_k, most_k = most_k,
    method = "psis", refitted = result$ids[refitted]
  )
}

row_efficiencies <- function(posterior, r_eff) {
  rows <- length(posterior$counted %||% posterior$ids)
  r_eff <- r_eff %||% posterior$efficiency
  if (!is.numeric(r_eff) || !length(r_eff) %in% c(1L, rows) || !all(is.finite(r_eff) & r_eff > 0)) {
    refuse_argument("r_eff", "a positive number, or one for each observation", r_eff)
  }
  replace(rep(1, length(posterior$ids)), posterior$counted %||% TRUE, r_eff)
}

refuse_uniform <- function() {
  refuse("unsupported", c(
    "Can't cross-validate a uniform likelihood, whose limits depend on the rows that are left in.",
    i = "Use {.fn score_deviance} with {.arg newdata}."
  ))
}

refit_flagged <- function(result, posterior, flagged) {
  fit <- posterior$fit
  rows <- take_rows(posterior$counted %||% seq_along(posterior$ids), flagged)
  exact <- core_refit_rows(
    posterior$source$likelihood, fit$priors, fit$peaks, rows, new_seed(), runtime("Refitting")
  )
  result$pointwise[flagged] <- nan_as_na(-2 * exact[1L, ])
  result$mcse <- sqrt(result$mcse^2 + sum((2 * exact[2L, ])^2))
  result
}

psis_findings <- function(x) {
  refits <- if (length(x$refitted) > 0L) paste0("; refitted without ", name_each_row(x$refitted))
  c(draws_findings(x), paste0(
    "By importance sampling, with a largest Pareto k of ", format_fixed(max(x$pareto_k)), refits, "."
  ))
}
