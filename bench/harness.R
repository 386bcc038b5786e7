# Timing of one job beside its peer.

# OCCAM_KERNELS names an instruction set to use in place of the fastest, such as "two-lane".
start_suite <- function(kernels = Sys.getenv("OCCAM_KERNELS")) {
  library(occam)
  if (nzchar(kernels)) occam:::core_use_instruction_set(kernels)
  set.seed(1)
}

# A call that is too quick for the clock is repeated within each run.
median_seconds <- function(f, budget = 0.5) {
  once <- function(repeats) {
    gc()
    start <- Sys.time()
    for (i in seq_len(repeats)) f()
    as.double(Sys.time() - start, units = "secs") / repeats
  }
  first <- once(1L)
  if (first > 10) {
    return(first)
  }
  warm <- if (first < 0.1) once(3L) else first
  repeats <- ceiling(0.02 / warm)
  runs <- min(max(3, budget %/% (warm * repeats)), 11)
  stats::median(replicate(runs, once(repeats)))
}

format_seconds <- function(seconds) {
  if (seconds >= 1) paste(signif(seconds, 3), "s") else paste(signif(1000 * seconds, 3), "ms")
}

table_row <- function(...) {
  cat("|", paste(c(...), collapse = " | "), "|\n")
}

table_heading <- function(title, columns = c("Job", "occam", "Peer", "Its time", "Ratio", "Target")) {
  cat("\n## ", title, "\n\n", sep = "")
  table_row(columns)
  table_row(rep("---", length(columns)))
}

# `ours` and `theirs` are functions that return the same numbers, to within `tolerance`, so that a
# fast wrong answer stops the benchmark.
race <- function(job, ours, peer, theirs, target = 2, tolerance = 1e-6) {
  slow <- system.time(expected <- theirs())[["elapsed"]]
  agreement <- all.equal(expected, ours(), tolerance = tolerance, check.attributes = FALSE)
  if (!isTRUE(agreement)) stop(job, ": ", toString(agreement), call. = FALSE)
  times <- c(median_seconds(ours), if (slow > 10) slow else median_seconds(theirs))
  ratio <- times[2L] / times[1L]
  # A near miss is never rounded up to its target.
  shown <- if (abs(ratio / target - 1) < 0.05) floor(100 * ratio) / 100 else signif(ratio, 2)
  verdict <- paste0(target, "x", if (ratio < target) ", missed")
  table_row(job, format_seconds(times[1L]), peer, format_seconds(times[2L]), paste0(shown, "x"), verdict)
}

has <- function(package) nzchar(system.file(package = package))

# `peers` is a named list of functions, with NULL for one that is not installed.
race_fastest <- function(job, ours, peers, tolerance = 1e-6) {
  peers <- Filter(is.function, peers)
  fastest <- if (length(peers) > 1L) which.min(vapply(peers, median_seconds, 0, budget = 0.1)) else 1L
  race(job, ours, names(peers)[fastest], peers[[fastest]], 2, tolerance)
}

# The rise in peak resident memory during `f(input)`, in MB. It runs in a new process, which has no
# freed memory to use again. Linux only.
extra_megabytes <- function(f, input) {
  measure <- function(f, input) {
    library(occam)
    kilobytes <- function(field) {
      as.double(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
    }
    gc()
    writeLines("5", "/proc/self/clear_refs")
    before <- kilobytes("^VmRSS")
    f(input)
    (kilobytes("^VmHWM") - before) / 1024
  }
  environment(measure) <- globalenv()
  worker <- parallel::makeCluster(1L, useXDR = FALSE)
  on.exit(parallel::stopCluster(worker))
  parallel::clusterCall(worker, measure, f, input)[[1L]]
}

# Standard normal predictors x1, x2, ... and a response `y` that depends on them all.
regression_data <- function(rows, cols, family = "gaussian") {
  data <- list2DF(replicate(cols, stats::rnorm(rows), simplify = FALSE))
  names(data) <- paste0("x", seq_len(cols))
  eta <- Reduce(`+`, data) / sqrt(cols)
  data$y <- switch(family,
    gaussian = stats::rnorm(rows, eta),
    binomial = stats::rbinom(rows, 1, stats::plogis(eta)),
    poisson = stats::rpois(rows, exp(eta / 2)),
    Gamma = stats::rgamma(rows, 4, 4 / exp(eta / 2))
  )
  data
}
