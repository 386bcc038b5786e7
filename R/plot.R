#' Plots
#'
#' `plot()` returns a ggplot, to which you can add layers and themes. `ggplot2::autoplot()` is the
#' same. Whatever colour tells apart, a shape or line type does too.
#'
#' | Result | `type` | Shows |
#' |---|---|---|
#' | Any fit | `"curve"` | The data, and the fitted mean with its band and any R2 |
#' | A ridge fit | `"path"` (default with several lambdas) | Coefficients and LOO against lambda |
#' | A Bayesian fit | `"posterior"` (default) | The density of each parameter's draws, for up to 16 |
#' | | `"intervals"` | Each parameter's mean and interval. Over 60 are sorted, and not named |
#' | | `"trace"` | Each chain's draws in order, for up to 12 parameters |
#' | | `"predictive"` | The response against simulations of it: densities, or how often each value comes |
#' | | `"lines"` (default for a prior) | The data, and the mean under each of some draws |
#' | | `"deviance"` | The same as for DIC |
#' | Up to 7 Bayesian fits, as in `plot(m1, m2)` | `"intervals"` | Their parameters, side by side |
#' | A comparison | `"scores"` (default) | Each model's fit to the sample, and its score |
#' | | `"curves"` | A panel with each model's curve |
#' | | `"intervals"` | The parameters of Bayesian fits, side by side |
#' | DIC | | The deviance's draws, with Dbar and Dhat |
#' | Other scores | | Each row's share, and any Pareto k |
#' | Bayes factors | `"factors"` (default) | Each method's factors, side by side on a log axis |
#' | | `"robustness"` | The exact factor, from an eighth of the prior's scale to 4 times it; for a table, 16 |
#' | | `"sequential"` | The exact factor as the data come in, in their order, at up to 200 sizes |
#' | Subsets, model probabilities | | Inclusion or posterior probabilities |
#' | Simulations, [kl_curve()] | | Their results |
#'
#' @param x,object A result.
#' @param type What to show, a string. The default is the first that applies.
#' @param against The variable along which to draw curves. The default is the first numeric one. The
#'   first other factor of up to six levels gets a curve for each. The rest are held at their median
#'   or commonest value. With an offset and a log link, the curves are of rates.
#'   A column that the data show to be made from others, such as `x2 = x^2`, moves with them.
#' @param level The coverage of bands and intervals, a number between 0 and 1.
#' @param pars A character vector of the parameters to show, as in [summary()][occam_bayes-methods]. The
#'   default is all but group effects.
#' @param draws How many lines or simulated data sets to use. The default is 50 for lines and densities, and
#'   500 for frequencies. Simulations are of up to 10,000 rows, chosen at random.
#' @param outcome For a predictive plot of an `alist()` with several likelihoods, the name of one's response.
#' @param ... For `plot()`, passed on to `autoplot()`, or else further Bayesian fits, whose names label them.
#'   Otherwise it must be empty.
#' @return A ggplot.
#' @examples
#' plot(fit_ml(dist ~ speed, cars))
#'
#' models <- compare_fits(brain ~ mass, brain ~ poly(mass, 2), brain ~ poly(mass, 4), data = hominins)
#' plot(models)
#' plot(models, type = "curves")
#'
#' priors <- alist(Intercept ~ dnorm(0, 20), speed ~ dlnorm(1, 0.5))
#' prior <- fit_bayes(dist ~ speed, cars, priors = priors, posterior = "prior")
#' posterior <- fit_bayes(dist ~ speed, cars, priors = priors)
#' plot(prior)
#' plot(prior, posterior, pars = "speed")
#' plot(posterior, type = "predictive")
#'
#' effects <- bf_anova(breaks ~ wool * tension, warpbreaks)
#' plot(effects)
#' plot(effects, type = "robustness")
#' @name occam-plots
#' @importFrom rlang .data
NULL

#' @rdname occam-plots
#' @export
plot.occam_result <- function(x, ...) {
  ggplot2::autoplot(x, ...)
}

#' @export
plot.occam_fit <- plot.occam_result

#' @rawNamespace S3method(ggplot2::autoplot, occam_result)
autoplot.occam_result <- function(object, ...) {
  refuse(
    "unsupported",
    "There is no plot of this result. For those that have one, see {.code ?\"occam-plots\"}."
  )
}

# From the palette of Okabe and Ito, in an order whose lightness varies.
plot_colours <- c("#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
plot_blue <- plot_colours[2L]

new_plot <- function(data, ...) {
  ggplot2::ggplot(data, ggplot2::aes(...)) +
    ggplot2::theme_minimal(base_size = plot_text_size()) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(), legend.position = "bottom",
      legend.key.width = ggplot2::unit(2.2, "lines"), panel.spacing = ggplot2::unit(1.2, "lines"),
      legend.margin = ggplot2::margin(), plot.title.position = "plot", plot.caption.position = "plot",
      plot.caption = ggplot2::element_text(colour = "grey30", hjust = 0),
      plot.margin = ggplot2::margin(7, 16, 7, 7)
    )
}

# In points. Labels are laid out for 14 on 7 by 4 inches, and R Markdown's figures are 5 to 10 inches wide.
plot_text_size <- function() {
  inches <- if (is_knitting()) knitr::opts_current$get("fig.width")
  if (is.null(inches)) 14 else max(min(2 * inches[1L], 4 * knitr::opts_current$get("fig.height")[1L], 20), 8)
}

# Points and labels, which are measured in millimetres, grow with the text.
mark_size <- function(size) {
  size * plot_text_size() / 14
}

plot_caption <- function(...) {
  text <- paste(c(...), collapse = " ")
  ggplot2::labs(caption = if (nzchar(text)) paste(wrap_text(text, 82L, indent = ""), collapse = "\n"))
}

# The scales for series that differ in colour, and in shape or line type.
series_scales <- function(name = NULL, shapes = c(16, 1, 17, 2, 15, 0, 18), limits = NULL,
                          colours = plot_colours) {
  repeated <- function(values) rep_len(values, 100L)
  list(
    ggplot2::scale_colour_manual(
      name, limits = limits, values = repeated(colours), aesthetics = c("colour", "fill")
    ),
    ggplot2::scale_shape_manual(name, limits = limits, values = repeated(shapes)),
    ggplot2::scale_linetype_manual(
      name, limits = limits, values = repeated(c("solid", "42", "12", "1242", "82", "22"))
    )
  )
}

in_order <- function(x) {
  factor(x, unique(x))
}

# The first at the top of a vertical axis.
top_down <- function(labels) {
  labels <- number_repeats(wrap_labels(labels, 32L))
  factor(labels, rev(unique(labels)))
}

whole_breaks <- function(limits) {
  unique(round(pretty(limits)))
}
