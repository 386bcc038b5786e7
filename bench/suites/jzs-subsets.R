if (!has("BayesFactor")) stop("These benchmarks need the BayesFactor package.")

table_heading("Subsets by JZS")
d <- regression_data(100, 10)
race(
  "All subsets of 10 covariates, 100 rows",
  function() compare_subsets(y ~ ., d, by = "jzs")$models$log_bf10,
  "`BayesFactor::regressionBF()`",
  function() sort(BayesFactor::regressionBF(y ~ ., d, progress = FALSE)@bayesFactor$bf, TRUE)[1:10],
  1000, 1e-4
)

if (has("BAS")) {
  d <- regression_data(300, 18)
  race(
    "All subsets of 18 covariates, 300 rows",
    function() compare_subsets(y ~ ., d, by = "jzs", scale = 1)$inclusion$prob,
    "`BAS::bas.lm()`",
    function() {
      BAS::bas.lm(
        y ~ ., d, prior = "JZS", alpha = 1, modelprior = BAS::uniform(), method = "deterministic",
        n.models = 2^18
      )$probne0[-1]
    },
    20, 1e-3
  )
}

race(
  "Two models with a factor and a covariate, 32 rows",
  function() bf_compare(mpg ~ wt, mpg ~ wt + factor(cyl), mtcars)$log_bf10_jzs,
  "`BayesFactor::lmBF()`",
  function() {
    cars <- transform(mtcars, cyl = factor(cyl))
    log_bf <- function(formula) BayesFactor::lmBF(formula, cars, progress = FALSE)@bayesFactor$bf
    log_bf(mpg ~ wt + cyl) - log_bf(mpg ~ wt)
  },
  2, 0.05
)
