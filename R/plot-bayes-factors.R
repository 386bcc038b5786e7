#' @rdname occam-plots
#' @rawNamespace S3method(ggplot2::autoplot, occam_bayes_factor)
autoplot.occam_bayes_factor <- function(object, type = c("factors", "robustness", "sequential"), ...) {
  check_dots_empty(...)
  switch(check_choice(type, c("factors", "robustness", "sequential")),
    factors = plot_factors(object),
    robustness = plot_robustness(object),
    sequential = plot_sequence(object)
  )
}

# Powers of ten are the axis's own units, so that no factor overflows.
plot_factors <- function(x) {
  # In one order, so that a method looks the same in every plot.
  logs <- factor_logs(x)
  logs <- logs[order(match(names(logs), c("bic", "jzs")))]
  effects <- top_down(x$effect)
  points <- data.frame(
    effect = effects, method = in_order(rep(method_name(names(logs)), each = nrow(x))),
    power = unlist(logs, use.names = FALSE) / log(10)
  )
  offsets <- ((length(logs) + 1) / 2 - seq_along(logs)) * 0.76 / length(logs)
  points$y <- as.integer(points$effect) + offsets[points$method]
  points <- points[is.finite(points$power), ]
  points$label <- sprintf("  %s  ", format_exp(points$power * log(10)))
  reach <- max(abs(points$power), 1)
  several <- length(logs) > 1L
  new_plot(points, .data$power, .data$y, colour = .data$method, shape = .data$method) +
    weak_band("x") +
    ggplot2::geom_vline(xintercept = 0) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = 0, xmax = .data$power), linewidth = 0.8, show.legend = FALSE
    ) +
    ggplot2::geom_point(size = mark_size(3), show.legend = several) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$label, hjust = 1 * (.data$power < 0)),
      size = mark_size(min(4, 48 / nrow(points))), show.legend = FALSE
    ) +
    series_scales(shapes = c(16, 17, 15), colours = plot_colours[2:4]) +
    ggplot2::scale_x_continuous(
      factor_axis_title(x, names(logs)), factor_breaks, labels = factor_labels,
      expand = ggplot2::expansion(0.18)
    ) +
    ggplot2::scale_y_continuous(
      NULL, seq_along(effects), labels = levels(effects), limits = c(0.5, nrow(x) + 0.5),
      expand = ggplot2::expansion(0)
    ) +
    ggplot2::coord_cartesian(clip = "off") +
    ggplot2::expand_limits(x = c(-1, 1) * max(reach / 8, 0.5)) +
    ggplot2::theme(panel.grid.major.y = ggplot2::element_blank()) +
    plot_caption(
      "The data favour H1 right of 1, and H0 left of it.", weak_caption,
      attr(x, "about")$undefined
    )
}

plot_robustness <- function(x) {
  analysis <- refactorable(x, "robustness")
  varied <- analysis$varied %||% 1L
  used <- analysis$scale[varied]
  # A Dirichlet prior's concentration is at least 1.
  concentration <- prior_method(x) == "dirichlet"
  doublings <- seq(-3, if (concentration) 4 else 2, by = 0.25)
  doublings <- doublings[min(used) * 2^doublings >= 1e-6 & max(used) * 2^doublings <= 1e6]
  points <- factor_path(x, doublings, function(doubling) {
    refactor(analysis, replace(analysis$scale, varied, used * 2^doubling))
  })
  several <- length(used) > 1L
  title <- if (several) "Multiple of the scales" else if (concentration) "Concentration" else "Scale"
  plot_path(x, points, 0) +
    ggplot2::geom_vline(xintercept = 0, linetype = "42") +
    ggplot2::scale_x_continuous(
      paste(title, "of the prior (log axis)"), c(-2, 0, 2, 4),
      labels = function(doublings) signif(2^doublings * if (several) 1 else unname(used), 3L)
    ) +
    plot_caption(
      "Dashes mark the prior that was used.", weak_caption,
      if (length(analysis$layout$levels) > 0L) "The subjects' scale does not vary."
    )
}

plot_sequence <- function(x) {
  analysis <- refactorable(x, "sequential")
  if (is.null(analysis$units)) {
    refuse("unsupported", c(
      "A sequential plot needs observations in their order, and this result has only a summary of them.",
      i = "Give a row for each to {.fn bf_anova}, {.fn bf_ttest}, {.fn bf_correlation} or {.fn bf_table}."
    ))
  }
  counts <- unique(round(seq(1, analysis$units, length.out = min(analysis$units, most_counts))))
  points <- factor_path(x, counts, function(count) refactor(analysis, count = count))
  order <- if (isTRUE(analysis$sorted)) "their IDs" else "the data"
  plot_path(x, points, analysis$units) +
    ggplot2::scale_x_continuous(
      paste0("Number of ", plural(2L, analysis$unit), ", in the order of ", order),
      function(limits) unique(round(pretty(limits, 3L))), labels = format_count
    ) +
    ggplot2::expand_limits(x = 0) +
    plot_caption("The line starts once the data allow a factor.", weak_caption)
}

