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
