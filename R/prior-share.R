# The share of a prior at which a model is defined for every row. Draws are of the parameters' normal scores.
# If few of the prior's own pass, a proposal is moved towards those that get through the most rows: the
# cross-entropy method.

# Gives the `share` that passes a `test`, and the `error` of its logarithm. It draws until that is about the
# error of a bridge with `count` draws.
defined_share <- function(priors, test, design, count, seed) {
  size <- length(priors$parameters)
  stream <- 0
  draw <- function(proposal, wanted) {
    batch <- min(wanted, 2^21 %/% size)
    normals <- stats::qnorm(core_uniforms(batch * size, seed, stream <<- stream + 1))
    draws <- proposal_draws(proposal, matrix(normals, batch))
    c(draws, list(failures = first_failures(prior_draws(priors, draws$scores), test, design)))
  }
  proposal <- share_proposal(function(proposal) draw(proposal, max(2000, 500 * size)))
  weights <- double()
  tried <- 0
  repeat {
    draws <- draw(proposal, max(count, tried))
    weights <- c(weights, exp(draws$log_weights[draws$failures == Inf]))
    tried <- tried + length(draws$failures)
    passes <- effective_size(weights)
    variance <- 1 / passes - 1 / tried
    if (variance < 0.4 / count || tried * size >= most_share_values) break
  }
  check_passes(passes)
  list(share = sum(weights) / tried, error = sqrt(variance))
}

# The same for priors that depend on one another, which have no such scores: by counting the prior's own draws.
counted_share <- function(priors, test, design, count, seed) {
  local_seed(floor(seed[1L] * .Machine$integer.max))
  passes <- tried <- 0
  repeat {
    passes <- passes + sum(first_failures(uncut_prior_sample(priors, count), test, design) == Inf)
    tried <- tried + count
    variance <- 1 / passes - 1 / tried
    if (variance < 0.4 / count || tried * length(priors$parameters) >= most_share_values) break
  }
  check_passes(passes)
  list(share = passes / tried, error = sqrt(variance))
}

most_share_values <- 2^23

check_passes <- function(passes) {
  if (passes < 25) {
    decline(
      "The model is undefined under nearly all of its prior, as where a mean must be positive and is not.",
      "Use a link that keeps it in range, such as the log or the logit, or tighter priors."
    )
  }
}

effective_size <- function(weights) {
  if (any(weights > 0)) 1 / sum(proportions(weights)^2) else 0
}

# NULL for the prior itself, or the `centre`, `axes` and `sds` of a normal distribution.
share_proposal <- function(draw, most_moves = 40L, kept_share = 0.1) {
  proposal <- NULL
  settled <- 0L
  for (move in seq_len(most_moves)) {
    draws <- draw(proposal)
    level <- -sort(-draws$failures)[kept_share * length(draws$failures)]
    settled <- settled + (mean(draws$failures == Inf) > kept_share / 5)
    if ((level == Inf && move == 1L) || settled > 6L) break
    # Many draws may fail at the same row.
    beyond <- draws$failures > level
    kept <- if (mean(beyond) > kept_share / 5) beyond else draws$failures >= level
    proposal <- fitted_proposal(draws$scores[kept, , drop = FALSE], draws$log_weights[kept])
  }
  proposal
}

fitted_proposal <- function(scores, log_weights) {
  # Uneven weights are tempered, so that a few draws can't shrink it.
  enough <- min(20 * ncol(scores), nrow(scores) / 4)
  while (effective_size(core_normalise(log_weights)) < enough) log_weights <- 0.9 * log_weights
  moments <- stats::cov.wt(scores, core_normalise(log_weights))
  spectrum <- eigen(moments$cov, symmetric = TRUE)
  # A cut narrows the prior but leaves its tail, so the narrow axes are widened.
  narrowed <- pmax(1 - spectrum$values, 0)
  list(centre = moments$center, axes = spectrum$vectors, sds = sqrt(spectrum$values * (1 + narrowed)))
}

proposal_draws <- function(proposal, normals) {
  if (is.null(proposal)) {
    return(list(scores = normals, log_weights = double(nrow(normals))))
  }
  scores <- normals %*% (t(proposal$axes) * proposal$sds) + rep(proposal$centre, each = nrow(normals))
  list(scores = scores, log_weights = sum(log(proposal$sds)) + rowSums(normals^2 - scores^2) / 2)
}

prior_draws <- function(priors, scores) {
  # Further out, a score's probability would round to 1.
  uniforms <- stats::pnorm(pmin(scores, 8))
  for (j in seq_along(priors$parameters)) {
    uniforms[, j] <- truncated_quantiles(priors$parameters[[j]], uniforms[, j])
  }
  uncombine(priors, uniforms)
}

# Most draws that fail do so within a few rows, and are spared the rest.
first_failures <- function(draws, test, design) {
  failures <- rep(Inf, nrow(draws))
  rows <- length(design$ids)
  done <- 0
  while (done < rows && length(left <- which(failures == Inf)) > 0L) {
    size <- min(max(done, 4), max(2^21 %/% length(left), 1), rows - done)
    failures[left] <- done + test(draws[left, , drop = FALSE], design_rows(design, done + seq_len(size)))
    done <- done + size
  }
  failures
}
