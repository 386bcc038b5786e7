#' @rdname occam-plots
#' @rawNamespace S3method(ggplot2::autoplot, occam_ml)
autoplot.occam_ml <- function(object, type = NULL, against = NULL, level = 0.89, ...) {
  check_dots_empty(...)
  types <- c(if (is_tuned(object)) "path", "curve")
  check_level(level)
  switch(check_choice(type %||% types, types, "type"),
    path = plot_ridge_path(object),
    curve = plot_curve(object, value_or_name(rlang::enquo(against)), level)
  )
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_ridge)
autoplot.occam_ridge <- autoplot.occam_ml

#' @rdname occam-plots
#' @rawNamespace S3method(ggplot2::autoplot, occam_bayes)
autoplot.occam_bayes <- function(object, type = NULL, against = NULL, level = 0.89, pars = NULL, draws = NULL,
                                 outcome = NULL, ...) {
  check_dots_empty(...)
  check_format(object)
  check_level(level)
  if (!is.null(draws)) check_count(draws)
  against <- value_or_name(rlang::enquo(against))
  type <- check_choice(type %||% default_bayes_plot(object, pars), names(bayes_plot_arguments), "type")
  given <- names(Filter(Negate(is.null), list(pars = pars, draws = draws, outcome = outcome)))
  for (name in setdiff(given, bayes_plot_arguments[[type]])) {
    refuse("argument", c(
      "A {.val {type}} plot takes no {.arg {name}}.",
      i = "Use the type {.or {.val {names(Filter(function(own) name %in% own, bayes_plot_arguments))}}}."
    ))
  }
  switch(type,
    posterior = plot_posterior(object, choose_terms(object, pars), level),
    intervals = plot_intervals(list(object), pars, level),
    trace = plot_trace(object, choose_terms(object, pars)),
    predictive = plot_predictive(object, outcome, draws, level),
    lines = plot_curve(object, against, level, draws %||% 50L),
    curve = plot_curve(object, against, level),
    deviance = ggplot2::autoplot(score_dic(object))
  )
}

bayes_plot_arguments <- list(
  posterior = "pars", intervals = "pars", trace = "pars", predictive = c("draws", "outcome"), lines = "draws",
  curve = NULL, deviance = NULL
)

# A prior is best judged by what it implies.
default_bayes_plot <- function(fit, pars) {
  implied <- is_prior_fit(fit) && is.null(pars) && stats::nobs(fit) > 0L && !has_row_vector(fit)
  if (implied && length(predictor_columns(fit)) > 0L) "lines" else "posterior"
}

#' @rdname occam-plots
#' @export
plot.occam_bayes <- function(x, ...) {
  # The other arguments stay unevaluated, since `against` may be a bare name.
  is_setting <- (...names() %||% character(...length())) %in% names(formals(autoplot.occam_bayes))
  if (!missing(x) && (all(is_setting) || is_setting[1L] || !is.list(..1))) {
    return(ggplot2::autoplot(x, ...))
  }
  fits <- c(if (!missing(x)) list(x), list(...)[!is_setting])
  expressions <- c(if (!missing(x)) list(substitute(x)), as.list(substitute(list(...)))[-1L][!is_setting])
  do.call(plot_several_fits, c(list(gather_models(fits, expressions)), list(...)[is_setting]), quote = TRUE)
}

plot_several_fits <- function(models, type = "intervals", level = 0.89, pars = NULL, ...) {
  check_dots_empty(...)
  check_choice(type, "intervals")
  check_level(level)
  plot_intervals(lapply(models, function(model) if (is.list(model)) model$fit), pars, level)
}

plot_curve <- function(fit, against, level, lines = NULL) {
  plot_curves(stats::setNames(list(as_model(fit)), fit_label(fit)), against, level, lines)
}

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
