# nlme. Its `weights` are a model of the variance, and so are part of the model.

#' @export
as_model.lme <- function(x, ...) {
  # gamm() leaves the working weights of penalised quasi-likelihood in its data.
  if (inherits(x, "glmmPQL") || all(c("zz", "invwt") %in% names(x[["data"]]))) {
    refuse_likelihood(
      x, "penalised quasi-likelihood is not a likelihood of the data", "Use `lme4::glmer()` or `mgcv::gam()`."
    )
  }
  if (!class(x)[1L] %in% c("lme", "gls", "nlme", "gnls")) {
    return(unchecked_model(x))
  }
  call <- x$call
  call[[1L]] <- call("::", quote(nlme), as.name(class(x)[1L]))
  call[[2L]] <- fitted_formula(x)
  if (x$method == "REML") {
    call$data <- x[["data"]] %||% call$data
    return(refit_by_ml(x, call, list(method = "ML")))
  }
  if (inherits(x, c("nlme", "gnls"))) nonlinear_nlme_model(x) else linear_nlme_model(x, call)
}

#' @export
as_model.gls <- as_model.lme

linear_nlme_model <- function(x, call) {
  structures <- x$modelStruct
  slopes <- lapply(unlist(if (!is.null(structures$reStruct)) stats::formula(structures$reStruct)), `[[`, 2L)
  frame <- nlme_frame(x, with_variables(x$terms, lapply(slopes, function(x) call("(", x))))
  effects <- if (!is.null(structures$reStruct)) lme_effects(x, frame, slopes)
  likelihood <- c(likelihood_of(~ normal(y, mean, sd * stretch), "real", "precisions"), gaussian = TRUE)
  values <- function(rows) {
    sd <- if (is.null(rows$data)) {
      attr(x$residuals, "std")
    } else {
      x$sigma * relative_sd(structures$varStruct, rows$data)
    }
    list(eta = linear_predictor(rows, x$terms, nlme_coefficients(x), x$contrasts), mean = quote(eta), sd = sd)
  }
  if (is.null(structures$corStruct)) {
    return(regression_model(x, frame, likelihood, values, effects, data = x[["data"]], call = call))
  }
  groups <- if (is.data.frame(x$groups)) x$groups[[ncol(x$groups)]] else x$groups
  regression_model(
    x, frame, likelihood_of(NULL, "real", "precisions"), values, effects, data = x[["data"]],
    pointwise = or_null(correlated_deviance(x, groups, effects$factors)),
    basis = if (is.null(effects) && !is.null(groups)) list(clusters = as_codes(groups)),
    group_counts = if (is.null(effects)) symmetric_counts(x, frame, groups)
  )
}

# Compound symmetry is a random intercept by another name, and has its BIC.
symmetric_counts <- function(x, frame, groups) {
  if (inherits(x$modelStruct$corStruct, "corCompSymm") && !is.null(groups)) {
    term <- list(
      name = "", codes = groups, columns = matrix(1, length(groups)), covariance = diag(1), parameters = 1
    )
    group_counts(group_effects(list(term), NULL, fixed_columns(x, frame)), NULL)
  }
}

nlme_coefficients <- function(x) {
  if (is.list(x$coefficients)) x$coefficients$fixed else x$coefficients
}

# nlme drops the rows that lack any variable before it computes a term.
nlme_frame <- function(x, formula) {
  data <- x[["data"]] %||% recover_data(x)
  others <- lapply(x$modelStruct[names(x$modelStruct) != "reStruct"], function(part) {
    nlme::asOneFormula(stats::formula(part))
  })
  grouping <- if (is.data.frame(x$groups)) nlme::getGroupsFormula(x)
  formula <- with_variables(formula, lapply(unique(unlist(lapply(c(others, grouping), all.vars))), as.name))
  used <- intersect(c(all.vars(fitted_formula(x)), all.vars(formula)), names(data))
  if (length(used) > 0L) {
    complete <- stats::reformulate(backtick(used), env = environment(formula))
    data <- as.data.frame(data)[row.names(frame_from_call(x, complete, data, "subset")), , drop = FALSE]
  }
  frame_from_call(x, formula, data, NULL)
}

