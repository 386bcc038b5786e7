# Rewrites every generated file: the Rcpp glue, the object list, the data, NAMESPACE and man/.
# Run it from the repository's root.

# Keeps R's make portable, which rules out wildcards.
write_file_lists <- function(path = "src/Makevars") {
  assignment <- function(name, files) {
    paste0(name, " = \\\n", paste0("  ", sort(files, method = "radix"), collapse = " \\\n"))
  }
  sources <- list.files("src", "[.]cpp$", recursive = TRUE)
  headers <- list.files("src", "[.]h$", recursive = TRUE)
  lines <- readLines(path)
  marker <- grep("^# Written by tools/generate.R", lines)
  rules <- grep("^all:", lines)
  writeLines(c(
    lines[seq_len(marker)],
    assignment("OBJECTS", sub("cpp$", "o", sources)),
    assignment("HEADERS", headers),
    "",
    lines[rules:length(lines)]
  ), path)
}

Rcpp::compileAttributes()
write_file_lists()
source("tools/data.R")
roxygen2::roxygenise(load_code = "source")
