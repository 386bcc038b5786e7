#' @rawNamespace S3method(ggplot2::autoplot, occam_overfitting)
autoplot.occam_overfitting <- function(object, ...) {
  check_dots_empty(...)
  labels <- c(train = "In sample", test = "Out of sample", vapply(criterion_table, `[[`, "", "label"))
  data <- as.data.frame(object)
  data$series <- in_order(labels[data$measure])
  data$panel <- in_order(paste("n =", format_count(data$n)))
  plot <- if (length(unique(data$prior_sd)) == 1L) plot_one_prior(data) else plot_priors(data)
  plot +
    ggplot2::scale_x_continuous("Number of parameters", whole_breaks) +
    ggplot2::labs(y = "Deviance")
}

# The samples are points with bars, and the criteria are lines that aim at the second of them.
plot_one_prior <- function(data) {
  sampled <- data$measure %in% c("train", "test")
  points <- data[sampled, ]
  points$parameters <- points$parameters + ifelse(points$measure == "train", -0.12, 0)
  new_plot(data, .data$parameters, .data$mean) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$mean - .data$sd, ymax = .data$mean + .data$sd, colour = .data$series),
      points,
      show.legend = FALSE
    ) +
    ggplot2::geom_line(
      ggplot2::aes(linetype = .data$series), data[!sampled, ], colour = plot_colours[3L], linewidth = 0.9
    ) +
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$series, shape = .data$series), points, size = mark_size(3), stroke = 1,
      fill = "white"
    ) +
    ggplot2::facet_wrap("panel", scales = "free_y") +
    series_scales(shapes = c(16, 21)) +
    plot_caption(if (any(sampled)) "Points are means over the simulations, and bars one standard deviation.")
}

plot_priors <- function(data) {
  data$prior <- in_order(format_prior_sd(data$prior_sd))
  new_plot(
    data, .data$parameters, .data$mean, colour = .data$prior, linetype = .data$prior, shape = .data$prior
  ) +
    ggplot2::geom_line(linewidth = 0.8) +
    ggplot2::geom_point(size = mark_size(2.2)) +
    ggplot2::facet_grid(panel ~ series, scales = "free_y") +
    series_scales("Prior SD") +
    plot_caption("Means over the simulations. A smaller prior SD is a more sceptical prior.")
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_p_values)
autoplot.occam_p_values <- function(object, ...) {
  check_dots_empty(...)
  alpha <- attr(object, "about")$alpha
  breaks <- sort(unique(c(round(seq(0, 1, 0.05), 2L), alpha)))
  bars <- do.call(rbind, lapply(unique(object$effect), function(effect) {
    p <- object$p[object$effect == effect]
    shares <- tabulate(findInterval(p, breaks, rightmost.closed = TRUE), length(breaks) - 1L) /
      length(p)
    panel <- sprintf("Effect %s\n%.1f%% significant", format(effect), 100 * mean(p < alpha))
    data.frame(panel, from = breaks[-length(breaks)], to = breaks[-1L], density = shares / diff(breaks))
  }))
  bars$panel <- in_order(bars$panel)
  new_plot(
    bars, xmin = .data$from, xmax = .data$to, ymin = 0, ymax = .data$density, fill = .data$to <= alpha
  ) +
    ggplot2::geom_rect(colour = "white", show.legend = FALSE) +
    ggplot2::scale_fill_manual(values = c("FALSE" = "grey75", "TRUE" = plot_blue)) +
    ggplot2::facet_wrap("panel") +
    ggplot2::labs(x = "p-value", y = "Density") +
    plot_caption(paste0("The dark part is the significant results, with p < ", alpha, "."))
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_stopping)
autoplot.occam_stopping <- function(object, ...) {
  check_dots_empty(...)
  about <- attr(object, "about")
  data <- as.data.frame(object)
  data$rule <- in_order(ifelse(data$rule == "p-value", paste("p <", about$alpha), stopping_factor(about)))
  data$panel <- in_order(paste("Effect", data$effect))
  new_plot(data, .data$looks, .data$for_h1, colour = .data$rule, linetype = .data$rule) +
    ggplot2::geom_hline(yintercept = about$alpha, colour = "grey60") +
    ggplot2::geom_line(linewidth = 1) +
    ggplot2::facet_wrap("panel") +
    ggplot2::scale_x_continuous("Looks at the data", whole_breaks) +
    ggplot2::expand_limits(y = 0) +
    series_scales("Stop at") +
    ggplot2::labs(y = "Share that claim an effect") +
    plot_caption(paste0("The grey line is ", about$alpha, ", the rate of false claims that one test allows."))
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_kl_curve)
autoplot.occam_kl_curve <- function(object, ...) {
  check_dots_empty(...)
  about <- attr(object, "about")
  new_plot(as.data.frame(object), .data$q, .data$divergence) +
    ggplot2::geom_vline(xintercept = about$p, linetype = "42") +
    ggplot2::geom_line(colour = plot_blue, linewidth = 1) +
    ggplot2::annotate(
      "text", x = about$p, y = max(object$divergence),
      label = paste0("  q = p = ", signif(about$p, 3L), "  "), hjust = "inward", size = mark_size(4)
    ) +
    ggplot2::labs(
      x = "q, the probability given to the first event",
      y = paste0("Divergence (", information_unit(about$base), ")")
    )
}
