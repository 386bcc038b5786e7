test_that("format() keeps the cautions of the printout", {
  expect_match(format(bf_anova(score ~ treatment, treatments)), "Sellke bound.*5[.]94")
  text <- format(quietly(bf_anova(score ~ layout + Error(subject), desk_layouts[-5, ])))
  expect_match(text, "assumes sphericity.*Left out 1 subject")
  expect_match(format(quietly(bf_from_f(5, 2, 38, 60))), "not measurements")
  text <- format(bf_anova(uptake ~ Type * conc + Error(Plant / conc), CO2))
  expect_identical(unname(grepl("sphericity", text)), c(FALSE, TRUE, TRUE))
})
