test_that("a table that has been edited prints as a plain data frame", {
  effects <- bf_anova(breaks ~ wool * tension, warpbreaks)
  effects$holm <- p.adjust(effects$p)
  expect_output(print(effects), "holm")
  effects$log_bf10 <- NULL
  expect_s3_class(format(effects), "data.frame")
})
