# The models of an ANOVA: which of them each effect's Bayes factor compares, and what that gives.

# Element [i, j] is TRUE if effect i is a margin of effect j.
effect_margins <- function(effects) {
  terms_inside(effects) & !diag(ncol(effects))
}

most_anova_models <- 20000L

# The models that respect marginality, as a logical matrix of effects by models. The first has no effect.
marginal_models <- function(effects) {
  margins <- apply(effect_margins(effects), 2L, which, simplify = FALSE)
  marginal_subsets(margins, order(colSums(effects)), most_anova_models) %||% refuse("too_large", c(
    "The {ncol(effects)} effects make over {format_count(most_anova_models)} models.",
    i = "Leave out the highest interactions, or test each effect with {.code across = \"full\"}."
  ))
}

# Gives the `models`, and for each effect the positions of those of its `h0` and its `h1`.
effect_hypotheses <- function(effects, across) {
  positions <- seq_len(ncol(effects))
  if (across == "full") {
    return(list(models = cbind(TRUE, !diag(ncol(effects))), h0 = as.list(positions + 1L), h1 = list(1L)))
  }
  models <- marginal_models(effects)
  margins <- effect_margins(effects)
  # A matched model could gain or lose the effect, and nothing else.
  counted <- across == "all" | (crossprod(margins, !models) == 0L & margins %*% models == 0L)
  list(
    models = models,
    h0 = lapply(positions, function(j) which(counted[j, ] & !models[j, ])),
    h1 = lapply(positions, function(j) which(counted[j, ] & models[j, ]))
  )
}

# For each effect, by name: the `log_bf10` and its `error_jzs`, and `bic0` and `bic1` averaged as the evidence
# is. Or else why they are `undefined`.
effect_factors <- function(layout, design, across, scales) {
  hypotheses <- effect_hypotheses(layout$effects, across)
  found <- jzs_models(design, hypotheses$models, scales)
  if (!is.null(found$undefined)) {
    return(found)
  }
  log_mean <- function(x) log_total(x) - log(length(x))
  averages <- lapply(hypotheses[c("h0", "h1")], vapply, function(models) {
    logs <- found$log_evidence[models]
    c(log_mean(logs), sum(core_normalise(logs) * found$error[models]), -2 * log_mean(-found$bic[models] / 2))
  }, numeric(3L))
  factors <- list(
    log_bf10 = averages$h1[1L, ] - averages$h0[1L, ], error_jzs = averages$h1[2L, ] + averages$h0[2L, ],
    bic0 = averages$h0[3L, ], bic1 = rep_len(averages$h1[3L, ], ncol(layout$effects))
  )
  lapply(factors, stats::setNames, effect_labels(layout$effects))
}

#' @export
refactor.occam_anova <- function(analysis, scale = analysis$scale, count = analysis$units) {
  layout <- analysis$layout
  rows <- if (count < nrow(layout$cells)) order(layout$first_rows %||% seq_len(count))[seq_len(count)]
  layout$cells <- take_rows(layout$cells, rows)
  layout$between <- lapply(layout$between, take_rows, rows)
  # The first few subjects may leave a cell empty.
  design <- tryCatch(jzs_design(layout), occam_error = function(error) NULL)
  counts <- lapply(Filter(is.factor, layout$between), function(x) tabulate(x, nlevels(x)))
  complete <- all(unlist(counts) > 0L) && !is.null(design)
  logs <- if (complete) effect_factors(layout, design, analysis$across, scale)$log_bf10
  logs %||% stats::setNames(rep(NA_real_, ncol(layout$effects)), effect_labels(layout$effects))
}
