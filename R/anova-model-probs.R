# The table of an ANOVA's models, for model_probs().

is_whole_anova <- function(x) {
  about <- attr(x, "about")
  inherits(about$analysis, "occam_anova") && is_intact(x) && nrow(x) == about$most_rows
}

anova_model_probs <- function(x, prior) {
  about <- attr(x, "about")
  analysis <- about$analysis
  methods <- setdiff(about$methods, "pearson")
  if (length(methods) == 0L) refuse("argument", "The Pearson factor gives no table of models.")
  layout <- analysis$layout
  found <- list(undefined = blocks_undefined)
  if (!is.null(layout)) {
    models <- marginal_models(layout$effects)
    found <- jzs_models(jzs_design(layout), models, analysis$scale)
  }
  if (!is.null(found$undefined)) {
    refuse("undefined", c(
      "Can't list the models of this design.",
      x = "{found$undefined}", i = "Give one effect's row, as in {.code x[1, ]}, or use {.fn compare_fits}."
    ))
  }
  labels <- effect_labels(layout$effects)
  names <- replace(apply(models, 2L, function(has) paste(labels[has], collapse = " + ")), 1L, "null")
  prior <- model_prior(prior, names, names)
  logs <- list(
    bic = log_bayes_factor(found$bic[1L], found$bic), jzs = found$log_evidence - found$log_evidence[1L]
  )
  columns <- list(model = names, bic = found$bic, prior = prior)
  for (method in methods) {
    titles <- paste0(c("log_bf10", "bf10", "post_prob"), if (method != methods[1L]) paste0("_", method))
    columns[titles] <- list(logs[[method]], exp(logs[[method]]), core_normalise(log(prior) + logs[[method]]))
  }
  if ("jzs" %in% methods) columns$error_jzs <- found$error
  new_table(columns, c("occam_anova_models", "occam_model_probs"), list(
    methods = methods, prior = about$prior, repeated = length(layout$levels) > 0L,
    notes = union(about$notes, jzs_error_caution(columns$error_jzs))
  ))
}

most_models_shown <- 20L

# The `logs` of the factors and the `probs`, by method, and the `rows` of the best models by the exact one.
ranked_anova_models <- function(x) {
  methods <- attr(x, "about")$methods
  by_method <- function(column) {
    rlang::set_names(unclass(x)[c(column, sprintf("%s_%s", column, methods[-1L]))], methods)
  }
  logs <- by_method("log_bf10")
  rows <- utils::head(order(-log(x$prior) - (logs$jzs %||% logs$bic)), most_models_shown)
  list(logs = logs, probs = by_method("post_prob"), rows = rows)
}

#' @export
report.occam_anova_models <- function(x) {
  about <- attr(x, "about")
  ranked <- ranked_anova_models(x)
  rows <- ranked$rows
  several <- length(about$methods) > 1L
  titles <- function(title) if (several) paste(title, method_name(about$methods)) else title
  table <- data.frame(model = x$model[rows], prior = format_probability(x$prior[rows], exact = TRUE))
  table[titles("BF10")] <- lapply(ranked$logs, function(logs) format_exp(logs[rows]))
  table[titles("P")] <- lapply(ranked$probs, function(p) format_probability(p[rows], x$prior[rows] %in% 0:1))
  heading <- c(
    paste("Posterior probabilities of the models, by", enumerate(paste("the", method_label(about$methods)))),
    paste0(
      if (nrow(x) > length(rows)) paste("The best", length(rows), "of "), count_of(nrow(x), "model"),
      if (several) ", ranked by JZS", "; BF10 is against the null"
    )
  )
  notes <- c(
    about$notes,
    if (about$repeated) "Every model, the null too, has the subjects and their error terms.",
    if ("jzs" %in% about$methods) describe_prior("jzs", about$prior, x$error_jzs)
  )
  uniform <- all(x$prior == x$prior[1L])
  new_report(heading, table, notes = notes, optional = if (uniform) "prior", numbers = rows)
}

#' @rawNamespace S3method(ggplot2::autoplot, occam_anova_models)
autoplot.occam_anova_models <- function(object, ...) {
  check_dots_empty(...)
  ranked <- ranked_anova_models(object)
  method <- if (is.null(ranked$probs$jzs)) "bic" else "jzs"
  rows <- utils::head(ranked$rows, 10L)
  title <- paste("Posterior probability, by", method_name(method))
  caption <- if (nrow(object) > length(rows)) paste0("The best 10 of ", count_of(nrow(object), "model"), ".")
  plot_probabilities(readable_names(object$model[rows]), ranked$probs[[method]][rows], title) +
    plot_caption(caption)
}
