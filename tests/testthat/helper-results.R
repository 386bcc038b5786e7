# One result of every kind.
every_result <- function() {
  withr::local_seed(1)
  bayes <- fit_bayes(dist ~ speed, cars, draws = 500)
  ridge <- fit_ridge(mpg ~ wt + hp, mtcars)
  ml <- fit_ml(dist ~ speed, cars)
  compared <- compare_fits(ml, flat = dist ~ 1, data = cars)
  list(
    ml = ml,
    ridge = ridge,
    bayes = bayes,
    compared = compared,
    aic = score_aic(ml),
    loo = quietly(score_loo(bayes)),
    dic = score_dic(bayes),
    waic = score_waic(bayes),
    evidence = score_evidence(bayes),
    kfold = score_kfold(ml),
    test = score_deviance(ml, cars[1:5, ]),
    subsets = compare_subsets(mpg ~ wt + hp, mtcars),
    probs = model_probs(compared),
    anova = bf_anova(breaks ~ wool * tension, warpbreaks),
    factor = bf_compare(dist ~ 1, ml, cars),
    overfitting = simulate_overfitting(replicates = 50, measures = c("train", "test", "aic")),
    priors = simulate_overfitting(prior_sd = c(Inf, 1), replicates = 50),
    p_values = simulate_p_values(replicates = 200),
    stopping = simulate_stopping(5, replicates = 200),
    curve = kl_curve(c(0.3, 0.7)),
    forecast = score_forecast(occam::forecasts$forecaster, occam::forecasts$rain),
    ml_summary = summary(ml),
    ridge_summary = summary(ridge),
    bayes_summary = summary(bayes)
  )
}

# What a layer with this geom draws.
drawn <- function(plot, geom, which = 1) {
  layers <- which(vapply(plot$layers, function(layer) inherits(layer$geom, geom), NA))
  ggplot2::layer_data(plot, layers[which])
}

printed <- function(x) withr::with_options(list(width = 80), capture.output(print(x)))

# A printout as one line.
printed_text <- function(x) gsub("\\s+", " ", paste(printed(x), collapse = " "))