most_counts <- 200L
most_panels <- 16L

# The analysis behind a table's exact factors.
refactorable <- function(x, type) {
  about <- attr(x, "about")
  if (is.null(prior_method(x)) || is.null(about$analysis)) {
    refuse("unsupported", c(
      "A {type} plot needs an exact factor whose prior has a scale, and this result has none.",
      x = if (!is.null(about$undefined)) "{about$undefined}",
      i = if (!is.null(about$analysis) && is.null(about$undefined)) "Put {.val jzs} in {.arg method}."
    ))
  }
  if (nrow(x) > most_panels) {
    refuse("too_large", c(
      "A {type} plot has a panel for each effect, and room for {most_panels}, not {nrow(x)}.",
      i = "Choose some rows, as in {.code plot(x[1:4, ], type = \"{type}\")}."
    ))
  }
  about$analysis
}

# The factors of the table's effects at each of the `values`.
factor_path <- function(x, values, find_logs) {
  progress <- runtime("Finding Bayes factors")$report
  logs <- lapply(seq_along(values), function(i) {
    found <- find_logs(values[i])
    progress(i / length(values))
    # Rows keep their numbers when a table is subset, and so tell apart effects of one name.
    unname(found[if (anyDuplicated(names(found))) trunc(as.double(row.names(x))) else x$effect])
  })
  effects <- in_order(number_repeats(panel_titles(x$effect)))
  data.frame(effect = effects, value = rep(values, each = nrow(x)), power = unlist(logs) / log(10))
}

# An interaction breaks after its colons.
panel_titles <- function(effects) {
  width <- 64L %/% min(length(effects), 4L)
  gsub(": ", ":", wrap_labels(gsub(":", ": ", effects, fixed = TRUE), width), fixed = TRUE)
}

# Effects can be many powers of ten apart, so each has its own panel.
plot_path <- function(x, points, marked) {
  points <- points[is.finite(points$power), ]
  if (nrow(points) == 0L) refuse("unsupported", "There is no Bayes factor to plot.")
  method <- prior_method(x)
  sparse <- ggplot2::guide_axis(check.overlap = TRUE)
  new_plot(points, .data$value, .data$power) +
    weak_band("y") +
    ggplot2::geom_hline(yintercept = 0) +
    ggplot2::geom_path(
      data = points[points$effect %in% points$effect[duplicated(points$effect)], ], colour = plot_blue,
      linewidth = 0.9
    ) +
    ggplot2::geom_point(data = points[points$value == marked, ], colour = plot_blue, size = mark_size(3)) +
    ggplot2::facet_wrap("effect", ceiling(length(unique(points$effect)) / 4), scales = "free_y") +
    ggplot2::scale_y_continuous(factor_axis_title(x, method), factor_breaks, labels = factor_labels) +
    ggplot2::guides(x = sparse, y = sparse) +
    ggplot2::coord_cartesian(clip = "off")
}

weak_caption <- "Grey is weak evidence."

weak_band <- function(axis) {
  limit <- log10(evidence_bands[["moderate"]])
  x <- if (axis == "x") limit else Inf
  y <- if (axis == "y") limit else Inf
  ggplot2::annotate("rect", xmin = -x, xmax = x, ymin = -y, ymax = y, fill = "grey50", alpha = 0.15)
}

factor_axis_title <- function(x, methods) {
  name <- if (length(methods) == 1L && length(factor_logs(x)) > 1L) paste(" by", method_name(methods))
  paste0(factor_symbol(attr(x, "about")), name, " (log scale)")
}

# The bands' limits where there is room for them, and otherwise powers of ten.
factor_breaks <- function(limits) {
  if (diff(limits) > 3.6) {
    return(unique(round(pretty(limits, 4L))))
  }
  upper <- log10(c(3, 10, 30, 100, 300, 1000))
  c(-rev(upper), 0, upper)
}

factor_labels <- function(powers) {
  small <- paste0(ifelse(powers < 0, "1/", ""), round(10^abs(powers)))
  ifelse(abs(powers) > 4, sprintf("1e%.0f", powers), small)
}
