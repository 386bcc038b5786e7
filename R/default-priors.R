# The default priors of a formula's parameters. They are wide enough to allow any effect that the scale of
# the data makes plausible, and do not depend on how the predictors are coded.

prior_width <- 2.5

# `parameters` has each parameter's prior, or NULL where it needs a default. Gives what formula_priors() does.
with_default_priors <- function(parameters, design, family) {
  design <- design_rows(design, counted_rows(design))
  precisions <- if (has_precisions(family)) design$weights
  if (has_precisions(family)) design["weights"] <- list(NULL)
  response <- predictor_moments(design, family)
  columns <- length(design$columns)
  defaults <- which(lengths(parameters[seq_len(columns)]) == 0L)
  priors <- list(parameters = parameters)
  unexplained <- 1
  if (length(defaults) > 0L) {
    joint <- core_default_prior(design, family, defaults, runtime("Reading"))
    priors$parameters[defaults] <- coefficient_priors(joint, response, design$assign[defaults])
    priors$combined <- defaults
    priors$combinations <- cbind(joint$combinations, matrix(0, length(defaults), length(parameters) - columns))
    priors$notes <- default_prior_notes(joint, design, defaults)
    unexplained <- joint$unexplained
  }
  if (length(parameters) > columns && is.null(parameters[[columns + 1L]])) {
    # Without an intercept, the noise may have to make up the response's level too.
    missed <- if (family$link == "identity" && !0L %in% design$assign) unexplained * response$mean^2 else 0
    noise <- sqrt((response$noise^2 + missed) * mean(precisions %||% 1))
    priors$parameters[[columns + 1L]] <- scale_prior(family_row(family)$glm$prior(noise))
  }
  priors
}

# Each applies to a combination of the coefficients, and is labelled with what that makes of its own. The
# intercept's combination is plain enough to be named.
coefficient_priors <- function(joint, response, terms) {
  means <- response$mean * joint$means
  sds <- prior_width * response$sd * joint$sds
  shown_sds <- ifelse(terms == 0L, sds, prior_width * response$sd * joint$marginal_sds)
  shown_means <- ifelse(terms == 0L, means, response$mean * joint$marginal_means)
  shown_means[abs(shown_means) < 1e-9 * shown_sds] <- 0
  where <- ifelse(terms == 0L & ncol(joint$combinations) > 1L, " at the mean predictors", "")
  labels <- paste0("dnorm(", signif(shown_means, 3L), ", ", signif(shown_sds, 3L), ")", where, ", default")
  lapply(seq_along(terms), function(k) new_prior("normal", c(means[k], sds[k]), labels[k]))
}

scale_prior <- function(written) {
  spelling <- function_name(written)
  arguments <- as.list(written)[-1L]
  core <- do.call(distribution_spellings[[spelling]], arguments)
  label <- paste0(spelling, "(", toString(signif(unlist(arguments), 3L)), "), default")
  new_prior(core[[1L]], unlist(core[-1L]), label)
}

default_prior_notes <- function(joint, design, defaults) {
  slopes <- sum(design$assign > 0L)
  c(
    if (slopes > 1L && any(design$assign[defaults] > 0L)) {
      "The default priors are correlated, so that results do not depend on how the predictors are coded."
    },
    if (slopes > 1L && length(defaults) - length(joint$aliased) >= sum(design$weights %||% length(design$ids))) {
      paste(
        "The model can pass through every row, and the default priors let it, so it will predict poorly.",
        "Give the slopes a tighter prior, such as `priors = alist(. ~ dnorm(0, 1))`."
      )
    } else if (length(joint$aliased) > 0L) {
      paste0(
        "The data can't tell ", enumerate(backtick(design$columns[joint$aliased])),
        " from other columns, so the priors share out their effect."
      )
    }
  )
}

# The mean and SD of the linear predictor that the responses suggest, and their own SD. Weights count rows.
predictor_moments <- function(design, family) {
  weights <- design$weights
  total <- sum(weights %||% length(design$ids))
  average <- function(x) if (is.null(weights)) mean(x) else stats::weighted.mean(x, weights)
  positive_sd <- function(x) {
    if (all(x == x[1L])) max(abs(x), 1) else sqrt(average((x - average(x))^2) / (1 - 1 / max(total, 2)))
  }
  y <- design$response
  offset <- design$offset
  if (family$link == "identity") {
    if (!is.null(offset)) y <- y - offset
    # A proportion stands for trials that are each 0 or 1.
    sd <- if (has_trials(family_row(family))) 0.5 else positive_sd(y)
    return(list(mean = average(y), sd = sd, noise = sd))
  }
  link <- stats::make.link(family$link)
  typical <- if (any(y != 0)) average(abs(y)) else 0.5 / total
  level <- if (has_trials(family_row(family)) && family$link != "log") 0 else link$linkfun(typical)
  unit <- if (family$link %in% c("inverse", "sqrt")) level else 1
  list(mean = level - if (is.null(offset)) 0 else average(offset), sd = unit, noise = positive_sd(y))
}

# In format 1, only an intercept's prior applied to a combination, which was its `centre`.
saved_priors <- function(fit) {
  priors <- fit$priors
  if (length(priors$centre) > 0L) c(priors, list(combined = 1L, combinations = t(priors$centre))) else priors
}
