# Outcomes that have as many rows as each other are one sample, with a tape and a design of its own. A model
# is scored on the rows of its first. The likelihood of any other stays in every fit and refit, as a factor
# that is the density of no parameter.

# The likelihoods are the lines whose left side is data. With no such line, they are those that no other line
# uses, if what they name is in the workspace or may be a misspelt column.
find_likelihoods <- function(lines, definitions, data, start, env) {
  lefts <- lapply(lines, left_side_names)
  unknowns <- c(setdiff(c(unlist(lefts), names(start)), names(data)), names(definitions))
  modelled <- vapply(lines, function(line) any(all.vars(line[[3L]]) %in% unknowns), NA)
  in_data <- vapply(lefts, function(names) length(names) == 0L || any(names %in% names(data)), NA)
  for (line in Filter(function(line) is_call_to(line[[2L]], "|"), lines)) {
    refuse_line(
      line, "A likelihood for some of the rows is not supported.",
      "Use {.arg subset}, or give the rows their own arguments with {.fn ifelse}.", c("unsupported", "model")
    )
  }
  if (any(modelled & in_data)) {
    return(which(modelled & in_data))
  }
  rights <- c(lapply(lines, `[[`, 3L), lapply(definitions, `[[`, "value"))
  used <- vapply(lefts, function(names) any(names %in% unlist(lapply(rights, all.vars))), NA)
  columns <- if (is.list(data)) names(data)[lengths(data) > 1L]
  # Priors alone use columns only as their indexes and fixed arguments.
  needed <- lapply(c(lapply(lines, `[[`, 2L), lines[!modelled]), all.vars)
  spare <- length(setdiff(columns, unlist(needed))) > 0L
  outside <- vapply(lines, function(line) {
    if (is.list(data)) {
      spare && !is_call_to(line[[2L]], "[") || is_discrete(line)
    } else {
      is_observed(line, data, env)
    }
  }, NA)
  found <- which(modelled & !used & outside)
  stray <- setdiff(columns, unlist(lapply(c(lines, rights), all.vars)))
  if (length(found) == 0L && (length(stray) > 0L || length(lines) == 0L)) {
    refuse("model", c(
      "The model has no likelihood: no line gives data a distribution that has parameters.",
      i = "A likelihood is a line such as {.code y ~ dnorm(mu, sigma)}, with {.code mu <- a + b * x}.",
      i = "Each parameter needs a prior or a {.arg start}. To draw from priors alone, leave out {.arg data}."
    ))
  }
  found
}

is_observed <- function(line, data, env) {
  value <- or_null(suppressWarnings(eval(left_side_items(line)[[1L]], data, env)))
  is.atomic(value) && length(value) > 0L
}

is_discrete <- function(line) {
  identical(distributions[[read_distribution(line)$name]]$measure, "probability")
}

# Each sample has its `compiler` and `outcomes`.
read_samples <- function(compiler) {
  lines <- compiler$sorted$likelihoods
  rows <- vapply(lines, response_rows, 0L, compiler$given, compiler$env)
  samples <- lapply(unique(rows), function(count) {
    own <- if (count == rows[1L]) compiler else with_rows(rlang::env_clone(compiler), count)
    list(
      compiler = own, outcomes = unlist(lapply(lines[rows == count], line_outcomes, own), recursive = FALSE)
    )
  })
  if (length(sample_outcomes(samples)) > 1L) check_joint(sample_outcomes(samples), compiler)
  samples
}

response_rows <- function(line, data, env) {
  joint <- function_name(line[[3L]]) %in% vector_spellings
  NROW(or_null(suppressWarnings(eval(if (joint) left_side_items(line)[[1L]] else line[[2L]], data, env))))
}

sample_outcomes <- function(samples) {
  unlist(lapply(samples, `[[`, "outcomes"), recursive = FALSE)
}

# Adds the `design`, once the levels of every index are known. `priors` are by the name of each parameter.
with_design <- function(sample, extras, priors) {
  sample$design <- alist_design(sample$outcomes, sample$compiler, extras)
  sample$program$steps <- sample$compiler$steps
  check_outcomes(sample, sample$design)
  for (outcome in sample$outcomes) {
    y <- outcome_values(outcome, sample$program, sample$design)
    check_arguments(outcome, priors, y, sample$design, sample$compiler)
  }
  sample
}

sample_factor <- function(sample) {
  list(
    tape = bind_steps(sample$program, sample$design), rows = length(sample$design$ids),
    result = sample$program$result, places = integer()
  )
}

# By name, the values of the outcomes of some samples.
sample_values <- function(samples) {
  values <- unlist(lapply(samples, function(sample) {
    lapply(sample$program$outcomes, outcome_values, sample$program, sample$design)
  }), recursive = FALSE)
  values[order(as.character(names(values)), method = "radix")]
}

samples_note <- function(program, others) {
  if (length(others) > 0L) {
    c(
      announce(
        "outcomes", "Scores and predictions are for the rows of ", backtick(names(program$outcomes)[1L]),
        ", given all of ", enumerate(backtick(names(program$other_samples))), "."
      ),
      unlist(lapply(others, function(sample) {
        sprintf("Of `%s`: %s", names(sample$program$outcomes)[1L], dropped_note(sample$design$dropped))
      }))
    )
  }
}
