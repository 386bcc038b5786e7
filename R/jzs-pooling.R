# Under JZS each stratum's error variance is that of the finest stratum, and more. Where the data say less,
# JZS pools the two, which the F test and BIC do not.

# Roughly what that adds to the log of each effect's factor, by name.
pooling_shifts <- function(strata, layout) {
  if (length(layout$levels) == 0L) {
    return(double())
  }
  squares <- vapply(strata, `[[`, 0, "ss_error")
  df <- vapply(strata, `[[`, 0, "df_error")
  # The finest stratum is last, unless it has no effect.
  orders <- colSums(layout$effects & rownames(layout$effects) %in% names(layout$levels))
  if (max(orders) < length(layout$levels)) {
    scores <- core_contrast_scores(layout$cells, layout$levels, list(seq_along(layout$levels)))[[1L]]
    squares <- c(squares, sum(scores^2))
    df <- c(df, length(scores))
  }
  finest <- length(df)
  joining <- c(finest, order(squares[-finest] / df[-finest]))
  pooled <- min(cumsum(squares[joining]) / cumsum(df[joining]))
  used <- replace(pmax(squares, pooled * df), finest, pooled * df[finest])
  unlist(lapply(seq_along(strata), function(s) {
    effects <- strata[[s]]$effects
    shifts <- df[s] / 2 * (log1p(effects$ss / used[s]) - log1p(effects$ss / squares[s]))
    stats::setNames(shifts, effects$effect)
  }))
}

pooled_errors_note <- function(shifts, log_bf10) {
  moved <- which(abs(shifts) > log(3))
  moved <- moved[evidence_band(log_bf10[moved]) != evidence_band(log_bf10[moved] - shifts[moved])]
  if (length(moved) > 0L) {
    paste0(
      "JZS is doubtful for ", enumerate(backtick(names(shifts)[moved]), 3L), ": it takes no error variance ",
      "to be under that of the highest within-subject term, and here some are. To check an effect, use ",
      "`bf_contrasts()`, which does not pool them."
    )
  }
}
