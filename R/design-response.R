# The response of a design, checked against its family. A binomial response becomes a proportion
# whose weight is its number of trials.

# `kind` is "real", "positive", "count" or "proportion"; or for other packages' fits "category",
# "censored" or "mass at zero". `levels` are those of a fitted factor, by which new data are coded.
add_response <- function(design, frame, kind, levels = NULL) {
  y <- frame$variables[[1L]]
  name <- names(frame$variables)[1L]
  if (kind == "censored") {
    return(c(design, lapply(censored_response(y), take_rows, frame$rows)))
  }
  if (kind == "category" && !is.factor(y)) y <- factor(y)
  if (inherits(y, "factor")) {
    return(add_factor_response(design, take_factor_rows(y, frame$rows), name, kind, levels))
  }
  check_finite(y, name, frame$magnitudes[1L], frame)
  y <- take_rows(y, frame$rows)
  if (is.matrix(y) && ncol(y) != 1L) {
    if (kind == "proportion" && ncol(y) == 2L) {
      return(add_count_response(design, y, backtick(name)))
    }
    refuse("response", c(
      "The response {.var {name}} has {ncol(y)} columns.",
      i = "Fit one at a time. For successes and failures, use {.code family = binomial()}."
    ))
  }
  y <- as.double(y)
  if (kind != "real") y <- check_response_values(y, backtick(name), design, kind)
  if (kind == "mass at zero") design$censoring <- ifelse(y == 0, -Inf, 0)
  design$response <- y
  design
}

check_response_values <- function(y, label, design, kind) {
  refuse_rows <- function(bad, problem, remedy) {
    check_rows(bad, paste(label, problem), remedy, design, "response")
  }
  if (kind == "positive") {
    refuse_rows(y <= 0, "is not positive", "This family needs a positive response.")
  } else if (kind == "count") {
    y <- check_counts(y, label, "For a rate, give the count, and offset(log(exposure)).", design)
  } else if (kind == "proportion" && !all(y == 0 | y == 1)) {
    remedy <- "Give 0 and 1, cbind(successes, failures), or proportions with the trials as weights."
    refuse_rows(y < 0 | y > 1, "is not between 0 and 1", remedy)
    trials <- design$weights %||% 1
    fractional <- y > 0 & y < 1 & !(is_whole(trials) & is_whole(y * trials, 1e-3))
    refuse_rows(fractional, "is not a whole number of successes in its trials", remedy)
    # A proportion that was rounded for printing stands for its count.
    if (min(trials) > 0) y <- ifelse(y > 0 & y < 1, round(y * trials) / trials, y)
  }
  y
}

check_counts <- function(y, label, remedy, design) {
  whole <- trunc(y + 0.5)
  bad <- y < 0 | abs(y - whole) > 1e-7
  if (is.matrix(bad)) bad <- rowSums(bad) > 0
  check_rows(bad, paste(label, "is not a count"), remedy, design, "response")
  whole
}

add_count_response <- function(design, counts, label) {
  remedy <- "The columns are successes and failures: whole numbers, 0 or more."
  counts <- check_counts(counts, label, remedy, design)
  trials <- as.double(counts[, 1L] + counts[, 2L])
  design$response <- as.double(counts[, 1L]) / pmax.int(trials, 1)
  if (!is.null(design$weights)) design$trials <- trials
  design$weights <- trials * (design$weights %||% 1)
  design
}

add_factor_response <- function(design, y, name, kind, levels) {
  if (!kind %in% c("proportion", "category")) {
    check_not_numbers_as_text(y, name, categories_allowed = FALSE)
    refuse("response", c(
      "The response {.var {name}} holds categories, such as {.val {as.character(y[1])}}.",
      i = "For two categories, use {.code family = binomial()}."
    ))
  }
  if (is.null(levels)) levels <- if (kind == "category") levels(y) else outcome_levels(y, name)
  codes <- match(levels(y), levels)[y]
  problem <- paste(backtick(name), "has a level that the fit has not seen")
  remedy <- paste0("Its levels are ", enumerate(dQuote(levels, FALSE)), ".")
  check_rows(is.na(codes), problem, remedy, design, "response")
  design$response <- as.double(if (kind == "category") codes else codes > 1L)
  design$response_levels <- levels
  design
}

# The first level is failure.
outcome_levels <- function(y, name) {
  used <- levels(drop_unused_levels(y, NULL))
  if (length(used) <= 2L) {
    return(if (nlevels(y) == 2L) levels(y) else used)
  }
  check_not_numbers_as_text(y, name, categories_allowed = FALSE)
  refuse("response", c(
    "The response {.var {name}} has {length(used)} categories, not two: {.val {used}}.",
    i = "Say which is success, as in {.code {name} == {.val {used[2]}}}."
  ))
}
