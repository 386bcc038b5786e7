for (peer in c("BayesFactor", "afex")) {
  if (!has(peer)) stop("These benchmarks need the ", peer, " package.")
}
options(BFprogress = FALSE)

# `sizes` are the subjects in each between-subject cell.
factorial_study <- function(between, within = NULL, sizes) {
  cells <- expand.grid(c(list(all = 1), lapply(between, gl, 1)))
  subjects <- cells[rep(seq_len(nrow(cells)), rep_len(sizes, nrow(cells))), , drop = FALSE]
  subjects$id <- gl(nrow(subjects), 1)
  data <- merge(subjects, expand.grid(c(list(all = 1), lapply(within, gl, 1))))
  data$y <- rnorm(nrow(data)) + rnorm(nrow(subjects))[data$id] + 0.3 * as.integer(data$a)
  data
}

all_models <- function(formula, data) model_probs(bf_anova(formula, data, method = "jzs"))

race_between <- function(job, sizes, target) {
  data <- factorial_study(c(a = 2, b = 3, c = 2), NULL, sizes)
  race(
    job, function() sort(all_models(y ~ a * b * c, data)$log_bf10[-1]), "`anovaBF()`",
    function() sort(BayesFactor::anovaBF(y ~ a * b * c, data)@bayesFactor$bf), target, 0.03
  )
}

table_heading("ANOVA by JZS")
race_between("All 18 models of a 2 x 3 x 2, 240 rows", 20, 100)
race_between("The same with unequal groups", c(12, 28, 17, 23, 20, 15, 25, 31, 9, 20, 22, 18), 50)

# The peer's one factor is against the intercept, and too noisy to check ours by. The tests do that.
repeated <- y ~ a * b * c + Error(id)
d <- factorial_study(NULL, c(a = 2, b = 2, c = 2), 40)
race(
  "All 19 models of a 2 x 2 x 2 within, 40 subjects", function() nrow(all_models(repeated, d)),
  "`lmBF()`, for one", function() {
    BayesFactor::lmBF(y ~ a * b * c + id * (a + b + c)^2, d, whichRandom = "id")
    19L
  }, 500
)

race_default <- function(job, between, within, sizes) {
  data <- factorial_study(between, within, sizes)
  crossed <- paste(names(c(between, within)), collapse = " * ")
  formula <- reformulate(c(crossed, if (length(within) > 0) "Error(id)"), "y")
  race(job, function() sort(bf_anova(formula, data)$f), "`afex::aov_ez()`, for F", function() {
    sort(suppressMessages(afex::aov_ez("id", "y", data, names(between), names(within)))$anova_table$F)
  })
}
race_default("The default, 2 x 3 x 2 between", c(a = 2, b = 3, c = 2), NULL, 20)
race_default("The same with unequal groups", c(a = 2, b = 3, c = 2), NULL, c(12, 28, 17, 23, 20))
race_default("The default, 2 x 2 x 2 within", NULL, c(a = 2, b = 2, c = 2), 40)
race_default("The default, 2 unequal groups x 2 x 3", c(a = 2), c(s = 2, t = 3), c(18, 23))
race_default("The default, 2 x 2 unequal groups x 2 x 3", c(a = 2, b = 2), c(s = 2, t = 3), c(18, 23, 12))

table_heading("What JZS adds to a 2 x 2 x 2 within design", c("Subjects", "BIC alone", "All 19 models"))
for (subjects in c(40, 3000, 30000)) {
  d <- factorial_study(NULL, c(a = 2, b = 2, c = 2), subjects)
  jobs <- list(function() bf_anova(repeated, d, method = "bic"), function() all_models(repeated, d))
  table_row(format(subjects, big.mark = ","), vapply(lapply(jobs, median_seconds), format_seconds, ""))
}
