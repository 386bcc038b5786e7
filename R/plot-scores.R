#' @rdname occam-plots
#' @rawNamespace S3method(ggplot2::autoplot, occam_comparison)
autoplot.occam_comparison <- function(object, type = c("scores", "curves", "intervals"), against = NULL,
                                      level = 0.89, pars = NULL, ...) {
  check_dots_empty(...)
  check_level(level)
  about <- attr(object, "about")
  type <- check_choice(type, c("scores", "curves", "intervals"))
  if (!is.null(pars) && type != "intervals") {
    refuse("argument", "{.arg pars} needs {.code type = \"intervals\"}.")
  }
  switch(type,
    scores = plot_ranking(object, about),
    curves = plot_curves(about$average$models, value_or_name(rlang::enquo(against)), level),
    intervals = plot_several_fits(about$average$models, type, level, pars)
  )
}

plot_ranking <- function(object, about) {
  label <- criterion_label(about$by)
  estimate <- object[[about$by]]
  fits <- in_sample_labels(about)
  kinds <- c(paste0("In sample (", paste(fits, collapse = " or "), ")"), label, "Gap to the best")
  models <- readable_names(object$model)
  models <- top_down(paste0(models, ifelse(is.finite(estimate), "", paste0(" (", estimate, ")"))))
  points <- data.frame(
    model = models, kind = factor(rep(kinds, each = nrow(object)), kinds),
    value = c(about$in_sample[object$model], estimate, replace(estimate, object$delta %in% 0, NA)),
    se = c(rep(NA, nrow(object)), about$se[object$model], object$se_delta), row.names = NULL
  )
  points <- points[is.finite(points$value) & (points$kind != kinds[3L] | !is.na(points$se)), ]
  points$y <- as.integer(points$model) + 0.22 * (points$kind == kinds[3L])
  drawn <- kinds %in% points$kind
  new_plot(points, .data$value, .data$y, colour = .data$kind, shape = .data$kind) +
    ggplot2::geom_vline(xintercept = min(estimate, Inf, na.rm = TRUE), colour = "grey50") +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$value - .data$se, xmax = .data$value + .data$se),
      points[is.finite(points$se), ], linewidth = 0.7, show.legend = FALSE
    ) +
    ggplot2::geom_point(size = mark_size(3), stroke = 1, fill = "white") +
    ggplot2::scale_y_continuous(
      NULL, seq_along(levels(models)), labels = levels(models), limits = c(0.6, nlevels(models) + 0.4)
    ) +
    series_scales(shapes = c(16, 21, 17)[drawn], limits = kinds[drawn], colours = plot_colours[1:3][drawn]) +
    ggplot2::theme(legend.key.width = ggplot2::unit(1, "lines"), legend.justification = "right") +
    ggplot2::labs(x = "Score (smaller is better)") +
    plot_caption(
      "The vertical line is the best score. Bars are one standard error each way.",
      if (drawn[3L]) "Where a triangle's bar reaches the line, the data can't tell that model from the best."
    )
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_score)
autoplot.occam_score <- function(object, ...) {
  check_dots_empty(...)
  if (is.null(object$pointwise)) {
    refuse("unsupported", "This score has no pointwise values to plot.")
  }
  ids <- (if (is.null(object$units)) object$basis$ids) %||% seq_along(object$pointwise)
  unit <- if (is.null(object$units)) "Row" else "Group"
  panels <- in_order(c(paste(criterion_label(object$criterion), "of each", tolower(unit)), "Pareto k"))
  points <- data.frame(
    panel = panels[1L],
    row = if (is.numeric(ids)) ids else seq_along(ids),
    id = ids,
    value = object$pointwise
  )
  points$marked <- rank(-points$value, ties.method = "first") <= 3L
  if (!is.null(object[["pareto_k"]])) {
    shapes <- transform(points, panel = panels[2L], value = object$pareto_k)
    shapes$marked <- shapes$value > object$most_k & rank(-shapes$value) <= 5L
    points <- rbind(points, shapes)
  }
  points <- points[!is.na(points$value), ]
  new_plot(points, .data$row, .data$value) +
    (if (!is.null(object[["pareto_k"]])) {
      ggplot2::geom_hline(
        ggplot2::aes(yintercept = .data$k), data.frame(panel = panels[2L], k = object$most_k),
        linetype = "42"
      )
    }) +
    ggplot2::geom_point(colour = plot_blue, size = mark_size(2)) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$id), points[points$marked, ], vjust = -0.7, hjust = "inward",
      check_overlap = TRUE, size = mark_size(4)
    ) +
    ggplot2::facet_wrap("panel", ncol = 1L, scales = "free_y") +
    ggplot2::coord_cartesian(clip = "off") +
    ggplot2::scale_x_continuous(paste0(unit, if (unit == "Group") ", in order of appearance"), whole_breaks) +
    ggplot2::scale_y_continuous(NULL, expand = ggplot2::expansion(c(0.05, 0.2))) +
    plot_caption(
      paste0("The higher a ", tolower(unit), "'s score, the worse the model predicts it."),
      if (!is.null(object[["pareto_k"]])) {
        paste("A", tolower(unit), "above the dashed line sways the posterior strongly.")
      }
    )
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_dic)
autoplot.occam_dic <- function(object, ...) {
  check_dots_empty(...)
  marks <- data.frame(value = c(object$dhat, object$dbar))
  marks$mark <- in_order(paste(c("Dhat", "Dbar"), "=", format_fixed(marks$value)))
  new_plot(data.frame(value = object$deviances), .data$value) +
    ggplot2::geom_histogram(bins = 50L, fill = "grey75") +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$value, colour = .data$mark, linetype = .data$mark),
      marks,
      linewidth = 1,
      key_glyph = "path"
    ) +
    series_scales() +
    ggplot2::labs(
      x = "Deviance",
      y = "Draws",
      subtitle = sprintf("pD = %s, DIC = %s", format_fixed(object$pd), format_fixed(object$estimate))
    ) +
    plot_caption(
      "Dbar is the mean deviance of the draws, and Dhat the deviance at their mean.",
      "The gap, pD, is the effective number of parameters."
    )
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_subsets)
autoplot.occam_subsets <- function(object, ...) {
  check_dots_empty(...)
  terms <- object$inclusion[order(-object$inclusion$prob), ]
  title <- if (criterion_is(object$by, "marginal")) "Inclusion probability" else "Summed Akaike weight"
  plot_probabilities(readable_terms(terms$term), terms$prob, title) +
    plot_caption("Each bar is the total weight of the models that have that term.")
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_model_probs)
autoplot.occam_model_probs <- function(object, ...) {
  check_dots_empty(...)
  plot_probabilities(readable_names(object$model), object$post_prob, "Posterior probability")
}

plot_probabilities <- function(labels, prob, title) {
  new_plot(data.frame(label = top_down(labels), prob = prob), .data$prob, .data$label) +
    ggplot2::geom_col(fill = plot_blue, width = 0.65) +
    ggplot2::geom_text(
      ggplot2::aes(label = format_probability(.data$prob)), hjust = -0.2, size = mark_size(4)
    ) +
    ggplot2::scale_x_continuous(title, seq(0, 1, 0.25), limits = c(0, 1.2), expand = ggplot2::expansion(0)) +
    ggplot2::labs(y = NULL)
}
