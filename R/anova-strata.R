# The F test of each effect, in the error stratum of its within-subject factors.

# Gives a list of columns with a value for each effect.
test_effects <- function(study, subjects, type) {
  effects <- complete_effects(study, names(subjects$levels))
  is_within <- rownames(effects) %in% names(subjects$levels)
  between_keys <- effect_keys(effects[!is_within, , drop = FALSE])
  within_keys <- effect_keys(effects[is_within, , drop = FALSE])
  terms <- cbind(FALSE, effects)[!is_within, !duplicated(c("", between_keys)), drop = FALSE]
  model <- between_model(subjects, terms, study$coded)
  term_of <- match(between_keys, unique(c("", between_keys)))

  members <- unname(split(seq_along(within_keys), factor(within_keys, unique(within_keys))))
  strata <- lapply(members, function(own) {
    factors <- which(names(subjects$levels) %in% rownames(effects)[effects[, own[1L]]])
    plan_stratum(factors, term_of[own], terms, model$assign, type)
  })
  sums <- core_anova(subjects$cells, subjects$levels, model$profiles, model$columns, strata, runtime("ANOVA"))
  tables <- Map(function(stratum, result, own) {
    check_stratum(result, stratum, model, terms, study)
    labels <- effect_labels(effects[, own, drop = FALSE])
    c(list(effect = labels), stratum_table(stratum, result, subjects, study$subject_name))
  }, strata, sums, members)
  do.call(Map, c(list(c), tables))
}

effect_keys <- function(effects) {
  vapply(seq_len(ncol(effects)), function(j) paste(which(effects[, j]), collapse = " "), "")
}

effect_labels <- function(effects) {
  vapply(seq_len(ncol(effects)), function(j) paste(rownames(effects)[effects[, j]], collapse = ":"), "")
}

# Checks that each interaction has its margins, and puts a covariate in every stratum, as afex does.
complete_effects <- function(study, within) {
  effects <- study$effects
  if (ncol(effects) == 0L) refuse("formula", "The formula has no effect to test.")
  is_within <- rownames(effects) %in% within
  strata <- effects[, colSums(effects[!is_within, , drop = FALSE]) == 0L, drop = FALSE]
  for (name in study$covariates) effects <- cbind(effects, strata | rownames(effects) == name)
  effects <- effects[, !duplicated(effect_keys(effects)), drop = FALSE]
  keys <- c("", effect_keys(effects))
  for (name in rownames(effects)) {
    margins <- effects & rownames(effects) != name
    lacking <- which(!effect_keys(margins) %in% keys)[1L]
    if (!is.na(lacking)) {
      refuse("formula", c(
        "The formula has {.var {effect_labels(effects)[lacking]}} without
         {.var {effect_labels(margins)[lacking]}}.",
        i = "Cross the factors with {.code *}. To compare nested models, use {.fn bf_compare}."
      ))
    }
  }
  within_part <- effects[is_within, , drop = FALSE]
  keys <- effect_keys(within_part)
  effects[, order(colSums(within_part), match(keys, keys), colSums(effects)), drop = FALSE]
}

