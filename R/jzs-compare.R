# The exact factors of two linear models, for bf_compare().

# Gives the logs that are `given` by method, and more `columns`, `about` and `notes` for the table. `scored`
# is the result of score_models(). Unless it was `asked` for, JZS is left out where it would be slow.
exact_factors <- function(models, scored, methods, scale, asked) {
  if (!is.null(scale) && !"jzs" %in% methods) refuse("argument", "{.arg scale} is for the method {.val jzs}.")
  exact <- if ("jzs" %in% methods) jzs_pair(models, scored, methods[1L] == "jzs", scale, asked)
  if (!is.null(exact$undefined)) {
    about <- list(undefined = undefined_jzs(methods, exact$undefined))
    exact <- list(columns = list(error_jzs = NA_real_), about = about)
  }
  if ("pearson" %in% methods) exact$given$pearson <- pearson_pair(models, scored)
  exact
}

is_linear_fit <- function(model) {
  inherits(model, "occam_model_ml")
}

jzs_pair <- function(models, scored, headline, scale, asked) {
  obstacle <- model_obstacle(models[[1L]]) %||% model_obstacle(models[[2L]])
  regressions <- if (is.null(obstacle)) lapply(unname(models), function(model) jzs_regression(model$design))
  terms <- joint_terms(regressions)
  scales <- jzs_scales(scale, terms)
  if (!asked && any(vapply(regressions, is_slow_to_integrate, NA))) {
    obstacle <- "JZS is slow for large models with factors. Ask for it with `method = c(\"bic\", \"jzs\")`."
  }
  if (!is.null(obstacle)) {
    return(list(undefined = obstacle))
  }
  cores <- lapply(models, function(model) model$fit$core)
  found <- pair_factor(regressions, cores, scored$jacobians, scales)
  if (!is.null(found$undefined)) {
    return(found)
  }
  columns <- list(error_jzs = found$error)
  if (headline) {
    columns$jzs0 <- intercept_bic(scored$scores[[1L]]$bic$deviance, cores[[1L]]) - 2 * found$null_log_bf
    columns$jzs1 <- columns$jzs0 - 2 * found$log_bf
  }
  analysis <- structure(class = "occam_linear_pair", list(
    effect = paste(names(models)[2L], "vs", names(models)[1L]), regressions = regressions,
    orders = scored$orders, jacobians = scored$jacobians, scale = scales,
    varied = union(names(scales)[1L], effect_kinds(terms)),
    units = length(regressions[[1L]]$ids), unit = "row"
  ))
  list(
    given = list(jzs = found$log_bf), columns = columns, notes = jzs_error_caution(found$error),
    about = list(prior = if (ncol(terms$effects) > 0L) describe_jzs_prior(scales, terms), analysis = analysis)
  )
}

model_obstacle <- function(model) {
  if (is_linear_fit(model)) {
    jzs_obstacle(model$design, model$fit$family)
  } else {
    "JZS is defined only for linear models with no group effects: formulas, `fit_ml()` and `lm()` fits."
  }
}

# The time grows with the rows, and as the cube of the columns that do not share the widest g.
is_slow_to_integrate <- function(regression, most_rows = 1e5, most_columns = 40) {
  if (!regression$has_factors) {
    return(FALSE)
  }
  widths <- tabulate(regression$assign, ncol(regression$effects))
  fixed <- effect_kinds(regression) == "fixed"
  length(regression$ids) > most_rows || sum(widths) - max(widths[fixed], sum(widths[!fixed])) > most_columns
}

# The variables and effects of all the `regressions`, as jzs_scales() reads them.
joint_terms <- function(regressions) {
  between <- do.call(c, lapply(regressions, `[[`, "between"))
  between <- between[!duplicated(names(between))]
  joint <- matrix(FALSE, length(between), 0L, dimnames = list(names(between), NULL))
  for (regression in regressions) {
    own <- matrix(FALSE, length(between), ncol(regression$effects))
    own[match(names(regression$between), names(between)), ] <- regression$effects
    joint <- cbind(joint, own)
  }
  list(between = between, effects = joint)
}

