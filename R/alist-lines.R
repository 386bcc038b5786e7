# Sorts the lines of an alist() model into likelihoods, definitions and priors, in any order.

as_lines <- function(lines, arg) {
  if (inherits(lines, "formula")) lines <- list(lines)
  if (!(is.null(lines) || is.expression(lines) || rlang::is_bare_list(lines))) {
    refuse_argument(arg, "an alist() of lines such as b ~ dnorm(0, 1)", lines)
  }
  lines <- as.list(lines)
  # alist(mu = a + b * x) makes the name a tag.
  tagged <- nzchar(rlang::names2(lines)) & !vapply(lines, rlang::is_formula, NA)
  lines[tagged] <- Map(function(name, x) call("<-", as.name(name), x), names(lines)[tagged], lines[tagged])
  unname(Filter(Negate(rlang::is_missing), lines))
}

# Refuses one line of a model. `reason` and `hint` are cli templates.
refuse_line <- function(line, reason, hint = NULL, cause = "model", .envir = parent.frame()) {
  env <- rlang::env(.envir, .line = deparse1(line))
  hints <- rlang::set_names(as.character(hint), "i")
  refuse(cause, c("Can't use the line {.code {(.line)}}.", x = reason, hints), .envir = env)
}

# What a line's left side names: c(a, b) names two things.
left_side_items <- function(line) {
  if (is_call_to(line[[2L]], "c")) as.list(line[[2L]])[-1L] else list(line[[2L]])
}

check_not_hierarchical <- function(line, parameters) {
  inner <- intersect(all.vars(line[[3L]]), parameters)
  if (length(inner) > 0L) {
    refuse_line(
      line, "Its distribution depends on {.var {inner}}, and a formula's priors can't be hierarchical.",
      "Give it fixed numbers, add a term such as {.code (1 | group)}, or write the model as an {.fn alist}."
    )
  }
}

inverse_links <- list(
  logit = function(x) call("plogis", x),
  probit = function(x) call("pnorm", x),
  cloglog = function(x) bquote(-expm1(-exp(.(x)))),
  log = function(x) call("exp", x),
  exp = function(x) call("log", x),
  identity = function(x) x
)

# Gives the `likelihoods`; `definitions`, expressions by name; the `priors`, each a `name`, an `index`, its
# `line` and what is `read` there; the names of the `parameters`; their `declarations`; what is `unused`; and
# the lines that a printout has `shown`.
sort_lines <- function(written, data, start, env) {
  written <- unique(written)
  declared <- read_declarations(written, data, env)
  lines <- declared$lines
  unknowns <- c(unlist(lapply(lines, left_side_names)), names(start))
  is_random <- vapply(lines, has_distribution, NA, unknowns, data)
  for (line in lines[!is_random]) check_not_random(line, unknowns, data, env)
  definitions <- read_definitions(lines[!is_random])
  for (line in lines[is_random]) check_spelling(line)
  observed <- which(is_random)[find_likelihoods(lines[is_random], definitions, data, start, env)]
  unobserved <- lines[setdiff(which(is_random), observed)]
  constants <- Filter(function(definition) {
    !any(all.vars(inline_definitions(definition$value, definitions)) %in% setdiff(unknowns, names(data)))
  }, definitions)
  priors <- unlist(lapply(unobserved, prior_items, constants), recursive = FALSE)
  parameters <- unique(c(vapply(priors, `[[`, "", "name"), names(start)))
  check_one_role(parameters, definitions, lines[observed], data)
  saved <- names(Filter(function(declaration) declaration$saved, declared$declarations))
  used <- used_names(lines[observed], saved, definitions, priors)
  unused <- setdiff(names(definitions), c(used, if (length(observed) > 0L) {
    used_names(lines[is_random], NULL, definitions, NULL)
  }))
  adaptive <- vapply(lines, function(line) {
    any(all.vars(inline_definitions(line[[3L]], definitions)) %in% parameters)
  }, NA)
  list(
    likelihoods = lines[observed], definitions = definitions, priors = priors, parameters = parameters,
    declarations = declared$declarations,
    shown = written[unique(c(observed, which(!is_random), which(adaptive)))],
    unused = lapply(definitions[unused], function(x) inline_definitions(x$value, definitions)),
    unused_parameters = setdiff(parameters, used)
  )
}

# The names that the `likelihoods` and the `saved` definitions reach, or with no likelihood, the priors.
used_names <- function(likelihoods, saved, definitions, priors) {
  needs <- lapply(definitions, function(definition) free_variables(definition$value))
  for (item in priors) needs[[item$name]] <- c(needs[[item$name]], all.vars(item$line[[3L]]))
  used <- c(saved, unlist(lapply(likelihoods, function(line) free_variables(line[[3L]]))))
  if (length(likelihoods) == 0L) used <- c(used, vapply(priors, `[[`, "", "name"))
  while (any(found <- names(needs) %in% used)) {
    used <- c(used, unlist(needs[found]))
    needs <- needs[!found]
  }
  used
}

left_side_names <- function(line) {
  if (is.name(line[[2L]])) {
    return(as.character(line[[2L]]))
  }
  unlist(lapply(left_side_items(line), function(x) all.vars(if (is_call_to(x, "[")) x[[2L]] else x)))
}

