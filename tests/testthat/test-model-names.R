random_names <- function(count) {
  terms <- c("a", "I(b + c)", "poly(wt, 2)", "(1 + x | g)", "`odd ) + name`", "log(hp - 1)", "wt:qsec", "z")
  unique(replicate(count, paste("y ~", paste(sample(terms, sample(8, 1)), collapse = " + "))))
}

is_balanced <- function(text) {
  text <- gsub("`[^`]*`", "", text)
  !grepl("`", text) & nchar(gsub("[^(]", "", text)) == nchar(gsub("[^)]", "", text))
}

test_that("short names fit, differ, and are cut only between terms", {
  withr::local_seed(1)
  for (width in c(12, 20, 30, 45)) {
    names <- c(random_names(30), "model 1", strrep("x", 60))
    short <- short_names(names, width)
    expect_lte(max(nchar(short)), width)
    expect_false(anyDuplicated(short) > 0)
    expect_true(all(is_balanced(short)))
    expect_identical(short[nchar(names) <= width], names[nchar(names) <= width])
  }
})

test_that("titles wrap between terms, in at most three lines", {
  withr::local_seed(1)
  lines <- strsplit(wrap_labels(random_names(50), 24), "\n")
  expect_true(all(is_balanced(unlist(lines))))
  expect_lte(max(lengths(lines)), 3)
  expect_lte(max(nchar(unlist(lines))), 28)
  expect_identical(wrap_labels("y ~ dnorm(mu, s); mu <- a + b * x", 20), "y ~ dnorm(mu, s);\nmu <- a + b * x")
  expect_identical(wrap_labels(c("a model in plain words", ""), 12), c("a model in\nplain words", ""))
})

test_that("formulas read as words, and other names are left alone", {
  expected <- c(
    "y ~ 1" = "y ~ intercept only", "y ~ 1 + x + I(x^2) + I(x^3) + z" = "y ~ x (degree 3) + z",
    "y ~ x + I(x^3)" = "y ~ x + x^3", "log(y) ~ poly(x, 2)" = "log(y) ~ x (degree 2)",
    "y ~ I(x^2):z" = "y ~ x^2:z", "a ~ b ~" = "a ~ b ~", "y ~ ." = "y ~ all predictors", mine = "mine"
  )
  expect_identical(readable_names(names(expected)), unname(expected))
})
