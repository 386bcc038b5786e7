test_that("p-values are uniform under the null, and have the t test's power under an effect", {
  withr::local_seed(1)
  for (groups in 1:2) {
    studies <- simulate_p_values(12, c(0, 0.6), groups, 40000)
    expect_gt(ks.test(studies$p[studies$effect == 0], "punif")$p.value, 0.001)
    power <- power.t.test(12, 0.6, type = c("one.sample", "two.sample")[groups], strict = TRUE)$power
    expect_lt(abs(mean(studies$p[studies$effect > 0] < 0.05) - power), 0.01)
  }
})

test_that("optional stopping inflates false positives as published", {
  withr::local_seed(1)
  stopping <- simulate_stopping(c(1, 2, 5, 10, 20), replicates = 1e5)
  by_p <- stopping[stopping$rule == "p-value", ]
  expect_lt(max(abs(by_p$for_h1 - c(0.05, 0.083, 0.142, 0.193, 0.248))), 0.005)
  expect_close(by_p$mean_n[1:2], c(10, 10 + 10 * (1 - by_p$for_h1[1])))

  one_look <- simulate_stopping(1, n = 50, effect = 0.2, threshold = 3, replicates = 1e5)
  shares <- pchisq(log(50) + c(2, -2) * log(3), 1, ncp = 2)
  expect_lt(max(abs(unlist(one_look[2, c("for_h1", "for_h0")]) - c(1 - shares[1], shares[2]))), 0.007)
})

test_that("a look's critical values are where the factors of a t reach the threshold", {
  for (method in c("bic", "jzs")) for (groups in 1:2) for (size in c(3, 400, 1e6)) {
    plan <- list(
      groups = groups, variance = "estimated", method = method, threshold = 6, alpha = 0.01, scale = 1
    )
    t <- sqrt(pmax(critical_squares(size, plan), 0))
    found <- bf_from_t(t, n1 = size, n2 = size * (groups - 1), method = method, scale = 1)
    expect_close(found$p[1], 0.01)
    expect_close(found$bf10[3], 6, 1e-6)
    if (size == 3) expect_identical(found$t[2], 0) else expect_close(found$bf01[2], 6, 1e-6)
  }
})

test_that("stopping with an estimated variance is that of t tests on raw scores", {
  withr::local_seed(1)
  studies <- 20000
  for (groups in 1:2) {
    scores <- lapply(c(0.8, 0)[seq_len(groups)], function(mean) matrix(rnorm(studies * 8, mean), studies))
    stopped <- matrix(0, studies, 2)
    for (size in c(2, 4, 6, 8)) {
      means <- lapply(scores, function(x) rowMeans(x[, 1:size]))
      squares <- Reduce(`+`, Map(function(x, mean) rowSums((x[, 1:size] - mean)^2), scores, means))
      t <- Reduce(`-`, means) / sqrt(squares / (size - 1) / size)
      test <- bf_from_t(t, n1 = size, n2 = size * (groups - 1), method = "jzs", scale = 1)
      now <- cbind(test$p < 0.05, (test$bf10 > 2.5) - (test$bf01 > 2.5))
      stopped <- stopped + now * (stopped == 0)
    }
    found <- simulate_stopping(4, 2, 0.8, 2.5, studies, groups = groups, method = "jzs", scale = 1)
    found <- found[found$looks == 4, ]
    expect_lt(max(abs(found$for_h1 - colMeans(stopped == 1))), 0.015)
    expect_lt(max(abs(found$for_h0 - colMeans(stopped == -1))), 0.015)
  }
})

test_that("a plan names its test, and can't stop before there is a variance", {
  withr::local_seed(1)
  found <- simulate_stopping(3, 1, replicates = 500, groups = 2, method = "jzs", threshold = Inf)
  expect_identical(found$for_h1[found$looks == 1 | found$rule == "Bayes factor"], rep(0, 4))
  expect_output(print(found), "two groups.*JZS Bayes factor.*variance is estimated.*scale 0.707")
  expect_refusal(simulate_stopping(method = "jzs", variance = "known"), "argument", "variance")
})
