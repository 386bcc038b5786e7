# Twelve groups, with a response of every kind.
adapter_data <- function() {
  withr::local_seed(11)
  d <- data.frame(x = rnorm(120), g = gl(12, 10), w = sample(3, 120, TRUE), off = runif(120, -0.3, 0.3))
  eta <- 0.5 * d$x + rnorm(12, 0, 0.6)[d$g] + d$off
  d$real <- rnorm(120, eta)
  d$positive <- rgamma(120, 4, 4 / exp(eta))
  d$share <- rbeta(120, 8 * plogis(eta), 8 * plogis(-eta))
  d$count <- rnbinom(120, 2, mu = 4 * exp(eta))
  d$inflated <- d$count * rbinom(120, 1, 0.7)
  d$semicontinuous <- d$positive * (d$inflated > 0)
  d$hits <- rbinom(120, 6, rbeta(120, 5 * plogis(eta), 5 * plogis(-eta)))
  d$rating <- cut(
    eta + rlogis(120), c(-Inf, -0.7, 0.7, Inf), c("low", "middle", "high"), ordered_result = TRUE
  )
  d$event <- rbinom(120, 1, 0.75)
  d$heavy <- eta + rt(120, 2)
  d
}

# The log of each group's integral over a normal intercept, by the trapezoid rule. `log_density(shift)` gives
# a value for each row.
integrate_intercept <- function(log_density, sd, groups) {
  z <- seq(-7, 7, 0.125)
  logs <- rowsum(matrix(log_density(rep(sd * z, each = length(groups))), length(groups)), groups)
  logs <- sweep(logs, 2, dnorm(z, log = TRUE) + log(0.125), `+`)
  top <- apply(logs, 1, max)
  unname(top + log(rowSums(exp(logs - top))))
}

# A copy of every number in a fit, those in its environments and its functions' included.
held_numbers <- function(x, seen = rlang::env(all = list(environment(formula(x))))) {
  force(seen)
  if (is.function(x)) x <- environment(x)
  if (is.environment(x)) {
    x <- as.environment(x)
    if (nzchar(environmentName(x)) || any(vapply(seen$all, identical, NA, x))) {
      return(NULL)
    }
    seen$all <- c(seen$all, x)
    x <- lapply(sort(ls(x, all.names = TRUE)), function(name) {
      tryCatch(silently(x[[name]]), error = function(e) NULL)
    })
  } else if (isS4(x) && !is.numeric(x)) {
    x <- if (startsWith(class(x), "ref")) NULL else attributes(x)
  }
  if (is.list(x)) {
    unlist(lapply(unclass(x), held_numbers, seen), use.names = FALSE)
  } else {
    if (is.double(x)) unclass(x) + 0
  }
}

expect_untouched <- function(fit, code) {
  # Printing a glmmTMB fit moves the point at which it was last evaluated.
  if (inherits(fit, "glmmTMB")) utils::capture.output(print(fit))
  before <- held_numbers(fit)
  force(code)
  expect_true(identical(held_numbers(fit), before), info = class(fit)[1])
  invisible(code)
}

silently <- function(code) {
  suppressMessages(suppressWarnings(code))
}

# CI installs every package, so that none of these tests skips there.
needs <- function(..., env = parent.frame()) {
  for (package in c(...)) {
    if (!nzchar(Sys.getenv("OCCAM_ALL_PACKAGES"))) skip_if_not_installed(package)
    silently(loadNamespace(package))
  }
  allow_partial_matching(env)
}
