# Lints all the R code, and fails on any finding. The package must be installed.

# lintr checks names one file at a time, so it is shown what the tests and scripts share.
library(testthat)
shared <- attach(NULL, name = "shared")
helpers <- list.files("tests/testthat", "^helper", full.names = TRUE)
for (path in c(helpers, "tools/setup.R", "bench/harness.R")) sys.source(path, shared)

# lintr sees neither our generics in other files, nor variables that only a cli message uses.
s3_methods <- parseNamespaceFile(basename(getwd()), "..")$S3methods
is_mistaken <- function(lint) {
  name <- sub("^\\s*`?([^ `]+).*", "\\1", lint$line)
  if (lint$linter %in% c("object_name_linter", "object_length_linter")) {
    return(name %in% paste(s3_methods[, 1L], s3_methods[, 2L], sep = "."))
  }
  following <- utils::head(readLines(lint$filename)[-seq_len(lint$line_number)], 20L)
  grepl("assigned but may not be used", lint$message) &&
    any(grepl(paste0("[{][^}]*\\b", name, "\\b.*[}]"), following))
}

lints <- Filter(Negate(is_mistaken), lintr::lint_dir(".", pattern = "[.](R|Rmd)$"))
for (lint in lints) print(lint)
cat(length(lints), "lints\n")
quit(status = as.integer(length(lints) > 0L))
