# Fitted curves over the data, with a panel for each model.

# With a number of `lines`, a Bayesian fit has the curves of so many draws in place of a mean and its band.
plot_curves <- function(models, against, level, lines = NULL) {
  if (length(models) == 0L || !all(vapply(models, function(model) isTRUE(model$native), NA))) {
    refuse("unsupported", c(
      "Curves need fits from occam, {.fn lm} or {.fn glm}, none of which transforms another's response.",
      i = "Plot each fit on its own."
    ))
  }
  fits <- lapply(models, `[[`, "fit")
  if (any(vapply(fits, has_row_vector, NA))) {
    refuse("unsupported", c(
      "A model with a parameter for each row has no curve between its rows.",
      i = "Use {.code type = \"intervals\"} or {.code \"predictive\"}."
    ))
  }
  axes <- curve_axes(fits, against)
  response <- curve_response(fits, axes$design)
  several <- length(fits) > 1L
  across <- ggplot2::wrap_dims(length(fits))[2L]
  titles <- number_repeats(wrap_labels(readable_names(names(fits), !several), 72L %/% across))
  panels <- paste0(titles, vapply(models, r_squared_label, ""))
  curves <- do.call(rbind, Map(function(model, panel) {
    cbind(panel, fitted_curves(model, axes, level, response$adjust, lines))
  }, unname(models), panels))
  curves$panel <- factor(curves$panel, panels)
  points <- data.frame(x = axes$x, y = response$adjust(axes$design$response, axes$design$offset))
  points$group <- curve_groups(axes$groups, axes)
  if (!axes$smooth) {
    curves$x <- factor(curves$x)
    points$x <- factor(points$x)
  }
  prior <- is_prior_fit(fits[[1L]])
  limits <- if (prior) prior_limits(curves, points$y) else curve_limits(curves, points$y)
  # A positive quantity with a negative prediction is worth seeing.
  crosses_zero <- all(points$y >= 0) && any(curves$fit < 0, na.rm = TRUE)
  new_plot(curves, .data$x, .data$fit) +
    (if (crosses_zero) ggplot2::geom_hline(yintercept = 0, colour = "grey30", linetype = "22")) +
    curve_layers(curves, points, axes) +
    ggplot2::facet_wrap("panel") +
    ggplot2::coord_cartesian(ylim = limits) +
    ggplot2::labs(x = axes$against, y = response$label) +
    plot_caption(
      describe_curves(curves, axes, level, fits[[1L]]),
      if (crosses_zero) "The dashed line is zero.",
      if (any(curves$fit < limits[1L] | curves$fit > limits[2L], na.rm = TRUE)) "A curve leaves its panel.",
      describe_others(axes, if (response$adjusted) axes$exposure)
    )
}

has_row_vector <- function(fit) {
  program <- .subset2(fit, "program")
  any(vapply(needed_steps(program$steps, program$arguments), function(step) isTRUE(step$own_row), NA))
}

describe_curves <- function(curves, axes, level, fit) {
  c(
    if (!is.null(curves$draw)) {
      sprintf("Each line is the mean under one of %d draws from the %s.", max(curves$draw), drawn_from(fit))
    } else if (!all(is.na(curves$lwr))) {
      mark <- if (axes$smooth) "Shading" else "A bar"
      paste0(mark, " is the ", 100 * level, "% ", if (is_prior_fit(fit)) "prior ", "interval of the mean.")
    },
    if (is_prior_fit(fit)) "Nothing is fitted to the points."
  )
}

# What becomes of the variables that are not drawn.
describe_others <- function(axes, adjusted) {
  derived <- names(axes$derived)
  held <- axes$held[!names(axes$held) %in% c(adjusted, derived, axes$grouping)]
  held <- sprintf("%s = %s", names(held), vapply(held, format, "", digits = 3L))
  c(
    if (axes$typical_group) "Group effects are 0, as for a typical group.",
    if (length(held) > 0L) paste0("Held fixed: ", enumerate(held, 3L), "."),
    if (length(derived) > 0L) paste0("Computed from the other variables: ", enumerate(derived, 3L), ".")
  )
}

# The `label` of the vertical axis, and how to `adjust` responses and means for their offsets.
curve_response <- function(fits, design) {
  response <- design$terms[[2L]]
  label <- names(design$frame)[1L]
  if (is_call_to(response, "cbind")) label <- paste("Proportion", deparse1(response[[2L]]))
  alike <- vapply(fits, function(fit) {
    identical(fit$design$offset, design$offset) && identical(fit$family$link, fits[[1L]]$family$link)
  }, NA)
  link <- if (all(alike) && !is.null(design$offset)) fits[[1L]]$family$link %||% "identity" else "none"
  list(
    label = paste0(label, switch(link, log = " per unit of exposure", identity = " less the offset")),
    adjust = function(y, offset) switch(link, log = y / exp(offset), identity = y - offset, y),
    adjusted = link %in% c("log", "identity")
  )
}

# A model that lacks the variable `by` has one curve for all.
curve_groups <- function(values, axes) {
  levels <- unique(c(paste(sort(unique(axes$groups))), "all"))
  factor(if (is.null(values)) "all" else paste(values), levels)
}

