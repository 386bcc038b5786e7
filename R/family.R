# A family is kept as its two names, which is all that the core needs and all that a fit saves.

glm_distributions <- Filter(function(row) !is.null(row$glm), distributions)
names(glm_distributions) <- vapply(glm_distributions, function(row) row$glm$family, "")
family_links <- lapply(glm_distributions, function(row) row$glm$links)

family_row <- function(family) {
  glm_distributions[[family$family]]
}

# The mean in terms of the linear predictor. For ordered categories, these are distribution functions.
link_means <- alist(
  identity = eta, log = exp(eta), inverse = 1 / eta, sqrt = eta^2, logit = plogis(eta), probit = pnorm(eta),
  cloglog = -expm1(-exp(eta)), loglog = exp(-exp(-eta)), cauchit = 0.5 + atan(eta) / (4 * atan(1))
)

as_family <- function(family) {
  if (is.null(family)) {
    return(list(family = "gaussian", link = "identity"))
  }
  family <- resolve_family(family)
  check_has_likelihood(family$family)
  if (is.null(family_links[[family$family]])) {
    refuse("family", c(
      "Can't fit the {.val {family$family}} family.",
      i = "Use one of {.val {names(family_links)}}, or score a fit from another package."
    ))
  }
  if (!is_core_family(family)) {
    refuse("family", c(
      "Can't fit the {family$family} family with the {.val {family$link}} link.",
      i = "Its links are {.val {family_links[[family$family]]}}."
    ))
  }
  list(family = family$family, link = family$link)
}

# Takes a family as glm() does: an object, its function, or the function's name.
resolve_family <- function(family) {
  if (inherits(family, "family")) {
    return(family)
  }
  if (rlang::is_string(family)) {
    name <- if (family == "gamma") "Gamma" else family
    return(list(family = name, link = family_links[[name]][1L]))
  }
  made <- if (is.function(family)) tryCatch(family(), error = function(error) NULL)
  if (!inherits(made, "family")) {
    refuse_argument("family", "a family such as binomial() or Gamma()", family)
  }
  made
}

is_family_like <- function(x) {
  inherits(x, c("family", "function", "character"))
}

is_core_family <- function(family) {
  family$link %in% family_links[[family$family]]
}

check_has_likelihood <- function(name) {
  if (startsWith(name, "quasi")) {
    refuse("no_likelihood", c(
      "The {.val {name}} family has no likelihood, so it has no deviance to score.",
      i = "Use a full family. For overdispersed counts, score a fit from {.fn MASS::glm.nb}."
    ))
  }
}

has_dispersion <- function(family) {
  !is.null(family_row(family)$glm$scale)
}

has_precisions <- function(family) {
  family_row(family)$glm$weights == "precisions"
}

has_trials <- function(distribution) {
  distribution$response == "proportion"
}

is_least_squares <- function(family) {
  family$family == "gaussian" && family$link == "identity"
}

stats_family <- function(family) {
  getExportedValue("stats", family$family)(link = stats::make.link(family$link))
}

describe_family <- function(family) {
  if (is_least_squares(family)) {
    return("Gaussian model")
  }
  name <- paste0(toupper(substr(family$family, 1L, 1L)), substring(family$family, 2L))
  paste0(name, " model (", family$link, " link)")
}

# `weights` are precisions for the Gaussian and trials for the binomial, which gives proportions.
random_responses <- function(family, mean, dispersion, weights) {
  row <- family_row(family)
  values <- list(mean = mean, dispersion = dispersion, precisions = weights, trials = weights)
  arguments <- lapply(as.list(row$glm$density)[-(1:2)], eval, values, baseenv())
  responses <- do.call(row$random, c(list(length(mean)), arguments))
  if (has_trials(row)) responses / weights else responses
}
