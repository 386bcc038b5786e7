# The exact factor of t statistics, whether they are published, of a t test or of contrasts.

alternatives <- c("two.sided", "greater", "less")

side_of <- function(alternative) {
  c(two.sided = 0L, greater = 1L, less = -1L)[[alternative]]
}

# For a result's `about`, where only a one-sided H1 is named.
one_sided <- function(alternative) {
  if (alternative != "two.sided") alternative
}

# `tests` has the vectors `t`, `df` and `information`, as for cohens_d().
log_t_factor <- function(tests, scale, alternative = "two.sided") {
  nan_as_na(c(core_log_t_factor(
    as.double(tests$t), as.double(tests$df), as.double(tests$information), scale, side_of(alternative),
    runtime("Bayes factors")
  )))
}

t_test_columns <- function(t, df, alternative = "two.sided") {
  side <- side_of(alternative)
  p <- if (side == 0L) 2 * stats::pt(-abs(t), df) else stats::pt(-side * t, df)
  list(t = t, df1 = rep(1, length(t)), df2 = df, f = t^2, p = p)
}

about_t_factor <- function(analysis) {
  list(
    prior = paste("a Cauchy prior of scale", signif(analysis$scale, 3L), "on d"),
    alternative = one_sided(analysis$alternative %||% "two.sided"),
    effect_size = about_effect_size("d"), analysis = analysis
  )
}

t_statistics <- function(effect, t, df, information, scale) {
  structure(
    list(effect = effect, t = t, df = df, information = information, scale = scale),
    class = "occam_t_statistics"
  )
}

#' @export
refactor.occam_t_statistics <- function(analysis, scale = analysis$scale, count = analysis$units) {
  stats::setNames(log_t_factor(analysis, scale), analysis$effect)
}
