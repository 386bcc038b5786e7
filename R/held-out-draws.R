# Held-out rows of a Bayesian model, in LOO, k-fold or a test set. A unit is scored from the draws at hand
# where they can be trusted to reach it, and otherwise by a refit.

max_refits <- 500L

# A unit whose weights leave a smaller effective share of the draws is refitted. LOO's weights are unbounded,
# so it asks for more where a refit is exact and costs next to nothing.
refit_efficiency <- 0.2
exact_refit_efficiency <- 0.5
# Where there are no refits, a new unit with fewer is flagged.
least_effective_draws <- 30

# The units that would move real mass to a peak which the draws hardly visit, if they were added to the data
# (`sign` 1) or taken from it (-1). No diagnostic of the draws can show that.
peak_shifting_units <- function(draws, sign) {
  shares <- draws$peak_shares
  minor <- which(shares < 0.05)
  if (length(minor) == 0L || is.null(draws$refit)) {
    return(integer())
  }
  main <- which.max(shares)
  log_lik <- core_source_matrix(draws$at_peaks, draws$units, runtime("Scoring draws"))
  gains <- exp(sign * sweep(log_lik[minor, , drop = FALSE], 2L, log_lik[main, ]))
  which(colSums(gains > 5 & gains * shares[minor] > 0.01 * shares[main], na.rm = TRUE) > 0L)
}

can_integrate <- function(draws) {
  is.null(draws$units) && !is.null(draws[["integrate"]])
}

lone_rows <- function(draws) {
  if (can_integrate(draws)) draws$lone()
}

# A doubtful row mostly moves its own group's effects. With those integrated out, the draws of the other
# parameters can reach it. `pass` scores some draws, which are of some rows.
with_integrals <- function(result, draws, pass) {
  doubtful <- if (can_integrate(draws)) sort(result$doubtful) else integer()
  for (rows in split(doubtful, (as.double(seq_along(doubtful)) * sum(draws$chains)) %/% 2^24)) {
    log_lik <- draws$integrate(rows)
    usable <- is.finite(colSums(log_lik))
    if (!any(usable)) next
    rows <- rows[usable]
    again <- pass(list(log_lik = log_lik[, usable, drop = FALSE], chains = draws$chains), rows)
    result$pointwise[rows] <- again$pointwise
    if (length(again$pareto_k) > 0L) result$pareto_k[rows] <- again$pareto_k
    result$doubtful <- c(setdiff(result$doubtful, rows), rows[again$doubtful])
    result$mcse <- sqrt(result$mcse^2 + again$mcse^2)
    result$integrated <- c(result$integrated, rows)
  }
  result
}

# Replaces the scores of some units in the `result` of a pass, and adds their error.
with_refits <- function(result, draws, refitted) {
  if (length(refitted) > 0L) {
    members <- if (is.null(draws$units)) {
      as.list(refitted)
    } else {
      split(seq_along(draws$units), draws$units)[refitted]
    }
    exact <- draws$refit(members)
    result$pointwise[refitted] <- nan_as_na(-2 * exact$log_densities)
    result$mcse <- sqrt(result$mcse^2 + (2 * exact$error)^2)
    result$unmixed <- !exact$converged
  }
  result$doubtful <- setdiff(result$doubtful, refitted)
  if (length(result$doubtful) > 0L) result$mcse <- NA_real_
  result
}

# A pass that averages each unit's likelihood over the draws.
averaged_pass <- function(draws) {
  can_refit <- !is.null(draws$refit)
  limit <- min(refit_efficiency, if (!can_refit) least_effective_draws / sum(draws$chains))
  shifting <- peak_shifting_units(draws, 1)
  pass <- function(draws, rows, ...) predictive_pass(draws, "test", least_efficiency = limit, ...)
  result <- with_integrals(pass(draws, set_aside = shifting), draws, pass)
  worst_first <- result$doubtful[order(-result$pointwise[result$doubtful])]
  refitted <- with_refits(result, draws, if (can_refit) sort(utils::head(worst_first, max_refits)))
  # No posterior exists with a unit that is impossible.
  failed <- which(is.na(refitted$pointwise))
  refitted$pointwise[failed] <- result$pointwise[failed]
  refitted$doubtful <- Filter(function(unit) is.finite(result$pointwise[unit]), c(refitted$doubtful, failed))
  replace(refitted, "fitted", list(refitted$pointwise))
}

# A fold's part of a k-fold score.
fold_deviance <- function(draws, groups) {
  draws <- group_draws(draws, if (!is.null(groups)) as_codes(groups), must_integrate = FALSE)
  result <- averaged_pass(draws)
  list(
    pointwise = row_shares(result$pointwise, draws$units), mcse = result$mcse,
    status = c(if (isTRUE(result$unmixed)) "unmixed", if (length(result$doubtful) > 0L) "unreached")
  )
}

unreached_caution <- function(units) {
  caution(
    "unreached", "Few of the draws come near ", units, ", so the score is unreliable and probably too high."
  )
}

unmixed_caution <- function() {
  caution("convergence", "The sampler has not converged in some refits.")
}
