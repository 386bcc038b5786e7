# Log likelihoods that the user has computed: a matrix, an array, or draws from coda, JAGS or posterior.

#' @export
as_model.array <- function(x, ...) {
  names <- dimnames(x)[[length(dim(x))]]
  parameters <- "^([(]?Intercept[)]?$|b_|(sigma2?|deviance)$|log_?lik\\w*[[])|__$"
  if (!is.numeric(x) || !length(dim(x)) %in% 2:3) {
    refuse_argument("x", "a matrix of draws by rows, or an array of iterations by chains by rows", x)
  }
  if (!is.null(names(dimnames(x))) && names(dimnames(x))[2L] == "var" || any(grepl(parameters, names))) {
    return(as_model.mcmc(x))
  }
  log_lik_model(list(log_lik = x))
}

# Samplers mostly hold parameters, so their columns must say that they are log likelihoods, or say nothing.
#' @export
as_model.mcmc <- function(x, ...) {
  table <- as_draws_table(x)
  names <- colnames(table$values) %||% character(ncol(table$values))
  wanted <- grepl("^(log.?lik\\w*|ll|lpd|log.?dens\\w*)[_.[]?[0-9]", names, ignore.case = TRUE)
  if (all(grepl("^(var|V|[.]{3})?[0-9]*$", names))) wanted[] <- TRUE
  draws <- list(
    log_lik = if (any(wanted)) table$values[, wanted, drop = FALSE], chains = table$chains,
    deviances = if ("deviance" %in% names) table$values[, "deviance"]
  )
  if (is.null(draws$log_lik) && is.null(draws$deviances)) refuse_parameter_draws()
  if (!is.null(draws$deviances)) check_draws_finite(cbind(deviance = draws$deviances))
  log_lik_model(draws)
}

#' @export
as_model.mcmc.list <- as_model.mcmc

#' @export
as_model.mcarray <- as_model.mcmc

#' @export
as_model.draws <- as_model.mcmc

log_lik_model <- function(draws) {
  basis <- list(size = if (!is.null(draws$log_lik)) utils::tail(dim(draws$log_lik), 1L))
  criteria <- c(if (!is.null(draws$log_lik)) "loo", if (!is.null(draws$deviances)) "dic")
  model_of(NULL, "occam_model_draws", basis, NA_real_, criteria, bayesian = TRUE, draws = draws)
}

#' @export
model_draws.occam_model_draws <- function(model, newdata = NULL, ...) {
  if (!is.null(newdata)) decline("Log likelihoods alone can't score new rows.", "Pass those of the new rows.")
  model$draws
}

refuse_parameter_draws <- function() {
  refuse_as_declined(c("draws", "argument"), c(
    "These draws hold no log likelihoods, in columns such as {.code log_lik[1]}.",
    i = "For a linear model's parameters, give its formula with {.arg data} and {.arg draws}.",
    i = "For any model's DIC, give them with a {.arg log_lik} function.",
    i = "If every column is a row's log likelihood, pass {.code unname(as.matrix(x))}."
  ))
}
