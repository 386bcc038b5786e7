# What an alist() model derives from its draws.

finish_alist_fit <- function(fit) {
  fit
}
