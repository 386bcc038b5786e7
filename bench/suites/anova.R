if (!nzchar(system.file(package = "afex"))) stop("These benchmarks need the afex package.")

mixed_design <- function(subjects, within = c(time = 3), trials = 1) {
  data <- expand.grid(c(lapply(within, gl, 1), list(trial = seq_len(trials), id = gl(subjects, 1))))
  data$group <- gl(2, 1, subjects)[data$id]
  data$y <- rnorm(nrow(data)) + rnorm(subjects)[data$id]
  data
}

race_afex <- function(job, data, between, within, target = 2) {
  error <- if (length(within) > 0) "Error(id)"
  formula <- reformulate(c(paste(c(between, within), collapse = " * "), error), "y")
  theirs <- function() {
    fit <- suppressMessages(afex::aov_ez("id", "y", data, between, within, fun_aggregate = mean))
    sort(fit$anova_table$F)
  }
  race(
    job, function() sort(suppressMessages(bf_anova(formula, data))$f), "`afex::aov_ez()`", theirs, target
  )
}

table_heading("ANOVA")
race_afex("300 subjects x 2 x 3, mixed", mixed_design(300), "group", "time", 5)
race_afex("300 subjects x 2 x 3, both within", mixed_design(300, c(a = 2, b = 3)), NULL, c("a", "b"), 5)
race_afex("20,000 subjects x 2 x 3, mixed", mixed_design(20000), "group", "time", 10)
race_afex(
  "20,000 subjects x 2 x 3, both within", mixed_design(20000, c(a = 2, b = 3)), NULL, c("a", "b"), 10
)
race_afex("24 subjects, 2 x 3 x 4 x 5", mixed_design(24, c(a = 3, b = 4, c = 5)), "group", c("a", "b", "c"))
race_afex("A million trials of 500 subjects", mixed_design(500, c(a = 2, b = 4), 250), "group", c("a", "b"))
d <- data.frame(id = 1:1e5, a = sample(letters[1:5], 1e5, TRUE), b = gl(4, 1, 1e5), y = rnorm(1e5))
race_afex("5 x 4 between, 1e5 rows", d, c("a", "b"), NULL)
wide <- data.frame(group = gl(2, 1, 2000), y = I(matrix(rnorm(8000), 2000)))
long <- data.frame(id = gl(2000, 1, 8000), group = wide$group, time = gl(4, 2000), y = c(wide$y))
race(
  "Wide data, 2,000 subjects x 2 x 4", function() bf_anova(y ~ group, wide)$f, "`afex::aov_ez()`",
  function() suppressMessages(afex::aov_ez("id", "y", long, "group", "time"))$anova_table$F
)
d <- data.frame(g = gl(5000, 4), y = rnorm(20000))
race(
  "One factor of 5,000 levels", function() bf_anova(y ~ g, d)$f, "`oneway.test()`",
  function() unname(oneway.test(y ~ g, d, var.equal = TRUE)$statistic)
)
d <- data.frame(block = gl(500, 2), a = factor(rep_len(c(1, 2, 1, 3, 2, 3), 1000)), y = rnorm(1000))
race(
  "500 incomplete blocks", function() bf_anova(y ~ a + Error(block), d)$f, "`aov()`",
  function() summary(aov(y ~ a + Error(block), d))[["Error: Within"]][[1]]$`F value`[1]
)
