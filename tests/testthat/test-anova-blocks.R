test_that("npk has aov()'s F values, and each factor the N of its stratum", {
  allow_partial_matching()
  formula <- yield ~ N * P * K + Error(block)
  found <- expect_as_aov(formula, npk)
  expect_digits(found$f[found$effect == "N"], "12.25873")
  expect_identical(found$error_term == "block", found$effect == "N:P:K")
  expect_identical(found$n, c(6, rep(18, 6)))
  expect_close(bf_anova(aov(formula, npk))$log_bf10, found$log_bf10)
  expect_snapshot(found)

  # The factors are those of ordinary BICs, on the block means and on contrasts within the blocks.
  x <- model.matrix(~ N * P * K, npk, lapply(npk[2:4], function(x) "contr.sum"))
  means <- rowsum(cbind(npk$yield, x[, 8]), npk$block)
  expect_close(found$log_bf10[1], (BIC(lm(means[, 1] ~ 1)) - BIC(lm(means[, 1] ~ means[, 2]))) / 2)
  within <- qr.qty(qr(model.matrix(~block, npk)), cbind(npk$yield, x[, 2:7]))[-(1:6), ]
  bic <- function(columns) BIC(lm(within[, 1] ~ 0 + within[, columns]))
  expect_close(found$log_bf10[2], (bic(3:7) - bic(2:7)) / 2)
})

test_that("random textbook designs have aov()'s tests", {
  for (seed in 1:6) {
    withr::local_seed(seed)
    sizes <- sample(2:4, 4, TRUE) + c(1, 0, 0, 0)
    d <- random_response(expand.grid(Map(seq_len, stats::setNames(sizes, c("block", "a", "b", "c")))))
    d$plot <- factor(sample(sizes[2])[d$a])
    d$unique <- interaction(d$block, d$plot)
    expect_as_aov(y ~ block + a * b * c, d)
    expect_as_aov(y ~ a * b * c + Error(block / a / b / c), d)
    expect_as_aov(y ~ a * b * c + Error(block / plot), d)
    expect_as_aov(y ~ a * b * c + Error(block + unique), d)
    two <- droplevels(d[d$c == 1, ])
    expect_as_aov(y ~ a * b + Error(block / (a * b)), two)
    expect_as_aov(y ~ a * b + Error(block / a / b), two)
    expect_as_aov(y ~ block + a * b + Error(block:a), two)
    expect_as_aov(y ~ a / b + Error(block), two)
    expect_as_aov(y ~ a + Error(block), droplevels(two[two$b == 1, ]))

    square <- expand.grid(row = 0:(seed + 2), column = 0:(seed + 2))
    square <- random_response(transform(square, a = (row + column) %% (seed + 3)))
    expect_as_aov(y ~ row + column + a, square)
    expect_as_aov(y ~ a + Error(row + column), square)
    expect_as_aov(y ~ column + a + Error(row), square)
    expect_as_aov(y ~ a + Error(row + column), square[-1, ])
    youden <- droplevels(square[square$column != 0, ])
    if (seed > 1) expect_as_aov(y ~ a + Error(row + column), youden)

    blocks <- utils::combn(seed + 3, 3)
    incomplete <- random_response(data.frame(block = c(col(blocks)), a = c(blocks)))
    expect_identical(expect_as_aov(y ~ a + Error(block), incomplete)$n, 2 * ncol(blocks))
    expect_as_aov(y ~ a + Error(block / a), incomplete[-1, ])
  }
})

test_that("partly confounded interactions are tested within the blocks", {
  withr::local_seed(1)
  d <- expand.grid(a = 0:1, b = 0:1, c = 0:1, replicate = 1:3)
  d$block <- with(d, 2 * replicate + cbind(a + b, a + c, a + b + c)[cbind(1:24, replicate)] %% 2)
  expect_as_aov(y ~ a * b * c + Error(block), random_response(d))

  d <- expand.grid(a = 0:2, b = 0:2, replicate = 1:3)
  d <- random_response(transform(d, block = 3 * replicate + (a + b) %% 3))
  found <- expect_announcement(bf_anova(y ~ a * b + Error(block), d), "confounded", "2 of the 4")
  expect_as_aov(y ~ a * b + Error(block), d, found = found)
  expect_refusal(bf_anova(y ~ block + a * b, d), "design", "`a:b` is confounded with `block`")
})

