# Checks the arguments of an alist() model's likelihood against their ranges, for a link that was
# forgotten, doubled, turned round or of the wrong kind. `identity(p) <-` says that none is missing.

logistic_functions <- c("plogis", "inv_logit", "logistic", "pnorm")

check_arguments <- function(read, priors, y, design, compiler) {
  compiler$line <- read$line
  definitions <- compiler$sorted$definitions
  for (k in seq_along(read$written)) {
    written <- read$written[[k]]
    if (read$name == "beta binomial" && names(read$written)[k] == "shape1") {
      check_not_chance(read$expanded[[k]], priors, read$line)
    }
    if (is_parameter(written, compiler)) next
    line <- (if (is.name(written)) definitions[[as.character(written)]]$line) %||% compiler$line
    x <- without_cancelled_link(without_parentheses(read$expanded[[k]]))
    argument <- list(
      name = names(read$written)[k], range = read$ranges[[k]], line = line,
      distribution = read$name, defined = !identical(line, compiler$line),
      label = if (is.name(written)) as.character(written) else names(read$written)[k]
    )
    if (!has_parameter(x, compiler)) {
      check_known_argument(x, argument, design, compiler)
    } else if (!is_call_to(line[[2L]], "identity")) {
      check_not_swapped(x, argument, read$written[[1L]], priors, compiler)
      if (argument$name == "mean") check_no_error_term(x, read$written$sd, argument)
      problem <- wrong_link(x, argument, y) %||% missing_link(x, argument, priors, y, compiler)
      if (!is.null(problem)) refuse_link(problem, argument)
    }
  }
}

# Stan's beta_binomial() takes two shapes, where ulam()'s takes a chance and a precision.
check_not_chance <- function(x, priors, line) {
  upper <- priors[[base_name(x)]][[1L]]$upper
  if (is_call_to(without_parentheses(x), logistic_functions) || identical(upper, 1)) {
    refuse_line(
      line, "{.fn beta_binomial} takes two shapes, as in Stan, and its first is a probability.",
      "For a probability and a precision, as in {.fn ulam}, write {.code dbetabinom(size, prob, theta)}."
    )
  }
}

# `log(mu) <- log(x)` is x.
without_cancelled_link <- function(x) {
  inner <- if (length(x) == 2L) without_parentheses(x[[2L]])
  cancels <- (is_call_to(x, "exp") && is_call_to(inner, "log", n = 1L)) ||
    (is_call_to(x, "plogis") && is_call_to(inner, c("logit", "qlogis"), n = 1L))
  if (cancels && is_call_to(inner[[2L]], c("+", "-"))) inner[[2L]] else x
}

# A probability or a mean may be at the end of its range, and a scale may not.
check_known_argument <- function(x, argument, design, compiler) {
  value <- data_value(x, compiler)
  if (length(value) > 1L) value <- take_rows(value, design$rows)
  range <- argument$range
  closed <- argument$name %in% c("prob", "p_zero", "size", "mu", "lambda")
  if (any(value < range[1L] | value > range[2L] | (!closed & value == range[1L]))) {
    refuse_line(
      compiler$line, "Its {.arg {argument$name}}, {.code {deparse1(x)}}, is out of range.",
      "It must be {if (range[2] == 1) 'between 0 and 1' else 'positive'}. To estimate it, give it a prior."
    )
  }
}

is_linked <- function(argument) {
  argument$name %in% c("prob", "p_zero", "lambda", "rate") || (argument$name == "mu" && argument$range[1L] == 0)
}

# What is wrong with the functions that an argument passes through last, or NULL.
wrong_link <- function(x, argument, y) {
  outer <- function_name(x)
  if (!outer %in% c(logistic_functions, "exp", "logit", "qlogis", "log")) {
    return(NULL)
  }
  inner <- if (length(x) == 2L) function_name(without_parentheses(x[[2L]])) else ""
  problems <- c(
    "has its link twice: once is enough, on the left or as its inverse on the right" =
      all(c(outer, inner) %in% logistic_functions) | all(c(outer, inner) == "exp"),
    "is on the scale of the distribution's own link, and needs no other" =
      (outer %in% logistic_functions & argument$distribution == "ordered logit" & argument$name == "phi") |
      (outer %in% c(logistic_functions, "exp") & argument$name == "alpha" & argument$defined),
    "is on the log scale already, so this takes the logarithm twice" =
      outer == "exp" & argument$name == "meanlog",
    "has a log link, but is the probability of `dnbinom()`, whose mean is given as `mu =`" =
      outer == "exp" & argument$name == "prob" & argument$distribution == "negative binomial",
    "has its link the wrong way round: the link goes on the left, or its inverse on the right" =
      outer %in% c("logit", "qlogis", "log") & inner %in% c("+", "-") & is_linked(argument),
    "is kept below 1 by its link, while the response is well above that" =
      outer %in% logistic_functions && argument$name %in% c("mean", "mu", "lambda") && mean(y) > 1.5
  )
  if (any(problems)) names(which(problems))[1L]
}

