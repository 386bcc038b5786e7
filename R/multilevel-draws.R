# What follows from the draws of a multilevel formula's parameters.

# Adds the standard deviations and correlations of the effects, on the formula's own columns.
finish_multilevel_fit <- function(fit) {
  groups <- fit$design$groups
  fixed <- fit$priors$parameters[seq_len(length(fit$design$columns) + has_dispersion(fit$family))]
  labels <- c(vapply(fixed, `[[`, "", "label"), unlist(unname(lapply(groups, `[[`, "labels"))))
  effects <- unlist(lapply(groups, effect_names), use.names = FALSE)
  fit$derived <- do.call(cbind, lapply(unname(groups), function(group) {
    covariance <- covariance_draws(group, fit$draws)
    do.call(cbind, lapply(split(seq_along(group$terms), group$terms), function(own) {
      pairs <- matrix(own[which(lower.tri(diag(length(own))), arr.ind = TRUE)], ncol = 2L)
      sds <- lapply(own, function(i) sqrt(covariance(i, i)))
      correlations <- Map(function(i, j) {
        covariance(i, j) / sqrt(covariance(i, i)) / sqrt(covariance(j, j))
      }, pairs[, 1L], pairs[, 2L])
      do.call(cbind, stats::setNames(c(sds, correlations), unlist(covariance_names(group, own))))
    }))
  }))
  fit$reported <- list(
    term = c(names(labels), effects), prior = c(unname(labels), character(length(effects))),
    effect = rep(c(FALSE, TRUE), c(length(labels), length(effects)))
  )
  fit
}

# A function that gives the draws of the covariance of two of a group's columns.
covariance_draws <- function(group, draws) {
  root <- matrix(group$block$root, length(group$columns))
  loadings <- lapply(seq_len(ncol(root)), function(k) {
    entries <- vapply(root[, k], block_values, double(nrow(draws)), c(group$block, rows = 1L), draws)
    tcrossprod(entries, group$basis)
  })
  function(i, j) Reduce(`+`, lapply(loadings, function(loading) loading[, i] * loading[, j]))
}

# A matrix of draws by levels, for a step of a block of effects.
block_values <- function(step, block, draws) {
  if (is.na(step)) {
    return(matrix(0, nrow(draws), block$rows))
  }
  step_values(block$tape, step, block$rows, draws)
}

# Fills a block's columns of `draws` from its prior, given the others.
draw_effects <- function(block, draws) {
  effects <- prior_effects(block, draws)
  draws[, block$first - 1L + seq_len(ncol(effects))] <- effects
  draws
}

prior_effects <- function(block, draws) {
  root <- matrix(block$root, length(block$means))
  count <- nrow(draws) * block$rows
  standard <- lapply(block$means, function(step) {
    if (is.null(block$df)) stats::rnorm(count) else stats::rt(count, block_values(block$df, block, draws))
  })
  do.call(cbind, lapply(seq_len(nrow(root)), function(j) {
    parts <- lapply(seq_len(j), function(k) block_values(root[j, k], block, draws) * standard[[k]])
    Reduce(`+`, parts, block_values(block$means[j], block, draws))
  }))
}

# A matrix of draws by the named effects, on the formula's own columns.
named_effects <- function(fit, terms) {
  values <- matrix(NA_real_, nrow(fit$draws), length(terms))
  for (group in fit$design$groups) {
    places <- effect_places(group)
    found <- match(terms, effect_names(group))
    for (k in which(!is.na(found))) {
      cell <- arrayInd(found[k], dim(places))
      values[, k] <- fit$draws[, places[cell[1L], ], drop = FALSE] %*% group$basis[cell[2L], ]
    }
  }
  values
}

# The fit, with any levels that `design` has added. Their effects are drawn from the population of groups.
with_levels_of <- function(fit, design) {
  groups <- fit$design$groups
  if (identical(lapply(groups, `[[`, "keys"), lapply(design$groups, `[[`, "keys"))) {
    return(fit)
  }
  for (name in names(groups)) {
    fit$design$groups[[name]][c("keys", "first")] <- design$groups[[name]][c("keys", "first")]
  }
  fit$priors <- with_effects(fit$priors, fit$design$groups)
  check_memory(nrow(fit$draws) * as.double(length(fit$priors$parameters)), "So many new groups", "Use fewer.")
  draws <- matrix(0, nrow(fit$draws), length(fit$priors$parameters))
  leading <- seq_len(groups[[1L]]$first - 1L)
  draws[, leading] <- fit$draws[, leading]
  for (group in groups) {
    places <- effect_places(design$groups[[group$name]])
    known <- seq_along(group$keys)
    draws[, places[known, ]] <- fit$draws[, effect_places(group)]
    added <- nrow(places) - length(known)
    if (added > 0L) draws[, places[-known, ]] <- prior_effects(c(group$block, rows = added), fit$draws)
  }
  replace(fit, c("draws", "peaks"), list(draws, t(colMeans(draws))))
}