# Each model's factor is against its own intercept model. Those differ with the response, offset or weights.
pair_factor <- function(regressions, cores, jacobians, scales) {
  factors <- list()
  for (k in 1:2) {
    own <- regression_factor(regressions[[k]], cores[[k]], scales)
    if (!is.null(own$undefined)) {
      return(own)
    }
    own$intercept <- intercept_evidence(cores[[k]], regressions[[k]]$weights, jacobians[[k]])
    factors[[k]] <- unlist(own)
  }
  gain <- factors[[2L]] - factors[[1L]]
  list(
    log_bf = gain[["log_bf"]] + gain[["intercept"]], null_log_bf = factors[[1L]][["log_bf"]],
    error = factors[[1L]][["error"]] + factors[[2L]][["error"]]
  )
}

# The log marginal likelihood of the intercept model, less a constant. The flat prior of the mean has the
# units of the response, so it takes one row's share of the Jacobian (Box and Cox, 1964).
intercept_evidence <- function(core, weights, jacobian) {
  n <- core$copies
  precision <- if (is.null(weights)) -log(n) else sum(log(weights)) - log(sum(weights))
  (precision - (n - 1) * (log(core$loss) + log1p(squares_ratio(core)) + sum(jacobian) / n)) / 2
}

#' @export
refactor.occam_linear_pair <- function(analysis, scale = analysis$scale, count = analysis$units) {
  rows <- seq_len(count)
  regressions <- Map(
    function(regression, order) design_rows(regression, if (is.null(order)) rows else order[rows]),
    analysis$regressions, analysis$orders
  )
  jacobians <- lapply(1:2, function(k) analysis$jacobians[[k]][rows])
  found <- pair_factor(regressions, lapply(regressions, fit_core), jacobians, scale)
  stats::setNames(found$log_bf %||% NA_real_, analysis$effect)
}

# From the F test of two nested models, in either order.
pearson_pair <- function(models, scored) {
  linear <- all(vapply(models, function(model) is_linear_fit(model) && model$least_squares, NA))
  ranks <- if (linear) vapply(models, function(model) model$fit$rank, 0)
  sorted <- if (linear) order(ranks)
  if (!linear || ranks[1L] == ranks[2L] || !is_submodel(models[sorted], scored$orders[sorted])) {
    refuse("undefined", c(
      "The Pearson factor needs two linear models of one response, of which one is nested in the other.",
      i = "Use {.code method = \"bic\"}."
    ))
  }
  small <- models[[which.min(ranks)]]$fit$core
  large <- models[[which.max(ranks)]]$fit$core
  if (large$status == "exact") {
    return(NA_real_)
  }
  df <- c(max(ranks) - min(ranks), large$copies - max(ranks))
  f <- max(small$loss / large$loss - 1, 0) * df[2L] / df[1L]
  sign(ranks[[2L]] - ranks[[1L]]) * core_log_pearson_factor(f, df[1L], df[2L])
}

# Whether the second model can give every mean that the first can.
is_submodel <- function(models, orders) {
  designs <- Map(function(model, order) {
    design <- replace(model$design, "selected", list(model$fit$estimated))
    design_rows(design_rows(design, counted_rows(design)), order)
  }, models, orders)
  rows <- length(designs[[1L]]$ids)
  values <- function(field, default) lapply(designs, function(design) design[[field]] %||% rep(default, rows))
  weights <- lapply(values("weights", 1), proportions)
  if (!do.call(same_values, unname(values("response"))) || !same_values(weights[[1L]], weights[[2L]])) {
    return(FALSE)
  }
  inner <- cbind(design_matrix(designs[[1L]]), Reduce(`-`, values("offset", 0)))
  outer <- design_matrix(designs[[2L]])
  if (attr(designs[[2L]]$terms, "intercept") == 1L) {
    inner <- sweep(inner, 2L, inner[1L, ])
    outer[, -1L] <- sweep(outer, 2L, outer[1L, ])[, -1L]
  }
  left <- qr.qty(qr(outer, LAPACK = TRUE), inner)[-seq_len(ncol(outer)), , drop = FALSE]
  all(colSums(left^2) <= 1e-16 * colSums(inner^2))
}