curve_layers <- function(curves, points, axes) {
  banded <- curves[!is.na(curves$lwr), ]
  band <- ggplot2::aes(ymin = .data$lwr, ymax = .data$upr, fill = .data$group)
  grouped <- length(axes$by) > 0L
  position <- if (axes$smooth) "identity" else ggplot2::position_dodge(0.5)
  observed <- ggplot2::geom_point(
    ggplot2::aes(y = .data$y, shape = .data$group), points,
    position = position, size = mark_size(2.2), alpha = min(1, max(0.1, 300 / nrow(points)))
  )
  means <- if (!is.null(curves$draw)) {
    ggplot2::geom_line(
      ggplot2::aes(linetype = .data$group, group = interaction(.data$draw, .data$group)),
      alpha = min(0.8, 2.5 / sqrt(max(curves$draw))), linewidth = 0.5, na.rm = TRUE
    )
  } else if (axes$smooth) {
    list(
      ggplot2::geom_ribbon(band, banded, colour = NA, alpha = 0.2),
      ggplot2::geom_line(ggplot2::aes(linetype = .data$group), linewidth = 1, na.rm = TRUE)
    )
  } else {
    list(
      ggplot2::geom_linerange(band[c("ymin", "ymax")], banded, position = position, linewidth = 1.2),
      ggplot2::geom_point(position = position, size = mark_size(3.5), show.legend = FALSE)
    )
  }
  limits <- levels(droplevels(c(curves$group, points$group)))
  colours <- c(plot_colours[-1L], plot_colours[1L])
  # Among many lines, points of their colour would be lost.
  if (!is.null(curves$draw) && !grouped) observed$aes_params$colour <- "black"
  list(
    ggplot2::aes(colour = .data$group),
    if (is.null(curves$draw)) list(observed, means) else list(means, observed),
    series_scales(if (grouped) axes$by, c(1, 2, 0, 5, 6, 3, 4), limits, colours),
    if (!grouped) ggplot2::theme(legend.position = "none")
  )
}

# A wild curve may leave the frame, and its band sooner, but the data must stay readable.
curve_limits <- function(curves, y) {
  within <- function(values, ranges) {
    widest <- range(y) + c(-ranges, ranges) * diff(range(y))
    clamp(range(y, values, na.rm = TRUE), widest)
  }
  range(within(curves$fit, 2), within(c(curves$lwr, curves$upr), 0.5))
}

# That a prior dwarfs the data is worth seeing, so only its wildest curves leave the frame.
prior_limits <- function(curves, y) {
  values <- c(curves$fit, curves$lwr, curves$upr)
  values <- values[is.finite(values)]
  bulk <- stats::quantile(values, c(0.05, 0.95), names = FALSE)
  range(y, clamp(range(values), bulk + c(-1, 1) * diff(bulk)))
}

r_squared_label <- function(model) {
  fit <- model$fit
  value <- if (!model$bayesian) {
    r_squared(fit)
  } else if (model$basis$measure == "density" && !is_prior_fit(fit) && is.null(fit$design$groups)) {
    1 - sum(stats::residuals(fit)^2) / sum((fit$design$response - mean(fit$design$response))^2)
  }
  if (is.null(value)) "" else paste0("\nR\u00b2 = ", format_fixed(value))
}

fitted_curves <- function(model, axes, level, adjust, lines) {
  fit <- model$fit
  grid <- curve_grid(fit, axes)
  design <- design_for(fit$design, grid$newdata)
  effects <- if (axes$typical_group && !is.null(design$groups)) NA
  if (!is.null(lines)) {
    design <- grouped_design(fit, grid$newdata, FALSE, effects, is.null(fit$program))
    draws <- with_levels_of(fit, design)$draws[spaced_draws(fit, lines), , drop = FALSE]
    means <- adjust(t(draw_rows(fit, design, draws, "response")), design$offset)
    return(data.frame(grid$places, fit = c(means), lwr = NA, upr = NA, draw = c(col(means))))
  }
  predict <- function(...) {
    stats::predict(fit, grid$newdata, type = "response", interval = "confidence", level = level, ...)
  }
  means <- if (isFALSE(model$intervals)) {
    cbind(fit = model_mean(model, grid$newdata), lwr = NA, upr = NA)
  } else if (is.null(design$groups)) {
    predict()
  } else {
    predict(re.form = effects, allow.new.levels = TRUE)
  }
  data.frame(grid$places, adjust(means, design$offset), row.names = NULL)
}

# The `places` on a fit's curves, and the `newdata` that predict them.
curve_grid <- function(fit, axes) {
  columns <- design_data(fit$design)
  groups <- if (any(axes$by %in% names(predictor_columns(fit)))) sort(unique(axes$groups))
  x <- rep(axes$grid, max(length(groups), 1L))
  groups <- rep(groups, each = length(axes$grid))
  wanted <- c(axes$held, if (!is.null(groups)) stats::setNames(list(groups), axes$by))
  wanted[[axes$against]] <- x
  # Each fit gets the values in the type that it has them in.
  newdata <- Map(function(own, value) {
    rows <- if (is.null(value)) typical_row(own) else match(value, own)
    take_rows(own, rep_len(rows, length(x)))
  }, columns, wanted[names(columns)])
  if (axes$smooth) newdata[[axes$against]] <- x
  if (length(axes$derived) > 0L) {
    # A model that lacks the variable `by` has its commonest value.
    parents <- lapply(c(wanted, axes$typical), rep_len, length(x))
    derived <- intersect(names(axes$derived), names(columns))
    newdata[derived] <- with_derived(parents, axes$derived)[derived]
  }
  list(
    places = data.frame(x, group = curve_groups(groups, axes)),
    newdata = structure(newdata, row.names = seq_along(x), class = "data.frame")
  )
}
