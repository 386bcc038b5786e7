# Sorts the lines of an alist() model into a likelihood, definitions and priors, in any order.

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
  refuse(cause, c("Can't use the line {.code {(.line)}}.", x = reason, i = hint), .envir = env)
}

# What a line's left side names: c(a, b) names two things.
left_side_items <- function(line) {
  if (is_call_to(line[[2L]], "c")) as.list(line[[2L]])[-1L] else list(line[[2L]])
}

check_not_hierarchical <- function(line, parameters) {
  inner <- intersect(all.vars(line[[3L]]), parameters)
  if (length(inner) > 0L) {
    refuse_line(
      line, "Its distribution depends on {.var {inner}}, and hierarchical priors are not supported.",
      "Give it fixed numbers, or fit the model with rstanarm or brms and score that fit."
    )
  }
}

inverse_links <- list(
  logit = function(x) call("plogis", x),
  probit = function(x) call("pnorm", x),
  cloglog = function(x) bquote(-expm1(-exp(.(x)))),
  log = function(x) call("exp", x),
  exp = function(x) call("log", x)
)

# Gives the `likelihood` line; `definitions`, expressions by name; the `priors`, each a `name`, an
# `index` and its `line`; and the names of the `parameters`.
sort_lines <- function(lines, data, start, env) {
  for (line in lines) {
    if (!is_call_to(line, c("~", "<-"), n = 2L)) {
      refuse_line(line, "A line is {.code name ~ distribution} or {.code name <- expression}.")
    }
  }
  # quap() also takes a definition written with `~`.
  is_random <- vapply(lines, function(line) {
    name <- function_name(line[[3L]])
    is_call_to(line, "~") && grepl("^[[:alpha:]]", name) && !name %in% names(tape_functions)
  }, NA)
  definitions <- read_definitions(lines[!is_random])
  random <- lines[is_random]
  observed <- find_likelihood(random, definitions, data, start, env)
  priors <- unlist(lapply(random[-observed], prior_items), recursive = FALSE)
  parameters <- unique(c(vapply(priors, `[[`, "", "name"), names(start)))
  for (prior in priors) check_not_hierarchical(prior$line, c(parameters, names(definitions)))
  twice <- intersect(parameters, c(names(definitions), names(data)))
  if (length(twice) > 0L) {
    refuse("model", c(
      "{.var {twice[1]}} is a parameter, and also a definition or a column of the data.",
      i = "Rename one of them."
    ))
  }
  list(likelihood = random[[observed]], definitions = definitions, priors = priors, parameters = parameters)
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
      refuse_line(line, "A definition's left side is a name, or {.or {.fn {names(inverse_links)}}} of one.")
    }
    if (as.character(name) %in% names(definitions)) {
      refuse_line(line, "{.var {name}} is defined twice.")
    }
    definitions[[as.character(name)]] <- list(value = value, line = line)
  }
  definitions
}

# The line whose left side is data. With no such line, it is the one that no other line uses.
find_likelihood <- function(lines, definitions, data, start, env) {
  lefts <- lapply(lines, function(line) {
    if (is_call_to(line[[2L]], "[")) all.vars(line[[2L]][[2L]]) else all.vars(line[[2L]])
  })
  unknowns <- c(unlist(lefts), names(definitions), names(start))
  modelled <- vapply(lines, function(line) any(all.vars(line[[3L]]) %in% setdiff(unknowns, names(data))), NA)
  in_data <- vapply(lefts, function(names) length(names) == 0L || any(names %in% names(data)), NA)
  used <- unlist(lapply(c(lapply(lines, `[[`, 3L), lapply(definitions, `[[`, "value")), all.vars))
  found <- which(modelled & in_data)
  if (length(found) == 0L) {
    found <- which(modelled & !vapply(lefts, function(names) any(names %in% used), NA))
  }
  if (length(found) == 0L) {
    refuse("model", c(
      "The model has no likelihood: no line gives data a distribution that has parameters.",
      i = "A parameter needs a prior or a {.arg start}."
    ))
  }
  if (length(found) > 1L) refuse_line(lines[[found[2L]]], "A model may have only one likelihood.")
  found
}

prior_items <- function(line) {
  lapply(left_side_items(line), function(item) {
    indexed <- is_call_to(item, "[", n = 2L)
    name <- if (indexed) item[[2L]] else item
    if (!is.name(name)) {
      refuse_line(line, "A prior is for a name, {.code a[group]} or {.code c(a, b)}.")
    }
    list(name = as.character(name), index = if (indexed && is.numeric(item[[3L]])) item[[3L]], line = line)
  })
}

# Replaces each defined name by its expression. `chain` holds the names being replaced.
inline_definitions <- function(x, definitions, chain = character()) {
  if (is.name(x) && as.character(x) %in% names(definitions)) {
    name <- as.character(x)
    if (name %in% chain) {
      refuse_line(definitions[[name]]$line, "{.var {name}} is defined by itself.")
    }
    return(inline_definitions(definitions[[name]]$value, definitions, c(chain, name)))
  }
  if (is.call(x) && !is_call_to(x, "$") && any(all.vars(x) %in% names(definitions))) {
    x[-1L] <- lapply(as.list(x)[-1L], inline_definitions, definitions, chain)
  }
  x
}
