# What can go wrong with a posterior, in words.

describe_mode <- function(mode, names) {
  involved <- enumerate(backtick(names[mode$involved]))
  switch(mode$status,
    boundary = paste0("The mode is on a boundary of ", involved),
    singular = paste0("The Hessian is singular: the data and priors do not pin down ", involved),
    failed = "The search for the mode did not converge"
  )
}

check_posterior <- function(result, posterior, names) {
  improper <- names[result$sample$improper]
  problem <- describe_mode(result$mode, names)
  if (posterior == "sampled" || !is.null(problem)) {
    check_bounded(improper, if (result$mode$status != "failed") problem)
  }
  if (!result$mode$possible || (posterior == "sampled" && result$sample$sampler == "none")) {
    refuse_impossible()
  }
  if (posterior == "quadratic" && length(result$quadratic$draws) == 0L) {
    refuse(if (is.null(problem)) "quadratic" else result$mode$status, c(
      "There is no quadratic approximation.",
      x = "{problem %||% 'Nearly all of its draws are impossible'}.",
      i = "Use {.code posterior = \"sampled\"}."
    ))
  }
}

check_sampled <- function(sample, model) {
  names <- names(model$priors$parameters)
  check_bounded(names[sample$improper])
  if (sample$sampler == "none") refuse_impossible()
  # Where the effects fit every row exactly, only rounding error keeps sigma from 0.
  sigma <- model$likelihood$scale
  if (length(sigma) > 0L && has_precisions(model$likelihood$family)) {
    rounding <- 100 * .Machine$double.eps * max(abs(model$design$response))
    exact <- stats::median(sample$draws[, sigma]) < rounding * sqrt(mean(model$design$weights %||% 1))
    if (exact) check_bounded(names[sigma], "The group effects fit every row exactly")
  }
}

check_bounded <- function(improper, problem = NULL) {
  if (length(improper) > 0L) {
    refuse("improper", c(
      "The posterior is improper: nothing bounds {.var {improper}}.",
      x = if (!is.null(problem)) "{problem}.",
      i = "Use a proper prior for each, or a smaller model."
    ))
  }
}

refuse_impossible <- function() {
  refuse("start", c(
    "Can't find parameters under which the data are possible.",
    i = "Give a {.arg start}, or keep means in range with a {.code log()} or {.code logit()} link."
  ))
}

posterior_cautions <- function(result, posterior, fit) {
  names <- names(fit$coefficients)
  problem <- describe_mode(result$mode, names)
  c(
    if (!is.null(problem)) {
      caution(result$mode$status, problem, ", so `coef()` and `vcov()` are poor summaries. Use the draws.")
    },
    if (result$sample$has_all_peaks) peaks_caution(fit),
    if (posterior == "quadratic") quadratic_caution(result, names),
    if (!result$sample$has_all_peaks) {
      caution(
        "convergence", "The posterior has more peaks than can be found, and the draws miss some. ",
        "If signs or labels can be swapped, use priors that rule that out."
      )
    } else if (!fit$converged) {
      sampler_caution(fit)
    }
  )
}

# Peaks with less than this share of the posterior go unmentioned.
least_peak_share <- 0.005

peaks_caution <- function(fit) {
  shares <- fit$peak_shares[union(1L, which(fit$peak_shares >= least_peak_share))]
  if (length(shares) > 1L) {
    percents <- ifelse(shares < least_peak_share, "under 1%", sprintf("%.0f%%", pmin(100 * shares, 99)))
    held <- if (length(shares) > 4L) paste("up to", percents[which.max(shares)]) else enumerate(percents)
    caution(
      "modes", "The posterior has ", length(shares), " peaks, which hold ", held, " of its mass. ",
      "`coef()` is the highest", if (fit$sampler == "quadratic") ", and the draws miss the others", "."
    )
  }
}

sampler_caution <- function(fit) {
  most_rhat <- max(fit$rhat, 1, na.rm = TRUE)
  least_ess <- min(fit$ess, fit$ess_tail, Inf, na.rm = TRUE)
  slowest <- colnames(fit$draws)[which.min(pmin(fit$ess, fit$ess_tail, na.rm = TRUE))]
  failures <- c(
    if (anyNA(fit$rhat)) "a chain is stuck",
    if (most_rhat >= 1.01) paste("R-hat reaches", format_fixed(most_rhat)),
    if (least_ess < 0.2 * nrow(fit$draws)) {
      paste("the effective sample size falls to", round(least_ess), "for", backtick(slowest))
    },
    if (fit$divergences > 0) paste(count_of(fit$divergences, "transition"), "diverged")
  )
  caution(
    "convergence", "The draws may not be reliable", if (length(failures) > 0L) ": ", enumerate(failures),
    ". Use tighter priors, a `start`, or parameters that the data can tell apart."
  )
}

quadratic_caution <- function(result, names) {
  check <- result$quadratic
  shifts <- abs(check$shifts)
  reason <- if (length(result$sample$improper) > 0L) {
    paste("the true posterior is improper in", enumerate(backtick(names[result$sample$improper])))
  } else if (max(shifts) > 0.5) {
    sprintf("the true mean of `%s` is at least %.1f SD from its mode", names[which.max(shifts)], max(shifts))
  } else if (check$impossible > 0.02) {
    sprintf("%.0f%% of its draws were impossible, and were drawn again", 100 * check$impossible)
  } else if (check$efficiency < 0.25) {
    "the true posterior is far from normal"
  }
  if (!is.null(reason)) {
    caution("quadratic", "The quadratic approximation is poor: ", reason, ". Use `posterior = \"sampled\"`.")
  }
}
