#' Simulate p-values, and optional stopping
#'
#' `simulate_p_values()` runs many two-sided t tests. Their p-values are uniform when there is no
#' effect, and pile up near 0 when there is one.
#'
#' `simulate_stopping()` tests one mean, of known variance, after each of several batches of data. By
#' the p-value rule a study stops at the first `p < alpha`, so its false positives grow with the
#' number of looks. By the Bayes factor rule it stops when the BIC factor reaches `threshold` for
#' either hypothesis.
#'
#' @param n For `simulate_p_values()`, the size of each group; for `simulate_stopping()`, of each
#'   batch. A whole number.
#' @param effect True effects, in standard deviations.
#' @param groups 2 to compare two groups, or 1 to compare one with 0.
#' @param replicates How many studies to simulate for each effect, a whole number.
#' @param alpha The significance level, a number between 0 and 1.
#' @param looks The largest number of batches, a whole number; or several, to report just those.
#' @param threshold The Bayes factor at which to stop, a number over 1.
#' @return `simulate_p_values()` returns a data frame with the `effect`, `t` and `p` of each study.
#'   `simulate_stopping()` returns one with, for each `effect`, `rule` and number of `looks`, the
#'   shares of studies that have stopped `for_h1` and `for_h0`, and their `mean_n`.
#' @examples
#' set.seed(1)
#' p_values <- simulate_p_values(n = 30, effect = c(0, 0.5))
#' p_values
#' plot(p_values)
#'
#' stopping <- simulate_stopping()
#' stopping
#' plot(stopping)
#' @export
simulate_p_values <- function(n = 20, effect = c(0, 0.5), groups = 2, replicates = 10000,
                              alpha = 0.05) {
  check_count(n, least = 2)
  check_number(groups, "1 or 2", function(x) x %in% 1:2)
  effect <- rep(check_studies(effect, replicates, alpha), each = replicates)
  df <- groups * (n - 1)
  t <- stats::rnorm(length(effect), effect * sqrt(n / groups)) /
    sqrt(stats::rchisq(length(effect), df) / df)
  columns <- list(effect = effect, t = t, p = 2 * stats::pt(-abs(t), df))
  new_table(columns, "occam_p_values", list(n = n, groups = groups, alpha = alpha))
}

# Returns the distinct effects.
check_studies <- function(effect, replicates, alpha) {
  check_numbers(effect, "finite numbers", is.finite)
  check_count(replicates)
  check_level(alpha)
  check_memory(10 * replicates * length(effect), "So many studies", "Ask for fewer.")
  unique(as.double(effect))
}

#' @export
report.occam_p_values <- function(x) {
  about <- attr(x, "about")
  effects <- unique(x$effect)
  by_effect <- function(f) vapply(effects, function(effect) f(x$p[x$effect == effect]), 0)
  table <- data.frame(
    effect = format(effects), studies = format_count(by_effect(length)),
    significant = format_share(by_effect(function(p) mean(p < about$alpha))),
    median_p = format_p_value(by_effect(stats::median))
  )
  design <- paste(if (about$groups == 1) "one group" else "two groups", "of", format_count(about$n))
  new_report(paste0("Simulated t tests of ", design, ", at alpha = ", about$alpha), table, labels = 0L)
}

#' @rdname simulate_p_values
#' @export
simulate_stopping <- function(looks = 20, n = 10, effect = 0, threshold = 10, replicates = 10000,
                              alpha = 0.05) {
  check_numbers(looks, "whole numbers up to 100,000", function(x) x >= 1 & x <= 1e5 & x == round(x))
  check_count(n)
  check_number(threshold, "a number over 1", function(x) x > 1)
  effect <- check_studies(effect, replicates, alpha)
  check_simulation_size(20 * max(looks) * replicates * length(effect))
  tables <- lapply(effect, stopping_shares, max(looks), n, threshold, replicates, alpha)
  table <- do.call(rbind, tables)
  if (length(looks) > 1L) table <- table[table$looks %in% looks, ]
  new_table(
    table, "occam_stopping", list(n = n, threshold = threshold, alpha = alpha, replicates = replicates)
  )
}

# Both rules watch the same studies. With a known variance, z^2 is the drop in deviance.
stopping_shares <- function(effect, looks, n, threshold, replicates, alpha) {
  sums <- double(replicates)
  # For each rule, 1 for a study that has stopped for H1 and -1 for H0.
  verdicts <- matrix(0L, replicates, 2L)
  shares <- array(0, c(looks, 2L, 2L))
  progress <- runtime("Simulating")$report
  for (look in seq_len(looks)) {
    sums <- sums + stats::rnorm(replicates, effect * sqrt(n))
    drop <- sums^2 / look
    log_bf <- log_bayes_factor(drop, core_penalty("bic", 1, look * n))
    now <- c(
      drop > stats::qchisq(alpha, 1, lower.tail = FALSE),
      (log_bf >= log(threshold)) - (log_bf <= -log(threshold))
    )
    verdicts <- verdicts + now * (verdicts == 0L)
    shares[look, , ] <- c(colMeans(verdicts == 1L), colMeans(verdicts == -1L))
    if (look %% 100L == 0L) progress(look / looks)
  }
  running <- utils::head(rbind(1, matrix(1 - shares[, , 1L] - shares[, , 2L], looks)), looks)
  data.frame(
    effect = effect, rule = rep(c("p-value", "Bayes factor"), each = looks), looks = seq_len(looks),
    for_h1 = c(shares[, , 1L]), for_h0 = c(shares[, , 2L]), mean_n = n * c(apply(running, 2L, cumsum))
  )
}

#' @export
report.occam_stopping <- function(x) {
  about <- attr(x, "about")
  heading <- c(
    paste0(
      "Optional stopping in ", format_count(about$replicates), " studies, with batches of ",
      format_count(about$n)
    ),
    paste0("They stop at p < ", about$alpha, ", or at a Bayes factor of ", about$threshold, " either way.")
  )
  round_looks <- x$looks %in%
    c(outer(c(1, 2, 5), 10^(0:5)), max(x$looks)) |
    length(unique(x$looks)) <= 6L
  shown <- as.data.frame(x)[round_looks, c("rule", "effect", "looks", "for_h1", "for_h0", "mean_n")]
  formats <- list(
    effect = format,
    for_h1 = format_share,
    for_h0 = format_share,
    mean_n = function(n) format_fixed(n, 1L)
  )
  new_report(heading, format_columns(shown, formats))
}
