# Rewrites every generated file: the Rcpp glue, the compilation units, the data, NAMESPACE and man/.
# Run it from the repository's root.

# Each folder is compiled as one unit, and so are the bindings. Parsing Eigen and instantiating its
# templates once for each halves the time of an install.
write_units <- function() {
  unlink(Sys.glob("src/unit_*.cpp"))
  sources <- sort(
    setdiff(list.files("src", "[.]cpp$", recursive = TRUE), "RcppExports.cpp"), method = "radix"
  )
  units <- split(sources, sub("^[.]$", "bindings", dirname(sources)))
  for (name in names(units)) {
    lines <- c("// Written by tools/generate.R.", sprintf('#include "%s"', units[[name]]))
    writeLines(lines, sprintf("src/unit_%s.cpp", name))
  }
  write_file_lists(c("RcppExports.o", sprintf("unit_%s.o", names(units))), sources)
}

# Keeps R's make portable, which rules out wildcards.
write_file_lists <- function(objects, sources, path = "src/Makevars") {
  assignment <- function(name, files) {
    paste0(name, " = \\\n", paste0("  ", sort(files, method = "radix"), collapse = " \\\n"))
  }
  headers <- list.files("src", "[.]h$", recursive = TRUE)
  lines <- readLines(path)
  marker <- grep("^# Written by tools/generate.R", lines)
  rules <- grep("^all:", lines)
  writeLines(c(
    lines[seq_len(marker)],
    assignment("OBJECTS", objects),
    assignment("INCLUDED", c(sources, headers)),
    "",
    lines[rules:length(lines)]
  ), path)
}

Rcpp::compileAttributes()
write_units()
source("tools/data.R")
roxygen2::roxygenise(load_code = "source")
