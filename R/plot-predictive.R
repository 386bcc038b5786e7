# The response against data sets that a Bayesian fit simulates.

most_predictive_rows <- 10000L
most_predictive_bars <- 30L

plot_predictive <- function(fit, outcome, draws, level) {
  fit <- predicted_part(fit, "new", outcome)
  outcomes <- fit$program$outcomes
  chosen <- if (length(outcomes) > 1L) outcomes[[check_choice(outcome %||% names(outcomes), names(outcomes))]]
  discrete <- fit_distribution(fit)$measure == "probability"
  data <- replicated_data(fit, draws %||% if (discrete) 500L else 50L, chosen)
  simulated <- paste(count_of(nrow(data$replicates), "data set"), "simulated from the", drawn_from(fit))
  if (discrete) {
    marks <- paste0("Points and lines are the means and ", 100 * level, "% intervals of ", simulated, ".")
    plot_frequencies(data, level) + plot_caption(marks, data$note)
  } else {
    plot_densities(data) + plot_caption(paste0("The thin lines are ", simulated, "."), data$note)
  }
}

# The response `y`, or the `outcome` that is one of several, with its `label` and any `levels`; and a matrix
# of `replicates` by its rows. A binomial response is its successes.
replicated_data <- function(fit, count, outcome) {
  rows <- replicated_rows(fit)
  design <- rows$design
  y <- if (is.null(outcome)) design$response else outcome_values(outcome, fit$program, design)
  draws <- fit$draws[spaced_draws(fit, count), , drop = FALSE]
  values <- rbind(y, draw_rows(fit, design, draws, "new"), deparse.level = 0L)
  # A count is missing where its mean has overflowed.
  values[is.na(values)] <- Inf
  binomial <- has_trials(fit_distribution(fit))
  trials <- if (binomial) design$trials %||% design$weights
  if (!is.null(trials)) values <- round(values * rep(trials, each = nrow(values)))
  response <- outcome$line[[2L]] %||% design$terms[[2L]]
  label <- deparse1(if (is_call_to(response, "cbind")) response[[2L]] else response)
  list(
    y = values[1L, ], replicates = values[-1L, , drop = FALSE], binomial = binomial, note = rows$note,
    levels = if (identical(y, design$response)) design$response_levels,
    label = elide_labels(paste0(label, if (!is.null(trials)) " (successes)"), 60L)
  )
}

# A `design` that has each row as often as its weight counts it, with a `note` if these are only a sample.
replicated_rows <- function(fit) {
  design <- design_rows(fit$design, counted_rows(fit$design))
  kind <- if (is.null(fit$program)) fit_distribution(fit)$glm$weights else "none"
  copies <- if (kind == "copies") design$weights
  if (!is.null(design$trials)) {
    copies <- design$weights / design$trials
  } else if (kind == "trials" && all(design$response %in% 0:1) && NCOL(design$frame[[1L]]) == 1L) {
    # Outcomes that are all 0 or 1 are single trials.
    copies <- design$weights
    design["weights"] <- list(NULL)
  }
  if (is.null(copies)) copies <- rep(1, length(design$ids))
  total <- max(round(sum(copies)), length(copies))
  chosen <- if (total > most_predictive_rows) sample.int(total, most_predictive_rows) else seq_len(total)
  list(
    design = design_rows(design, findInterval((chosen - 0.5) * sum(copies) / total, cumsum(copies)) + 1L),
    note = if (total > length(chosen)) paste("These are", format_count(length(chosen)), "random rows.")
  )
}

predictive_kinds <- c("Observed", "Simulated")

