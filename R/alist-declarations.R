# ulam()'s additions to a line: `gq>` and its like, types such as `vector[N]:`, `<<-` and `[i]`. They are taken
# off here, which leaves lines such as quap() has.

saving_prefixes <- c("transpars", "gq", "save")

# How many dimensions each type is given.
type_ranks <- list(
  real = 0:1, int = 0:1, vector = 1L, row_vector = 1L, matrix = 2L, simplex = 1L, ordered = 1L,
  positive_ordered = 1L, corr_matrix = 1L, cholesky_factor_corr = 1L
)

# Gives the plain `lines`, and by name the `declarations`: a `type`, the expressions of its `dim`, whether it
# is `saved`, and its `line` as written.
read_declarations <- function(written, data, env) {
  parts <- lapply(written, split_declaration)
  declarations <- list()
  for (part in Filter(function(part) part$saved || !is.null(part$type), parts)) {
    for (name in left_side_names(part$plain)) {
      known <- declarations[[name]]
      if (!is.null(known) && !identical(known[c("type", "dim")], part[c("type", "dim")])) {
        refuse_line(part$line, "{.var {name}} is declared twice.", "Keep one declaration.")
      }
      declarations[[name]] <- part
    }
  }
  lines <- lapply(parts, `[[`, "plain")
  if ("i" %in% unlist(lapply(lines, all.vars))) lines <- without_row_counter(lines, declarations, data, env)
  list(lines = lines, declarations = declarations)
}

split_declaration <- function(line) {
  if (!is_call_to(line, c("~", "<-", "<<-"), n = 2L)) {
    refuse_line(line, "A line is {.code name ~ distribution} or {.code name <- expression}.")
  }
  check_supported(line)
  left <- line[[2L]]
  part <- list(line = line, saved = is_call_to(left, ">", n = 2L) && deparse1(left[[2L]]) %in% saving_prefixes)
  if (part$saved) left <- left[[3L]]
  if (is_call_to(left, ":", n = 2L) && length(all.vars(left[[2L]])) > 0L) {
    part <- c(part, read_type(left[[2L]], line))
    left <- left[[3L]]
  }
  if (is_call_to(left, "[", n = 2L) && is_call_to(left[[2L]], "c")) {
    left <- as.call(c(quote(c), lapply(as.list(left[[2L]])[-1L], function(x) call("[", x, left[[3L]]))))
  }
  part$plain <- call(if (is_call_to(line, "~")) "~" else "<-", left, line[[3L]])
  part
}

read_type <- function(x, line) {
  dim <- if (is_call_to(x, "[")) as.list(x)[-(1:2)] else list()
  type <- deparse1(if (is_call_to(x, "[")) x[[2L]] else x)
  if (!length(dim) %in% type_ranks[[type]] || any(vapply(dim, rlang::is_missing, NA))) {
    refuse_line(line, "{.code {deparse1(x)}} is not a type that occam has.", c(
      "The types are {.code {cli::cli_vec(names(type_ranks), list('vec-trunc' = 30))}}.",
      "Give the size too, as in {.code vector[4]:b} or {.code matrix[4, N]:z}."
    ))
  }
  list(type = type, dim = if (type != "real" || !identical(dim, list(1))) dim)
}

# What ulam() has and occam does not, with the way out.
unsupported_features <- list(
  list(
    functions = c("GPL2", "cov_GPL1", "cov_GPL2", "cov_exp_quad", "gp_exp_quad_cov", "gp_exponential_cov"),
    what = "Gaussian-process kernels are",
    instead = "For a smooth curve use a spline basis, {.code B %*% w}; for groups, {.code k[g] ~ dnorm(0, s)}.
               Or fit the model with {.fn rethinking::ulam} and give its log likelihoods to {.fn score_loo}."
  ),
  list(
    functions = "custom", what = "Densities in Stan code are",
    instead = "Use one of the distributions of {.code ?\"occam-alist\"}. Or fit the model with
               {.fn rethinking::ulam} and give its log likelihoods to {.fn score_loo}."
  ),
  list(
    functions = "merge_missing", what = "Imputation is",
    instead = "Fit the rows that are complete, or impute beforehand, as with the mice package."
  )
)

check_supported <- function(line) {
  for (feature in unsupported_features) {
    for (x in calls_to(line[[3L]], feature$functions)) {
      reason <- "{feature$what} not supported, and it has {.fn {function_name(x)}}."
      refuse_line(line, reason, feature$instead, c("unsupported", "model"))
    }
  }
}

# A line holds for every row, so the `i` of x[i] adds nothing, unless it is a variable or the index of a
# parameter whose length is not declared.
without_row_counter <- function(lines, declarations, data, env) {
  random <- unlist(lapply(Filter(function(line) is_call_to(line, "~"), lines), left_side_names))
  counter <- if (is.list(data)) data[["i"]] else get0("i", data %||% env)
  if ("i" %in% unlist(lapply(lines, left_side_names)) || length(counter) > !is.list(data)) {
    return(lines)
  }
  undeclared <- setdiff(random, c(names(data), names(declarations)))
  strip <- function(x) {
    if (!is.call(x) || !"i" %in% all.vars(x)) {
      return(x)
    }
    x[-1L] <- lapply(as.list(x)[-1L], strip)
    if (!is_call_to(x, "[") || !identical(x[[3L]], quote(i)) || deparse1(x[[2L]]) %in% undeclared) {
      return(x)
    }
    if (length(x) == 3L) x[[2L]] else replace(x, 3L, list(rlang::missing_arg()))
  }
  lapply(lines, strip)
}

# The range that each of `constraints`, such as "lower=0,upper=1", gives to a parameter.
read_constraints <- function(constraints, parameters) {
  constraints <- as.list(constraints)
  wanted <- "a named list such as list(sigma = \"lower=0\", p = \"lower=0,upper=1\")"
  if (length(constraints) > 0L && !rlang::is_dictionaryish(constraints)) {
    refuse_argument("constraints", wanted, constraints)
  }
  for (name in setdiff(names(constraints), parameters)) {
    refuse("argument", c(
      "{.arg constraints} has {.var {name}}, which is not a parameter.", i = "They are {.var {parameters}}."
    ))
  }
  lapply(constraints, function(text) {
    range <- c(lower = -Inf, upper = Inf)
    parts <- if (rlang::is_string(text)) strsplit(gsub("[<> ]", "", text), ",", fixed = TRUE)[[1L]]
    sides <- sub("=.*", "", parts)
    range[sides] <- suppressWarnings(as.double(sub("^[^=]*=", "", parts)))
    if (length(parts) == 0L || length(range) != 2L || anyDuplicated(sides) || !isTRUE(range[1L] < range[2L])) {
      refuse_argument("constraints", wanted, text)
    }
    unname(range)
  })
}
