# What an alist() model reports but does not sample: the definitions that it saves, and parameters that are
# built from sampled ones.

# By the name of each such quantity, its `terms` and the `tapes` that give them.
compile_derived <- function(compiler) {
  sorted <- compiler$sorted
  built <- Filter(function(name) !is_sampled_whole(name, compiler), names(compiler$arrays))
  saved <- saved_names(sorted)
  for (name in setdiff(intersect(names(compiler$shapes), names(sorted$definitions)), saved)) {
    check_shape(name, read_array(as.name(name), compiler)$dim, sorted$definitions[[name]]$line, compiler)
  }
  lapply(
    stats::setNames(nm = as.character(c(built, names(compiler$uses$scales), saved))), compile_quantity,
    compiler
  )
}

saved_names <- function(sorted) {
  intersect(names(Filter(function(x) x$saved, sorted$declarations)), names(sorted$definitions))
}

# Whether its elements are sampled as they are, as a matrix's are.
is_sampled_whole <- function(name, compiler) {
  any(startsWith(names(which(compiler$owners == name)), paste0(name, "[")))
}

check_shape <- function(name, dim, line, compiler) {
  declared <- compiler$shapes[[name]]$dim
  if (length(declared) > 0L && length(dim) > 0L && !anyNA(dim) && !identical(as.integer(dim), declared)) {
    refuse_line(
      line, "{.var {name}} is declared with {paste(declared, collapse = ' by ')} elements, and has
      {paste(dim, collapse = ' by ')}.", "Correct the declaration, or drop it."
    )
  }
}

compile_quantity <- function(name, compiler) {
  array <- read_array(as.name(name), compiler)
  shape <- compiler$shapes[[name]]
  line <- compiler$sorted$definitions[[name]]$line %||% compiler$line
  if (!array$by_row) check_shape(name, array$dim, line, compiler)
  dim <- as.integer(shape$dim %||% array$dim)
  if (anyNA(dim)) {
    refuse_line(
      line, "The length of {.var {name}} is unknown.", "Declare it, as in {.code vector[4]:{name}}."
    )
  }
  tape <- function(rows, x, label) {
    column <- shape$column %||% compiler$uses$score_columns[[name]]
    tape <- level_compiler(compiler, max(rows, 1L), line, column, level_key(all.vars(x), compiler))
    list(compiler = tape, result = compile_sampled(x, tape), terms = element_names(label, rows))
  }
  tapes <- if (length(dim) < 2L) {
    list(tape(max(dim, 0L), array$at(own_row), name))
  } else if (dim[2L] <= dim[1L]) {
    lapply(seq_len(dim[2L]), function(j) tape(dim[1L], array$at(own_row, j), sprintf("%s[,%d]", name, j)))
  } else {
    lapply(seq_len(dim[1L]), function(i) tape(dim[2L], array$at(i, own_row), sprintf("%s[%d,]", name, i)))
  }
  list(tapes = tapes, by_row = array$by_row && identical(dim, compiler$rows))
}

bind_derived <- function(quantity, layout) {
  quantity$tapes <- lapply(quantity$tapes, function(part) {
    c(part[c("result", "terms")], list(tape = bind_levels(part$compiler, layout)))
  })
  quantity
}

# What reported_terms() gives, or NULL if it is just what was sampled.
reported_quantities <- function(model, layout, compiler) {
  derived <- model$program$derived
  if (length(derived) == 0L && length(compiler$arrays) == 0L && is.null(model$priors$hierarchical)) {
    return(NULL)
  }
  adaptive <- Filter(function(term) {
    isTRUE(term$hierarchical) && length(term$elements) > 1L || isTRUE(term$scores)
  }, compiler$terms)
  effects <- c(unlist(lapply(adaptive, `[[`, "names")), intersect(layout$effects, compiler$by_row))
  priors <- compiler$sorted$priors
  names <- unique(c(vapply(priors, `[[`, "", "name"), compiler$owners, names(derived)))
  parts <- lapply(names, function(name) {
    part <- if (name %in% names(derived)) {
      derived_terms(derived[[name]], effects)
    } else {
      sampled_terms(names(which(compiler$owners == name)), effects, model$priors$parameters, layout)
    }
    item <- Find(function(item) item$name == name, priors)
    if (is.null(item) || is.null(part$prior) || name %in% names(compiler$arrays)) {
      part$prior <- if (!is.null(item)) {
        deparse1(item$line[[3L]])
      } else if (name %in% compiler$held) {
        "flat"
      } else {
        ""
      }
    }
    lapply(part, rep_len, length(part$term))
  })
  lapply(c(term = "term", prior = "prior", effect = "effect"), function(field) {
    unlist(lapply(parts, `[[`, field))
  })
}

