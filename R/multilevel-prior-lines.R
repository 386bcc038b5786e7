# The lines of a formula's `priors` that name its groups' standard deviations and correlations.

# Parts the lines of `priors` into those of the `fixed` effects, and the others by what they have `named`.
# The left side is `sd` or `cor` for all of them, `sd_g` or `cor_g` for a factor's, or `sd_g[x]`.
group_prior_lines <- function(priors, design) {
  if (is.character(priors)) {
    return(list(fixed = priors))
  }
  names <- unlist(use.names = FALSE, lapply(design$groups, function(group) {
    lapply(split(seq_along(group$terms), group$terms), covariance_names, group = group)
  }))
  forms <- cbind(ifelse(startsWith(names, "sd"), names, NA), sub("[[].*", "", names), sub("_.*", "", names))
  taken <- plain_names(c(design$columns, attr(design$terms, "term.labels")))
  fixed <- named <- list()
  claims <- matrix(list(), length(names), ncol(forms))
  for (line in as_lines(priors, "priors")) {
    items <- if (rlang::is_formula(line, lhs = TRUE)) left_side_items(line)
    labels <- vapply(items, function(x) plain_names(if (is.character(x)) x else deparse1(x)), "")
    labels <- sub("[(Intercept)]", "[Intercept]", labels, fixed = TRUE)
    ours <- labels %in% forms & !labels %in% taken
    check_group_prior_names(line, labels[!ours & !labels %in% taken], forms)
    places <- which(forms %in% labels[ours])
    if (any(lengths(claims[places]) > 0L)) refuse_line(line, "Another line names the same parameters.")
    claims[places] <- list(line)
    if (any(ours) && !all(ours)) line[[2L]] <- as.call(c(quote(c), items[!ours]))
    if (!any(ours) || !all(ours)) fixed <- c(fixed, list(line))
  }
  # The narrowest name wins.
  for (k in rev(which(lengths(claims) > 0L))) named[[names[row(claims)[k]]]] <- claims[[k]]
  list(fixed = fixed, named = named)
}

check_group_prior_names <- function(line, labels, forms) {
  for (label in grep("^(sd|cor)($|_|[[])", labels, value = TRUE)) {
    refuse_line(
      line, "The model has no {.var {label}}.",
      "The priors of its group effects are named {.or {.var {unique(rev(forms[!is.na(forms)]))}}}."
    )
  }
}

lkj_shape <- function(line, data, env) {
  known <- is_call_to(line[[3L]], c("dlkjcorr", "lkj_corr", "lkj"), n = 1L)
  eta <- if (known) evaluate_variable(line[[3L]][[2L]], data, env)
  if (!is.numeric(eta) || length(eta) != 1L || !isTRUE(eta > 0 & eta < Inf)) {
    refuse_line(line, "The prior of correlations is {.code dlkjcorr(eta)}, with a positive {.arg eta}.")
  }
  eta
}
