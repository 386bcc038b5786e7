# survival, and AER's tobit(). Weights are copies.

# A Surv() as a response and its censoring, which a basis describes.
censored_response <- function(y) {
  type <- attr(y, "type")
  y <- unname(unclass(y))
  status <- y[, ncol(y)]
  time <- y[, if (type == "counting") 2L else 1L]
  censoring <- switch(type,
    left = ifelse(status == 1, 0, -Inf),
    interval = ifelse(status == 3, y[, 2L] - time, c(Inf, 0, -Inf)[status + 1L]),
    ifelse(status == 1, 0, Inf)
  )
  list(response = time, censoring = censoring)
}

# The density is that of the time itself, even where the model is of its logarithm.
#' @export
as_model.survreg <- function(x, ...) {
  about <- if (rlang::is_string(x$dist) && class(x)[1L] %in% c("survreg", "tobit")) {
    survival::survreg.distributions[[x$dist]]
  }
  errors <- about[["dist"]] %||% x$dist
  link <- if (!is.null(about)) c(extreme = "cloglog", gaussian = "probit", logistic = "logit")[errors]
  if (is.null(link) || is.na(link)) {
    return(unchecked_model(x, if (is.character(x$dist)) x$dist))
  }
  exact <- call(
    c(extreme = "extreme_value", gaussian = "normal", logistic = "logistic")[[errors]], quote(time),
    quote(eta), quote(scale)
  )
  density <- bquote(observed * (.(exact) - log_slope) + (1 - observed) * .(interval_density(link)))
  strata <- variable_names(x$terms)[attr(x$terms, "specials")$strata]
  values <- function(rows) {
    y <- censored_response(rows$frame[[1L]])
    transform <- function(time) if (is.null(about$trans)) time else log(pmax(time, 0))
    observed <- y$censoring == 0
    list(
      eta = linear_predictor(rows, x$terms, x$coefficients, x$contrasts, ignore = strata),
      scale = if (length(strata) > 0L) x$scale[as.character(rows$frame[[strata[1L]]])] else x$scale,
      observed = observed, time = transform(y$response),
      log_slope = if (is.null(about$trans)) 0 else log(y$response),
      lower = ifelse(y$censoring > 0, transform(y$response), -Inf),
      upper = ifelse(observed, Inf, transform(y$response + pmax(y$censoring, 0)))
    )
  }
  likelihood <- list(density = density, response = "censored", weights = "copies")
  regression_model(x, with_fixed_events(x), likelihood, values)
}

# Surv() reads a status of 1 as censored only if some other is 2, which new rows may lack.
with_fixed_events <- function(x) {
  frame <- x[["model"]] %||% frame_from_call(x, x$terms)
  written <- attr(attr(frame, "terms"), "predvars")[[2L]]
  if (is_call_to(written, "Surv") && attr(frame[[1L]], "type") != "interval") {
    written <- match.call(survival::Surv, written)
    name <- intersect(c("event", "time2"), names(written))[1L]
    status <- or_null(eval(written[[name]], recover_data(x), environment(x$terms)))
    if (is.numeric(status) && any(status == 2, na.rm = TRUE)) {
      written[[name]] <- call("==", written[[name]], 2)
    }
    attr(attr(frame, "terms"), "predvars")[[2L]] <- written
  }
  frame
}

# A partial likelihood is of the order of events within risk sets, and is no sum over rows.
#' @export
as_model.coxph <- function(x, ...) {
  y <- x[["y"]] %||% stats::model.frame(x)[[1L]]
  plain <- class(x)[1L] %in% c("coxph", "coxph.null", "coxph.penal", "clogit")
  if (!plain || !attr(y, "type") %in% c("right", "counting")) {
    return(unchecked_model(x, x$method))
  }
  ids <- utils::type.convert(rownames(y) %||% seq_len(nrow(y)), as.is = TRUE)
  design <- with_sources(c(censored_response(y), list(ids = ids, weights = x$weights, terms = x$terms)), x)
  variables <- variable_expressions(x$terms)
  strata <- vapply(Filter(function(x) is_call_to(x, "strata"), variables), function(x) toString(x[-1L]), "")
  risk_sets <- paste0(
    "its risk sets (", x$method, " ties", if (attr(y, "type") == "counting") ", delayed entry",
    if (length(strata) > 0L) paste(", strata of", toString(sort(strata))), ")"
  )
  basis <- design_basis(
    design, "density", "censored", "copies", foreign = TRUE,
    partial = c(risk_sets, "Compare Cox models that have the same strata and ties."),
    focus = if (any(startsWith(vapply(variables, function_name, ""), "frailty"))) "conditional"
  )
  claimed <- claimed_log_lik(x)
  model_of(
    x, "occam_model_claimed", replace(basis, "counts", "events"), attr(claimed, "df"),
    in_sample = list(deviance = -2 * as.numeric(claimed))
  )
}