test_that("an interaction that fixed blocks explain is left out", {
  formula <- yield ~ block + N * P * K
  found <- expect_announcement(bf_anova(formula, npk), "confounded", "`N:P:K`.*`block`")
  expect_as_aov(formula, npk, found = found)
})

test_that("a stratum without error df gives up only its own effects", {
  withr::local_seed(6)
  d <- random_response(transform(expand.grid(a = 0:1, b = 0:1, c = 0:1, d = 0:1), block = (a + b) %% 2))
  formula <- y ~ a * b + c + d + Error(block)
  expect_as_aov(formula, d, found = expect_announcement(bf_anova(formula, d), "untested", "`a:b`"))
})

test_that("a missing plot leaves the tests within blocks exact, and the others are flagged", {
  d <- npk[-1, ]
  found <- expect_caution(bf_anova(yield ~ N * P * K + Error(block), d), "unequal_blocks", "`N:P:K`")
  fit <- lm(yield ~ block + (N + P + K)^2, d, contrasts = lapply(d[2:4], function(x) "contr.sum"))
  expect_close(found$f[-1], drop1(fit, ~., test = "F")$`F value`[-(1:2)])
  expect_match(format(found)[["N:P:K"]], "approximate")
})

test_that("nested units may have reused or unique labels, and their rows are averaged", {
  withr::local_seed(2)
  d <- expand.grid(pupil = 1:3, class = 1:2, school = 1:6)
  d <- transform(d, a = school %% 2, b = (class + (school > 3)) %% 2, room = 2 * school + class)
  d <- random_response(d)
  for (formula in c(y ~ a * b + Error(school / class), y ~ a * b + Error(school / room))) {
    found <- expect_announcement(bf_anova(formula, d), "averaged")
    expect_as_aov(formula, d, found = found)
    expect_identical(found$n, c(6, 6, 6))
  }
})

test_that("crossed units need to be even only for an effect between them", {
  withr::local_seed(3)
  d <- random_response(transform(expand.grid(row = 1:6, column = 1:5), a = row %% 2, b = column > 2))
  found <- expect_as_aov(y ~ a * b + Error(row + column), d)
  expect_identical(found$n[match(c("a", "b", "a:b"), found$effect)], c(6, 5, 20))
  expect_refusal(bf_anova(y ~ a * b + Error(row + column), d[-1, ]), "design", "evenly crossed")
  expect_refusal(bf_anova(y ~ a * b + Error(row * b), d), "formula", "Can't tell")
})

test_that("plots that the formula's own effects name are analysed as written", {
  withr::local_seed(4)
  d <- random_response(expand.grid(r = 1:4, a = 1:3, b = 1:2, c = 1:3))
  formula <- y ~ r + a * b * c + Error(r:a / b)
  found <- expect_as_aov(formula, d)
  expect_as_aov(y ~ a * b * c + Error(r / a / b), d, found = found[found$effect != "r", ])
  expect_close(expect_silent(bf_anova(suppressWarnings(aov(formula, d))))$f, found$f)
})

test_that("thousands of blocks are analysed without dense columns", {
  withr::local_seed(5)
  d <- random_response(data.frame(block = rep(1:12000, each = 2), a = c(1, 2, 1, 3, 2, 3)))
  centre <- function(x) x - rowsum(x, d$block)[d$block, ] / 2
  squares <- anova(lm(centre(d$y) ~ 0 + centre(model.matrix(~a, d)[, -1])))$`Sum Sq`
  expected <- (squares[1] / 2) / (squares[2] / (12000 - 2))
  expect_close(bf_anova(y ~ a + Error(block), d)$f, expected)
  expect_close(bf_anova(y ~ block + a, d)$f[2], expected)
})
