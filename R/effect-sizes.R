# Effect sizes with two-sided confidence intervals. Each function gives the three columns of a Bayes factor
# table.

effect_size_level <- 0.95

effect_size_columns <- function(estimate, limits) {
  list(
    effect_size = estimate, effect_size_lower = nan_as_na(limits[, 1L]),
    effect_size_upper = nan_as_na(limits[, 2L])
  )
}

about_effect_size <- function(measure) {
  list(measure = measure, level = effect_size_level)
}

# `information` is n for one sample, and n1 n2 / (n1 + n2) for two.
cohens_d <- function(t, df, information, level = effect_size_level) {
  limits <- core_t_noncentrality(as.double(t), as.double(df), level, runtime("Effect sizes"))
  effect_size_columns(t / sqrt(information), limits / sqrt(information))
}

# The limits are on the scale of the estimate, with the noncentrality in the place of `f * df1`.
partial_eta_squared <- function(f, df1, df2, level = effect_size_level) {
  limits <- core_f_noncentrality(as.double(f), as.double(df1), as.double(df2), level, runtime("Effect sizes"))
  effect_size_columns(1 / (1 + df2 / (f * df1)), limits / (limits + df2))
}

# From Fisher's z, as in cor.test().
pearson_r <- function(z, n, level = effect_size_level) {
  margin <- stats::qnorm((1 + level) / 2) / sqrt(n - 3)
  effect_size_columns(tanh(z), tanh(cbind(z - margin, z + margin)))
}

cramers_v <- function(chisq, dim, n, level = effect_size_level) {
  df <- prod(dim - 1)
  largest <- n * (min(dim) - 1)
  limits <- core_f_noncentrality(chisq / df, df, Inf, level, runtime("Effect sizes"))
  effect_size_columns(sqrt(chisq / largest), sqrt(pmin(limits / largest, 1)))
}