derived_terms <- function(quantity, effects) {
  terms <- unlist(lapply(quantity$tapes, `[[`, "terms"))
  used <- unlist(lapply(quantity$tapes, function(part) {
    lapply(part$tape, function(step) if (step$kind == "parameter") step$name)
  }))
  list(term = terms, effect = length(terms) > 1L && (quantity$by_row || any(used %in% effects)))
}

sampled_terms <- function(names, effects, priors, layout) {
  places <- unlist(lapply(names, function(name) {
    layout$firsts[[name]] - 1L + seq_len(max(layout$sizes[[name]], 1L))
  }))
  labels <- vapply(priors[places], `[[`, "", "label", USE.NAMES = FALSE)
  list(term = layout$elements[places], prior = labels, effect = any(names %in% effects))
}

# A matrix of `draws` by the derived quantities, or NULL.
derived_draws <- function(program, draws) {
  parts <- unlist(lapply(unname(program$derived), `[[`, "tapes"), recursive = FALSE)
  terms <- unlist(lapply(parts, `[[`, "terms"))
  check_memory(
    nrow(draws) * as.double(length(terms)), "The derived quantities", "Save fewer, or use fewer draws."
  )
  if (length(parts) == 0L) {
    return(NULL)
  }
  values <- matrix(0, nrow(draws), length(terms), dimnames = list(NULL, terms))
  # The core copies the draws that it is given.
  for (rows in split(seq_len(nrow(draws)), seq_len(nrow(draws)) %/% max(2^21 %/% ncol(draws), 64L))) {
    some <- draws[rows, , drop = FALSE]
    values[rows, ] <- unlist(lapply(parts, function(part) {
      step_values(part$tape, part$result, length(part$terms), some)
    }))
  }
  values
}

# Adds the derived draws, and puts the estimates in terms of what is reported.
finish_alist_fit <- function(fit) {
  if (is.null(fit$reported)) {
    return(fit)
  }
  fit$derived <- derived_draws(fit$program, fit$draws)
  undefined <- colnames(fit$derived)[!is.finite(colSums(fit$derived %||% matrix(0)))]
  if (length(undefined) > 0L) {
    refuse("model", c(
      "{.var {undefined[1]}} is undefined or infinite in some draws.",
      i = "Correct its definition, or compute it from {.code as.data.frame(fit)}."
    ))
  }
  if (!has_mode(fit)) {
    means <- c(if (!is.null(fit$derived)) colMeans(fit$derived), colMeans(fit$draws))
    fit$coefficients <- means[fit$reported$term]
    return(fit)
  }
  at <- function(points) {
    colnames(points) <- colnames(fit$draws)
    reported_draws(list(draws = points, derived = derived_draws(fit$program, points)), fit$reported$term)
  }
  fit$sampled_mode <- fit$coefficients
  fit$coefficients <- at(t(fit$sampled_mode))[1L, ]
  kept <- !fit$reported$effect
  fit$covariance <- delta_covariance(
    function(points) at(points)[, kept, drop = FALSE], fit$sampled_mode, fit$covariance
  )
  fit
}

# The covariance of `f` at a `mode`, to first order. It is NA for what depends on a parameter whose own is.
delta_covariance <- function(f, mode, covariance) {
  known <- !is.na(diag(covariance))
  steps <- ifelse(known, 1e-4 * sqrt(diag(covariance)), 1e-6)
  moved <- function(sign) f(rep(mode, each = length(mode)) + sign * diag(steps, length(mode)))
  slopes <- (moved(1) - moved(-1)) / (2 * steps)
  result <- crossprod(
    slopes[known, , drop = FALSE], covariance[known, known] %*% slopes[known, , drop = FALSE]
  )
  unknown <- !colSums(slopes[!known, , drop = FALSE] != 0) %in% 0
  result[unknown, ] <- result[, unknown] <- NA
  result
}