# Subjects with the same between-subject values share a profile. Gives each subject's, and the
# `columns` of the terms for each profile, with sum contrasts and centred covariates.
between_model <- function(subjects, terms, coded) {
  variables <- subjects$between[rownames(terms)]
  count <- nrow(subjects$cells)
  is_factor <- vapply(variables, is.factor, NA)
  for (name in intersect(coded, names(variables))) check_not_measured(variables[[name]], name)
  for (j in seq_len(ncol(terms))) check_no_empty_cell(variables[terms[, j] & is_factor])
  levels <- vapply(variables, nlevels, 0L)
  members <- lapply(seq_len(ncol(terms)), function(j) which(terms[, j], useNames = FALSE))
  widths <- vapply(members, function(own) prod(pmax(levels[own] - 1L, 1L)), 0)
  check_width(stats::setNames(widths, effect_labels(terms)))

  shared <- all(is_factor) && prod(levels) < .Machine$integer.max
  codes <- if (shared) rep_len(cell_codes(variables), count) else seq_len(count)
  rows <- which(!duplicated(codes))
  for (name in names(variables)) {
    x <- variables[[name]]
    variables[[name]] <- if (is.factor(x)) {
      stats::C(x, "contr.sum")
    } else {
      as.double(x) - mean(as.double(x))
    }
  }
  products <- lapply(members, function(own) {
    term_product(own, rep(TRUE, length(own)), variables, names(variables))
  })
  recipe <- list(source_rows = count, rows = rows, variables = variables, products = products)
  list(
    profiles = match(codes, codes[rows]), columns = model_columns(recipe),
    assign = rep(seq_along(products), widths)
  )
}

# Codes repeat. Many values, some of them seen once, are a measurement.
check_not_measured <- function(x, name) {
  if (nlevels(x) > 10L && any(tabulate(x) == 1L)) {
    refuse("design", c(
      "{.var {name}} has {nlevels(x)} values, and looks like a measurement and not a factor.",
      i = "For a slope, use {.code covariates = ~ {name}}. For a factor, write {.code factor({name})}."
    ))
  }
}

# Type III tests a term given all the others, and type II given those that do not contain it.
plan_stratum <- function(factors, tested, terms, assign, type) {
  present <- union(1L, tested)
  columns <- which(assign %in% present)
  tests <- lapply(tested, function(term) {
    contains <- colSums(terms[, term] & !terms) == 0L
    others <- if (type == 3L) setdiff(present, term) else present[!contains[present]]
    list(effect = which(assign[columns] == term), given = which(assign[columns] %in% others))
  })
  list(factors = factors, columns = columns, tests = tests)
}

check_stratum <- function(result, stratum, model, terms, study) {
  if (length(model$profiles) <= length(stratum$columns)) {
    units <- count_of(length(model$profiles), if (is.null(study$subject)) "row" else "subject")
    refuse("no_error_df", c(
      "No degrees of freedom are left for error.",
      x = "The model uses up its {units}{if (nrow(terms) > 0) ' on'} {.var {rownames(terms)}}.",
      i = "Leave out an interaction, or use {.code Error(subject)} for repeated measures."
    ))
  }
  if (!is.null(result$aliased)) {
    term <- effect_labels(terms)[model$assign[stratum$columns[result$aliased]]]
    refuse("design", c(
      "{.var {term}} is confounded with the terms before it.",
      i = "Leave it, or one of those, out of the formula."
    ))
  }
  noise <- 16 * .Machine$double.eps * max(abs(range(study$y)))
  if (result$ss_error <= length(study$y) * noise^2) {
    refuse("no_error_variance", c(
      "The error sum of squares is 0, so F and the Bayes factor are not defined.",
      i = "Check that the response is not constant, or a copy of a factor."
    ))
  }
}

stratum_table <- function(stratum, result, subjects, subject_name) {
  levels <- subjects$levels[stratum$factors]
  scores <- prod(levels - 1)
  columns <- length(stratum$columns)
  each <- function(x) rep(x, length(stratum$tests))
  df1 <- scores * lengths(lapply(stratum$tests, `[[`, "effect"))
  # A within-subject stratum has no column for the grand mean, which the course's k counts.
  k1 <- scores * columns + (length(levels) > 0L)
  list(
    n = each(nrow(subjects$cells) * scores), df1 = df1,
    df2 = each(scores * (nrow(subjects$cells) - columns)),
    ss_effect = result$ss_effect, ss_error = each(result$ss_error), k0 = k1 - df1,
    error_term = each(paste(c(subject_name %||% "residual", names(levels)), collapse = ":")),
    epsilon = each(if (scores > 1) result$epsilon else NA_real_)
  )
}
