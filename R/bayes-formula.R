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
  model$priors <- formula_priors(model, names, priors, data, env)
  if (!is.null(scale)) {
    model$priors$parameters[[scale]] <- restrict_prior(model$priors$parameters[[scale]], c(0, Inf), scale)
  }
  unknown <- setdiff(names(start), c(names, "Intercept"))
  if (length(unknown) > 0L || any(lengths(start) != 1L)) {
    refuse("start", "{.arg start} must give one number for any of {.var {names}}.")
  }
  given <- unlist(start)[match(plain_names(names), plain_names(names(start)))]
  model$likelihood <- formula_likelihood(design, family)
  model$starts <- linear_starts(model$likelihood, model$priors, given)
  model
}

# Coefficients' names as they are written in a prior.
plain_names <- function(names) {
  sub("^[(]Intercept[)]$", "Intercept", gsub("`", "", names, fixed = TRUE))
}

formula_likelihood <- function(design, family) {
  count <- length(design_columns(design))
  scale <- if (has_dispersion(family)) count + 1L else integer()
  list(design = design, family = family, coefficients = seq_len(count), scale = scale)
}

# Gives the `parameters`' priors, and the `centre` at which a default intercept's prior applies.
formula_priors <- function(model, names, priors, data, env) {
  chosen <- stats::setNames(vector("list", length(names)), names)
  if (is.character(priors)) {
    kind <- check_choice(priors, c("flat", "reference"))
    chosen[] <- list(flat_prior())
    if (kind == "reference" && has_dispersion(model$family)) {
      chosen[[length(names)]] <- new_prior("flat in the log", NULL, "flat in its logarithm")
    }
    return(list(parameters = chosen, centre = double()))
  }
  lines <- as_lines(priors, "priors")
  targets <- prior_targets(lines, names, model$design)
  for (k in seq_along(lines)) {
    check_not_hierarchical(lines[[k]], setdiff(plain_names(names), names(data)))
    if (length(targets[[k]]) > 0L) {
      chosen[targets[[k]]] <- line_priors(lines[[k]], length(targets[[k]]), data, env)
    }
  }
  unset <- lengths(chosen) == 0L
  if (!any(unset)) {
    return(list(parameters = chosen, centre = double()))
  }
  defaults <- default_priors(model$design, model$family)
  chosen[unset] <- defaults$parameters[unset]
  list(parameters = chosen, centre = if (unset[1L]) defaults$centre else double())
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

# Wide enough to allow any effect that the scale of the data makes plausible.
default_priors <- function(design, family) {
  intercept <- attr(design$terms, "intercept") == 1L
  design <- design_rows(design, counted_rows(design))
  columns <- column_moments(design)
  response <- predictor_moments(design$response, design$offset, family)
  # Without an intercept, the coefficients must reach the response's level as well as its spread.
  size <- function(mean, sd) if (intercept) sd else sqrt(mean^2 + sd^2)
  widths <- size(columns$mean, columns$sd)
  sds <- 2.5 * size(response$mean, response$sd) / ifelse(widths > 0, widths, 1)
  parameters <- lapply(sds, function(sd) default_prior(call("dnorm", 0, sd)))
  if (intercept) {
    where <- if (length(sds) > 1L) " at the mean predictors"
    parameters[[1L]] <- default_prior(call("dnorm", response$mean, sds[1L]), where)
  }
  scale <- if (has_dispersion(family)) {
    list(default_prior(family_row(family)$glm$prior(response$noise * sqrt(mean(design$weights %||% 1)))))
  }
  list(
    parameters = c(parameters, scale),
    centre = if (intercept) c(columns$mean, double(length(scale))) else double()
  )
}

default_prior <- function(written, where = NULL) {
  spelling <- function_name(written)
  arguments <- as.list(written)[-1L]
  core <- do.call(distribution_spellings[[spelling]], arguments)
  label <- paste0(spelling, "(", toString(signif(unlist(arguments), 3L)), ")", where, ", default")
  new_prior(core[[1L]], unlist(core[-1L]), label)
}

# The mean and SD of the linear predictor that the responses suggest, and their own SD.
predictor_moments <- function(y, offset, family) {
  positive_sd <- function(x) if (isTRUE(stats::sd(x) > 0)) stats::sd(x) else max(abs(x), 1)
  if (family$link == "identity") {
    y <- y - (offset %||% 0)
    return(list(mean = mean(y), sd = positive_sd(y), noise = positive_sd(y)))
  }
  link <- stats::make.link(family$link)
  typical <- if (any(y != 0)) mean(abs(y)) else 0.5 / length(y)
  level <- if (has_trials(family_row(family)) && family$link != "log") 0 else link$linkfun(typical)
  unit <- if (family$link %in% c("inverse", "sqrt")) level else 1
  list(mean = level - mean(offset %||% 0), sd = unit, noise = positive_sd(y))
}

# The user's start if there is one, the maximum-likelihood estimates, and the priors' centre.
linear_starts <- function(likelihood, priors, given) {
  best <- core_fit_ml(likelihood$design, likelihood$family, runtime("Fitting"))
  estimates <- rep(NA_real_, length(priors$parameters))
  if (best$core$status %in% c("converged", "exact")) {
    estimates[likelihood$coefficients] <- 0
    estimates[likelihood$coefficients[best$core$kept]] <- best$coefficients
    estimates[likelihood$scale] <- best$dispersion^(1 / (family_row(likelihood$family)$glm$power %||% 1))
  }
  fitted <- unlist(Map(central_value, priors$parameters, estimates), use.names = FALSE)
  central <- vapply(priors$parameters, central_value, 0, USE.NAMES = FALSE)
  started <- if (any(!is.na(given))) apply_start(fitted, given, priors$parameters)
  rbind(started, fitted, central, deparse.level = 0L)
}
