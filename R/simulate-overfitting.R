#' Simulate overfitting
#'
#' Fits ever larger regressions to a sample, and scores each on that sample and on a fresh one. The
#' deviance in sample always falls as parameters are added; the deviance out of sample does not.
#'
#' @details
#' The predictors are independent and standard normal. The models have a flat prior on the intercept,
#' and take the predictors in one at a time. Deviance is taken at the posterior mode.
#'
#' With a fixed `sigma`, DIC is exact. WAIC, PSIS-LOO and, with sigma estimated, DIC use 1,000
#' posterior draws for each fit, and so take a hundred times as long as the other measures.
#'
#' @param n Sample sizes, whole numbers.
#' @param prior_sd Standard deviations of the normal prior on the slopes. `Inf` is flat.
#' @param replicates How many times to repeat the experiment, a whole number.
#' @param measures Any of `"train"`, `"test"`, `"aic"`, `"dic"`, `"waic"` and `"loo"`.
#' @param coefficients The true slopes, one for each predictor.
#' @param noise_sd The true standard deviation of the noise. With the default coefficients, the
#'   default gives the response a variance of 1.
#' @param sigma The standard deviation that the models assume, or `NULL` to estimate it.
#' @return A data frame of class `occam_overfitting`, with the `mean` and `sd` over the replicates for
#'   each `n`, `prior_sd`, number of `parameters` (the intercept and slopes) and `measure`.
#' @examples
#' set.seed(1)
#' flat <- simulate_overfitting(measures = c("train", "test", "aic"))
#' flat
#' plot(flat)
#' plot(simulate_overfitting(prior_sd = c(Inf, 1, 0.5, 0.2)))
#' @export
simulate_overfitting <- function(n = 20, prior_sd = Inf, replicates = 10000,
                                 measures = c("train", "test"), coefficients = c(0.15, -0.4, 0, 0),
                                 noise_sd = sqrt(0.8175), sigma = 1) {
  all_measures <- c("train", "test", "aic", "dic", "waic", "loo")
  check_numbers(coefficients, "up to 1,000 finite numbers", function(x) is.finite(x) & length(x) <= 1000L)
  size <- length(coefficients) + 1L
  least <- size + if (is.null(sigma)) 3L else 0L
  check_numbers(
    n, paste("whole numbers of at least", least), function(x) x >= least & x <= 1e7 & x == round(x)
  )
  check_numbers(prior_sd, "positive numbers", function(x) x > 1e-100)
  check_count(replicates, least = 2)
  check_positive(noise_sd)
  if (!is.null(sigma)) check_positive(sigma)
  measures <- check_choices(measures, all_measures)
  n <- unique(n)
  settings <- list(
    coefficients = as.double(coefficients),
    noise_sd = noise_sd,
    prior_sd = unique(as.double(prior_sd)),
    sigma = sigma,
    dic = "dic" %in% measures,
    waic = "waic" %in% measures,
    loo = "loo" %in% measures
  )
  check_simulation_size(
    sum(n) * size * replicates * (1 + 300 * length(prior_sd) * (settings$waic + settings$loo))
  )
  check_memory(4 * max(n) * size, "So large a sample", "Use a smaller one.")

  results <- lapply(n, function(rows) {
    core_overfitting(settings, rows, replicates, new_seed(), runtime("Simulating"))
  })
  cells <- expand.grid(
    measure = all_measures, parameters = seq_len(size), prior_sd = settings$prior_sd, n = n,
    KEEP.OUT.ATTRS = FALSE, stringsAsFactors = FALSE
  )
  columns <- c(
    rev(cells),
    lapply(c(mean = "mean", sd = "sd"), function(name) unlist(lapply(results, `[[`, name)))
  )
  new_table(
    lapply(columns, `[`, cells$measure %in% measures), "occam_overfitting", list(replicates = replicates)
  )
}

check_simulation_size <- function(values) {
  if (values > 1e13) {
    refuse(
      "too_large",
      c("This simulation would take many hours.", i = "Use fewer replicates, or smaller samples.")
    )
  }
}

#' @export
report.occam_overfitting <- function(x) {
  keys <- as.data.frame(x)[c("n", "prior_sd", "parameters")]
  key <- do.call(paste, keys)
  table <- format_columns(keys[!duplicated(key), ], list(n = format_count, prior_sd = format_prior_sd))
  for (measure in unique(x$measure)) {
    own <- x$measure == measure
    table[[measure]] <- format_fixed(x$mean[own])[match(unique(key), key[own])]
  }
  replicates <- attr(x, "about")$replicates
  error <- paste0("The Monte Carlo errors are at most ", format_digits(max(x$sd) / sqrt(replicates), 2L), ".")
  new_report(paste("Mean deviance over", count_of(replicates, "replicate")), table, error, labels = 0L)
}

format_prior_sd <- function(prior_sd) {
  ifelse(prior_sd == Inf, "flat", as.character(signif(prior_sd, 3L)))
}
