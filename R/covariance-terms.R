# Shares of a whole and correlation matrices, as expressions in parameters whose priors are independent.

# The shares that are left by breaking off each of the `fractions` of what remains.
stick_breaking <- function(fractions) {
  rests <- Reduce(function(rest, x) times(rest, bquote(1 - .(x))), fractions, 1, accumulate = TRUE)
  Map(times, rests, c(fractions, 1))
}

# The priors of those fractions under which the shares are Dirichlet.
fraction_priors <- function(concentrations, label) {
  rests <- rev(cumsum(rev(concentrations)))[-1L]
  lapply(seq_along(rests), function(k) new_prior("beta", c(concentrations[k], rests[k]), label, c(0, 1)))
}

# The lower Cholesky factor of a correlation matrix, as a matrix of expressions. The `partials` fill the lower
# triangle column by column: (i, j) is the correlation of i and j given the variables before j.
correlation_root <- function(partials, size) {
  given <- root <- matrix(list(0), size, size)
  given[lower.tri(given)] <- partials
  for (i in seq_len(size)) {
    rest <- 1
    for (j in seq_len(i - 1L)) {
      root[[i, j]] <- times(rest, given[[i, j]])
      rest <- times(rest, bquote(sqrt(1 - .(given[[i, j]])^2)))
    }
    root[[i, i]] <- rest
  }
  root
}

# The priors of those partial correlations under which the matrix is LKJ (Lewandowski, Kurowicka and Joe,
# 2009). `eta` may have a value for each row.
partial_correlation_priors <- function(eta, size, label) {
  cells <- which(lower.tri(diag(size)), arr.ind = TRUE)
  shapes <- rep_len(eta, size)[cells[, "row"]] + (size - 1 - cells[, "col"]) / 2
  lapply(unname(shapes), new_prior, distribution = "partial correlation", label = label, support = c(-1, 1))
}

# The product of two expressions.
times <- function(a, b) {
  if (identical(a, 0) || identical(b, 1)) {
    return(a)
  }
  if (identical(b, 0) || identical(a, 1)) b else call("*", a, b)
}
