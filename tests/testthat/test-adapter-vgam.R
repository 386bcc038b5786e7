needs("VGAM", "MASS")

test_that("vglm() ties with the same model from other packages", {
  pairs <- list(
    list(
      VGAM::vglm(breaks ~ tension, VGAM::negbinomial, warpbreaks), MASS::glm.nb(breaks ~ tension, warpbreaks)
    ),
    list(VGAM::vglm(ordered(gear) ~ wt, VGAM::propodds, mtcars), MASS::polr(ordered(gear) ~ wt, mtcars)),
    list(
      VGAM::vglm(cbind(carb, 8 - carb) ~ wt, VGAM::binomialff, mtcars),
      glm(cbind(carb, 8 - carb) ~ wt, binomial, mtcars)
    )
  )
  for (pair in pairs) {
    table <- compare_fits(pair)
    expect_close(c(table$delta, table$se_delta, diff(table$bic)), double(5), 1e-3)
  }
})
