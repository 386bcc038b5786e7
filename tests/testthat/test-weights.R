# A table with weights against the same data without them. Each case gives both forms, and the
# `shift` of each table row's deviance from that of its rows written out.

# `row` is the table's row, which is the unit that is held out; `fold` keeps those together.
weighted_table <- function(family, seed) {
  d <- with_response(mixed_data(30, seed)[c("a", "b", "f", "w", "off")], family, seed)
  transform(d, w = replace(d$w, 5, 0), row = 1:30, fold = 1:30 %% 4)
}

copies_case <- function(family, seed) {
  table <- weighted_table(family, seed)
  rows <- table[rep(1:30, table$w), ]
  list(table = table, rows = rows, family = family, response = "y", shift = double(29))
}

# The rows written out are in one order, and a count stands for every order.
trials_case <- function(family, seed) {
  table <- weighted_table(family, seed)
  table$k <- withr::with_seed(seed, rbinom(30, 3, 0.4 + tanh(table$a) / 10))
  rows <- table[rep(1:30, 3 * table$w), ]
  rows$y <- as.numeric(rep_len(1:3, nrow(rows)) <= rows$k)
  shift <- (-2 * table$w * lchoose(3, table$k))[-5]
  list(table = table, rows = rows, family = family, response = "cbind(k, 3 - k)", shift = shift)
}

weight_cases <- function(families, seed) {
  kinds <- vapply(families, `[[`, "", "family")
  c(
    lapply(families[kinds != "gaussian"], copies_case, seed),
    lapply(families[kinds == "binomial"], trials_case, seed)
  )
}

# `fit` is called on the table and on its rows.
both_ways <- function(case, fit, terms = c("a", "f", "offset(off)"), ...) {
  table <- case$table
  rows <- case$rows
  formula <- reformulate(terms, str2lang(case$response))
  list(
    table = fit(formula, table, family = case$family, weights = w, ...), # nolint: object_usage.
    rows = fit(reformulate(terms, "y"), rows, family = case$family, ...)
  )
}

test_that("copies and trials score as their rows written out, by maximum likelihood", {
  for (case in c(weight_cases(all_families(), 1), weight_cases(list(binomial(), poisson(), Gamma()), 2))) {
    info <- paste(case$family$family, case$family$link, case$response)
    # Under some links a mean reaches the end of its range.
    fits <- quietly(both_ways(case, fit_ml))
    expect_close(coef(fits$table), coef(fits$rows), 1e-6, info)
    for (score in list(score_deviance, score_aic, score_aicc, score_bic)) {
      expect_close(score(fits$table)$estimate - sum(case$shift), score(fits$rows)$estimate, info = info)
    }
    expect_close(BIC(fits$table) - sum(case$shift), BIC(fits$rows), info = info)

    # A table's row is held out whole.
    by_row <- quietly(score_loo(fits$rows, groups = case$rows$row))
    expect_close(quietly(score_loo(fits$table))$pointwise - case$shift, by_row$pointwise, 1e-5, info)
    table <- quietly(score_kfold(fits$table, case$table$fold))
    rows <- quietly(score_kfold(fits$rows, case$rows$fold, groups = case$rows$row))
    expect_close(table$pointwise - case$shift, rows$pointwise, 1e-5, info)
    expect_close(table$error_rate, rows$error_rate, info = info)
    expect_close(
      score_deviance(fits$table, case$table)$estimate - sum(case$shift),
      score_deviance(fits$rows, case$rows)$estimate, info = info
    )
  }
})

test_that("copies and trials give the comparisons, Bayes factors and searches of their rows", {
  for (case in weight_cases(list(binomial(), poisson(), Gamma("log")), 3)) {
    small <- both_ways(case, fit_ml, "a")
    large <- both_ways(case, fit_ml)
    expect_close(bf_compare(small$table, large$table)$bf10, bf_compare(small$rows, large$rows)$bf10)
    for (by in c("aic", "aicc", "bic", "loo")) {
      table <- compare_fits(small$table, large$table, by = by)
      rows <- compare_fits(small$rows, large$rows, by = by, groups = case$rows$row)
      columns <- c("df", "delta", "se_delta", "weight")
      expect_close(as.data.frame(table)[columns], as.data.frame(rows)[columns], 1e-6, by)
    }
    for (by in c("aic", "aicc", "bic")) {
      searches <- both_ways(case, compare_subsets, c("a * f", "b"), by = by)
      expect_close(searches$table$inclusion, searches$rows$inclusion, 1e-6, by)
      expect_close(searches$table$models$delta, searches$rows$models$delta, 1e-6, by)
      expect_close(predict(searches$table, case$table), predict(searches$rows, case$table), 1e-6, by)
    }
    ridges <- both_ways(case, fit_ridge, lambda = 2)
    expect_close(coef(ridges$table), coef(ridges$rows), 1e-6)
    expect_close(score_bic(ridges$table)$estimate - sum(case$shift), score_bic(ridges$rows)$estimate, 1e-6)
  }
})