is_sum <- function(x) {
  is_call_to(x, c("+", "-", "%*%"))
}

is_parameter <- function(x, compiler) {
  (is.name(x) || is_call_to(x, "[")) && has_parameter(x, compiler)
}

# The priors of each parameter in `x`.
priors_in <- function(x, priors) {
  priors[intersect(all.vars(x), names(priors))]
}

may_be_negative <- function(x, priors) {
  any(vapply(unlist(priors_in(x, priors), recursive = FALSE), `[[`, 0, "lower") < 0)
}

# An identity link may be meant, and only the priors can tell.
missing_link <- function(x, argument, priors, y, compiler) {
  alias <- argument$defined && is_linked(argument) && is_parameter(x, compiler)
  if (argument$range[1L] < 0 || !(is_sum(x) || alias) || !may_be_negative(x, priors)) {
    return(NULL)
  }
  centres <- lapply(priors_in(x, priors), vapply, function(prior) {
    if (prior$distribution == "flat") NA_real_ else central_value(prior)
  }, 0)
  centre <- stats::na.omit(as.vector(predictor_at(x, centres, compiler)))
  if (is_on_link_scale(centre, argument, y)) "has no link, though its priors are on the scale of one"
}

# Whether the `centre` of a linear predictor's priors is out of range, or for a mean, misses the
# response's by less than half as much through a log link.
is_on_link_scale <- function(centre, argument, y) {
  if (any(centre <= argument$range[1L] | centre >= argument$range[2L])) {
    return(TRUE)
  }
  misses <- abs(c(linked = mean(centre), plain = log(mean(centre))) - log(abs(mean(y))))
  argument$name %in% c("lambda", "mu") && isTRUE(misses[["linked"]] < misses[["plain"]] - log(2))
}

# dnorm(s, a + b * x), where only `s` has a positive prior.
check_not_swapped <- function(x, argument, mean, priors, compiler) {
  swapped <- argument$name %in% c("sd", "sdlog") && is_sum(x) && is_parameter(mean, compiler) &&
    may_be_negative(x, priors) && !may_be_negative(mean, priors)
  if (swapped) {
    refuse_line(
      compiler$line, "Its mean has a positive prior, and its standard deviation is a linear predictor.",
      "The mean comes first. If it is meant as it stands, define the standard deviation with
       {.code log()} or {.code identity()} on the left."
    )
  }
}

# The standard deviation, written where a regression equation has its error term.
check_no_error_term <- function(x, sd, argument) {
  if (is.name(sd) && is_call_to(x, "+", n = 2L) && identical(x[[3L]], sd)) {
    refuse_line(
      argument$line, "It adds {.var {sd}} to the mean, though the distribution has the noise already.",
      "Drop it. If it is meant, define the mean by {.code identity({argument$label}) <- }."
    )
  }
}

# The value of arithmetic in parameters that are at their `centres`; NA for anything else.
predictor_at <- function(x, centres, compiler) {
  name <- function_name(x)
  if (!has_parameter(x, compiler)) {
    as.double(data_value(x, compiler))
  } else if (is_parameter(x, compiler)) {
    centre <- centres[[all.vars(x)[1L]]]
    if (is.call(x) && is.numeric(x[[3L]])) centre[x[[3L]]] else mean(centre)
  } else if (name == "%*%") {
    data_value(x[[2L]], compiler) %*% centres[[as.character(x[[3L]])]]
  } else if (name %in% c("+", "-", "*", "/", "(")) {
    do.call(name, lapply(as.list(x)[-1L], predictor_at, centres, compiler))
  } else {
    NA_real_
  }
}

usual_definition <- function(argument) {
  link <- if (argument$range[2L] == 1) "logit" else if (argument$range[1L] == 0) "log"
  paste(if (is.null(link)) argument$label else paste0(link, "(", argument$label, ")"), "<- a + b * x")
}

refuse_link <- function(problem, argument) {
  refuse_line(argument$line, "{.var {argument$label}} {problem}.", c(
    "The usual line is {.code {usual_definition(argument)}}.",
    "If it is meant as it stands, define it by {.code identity({argument$label}) <- }, with every function on
     the right."
  ), "link")
}
