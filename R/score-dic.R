#' DIC from posterior draws
#'
#' The deviance information criterion of Spiegelhalter et al. (2002). Dbar is the deviance averaged
#' over the draws, and Dhat the deviance at the posterior mean of the parameters. The effective
#' number of parameters is `pD = Dbar - Dhat`, and `DIC = Dbar + pD`.
#'
#' @details
#' With a formula, the columns of `draws` are matched by name to the coefficients, as [lm()] names
#' them. `Intercept`, and brms's `b_` names, are understood too. A Gaussian model also needs `sigma`
#' or `sigma2`, and a Gamma model `shape` or `dispersion`. Dhat is taken at the mean of sigma or of
#' the shape, whichever column is given.
#'
#' The Monte Carlo error covers both Dbar and Dhat, and allows for autocorrelation and for chains that
#' disagree, so keep the draws in the order in which they were made. It is `NA` for a brms fit.
#'
#' Given only draws with a column called `deviance`, as JAGS monitors it, the penalty is pV, half its
#' variance.
#'
#' A negative pD means that the posterior mean is a poor summary of the draws. DIC is then invalid,
#' and a warning says so.
#'
#' @inheritParams score_deviance
#' @param x A fit from [fit_bayes()], rstanarm or brms; or for your own `draws`, a formula or a fit
#'   from [fit_ml()], [lm()] or [glm()]. A formula without draws is fitted by [fit_bayes()]. With
#'   `log_lik`, `x` is the draws.
#' @param draws Posterior draws: a matrix or data frame with a row for each draw, an array of
#'   iterations by chains by parameters, or an object from coda or posterior.
#' @param log_lik For any other model, a function of one draw (a named numeric vector) that returns
#'   the log likelihood: one value for each observation, or their sum.
#' @param groups A column or vector, such as a subject's ID, to make each group's rows one unit: see "Groups"
#'   in [occam-criteria].
#' @return A [score][occam_score], which also holds `dbar`, `dhat`, `pd`, the number of `draws`,
#'   their `deviances`, and the `effective_draws` of those.
#' @references Spiegelhalter, D. J., Best, N. G., Carlin, B. P. and van der Linde, A. (2002).
#'   Bayesian measures of model complexity and fit. *Journal of the Royal Statistical Society B*,
#'   64, 583-639.
#' @examples
#' score_dic(fit_bayes(dist ~ speed, cars))
#'
#' # Draws from the posterior of a normal mean and sigma, under the usual flat priors.
#' set.seed(1)
#' y <- cars$dist
#' sigma <- sd(y) * sqrt(49 / rchisq(4000, 49))
#' draws <- data.frame(Intercept = rnorm(4000, mean(y), sigma / sqrt(50)), sigma)
#'
#' score_dic(dist ~ 1, cars, draws)
#'
#' score_dic(draws, log_lik = function(theta) {
#'   dnorm(y, theta["Intercept"], theta["sigma"], log = TRUE)
#' })
#' @export
score_dic <- function(x, data = NULL, draws = NULL, family = NULL, log_lik = NULL, ..., groups = NULL) {
  if (is.null(log_lik)) {
    model <- read_posterior(x, data, draws, family, ..., labelled = !missing(groups))
    return(single_score(model, "dic", groups = group_codes(rlang::enquo(groups), model, data)))
  }
  check_no_model_arguments(data, family, c(model_extras(...), if (!missing(groups)) list(groups = NULL)))
  if (missing(x) == is.null(draws)) {
    refuse("argument", "With {.arg log_lik}, give the draws once and no model.")
  }
  function_dic(as_draws_table(draws %||% x), log_lik)
}

dic_score <- function(model, how) {
  draws <- scored_draws(model, how, pointwise = FALSE)
  if (is.null(draws$at_mean) && !is.null(draws$deviances)) {
    dic <- core_variance_dic(draws$deviances, draws$chains)
    note <- "The penalty is pV, half the variance of the deviance."
    return(new_dic(model, c(dic, dhat = dic$dbar - dic$penalty), draws$deviances, note))
  }
  if (is.null(draws$at_mean)) {
    refuse_as_declined("criterion", c(
      "DIC needs the likelihood at the posterior mean, which can't be computed for this model.",
      i = "Use WAIC or LOO, or give {.fn score_dic} the draws and a {.arg log_lik} function."
    ))
  }
  if (!is.null(how$groups) && !is.null(draws$by_group)) {
    return(marginal_dic(model, scored_groups(draws, how), draws$log_lik$draws))
  }
  if (!is.null(how$groups)) check_integrated(replace(draws, "units", list(as.vector(how$groups))), NULL)
  margins <- core_margins(draws$log_lik, runtime("Scoring draws"))
  influence <- if (!is.null(draws$mean_influence)) draws$mean_influence()
  margins_dic(model, margins, as.double(draws$at_mean()), influence, draws$chains, how$groups)
}

# With more, the Monte Carlo error of Dhat would cost more than DIC itself.
most_linearised <- 200L