expect_within_error <- function(table, rows, shift, info) {
  # Where a score reports no Monte Carlo error, it is about this.
  errors <- pmax(c(table$mcse, rows$mcse), 0.15, na.rm = TRUE)
  expect_lt(abs(table$estimate - shift - rows$estimate), 4 * sqrt(sum(errors^2)), label = info)
}

test_that("copies and trials score as their rows written out, from a posterior", {
  withr::local_seed(1)
  for (case in weight_cases(list(binomial(), poisson(), Gamma("log")), 4)) {
    info <- paste(case$family$family, case$response)
    # The intercept's prior is for the same point on both sides.
    case$table$one <- case$rows$one <- 1
    priors <- c(alist(. ~ dnorm(0, 2)), if (case$family$family == "Gamma") alist(shape ~ dlnorm(2, 1)))
    fits <- both_ways(case, fit_bayes, c("0", "one", "a", "offset(off)"), priors = priors)
    expect_close(coef(fits$table), coef(fits$rows), 1e-5, info)
    shift <- sum(case$shift)
    expect_within_error(score_dic(fits$table), score_dic(fits$rows), shift, info)
    for (score in list(score_waic, score_loo)) {
      expect_within_error(score(fits$table), score(fits$rows, groups = case$rows$row), shift, info)
    }
    expect_within_error(
      score_kfold(fits$table, case$table$fold),
      score_kfold(fits$rows, case$rows$fold, groups = case$rows$row), shift, info
    )
  }
})

test_that("precisions score as the rows scaled to equal variance, and not as copies", {
  withr::local_seed(1)
  table <- transform(weighted_table(gaussian(), 5), one = 1)
  scaled <- table[-5, ]
  columns <- c("y", "one", "a", "b")
  scaled[columns] <- sqrt(scaled$w) * scaled[columns]
  shift <- -log(scaled$w)
  formula <- y ~ 0 + one + a + b

  fits <- list(table = fit_ml(formula, table, weights = w), rows = fit_ml(formula, scaled))
  expect_close(coef(fits$table), coef(lm(formula, table[rep(1:30, table$w), ])))
  expect_identical(score_bic(fits$table)$n, 29L)
  student <- function(fit) score_loo(fit, predictive = "student")
  for (score in list(score_deviance, score_aic, score_aicc, score_bic, score_loo, student)) {
    expect_close(score(fits$table)$pointwise - shift, score(fits$rows)$pointwise)
  }
  expect_close(
    score_kfold(fits$table, table$fold)$pointwise - shift, score_kfold(fits$rows, scaled$fold)$pointwise
  )
  expect_close(
    bf_compare(y ~ 0 + one, formula, table, weights = w)$bf10, bf_compare(y ~ 0 + one, formula, scaled)$bf10
  )
  search <- compare_subsets(formula, table, weights = w)
  expect_close(search$inclusion, compare_subsets(formula, scaled)$inclusion)

  priors <- alist(. ~ dnorm(0, 5), sigma ~ dexp(1))
  weighted <- fit_bayes(formula, table, priors = priors, weights = w)
  plain <- fit_bayes(formula, scaled, priors = priors)
  expect_close(coef(weighted), coef(plain), 1e-6)
  for (score in list(score_dic, score_waic, score_loo)) {
    expect_within_error(score(weighted), score(plain), sum(shift), "gaussian")
  }
  held_out <- score_kfold(weighted, table$fold)
  expect_within_error(held_out, score_kfold(plain, scaled$fold), sum(shift), "k-fold")
})
