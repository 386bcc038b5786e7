# The quantities that a Bayesian fit reports. Its `draws` are of what was sampled, which may be something
# else: the gaps between cutpoints, say, or partial correlations.

# A list of each quantity's name, `term`; the label of its `prior`; and whether it is a group's `effect`.
reported_terms <- function(fit) {
  priors <- fit$priors$parameters
  .subset2(fit, "reported") %||% list(
    term = names(priors), prior = unname(vapply(priors, `[[`, "", "label")), effect = logical(length(priors))
  )
}

# A matrix of draws by those of the reported quantities that are named.
reported_draws <- function(fit, terms = reported_terms(fit)$term) {
  if (identical(terms, colnames(fit$draws))) {
    return(fit$draws)
  }
  derived <- .subset2(fit, "derived")
  values <- fit$draws[, match(terms, colnames(fit$draws)), drop = FALSE]
  own <- terms %in% colnames(derived)
  if (any(own)) values[, own] <- derived[, terms[own]]
  transformed <- !own & !terms %in% colnames(fit$draws)
  if (any(transformed)) values[, transformed] <- named_effects(fit, terms[transformed])
  colnames(values) <- terms
  values
}

has_mode <- function(fit) {
  !identical(.subset2(fit, "mode"), "none")
}