# Its terms stand innermost first, and its groups outermost first.
lme_effects <- function(x, frame, slopes) {
  structure <- x$modelStruct$reStruct
  data <- as.data.frame(x[["data"]] %||% recover_data(x) %||% frame)[row.names(frame), , drop = FALSE]
  z <- stats::model.matrix(
    structure, droplevels(data), x$contrasts[intersect(names(x$contrasts), unlist(lapply(slopes, all.vars)))]
  )
  term <- rep(seq_along(structure), attr(z, "ncols"))
  terms <- lapply(seq_along(structure), function(k) {
    outer <- names(x$groups)[seq_len(match(names(structure)[k], names(x$groups)))]
    list(
      name = paste(backtick(outer), collapse = ":"), codes = x$groups[[names(structure)[k]]],
      columns = z[, term == k, drop = FALSE], covariance = as.matrix(structure[[k]]) * x$sigma^2,
      parameters = length(stats::coef(structure[[k]]))
    )
  })
  # A sigma that was fixed must stay so.
  predictor <- if (!isTRUE(attr(x$modelStruct, "fixedSigma"))) {
    function(rows, coefficients) linear_predictor(rows, x$terms, coefficients, x$contrasts)
  }
  group_effects(terms, slopes, fixed_columns(x, frame), predictor)
}

# Of new rows, over sigma.
relative_sd <- function(structure, data) {
  if (is.null(structure) || inherits(structure, "varComb")) {
    return(Reduce(`*`, lapply(structure, relative_sd, data), 1))
  }
  formula <- stats::formula(structure)
  covariate <- or_null(eval(nlme::getCovariateFormula(formula)[[2L]], data, baseenv()))
  strata <- all.vars(nlme::getGroupsFormula(formula))
  parameter <- stats::coef(structure, unconstrained = FALSE, allCoef = TRUE)
  if (length(strata) > 0L) parameter <- parameter[do.call(paste, c(data[strata], sep = "*"))]
  sd <- switch(if (is.null(covariate)) "" else class(structure)[1L],
    varIdent = if (length(parameter) > 0L) parameter else 1,
    varFixed = sqrt(abs(covariate)),
    varPower = abs(covariate)^parameter,
    varExp = exp(covariate * parameter)
  )
  sd %||% decline("Can't carry this model of the variance over to new rows.", "Compare it in sample.")
}

# Each group's Cholesky factor makes its rows independent, given any effects.
correlated_deviance <- function(x, groups, factors, sd = attr(x$residuals, "std")) {
  residuals <- if (is.matrix(x$residuals)) x$residuals[, 1L] else as.double(x$residuals)
  columns <- do.call(cbind, c(list(residuals), lapply(factors, `[[`, "columns"))) / sd
  correlations <- if (!is.null(x$modelStruct$corStruct)) nlme::corMatrix(x$modelStruct$corStruct)
  members <- split(seq_along(residuals), groups %||% 1L, drop = TRUE)
  for (group in if (!is.null(correlations)) names(members)) {
    rows <- members[[group]]
    root <- chol(if (is.list(correlations)) correlations[[group]] else correlations)
    columns[rows, ] <- backsolve(root, columns[rows, , drop = FALSE], transpose = TRUE)
    sd[rows] <- sd[rows] * diag(root)
  }
  owner <- rep(0:length(factors), c(1L, vapply(factors, function(factor) ncol(factor$columns), 0L)))
  for (k in seq_along(factors)) factors[[k]]$columns <- columns[, owner == k, drop = FALSE]
  values <- list(y = columns[, 1L], eta = double(length(sd)), sd = as.double(sd))
  likelihood <- list(
    density = quote(normal(y, eta, 1) - log(sd)), values = values, effects = factors, gaussian = TRUE
  )
  likelihood_deviance(likelihood)$pointwise
}

nonlinear_nlme_model <- function(x) {
  formula <- fitted_formula(x)
  formula[[3L]] <- 1
  frame <- nlme_frame(x, formula)
  if (!same_values(as.double(frame[[1L]]), as.double(as.matrix(x$fitted + x$residuals)[, 1L]))) {
    return(unchecked_model(x, notes = "Its data have changed since it was fitted."))
  }
  likelihood <- likelihood_of(NULL, "real", "precisions")
  if (inherits(x, "gnls")) {
    # Its sigma is not the maximum-likelihood one.
    sd <- attr(x$residuals, "std") * sqrt(1 - x$dims$p / x$dims$N)
    basis <- if (!is.null(x$modelStruct$corStruct) && !is.null(x$groups)) list(clusters = as_codes(x$groups))
    return(
      regression_model(
        x, frame, likelihood, pointwise = or_null(correlated_deviance(x, x$groups, NULL, sd)), basis = basis
      )
    )
  }
  # A parameter that varies between groups is limited by their number, as its variance is.
  structure <- x$modelStruct$reStruct
  varying <- lapply(rev(structure), nlme::Names)
  first <- tabulate(rep(seq_along(varying), lengths(varying))[!duplicated(unlist(varying))], length(varying))
  counts <- rep(x$dims$ngrps[names(varying)], first + lengths(lapply(rev(structure), stats::coef)))
  regression_model(
    x, frame, likelihood, basis = list(focus = "marginal"), group_counts = unname(counts),
    notes = "Its likelihood is the linear approximation of Lindstrom and Bates."
  )
}
