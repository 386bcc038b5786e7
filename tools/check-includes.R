# Fails unless the core's includes point down its layers, and none of it sees R.

levels <- c(base = 1, simd = 2, linalg = 3, distributions = 4, model = 5, score = 6, fit = 6, study = 7)

wrong_includes <- function(path) {
  layer <- strsplit(path, "/")[[1L]][2L]
  lines <- grep("^\\s*#\\s*include", readLines(path), value = TRUE)
  target <- ifelse(grepl("\"", lines), sub(".*\"([^/\"]*).*\".*", "\\1", lines), layer)
  allowed <- target == layer | levels[target] < levels[layer]
  sees_r <- grepl("<(Rcpp|R[.]h|R_ext|Rinternals|Rmath)", lines)
  sees_eigen <- grepl("Eigen|base/types", lines) & grepl("simd/(kernels|body)", path)
  sprintf("%s: %s", path, lines[!allowed %in% TRUE | sees_r | sees_eigen])
}

core <- list.files(list.dirs("src", recursive = FALSE), "[.](h|cpp)$", FALSE, TRUE, TRUE)
wrong <- unlist(lapply(core, wrong_includes))
if (length(wrong) > 0L) stop(paste(c("Forbidden includes:", wrong), collapse = "\n"), call. = FALSE)
cat("Includes point one way in", length(core), "files.\n")
