# Installs what is missing, and runs the tests: all, or those of the files that match an argument.
# Tests against other packages, such as lme4, run if those are installed.
source("tools/setup.R")
install_occam(also = declared_packages("Suggests")[c("testthat", "withr")])

Sys.setenv(NOT_CRAN = "true")
filter <- commandArgs(trailingOnly = TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(filter) > 0L) paste(filter, collapse = "|"),
  package = "occam", load_package = "installed", reporter = "check", stop_on_warning = TRUE
))
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  sum(results$passed), sum(results$failed, results$error), sum(results$skipped)
))
