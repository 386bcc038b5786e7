# Means, definitions and new observations of an alist() model, for each draw.

# A definition's new data need not have the columns that it does not use.
with_spare_inputs <- function(fit, name) {
  definitions <- read_definitions(fit$program$lines[-1L])
  used <- all.vars(inline_definitions(as.name(name), definitions))
  columns <- design_data(fit$design)
  spare <- Filter(function(x) !is.matrix(x), as.list(columns)[setdiff(names(columns), used)])
  replace(fit$design, "defaults", list(c(fit$design$defaults, lapply(spare, `[`, 1L))))
}

program_draws <- function(program, design, draws, what) {
  mean <- replace(program$steps[[program$result]], "kind", "mean")
  steps <- c(bind_steps(program, design), list(mean))
  values <- function(step) step_values(steps, step, design, draws)
  if (what != "new") {
    return(values(if (what == "response") length(steps) else program$definitions[[what]]))
  }
  arguments <- lapply(program$arguments, values)
  do.call(distributions[[program$distribution]]$random, c(length(arguments[[1L]]), arguments))
}

# A matrix of draws by rows, for one of the `steps` that are bound to `design`.
step_values <- function(steps, step, design, draws) {
  likelihood <- list(tape = steps, rows = length(design$ids), result = step)
  core_source_matrix(list(likelihood = likelihood, draws = draws), NULL, runtime("Predicting"))
}
