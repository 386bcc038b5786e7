# Fitted curves over the data, with a panel for each model.

plot_curves <- function(fits, against, level, call) {
  if (length(fits) == 0L || !all(vapply(fits, inherits, NA, c("occam_ml", "occam_bayes")))) {
    refuse("unsupported", "Curves need fits from occam, {.fn lm} or {.fn glm} of one response.", call)
  }
  predictors <- lapply(unname(fits), predictor_columns)
  columns <- do.call(c, predictors)
  if (length(columns) == 0L) refuse("unsupported", "There is no predictor to draw against.", call)
  measured <- vapply(columns, is_measured, NA) &
    !names(columns) %in% unlist(lapply(fits, factor_inputs))
  exposure <- names(columns) %in% unlist(Map(exposure_inputs, fits, predictors))
  against <- against %||% names(columns)[order(exposure, !measured)[1L]]
  against <- check_choice(against, unique(names(columns)), call)
  x <- columns[[against]]
  smooth <- measured[[against]]
  grid <- if (smooth) min(x) + diff(range(x)) * seq(0, 1, length.out = 200L) else sort(unique(x))

  panels <- paste0(wrap_labels(names(fits), 32L), vapply(fits, r_squared_label, ""))
  curves <- lapply(fits, fitted_curve, against, grid, level)
  curves <- data.frame(
    panel = factor(rep(panels, each = length(grid)), panels), x = if (smooth) grid else factor(grid),
    do.call(rbind, curves), row.names = NULL
  )
  design <- fits[[Position(function(own) against %in% names(own), predictors)]]$design
  points <- data.frame(x = if (smooth) x else factor(x), y = design$response)
  caption <- c(
    if (!all(is.na(curves$lwr))) paste0(100 * level, "% interval of the mean"),
    if (length(unique(names(columns))) > 1L) "other variables at typical values"
  )
  new_plot(curves, .data$x, .data$fit) +
    curve_layers(curves, points, smooth) +
    ggplot2::facet_wrap("panel") +
    ggplot2::coord_cartesian(ylim = curve_limits(curves, points$y)) +
    ggplot2::labs(x = against, y = names(design$frame)[1L], caption = paste(caption, collapse = "; "))
}

predictor_columns <- function(fit) {
  columns <- as.list(design_data(fit$design))
  columns <- columns[intersect(all.vars(fit$design$terms[[3L]]), names(columns))]
  Filter(function(x) NCOL(x) == 1L, columns)
}

# Columns that the formula turns into factors, as `cyl` in `factor(cyl)`.
factor_inputs <- function(fit) {
  expressions <- variable_expressions(fit$design$terms)
  converts <- function(x) {
    rlang::is_call(x, c("factor", "as.factor", "ordered", "as.ordered", "as.character"))
  }
  unlist(lapply(Filter(converts, expressions), all.vars))
}

# Offsets and numbers of trials, which are not what a curve is about.
exposure_inputs <- function(fit, columns) {
  terms <- fit$design$terms
  trials <- if (identical(fit$program$distribution, "binomial")) scored_design(fit, fit$design)$weights
  c(
    unlist(lapply(variable_expressions(terms)[attr(terms, "offset")], all.vars)),
    names(Filter(function(x) is.numeric(x) && same_values(x, trials), columns))
  )
}

is_measured <- function(x) {
  is.numeric(unclass(x)) && !is.factor(x) && length(unique(x)) > 2L
}

curve_layers <- function(curves, points, smooth) {
  banded <- curves[!is.na(curves$lwr), ]
  band <- ggplot2::aes(ymin = .data$lwr, ymax = .data$upr)
  observed <- ggplot2::geom_point(
    ggplot2::aes(y = .data$y), points,
    shape = 1, size = 2.2, alpha = min(1, max(0.1, 300 / nrow(points)))
  )
  if (smooth) {
    line <- ggplot2::geom_line(colour = plot_blue, linewidth = 1, na.rm = TRUE)
    list(ggplot2::geom_ribbon(band, banded, fill = plot_blue, alpha = 0.2), observed, line)
  } else {
    bars <- ggplot2::geom_linerange(band, banded, colour = plot_blue, linewidth = 1.2)
    list(observed, bars, ggplot2::geom_point(colour = plot_blue, size = 3.5))
  }
}

# A wild curve may leave the frame, but the data must stay readable.
curve_limits <- function(curves, y) {
  widest <- range(y) + c(-0.5, 0.5) * diff(range(y))
  needed <- range(y, curves$fit, curves$lwr, curves$upr, na.rm = TRUE)
  c(max(needed[1L], widest[1L]), min(needed[2L], widest[2L]))
}

r_squared_label <- function(fit) {
  value <- if (inherits(fit, "occam_ml")) {
    r_squared(fit)
  } else if (fit$family$family == "gaussian") {
    1 - sum(stats::residuals(fit)^2) / sum((fit$design$response - mean(fit$design$response))^2)
  }
  if (is.null(value)) "" else paste0("\nR\u00b2 = ", format_fixed(value))
}

fitted_curve <- function(fit, against, grid, level) {
  typical <- function(x) take_rows(x, rep(typical_row(x), length(grid)))
  newdata <- replace(lapply(design_data(fit$design), typical), against, list(grid))
  newdata <- structure(newdata, row.names = seq_along(grid), class = "data.frame")
  if (inherits(fit, "occam_ridge")) {
    return(cbind(fit = stats::predict(fit, newdata, type = "response"), lwr = NA, upr = NA))
  }
  stats::predict(fit, newdata, type = "response", interval = "confidence", level = level)
}

# A row with the median value, or the commonest category.
typical_row <- function(x) {
  if (is.matrix(x)) x <- x[, 1L]
  if (is_measured(x)) order(x)[(length(x) + 1L) %/% 2L] else which.max(tabulate(match(x, x)))
}
