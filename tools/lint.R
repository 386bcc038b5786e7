# Lints all the R code, and fails on any finding. The package must be installed.

# lintr checks names one file at a time, so it is shown what the tests and scripts share.
library(testthat)
shared <- attach(NULL, name = "shared")
helpers <- list.files("tests/testthat", "^helper", full.names = TRUE)
for (path in c(helpers, "tools/setup.R", "bench/harness.R")) sys.source(path, shared)

lints <- lintr::lint_dir(".", pattern = "[.](R|Rmd)$")
print(lints)
quit(status = as.integer(length(lints) > 0L))
