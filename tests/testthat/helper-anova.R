# The tests of an aov() fit, each effect's from the last stratum that has it.
aov_tests <- function(formula, data) {
  withr::local_options(warnPartialMatchDollar = FALSE)
  summaries <- summary(suppressWarnings(aov(formula, data)))
  tables <- if (inherits(summaries, "summary.aovlist")) lapply(summaries, `[[`, 1L) else summaries
  tests <- do.call(rbind, lapply(unname(tables), function(table) {
    if (!is.null(table$`F value`)) {
      data.frame(
        effect = trimws(rownames(table)), df1 = table$Df, df2 = table$Df[nrow(table)], f = table$`F value`
      )[-nrow(table), ]
    }
  }))
  tests[!duplicated(tests$effect, fromLast = TRUE), ]
}

expect_as_aov <- function(formula, data, ..., found = bf_anova(formula, data, ...)) {
  expected <- aov_tests(formula, data)
  factors <- function(x) lapply(strsplit(x$effect, ":"), sort)
  rows <- match(factors(expected), factors(found))
  expect_setequal(rows, seq_len(nrow(found)))
  expect_close(as.list(found[rows, c("df1", "df2", "f")]), as.list(expected[-1L]), info = deparse1(formula))
  invisible(found)
}

# A response with an effect of every factor, and the rows in random order.
random_response <- function(d) {
  d[] <- lapply(d, factor)
  d$y <- rnorm(nrow(d)) + Reduce(`+`, lapply(d, function(x) rnorm(nlevels(x))[x]))
  d[sample(nrow(d)), ]
}
