# The group terms of a formula, such as (1 + x | g), as part of a design. Each of its `groups` is a grouping
# factor with:
#   name, variables  as lme4 names it, and the frame's variables that it crosses
#   keys, codes      its levels, and the level of each source row
#   columns, terms   the names of its effects, and the term of each: those of one term are correlated
#   products         the recipe of those columns

max_effects <- 100000
max_effect_columns <- 20

# `frame` is from formula_frame().
multilevel_design <- function(frame, family, contrasts = NULL) {
  design <- new_design(fixed_frame(frame), family, contrasts)
  design$mixed <- `attributes<-`(frame$mixed, NULL)
  for (term in varying_terms(frame$mixed)) {
    design <- add_group_term(design, term, frame, contrasts)
  }
  if (length(design$columns) == 0L) {
    refuse("formula", c("The model has group effects alone.", i = "Give it an intercept."))
  }
  # The sampler is at its best with the outer factors first.
  design$groups <- design$groups[order(lengths(lapply(design$groups, `[[`, "keys")))]
  for (group in design$groups) {
    check_group(group)
    check_group_variables(group, design, family)
  }
  count <- sum(vapply(design$groups, effect_count, 0))
  if (count > max_effects) {
    refuse("too_large", "The model has {format_count(count)} group effects; the limit is 100,000.")
  }
  design
}

effect_count <- function(group) {
  length(group$keys) * length(group$columns)
}

group_sizes <- function(fit) {
  vapply(fit$design$groups, function(group) length(group$keys), 0L)
}

# The frame with the terms of the fixed effects. The other variables stay in it, as those that a formula
# takes away do.
fixed_frame <- function(frame) {
  formula <- frame$mixed
  all <- variable_expressions(frame$terms)
  # Only their names are read, for a dot.
  columns <- list2DF(lapply(frame$variables[intersect(frame$data_names, names(frame$variables))], length))
  formula[[3L]] <- drop_bars(formula[[3L]]) %||% 1
  fixed <- variable_names(stats::terms(formula, data = columns))
  for (x in all[!variable_names(frame$terms) %in% fixed]) {
    formula[[3L]] <- bquote(.(formula[[3L]]) + .(x) - .(x))
  }
  terms <- stats::terms(formula, data = columns)
  order <- match(variable_names(terms), names(frame$variables))
  attr(terms, "predvars") <- attr(frame$terms, "predvars")[c(1L, order + 1L)]
  order <- union(order, seq_along(frame$variables))
  frame[c("terms", "variables", "magnitudes")] <- list(terms, frame$variables[order], frame$magnitudes[order])
  frame
}

add_group_term <- function(design, term, frame, contrasts) {
  cells <- term_cells(term$slopes)
  names <- variable_names(term$slopes)[cells$predictors]
  if (names(frame$variables)[1L] %in% c(names, term$variables)) {
    refuse("formula", "The response {.var {names(frame$variables)[1]}} is also in a group term.")
  }
  for (name in setdiff(names, names(design$variables))) {
    design$variables[[name]] <- prepare_predictor(frame, match(name, names(frame$variables)), contrasts)
  }
  recipe <- term_products(cells, design$variables[names])
  products <- lapply(recipe$products, function(product) {
    replace(product, "variables", list(match(names, names(design$variables))[product$variables]))
  })
  name <- paste(term$variables, collapse = ":")
  group <- design$groups[[name]] %||% with_codes(list(name = name, variables = term$variables), design)
  own <- if (term$apart) seq_along(recipe$columns) else rep(1L, length(recipe$columns))
  group$terms <- c(group$terms, max(group$terms, 0L) + own)
  group$columns <- c(group$columns, recipe$columns)
  group$products <- c(group$products, products)
  design$groups[[name]] <- group
  design
}

