# What users call the distributions. Each spelling takes its arguments unevaluated, and gives the core's
# distribution and arguments. An argument whose default is NULL stands in for another.

# R's and rethinking's. In a definition, these are densities.
distribution_spellings <- list(
  dnorm = function(mean = 0, sd = 1) list("normal", mean, sd),
  dlnorm = function(meanlog = 0, sdlog = 1) list("lognormal", meanlog, sdlog),
  dexp = function(rate = 1) list("gamma", 1, rate),
  dunif = function(min = 0, max = 1) list("uniform", min, max),
  dcauchy = function(location = 0, scale = 1) list("student t", 1, location, scale),
  dlogis = function(location = 0, scale = 1) list("logistic", location, scale),
  dlaplace = function(location = 0, lambda = 1) list("laplace", location, lambda),
  dt = function(df) list("student t", df, 0, 1),
  dstudent = function(nu = 2, mu = 0, sigma = 1) list("student t", nu, mu, sigma),
  dgamma = function(shape, rate = 1, scale = NULL) {
    list("gamma", shape, if (is.null(scale)) rate else call("/", 1, scale))
  },
  dgamma2 = function(mu, scale) list("gamma", call("/", mu, scale), call("/", 1, scale)),
  dchisq = function(df) list("gamma", call("/", df, 2), 0.5),
  dweibull = function(shape, scale = 1) list("weibull", shape, scale),
  dbeta = function(shape1, shape2) list("beta", shape1, shape2),
  dbeta2 = function(prob, theta) {
    list("beta", bquote(.(prob) * .(theta)), bquote((1 - .(prob)) * .(theta)))
  },
  dbern = function(prob = 0.5) list("binomial", 1, prob),
  dbinom = function(size, prob) list("binomial", size, prob),
  dbetabinom = function(size, prob, theta) list("beta binomial", size, prob, theta),
  dzibinom = function(p_zero, size, prob) list("zero-inflated binomial", p_zero, size, prob),
  dpois = function(lambda) list("poisson", lambda),
  dzipois = function(prob, lambda) list("zero-inflated poisson", prob, lambda),
  dnbinom = function(size, prob = NULL, mu) {
    list("negative binomial", size, if (is.null(prob)) mu else bquote(.(size) * (1 - .(prob)) / .(prob)))
  },
  dgampois = function(mu, scale, phi = NULL) list("negative binomial", phi %||% call("/", mu, scale), mu)
)

# Stan's, and those that take a vector or a matrix. These stand only right of a `~`, since in a definition
# gamma(), beta() and logistic() are functions.
line_spellings <- list(
  std_normal = function() list("normal", 0, 1),
  double_exponential = function(location, scale) list("laplace", location, scale),
  inv_gamma = function(shape, scale) list("inverse gamma", shape, scale),
  bernoulli_logit = function(alpha) list("binomial", 1, call("plogis", alpha)),
  binomial_logit = function(size, alpha) list("binomial", size, call("plogis", alpha)),
  poisson_log = function(alpha) list("poisson", call("exp", alpha)),
  beta_binomial = function(size, shape1, shape2) {
    list("beta binomial", size, bquote(.(shape1) / (.(shape1) + .(shape2))), call("+", shape1, shape2))
  },
  neg_binomial_2 = function(mu, phi) list("negative binomial", phi, mu),
  neg_binomial_2_log = function(alpha, phi) list("negative binomial", phi, call("exp", alpha)),
  dordlogit = function(phi, a) list("ordered logit", phi, a),
  dcategorical = function(prob) list("categorical", prob),
  categorical_logit = function(alpha) list("categorical", call("softmax", alpha)),
  ddirichlet = function(alpha) list("dirichlet", alpha),
  dlkjcorr = function(eta) list("lkj", eta),
  lkj_corr_cholesky = function(eta) list("lkj cholesky", eta),
  dmvnorm = function(mean, Sigma) list("multivariate normal", mean, Sigma), # nolint: object_name_linter.
  dmvnorm2 = function(Mu, sigma, Rho) list("multivariate normal", Mu, sigma, Rho), # nolint: object_name_linter.
  dmvnormNC = function(sigma, Rho) list("multivariate normal", 0, sigma, Rho), # nolint: object_name_linter.
  multi_normal_cholesky = function(mean, root) {
    list("multivariate normal", mean, call("multiply_lower_tri_self_transpose", root))
  }
)

spelling_synonyms <- c(
  normal = "dnorm", half_normal = "dnorm", dhalfnorm = "dnorm", lognormal = "dlnorm", exponential = "dexp",
  uniform = "dunif", cauchy = "dcauchy", half_cauchy = "dcauchy", logistic = "dlogis", student_t = "dstudent",
  gamma = "dgamma", chi_square = "dchisq", weibull = "dweibull", beta = "dbeta", beta_proportion = "dbeta2",
  bernoulli = "dbern", binomial = "dbinom", poisson = "dpois", ordered_logistic = "dordlogit",
  categorical = "dcategorical", dirichlet = "ddirichlet", lkj_corr = "dlkjcorr", multi_normal = "dmvnorm"
)

half_spellings <- c("half_normal", "dhalfnorm", "half_cauchy")

all_spellings <- c(distribution_spellings, line_spellings)
all_spellings[names(spelling_synonyms)] <- all_spellings[spelling_synonyms]

usual_spelling <- function(name) {
  if (name %in% names(spelling_synonyms)) spelling_synonyms[[name]] else name
}

# Those whose left side or arguments have a size.
vector_spellings <- c(
  "dordlogit", "ordered_logistic", "ddirichlet", "dirichlet", "dmvnorm", "dmvnorm2", "dmvnormNC", "multi_normal",
  "multi_normal_cholesky"
)

# The function that reads the call `x`. With three arguments, multi_normal() is ulam()'s.
spelling_of <- function(x) {
  name <- function_name(x)
  all_spellings[[if (name == "multi_normal" && length(x) == 4L) "dmvnorm2" else name]]
}

positive_arguments <- c(
  "sd", "sdlog", "rate", "scale", "df", "nu", "sigma", "shape", "shape1", "shape2", "theta",
  "lambda", "size", "phi", "mu", "eta"
)

# The range of an argument as it is written, which bounds a parameter that stands there.
argument_range <- function(name, distribution) {
  location <- identical(unname(c("student t" = "mu", "ordered logit" = "phi")[distribution]), name)
  if (name %in% c("prob", "p_zero")) {
    c(0, 1)
  } else if (name %in% positive_arguments && !location) {
    c(0, Inf)
  } else {
    c(-Inf, Inf)
  }
}
