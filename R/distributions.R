# The distributions that a family, a prior or an alist() model may name. Their densities are in the core.

# Each spelling takes its arguments unevaluated, and gives the core's distribution and arguments. An
# argument whose default is NULL stands in for another.
distribution_spellings <- list(
  dnorm = function(mean = 0, sd = 1) list("normal", mean, sd),
  dlnorm = function(meanlog = 0, sdlog = 1) list("lognormal", meanlog, sdlog),
  dexp = function(rate = 1) list("gamma", 1, rate),
  dunif = function(min = 0, max = 1) list("uniform", min, max),
  dcauchy = function(location = 0, scale = 1) list("student t", 1, location, scale),
  dt = function(df) list("student t", df, 0, 1),
  dstudent = function(nu = 2, mu = 0, sigma = 1) list("student t", nu, mu, sigma),
  dgamma = function(shape, rate = 1, scale = NULL) {
    list("gamma", shape, if (is.null(scale)) rate else call("/", 1, scale))
  },
  dgamma2 = function(mu, scale) list("gamma", call("/", mu, scale), call("/", 1, scale)),
  dbeta = function(shape1, shape2) list("beta", shape1, shape2),
  dbeta2 = function(prob, theta) {
    list("beta", bquote(.(prob) * .(theta)), bquote((1 - .(prob)) * .(theta)))
  },
  dbern = function(prob = 0.5) list("binomial", 1, prob),
  dbinom = function(size, prob) list("binomial", size, prob),
  dpois = function(lambda) list("poisson", lambda),
  dnbinom = function(size, prob = NULL, mu) {
    list("negative binomial", size, if (is.null(prob)) mu else bquote(.(size) * (1 - .(prob)) / .(prob)))
  },
  dgampois = function(mu, scale, phi = NULL) list("negative binomial", phi %||% call("/", mu, scale), mu)
)

# The range of each argument as it is written, which bounds a parameter that stands there.
positive_arguments <- c(
  "sd", "sdlog", "rate", "scale", "df", "nu", "sigma", "shape", "shape1", "shape2", "theta",
  "lambda", "size", "phi"
)

argument_range <- function(name, spelling) {
  if (name == "prob") {
    c(0, 1)
  } else if (name %in% positive_arguments || (name == "mu" && spelling != "dstudent")) {
    c(0, Inf)
  } else {
    c(-Inf, Inf)
  }
}

reals <- c(-Inf, Inf)
positives <- c(0, Inf)

# One row for each distribution, whose functions take the core's arguments:
#   measure   "density" or "probability"
#   response  what add_response() reads for it
#   support   for those that can be a prior, with `quantile` and `cdf`
#   domains   the range of each argument, where it does not depend on the others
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
    outside = function(y, size, p) y > size | !is_whole(size), domains = list(positives, c(0, 1)),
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

# The row of a fit's response. The lines of an alist() overrule any family that was saved with them.
fit_distribution <- function(fit) {
  program <- .subset2(fit, "program")
  if (is.null(program)) family_row(.subset2(fit, "family")) else distributions[[program$distribution]]
}
