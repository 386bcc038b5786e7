# Fits every allowed subset with glm().
subsets_by_glm <- function(formula, data, family, k, keep = NULL) {
  labels <- attr(terms(formula, data = data), "term.labels")
  parts <- strsplit(labels, ":")
  grid <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), length(labels))))
  allowed <- apply(grid, 1, function(chosen) {
    needed <- vapply(
      parts,
      function(part) any(vapply(parts[chosen], function(whole) all(part %in% whole), NA)),
      NA
    )
    all(chosen[needed]) && all(keep %in% labels[chosen])
  })
  grid <- grid[allowed, ]
  fits <- apply(grid, 1, function(chosen) {
    glm(reformulate(c("1", labels[chosen]), "y"), family, data, epsilon = 1e-9)
  })
  scores <- vapply(fits, AIC, 0, k = k)
  weights <- proportions(exp((min(scores) - scores) / 2))
  prob <- drop(weights %*% grid)
  list(
    scores = sort(scores),
    weights = sort(weights, TRUE),
    prob = prob,
    log_bf = qlogis(prob) - qlogis(colMeans(grid)),
    fitted = drop(vapply(fits, fitted, data$a) %*% weights)
  )
}

test_that("a search equals brute force, with factors, interactions and collinear terms", {
  allow_partial_matching()
  for (family in list(gaussian(), binomial(), Gamma())) {
    d <- transform(with_response(mixed_data(60, 3), family), sum = a + b, same = s, q = f == "q")
    cases <- list(
      list(y ~ a * f + b * l, NULL),
      list(y ~ a + sum + b + q + f + s + same, NULL),
      list(y ~ a * s + o + b, "s")
    )
    for (case in cases) {
      for (by in c("aic", "bic")) {
        ours <- quietly(compare_subsets(case[[1]], d, family, by, keep = case[[2]], best = 5))
        theirs <- suppressWarnings(subsets_by_glm(
          case[[1]], d, family, if (by == "aic") 2 else log(60), case[[2]]
        ))
        expect_identical(ours$count, as.double(length(theirs$scores)))
        expect_close(
          c(ours$models[[by]], ours$models$weight), c(theirs$scores[1:5], theirs$weights[1:5]), 1e-7
        )
        expect_close(ours$inclusion$prob, theirs$prob, 1e-7)
        free <- !ours$inclusion$term %in% case[[2]]
        expect_close(ours$inclusion[[3]][free], theirs$log_bf[free], 1e-6)
        expect_close(predict(ours, d), theirs$fitted, 1e-6)
      }
    }
  }
})

test_that("nothing drifts over 2^25 subsets", {
  skip_on_cran()
  withr::local_seed(1)
  n <- 2000
  x <- matrix(rnorm(n * 25), n) * 1e-3 + rnorm(n)
  d <- data.frame(x, y = 1e3 * (x[, 1] - x[, 13] + 0.1 * (x[, 25] - x[, 24])) + rnorm(n))
  forwards <- compare_subsets(y ~ ., d, best = 3)
  expect_identical(forwards$count, 2^25)
  # The weights come from the tree, and the BICs from separate fits.
  expect_close(log(forwards$models$weight / forwards$models$weight[1]), forwards$models$log_bf, 1e-9)
  expect_close(forwards$models$bic[1], BIC(lm(reformulate(forwards$models$model[1], "y"), d)), 1e-11)
  expect_close(
    rev(compare_subsets(y ~ ., d[c(25:1, 26)])$inclusion$log_bf), forwards$inclusion$log_bf, 1e-9
  )
})

test_that("overwhelming evidence stays finite, and saturated models take no weight", {
  d <- data.frame(g = gl(2, 500), y = rep(c(0, 10), each = 500) + c(-1, 1))
  expect_digits(compare_subsets(y ~ g, d)$inclusion$log_bf, "1625.5944")
  search <- compare_subsets(raw_polynomial(6), hominins, by = "aicc")
  expect_identical(search$models$model[1], "1")
  expect_output(print(search), "Gave no weight to 1 model")
})

test_that("searches that are too large, or not well defined, are refused", {
  wide <- data.frame(matrix(sin(1:8000), 100), y = 0:1)
  expect_refusal(compare_subsets(y ~ ., wide[41:81]), "too_large", "1,099,511,627,776 models")
  expect_refusal(compare_subsets(y ~ ., wide), "too_large", "2\\^80")
  expect_refusal(compare_subsets(y ~ ., wide[51:81], binomial), "too_large")
  expect_refusal(compare_subsets(breaks ~ 0 + wool + tension, warpbreaks), "formula")
  expect_refusal(compare_subsets(y ~ x, small, keep = "z"), "argument")
  expect_snapshot(compare_subsets(mpg ~ wt * am + hp + qsec, mtcars, keep = ~wt, best = 3))
})

test_that("a GLM search is averaged over all its models, however thinly they share the weight", {
  withr::local_seed(1)
  d <- data.frame(y = rbinom(60, 1, 0.5), matrix(rnorm(60 * 14), 60))
  search <- compare_subsets(y ~ ., d, binomial, by = "aic")
  expect_close(sum(search$average$weights), 1)
  # With an intercept, each model's fitted means average to the response's.
  expect_close(mean(expect_silent(predict(search))), mean(d$y))
})

test_that("Akaike weights give an evidence ratio, and no Bayes factor", {
  search <- compare_subsets(mpg ~ wt * am, mtcars, by = "aicc")
  weights <- search$models$weight
  has <- grepl("wt:am", search$models$model)
  expect_named(search$inclusion, c("term", "prob", "log_evidence_ratio"))
  expect_close(search$inclusion$log_evidence_ratio[3], log(mean(weights[has]) / mean(weights[!has])))
  printed <- capture.output(print(search))
  expect_match(printed, "evidence_ratio", all = FALSE)
  expect_false(any(grepl("\\bbf\\b", printed)))
})