plot_densities <- function(data) {
  # A heavy tail would leave the rest no room.
  ends <- stats::quantile(data$replicates, c(0.01, 0.99), names = FALSE, type = 1L)
  spread <- diff(range(data$y))
  if (spread == 0) spread <- max(abs(data$y), 1)
  ends <- range(data$y, clamp(ends, range(data$y) + c(-5, 5) * spread))
  ends <- clamp(ends + c(-0.05, 0.05) * diff(ends), range(data$y, data$replicates))
  sets <- rbind(data$replicates, data$y)
  curves <- do.call(rbind, lapply(seq_len(nrow(sets)), function(k) {
    values <- clamp(sets[k, ], ends + c(-10, 10) * diff(ends))
    # No narrower than the grid can show.
    bandwidth <- max(or_null(stats::bw.nrd0(values)), diff(ends) / 200)
    density <- stats::density(values, bandwidth, n = 256L, from = ends[1L], to = ends[2L])
    data.frame(set = k, x = density$x, y = density$y)
  }))
  curves$kind <- factor(predictive_kinds[1L + (curves$set < nrow(sets))], predictive_kinds)
  observed <- curves$set == nrow(sets)
  new_plot(curves, .data$x, .data$y, group = .data$set, colour = .data$kind, linewidth = .data$kind) +
    ggplot2::geom_line(data = curves[!observed, ], alpha = min(0.9, 3.5 / sqrt(nrow(sets)))) +
    ggplot2::geom_line(data = curves[observed, ]) +
    ggplot2::scale_colour_manual(NULL, limits = predictive_kinds, values = plot_colours[1:2]) +
    ggplot2::scale_linewidth_manual(NULL, limits = predictive_kinds, values = c(1.3, 0.3)) +
    ggplot2::scale_y_continuous(breaks = NULL) +
    ggplot2::coord_cartesian(ylim = c(0, min(max(curves$y), 4 * max(curves$y[observed])))) +
    ggplot2::labs(x = data$label, y = "Density")
}

plot_frequencies <- function(data, level) {
  bins <- count_bins(data)
  tally <- function(values) tabulate(findInterval(values, c(-Inf, bins$starts[-1L])), length(bins$starts))
  simulated <- matrix(as.double(apply(data$replicates, 1L, tally)), ncol = length(bins$starts), byrow = TRUE)
  bars <- data.frame(
    value = in_order(bins$labels), observed = tally(data$y), summarise_columns(simulated, level)
  )
  step <- ceiling(nrow(bars) * (max(text_width(bins$labels)) + 2L) / 70)
  # The last label is kept, since it may be of an open bin.
  labelled <- unique(c(seq(1L, max(nrow(bars) - step, 1L), by = step), nrow(bars)))
  new_plot(bars, .data$value, .data$mean) +
    ggplot2::geom_col(ggplot2::aes(y = .data$observed, fill = predictive_kinds[1L]), width = 0.8) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper), colour = plot_blue, linewidth = 0.8
    ) +
    ggplot2::geom_point(ggplot2::aes(colour = predictive_kinds[2L]), size = mark_size(2.5)) +
    ggplot2::scale_fill_manual(NULL, values = "grey75", guide = ggplot2::guide_legend(order = 1L)) +
    ggplot2::scale_colour_manual(NULL, values = plot_blue) +
    ggplot2::scale_x_discrete(breaks = bins$labels[labelled]) +
    ggplot2::theme(panel.grid.major.x = ggplot2::element_blank()) +
    ggplot2::labs(x = data$label, y = "Frequency")
}

# The `starts` and `labels` of a bar for each category or count, or else for each range of counts.
count_bins <- function(data) {
  seen <- range(data$y, data$replicates)
  levels <- data$levels
  if (!is.null(levels)) {
    # A binary response is coded from 0, and an ordered one from 1.
    labels <- elide_labels(levels, max(70L %/% length(levels) - 2L, 8L))
    return(list(starts = seq_along(levels) - data$binomial, labels = labels))
  }
  ends <- stats::quantile(data$replicates, c(0.001, 0.999), names = FALSE, type = 1L)
  # The last bar takes whatever is far beyond the data.
  ends <- range(data$y, pmin(ends, 2 * max(data$y) + 5))
  width <- ceiling((diff(ends) + 1) / most_predictive_bars)
  if (width > 2) width <- diff(pretty(c(0, width * most_predictive_bars), most_predictive_bars))[1L]
  starts <- seq(width * (ends[1L] %/% width), ends[2L], by = width)
  last <- length(starts)
  labels <- format_count(starts)
  if (width > 1) labels <- paste0(labels, "-", format_count(starts + width - 1))
  if (seen[1L] < starts[1L]) labels[1L] <- paste0("<", format_count(starts[1L] + width))
  if (seen[2L] >= starts[last] + width) labels[last] <- paste0(format_count(starts[last]), "+")
  list(starts = starts, labels = labels)
}