check_group <- function(group) {
  if (length(group$keys) < 2L) {
    refuse("one_level", c(
      "{.var {group$name}} has only one group in the rows used, so nothing shows how groups vary.",
      i = "Take its term out of the formula."
    ))
  }
  for (column in plain_names(group$columns[duplicated(group$columns)])) {
    refuse("formula", c(
      "{.var {column}} varies by {.var {group$name}} in two terms.",
      i = "A term has an intercept unless it starts with 0, as {.code (0 + x | {group$name})} does."
    ))
  }
  if (length(group$columns) > max_effect_columns) {
    refuse("too_large", c(
      "Each {.var {group$name}} has {length(group$columns)} effects; the limit is {max_effect_columns}.",
      i = "For a factor {.var f} of many levels, write {.code (1 | {group$name}) + (1 | {group$name}:f)}."
    ))
  }
}

check_group_variables <- function(group, design, family) {
  name <- group$name
  x <- design$frame[[name]]
  if (is.factor(x) && "(Intercept)" %in% group$columns && name %in% plain_names(labels(design$terms))) {
    refuse("formula", c(
      "{.var {name}} is also a fixed effect, which leaves its varying intercepts nothing to explain.",
      i = "Keep one of the two. A dot stands for every column, unless it is written {.code . - {name}}."
    ))
  }
  if (is.numeric(x) && !all(is_whole(x), na.rm = TRUE)) {
    announce("numeric_groups", "Each value of ", backtick(name), " is taken to be a group.")
  }
  rows <- design_rows(design, counted_rows(design))
  codes <- take_rows(group$codes, rows$rows)
  constant <- anyDuplicated(codes) > 0L && all(rows$response == rows$response[match(codes, codes)])
  if (constant && has_dispersion(family) && is.null(design$offset)) {
    refuse("improper", c(
      "The response is the same in all the rows of each {.var {name}}, so they have no noise to measure.",
      i = "Keep one row for each {.var {name}}, and drop its term."
    ))
  }
}

# Codes the rows of `design`. Levels that the group does not have yet are added, in sorted order.
with_codes <- function(group, design) {
  values <- lapply(unname(design$frame[group$variables]), take_rows, design$rows)
  if (any(vapply(values, NCOL, 0L) != 1L)) refuse_argument(group$name, "one label for each row", values[[1L]])
  codes <- lapply(values, function(x) as_codes(unclass(x)))
  cells <- Reduce(function(a, b) as_codes(a + max(a, 0) * (b - 1)), codes)
  firsts <- lapply(values, `[`, !duplicated(cells))
  keys <- do.call(paste, c(lapply(firsts, group_label), sep = "\r"))
  group$keys <- union(group$keys, keys[do.call(order, firsts)])
  group$codes <- rep(NA_integer_, design$source_rows)
  group$codes[design$rows %||% TRUE] <- match(keys, group$keys)[cells]
  group
}

# The same whether a number is stored as an integer or a double.
group_label <- function(x) {
  if (is.numeric(x)) sprintf(ifelse(x == round(x), "%.0f", "%.15g"), x + 0) else as.character(x)
}

level_labels <- function(group) {
  make.unique(gsub("\r", ":", group$keys, fixed = TRUE))
}

# A matrix of the design's rows by the group's columns.
group_matrix <- function(group, design) {
  model_columns(c(design[c("source_rows", "rows", "variables")], group["products"]))
}

# Gives each group the position of its `first` effect among the parameters.
place_groups <- function(groups, first) {
  for (k in seq_along(groups)) {
    groups[[k]]$first <- as.integer(first)
    first <- first + effect_count(groups[[k]])
  }
  groups
}

# A matrix of levels by columns.
effect_places <- function(group) {
  matrix(group$first - 1L + seq_len(effect_count(group)), length(group$keys))
}

# What the core's linear likelihood reads of a group. The sampled effects are on its `basis` of the columns.
group_columns <- function(group, design) {
  list(
    codes = take_rows(group$codes, design$rows), columns = group_matrix(group, design) %*% group$basis,
    first = group$first, levels = length(group$keys)
  )
}
