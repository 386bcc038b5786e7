# Outcomes that have as many rows as each other are one sample, with a tape and a design of its own. A model
# is scored on the rows of its first. The likelihood of any other stays in every fit and refit, as a factor
# that is the density of no parameter.

# Each has its `compiler` and `outcomes`.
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
