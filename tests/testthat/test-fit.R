for (path in list.files(test_path("fixtures"), "^format-", full.names = TRUE)) {
  test_that(paste("fits saved in", basename(path), "open whole"), {
    withr::local_seed(1) # some folds would hold out all the rows below a cut-off
    saved <- readRDS(path)
    for (name in names(saved$fits)) {
      fit <- saved$fits[[name]]
      expect_equal(saved_fit_answers(fit), saved$answers[[name]], tolerance = 1e-9, info = name)
      expect_s3_class(ggplot2::ggplot_build(plot(fit, "curve")), "ggplot_built")
      expect_identical(dim(simulate(fit, 2)), c(nobs(fit), 2L))
      expect_true(is.finite(quietly(compare_fits(fit, folds = 3))$kfold), info = name)
    }
    # Refits use the priors that a fit was made with, and so climb to its own mode.
    for (fit in saved$fits[c("bayes", "quadratic")]) {
      inputs <- posterior_inputs(fit, fit$design)
      again <- with(inputs, core_fit_bayes(likelihood, priors, starts, TRUE, 2, new_seed(), runtime("")))
      expect_close(again$mode$values, coef(fit))
    }
    expect_refusal(vcov(saved$fits$ridge), "unsupported")
    expect_close(coef(update(saved$fits$rates, . ~ . - wt)), log(sum(mtcars$carb) / sum(mtcars$hp)))
  })
}

test_that("a saved fit is whole, and an edited one is an error and not a crash", {
  fit <- fit_ml(breaks ~ wool * tension, warpbreaks, poisson, subset = -1)
  restored <- unserialize(serialize(fit, NULL))
  expect_identical(score_loo(restored)$pointwise, score_loo(fit)$pointwise)

  edits <- list(
    list(design = list(rows = 1:500)), list(design = list(response = 1)),
    list(design = list(source_rows = 1e6)), list(design = list(selected = 99L)),
    list(core = list(kept = 1:2)), list(core = list(triangle = diag(2))),
    list(core = list(centre = "a"))
  )
  for (edit in edits) expect_refusal(score_loo(modifyList(fit, edit)), "damaged")
  expect_refusal(score_aic(modifyList(fit, list(format = 99L))), "format")
})
