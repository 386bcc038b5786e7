allow_partial_matching(environment())
effects <- bf_anova(breaks ~ wool * tension, warpbreaks)

test_that("the factors are drawn side by side, told apart by shape", {
  points <- drawn(plot(effects), "GeomPoint")
  expect_close(points$x, log10(c(effects$bf10, effects$bf10_jzs)))
  expect_close(round(points$y), c(3:1, 3:1))
  expect_identical(points$shape == points$shape[1], rep(c(TRUE, FALSE), each = 3))
  expect_close(drawn(plot(bf_from_bic(4000, 0)), "GeomPoint")$x, 2000 / log(10))
})

test_that("a robustness plot is the analysis at other scales, for any rows of it", {
  plot <- plot(effects[3:2, ], type = "robustness")
  line <- drawn(plot, "GeomPath")
  wider <- bf_anova(breaks ~ wool * tension, warpbreaks, scale = 1)
  expect_close(line$y[line$x == 1], log10(wider$bf10_jzs[3:2]))
  expect_close(drawn(plot, "GeomPoint")$y, log10(effects$bf10_jzs[3:2]))
  twins <- bf_from_t(c(a = 1, a = 3), n1 = 20)
  expect_close(drawn(plot(twins[2, ], type = "robustness"), "GeomPoint")$y, log10(twins$bf10_jzs[2]))
})

test_that("a sequential plot is the analysis of the first rows, at no more than 200 sizes", {
  withr::local_seed(1)
  y <- rnorm(1000, 0.1)
  line <- drawn(plot(bf_ttest(y), type = "sequential"), "GeomPath")
  expect_lte(nrow(line), 200)
  for (k in c(1, 50, nrow(line))) expect_close(line$y[k], log10(bf_ttest(y[seq_len(line$x[k])])$bf10))
  expect_identical(max(line$x), 1000)
})

test_that("every kind draws without a warning", {
  withr::local_pdf(NULL)
  for (x in list(bf_table(~ cyl + am, mtcars), bf_compare(dist ~ 1, dist ~ speed, cars))) {
    for (type in c("factors", "robustness", "sequential")) expect_silent(print(plot(x, type = type)))
  }
  expect_silent(print(plot(bf_from_t(c(1, NA), n1 = 9))))
})

test_that("what can't be drawn is refused, with a way out", {
  expect_refusal(plot(bf_from_t(2, n1 = 9), type = "sequential"), "unsupported", "only a summary")
  expect_refusal(plot(bf_from_t(2, 71, 73), type = "robustness"), "unsupported", "JZS needs the design")
  by_bic <- bf_anova(score ~ treatment, treatments, method = "bic")
  expect_refusal(plot(by_bic, type = "robustness"), "unsupported", "jzs")
  many <- bf_from_t(1:20, n1 = 9)
  expect_refusal(plot(many, type = "robustness"), "too_large")
  expect_s3_class(plot(many[1:4, ], type = "robustness"), "ggplot")
})

test_that("a covariate's robustness varies its own prior too", {
  fit <- function(...) bf_anova(mpg ~ am, mtcars, covariates = ~hp, ...)
  points <- plot(fit(), type = "robustness")$data
  wider <- fit(scale = c(fixed = 2, covariates = sqrt(2)))
  expect_close(points$power[points$value == 2], log10(wider$bf10_jzs))
})

test_that("the sequence of an afex fit, which has sorted its subjects, says so", {
  needs("afex")
  fit <- suppressMessages(afex::aov_ez("id", "weight", transform(PlantGrowth, id = 30:1), "group"))
  expect_match(plot(bf_anova(fit), type = "sequential")$scales$get_scales("x")$name, "order of their IDs")
})
