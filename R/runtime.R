# What the core needs to run a job: a thread count, and a way to show progress. The bar belongs to
# the caller's frame, and appears once the job has taken two seconds, unless it would land in a knitted page.
runtime <- function(label, frame = parent.frame()) {
  force(frame)
  threads <- getOption("occam.threads", 2L)
  if (!identical(threads, 2L)) check_count(threads, arg = "options(occam.threads)")
  bar <- NULL
  report <- function(share_done) {
    if (is_knitting()) {
      return(invisible())
    }
    if (is.null(bar)) {
      bar <<- cli::cli_progress_bar(label, total = 1000, current = FALSE, .envir = frame)
    }
    cli::cli_progress_update(set = min(floor(1000 * share_done), 999), id = bar)
  }
  list(threads = threads, report = report)
}

# Two uniforms from R's generator seed all of a job's random streams.
new_seed <- function() {
  stats::runif(2L)
}

# `values` is how many numbers a result or its work space would hold.
check_memory <- function(values, what, remedy) {
  if (values > 2^30) {
    refuse("too_large", c("{what} would take {round(values / 2^27)} GB; the limit is 8 GB.", i = "{remedy}"))
  }
}

# Seeds the generator until `frame` exits.
local_seed <- function(seed, frame = parent.frame()) {
  check_number(seed, "a number", is.finite)
  if (!exists(".Random.seed", globalenv())) stats::runif(1L)
  rlang::local_bindings(.Random.seed = globalenv()$.Random.seed, .env = globalenv(), .frame = frame)
  set.seed(seed)
}
