test_that("the course's values hold to every digit", {
  expect_digits(shannon_entropy(rbind(c(0.3, 0.7), c(0.01, 0.99))), c(".8812908992", ".0807931359"))
  expect_digits(kl_divergence(c(0.3, 0.7), c(0.25, 0.75)), ".0092353503")
  expect_digits(cross_entropy(c(0.3, 0.7), c(0.25, 0.75)) - 0.8812908992, ".009235350")
  expect_identical(c(shannon_entropy(c(0, 1)), kl_divergence(c(0, 1), c(0.5, 0.5))), c(0, 1))
  expect_identical(c(kl_divergence(c(0.5, 0.5), c(0, 1)), cross_entropy(c(0.5, 0.5), c(0, 1))), c(Inf, Inf))
  expect_close(shannon_entropy(rep(0.1, 10), base = 10), 1)
})

test_that("tables and named vectors are matched by name, and matrices by row", {
  p <- table(c("b", "a", "b", "b"))
  expect_close(kl_divergence(p, table(c("c", "b", "a", "a"))), 0.25 * log2(0.5) + 0.75 * log2(3))
  expect_close(kl_divergence(p, c(b = 0.75, a = 0.25)), 0)
  expect_identical(kl_divergence(p, c(b = 1)), Inf)
  expect_close(shannon_entropy(table(c(1, 1, 2, 2), c(1, 2, 1, 2))), 2)
  q <- rbind(near = c(0.25, 0.75), same = c(0.3, 0.7))
  expect_equal(kl_divergence(c(0.3, 0.7), q), c(near = 0.0092353503, same = 0), tolerance = 1e-7)
  expect_close(kl_curve(c(0.3, 0.7))$divergence[50], 0.0092353503, 1e-7)
})

test_that("what is not a distribution is refused", {
  for (p in list(
    c(0.5, 0.6),
    c(-0.1, 1.1),
    c(NA, 1),
    c(3, 7),
    rbind(c(1, 0), c(1, 1)),
    function(x) 2 * dnorm(x)
  )) {
    expect_refusal(shannon_entropy(p), "probabilities")
  }
  expect_refusal(shannon_entropy(dnorm, lower = 0), "probabilities", "0.5")
  expect_refusal(kl_divergence(c(0.5, 0.5), rep(1 / 3, 3)), "probabilities")
  expect_refusal(kl_divergence(c(a = 1), c(b = 1)), "probabilities")
  expect_refusal(kl_divergence(dnorm, 1), "argument")
  expect_refusal(shannon_entropy(1, base = 1), "argument")
})

test_that("tables are matched by their margins, and conditional ones are split", {
  counts <- table(am = mtcars$am, vs = mtcars$vs)
  expect_identical(kl_divergence(counts, t(counts)), 0)
  by_row <- c(shannon_entropy(c(12, 7) / 19), shannon_entropy(c(6, 7) / 13))
  expect_close(shannon_entropy(proportions(counts, 1)), by_row)
  expect_close(shannon_entropy(proportions(t(counts), 2)), by_row)
})

test_that("many rows give the bare formulas, with one distribution standing for all", {
  p <- withr::with_seed(1, proportions(matrix(runif(3000) * rbinom(3000, 1, 0.9), 600), 1))
  q <- 1:5 / 15
  expect_close(kl_divergence(p, q), rowSums(p * log2(sweep(p, 2, q, `/`)), na.rm = TRUE))
  expect_close(cross_entropy(q, p), drop(-log2(p) %*% q))
  outcome <- max.col(p, "first")
  expect_close(score_forecast(p, outcome)$brier, mean(rowSums((p - diag(5)[outcome, ])^2)))
  expect_refusal(shannon_entropy(replace(p, 599, -1)), "probabilities", "row 599")
})
