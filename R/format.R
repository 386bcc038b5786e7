# Numbers as text.

format_count <- function(n) {
  trimws(formatC(n, format = "fg", digits = 15L, big.mark = ",", decimal.mark = "."))
}

format_fixed <- function(x, decimals = 2L) {
  x <- as.double(x)
  text <- ifelse(!is.na(x) & abs(x) >= 1e10, sprintf("%.3e", x), sprintf("%.*f", decimals, x))
  sub("^-(0[.]?0*)$", "\\1", text)
}

# To significant digits, with all the digits of a whole part.
format_digits <- function(x, digits = 4L) {
  x <- as.double(x) + 0 # -0 + 0 has no sign
  size <- floor(log10(abs(signif(x, digits))))
  size[!is.finite(size)] <- digits - 1
  fixed <- sprintf("%.*f", as.integer(pmax(0, digits - 1 - size)), x)
  ifelse(size < -4 | size >= 10, sprintf("%.*e", digits - 1L, x), fixed)
}

# What is this small beside its `scale` is rounding error, and prints as 0.
drop_noise <- function(x, scale) {
  replace(x, which(abs(x) < 1e-12 * scale), 0)
}

format_error <- function(mcse) {
  if (is.na(mcse)) "unknown" else if (mcse == 0) "0" else format_digits(mcse, 2L)
}

# Whole where it can be, as degrees of freedom usually are.
format_df <- function(x) {
  sub("[.]00$", "", format_fixed(x))
}

# A computed probability reaches 0 or 1 by rounding, so only those known to be `exact` print as such.
format_probability <- function(p, exact = FALSE) {
  text <- format_fixed(p, 3L)
  text[text == "0.000"] <- "<0.001"
  text[text == "1.000"] <- ">0.999"
  exact <- exact & p %in% 0:1
  replace(text, exact, format_fixed(p[exact], 0L))
}

# A p-value is not rounded up to 0.001.
format_p_value <- function(p) {
  format_probability(ifelse(p < 0.001, 0, p))
}

# "= 0.5" or "< 0.001", to follow a symbol.
relate <- function(text) {
  ifelse(grepl("^[<>]", text), sub("(.)", "\\1 ", text), paste("=", text))
}

capitalise <- function(text) {
  paste0(toupper(substr(text, 1L, 1L)), substring(text, 2L))
}

# For shares of simulated studies, which can be 0 or 1.
format_share <- function(share) {
  format_probability(share, exact = TRUE)
}

# exp(x) to significant digits, even where a double cannot hold it.
format_exp <- function(x, digits = 3L) {
  power <- floor(x / log(10) - log10(1 - 0.5 * 10^-digits))
  scientific <- sprintf("%.*fe%+03.0f", digits - 1L, exp(x - power * log(10)), power)
  ifelse(is.finite(x) & (power >= 6 | power < -3), scientific, format_digits(exp(x), digits))
}

# As stats::confint() names its columns.
interval_labels <- function(level) {
  paste(format(50 + c(-50, 50) * level, trim = TRUE, digits = 3), "%")
}

# Blank names become "model 2" and the like.
fill_names <- function(names, noun) {
  blank <- which(!nzchar(names))
  replace(names, blank, sprintf("%s %d", noun, blank))
}
