# VGAM's vglm(). Each family gives its rows' log likelihoods, so we need only know what they are of.

vgam_responses <- list(
  real = c("uninormal", "logistic", "studentt2", "studentt3", "cauchy", "gumbel"),
  positive = c(
    "gamma2", "gammaR", "lognormal", "weibullR", "exponential", "inv.gaussianff", "betaff", "betaR"
  ),
  count = c(
    "poissonff", "negbinomial", "geometric", "pospoisson", "posnegbinomial", "genpoisson0", "genpoisson1",
    "genpoisson2",
    paste0(c("zi", "za"), rep(c("poisson", "negbinomial"), each = 2L), rep(c("", "ff"), each = 4L))
  ),
  proportion = c("binomialff", "betabinomial", "betabinomialff"),
  category = "VGAMcategorical"
)

#' @export
as_model.vglm <- function(x, ...) {
  family <- x@family@vfamily
  total <- VGAM::logLik.vlm(x)
  if (!is.numeric(total)) refuse_likelihood(x, "its family has no likelihood", "Use a full family.")
  claimed <- structure(total, df = VGAM::nparam(x), nobs = nrow(x@predictors))
  frame <- if (length(x@model) > 0L) x@model else frame_from_call(x, x@terms$terms)
  response <- names(Filter(function(names) any(family %in% names), vgam_responses))[1L]
  if (class(x)[1L] != "vglm" || is.na(response) || (NCOL(frame[[1L]]) > 1L && response != "proportion")) {
    return(unchecked_model(x, family[1L], claimed = claimed))
  }
  likelihood <- likelihood_of(NULL, response, if (response == "proportion") "trials" else "copies")
  pointwise <- or_null(-2 * as.double(VGAM::logLik.vlm(x, summation = FALSE)))
  replace(regression_model(x, frame, likelihood, claimed = claimed, pointwise = pointwise), "averages", FALSE)
}
