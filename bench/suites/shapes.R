# Shapes that nothing was tuned to, each beside the fastest of its peers that are installed.

race_fit <- function(job, formula, data, family = gaussian(), weighted = FALSE) {
  data$w <- if (weighted) rep_len(1:3, nrow(data))
  formula <- if (weighted) update(terms(formula, data = data[names(data) != "w"]), . ~ .) else formula
  arguments <- c(list(formula, data = data), if (weighted) list(weights = quote(w)))
  by_fastglm <- function() {
    frame <- model.frame(formula, data)
    fastglm::fastglm(
      model.matrix(formula, frame), frame[[1]], family, weights = data[["w"]], method = 2
    )$coefficients
  }
  race_fastest(
    job,
    function() coef(do.call(fit_ml, c(arguments, list(family = family)))),
    list(
      "`lm()`" = if (family$family == "gaussian") function() coef(do.call(lm, arguments)),
      "`glm()`" = if (family$family != "gaussian") {
        function() coef(do.call(glm, c(arguments, list(family = family))))
      },
      "`fastglm()`" = if (has("fastglm")) by_fastglm
    ),
    1e-5
  )
}

table_heading("Fits of other shapes")
shapes <- Map(c, c(10, 1e3, 1e3, 1e3, 1e5, 1e5, 1e5, 1e7), c(2, 2, 50, 500, 2, 50, 500, 2))
for (shape in shapes) {
  size <- paste(format(shape, big.mark = ",", scientific = FALSE, trim = TRUE), collapse = " x ")
  race_fit(paste("Gaussian,", size), y ~ ., regression_data(shape[1], shape[2]))
  if (shape[1] > 10 * shape[2]) {
    race_fit(paste("Logistic,", size), y ~ ., regression_data(shape[1], shape[2], "binomial"), binomial())
  }
}
d <- transform(regression_data(2e4, 3, "poisson"), f = factor(sample(200, 2e4, TRUE)), g = gl(8, 1, 2e4))
race_fit("Poisson, 200 levels, 20,000 rows", y ~ f + x1, d, poisson())
race_fit("Poisson, interactions, weights", y ~ g * (x1 + x2 + x3), d, poisson(), TRUE)
race_fit("Poisson, splines", y ~ splines::ns(x1, 6) + x2, d, poisson())
race_fit(
  "Poisson, missing values", y ~ g + x1 + x2, transform(d, x1 = replace(x1, 1:2000 * 10, NA)), poisson()
)

race_fit("Gaussian, two factors crossed, 54 rows", breaks ~ wool * tension, warpbreaks)
race_fit("Gaussian, three transforms, 32 rows", log(mpg) ~ wt + I(wt^2) + factor(cyl), mtcars)
