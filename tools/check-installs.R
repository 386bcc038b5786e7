# Installs the package outside the checkout, into empty libraries, from its built tarball and from
# its git URL, and runs the README's example in each. It installs the last commit.

checkout <- normalizePath(".")
readme <- readLines("README.md")
fences <- grep("^```", readme)
example <- readme[seq(fences[1L] + 1L, fences[2L] - 1L)]
expected <- sub("^#> ?", "", grep("^#>", example, value = TRUE))
setwd(tempdir())
writeLines(example, "example.R")

check <- function(route, install) {
  library <- tempfile()
  dir.create(library)
  seconds <- system.time(install(library))[["elapsed"]]
  stopifnot(dir.exists(file.path(library, "occam")))
  libraries <- paste0("R_LIBS=", paste(c(library, .libPaths()), collapse = .Platform$path.sep))
  run <- function(...) {
    system2(file.path(R.home("bin"), "Rscript"), c(...), stdout = TRUE, env = libraries)
  }
  stopifnot(identical(run("example.R"), expected))
  loading <- run("-e", shQuote("cat(system.time(library(occam))[['elapsed']])"))
  cat(sprintf(
    "%s: installed in %.0f s, loads in %s s, and prints the README's output\n", route, seconds, loading
  ))
}

system2("git", c("clone --quiet", shQuote(checkout), "source"))
system2(file.path(R.home("bin"), "R"), "CMD build --no-build-vignettes source", stdout = FALSE)
check("Tarball", function(library) {
  utils::install.packages(Sys.glob("occam_*.tar.gz"), library, repos = NULL, quiet = TRUE)
})
check("Git", function(library) {
  url <- paste0("file://", checkout)
  remotes::install_git(url, git = "external", lib = library, dependencies = FALSE, quiet = TRUE)
})
