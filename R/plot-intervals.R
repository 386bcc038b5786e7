# The means and intervals of chosen parameters, for one Bayesian fit or several.

# A figure has room for so many rows in a column, and for so many names in all.
most_interval_rows <- 20L
most_named_intervals <- 60L

plot_intervals <- function(fits, pars, level) {
  check_interval_fits(fits)
  several <- length(fits) > 1L
  # Taking each name in turn keeps their order, whichever fits have them.
  if (!several || !is.character(pars) || length(pars) == 0L) pars <- list(pars)
  rows <- unique(do.call(rbind, lapply(pars, interval_rows, fits, level)))
  models <- number_repeats(short_names(readable_names(names(fits) %||% "fit"), 32L))
  rows$model <- factor(models[rows$model], models)
  layout <- interval_layout(rows)
  rows <- cbind(rows, layout$places)[!is.na(rows$mean), ]
  source <- enumerate(unique(vapply(fits, drawn_from, "")))
  limits <- range(rows$lower, rows$upper, rows$mean)
  # Zero is shown unless it would squeeze the intervals.
  shows_zero <- min(abs(limits)) < diff(limits)
  new_plot(rows, .data$mean, .data$y, colour = .data$model, shape = .data$model) +
    (if (shows_zero) ggplot2::geom_vline(xintercept = 0, colour = "grey50", linetype = "22")) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper), linewidth = layout$size / 3.5, show.legend = FALSE
    ) +
    ggplot2::geom_point(size = mark_size(layout$size), stroke = layout$size / 3, fill = "white") +
    layout$layers +
    ggplot2::scale_x_continuous(
      paste0("Mean and ", 100 * level, "% interval of the ", source),
      n.breaks = if (max(rows$column) > 1L) 4L, guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    series_scales(NULL, c(16, 21, 17, 24, 15, 22, 18), models, c(plot_colours[-1L], plot_colours[1L])) +
    ggplot2::guides(colour = ggplot2::guide_legend(
      ncol = max(64L %/% (max(text_width(models)) + 4L), 1L), byrow = TRUE,
      override.aes = list(size = mark_size(3))
    )) +
    ggplot2::theme(
      legend.position = if (several) "bottom" else "none", legend.key.width = ggplot2::unit(1, "lines"),
      legend.justification = "right"
    ) +
    plot_caption(layout$note)
}

check_interval_fits <- function(fits) {
  if (length(fits) == 0L || !all(vapply(fits, inherits, NA, "occam_bayes"))) {
    refuse("unsupported", c(
      "Intervals need fits from {.fn fit_bayes}.", i = "Pass the fits themselves, as in {.code plot(m1, m2)}."
    ))
  }
  if (length(fits) > length(plot_colours)) {
    refuse("too_large", c("A plot has room for {length(plot_colours)} fits.", i = "Plot fewer at a time."))
  }
}

# A row for each term that `pars` names in each fit. It need not be in them all.
interval_rows <- function(pars, fits, level) {
  several <- length(fits) > 1L
  rows <- do.call(rbind, lapply(seq_along(fits), function(model) {
    fit <- fits[[model]]
    terms <- tryCatch(choose_terms(fit, pars), occam_error_parameter = function(e) if (!several) stop(e))
    if (length(terms) > 0L) {
      summary <- summarise_columns(reported_draws(fit, terms), level)
      data.frame(model, term = labelled_terms(fit, terms), summary)
    }
  }))
  if (is.null(rows)) refuse_unknown_term(pars, fits)
  rows
}

# The `places` of the rows, the `layers` that name them, the `size` of their marks, and any `note`.
interval_layout <- function(rows) {
  terms <- unique(rows$term)
  count <- length(terms)
  named <- count <= most_named_intervals
  if (!named) terms <- terms[order(-rows$mean[match(terms, rows$term)])]
  columns <- if (named) ceiling(count / most_interval_rows) else 1L
  height <- ceiling(count / columns)
  place <- match(rows$term, terms)
  fits <- nlevels(rows$model)
  shift <- (as.integer(rows$model) - (fits + 1) / 2) * min(0.25, 0.75 / fits)
  places <- data.frame(y = -place - shift, column = (place - 1L) %/% height + 1L)
  size <- max(min(3, 35 / (height * sqrt(fits))), 0.5)
  if (!named) {
    return(list(
      places = places, size = size, layers = ggplot2::scale_y_continuous(NULL, breaks = NULL),
      note = paste0("These are ", format_count(count), " parameters, in order of their means.")
    ))
  }
  names <- interval_names(terms, c(40L, 20L, 14L)[columns])
  # Every column is as tall as the first.
  frame <- data.frame(column = rep(seq_len(columns), each = 2L))
  frame$y <- c(-0.5, -height - 0.5) - height * (frame$column - 1L)
  list(places = places, size = size, layers = list(
    ggplot2::geom_blank(ggplot2::aes(y = .data$y), frame, inherit.aes = FALSE),
    ggplot2::scale_y_continuous(
      names$title, -seq_len(count), minor_breaks = -0.5 - 0:count, labels = names$labels, expand = c(0, 0)
    ),
    # Lines part the parameters where each has several rows.
    if (fits > 1L) {
      ggplot2::theme(
        panel.grid.major.y = ggplot2::element_blank(),
        panel.grid.minor.y = ggplot2::element_line(colour = "grey85", linewidth = 0.4)
      )
    },
    ggplot2::facet_wrap("column", nrow = 1L, scales = "free_y"),
    ggplot2::theme(strip.text = ggplot2::element_blank()),
    if (count > 14L) ggplot2::theme(axis.text.y = ggplot2::element_text(size = ggplot2::rel(0.8)))
  ))
}

# The elements of one parameter are `labels` under its `title`, which takes any last index that they share.
interval_names <- function(terms, width) {
  owner <- unique(sub("[[].*", "", terms))
  if (length(terms) == 1L || length(owner) > 1L || !all(endsWith(terms, "]"))) {
    return(list(labels = elide_labels(terms, width)))
  }
  inside <- substr(terms, nchar(owner) + 2L, nchar(terms) - 1L)
  last <- unique(sub("^.*,|^[^,]*$", ",", inside))
  if (length(last) == 1L && last != ",") {
    inside <- substr(inside, 1L, nchar(inside) - nchar(last))
    owner <- paste0(owner, "[", last, "]")
  }
  list(title = elide_labels(owner, 32L), labels = elide_labels(inside, width))
}
