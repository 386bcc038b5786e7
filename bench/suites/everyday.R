if (!has("BayesFactor")) stop("These benchmarks need the BayesFactor package.")

peer_log_factor <- function(code) suppressMessages(code)@bayesFactor$bf[1]

table_heading("Everyday tests")
t <- runif(1000, -4.9, 4.9)
n <- sample(10:200, 1000, TRUE)
race(
  "1,000 t statistics, with intervals for d", function() bf_from_t(t, n1 = n)$log_bf10_jzs, "`ttest.tstat()`",
  function() mapply(function(t, n) BayesFactor::ttest.tstat(t, n)$bf, t, n), 100, 1e-4
)
d <- data.frame(x = rnorm(100), y = rnorm(100, 0.3), g = gl(2, 50))
race(
  "t test of two groups of 50", function() bf_ttest(y ~ g, d)$log_bf10, "`ttestBF()`",
  function() peer_log_factor(BayesFactor::ttestBF(formula = y ~ g, data = d)), 2, 1e-4
)
race(
  "One-sided t test of 100 pairs", function() bf_ttest(d$y, d$x, TRUE, alternative = "greater")$log_bf10,
  "`ttestBF()`",
  function() peer_log_factor(BayesFactor::ttestBF(d$y, d$x, paired = TRUE, nullInterval = c(0, Inf))), 2, 1e-3
)
race(
  "Correlation of 100 pairs", function() bf_correlation(d$x, d$y)$log_bf10, "`correlationBF()`",
  function() peer_log_factor(BayesFactor::correlationBF(d$x, d$y))
)
hair <- margin.table(HairEyeColor, 1:2)
race(
  "A 4 x 4 table", function() bf_table(hair)$log_bf10, "`contingencyTableBF()`",
  function() peer_log_factor(BayesFactor::contingencyTableBF(hair, "jointMulti"))
)
if (has("emmeans")) {
  d <- data.frame(y = rnorm(240), a = gl(6, 1, 240), b = gl(2, 120))
  anova <- bf_anova(y ~ a * b, d)
  fit <- lm(y ~ a * b, d)
  race(
    "15 pairs of marginal means", function() bf_contrasts(anova, "a")$t, "`emmeans()`, for t alone",
    function() summary(pairs(suppressMessages(emmeans::emmeans(fit, "a")), adjust = "none"))$t.ratio
  )
}
