# Equal to every digit of a published value, given as text.
expect_digits <- function(actual, printed) {
  decimals <- nchar(sub("^[^.]*[.]?", "", sub("e.*", "", printed)))
  exponent <- ifelse(grepl("e", printed), sub(".*e", "", printed), "0")
  units <- abs(as.double(actual) - as.double(printed)) / 10^(as.double(exponent) - decimals)
  expect(
    length(actual) == length(printed) && isTRUE(all(units <= 0.51)),
    paste(toString(format(as.double(actual), digits = 12)), "is not", toString(printed))
  )
}

expect_close <- function(actual, expected, tolerance = 1e-8, info = NULL) {
  expect_equal(actual, expected, tolerance = tolerance, ignore_attr = TRUE, info = info)
}

expect_refusal <- function(code, cause, pattern = NULL) {
  withr::local_options(cli.condition_width = Inf)
  expect_error(code, pattern, class = paste0("occam_error_", cause))
}

# These two return the value of `code`.
expect_caution <- function(code, cause, pattern = NULL) {
  expect_warning(value <- code, pattern, class = paste0("occam_warning_", cause))
  invisible(value)
}

expect_announcement <- function(code, cause, pattern = NULL) {
  expect_message(value <- code, pattern, class = paste0("occam_message_", cause))
  invisible(value)
}

quietly <- function(code) {
  suppressMessages(suppressWarnings(code, classes = "occam_warning"), classes = "occam_message")
}

# Other packages' own uses of `$` are not ours to check.
allow_partial_matching <- function(env = parent.frame()) {
  withr::local_options(warnPartialMatchDollar = FALSE, .local_envir = env)
}

with_instruction_set <- function(name, code) {
  before <- core_use_instruction_set(name)
  on.exit(core_use_instruction_set(before))
  code
}
