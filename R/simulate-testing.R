#' Simulate p-values, and optional stopping
#'
#' `simulate_p_values()` runs many two-sided t tests. Their p-values are uniform when there is no
#' effect, and pile up near 0 when there is one.
#'
#' `simulate_stopping()` tests one mean, or two, after each of several batches of data. By the p-value rule a
#' study stops at the first `p < alpha`, so its false positives grow with the number of looks. By the Bayes
#' factor rule it stops when the factor reaches `threshold` for either hypothesis.
#'
#' The defaults, a known variance and the BIC factor, are those of the textbook demonstration. To plan a
#' study that [bf_ttest()] will analyse, use `method = "jzs"`, with the effects that you think likely and
#' with 0. The result says how often it would stop for each hypothesis, and at what mean size.
#'
#' @param n For `simulate_p_values()`, the size of each group; for `simulate_stopping()`, what each batch
#'   adds to each group. A whole number.
#' @param effect True effects, in standard deviations.
#' @param groups 2 to compare two groups, or 1 to compare one mean, or the mean difference of pairs, with 0.
#' @param replicates How many studies to simulate for each effect, a whole number.
#' @param alpha The significance level, a number between 0 and 1.
#' @param looks The largest number of batches, a whole number; or several, to report just those.
#' @param threshold The Bayes factor at which to stop, a number over 1.
#' @param method The Bayes factor: `"bic"`, or `"jzs"` for the exact factor of [bf_ttest()].
#' @param variance `"known"`, for z tests; or `"estimated"`, for t tests, which the JZS factor needs.
#' @param scale The scale of the JZS factor's Cauchy prior on the effect, a positive number.
#' @return `simulate_p_values()` returns a data frame with the `effect`, `t` and `p` of each study.
#'   `simulate_stopping()` returns one with, for each `effect`, `rule` and number of `looks`, the
#'   shares of studies that have stopped `for_h1` and `for_h0`, and their `mean_n` in each group.
#' @examples
#' set.seed(1)
#' p_values <- simulate_p_values(n = 30, effect = c(0, 0.5))
#' p_values
#' plot(p_values)
#'
#' stopping <- simulate_stopping()
#' stopping
#' plot(stopping)
#'
#' simulate_stopping(looks = 10, effect = c(0, 0.5), threshold = 6, groups = 2, method = "jzs")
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
                              alpha = 0.05, groups = 1, method = c("bic", "jzs"),
                              variance = if (method == "jzs") "estimated" else "known", scale = sqrt(2) / 2) {
  check_numbers(looks, "whole numbers up to 100,000", function(x) x >= 1 & x <= 1e5 & x == round(x))
  check_count(n)
  check_number(threshold, "a number over 1", function(x) x > 1)
  check_number(groups, "1 or 2", function(x) x %in% 1:2)
  check_scale(scale)
  method <- check_choice(method, c("bic", "jzs"))
  variance <- check_choice(variance, c("known", "estimated"))
  if (method != "jzs" && !missing(scale)) {
    refuse("argument", c("{.arg scale} is for the JZS factor.", i = "Add {.code method = \"jzs\"}."))
  }
  if (method == "jzs" && variance == "known") {
    refuse("argument", c("The JZS factor estimates the variance.", i = "Leave out {.arg variance}."))
  }
  effect <- check_studies(effect, replicates, alpha)
  check_simulation_size((if (variance == "known") 20 else 40) * max(looks) * replicates * length(effect))
  plan <- list(
    n = n, threshold = threshold, alpha = alpha, replicates = replicates, groups = groups, method = method,
    variance = variance, scale = scale
  )
  table <- do.call(rbind, lapply(effect, stopping_shares, max(looks), plan))
  if (length(looks) > 1L) table <- table[table$looks %in% looks, ]
  new_table(table, "occam_stopping", plan)
}

# Both rules rise with the square of the statistic, so a look needs only three critical values: for p, and
# for the factor against H1 and for it. `size` is that of each group.
critical_squares <- function(size, plan) {
  total <- plan$groups * size
  df <- if (plan$variance == "known") Inf else total - plan$groups
  if (df == 0) {
    return(c(Inf, 0, Inf))
  }
  log_factors <- c(-1, 1) * log(plan$threshold)
  drops <- 2 * log_factors + core_penalty("bic", 1, total)
  factor <- if (plan$method == "jzs") {
    core_critical_t_squared(log_factors, df, size / plan$groups, plan$scale)
  } else if (is.finite(df)) {
    df * expm1(drops / total)
  } else {
    drops
  }
  c(stats::qt(plan$alpha / 2, df)^2, factor)
}

# Both rules watch the same studies. Each batch gives a z, and what it adds to the error sum of squares is
# independent of that, but for the z's own distance from the mean of those before it.
stopping_shares <- function(effect, looks, plan) {
  replicates <- plan$replicates
  n <- as.double(plan$n)
  sums <- double(replicates)
  errors <- double(replicates)
  # For each rule, 1 for a study that has stopped for H1 and -1 for H0.
  verdicts <- matrix(0L, replicates, 2L)
  shares <- array(0, c(looks, 2L, 2L))
  progress <- runtime("Simulating")$report
  for (look in seq_len(looks)) {
    z <- stats::rnorm(replicates, effect * sqrt(n / plan$groups))
    squares <- (sums + z)^2 / look
    df <- plan$groups * (look * n - 1)
    if (plan$variance == "estimated" && df > 0) {
      errors <- errors + stats::rchisq(replicates, if (look == 1L) df else plan$groups * n - 1)
      if (look > 1L) errors <- errors + (z - sums / (look - 1))^2 * (look - 1) / look
      squares <- squares * df / errors
    }
    sums <- sums + z
    critical <- critical_squares(look * n, plan)
    now <- c(squares > critical[1L], (squares > critical[3L]) - (squares < critical[2L]))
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

stopping_factor <- function(about) {
  paste0(if (identical(about$method, "jzs")) "JZS ", "Bayes factor of ", about$threshold)
}

#' @export
report.occam_stopping <- function(x) {
  about <- attr(x, "about")
  heading <- c(
    paste0(
      "Optional stopping in ", format_count(about$replicates), " studies, with batches of ",
      format_count(about$n), if (isTRUE(about$groups == 2)) " in each of two groups"
    ),
    paste0("They stop at p < ", about$alpha, ", or at a ", stopping_factor(about), " either way."),
    if (identical(about$variance, "estimated")) {
      prior <- if (about$method == "jzs") paste(", and the Cauchy prior has scale", signif(about$scale, 3L))
      paste0("The variance is estimated", prior, ".")
    }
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
