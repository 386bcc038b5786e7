# Installs the package and runs the benchmarks, or those whose file names match an argument. Each
# runs in a new R process, and prints Markdown tables for docs/performance.md.
source("tools/setup.R")
install_occam()

written <- unlist(lapply(Sys.glob("bench/suites/*.R"), function(file) all.names(parse(file))))
# These two are only ever implemented, or signalled, by others.
untimed <- setdiff(getNamespaceExports("occam"), c(written, "model_draws", "decline"))
if (length(untimed) > 0L) stop("No suite times ", toString(untimed), ".", call. = FALSE)

suites <- list.files("bench/suites", paste(commandArgs(TRUE), collapse = "|"), full.names = TRUE)
for (suite in suites) {
  code <- sprintf("source('bench/harness.R'); start_suite(); source('%s')", suite)
  status <- system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(code)))
  if (status != 0L) quit(status = status)
}
