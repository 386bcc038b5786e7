# Where the search for a posterior's peaks starts.

# `start` as a named list of numbers.
check_start <- function(start) {
  start <- as.list(start)
  valid <- function(x) is.numeric(x) && length(x) > 0L && all(is.finite(x))
  if (length(start) > 0L && !(rlang::is_dictionaryish(start) && all(vapply(start, valid, NA)))) {
    refuse_argument("start", "a named list of finite numbers", start)
  }
  start
}

# Writes the user's values, which are NA where there are none, over `centre`.
apply_start <- function(centre, given, priors) {
  for (j in which(!is.na(given))) {
    if (!is_inside(given[j], priors[[j]])) {
      refuse("start", c(
        "The start of {.var {names(priors)[j]}}, {given[j]}, is impossible.",
        i = "It must lie strictly between {priors[[j]]$lower} and {priors[[j]]$upper}."
      ))
    }
    centre[j] <- given[j]
  }
  centre
}

is_inside <- function(values, prior) {
  is.finite(values) & values > prior$lower & values < prior$upper
}

# The guess if the prior allows it, or its median, or some point inside its bounds.
central_value <- function(prior, guess = NULL) {
  if (isTRUE(is_inside(guess, prior))) {
    return(guess)
  }
  quantiles <- if (length(prior$arguments) > 0L) prior_quantiles(prior, c(0.5, 0.75, 0.25))
  # The median of a vague gamma prior is all but 0.
  quantiles <- quantiles[quantiles - prior$lower > 1e-12]
  values <- c(quantiles, (prior$lower + prior$upper) / 2, prior$lower + 1, prior$upper - 1, 0)
  values[is_inside(values, prior)][1L]
}

prior_quantiles <- function(prior, p) {
  do.call(distributions[[prior$distribution]]$quantile, c(list(p), prior$arguments))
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

# The `given` points, one in each row, and others `scattered` about the first.
search_starts <- function(given, priors, likelihood, design) {
  scattered <- if (is_unimodal(likelihood, priors)) {
    given[0L, , drop = FALSE]
  } else {
    scattered_starts(priors, given[1L, ], design)
  }
  list(given = given, scattered = scattered)
}

# True if the log posterior of the coefficients is concave. A prior that contradicts the data can still make a
# second peak, at which an unknown scale is large; but the direct sampler finds that for itself.
is_unimodal <- function(likelihood, priors) {
  if (!is.null(likelihood$tape)) {
    return(FALSE)
  }
  family <- likelihood$family
  named <- setdiff(likelihood$coefficients, priors$combined)
  kinds <- vapply(priors$parameters[named], `[[`, "", "distribution")
  direct <- is_least_squares(family) && !"uniform" %in% kinds
  !family$link %in% family_row(family)$glm$nonconcave && all(kinds %in% c("normal", "uniform", "flat")) &&
    (direct || length(likelihood$scale) == 0L || !"normal" %in% kinds)
}

# Points spread over the priors, nearer to `centre` at several scales, and over the values of the data, where
# a location would be. They follow an additive recurrence, so they are even and use no random numbers.
scattered_starts <- function(priors, centre, design) {
  # Many rows make each point dearer, and the posterior smoother.
  count <- min(max(2e6 %/% (length(centre) * length(design$ids)), 32L), 256L)
  cycle <- c("prior", "response", "tenth", "prior", "nearby", "predictors", "prior", "hundredth")
  kinds <- rep_len(cycle, count)
  response <- spread_values(list(design$response))
  predictors <- spread_values(Filter(is.numeric, design$variables)) %||% response
  centre <- drop(prior_combinations(priors) %*% centre)
  points <- vapply(seq_along(centre), function(j) {
    prior <- priors$parameters[[j]]
    p <- 0.001 + 0.998 * ((seq_along(kinds) * sqrt(2 + (j - 1) * pi)) %% 1)
    nearby <- max(abs(centre[j]), 1) * stats::qnorm(p)
    wide <- if (length(prior$arguments) > 0L) prior_quantiles(prior, p) - centre[j] else 3 * nearby
    choices <- cbind(
      centre[j] + cbind(prior = wide, tenth = wide / 10, hundredth = wide / 100, nearby = nearby),
      response = response[ceiling(p * length(response))],
      predictors = predictors[ceiling(p * length(predictors))]
    )
    values <- choices[cbind(seq_along(kinds), match(kinds, colnames(choices)))]
    # A prior that is cut at a bound, as a half-Cauchy is, is reflected there.
    values <- ifelse(values < prior$lower, 2 * prior$lower - values, values)
    ifelse(is_inside(values, prior), values, centre[j])
  }, double(length(kinds)))
  uncombine(priors, points)
}

# Some of each variable's values, in order.
spread_values <- function(variables) {
  values <- lapply(variables, function(x) unclass(x)[round(seq(1, length(x), length.out = 64L))])
  if (length(values) > 0L) sort(as.double(unlist(values)))
}
