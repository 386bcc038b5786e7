# Priors that have parameters or an order, and are not group effects: their normalised densities, and draws.

term_factor <- function(term, parameters, layout) {
  tape <- term$tape
  checked <- length(tape$steps)
  ordered <- !is.null(term$ordered)
  places <- layout$firsts[[term$names[1L]]] - 1L + term$elements
  bounds <- unique(lapply(parameters[places], function(prior) c(prior$lower, prior$upper)))
  mass <- if (length(bounds) == 1L) truncated_log_mass(term, bounds[[1L]])
  if (is.null(mass)) {
    refuse_line(term$line, "{.var {term$item$name}} has bounds, and this prior can't be cut to them.", c(
      "A prior with parameters can be cut if it is normal, lognormal, logistic, Cauchy or exponential.",
      "Or choose a distribution, or a link, that keeps it in range."
    ))
  }
  values <- if (ordered) {
    vapply(term$ordered, compile_expression, 0L, tape)
  } else {
    add_step(tape, "parameter", name = term$names, values = term$elements)
  }
  densities <- lapply(values, function(value) {
    add_step(tape, "density", name = term$distribution, arguments = c(value, term$steps$arguments))
  })
  result <- Reduce(function(a, b) add_operation(tape, "+", a, b), densities)
  # One of the K! orders of the values is left.
  constant <- call("-", lfactorial(length(values)), times(length(values), mass))
  result <- add_operation(tape, "+", result, compile_sampled(constant, tape))
  if (ordered && bounds[[1L]][2L] < Inf) {
    margin <- call("-", bounds[[1L]][2L], term$ordered[[length(values)]])
    result <- add_operation(tape, "on_support", result, compile_expression(margin, tape))
  }
  list(
    tape = bind_term(term, parameters, layout, checked), rows = tape$rows, result = result,
    places = c(
      places, if (length(values) > 1L) layout$firsts[[term$names[2L]]] - 1L + seq_along(values[-1L])
    ),
    distribution = term$distribution, arguments = term$steps$arguments, bounds = bounds[[1L]],
    ordered = ordered
  )
}

# The expression for the log of a term's mass within `bounds`, or NULL if a tape can't compute it.
truncated_log_mass <- function(term, bounds) {
  cut <- bounds != term_support(term)
  if (!any(cut)) {
    return(0)
  }
  above <- lapply(bounds[cut], chance_above, term$distribution, unname(term$arguments))
  if (any(lengths(above) == 0L)) {
    NULL
  } else if (all(cut)) {
    bquote(log(.(above[[1L]]) - .(above[[2L]])))
  } else if (cut[1L]) {
    call("log", above[[1L]])
  } else {
    bquote(log1p(-.(above[[1L]])))
  }
}

chance_above <- function(limit, distribution, arguments) {
  last <- length(arguments)
  location <- arguments[[last - 1L]]
  score <- bquote(
    (.(location) - .(if (distribution == "lognormal") log(limit) else limit)) / .(arguments[[last]])
  )
  switch(distribution,
    normal = , lognormal = call("pnorm", score),
    logistic = call("plogis", score),
    gamma = if (identical(location, 1)) call("exp", call("*", -limit, arguments[[2L]])),
    "student t" = if (identical(arguments[[1L]], 1)) {
      bquote(0.5 + atan(.(score)) / .(pi))
    } else if (identical(location, limit)) {
      0.5
    },
    laplace = if (identical(location, limit)) 0.5
  )
}

# `draws`, with the factor's places drawn given the parameters that its arguments use.
draw_factor <- function(factor, draws) {
  if (length(factor$places) == 0L) {
    return(draws)
  }
  distribution <- distributions[[factor$distribution]]
  count <- nrow(draws) * length(factor$places)
  arguments <- lapply(factor$arguments, function(step) {
    rep_len(step_values(factor$tape, step, factor$rows, draws), count)
  })
  ends <- lapply(factor$bounds, function(bound) do.call(distribution$cdf, c(bound, arguments)))
  values <- do.call(distribution$quantile, c(list(stats::runif(count, ends[[1L]], ends[[2L]])), arguments))
  values <- matrix(pmin(pmax(values, factor$bounds[1L]), factor$bounds[2L]), nrow(draws))
  if (factor$ordered) {
    values <- matrix(values[order(row(values), values)], nrow(draws), byrow = TRUE)
    values <- values - cbind(0, values[, -ncol(values), drop = FALSE])
  }
  draws[, factor$places] <- values
  draws
}
