#' @section Options:
#' `options(occam.threads = 2)` sets how many threads the core may use. Results are the same, bit
#' for bit, for any number.
#'
#' @section Conditions:
#' Errors, warnings and messages have the classes `occam_error`, `occam_warning` and
#' `occam_message`, and a second class that names the cause, such as `occam_error_rows`.
#' @keywords internal
#' @useDynLib occam, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom rlang %||%
"_PACKAGE"
