# Shared by the scripts that install and run the package from a checkout. Everything goes into
# .library/ in the checkout, so they need no root and change no package that is already there.

use_local_library <- function() {
  if (!file.exists("DESCRIPTION")) stop("Run this from the root of the checkout.", call. = FALSE)
  dir.create(".library", showWarnings = FALSE)
  .libPaths(c(normalizePath(".library"), .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = "-j2")
}

# The least version of each package in these fields of DESCRIPTION.
declared_packages <- function(fields) {
  entries <- trimws(unlist(strsplit(read.dcf("DESCRIPTION", fields), ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=|[ )]", "", entries), "0.0")
  stats::setNames(versions, sub("[ (].*", "", entries))
}

install_missing <- function(least_versions) {
  missing <- function() {
    usable <- function(name, least) {
      nzchar(system.file(package = name)) && utils::packageVersion(name) >= least
    }
    unique(names(which(!mapply(usable, names(least_versions), least_versions))))
  }
  if (length(missing()) == 0L) {
    return(invisible())
  }
  if ("@CRAN@" %in% getOption("repos")) utils::chooseCRANmirror(ind = 1L, local.only = TRUE)
  # testthat requires fs, which needs libuv or cmake to compile. Running the tests never calls it.
  utils::install.packages(missing(), lib = .libPaths()[1L], INSTALL_opts = list(fs = "--fake"))
  if (length(missing()) > 0L) stop("Could not install ", toString(missing()), ".", call. = FALSE)
}

# --preclean discards objects that pkgload may have compiled without optimisation.
install_occam <- function(also = NULL) {
  use_local_library()
  install_missing(c(declared_packages(c("Imports", "LinkingTo")), also))
  message("Compiling occam, which takes a minute or two.")
  arguments <- c("CMD INSTALL --preclean --clean -l", shQuote(.libPaths()[1L]), ".")
  log <- system2(file.path(R.home("bin"), "R"), arguments, stdout = TRUE, stderr = TRUE)
  if (!is.null(attr(log, "status"))) {
    writeLines(log)
    stop("Could not install occam.", call. = FALSE)
  }
}
