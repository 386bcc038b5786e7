# The response against data sets that a Bayesian fit simulates.

most_predictive_rows <- 10000L
most_predictive_bars <- 30L

plot_predictive <- function(fit, draws, level) {
  discrete <- fit_distribution(fit)$measure == "probability"
  data <- replicated_data(fit, draws %||% if (discrete) 500L else 50L)
  simulated <- paste(count_of(nrow(data$replicates), "data set"), "simulated from the", drawn_from(fit))
  if (discrete) {
    marks <- paste0("Points and lines are the means and ", 100 * level, "% intervals of ", simulated, ".")
    plot_frequencies(data, level) + plot_caption(marks, data$note)
  } else {
    plot_densities(data) + plot_caption(paste0("The thin lines are ", simulated, "."), data$note)
  }
}

# The response `y`, with its `label` and any `levels`, and a matrix of `replicates` by its rows. A row is
# there as often as its weight counts it, and a binomial response is its successes.
replicated_data <- function(fit, count) {
  design <- design_rows(fit$design, counted_rows(fit$design))
  kind <- if (is.null(fit$program)) fit_distribution(fit)$glm$weights else "none"
  binary <- all(design$response %in% 0:1)
  copies <- switch(kind,
    copies = design$weights,
    trials = if (!is.null(design$trials)) design$weights / design$trials else if (binary) design$weights
  )
  if (kind == "trials" && is.null(design$trials) && binary) design["weights"] <- list(NULL)
  copies <- copies %||% rep(1, length(design$ids))
  total <- max(round(sum(copies)), length(copies))
  chosen <- if (total > most_predictive_rows) sample.int(total, most_predictive_rows) else seq_len(total)
  design <- design_rows(design, findInterval((chosen - 0.5) * sum(copies) / total, cumsum(copies)) + 1L)
  values <- draw_rows(fit, design, fit$draws[spaced_draws(fit, count), , drop = FALSE], "new")
  values <- rbind(design$response, values, deparse.level = 0L)
  # A count is missing where its mean has overflowed.
  values[is.na(values)] <- Inf
  trials <- if (kind == "trials") design$trials %||% design$weights
  if (!is.null(trials)) values <- round(values * rep(trials, each = nrow(values)))
  response <- design$terms[[2L]]
  label <- if (is_call_to(response, "cbind")) deparse1(response[[2L]]) else names(design$frame)[1L]
  list(
    y = values[1L, ], replicates = values[-1L, , drop = FALSE], levels = design$response_levels,
    binomial = has_trials(fit_distribution(fit)),
    label = elide_labels(paste0(label, if (!is.null(trials) && is.null(design$trials)) " (successes)"), 60L),
    note = if (total > length(chosen)) paste("These are", count_of(length(chosen), "random row"), "of the data.")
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
  new_plot(bars, .data$value, .data$mean) +
    ggplot2::geom_col(ggplot2::aes(y = .data$observed, fill = predictive_kinds[1L]), width = 0.8) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper), colour = plot_blue, linewidth = 0.8
    ) +
    ggplot2::geom_point(ggplot2::aes(colour = predictive_kinds[2L]), size = mark_size(2.5)) +
    ggplot2::scale_fill_manual(NULL, values = "grey75", guide = ggplot2::guide_legend(order = 1L)) +
    ggplot2::scale_colour_manual(NULL, values = plot_blue) +
    # The last label is kept, since it may be of an open bin.
    ggplot2::scale_x_discrete(breaks = bins$labels[seq(nrow(bars), 1L, by = -step)]) +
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