# By group, with the groups' own effects integrated out. `values` are the draws of the parameters.
marginal_dic <- function(model, draws, values) {
  centre <- colMeans(values)
  free <- setdiff(seq_along(centre), draws$integrated)
  at <- function(points) {
    all <- matrix(centre, nrow(points), length(centre), byrow = TRUE)
    all[, free] <- points
    draws$by_group(draws$units, all)$log_lik %||% matrix(NA_real_, nrow(points), ncol(draws$log_lik))
  }
  influence <- if (length(free) <= most_linearised) {
    linearised(function(points) rowSums(at(points)), values[, free, drop = FALSE], step = 0.02)
  }
  margins <- list(by_draw = rowSums(draws$log_lik), by_row = row_shares(colMeans(draws$log_lik), draws$units))
  at_mean <- row_shares(drop(at(t(centre[free]))), draws$units)
  margins_dic(model, margins, at_mean, influence, draws$chains, draws$units, draws$question)
}

function_dic <- function(draws, log_lik) {
  if (!is.function(log_lik)) refuse_argument("log_lik", "a function", log_lik)
  values <- draws$values
  check_draws_finite(values)
  draw <- 0L
  size <- NULL
  log_lik_at <- function(theta) {
    value <- log_lik(theta)
    size <<- size %||% max(length(value), 1L)
    if (!is.numeric(value) || length(value) != size || anyNA(value)) {
      stop("It must return the same number of log likelihoods each time, with none missing.")
    }
    as.double(value)
  }
  progress <- runtime("Scoring draws")$report
  by_draw <- double(nrow(values))
  by_row <- 0
  withCallingHandlers(
    {
      at_mean <- log_lik_at(colMeans(values))
      for (draw in seq_along(by_draw)) {
        pointwise <- log_lik_at(values[draw, ])
        by_draw[draw] <- sum(pointwise)
        by_row <- by_row + pointwise
        if (draw %% 64L == 0L) progress(draw / length(by_draw))
      }
    },
    error = function(error) {
      where <- if (draw == 0L) "the posterior mean" else paste("draw", draw)
      refuse("log_lik", "{.arg log_lik} failed at {where}.", parent = error)
    }
  )
  margins <- list(by_draw = by_draw, by_row = by_row / length(by_draw))
  n <- if (size > 1L) size else NA_integer_
  totals <- function(points) apply(points, 1L, function(theta) sum(log_lik_at(theta)))
  influence <- or_null(linearised(totals, values))
  model <- list(basis = list(size = n), df = ncol(values))
  margins_dic(model, margins, at_mean, influence, draws$chains, NULL)
}

# The change in `f`, which takes points in rows, from the mean of the draws to each one, to first order. The
# differences are taken along uncorrelated directions, each a small part of a standard deviation long.
linearised <- function(f, values, step = 1e-3) {
  centre <- colMeans(values)
  decomposition <- qr(sweep(values, 2L, centre), tol = 1e-12)
  kept <- seq_len(decomposition$rank)
  step <- step / sqrt(nrow(values))
  moves <- step * qr.R(decomposition)[, order(decomposition$pivot), drop = FALSE]
  points <- sweep(rbind(moves[kept, , drop = FALSE], -moves[kept, , drop = FALSE]), 2L, centre, `+`)
  ends <- f(`colnames<-`(points, names(centre)))
  slopes <- (ends[kept] - ends[length(kept) + kept]) / (2 * step)
  qr.qy(decomposition, c(slopes, double(nrow(values) - length(kept))))
}

# `influence` is what linearised() gives for the log likelihood, or NULL if the error of Dhat is unknown.
margins_dic <- function(model, margins, at_mean, influence, chains, groups,
                        question = question_note(model, groups, "dic")) {
  impossible <- which(!is.finite(margins$by_draw))
  if (length(impossible) > 0L || !all(is.finite(at_mean))) {
    where <- if (length(impossible) > 0L) paste("draw", impossible[1L]) else "the posterior mean"
    refuse("draws", c(
      "The log likelihood is not finite at {where}.",
      i = "Check that the draws are from this model, on the scale of its link."
    ))
  }
  dic <- core_dic(margins, at_mean, as.double(influence %||% (margins$by_draw * NA)), chains)
  negative <- if (dic$penalty < -1e-9 * abs(dic$dbar)) {
    caution(
      "negative_pd", "pD is negative (", format_digits(dic$penalty, 3L), "), so DIC is invalid ",
      "here: the posterior mean is a poor summary of these draws."
    )
  }
  if (is.na(sample_size(model$basis))) dic$pointwise <- NULL
  new_dic(model, dic, -2 * margins$by_draw, c(negative, question), groups)
}

new_dic <- function(model, dic, deviances, notes, groups = NULL) {
  new_score(
    "dic", model, dic$pointwise, dic$dbar + dic$penalty, dic$penalty,
    notes = notes, mcse = nan_as_na(dic$mcse), units = groups, grouped = !is.null(groups),
    deviance = dic$dhat, dbar = dic$dbar, dhat = dic$dhat, pd = dic$penalty, draws = length(deviances),
    effective_draws = dic$effective_draws, deviances = deviances
  )
}

#' @export
report.occam_dic <- function(x) {
  score_report(x, c(
    paste0(toString(paste(c("Dbar", "Dhat", "pD"), format_fixed(c(x$dbar, x$dhat, x$pd)))), "."),
    paste0(monte_carlo_finding(x$mcse, x$draws), " (", format_count(round(x$effective_draws)), " effective).")
  ))
}
