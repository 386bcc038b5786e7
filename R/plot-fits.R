#' @rdname occam-plots
#' @rawNamespace S3method(ggplot2::autoplot, occam_ml)
autoplot.occam_ml <- function(object, type = NULL, against = NULL, level = 0.89, ...) {
  call <- environment()
  check_dots_empty(call, ...)
  types <- c(if (is_tuned(object)) "path", if (inherits(object, "occam_bayes")) c("posterior", "deviance"), "curve")
  check_level(level, call)
  switch(check_choice(type %||% types, types, call, "type"),
    path = plot_ridge_path(object),
    posterior = plot_posterior(object, level),
    deviance = ggplot2::autoplot(score_dic(object)),
    curve = plot_curves(stats::setNames(list(object), model_label(object)), against, level, call)
  )
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_bayes)
autoplot.occam_bayes <- autoplot.occam_ml

plot_curves <- function(fits, against, level, call) {
  if (!all(vapply(fits, inherits, NA, c("occam_ml", "occam_bayes"))) || length(fits) == 0L) {
    refuse("unsupported", "Curves need fits from occam, {.fn lm} or {.fn glm} that have one response.", call)
  }
  columns <- do.call(c, lapply(unname(fits), function(fit) {
    as.list(design_data(fit$design))[intersect(all.vars(fit$design$terms[[3L]]), names(design_data(fit$design)))]
  }))
  columns <- Filter(function(x) NCOL(x) == 1L, columns)
  against <- against %||% names(c(Filter(function(x) is.numeric(unclass(x)) && !is.factor(x), columns), columns))[1L]
  if (length(columns) == 0L) refuse("unsupported", "There is no predictor to draw a curve against.", call)
  against <- check_choice(against, unique(names(columns)), call)
  x <- columns[[against]]
  smooth <- is.numeric(unclass(x)) && !is.factor(x) && length(unique(x)) > 2L
  panels <- paste0(vapply(strwrap(names(fits), 32L, simplify = FALSE), paste, "", collapse = "\n"), vapply(fits, r_squared_label, ""))
  curves <- do.call(rbind, Map(fitted_curve, fits, panels, MoreArgs = list(against = against, x = x, smooth = smooth, level = level)))
  curves$panel <- factor(curves$panel, panels)
  owner <- Find(function(fit) against %in% names(design_data(fit$design)), fits)
  points <- data.frame(x = if (smooth) x else factor(x), y = owner$design$response)
  # A wild curve may leave the frame, but the data must stay readable.
  limits <- range(points$y, pmin(pmax(unlist(curves[c("fit", "lwr", "upr")]), min(points$y) - diff(range(points$y)) / 2), max(points$y) + diff(range(points$y)) / 2), na.rm = TRUE)
  banded <- curves[!is.na(curves$lwr), ]
  caption <- paste(collapse = "; ", c(
    if (nrow(banded) > 0L) paste0(100 * level, "% interval of the mean"),
    if (length(unique(names(columns))) > 1L) "other variables at typical values"
  ))
  band <- ggplot2::aes(ymin = .data$lwr, ymax = .data$upr)
  new_plot(curves, .data$x, .data$fit) +
    (if (smooth) ggplot2::geom_ribbon(band, banded, fill = plot_blue, alpha = 0.2)) +
    ggplot2::geom_point(ggplot2::aes(y = .data$y), points, shape = 1, size = 2.2, alpha = min(1, max(0.1, 300 / nrow(points)))) +
    (if (smooth) ggplot2::geom_line(colour = plot_blue, linewidth = 1, na.rm = TRUE)) +
    (if (!smooth) list(ggplot2::geom_linerange(band, banded, colour = plot_blue, linewidth = 1.2), ggplot2::geom_point(colour = plot_blue, size = 3.5))) +
    ggplot2::facet_wrap("panel") +
    ggplot2::coord_cartesian(ylim = limits) +
    ggplot2::labs(x = against, y = names(owner$design$frame)[1L], caption = caption)
}

r_squared_label <- function(fit) {
  value <- if (inherits(fit, "occam_ml")) {
    r_squared(fit)
  } else if (fit$family$family == "gaussian") {
    1 - sum(stats::residuals(fit)^2) / sum((fit$design$response - mean(fit$design$response))^2)
  }
  if (is.null(value)) "" else paste0("\nR\u00b2 = ", format_fixed(value))
}

