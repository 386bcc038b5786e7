#' @rdname occam-plots
#' @rawNamespace S3method(ggplot2::autoplot, occam_ml)
autoplot.occam_ml <- function(object, type = NULL, against = NULL, level = 0.89, ...) {
  check_dots_empty(...)
  model <- as_model(object)
  types <- c(if (is_tuned(object)) "path", if (model$bayesian) c("posterior", "deviance"), "curve")
  check_level(level)
  against <- value_or_name(rlang::enquo(against))
  switch(check_choice(type %||% types, types, "type"),
    path = plot_ridge_path(object),
    posterior = plot_posterior(object, level),
    deviance = ggplot2::autoplot(score_dic(object)),
    curve = plot_curves(stats::setNames(list(model), fit_label(object)), against, level)
  )
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_bayes)
autoplot.occam_bayes <- autoplot.occam_ml

#' @rawNamespace S3method(ggplot2::autoplot, occam_ridge)
autoplot.occam_ridge <- autoplot.occam_ml

plot_ridge_path <- function(fit) {
  path <- fit$path[fit$path$lambda > 0, ]
  slopes <- which(fit$design$assign > 0L)
  values <- sweep(path$coefficients[, slopes, drop = FALSE], 2L, column_sds(fit$design)[slopes], `*`)
  panels <- in_order(c("Coefficient per SD", "LOO at each lambda"))
  lines <- data.frame(
    panel = panels[1L],
    lambda = path$lambda,
    term = rep(colnames(values), each = nrow(values)),
    value = c(values)
  )
  # Far from its minimum LOO can be huge, and would flatten the rest.
  typical <- max(path$loo[nrow(path)], stats::median(path$loo, na.rm = TRUE))
  near <- is.finite(path$loo) & path$loo <= 2 * typical - min(path$loo, na.rm = TRUE)
  scores <- data.frame(panel = panels[2L], lambda = path$lambda, value = path$loo)[near, ]
  # The largest few are told apart, and the rest are grey.
  named <- colnames(values)[utils::head(order(-apply(abs(values), 2L, max)), 6L)]
  marked <- lines[lines$term %in% named, ]
  labels <- sub("^(.{8}).{4,}(.{8})$", "\\1...\\2", readable_terms(named))
  marked$term <- factor(marked$term, named, number_repeats(labels))
  new_plot(lines, .data$lambda, .data$value) +
    (if (fit$lambda > 0) ggplot2::geom_vline(xintercept = fit$lambda, colour = "grey40")) +
    ggplot2::geom_line(ggplot2::aes(group = .data$term), lines[!lines$term %in% named, ], colour = "grey75") +
    ggplot2::geom_line(ggplot2::aes(colour = .data$term, linetype = .data$term), marked, linewidth = 0.9) +
    ggplot2::geom_line(data = scores, linewidth = 0.9) +
    ggplot2::facet_wrap("panel", scales = "free_y") +
    (if (max(path$lambda) < 100 * min(path$lambda)) ggplot2::scale_x_log10() else power_scale()) +
    series_scales() +
    ggplot2::theme(legend.position = "left") +
    ggplot2::labs(x = "lambda (strength of the penalty)", y = NULL) +
    plot_caption(
      if (ncol(values) > 6L) "Smaller terms are grey.",
      if (fit$lambda > 0) "The vertical line marks the least LOO.",
      "These rows chose lambda, so that LOO is optimistic.",
      "Tables give a nested LOO, which chooses lambda again without the rows to be predicted."
    )
}

# Written out, the labels of so wide a range would collide.
power_scale <- function() {
  ggplot2::scale_x_log10(
    breaks = function(limits) {
      step <- ceiling(diff(log10(limits)) / 4)
      10^(step * seq(ceiling(log10(limits[1L]) / step), log10(limits[2L]) / step))
    },
    labels = function(x) str2expression(sprintf("10^%.0f", log10(x)))
  )
}

plot_posterior <- function(fit, level) {
  draws <- fit$draws[, seq_len(min(ncol(fit$draws), 16L)), drop = FALSE]
  limits <- summarise_columns(draws, level)
  curves <- do.call(rbind, lapply(seq_len(ncol(draws)), function(j) {
    ends <- stats::quantile(draws[, j], c(0.001, 0.999), names = FALSE)
    # The rule of thumb assumes one peak, and would blur two.
    bandwidth <- min(stats::bw.nrd0(draws[, j]), or_null(stats::bw.SJ(draws[, j])))
    density <- stats::density(draws[, j], bandwidth, adjust = 1.3, from = ends[1L], to = ends[2L])
    data.frame(
      term = colnames(draws)[j],
      x = density$x,
      y = density$y,
      inside = density$x >= limits$lower[j] & density$x <= limits$upper[j]
    )
  }))
  curves$term <- in_order(curves$term)
  more <- if (ncol(fit$draws) > ncol(draws)) {
    paste("These are the first", ncol(draws), "of", ncol(fit$draws), "parameters.")
  }
  new_plot(curves, .data$x, .data$y) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = 0, ymax = .data$y), curves[curves$inside, ], fill = plot_blue, alpha = 0.3
    ) +
    ggplot2::geom_line(linewidth = 0.8) +
    ggplot2::facet_wrap("term", scales = "free") +
    ggplot2::scale_x_continuous(n.breaks = 4L, guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::scale_y_continuous(breaks = NULL) +
    ggplot2::labs(x = NULL, y = "Posterior density") +
    plot_caption(paste0("The shaded part holds the central ", 100 * level, "% of the posterior."), more)
}
