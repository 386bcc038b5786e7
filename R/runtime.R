# What the core needs to run a job: a thread count, and a way to show progress. The bar belongs to
# the caller's frame, and appears once the job has taken two seconds.
runtime <- function(label, frame = parent.frame()) {
  force(frame)
  threads <- getOption("occam.threads", 2L)
  if (!identical(threads, 2L)) check_count(threads, NULL, arg = "options(occam.threads)")
  bar <- NULL
  report <- function(share_done) {
    if (is.null(bar)) {
      bar <<- cli::cli_progress_bar(label, total = 1000, current = FALSE, .envir = frame)
    }
    cli::cli_progress_update(set = min(floor(1000 * share_done), 999), id = bar)
  }
  list(threads = threads, report = report)
}