fitted_curve <- function(fit, panel, against, x, smooth, level) {
  grid <- if (smooth) min(x) + diff(range(x)) * seq(0, 1, length.out = 200L) else sort(unique(x))
  newdata <- lapply(design_data(fit$design), function(column) take_rows(column, rep(typical_row(column), length(grid))))
  newdata[[against]] <- grid
  newdata <- structure(newdata, row.names = seq_along(grid), class = "data.frame")
  interval <- if (inherits(fit, "occam_ridge")) "none" else "confidence"
  values <- cbind(stats::predict(fit, newdata, type = "response", interval = interval, level = level), NA, NA)
  data.frame(panel, x = if (smooth) grid else factor(grid), fit = values[, 1L], lwr = values[, 2L], upr = values[, 3L], row.names = NULL)
}

# A row with the median value, or the commonest category.
typical_row <- function(x) {
  if (is.matrix(x)) x <- x[, 1L]
  if (is.factor(x) || is.character(x) || is.logical(x)) which.max(tabulate(match(x, x))) else order(x)[(length(x) + 1L) %/% 2L]
}

plot_ridge_path <- function(fit) {
  path <- fit$path[fit$path$lambda > 0, ]
  slopes <- which(fit$design$assign > 0L)
  values <- sweep(path$coefficients[, slopes, drop = FALSE], 2L, core_column_moments(fit$design)$sd[slopes], `*`)
  panels <- in_order(c("Coefficient per SD", "LOO deviance"))
  lines <- data.frame(panel = panels[1L], lambda = path$lambda, term = rep(colnames(values), each = nrow(values)), value = c(values))
  # Far from its minimum LOO can be huge, and would flatten the rest.
  near <- is.finite(path$loo) & path$loo <= 2 * max(path$loo[nrow(path)], stats::median(path$loo, na.rm = TRUE)) - min(path$loo, na.rm = TRUE)
  scores <- data.frame(panel = panels[2L], lambda = path$lambda, value = path$loo)[near, ]
  # The largest few are told apart, and the rest are grey.
  named <- colnames(values)[utils::head(order(-apply(abs(values), 2L, max)), 6L)]
  marked <- transform(lines[lines$term %in% named, ], term = factor(lines$term[lines$term %in% named], named))
  new_plot(lines, .data$lambda, .data$value) +
    (if (fit$lambda > 0) ggplot2::geom_vline(xintercept = fit$lambda, colour = "grey40")) +
    ggplot2::geom_line(ggplot2::aes(group = .data$term), lines[!lines$term %in% named, ], colour = "grey75") +
    ggplot2::geom_line(ggplot2::aes(colour = .data$term, linetype = .data$term), marked, linewidth = 0.9) +
    ggplot2::geom_line(data = scores, linewidth = 0.9) +
    ggplot2::facet_wrap("panel", scales = "free_y") +
    ggplot2::scale_x_log10(labels = function(x) format_exp(log(x), 1L)) +
    series_scales() +
    ggplot2::labs(y = NULL, caption = "The vertical line is the chosen lambda")
}

plot_posterior <- function(fit, level) {
  draws <- fit$draws[, seq_len(min(ncol(fit$draws), 16L)), drop = FALSE]
  limits <- summarise_columns(draws, level)
  curves <- do.call(rbind, lapply(seq_len(ncol(draws)), function(j) {
    ends <- stats::quantile(draws[, j], c(0.001, 0.999), names = FALSE)
    density <- stats::density(draws[, j], adjust = 1.3, from = ends[1L], to = ends[2L])
    data.frame(term = colnames(draws)[j], x = density$x, y = density$y, inside = density$x >= limits$lower[j] & density$x <= limits$upper[j])
  }))
  curves$term <- in_order(curves$term)
  more <- if (ncol(fit$draws) > ncol(draws)) paste0("; first ", ncol(draws), " of ", ncol(fit$draws), " parameters")
  new_plot(curves, .data$x, .data$y) +
    ggplot2::geom_ribbon(ggplot2::aes(ymin = 0, ymax = .data$y), curves[curves$inside, ], fill = plot_blue, alpha = 0.3) +
    ggplot2::geom_line(linewidth = 0.8) +
    ggplot2::facet_wrap("term", scales = "free") +
    ggplot2::scale_x_continuous(n.breaks = 4L) +
    ggplot2::scale_y_continuous(breaks = NULL) +
    ggplot2::labs(x = NULL, y = "Posterior density", caption = paste0("Shaded: the central ", 100 * level, "%", more))
}
