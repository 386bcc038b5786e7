# The formula and data behind a finished ANOVA, as a list of arguments for read_study().

afex_arguments <- function(fit) {
  data <- fit$data$long
  within <- lapply(names(attr(fit, "within")), as.name)
  between <- stats::delete.response(stats::terms(fit$lm))
  values <- stats::model.frame(fit$lm)[-1L]
  measured <- vapply(values, is.numeric, NA)
  # The covariates are crossed with the within factors too, as they were in the fit.
  effects <- if (length(attr(between, "term.labels")) > 0L) call("(", stats::formula(between)[[2L]])
  effects <- join_terms(c(effects, within), "*")
  if (length(within) > 0L) {
    crossed <- call("(", join_terms(within, "*"))
    effects <- bquote(.(effects) + Error(.(as.name(attr(fit, "id"))) / .(crossed)))
  }
  formula <- stats::as.formula(call("~", as.name(attr(fit, "dv")), effects), environment(between))
  list(
    formula = formula, data = data,
    covariates = covariates_formula(variable_expressions(between)[measured]),
    correction = attr(fit$anova_table, "correction"), adjustment = attr(fit$anova_table, "p_adjust_method"),
    type = afex_type(fit), sorted = TRUE
  )
}

afex_type <- function(fit) {
  if (attr(fit, "type") %in% c("2", "II")) 2L else 3L
}

# The tests as afex reports them: `columns` of corrected df and p, with the corrections' names in `about`.
corrected_tests <- function(strata, correction, adjustment) {
  tests <- strata_table(strata)
  correction <- if (!all(is.na(tests$epsilon))) c(GG = "Greenhouse-Geisser", HF = "Huynh-Feldt")[correction]
  correction <- unname(correction[!is.na(correction)])
  adjustment <- setdiff(adjustment, "none")
  if (length(c(correction, adjustment)) == 0L) {
    return(NULL)
  }
  epsilon <- unlist(lapply(strata, function(stratum) {
    epsilon <- if (identical(correction, "Huynh-Feldt")) huynh_feldt(stratum) else stratum$epsilon
    if (length(correction) == 0L || stratum$contrasts == 1) epsilon <- 1
    rep(epsilon, length(stratum$effects$effect))
  }))
  df <- list(df1_corrected = epsilon * tests$df1, df2_corrected = epsilon * tests$df2)
  p <- stats::pf(tests$f, df[[1L]], df[[2L]], lower.tail = FALSE)
  list(
    columns = c(df, list(p_corrected = stats::p.adjust(p, c(adjustment, "none")[1L]))),
    about = list(sphericity = correction, multiplicity = adjustment)
  )
}

# With Lecoutre's (1991) count of the subjects.
huynh_feldt <- function(stratum) {
  df <- stratum$df_error / stratum$contrasts
  scaled <- stratum$contrasts * stratum$epsilon
  estimate <- ((df + 1) * scaled - 2) / (stratum$contrasts * (df - scaled))
  min(1, max(estimate, stratum$epsilon, 1 / stratum$contrasts, na.rm = TRUE))
}

aov_arguments <- function(fit, data, covariates) {
  original <- attr(fit, "call") %||% fit$call
  if (!is.null(original$weights)) {
    refuse("unsupported", c(
      "Can't use an ANOVA with weights.",
      i = "Compare its models with {.fn bf_compare}."
    ))
  }
  formula <- stats::formula(stats::terms(fit))
  arguments <- if (inherits(fit, "aovlist")) {
    stratified_arguments(fit, formula, original, data)
  } else {
    check_no_model_arguments(data, NULL, NULL)
    frame_arguments(fitted_model_frame(fit), stats::terms(fit))
  }
  offset <- if (inherits(fit, "aovlist")) original$offset
  if ("(offset)" %in% names(arguments$data)) offset <- quote(`(offset)`)
  if (!is.null(offset)) {
    arguments$formula[[3L]] <- call("+", arguments$formula[[3L]], call("offset", offset))
  }
  c(arguments, list(covariates = covariates %||% fitted_covariates(arguments$formula, arguments$data)))
}

# A model frame's columns are named by their expressions, so the formula must use those as names.
frame_arguments <- function(frame, terms) {
  expressions <- variable_expressions(terms)
  as_names <- function(x) {
    position <- match(list(x), expressions)
    if (!is.na(position) && identical(x, expressions[[position]])) {
      name <- as.name(names(frame)[position])
      return(if (position %in% attr(terms, "offset")) call("offset", name) else name)
    }
    if (is.call(x)) x[-1L] <- lapply(as.list(x)[-1L], as_names)
    x
  }
  list(formula = as_names(stats::formula(terms)), data = frame)
}

# aov() with Error() keeps no data, so they are read again and checked against each of its strata.
stratified_arguments <- function(fit, formula, original, data) {
  if (inherits(fit[[1L]], "mlm")) {
    refuse("unsupported", c("This fit has several responses.", i = "Analyse each by itself."))
  }
  env <- environment(formula)
  data <- data %||% or_null(eval(original$data, env))
  extras <- if (!is.null(original$subset)) list(subset = rlang::new_quosure(original$subset, env))
  unchanged <- function() {
    labels <- grep("^Error[(]", attr(stats::terms(formula), "term.labels"), value = TRUE, invert = TRUE)
    fixed <- stats::reformulate(labels, formula[[2L]], env = env)
    design <- new_design(read_frame(fixed, data, extras, fitted = TRUE), as_family(NULL))
    rotated <- qr.qty(attr(fit, "error.qr"), cbind(design$response, model_columns(design)))
    ends <- cumsum(lengths(lapply(fit, `[[`, "residuals")))
    ends[length(ends)] == nrow(rotated) && all(vapply(seq_along(fit), function(k) {
      stratum <- fit[[k]]
      own <- rotated[ends[k] - rev(seq_along(stratum$residuals)) + 1L, , drop = FALSE]
      x <- own[, -1L, drop = FALSE]
      left <- qr.resid(qr(x[, colSums(x^2) > 1e-5, drop = FALSE]), own[, 1L])
      max(abs(left - stratum$residuals), abs(own[, 1L] - stratum$fitted.values - left)) <=
        1e-8 * max(abs(rotated[, 1L]))
    }, NA))
  }
  if (!isTRUE(or_null(unchanged()))) {
    refuse("changed_data", c(
      "This fit did not keep its data, and they have since changed or gone.",
      i = "Pass the formula and the data instead."
    ))
  }
  list(formula = formula, data = data, extras = extras)
}

# aov() fitted a slope to every number. A plain column with few values is an undeclared factor.
fitted_covariates <- function(formula, data) {
  terms <- stats::terms(formula, specials = "Error")
  variables <- variable_expressions(terms)[setdiff(which(in_effects(terms)), attr(terms, "specials")$Error)]
  covariates_formula(Filter(function(variable) {
    x <- eval(variable, data, environment(formula))
    transformed <- grepl("(", deparse1(variable), fixed = TRUE)
    is.numeric(x) && (transformed || length(unique(x)) > 10L)
  }, variables))
}

covariates_formula <- function(expressions) {
  if (length(expressions) > 0L) stats::as.formula(call("~", join_terms(expressions)))
}
