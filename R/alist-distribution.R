# Reads a call to a distribution: the right side of a `~` line, or a density in a definition.

# Gives the core's `name` and `arguments`, and the arguments as `written`, with the `ranges` that they
# must lie in. A half distribution has `bounds`.
read_distribution <- function(line) {
  check_spelling(line)
  right <- line[[3L]]
  right$log <- NULL
  read <- read_arguments(right, line)
  if (read$name != "multivariate normal") check_unnamed_arguments(read, right, line)
  c(read, if (function_name(right) %in% half_spellings) list(bounds = positives))
}

check_continuous <- function(read, line) {
  if (is.null(distributions[[read$name]])) {
    refuse_line(line, "{.fn {function_name(line[[3]])}} is only for a vector or matrix in an {.fn alist} model.")
  }
  if (is.null(distributions[[read$name]]$support)) {
    refuse_line(
      line, "A parameter must be continuous, and this distribution is of counts.",
      "If its left side is an outcome, put that in {.arg data}."
    )
  }
}

# The same, with the `value` at which the density is taken, and whether it is the `log`.
read_density <- function(x, line) {
  spelling <- function_name(x)
  signature <- as.function(c(list(x = NULL), formals(distribution_spellings[[spelling]]), log = FALSE, 0))
  places <- argument_places(signature, x)
  log <- if ("log" %in% names(places)) or_null(eval(x[[places[["log"]]]], baseenv())) else FALSE
  if (!"x" %in% names(places) || !rlang::is_bool(log)) {
    refuse_line(
      line, "In a definition, {.fn {spelling}} takes {.arg {names(formals(signature))}}.",
      "{.arg log} is {.code TRUE} or {.code FALSE}."
    )
  }
  read <- read_arguments(x[-places[names(places) %in% c("x", "log")]], line)
  c(read, list(value = x[[places[["x"]]]], log = log))
}

# Where in the call `x` each argument of `fun` is given, or NULL if they do not match.
argument_places <- function(fun, x) {
  x[-1L] <- as.list(seq_along(x)[-1L])
  unlist(or_null(as.list(match.call(fun, x))[-1L]))
}

argument_count <- function(translate) {
  sum(lengths(as.vector(formals(translate), "list")) > 0L)
}

read_arguments <- function(x, line) {
  spelling <- function_name(x)
  translate <- spelling_of(x)
  core <- or_null({
    written <- as.list(match.call(translate, x))[-1L]
    do.call(translate, written, quote = TRUE)
  })
  if (is.null(core) || length(written) > argument_count(translate)) {
    refuse_line(line, "{.fn {spelling}} takes {.arg {names(formals(translate))}}.", argument_hint(spelling))
  }
  if (spelling == "dgampois" && all(rlang::names2(x)[argument_places(translate, x)[-1L]] == "")) {
    refuse_line(line, "{.fn dgampois} has two meanings, so its second argument needs a name.", c(
      "{.code dgampois({deparse1(written$mu)}, scale = {deparse1(written$scale)})} has variance
       mu (1 + scale), as in {.fn quap}.",
      "{.code dgampois({deparse1(written$mu)}, phi = {deparse1(written$scale)})} has variance
       mu + mu^2 / phi, as in {.fn ulam}."
    ))
  }
  ranges <- lapply(names(written), argument_range, core[[1L]])
  list(name = core[[1L]], arguments = core[-1L], written = written, ranges = ranges)
}

argument_hint <- function(spelling) {
  switch(usual_spelling(spelling),
    dbinom = "For outcomes of 0 and 1, write {.code dbinom(1, p)}.",
    dt = "For a location and a scale, write {.code dstudent(nu, mu, sigma)}.",
    dgamma = "Give {.arg rate} or {.arg scale}, and not both.",
    dnbinom = "Give {.arg prob} or {.arg mu}, and not both.",
    dgampois = "Give {.arg scale} or {.arg phi}, and not both.",
    "Give just those; what has the distribution stands left of the {.code ~}."
  )
}

# What JAGS, textbooks and guesses call the distributions.
foreign_spellings <- c(
  n = "dnorm", gaussian = "dnorm", dnormal = "dnorm", log_normal = "dlnorm", exp = "dexp", u = "dunif",
  dhalfcauchy = "half_cauchy", dbernoulli = "dbern", dbinomial = "dbinom", dpoisson = "dpois",
  neg_binomial = "neg_binomial_2"
)

check_spelling <- function(line) {
  spelling <- function_name(line[[3L]])
  known <- names(all_spellings)
  if (!spelling %in% known) {
    meant <- foreign_spellings[names(foreign_spellings) == tolower(spelling)]
    meant <- c(meant, if (nzchar(spelling)) suggest_name(spelling, known))
    refuse_line(line, "Its right side is not a distribution that occam has.", c(
      if (length(meant) > 0L) "Did you mean {.fn {meant[[1]]}}?",
      "The distributions are listed in {.code ?\"occam-alist\"}."
    ))
  }
}

# The arguments that a variable's name says it is meant for.
conventional_names <- list(
  mu = c("mean", "meanlog", "location", "mu"), mean = c("mean", "mu"), lambda = "mu",
  sigma = c("sd", "sdlog", "scale", "sigma"), sd = c("sd", "sigma"), scale = "scale", rate = "rate",
  shape = "shape", nu = "nu", p = c("prob", "p_zero"), prob = "prob", n = "size", N = "size", size = "size"
)

# R matches by position, so dnorm(sigma, mu) and dstudent(178, 20) are distributions, but not those meant.
check_unnamed_arguments <- function(read, x, line) {
  spelling <- function_name(x)
  translate <- spelling_of(x)
  formals <- names(formals(translate))
  given <- names(read$written)
  unnamed <- if (is.null(names(x))) given else setdiff(given, names(x))[seq_len(sum(!nzchar(names(x)[-1L])))]
  if (length(unnamed) > 0L && length(given) < argument_count(translate)) {
    refuse_line(
      line, "It gives {.arg {given}}, and leaves out {.arg {setdiff(formals, given)[1]}}.",
      "Give every argument of {.code {spelling}({toString(formals[seq_len(argument_count(translate))])})}."
    )
  }
  if (!any(all.vars(x) %in% names(conventional_names))) {
    return(invisible())
  }
  if (usual_spelling(spelling) %in% c("dgamma", "dbeta") && list(quote(mu)) %in% read$written[unnamed]) {
    refuse_line(
      line, "{.fn {spelling}} does not take a mean.",
      "For a mean {.var mu}, use {.fn {paste0(usual_spelling(spelling), 2)}}. Otherwise name the arguments."
    )
  }
  check_argument_order(read$written, unnamed, formals, line)
}

check_argument_order <- function(written, unnamed, formals, line) {
  roles <- lapply(written, function(value) {
    if (is.name(value)) formals[formals %in% conventional_names[[as.character(value)]]]
  })
  for (argument in unnamed) {
    meant <- roles[[argument]]
    if (length(meant) > 0L && !argument %in% meant && !identical(roles[[meant[1L]]], meant)) {
      refuse_line(
        line, "{.var {written[[argument]]}} stands in the place of {.arg {argument}}.",
        "Put the arguments in order, or name them, as in {.code {meant[1]} = {written[[argument]]}}."
      )
    }
  }
}
