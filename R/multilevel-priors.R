# The priors of a formula's group effects: their standard deviations and correlations.

# Adds to the `priors` of the fixed effects, and gives each of the design's groups its `basis` and its place.
# `named` is from group_prior_lines().
with_group_priors <- function(model, named, data, env) {
  design <- model$design
  priors <- model$priors
  counted <- design_rows(design, counted_rows(design))
  if (has_precisions(model$family)) counted["weights"] <- list(NULL)
  response <- predictor_moments(counted, model$family)
  scale <- sqrt(response$sd^2 + if (0L %in% design$assign) 0 else response$mean^2)
  for (group in design$groups) {
    z <- group_matrix(group, counted)
    weights <- counted$weights %||% rep(1, nrow(z))
    width <- length(group$columns)
    group$basis <- diag(width)
    root <- matrix(list(0), width, width)
    for (own in split(seq_len(width), group$terms)) {
      names <- covariance_names(group, own)
      triangle <- column_triangle(z[, own, drop = FALSE], weights, group, own)
      term <- if (length(own) > 1L && !any(unlist(names) %in% names(named))) {
        invariant_covariance(triangle, scale, names)
      } else {
        named_covariance(triangle, scale, names, named, data, env)
      }
      priors$parameters <- c(priors$parameters, term$parameters)
      priors$notes <- union(priors$notes, term$note)
      group$labels <- c(group$labels, term$labels)
      group$basis[own, own] <- term$basis
      root[own, own] <- term$root
    }
    group$block <- root_steps(root, names(priors$parameters))
    design$groups[[group$name]] <- group
  }
  design$groups <- place_groups(design$groups, length(priors$parameters) + 1L)
  replace(model, c("design", "priors"), list(design, with_effects(priors, design$groups)))
}

# The reported names of some columns' standard deviations, and of their correlations column by column.
covariance_names <- function(group, own) {
  columns <- plain_names(group$columns[own])
  pairs <- which(lower.tri(diag(length(own))), arr.ind = TRUE)
  list(
    sds = sprintf("sd_%s[%s]", group$name, columns),
    correlations = sprintf("cor_%s[%s,%s]", group$name, columns[pairs[, 2L]], columns[pairs[, 1L]])
  )
}

# The triangle of the mean cross products of a term's columns, and last of a constant.
column_triangle <- function(z, weights, group, own) {
  padding <- matrix(0, ncol(z) + 1L, ncol(z) + 1L)
  triangle <- qr.R(qr(rbind(sqrt(weights / sum(weights)) * cbind(z, 1), padding), tol = 0))
  aliased <- abs(diag(triangle)) <= 1e-11 * sqrt(colSums(triangle^2))
  for (column in plain_names(group$columns[own][aliased[seq_along(own)]])) {
    refuse("formula", c(
      "{.var {column}} can't vary by {.var {group$name}}: it is 0, or a combination of other columns.",
      i = "Take it out of the group term."
    ))
  }
  triangle
}

# The next two give a term's sampled `parameters`, its `basis`, the `root` of the covariance on that basis as
# a matrix of expressions, and the `labels` of the reported priors.

# Standard deviations and an LKJ correlation matrix, on the columns as they are.
named_covariance <- function(triangle, scale, names, named, data, env) {
  width <- length(names$sds)
  sds <- Map(function(name, size) {
    line <- named[[name]]
    prior <- if (!is.null(line)) line_priors(line, 1L, data, env)[[1L]]
    restrict_prior(prior %||% scale_prior(call("dexp", size / scale)), c(0, Inf), name)
  }, names$sds, sqrt(colSums(triangle^2))[seq_len(width)])
  line <- if (width > 1L) named[[names$correlations[1L]]]
  label <- if (is.null(line)) "dlkjcorr(1), default" else deparse1(line[[3L]])
  partials <- partial_correlation_priors(if (is.null(line)) 1 else lkj_shape(line, data, env), width, label)
  names(partials) <- sprintf("partial_%s", names$correlations)
  parameters <- c(sds, partials)
  list(
    parameters = parameters, basis = diag(width),
    root = covariance_root(lapply(names$sds, as.name), partials),
    labels = stats::setNames(vapply(parameters, `[[`, "", "label"), unlist(names))
  )
}

