# The result of every bf_*() function: a row for each effect.

log_bayes_factor <- function(bic0, bic1) {
  size <- max(length(bic0), length(bic1))
  nan_as_na(core_log_bayes_factor(rep_len(as.double(bic0), size), rep_len(as.double(bic1), size)))
}

new_bayes_factor <- function(effect, n, bic0, bic1, prior_odds, about) {
  log_bf10 <- log_bayes_factor(bic0, bic1)
  log_odds <- log_bf10 + log(prior_odds)
  columns <- list(
    effect = effect, n = n, bic0 = bic0, bic1 = bic1,
    log_bf10 = log_bf10, bf10 = exp(log_bf10), bf01 = exp(-log_bf10),
    p_h0 = stats::plogis(-log_odds), p_h1 = stats::plogis(log_odds)
  )
  new_table(columns, "occam_bayes_factor", c(about, list(prior_odds = prior_odds)))
}

check_prior_odds <- function(prior_odds, call) {
  check_number(prior_odds, "a positive number", function(x) x > 0 && is.finite(x), call)
}

# Reads in the favoured direction.
describe_evidence <- function(log_bf10) {
  favoured <- ifelse(log_bf10 >= 0, "H1 than under H0", "H0 than under H1")
  text <- paste("the data are", format_exp(abs(log_bf10)), "times more likely under", favoured)
  ifelse(is.na(log_bf10), "there is no Bayes factor", text)
}

#' @export
report.occam_bayes_factor <- function(x) {
  about <- attr(x, "about")
  table <- data.frame(
    hypothesis = c("H0", "H1"), model = about$models, bic = format_fixed(c(x$bic0, x$bic1)),
    post_prob = format_probability(c(x$p_h0, x$p_h1))
  )
  findings <- c(
    sprintf("BF10 = %s: %s.", format_exp(x$log_bf10), describe_evidence(x$log_bf10)),
    sprintf("The probabilities start from prior odds of %s for H1.", format(about$prior_odds))
  )
  heading <- paste0("Bayes factor, by the BIC approximation (N = ", format_count(x$n), ")")
  new_report(heading, table, findings, about$notes, labels = 2L)
}
