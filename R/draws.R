# Posterior draws as users bring them.

# Gives `values`, a matrix with a row for each draw, chain after chain, and the `chains`' lengths.
as_draws_table <- function(draws) {
  if (inherits(draws, "draws")) draws <- as.data.frame(posterior::as_draws_df(draws))
  if (inherits(draws, "mcmc.list")) {
    chains <- lapply(unclass(draws), function(chain) as.matrix(unclass(chain)))
    return(new_draws_table(do.call(rbind, chains), vapply(chains, nrow, 0L)))
  }
  if (inherits(draws, "mcarray")) draws <- mcarray_by_chain(draws)
  if (is.numeric(draws) && length(dim(draws)) == 3L) {
    # coda's as.array() puts the chains last.
    if (identical(names(dimnames(draws)), c("iter", "var", "chain"))) draws <- aperm(draws, c(1L, 3L, 2L))
    size <- dim(draws)
    values <- matrix(draws, ncol = size[3L], dimnames = list(NULL, dimnames(draws)[[3L]]))
    return(new_draws_table(values, rep(size[1L], size[2L])))
  }
  if (is.data.frame(draws) || rlang::is_bare_list(draws)) {
    return(columns_as_draws_table(draws))
  }
  if (!is.numeric(draws)) {
    refuse_argument("draws", "a matrix, a data frame, or a coda or posterior object", draws)
  }
  new_draws_table(as.matrix(unclass(draws)), NROW(draws))
}

# JAGS gives one variable's elements first, and then iterations and chains.
mcarray_by_chain <- function(x) {
  size <- utils::tail(unname(dim(x)), 2L)
  elements <- length(x) / prod(size)
  names <- paste0(attr(x, "varname"), if (elements > 1) paste0("[", seq_len(elements), "]"))
  array(t(matrix(unclass(x), elements)), c(size, elements), list(NULL, NULL, names))
}

columns_as_draws_table <- function(draws) {
  if (length(draws) == 0L || length(unique(vapply(draws, NROW, 0L))) != 1L) {
    refuse("draws", "{.arg draws} must have the same number of draws of each parameter.")
  }
  draws <- as.data.frame(draws, check.names = FALSE)
  if (".log_weight" %in% names(draws)) {
    refuse("draws", c(
      "Can't use weighted draws.",
      i = "Resample them first with {.fn posterior::resample_draws}."
    ))
  }
  chain <- draws[[".chain"]] %||% rep(1L, nrow(draws))
  order <- order(chain, draws[[".iteration"]] %||% seq_along(chain))
  draws <- draws[order, !names(draws) %in% c(".chain", ".iteration", ".draw"), drop = FALSE]
  for (name in names(draws)) {
    check_not_numbers_as_text(draws[[name]], name, categories_allowed = FALSE)
  }
  values <- as.matrix(draws[vapply(draws, is.numeric, NA)])
  new_draws_table(values, rle(as.vector(chain[order]))$lengths)
}

new_draws_table <- function(values, chains) {
  if (nrow(values) < 2L) refuse("draws", "{.arg draws} must hold at least two draws.")
  storage.mode(values) <- "double"
  attributes(values) <- list(dim = dim(values), dimnames = list(NULL, colnames(values)))
  list(values = values, chains = as.integer(chains))
}

check_draws_finite <- function(values) {
  bad <- which(!is.finite(values), arr.ind = TRUE)
  if (nrow(bad) > 0L) {
    refuse("draws", c(
      "{.var {colnames(values)[bad[1, 2]] %||% 'draws'}} is missing or infinite in draw {bad[1, 1]}.",
      i = "Remove such draws, or check the sampler."
    ))
  }
}

# The columns of `values` for a linear model's coefficients. Samplers spell their names in several
# ways; brms comes first because its `Intercept` is for centred predictors.
coefficient_columns <- function(values, names) {
  plain <- sub("^[(]Intercept[)]$", "Intercept", names)
  brms <- chartr("^+/-", "EPDM", gsub("[][(), `\"'?]", "", plain))
  brms <- paste0("b_", gsub("*", "MU", gsub("=", "EQ", brms, fixed = TRUE), fixed = TRUE))
  unquoted <- plain_names(names)
  spellings <- list(brms, names, plain, unquoted, make.names(names), make.names(unquoted))
  columns <- rep(NA_integer_, length(names))
  for (spelling in spellings) {
    columns[is.na(columns)] <- match(spelling[is.na(columns)], colnames(values))
  }
  if (anyNA(columns)) {
    refuse("draws", c(
      "{.arg draws} has no column for {.var {names[is.na(columns)]}}.",
      x = if (!is.null(colnames(values))) "Its columns are {.var {colnames(values)}}.",
      i = "Name the columns after the coefficients: {.var {names}}."
    ))
  }
  repeated <- colnames(values)[c(columns[duplicated(columns)], which(duplicated(colnames(values))))]
  if (any(repeated %in% colnames(values)[columns])) {
    refuse("draws", "The column name {.var {unique(repeated)}} in {.arg draws} is ambiguous.")
  }
  columns
}

# The draws of a family's own parameter: sigma, or the Gamma shape. NULL if it has none.
scale_draws <- function(values, family) {
  if (!has_dispersion(family)) {
    return(NULL)
  }
  glm <- family_row(family)$glm
  names <- c(glm$scale, glm$dispersion)
  name <- names[names %in% colnames(values)][1L]
  if (is.na(name)) {
    refuse("draws", "{.arg draws} needs a column named {.or {.var {names}}}.")
  }
  check_draws_finite(values[, name, drop = FALSE])
  scale <- values[, name]
  if (any(scale <= 0)) {
    refuse("draws", c(
      "{.var {name}} is not positive in draw {which(scale <= 0)[1]}.",
      i = "Give it on its own scale, not as a logarithm."
    ))
  }
  if (name == glm$scale) scale else scale^(1 / glm$power)
}

# Draws of a parameter that the model lacks come from another model. Gives a note of any columns
# that may or may not be such.
check_unused_draws <- function(unused, design) {
  bookkeeping <- "__$|^(log_lik|lprior|y_?rep|mu|sigma2?|shape|dispersion|deviance|chain|draw|iteration)\\b"
  unused <- unused[!grepl(bookkeeping, unused)]
  # Beside b_Intercept, brms keeps the intercept of its centred predictors.
  if (attr(design$terms, "intercept") == 1L) unused <- setdiff(unused, "Intercept")
  known <- setdiff(c("Intercept", design$data_names, names(design$variables)), names(design$frame)[1L])
  is_term <- function(name) {
    parts <- strsplit(name, "[^[:alnum:]._]+")[[1L]]
    startsWith(name, "b_") ||
      any(c(name, parts) %in% known) ||
      any(startsWith(name, known[nchar(known) > 2L]))
  }
  other <- unused[vapply(unused, is_term, NA)]
  if (length(other) > 0L) {
    refuse("draws", c(
      "{.arg draws} has {.var {other}}, which the formula lacks.",
      i = "Give the formula of the model that was sampled, or drop what is not a coefficient."
    ))
  }
  if (length(unused) > 0L) {
    caution(
      "unused_draws", "Ignored the draws of ", enumerate(backtick(unused)),
      ". If the likelihood depends on them, this is not the model that was sampled."
    )
  }
}
