small <- data.frame(x = 1:8, y = c(2, 3, 5, 4, 8, 9, 15, 20), z = c(1, 0, 2, 5, 3, 4, 7, 6))

with_value <- function(data, column, rows, value) {
  data[[column]][rows] <- value
  data
}

# y ~ 1, y ~ x, y ~ x + I(x^2), ...
raw_polynomial <- function(degree, y = "brain", x = "mass") {
  reformulate(c("1", x, sprintf("I(%s^%d)", x, seq_len(degree)[-1]))[0:degree + 1], y)
}

# Predictors of every kind, with weights and an offset.
mixed_data <- function(n, seed) {
  withr::with_seed(seed, data.frame(
    a = rnorm(n), b = runif(n), i = sample(5L, n, TRUE), l = runif(n) < 0.4,
    f = factor(sample(rep_len(c("p", "q", "r"), n))),
    o = ordered(sample(rep_len(1:3, n))),
    s = sample(rep_len(c("left", "right"), n)),
    w = sample(4L, n, TRUE), off = runif(n, -0.02, 0.02)
  ))
}

# A response whose mean stays well inside the family's range, under every link.
with_response <- function(data, family, seed = 1) {
  n <- nrow(data)
  signal <- tanh(data$a) / 2 + (data$f == "q") / 4
  data$y <- withr::with_seed(seed, switch(family$family,
    gaussian = rnorm(n, 3 + signal, 0.4),
    binomial = rbinom(n, 1, 0.4 + signal / 6),
    poisson = rpois(n, 8 + 3 * signal),
    Gamma = rgamma(n, shape = 12, rate = 12 / (3 + signal))
  ))
  data
}

all_families <- function() {
  families <- Map(
    function(family, links) lapply(links, function(link) get(family)(link = make.link(link))),
    names(family_links), family_links
  )
  unlist(families, recursive = FALSE, use.names = FALSE)
}

reference_file <- function(...) {
  folder <- Sys.getenv("OCCAM_REFERENCE_DATA")
  skip_if(!nzchar(folder), "OCCAM_REFERENCE_DATA does not name the folder of reference data")
  file.path(folder, ...)
}

howell_adults <- function() {
  people <- read.csv(reference_file("Howell1.csv"), sep = ";")
  people[people$age >= 18, ]
}

howell_formulas <- list(height ~ weight, height ~ weight + age, height ~ weight + I(weight^2))

nist_data <- function(name) {
  read.csv(reference_file("nist", paste0(name, ".csv")))
}

nist_value <- function(name, quantity) {
  certified <- nist_data("certified")
  certified$value[certified$dataset == name & certified$quantity == quantity]
}
