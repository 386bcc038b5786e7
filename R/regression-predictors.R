# Linear predictors of other packages' fits. We compute them ourselves, since predict() methods differ in
# what they do with offsets, and in whether they rebuild a basis such as poly() from the new rows.

# `rows` are as for the `values` of regression_model(). An `offset` argument belongs to the `main` predictor.
# Coefficients are matched by name, and the terms in `ignore` have none.
linear_predictor <- function(rows, terms, coefficients, contrasts = NULL, main = TRUE, ignore = NULL) {
  terms <- stats::delete.response(stats::terms(terms))
  columns <- function(frame) {
    x <- term_matrix(terms, frame, rows$fitted, contrasts)
    x[, !attr(x, "assign") %in% match(ignore, attr(terms, "term.labels")), drop = FALSE]
  }
  x <- columns(rows$frame)
  estimates <- c(coefficients, "(Intercept)" = 0)[colnames(x)]
  known <- !is.na(estimates)
  eta <- drop(x[, known, drop = FALSE] %*% estimates[known])
  if (!all(known) && !is.null(rows$data)) {
    fitted <- columns(rows$fitted)
    implied <- carry_over(
      fitted[, !known, drop = FALSE], fitted[, known, drop = FALSE], x[, known, drop = FALSE]
    )
    eta[rowSums(abs(implied - x[, !known]) > 1e-6 * (1 + abs(implied))) > 0] <- NA
  }
  offsets <- c(variable_names(terms)[attr(terms, "offset")], if (main) "(offset)")
  Reduce(`+`, rows$frame[intersect(offsets, names(rows$frame))], eta)
}

# A level that the `fitted` frame lacks gives a row of NA.
term_matrix <- function(terms, frame, fitted, contrasts = NULL) {
  names <- variable_names(terms)
  frame[names] <- with_fitted_levels(frame[names], fitted)
  stats::model.matrix(terms, frame, contrasts[intersect(names(contrasts), names)])
}

with_fitted_levels <- function(frame, fitted) {
  Map(function(x, before) {
    if (is.factor(before)) {
      `mostattributes<-`(match(as.character(x), levels(before)), attributes(before))
    } else {
      x
    }
  }, frame, fitted[names(frame)])
}

# The fitted `columns` are combinations of those of `basis`. This gives the same combinations of `new_basis`.
carry_over <- function(columns, basis, new_basis) {
  weights <- qr.coef(qr(basis, 1e-11), columns)
  new_basis %*% replace(weights, is.na(weights), 0)
}

# Ordered categories lie between `thresholds`, a vector or a matrix with a row for each row.
category_bounds <- function(rows, levels, thresholds) {
  category <- match(as.character(rows$frame[[1L]]), levels)
  if (!is.matrix(thresholds)) thresholds <- matrix(thresholds, length(category), length(thresholds), TRUE)
  ends <- cbind(-Inf, thresholds, Inf)
  list(
    lower = ends[cbind(seq_along(category), category)],
    upper = ends[cbind(seq_along(category), category + 1L)]
  )
}

# The log probability that a latent variable lies between `lower` and `upper`. NULL for an unknown link.
interval_density <- function(link) {
  cdf <- link_means[[link]]
  ends <- lapply(expression((lower - eta) / scale, (upper - eta) / scale), function(z) rewrite(cdf, eta = z))
  if (!is.null(cdf)) as.call(c(quote(interval), ends))
}

cumulative_likelihood <- function(link) {
  list(density = interval_density(link), response = "category", weights = "copies")
}

# The next two take and give a `likelihood` of counts with its `expected` response.
without_zeros <- function(likelihood) {
  at_zero <- rewrite(likelihood$density, y = 0)
  likelihood$density <- call("zero_truncated", quote(y), likelihood$density, at_zero)
  replace(likelihood, "expected", list(bquote(.(likelihood$expected %||% quote(mean)) / -expm1(.(at_zero)))))
}

# `how` is "zero_inflated" or "hurdle", and the chance of its zeros is the value `zero`.
with_zeros <- function(likelihood, how) {
  likelihood$density <- call(how, quote(y), quote(zero), likelihood$density)
  replace(likelihood, "expected", list(bquote((1 - zero) * .(likelihood$expected %||% quote(mean)))))
}