# quap() also takes a definition written with `~`. But `sigma ~ exp(1)` is meant as a distribution.
has_distribution <- function(line, unknowns, data) {
  right <- line[[3L]]
  name <- function_name(right)
  if (!is_call_to(line, "~")) {
    FALSE
  } else if (name %in% c("exp", "gamma", "logistic")) {
    length(right) != 2L || !any(all.vars(right) %in% unknowns) || any(all.vars(line[[2L]]) %in% names(data))
  } else {
    grepl("^[[:alpha:]]", name) && !name %in% c(names(tape_functions), names(array_functions), "ifelse")
  }
}

# R would compute `b <- dnorm(0, 1)` as the number 0.24, and `b <- rnorm(1)` as any number.
check_not_random <- function(line, unknowns, data, env) {
  hint <- "A prior or likelihood is a line of its own, with {.code ~} and one distribution:
           {.code b ~ dnorm(0, 1)}."
  for (x in calls_to(line[[3L]], paste0("r", stats_distributions))) {
    refuse_line(line, "{.code {deparse1(x)}} draws random numbers, which the model would take as data.", hint)
  }
  densities <- c(names(distribution_spellings), paste0("d", stats_distributions))
  for (x in calls_to(line[[3L]], c(densities, names(all_spellings)))) {
    name <- function_name(x)
    is_function <- name %in% names(tape_functions) || exists(name, env, mode = "function")
    if (if (name %in% densities) lacks_value(x, unknowns, data, env) else !is_function) {
      refuse_line(line, "{.code {deparse1(x)}} is a distribution, and stands where a number is computed.", c(
        hint, "For the density at a value, name that value {.code x = }."
      ))
    }
  }
}

stats_distributions <- c(
  "beta", "binom", "cauchy", "chisq", "exp", "gamma", "geom", "lnorm", "logis", "nbinom", "norm", "pois", "t",
  "unif", "weibull"
)

# Whether a call to a density reads as a distribution, with no value at which to take it.
lacks_value <- function(x, unknowns, data, env) {
  arguments <- as.list(x)[-1L]
  arguments$log <- NULL
  spelling <- distribution_spellings[[function_name(x)]]
  needed <- if (is.null(spelling)) 2L else argument_count(spelling)
  if ("x" %in% names(arguments) || length(arguments) > needed) {
    return(FALSE)
  }
  if (length(all.vars(x)) == 0L) {
    return(TRUE)
  }
  length(arguments) == needed && (
    any(all.vars(arguments[[1L]]) %in% unknowns) ||
      length(unique(or_null(eval(arguments[[1L]], data, env)))) < 2L
  )
}

check_one_role <- function(parameters, definitions, likelihoods, data) {
  random <- c(parameters, unlist(lapply(likelihoods, function(line) all.vars(line[[2L]]))))
  for (name in random[random %in% names(definitions)]) {
    refuse_line(
      definitions[[name]]$line, "{.var {name}} has a definition, and also a distribution or a {.arg start}.",
      "Keep one of them, or give the definition a name of its own."
    )
  }
  for (name in parameters[parameters %in% names(data)]) {
    refuse("model", c(
      "{.var {name}} has a prior or a {.arg start}, and is also a column of the data.",
      i = "If it is a parameter, rename it. If it is a predictor, only its coefficient needs a prior."
    ))
  }
}

read_definitions <- function(lines) {
  definitions <- list()
  for (line in lines) {
    name <- line[[2L]]
    value <- line[[3L]]
    if (is_call_to(name, names(inverse_links), n = 1L)) {
      value <- inverse_links[[function_name(name)]](value)
      name <- name[[2L]]
    }
    if (!is.name(name)) {
      refuse_line(
        line, "A definition's left side is a name, or {.or {.fn {names(inverse_links)}}} of one.",
        if (is_call_to(name, "[")) "A line holds for every row, so leave out the index."
      )
    }
    if (as.character(name) %in% names(definitions)) {
      refuse_line(line, "{.var {name}} is defined twice.", "Keep one definition, or rename the other.")
    }
    definitions[[as.character(name)]] <- list(value = value, line = line)
  }
  definitions
}

# The names of `constants` say nothing of the order of the arguments.
prior_items <- function(line, constants = NULL) {
  read <- read_distribution(replace(line, 3L, list(inline_definitions(line[[3L]], constants))))
  lapply(left_side_items(line), function(item) {
    indexed <- is_call_to(item, "[", n = 2L)
    name <- if (indexed) item[[2L]] else item
    if (!is.name(name)) {
      refuse_line(line, "A prior is for a name, {.code a[group]} or {.code c(a, b)}.")
    }
    list(
      name = as.character(name), index = if (indexed && !rlang::is_missing(item[[3L]])) item[[3L]],
      line = line, read = read
    )
  })
}

# Replaces each defined name by its expression. `chain` holds the names being replaced.
inline_definitions <- function(x, definitions, chain = character()) {
  if (is.name(x) && as.character(x) %in% names(definitions)) {
    name <- as.character(x)
    if (name %in% chain) {
      refuse_line(definitions[[name]]$line, "{.var {name}} is defined by itself.", "Use a new name for it.")
    }
    return(inline_definitions(definitions[[name]]$value, definitions, c(chain, name)))
  }
  if (is.call(x) && !is_call_to(x, "$") && any(all.vars(x) %in% names(definitions))) {
    x[-1L] <- lapply(as.list(x)[-1L], inline_definitions, definitions, chain)
  }
  x
}
