for (path in list.files(test_path("fixtures"), "^format-", full.names = TRUE)) {
  test_that(paste("fits saved in", basename(path), "open whole"), {
    saved <- readRDS(path)
    for (name in names(saved$fits)) {
      fit <- saved$fits[[name]]
      expect_equal(saved_fit_answers(fit), saved$answers[[name]], tolerance = 1e-9, info = name)
      expect_s3_class(ggplot2::ggplot_build(plot(fit, "curve")), "ggplot_built")
      expect_identical(dim(simulate(fit, 2)), c(nobs(fit), 2L))
      expect_true(is.finite(quietly(compare_fits(fit, folds = 3))$kfold), info = name)
    }
    expect_refusal(vcov(saved$fits$ridge), "unsupported")
    expect_close(coef(update(saved$fits$rates, . ~ . - wt)), log(sum(mtcars$carb) / sum(mtcars$hp)))
  })
}
