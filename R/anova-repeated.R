# The strata of subjects who each have every within-subject cell. There is one for each within-subject
# term, whose contrast scores are regressed on the between-subject terms. Without repeated measures, each
# row is a subject and there is one stratum.

analyse_subjects <- function(study, subjects, type) {
  within <- names(subjects$levels)
  effects <- stratified_effects(study, within)
  between <- effects[!rownames(effects) %in% within, , drop = FALSE]
  keys <- c("", effect_keys(between))
  terms <- cbind(matrix(FALSE, nrow(between), 1L), between)[, !duplicated(keys), drop = FALSE]
  count <- nrow(subjects$cells)
  model <- anova_model(subjects$between[rownames(terms)], count, terms, study)
  term_of <- match(keys[-1L], unique(keys))
  strata <- subject_strata(effects, term_of, model, subjects, study, type)
  # The first stratum has every between-subject term.
  confounded <- if (any(has_error_df(strata)) && strata[[1L]]$k < sum(term_widths(model$terms))) {
    confounded_terms(model)
  }
  if (length(confounded$positions) > 0L) {
    kept <- !term_of %in% confounded$positions
    strata <- subject_strata(effects[, kept, drop = FALSE], term_of[kept], model, subjects, study, type)
  }
  pooling <- pooling_note(study, within, rownames(between))
  surprising <- !is.null(pooling) && !study$fitted && !is.null(study$declared)
  list(
    strata = strata, between = rownames(between), unpooled = !is.null(pooling),
    size = count_of(count, if (is.null(study$subject)) "row" else "subject"),
    design = c(
      describe_variables("Between subjects", Filter(is.factor, subjects$between)),
      describe_variables("Within subjects", study$variables[within])
    ),
    notes = c(subjects$notes, confounded$notes, if (surprising) announce("strata", pooling)),
    remarks = c(subjects$remarks, if (!surprising && !study$fitted) pooling, crossing_remark(study, effects))
  )
}

# Puts a covariate in every stratum, as afex does, and orders the effects by stratum. Nested slopes and the
# covariates of a finished fit stay as they were written.
stratified_effects <- function(study, within) {
  effects <- study$effects
  is_within <- rownames(effects) %in% within
  strata <- effects[, colSums(effects[!is_within, , drop = FALSE]) == 0L, drop = FALSE]
  as_written <- c(names(which(colSums(study$nests) > 0L)), if (study$fitted) study$written)
  for (name in setdiff(study$covariates, as_written)) {
    effects <- cbind(effects, strata | rownames(effects) == name)
  }
  effects <- effects[, !duplicated(effect_keys(effects)), drop = FALSE]
  check_margins(effects, study$nests)
  within_part <- effects[is_within, , drop = FALSE]
  keys <- effect_keys(within_part)
  effects[, order(colSums(within_part), match(keys, keys), colSums(effects)), drop = FALSE]
}

crossing_remark <- function(study, effects) {
  if (ncol(effects) > ncol(study$effects)) {
    added <- effect_labels(effects)[!effect_keys(effects) %in% effect_keys(study$effects)]
    paste0("Added ", enumerate(backtick(added)), ": covariates are crossed with the within-subject effects.")
  }
}

# `term_of` is each effect's between-subject term in the model.
subject_strata <- function(effects, term_of, model, subjects, study, type) {
  within <- names(subjects$levels)
  keys <- effect_keys(effects[rownames(effects) %in% within, , drop = FALSE])
  members <- unname(split(seq_along(keys), as_codes(keys)))
  factors <- lapply(members, function(own) which(within %in% rownames(effects)[effects[, own[1L]]]))
  Map(function(own, factors, scores) {
    present <- union(1L, term_of[own])
    tests <- plan_tests(model$effects[, present, drop = FALSE], match(term_of[own], present), type)
    squares <- stratum_squares(model$terms[present], model$products, scores, model$profiles, tests)
    contrasts <- as.double(ncol(scores))
    list(
      name = paste(c(study$subject_name %||% "residual", within[factors]), collapse = ":"),
      n = contrasts * nrow(scores), contrasts = contrasts,
      # A within-subject stratum has no column for the grand mean, which the course's k counts.
      k = contrasts * squares$rank + (length(factors) > 0L),
      ss_error = squares$ss_error, df_error = contrasts * (nrow(scores) - squares$rank),
      epsilon = if (contrasts > 1) squares$epsilon else NA_real_,
      effects = list(
        effect = effect_labels(effects[, own, drop = FALSE]), ss = squares$ss, df = contrasts * squares$ranks
      )
    )
  }, members, factors, core_contrast_scores(subjects$cells, subjects$levels, factors))
}

# If Error() lacks just one stratum, that is aov()'s residual and nothing is pooled.
pooling_note <- function(study, within, between) {
  if (length(within) > 1L && length(study$error$terms) %in% seq_len(2^length(within) - 2)) {
    paste0(
      "Each within-subject effect has its own error term here, so F differs from that of aov().",
      if (length(between) == 0L && length(study$error$terms[[1L]]) == 1L) {
        paste0(" To pool them, as for randomised blocks, write `+ ", study$subject_name, "` for `Error()`.")
      }
    )
  }
}
