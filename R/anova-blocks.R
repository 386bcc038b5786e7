# The strata of blocks, which need not hold every treatment and may be nested or crossed. As in aov(), each
# term of Error() has a stratum: the means of its units, less what the coarser terms explain. An effect is
# tested in the finest stratum in which it varies, so nothing is recovered from between the blocks.

analyse_blocks <- function(study, type) {
  check_margins(study$effects, study$nests)
  if (study$blocked && !study$error$crossed && !is_split_plot(study)) check_unambiguous_units(study)
  plots <- average_plots(study)
  count <- length(plots$y)
  effects <- cbind(FALSE, study$effects)
  model <- anova_model(plots$variables, count, effects, study, shared = FALSE)
  size <- count_of(count, if (is.null(plots$note)) "row" else "cell mean")
  if (count <= sum(term_widths(model$terms))) refuse_no_error_df(size, rownames(effects))
  confounded <- confounded_terms(model)
  kept <- setdiff(seq_along(model$terms), confounded$positions)
  model <- list(terms = model$terms[kept], products = model$products, effects = effects[, kept, drop = FALSE])

  units <- block_units(plots$labels, study$error$terms)
  strata <- list()
  waiting <- seq_along(kept)[-1L]
  for (k in rev(seq_along(units))) {
    if (length(waiting) == 0L) break
    stratum <- block_stratum(units, k, plots$y, model, waiting, type)
    waiting <- waiting[!effect_labels(model$effects)[waiting] %in% stratum$effects$effect]
    if (length(stratum$effects$effect) > 0L) strata <- c(list(stratum), strata)
  }
  if (length(waiting) > 0L) {
    refuse("design", c(
      "{.var {effect_labels(model$effects)[waiting]}} can't be told from the other terms in any stratum.",
      i = "Leave out an interaction, or take the blocks out of {.code Error()} and make them a term."
    ))
  }
  sizes <- vapply(units, max, 0L)
  list(
    strata = strata, size = size, between = rownames(effects),
    design = c(
      describe_variables("Factors", Filter(is.factor, plots$variables)),
      paste0("Error strata: ", toString(sprintf("%s (%s units)", names(units), format_count(sizes))))
    ),
    notes = c(
      averaged = plots$note, confounded$notes, unlist(lapply(strata, `[[`, "note")),
      partial_notes(strata, model), unequal_note(strata, units)
    ),
    remarks = if (!study$blocked) {
      paste0(
        "The effects that vary within ", backtick(study$subject_name), " share one error term, and are ",
        "estimated only from comparisons within it."
      )
    }
  )
}

# Units that the formula's own effects name, as in `y ~ block + a * b * c + Error(block:a / b)`, are plots
# and not subjects with IDs. A factor that changes within the finest of them is on their subplots.
is_split_plot <- function(study) {
  !is.null(study$declared) && all(study$error$terms[[1L]] %in% rownames(study$effects)) &&
    any(lengths(changing_units(Filter(is.factor, study$variables), cross_codes(study$error$labels))) > 0L)
}

# A factor that changes within the finest unit of Error() may be a sign of reused IDs, or of a
# within-subject factor that was forgotten. Units that plainly have treatments of their own rule that out.
check_unambiguous_units <- function(study) {
  labels <- study$error$labels
  finest <- cross_codes(labels)
  factors <- Filter(is.factor, study$variables)
  inner <- changing_units(factors, finest)
  changes <- lengths(inner) > 0L
  reused <- max(finest) > length(unique(labels[[length(labels)]]))
  unclear <- any(names(labels)[-1L] %in% names(factors)) ||
    reused && identical(changes, lengths(changing_units(factors, as.integer(study$subject))) > 0L)
  if (any(changes) && unclear) {
    id <- as.character(study$subject[match(inner[changes][[1L]][1L], finest)])
    refuse_changing(names(factors)[changes], study, id)
  }
}

# Rows that share their units and treatments are repeated trials of one plot.
average_plots <- function(study) {
  # Subtracting one of the values keeps the digits of data like 1e12 + 0.4.
  y <- study$y - study$y[1L]
  variables <- study$variables[rownames(study$effects)]
  plot <- cross_codes(c(study$error$labels, Filter(is.factor, variables)))
  if (max(plot) == length(y)) {
    return(list(y = y, variables = variables, labels = study$error$labels))
  }
  heads <- which(!duplicated(plot))
  means <- function(x) core_group_means(as.double(x), plot, length(heads))$means
  list(
    y = means(y), variables = lapply(variables, function(x) if (is.factor(x)) x[heads] else means(x)),
    labels = lapply(study$error$labels, `[`, heads), note = averaging_note(tabulate(plot), "unit")
  )
}

