# A Bayesian model from an lm-like formula: its parameters, their priors, and where to start.

bayes_formula_model <- function(design, family, priors, start, data, env) {
  check_parameter_count(length(design$columns))
  scale <- family_row(family)$glm$scale
  names <- c(design$columns, scale)
  if (length(names) == 0L) refuse("model", "The model has no parameters.")
  if (anyDuplicated(names)) {
    refuse("model", c("Two parameters are called {.var {names[duplicated(names)]}}.", i = "Rename one."))
  }
  model <- list(design = design, family = family)
  lines <- if (is.null(design$groups)) list(fixed = priors) else group_prior_lines(priors, design)
  model$priors <- formula_priors(model, names, lines$fixed, data, env)
  if (!is.null(scale)) {
    model$priors$parameters[[scale]] <- restrict_prior(model$priors$parameters[[scale]], c(0, Inf), scale)
  }
  unknown <- setdiff(names(start), c(names, "Intercept"))
  if (length(unknown) > 0L || any(lengths(start) != 1L)) {
    refuse("start", "{.arg start} must give one number for any of {.var {names}}.")
  }
  given <- unlist(start)[match(plain_names(names), plain_names(names(start)))]
  model$likelihood <- fixed_likelihood(design, family)
  model$starts <- linear_starts(model$likelihood, model$priors, given)
  if (is.null(design$groups)) model else with_groups(model, lines$named, data, env)
}

# From the model of the fixed effects alone.
with_groups <- function(fixed, named, data, env) {
  # Group effects with proper priors bound nothing that is unbounded without them.
  if (any(vapply(fixed$priors$parameters, is_flat, NA))) {
    starts <- hierarchy_starts(fixed$starts)
    found <- core_fit_bayes(fixed$likelihood, fixed$priors, starts, FALSE, 0L, c(0, 0), runtime("Fitting"))
    check_bounded(names(fixed$priors$parameters)[found$sample$improper])
  }
  model <- with_group_priors(fixed, named, data, env)
  others <- model$priors$parameters[-seq_along(fixed$priors$parameters)]
  starts <- double(length(others))
  spreads <- seq_len(model$design$groups[[1L]]$first - 1L - ncol(fixed$starts))
  starts[spreads] <- vapply(others[spreads], function(x) central_value(x, prior_quantiles(x, 0.5)), 0)
  model$starts <- cbind(fixed$starts, matrix(starts, nrow(fixed$starts), length(starts), byrow = TRUE))
  model$likelihood <- formula_likelihood(model$design, model$family)
  lone <- names(which(group_sizes(model) >= row_count(model$design)))
  if (length(lone) > 0L && is_least_squares(model$family)) {
    model$notes <- announce(
      "lone_rows", "Each group of ", enumerate(backtick(lone)), " is one row, so the data can't tell its ",
      "effects from the noise, and the priors share out the variance."
    )
  }
  model
}

# Coefficients' names as they are written in a prior.
plain_names <- function(names) {
  sub("^[(]Intercept[)]$", "Intercept", gsub("`", "", names, fixed = TRUE))
}

formula_likelihood <- function(design, family) {
  c(fixed_likelihood(design, family), list(effects = lapply(unname(design$groups), group_columns, design)))
}

fixed_likelihood <- function(design, family) {
  count <- length(design_columns(design))
  scale <- if (has_dispersion(family)) count + 1L else integer()
  list(design = design, family = family, coefficients = seq_len(count), scale = scale)
}

# Gives the `parameters`' priors. Those of the `combined` ones apply to rows of `combinations` times all the
# parameters. There may be `notes` for the printout.
formula_priors <- function(model, names, priors, data, env) {
  chosen <- stats::setNames(vector("list", length(names)), names)
  if (is.character(priors)) {
    kind <- check_choice(priors, c("flat", "reference"))
    chosen[] <- list(flat_prior())
    if (kind == "reference" && has_dispersion(model$family)) {
      chosen[[length(names)]] <- new_prior("flat in the log", NULL, "flat in its logarithm")
    }
    return(list(parameters = chosen))
  }
  lines <- as_lines(priors, "priors")
  targets <- prior_targets(lines, names, model$design)
  for (k in seq_along(lines)) {
    check_not_hierarchical(lines[[k]], setdiff(plain_names(names), names(data)))
    if (length(targets[[k]]) > 0L) {
      chosen[targets[[k]]] <- line_priors(lines[[k]], length(targets[[k]]), data, env)
    }
  }
  if (all(lengths(chosen) > 0L)) {
    return(list(parameters = chosen))
  }
  with_default_priors(chosen, model$design, model$family)
}

# The positions of the parameters that each line names: a coefficient, a term, or with `.` the
# slopes that no other line names.
prior_targets <- function(lines, names, design) {
  terms <- plain_names(attr(design$terms, "term.labels"))
  plain <- plain_names(names)
  targets <- lapply(lines, function(line) {
    if (!rlang::is_formula(line, lhs = TRUE)) {
      refuse_line(line, "A prior is written with {.code ~}.")
    }
    unlist(lapply(left_side_items(line), function(item) {
      label <- plain_names(if (is.character(item)) item else deparse1(item))
      found <- if (label %in% plain) {
        match(label, plain)
      } else {
        which(design$assign %in% match(label, terms))
      }
      if (length(found) == 0L && label != ".") {
        refuse_line(line, "The model has no {.var {label}}.", "Its parameters are {.var {plain}}.")
      }
      found
    }))
  })
  named <- unlist(targets)
  dots <- which(vapply(lines, function(line) identical(line[[2L]], quote(.)), NA))
  if (anyDuplicated(named) || length(dots) > 1L) {
    refuse("model", "{.var {c(plain[named[duplicated(named)]], '.')[1]}} has two priors.")
  }
  targets[dots] <- list(setdiff(which(design$assign > 0L), named))
  targets
}
