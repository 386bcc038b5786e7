test_that("several trials in a cell are averaged", {
  d <- expand.grid(noise = c(-0.1, 0, 0.1), condition = 0:1, subject = 1:4)
  d$y <- d$condition * c(6, -2, 5, -1)[d$subject] + d$noise
  found <- expect_announcement(bf_anova(y ~ condition + Error(subject), d), "averaged", "3 rows")
  expect_digits(unlist(found[c("df1", "df2", "f", "bf10")]), c("1", "3", ".96000000", ".8712"))
})
