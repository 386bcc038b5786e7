# A panel for each parameter of a Bayesian fit: its density, or its chains.

plot_posterior <- function(fit, terms, level) {
  panels <- term_panels(fit, terms, 16L)
  draws <- panels$draws
  limits <- summarise_columns(draws, level)
  curves <- do.call(rbind, lapply(seq_len(ncol(draws)), function(j) {
    # A tail as heavy as a Cauchy's would leave the rest no room.
    ends <- stats::quantile(draws[, j], c(0.001, 0.999, 0.05, 0.95), names = FALSE)
    widest <- range(ends[3:4] + c(-2, 2) * diff(ends[3:4]), limits$lower[j], limits$upper[j])
    ends <- clamp(ends[1:2], widest)
    density <- stats::density(draws[, j], narrow_bandwidth(draws[, j]), from = ends[1L], to = ends[2L])
    data.frame(
      term = panels$labels[j],
      x = density$x,
      y = density$y,
      inside = density$x >= limits$lower[j] & density$x <= limits$upper[j]
    )
  }))
  new_plot(curves, .data$x, .data$y) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = 0, ymax = .data$y), curves[curves$inside, ], fill = plot_blue, alpha = 0.3
    ) +
    ggplot2::geom_line(linewidth = 0.8) +
    ggplot2::facet_wrap("term", scales = "free") +
    ggplot2::scale_x_continuous(n.breaks = 4L, guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::scale_y_continuous(breaks = NULL) +
    ggplot2::labs(x = NULL, y = paste(capitalise(drawn_from(fit)), "density")) +
    panels$theme +
    plot_caption(
      paste0("The shaded part holds the central ", 100 * level, "% of the ", drawn_from(fit), "."),
      panels$note
    )
}

# The rule of thumb assumes one peak, and would blur two.
narrow_bandwidth <- function(x) {
  1.3 * min(stats::bw.nrd0(x), or_null(stats::bw.SJ(x)))
}

plot_trace <- function(fit, terms) {
  panels <- term_panels(fit, terms, 12L)
  several <- length(fit$chains) > 1L
  lines <- data.frame(
    term = rep(panels$labels, each = nrow(panels$draws)), value = c(panels$draws),
    chain = factor(rep(seq_along(fit$chains), fit$chains)), iteration = sequence(fit$chains)
  )
  new_plot(lines, .data$iteration, .data$value, colour = .data$chain, linetype = .data$chain) +
    ggplot2::geom_line(linewidth = 0.25, alpha = 0.7) +
    ggplot2::facet_wrap("term", scales = "free_y") +
    ggplot2::scale_x_continuous(n.breaks = 3L, guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::scale_y_continuous(n.breaks = 4L, guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    series_scales("Chain", colours = plot_colours[-1L]) +
    ggplot2::guides(colour = ggplot2::guide_legend(override.aes = list(linewidth = 0.9, alpha = 1))) +
    ggplot2::theme(legend.position = if (several) "right" else "none") +
    ggplot2::labs(x = if (several) "Iteration, after warm-up" else "Draw", y = NULL) +
    panels$theme +
    plot_caption(
      if (several) "Chains that have mixed overlap, and do not drift." else "These draws are independent.",
      panels$note
    )
}

# The `draws` and `labels` of the first few terms that vary, with a `note` of any others, and a `theme`.
term_panels <- function(fit, terms, most) {
  draws <- reported_draws(fit, utils::head(terms, 2L * most))
  varies <- apply(draws, 2L, is_varying)
  if (!any(varies)) {
    refuse("unsupported", c(
      "There is nothing to draw: {.var {colnames(draws)}} {?is/are} constant.",
      i = "Choose other {.arg pars}."
    ))
  }
  draws <- draws[, utils::head(which(varies), most), drop = FALSE]
  crowded <- ncol(draws) > 6L
  width <- (if (crowded) 88L else 66L) %/% ggplot2::wrap_dims(ncol(draws))[2L]
  list(
    draws = draws,
    labels = in_order(term_titles(labelled_terms(fit, colnames(draws)), width)),
    note = if (ncol(draws) < length(terms)) {
      paste("These are", ncol(draws), "of", format_count(length(terms)), "parameters; choose with `pars`.")
    },
    theme = if (crowded) {
      small <- ggplot2::element_text(size = ggplot2::rel(0.65), margin = ggplot2::margin(1, 1, 1, 1))
      ggplot2::theme(strip.text = small, axis.text = small, panel.spacing.y = ggplot2::unit(0.3, "lines"))
    }
  )
}

# The index of a long name goes on a second line.
term_titles <- function(terms, width) {
  number_repeats(vapply(terms, function(term) {
    lines <- if (nchar(term) > width) c(sub("[[].*", "", term), sub("^[^[]*", "", term)) else term
    paste(elide_labels(lines[nzchar(lines)], width), collapse = "\n")
  }, "", USE.NAMES = FALSE))
}

# Long names lose their middles, which tell them apart least.
elide_labels <- function(labels, width) {
  labels <- gsub("[\r\n]+", " ", labels)
  long <- nchar(labels) > width
  front <- (width - 3L) %/% 2L
  short <- paste0(substr(labels, 1L, front), "...", substring(labels, nchar(labels) - (width - front - 4L)))
  number_repeats(ifelse(long, short, labels))
}

# The rows of up to `count` draws, from all along the chains.
spaced_draws <- function(fit, count) {
  round(seq(1, nrow(fit$draws), length.out = min(count, nrow(fit$draws))))
}
