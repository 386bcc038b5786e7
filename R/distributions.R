# The distributions that a family, a prior or an alist() model may name. Their densities are in the core.

reals <- c(-Inf, Inf)
positives <- c(0, Inf)

# One row for each distribution, whose functions take the core's arguments:
#   measure   "density" or "probability"
#   response  what add_response() reads for it
#   support   for those that can be a prior, with `quantile` and `cdf`
#   domains   the range of each argument, where it does not depend on the others
#   trials    which argument, if any, is a number of trials
#   spliced   whether its last argument is a vector, whose elements the core takes one by one
#   outside   whether a response is impossible, given the arguments that are known
#   glm       if it is a GLM family: its name and `links` there, and those under which its log likelihood is
#             `nonconcave`; the `domains` of the linear predictor under those that limit it;
#             what `weights` mean; its `density` in the mean; and
#             any `scale` parameter, whose `power` is the dispersion, with its default `prior`
#             and, if the mean deviance is not its maximum-likelihood estimate, a way to `maximise`
distributions <- list(
  normal = list(
    measure = "density", response = "real", support = function(...) c(-Inf, Inf),
    quantile = function(p, m, s) stats::qnorm(p, m, s), random = function(n, m, s) stats::rnorm(n, m, s),
    cdf = function(...) stats::pnorm(...), domains = list(reals, positives),
    glm = list(
      family = "gaussian", links = c("identity", "log", "inverse"), weights = "precisions",
      nonconcave = c("log", "inverse"),
      density = quote(normal(y, mean, sqrt(dispersion / precisions))),
      scale = "sigma", dispersion = "sigma2", power = 2, prior = function(sd) call("dexp", 1 / sd)
    )
  ),
  binomial = list(
    measure = "probability", response = "proportion", random = function(n, size, p) stats::rbinom(n, size, p),
    outside = function(y, size, p) exceeds_trials(y, size), domains = list(positives, c(0, 1)), trials = 1L,
    glm = list(
      family = "binomial", links = c("logit", "probit", "cauchit", "cloglog", "log", "identity"),
      nonconcave = "cauchit", weights = "trials", density = quote(binomial(y, trials, mean)),
      domains = list(log = c(-Inf, 0), identity = c(0, 1))
    )
  ),
  poisson = list(
    measure = "probability", response = "count", random = function(n, m) stats::rpois(n, m),
    domains = list(positives),
    glm = list(
      family = "poisson", links = c("log", "identity", "sqrt"), weights = "copies",
      density = quote(poisson(y, mean)), domains = list(identity = positives, sqrt = positives)
    )
  ),
  gamma = list(
    measure = "density", response = "positive", support = function(...) c(0, Inf),
    quantile = function(p, a, rate) stats::qgamma(p, a, rate),
    random = function(n, a, rate) stats::rgamma(n, a, rate),
    cdf = function(...) stats::pgamma(...), domains = list(positives, positives),
    outside = function(y, a, rate) y < 0 | (y == 0 & !identical(a, 1)),
    glm = list(
      family = "Gamma", links = c("inverse", "identity", "log"), nonconcave = "identity", weights = "copies",
      density = quote(gamma(y, 1 / dispersion, 1 / (dispersion * mean))),
      domains = list(inverse = positives, identity = positives),
      scale = "shape", dispersion = "dispersion", power = -1, prior = function(sd) quote(dlnorm(2, 2.5)),
      maximise = function(mean_deviance) core_gamma_dispersion(mean_deviance)
    )
  ),
  "negative binomial" = list(
    measure = "probability", response = "count", domains = list(positives, positives),
    random = function(n, size, m) stats::rnbinom(n, size, mu = m)
  ),
  "beta binomial" = list(
    measure = "probability", response = "count", domains = list(positives, c(0, 1), positives), trials = 1L,
    random = function(n, size, p, theta) stats::rbinom(n, size, stats::rbeta(n, p * theta, (1 - p) * theta)),
    outside = function(y, size, ...) exceeds_trials(y, size)
  ),
  "zero-inflated poisson" = list(
    measure = "probability", response = "count", domains = list(c(0, 1), positives),
    random = function(n, zero, m) (stats::runif(n) > zero) * stats::rpois(n, m)
  ),
  "zero-inflated binomial" = list(
    measure = "probability", response = "count", domains = list(c(0, 1), positives, c(0, 1)), trials = 2L,
    random = function(n, zero, size, p) (stats::runif(n) > zero) * stats::rbinom(n, size, p),
    outside = function(y, zero, size, p) exceeds_trials(y, size)
  ),
  "ordered logit" = list(
    measure = "probability", response = "category", spliced = TRUE, domains = list(reals),
    random = function(n, eta, ...) count_passed(eta + stats::rlogis(n), list(...)),
    outside = function(y, ...) y < 1 | y > ...length()
  ),
  categorical = list(
    measure = "probability", response = "category", spliced = TRUE, domains = list(positives),
    random = function(n, ...) {
      totals <- as.list(Reduce(`+`, list(...), accumulate = TRUE))
      count_passed(stats::runif(n) * totals[[...length()]], totals)
    },
    outside = function(y, ...) y < 1 | y > ...length()
  ),
  logistic = list(
    measure = "density", response = "real", support = function(...) c(-Inf, Inf),
    quantile = function(p, m, s) stats::qlogis(p, m, s), random = function(n, m, s) stats::rlogis(n, m, s),
    cdf = function(...) stats::plogis(...), domains = list(reals, positives)
  ),
  laplace = list(
    measure = "density", response = "real", support = function(...) c(-Inf, Inf),
    quantile = function(p, m, s) m - s * sign(p - 0.5) * log(2 * pmin(p, 1 - p)),
    random = function(n, m, s) m + s * (stats::rexp(n) - stats::rexp(n)),
    cdf = function(q, m, s, ...) stats::plogis(sign(q - m) * log(2 * exp(abs(q - m) / s) - 1), ...),
    domains = list(reals, positives)
  ),
  weibull = list(
    measure = "density", response = "positive", support = function(...) c(0, Inf),
    quantile = function(p, a, s) stats::qweibull(p, a, s),
    random = function(n, a, s) stats::rweibull(n, a, s),
    cdf = function(...) stats::pweibull(...), domains = list(positives, positives),
    outside = function(y, ...) y <= 0
  ),
  "inverse gamma" = list(
    measure = "density", response = "positive", support = function(...) c(0, Inf),
    quantile = function(p, a, s) 1 / stats::qgamma(p, a, s, lower.tail = FALSE),
    random = function(n, a, s) 1 / stats::rgamma(n, a, s),
    cdf = function(q, a, s, ...) {
      below <- stats::pgamma(1 / q, a, s, lower.tail = FALSE, log.p = TRUE)
      stats::plogis(below - stats::pgamma(1 / q, a, s, log.p = TRUE), ...)
    },
    domains = list(positives, positives), outside = function(y, ...) y <= 0
  ),
  lognormal = list(
    measure = "density", response = "positive", support = function(...) c(0, Inf),
    quantile = function(p, m, s) stats::qlnorm(p, m, s), random = function(n, m, s) stats::rlnorm(n, m, s),
    cdf = function(...) stats::plnorm(...), domains = list(reals, positives),
    outside = function(y, ...) y <= 0
  ),
  uniform = list(
    measure = "density", response = "real", support = function(a, b) c(a, b),
    quantile = function(p, a, b) a + p * (b - a), random = function(n, a, b) stats::runif(n, a, b),
    cdf = function(...) stats::punif(...),
    outside = function(y, a, b) y < (a %||% -Inf) | y > (b %||% Inf)
  ),
  "student t" = list(
    measure = "density", response = "real", support = function(...) c(-Inf, Inf),
    quantile = function(p, df, m, s) m + s * stats::qt(p, df),
    random = function(n, df, m, s) m + s * stats::rt(n, df),
    cdf = function(q, df, m, s, ...) stats::pt((q - m) / s, df, ...),
    domains = list(positives, reals, positives)
  ),
  beta = list(
    measure = "density", response = "positive", support = function(...) c(0, 1),
    quantile = function(p, a, b) stats::qbeta(p, a, b), random = function(n, a, b) stats::rbeta(n, a, b),
    cdf = function(...) stats::pbeta(...), domains = list(positives, positives),
    outside = function(y, ...) y <= 0 | y >= 1
  ),
  "partial correlation" = list(
    support = function(...) c(-1, 1), quantile = function(p, shape) 2 * stats::qbeta(p, shape, shape) - 1,
    cdf = function(q, shape, ...) stats::pbeta((q + 1) / 2, shape, shape, ...)
  )
)

exceeds_trials <- function(y, size) {
  y > size | !is_whole(size)
}

# The category, from 1, in which each value falls among rising `limits`.
count_passed <- function(values, limits) {
  Reduce(function(count, limit) count + (values > limit), limits, 1)
}

# The row of a fit's response. The lines of an alist() overrule any family that was saved with them.
fit_distribution <- function(fit) {
  program <- .subset2(fit, "program")
  if (!is.null(program)) check_has_outcome(program)
  if (is.null(program)) family_row(.subset2(fit, "family")) else distributions[[program$distribution]]
}
