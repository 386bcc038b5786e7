# The multivariate normal of an alist() model, as a likelihood, a prior or a block of group effects.

# Each variable's expression holds all those before it, so their size doubles with each.
max_variates <- 10L

# Gives the expressions of the `means`, of the covariance's lower Cholesky factor, `root`, and of any `scales`.
# A correlation matrix and the scales may come in either order, as they do in ulam() and dmvnorm2().
read_multivariate <- function(arguments, size, line, compiler) {
  if (size > max_variates) {
    refuse_line(line, "It has {size} variables; the limit is {max_variates}.", cause = "too_large")
  }
  arrays <- lapply(arguments, read_array, compiler)
  spread <- arrays[-1L][order(-lengths(lapply(arrays[-1L], `[[`, "dim")))]
  tryCatch(
    {
      mean <- arrays[[1L]]
      if (mean$by_row && !identical(mean$dim, size)) mean <- vector_of(list(mean$at(own_row)), scalar = TRUE)
      root <- root_of(spread[[1L]], size)
      scaled <- length(spread) == 2L
      list(
        means = elements_of(mean, size), root = if (scaled) scale_rows(spread[[2L]], root) else root,
        scales = if (scaled) elements_of(spread[[2L]], size) else composed_scales(arguments[[2L]], compiler)
      )
    },
    occam_misfit = function(condition) {
      refuse_line(
        line, "It has {size} variable{?s}, and needs {conditionMessage(condition)}.",
        "The usual form is {.code multi_normal(c(a, b), Rho, sigma)}, with {.code Rho ~ lkj_corr(2)}."
      )
    }
  )
}

# The calls in `x` that scale a correlation matrix or its factor, each as that `matrix` and its `scales`.
scalings_in <- function(x) {
  calls <- calls_to(x, c("quad_form_diag", "diag_pre_multiply", "compose_noncentered"))
  lapply(Filter(function(x) length(x) > 2L, calls), function(x) {
    parts <- if (is_call_to(x, "quad_form_diag")) x[2:3] else x[3:2]
    list(matrix = parts[[1L]], scales = parts[[2L]])
  })
}

composed_scales <- function(x, compiler) {
  scalings <- scalings_in(inline_definitions(x, compiler$sorted$definitions))
  unlist(lapply(scalings, function(scaling) elements_of(read_array(scaling$scales, compiler))), FALSE)
}

# For each of the `values`, its `mean` and `sd` given those before it, and its standard `score`.
conditional_normals <- function(values, normal) {
  parts <- list()
  for (k in seq_along(values)) {
    earlier <- Map(times, normal$root[k, seq_along(parts)], lapply(parts, `[[`, "score"))
    mean <- sum_of(c(normal$means[k], earlier))
    sd <- normal$root[[k, k]]
    parts[[k]] <- list(mean = mean, sd = sd, score = bquote((.(values[[k]]) - .(mean)) / .(sd)))
  }
  parts
}

marginal_sd <- function(normal, k) {
  call("sqrt", sum_of(lapply(normal$root[k, seq_len(k)], function(x) call("^", x, 2))))
}
