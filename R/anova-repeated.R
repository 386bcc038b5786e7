# The strata of subjects who each have every within-subject cell. There is one for each within-subject
# term, whose contrast scores are regressed on the between-subject terms. Without repeated measures, each
# row is a subject and there is one stratum.

analyse_subjects <- function(study, subjects, type) {
  within <- names(subjects$levels)
  effects <- stratified_effects(study, within)
  model <- subject_model(subjects, effects, study)
  between <- rownames(model$effects)
  strata <- subject_strata(effects, model, subjects, study, type)
  # The first stratum has every between-subject term.
  confounded <- if (any(has_error_df(strata)) && strata[[1L]]$k < sum(term_widths(model$terms))) {
    confounded_terms(model)
  }
  crossing <- crossing_remark(study, effects)
  if (length(confounded$positions) > 0L) {
    kept <- !model$term_of %in% confounded$positions
    effects <- effects[, kept, drop = FALSE]
    model$term_of <- model$term_of[kept]
    strata <- subject_strata(effects, model, subjects, study, type)
  }
  pooling <- pooling_note(study, within, between)
  surprising <- !is.null(pooling) && !study$fitted && !is.null(study$declared)
  list(
    strata = strata, between = between, unpooled = !is.null(pooling), model = model,
    layout = c(
      subjects[!names(subjects) %in% c("notes", "remarks")], list(effects = effects, nests = study$nests)
    ),
    size = count_of(nrow(subjects$cells), if (is.null(study$subject)) "row" else "subject"),
    design = c(
      describe_variables("Between subjects", Filter(is.factor, subjects$between)),
      describe_variables("Within subjects", study$variables[within])
    ),
    notes = c(subjects$notes, confounded$notes, if (surprising) announce("strata", pooling)),
    remarks = c(subjects$remarks, if (!surprising && !study$fitted) pooling, crossing)
  )
}

# The model of the between-subject terms, with the `term_of` each effect.
subject_model <- function(subjects, effects, study) {
  between <- effects[!rownames(effects) %in% names(subjects$levels), , drop = FALSE]
  keys <- c("", effect_keys(between))
  terms <- cbind(matrix(FALSE, nrow(between), 1L), between)[, !duplicated(keys), drop = FALSE]
  model <- anova_model(subjects$between[rownames(terms)], nrow(subjects$cells), terms, study)
  c(model, list(term_of = match(keys[-1L], unique(keys))))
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

subject_strata <- function(effects, model, subjects, study, type) {
  term_of <- model$term_of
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
