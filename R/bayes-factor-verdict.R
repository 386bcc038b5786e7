# What a Bayes factor table concludes, and where its methods part ways.

method_label <- function(methods) {
  vapply(factor_methods[methods], `[[`, "", "label", USE.NAMES = FALSE)
}

method_name <- function(methods) {
  vapply(factor_methods[methods], `[[`, "", "name", USE.NAMES = FALSE)
}

is_exact_method <- function(methods) {
  vapply(factor_methods[methods], function(method) isTRUE(method$exact), NA, USE.NAMES = FALSE)
}

# The logs of the factors, by method. A further method that gave none is left out.
factor_logs <- function(x) {
  methods <- attr(x, "about")$methods %||% x$method[1L]
  logs <- rlang::set_names(unclass(x)[c("log_bf10", sprintf("log_bf10_%s", methods[-1L]))], methods)
  logs[c(TRUE, vapply(logs[-1L], function(log_bf10) !all(is.na(log_bf10)), NA))]
}

# For each row, the first exact factor that it has, or else the headline.
verdicts <- function(x) {
  logs <- factor_logs(x)
  found <- list(method = x$method, log_bf10 = x$log_bf10)
  for (method in rev(names(logs)[is_exact_method(names(logs))])) {
    known <- !is.na(logs[[method]])
    found$method[known] <- method
    found$log_bf10[known] <- logs[[method]][known]
  }
  c(found, list(p_h1 = posterior_h1(found$log_bf10, x$prior_odds)))
}

posterior_h1 <- function(log_bf10, prior_odds) {
  stats::plogis(log_bf10 + log(prior_odds))
}

# Where each strength of evidence starts.
evidence_bands <- c(weak = 1, moderate = 3, strong = 10, "very strong" = 30, extreme = 100)

# Negative for H0. It is the band of the factor as printed, so that 3.00 is never called weak.
evidence_band <- function(log_bf10) {
  size <- signif(exp(abs(log_bf10)), 3L)
  findInterval(size, evidence_bands) * sign(log_bf10) * (size > 1)
}

name_evidence <- function(log_bf10) {
  band <- evidence_band(log_bf10)
  text <- paste(names(evidence_bands)[pmax(abs(band), 1)], "evidence for", ifelse(band > 0, "H1", "H0"))
  ifelse(is.na(band), "no Bayes factor", ifelse(band == 0, "no evidence either way", text))
}

# Reads in the favoured direction.
describe_evidence <- function(log_bf10) {
  favoured <- ifelse(log_bf10 >= 0, "H1 than under H0", "H0 than under H1")
  text <- paste("the data are", format_exp(abs(log_bf10)), "times more likely under", favoured)
  ifelse(is.na(log_bf10), "there is no Bayes factor", text)
}

# The name of the factor for H1, or of its inverse.
factor_symbol <- function(about, inverse = FALSE) {
  symbols <- if (!is.null(about$across)) {
    c("BFincl", "BFexcl")
  } else if (is_one_sided(about)) {
    sprintf(c("BF%s0", "BF0%s"), if (about$alternative == "greater") "+" else "-")
  } else {
    c("BF10", "BF01")
  }
  symbols[1L + inverse]
}

is_one_sided <- function(about) {
  !is.null(about$alternative)
}

side_name <- function(about) {
  c(greater = "positive", less = "negative")[[about$alternative]]
}

# For each row, why a method's factor is in another band than the verdict; NA where it is not.
disagreements <- function(x, method, verdict) {
  log_bf10 <- factor_logs(x)[[method]]
  gap <- log_bf10 - verdict$log_bf10
  reasons <- rep("priors", nrow(x))
  about <- attr(x, "about")
  if (method == "bic" && has_default_scale(about$analysis)) {
    test <- nested_test(x)
    jzs <- verdict$method == "jzs"
    reasons[which(jzs & gap < 0 & test$df1 > 0)] <- "wide"
    reasons[which(jzs & gap < 0 & test$df1 > 1)] <- "parameters"
    # BIC raises the ratio to the power N / 2, and an exact factor to about (df2 - 1) / 2. That is named
    # as the cause if it makes up most of the gap.
    inflated <- gap > 0 & test$df1 > 0 & (test$n - test$df2 + 1) * test$log_ratio > gap
    reasons[which(inflated & test$df2 < 0.8 * test$n)] <- "crowded"
    reasons[which(inflated & test$df2 < 30)] <- "small"
  }
  # Pooling is named if it makes up most of the gap.
  reasons[which(verdict$method == "jzs" & -c(about$pooling, NA)[x$effect] / gap > 0.5)] <- "pooled"
  reasons[which(abs(gap) < log(close_ratio))] <- "close"
  differs <- evidence_band(log_bf10) != evidence_band(verdict$log_bf10)
  ifelse(differs, reasons, NA_character_)
}

# Under another, a gap can't be laid to BIC.
has_default_scale <- function(analysis) {
  scale <- analysis[["scale"]]
  all(scale == if (is.null(names(scale))) sqrt(2) / 2 else default_jzs_scales[names(scale)])
}

# Factors within this ratio differ by too little for any one cause to be named.
close_ratio <- 1.5

# The df of the test behind a BIC factor, and the log of the ratio of its models' sums of squares.
nested_test <- function(x) {
  df1 <- x[["df1"]] %||% (x[["k1"]] - x[["k0"]])
  # Two models' k counts their variance, and their N may be the user's.
  df2 <- x[["df2"]] %||% ((attr(x, "about")$analysis[["units"]] %||% x[["n"]]) - x[["k1"]] + 1)
  list(n = x[["n"]], df1 = df1, df2 = df2, log_ratio = (x$bic0 - x$bic1 + df1 * log(x[["n"]])) / x[["n"]])
}

# Each follows what the other method found.
disagreement_reasons <- c(
  close = "the two factors are close, but on either side of a boundary.",
  small = "with few error degrees of freedom, it overstates the evidence for H1.",
  crowded = "where parameters take up much of the sample, it overstates the evidence for H1.",
  wide = "it implies a wider prior, and so leans towards H0.",
  parameters = "it implies a wider prior and charges each parameter for it, so it leans towards H0.",
  pooled = "it keeps each effect's own error variance, where JZS pools them.",
  priors = "the two factors rest on different priors."
)

# The log of the Sellke bound where an approximate verdict on an F test exceeds it, and otherwise NA.
exceeded_bounds <- function(x, verdict) {
  about <- attr(x, "about")
  if (is.null(x[["f"]]) || !is.null(about$across)) {
    return(rep(NA_real_, nrow(x)))
  }
  test <- reported_test(x)
  bounds <- core_log_sellke_bound(stats::pf(x$f, test$df1, test$df2, lower.tail = FALSE, log.p = TRUE))
  ifelse(!is_exact_method(verdict$method) & verdict$log_bf10 > bounds, bounds, NA_real_)
}

# The df and p that a paper gives, which are the corrected ones if there are any.
reported_test <- function(x) {
  lapply(c(df1 = "df1", df2 = "df2", p = "p"), function(name) x[[paste0(name, "_corrected")]] %||% x[[name]])
}