# Each plot's unit in each term of Error(), coarsest first. The last has a unit for each plot.
block_units <- function(labels, terms) {
  units <- lapply(terms, function(names) cross_codes(labels[names]))
  names(units) <- vapply(terms, paste, "", collapse = ":")
  units <- c(units, list(residual = seq_along(units[[1L]])))
  units <- units[!duplicated(units)]
  units[order(vapply(units, max, 0L))]
}

# The stratum of `units[[k]]`, with those of the `waiting` terms that vary in it.
block_stratum <- function(units, k, y, model, waiting, type) {
  own <- units[[k]]
  joins <- if (k == length(units)) units[-k] else lapply(units[-k], join_units, own, names(units)[k])
  coarser <- Filter(function(join) max(join) > 1L, joins[seq_len(k - 1L)])
  all <- seq_along(model$terms)
  blocks <- length(all) + seq_along(coarser)
  tests <- plan_tests(model$effects, waiting, type)
  # Unequal replication carries a part of a finer stratum's interaction up here, where it may hide its own
  # margin. That margin is then tested without it.
  relaxed <- Map(function(test, marginal) {
    replace(test, "given", list(intersect(test$given, c(marginal$given, waiting))))
  }, tests, plan_tests(model$effects, waiting, 2L))
  tests <- lapply(c(list(list(effect = all[-1L], given = 1L)), tests, relaxed), function(test) {
    replace(test, "given", list(c(test$given, blocks)))
  })
  terms <- c(model$terms, lapply(unname(coarser), new_term))
  squares <- stratum_squares(terms, model$products, matrix(y), own, tests, averaged = TRUE)
  strict <- seq_along(waiting) + 1L
  hidden <- squares$ranks[strict + length(waiting)] > squares$ranks[strict]
  chosen <- strict + hidden * length(waiting)
  tested <- squares$ranks[chosen] > 0
  labels <- effect_labels(model$effects)[waiting]
  df_error <- max(own) - squares$rank
  list(
    # The grand mean is one of the scores of a stratum that has none above it.
    name = names(units)[k], n = df_error + squares$ranks[1L] + (length(coarser) == 0L), contrasts = 1,
    k = squares$ranks[1L] + 1, ss_error = squares$ss_error, df_error = df_error, epsilon = NA_real_,
    effects = list(
      effect = labels[tested], ss = squares$ss[chosen][tested], df = squares$ranks[chosen][tested]
    ),
    note = if (any(hidden) && df_error > 0) {
      paste0("The means of ", enumerate(backtick(labels[hidden])), " weight other factors as the data do.")
    }
  )
}

# The finest units that hold whole units of both `a` and `b`. The strata of the two are independent only
# if in each of those they are nested, or crossed in proportion (Tjur, 1984).
join_units <- function(a, b, name) {
  descending <- order(a, decreasing = TRUE)
  join <- as_codes(replace(integer(max(b)), b[descending], a[descending])[b])
  size <- function(codes) as.double(tabulate(codes))[codes]
  whole <- max(cross_codes(list(a, join))) == max(a)
  if (!whole || any(size(cross_codes(list(a, b))) * size(join) != size(a) * size(b))) {
    refuse("design", c(
      "Can't test an effect between the units of {.var {name}}.",
      x = "They are not evenly crossed with the other terms of {.code Error()}.",
      i = "Check for missing rows. For such a design, compare mixed models with {.fn bf_compare}."
    ))
  }
  join
}

partial_notes <- function(strata, model) {
  widths <- stats::setNames(term_widths(model$terms), effect_labels(model$effects))
  tests <- strata_table(strata)
  unlist(lapply(which(tests$df1 < widths[tests$effect]), function(j) {
    announce(
      "confounded", "Tested ", tests$df1[j], " of the ", widths[[tests$effect[j]]], " degrees of freedom of ",
      backtick(tests$effect[j]), ". The blocks are confounded with the rest."
    )
  }))
}

# The means of units of unequal size have unequal variances.
unequal_note <- function(strata, units) {
  upper <- Filter(function(stratum) stratum$name != names(units)[length(units)], strata[has_error_df(strata)])
  unequal <- vapply(units, function(codes) length(unique(tabulate(codes))) > 1L, NA)
  if (length(upper) > 0L && any(unequal)) {
    caution(
      "unequal_blocks", "The units of ", enumerate(backtick(names(units)[unequal])), " differ in size, ",
      "so the results for ", enumerate(backtick(strata_table(upper)$effect)), " are approximate."
    )
  }
}