# On orthonormal columns: first any constant that the term holds, which the sampler needs there, and then the
# slopes. Their covariance is a Wishart's with width + 1 degrees of freedom, scaled so that the constant's SD
# and the root of the slopes' trace are exponential. No rotation of the slopes changes that, and so no other
# coding of the columns does.
invariant_covariance <- function(triangle, scale, names) {
  width <- length(names$sds)
  own <- seq_len(width)
  constant <- abs(triangle[width + 1L, width + 1L]) < 1e-9
  basis <- backsolve(triangle[own, own], diag(width))
  if (constant) basis <- basis %*% qr.Q(qr(triangle[own, width + 1L]), complete = TRUE)
  slopes <- width - constant
  sd <- restrict_prior(scale_prior(call("dexp", 1 / scale)), c(0, Inf), "")
  parameters <- list(
    total = rep(list(sd), 1L + constant), share = fraction_priors(rep((width + 1) / 2, slopes), sd$label),
    partial = partial_correlation_priors(1, width, sd$label)
  )
  for (kind in names(parameters)) {
    names(parameters[[kind]]) <- sprintf("%s_%d_%s", kind, seq_along(parameters[[kind]]), names$sds[1L])
  }
  symbols <- lapply(parameters, function(priors) lapply(names(priors), as.name))
  sds <- lapply(stick_breaking(symbols$share), function(share) {
    times(symbols$total[[1L + constant]], if (is.language(share)) call("sqrt", share) else 1)
  })
  c(
    list(
      parameters = do.call(c, unname(parameters)), basis = basis,
      root = covariance_root(c(symbols$total[seq_len(constant)], sds), parameters$partial)
    ),
    invariant_labels(basis, constant, scale, names)
  )
}

invariant_labels <- function(basis, constant, scale, names) {
  width <- nrow(basis)
  rate <- function(x) paste0("dexp(", signif(x / scale, 3L), ")")
  intercept <- endsWith(names$sds, "[Intercept]")
  where <- " at the mean predictors"
  if (width == 2L && any(intercept)) {
    labels <- c(paste0(rate(1), where), rate(1 / abs(basis[2L, 2L])), paste0("dlkjcorr(1)", where))
    note <- NULL
  } else {
    labels <- c(ifelse(intercept, paste0(rate(1), where), "joint"), rep("joint", choose(width, 2L)))
    note <- paste0(
      "Under a joint default, the SD that a term's slopes add to the linear predictor is ", rate(1),
      if (constant) ", as is that of a group's mean", ". It does not depend on how the slopes are coded."
    )
  }
  list(labels = stats::setNames(paste0(labels, ", default"), unlist(names)), note = note)
}

covariance_root <- function(sds, partials) {
  root <- correlation_root(lapply(names(partials), as.name), length(sds))
  root[] <- Map(times, sds[row(root)], root)
  root
}

# A block of effects with means of 0, less its place. `root` is in the `parameters` by name.
root_steps <- function(root, parameters) {
  steps <- list()
  compile <- function(x) {
    step <- if (is.numeric(x)) {
      list(kind = "constant", value = x)
    } else if (is.name(x)) {
      list(kind = "parameter", first = match(as.character(x), parameters))
    } else {
      list(kind = "operation", name = function_name(x), arguments = vapply(as.list(x)[-1L], compile, 0L))
    }
    known <- Position(function(earlier) identical(earlier, step), steps)
    if (is.na(known)) steps[[known <- length(steps) + 1L]] <<- step
    known
  }
  means <- rep(compile(0), nrow(root))
  entries <- vapply(root, function(x) if (identical(x, 0)) NA_integer_ else compile(x), 0L)
  list(tape = steps, means = means, root = entries)
}

# Puts the effects of the `groups` after the other parameters.
with_effects <- function(priors, groups) {
  names <- unlist(lapply(groups, function(group) {
    plain <- identical(group$basis, diag(length(group$columns)))
    if (plain) effect_names(group) else effect_names(group, "u", seq_along(group$columns))
  }), use.names = FALSE)
  effects <- stats::setNames(rep(list(new_prior("conditional", NULL, "")), length(names)), names)
  priors$parameters <- c(priors$parameters[seq_len(groups[[1L]]$first - 1L)], effects)
  priors$effects <- lapply(unname(groups), function(group) {
    c(group$block, list(name = group$name, rows = length(group$keys), first = group$first))
  })
  priors$hierarchical <- TRUE
  priors
}

effect_names <- function(group, prefix = "r", columns = plain_names(group$columns)) {
  sprintf("%s_%s[%s,%s]", prefix, group$name, level_labels(group), rep(columns, each = length(group$keys)))
}
